//! Buffers that are written while they play: static, in part, and mapped.

use aloud::replay::Replay;

use crate::fixture::*;

const FLOATS: i32 = AL_FORMAT_MONO_FLOAT32;
const BYTES: i32 = 4 * WINDOW as i32;
const BOTH: u32 = (AL_MAP_READ_BIT_SOFT | AL_MAP_WRITE_BIT_SOFT) as u32;
const PERSISTENT: u32 = BOTH | AL_MAP_PERSISTENT_BIT_SOFT as u32;
const SUB_DATA: &[(&str, &str)] = &[("__ALSOFT_ENABLE_SUB_DATA_EXT", "1")];

fn static_buffer(memory: &mut [f32]) -> (BufferId, Address) {
    let (buffer, address) = (new_buffer(), Address(memory.as_mut_ptr().cast()));
    alBufferDataStatic(buffer, FLOATS, address, size_of_val(memory) as i32, RATE);
    (buffer, address)
}

fn storage(flags: u32) -> BufferId {
    let (buffer, samples) = (new_buffer(), tone(500.0, WINDOW));
    alBufferStorageSOFT(buffer, FLOATS, list(bytemuck::cast_slice(&samples)), BYTES, RATE, flags);
    buffer
}

fn write_tone(address: Address, hertz: f32) {
    // SAFETY: each test passes the address of at least a window of floats.
    unsafe { address.0.cast::<f32>().copy_from(tone(hertz, WINDOW).as_ptr(), WINDOW) }
}

fn sub_data(buffer: BufferId, format: i32, offset: i32, bytes: &[u8]) {
    alBufferSubDataSOFT(buffer, format, list(bytes), offset, bytes.len() as i32);
}

#[test]
fn a_static_buffer_plays_what_its_memory_holds_at_the_time() {
    let mut memory = tone(500.0, WINDOW);
    let (fixture, (buffer, address)) = (Fixture::new(), static_buffer(&mut memory));
    looping(buffer);
    assert_eq!(fixture.melody(), [500]);
    write_tone(address, 900.0);
    assert_eq!(fixture.melody(), [900]);
    write_tone(address, f32::NAN);
    assert!(fixture.listen().is_silent());
    let misaligned = Address(address.0.wrapping_byte_add(1));
    raises(AL_INVALID_VALUE, || alBufferDataStatic(new_buffer(), FLOATS, misaligned, 4, RATE));
}

#[test]
fn static_memory_is_not_read_once_its_buffer_is_deleted_or_filled_again() {
    let releases: [fn(BufferId); 2] =
        [|it| alDeleteBuffers(1, list(&[it])), |it| fill(it, AL_FORMAT_MONO8, &[128])];
    for release in releases {
        let mut memory = vec![0.1; WINDOW];
        let (fixture, (buffer, address)) = (Fixture::new(), static_buffer(&mut memory));
        let source = looping(buffer);
        let level = fixture.render(SETTLE).peak(Channel::Left);
        alDeleteSources(1, list(&[source]));
        release(buffer);
        // SAFETY: it is the address of `memory`, which the library has let go of.
        unsafe { std::slice::from_raw_parts_mut(address.0.cast(), WINDOW) }.fill(0.9f32);
        let fade = fixture.render(SETTLE).peak(Channel::Left);
        assert!(fade > level / 2.0 && fade <= level, "{fade} after {level}");
    }
}

#[test]
fn every_encoding_sounds_the_same_written_in_place_as_filled() {
    let formats =
        [AL_FORMAT_STEREO8, AL_FORMAT_51CHN16, AL_FORMAT_MONO_ALAW_EXT, AL_FORMAT_STEREO_IMA4];
    let bytes: Vec<u8> = (0..72 * 40u32).map(|n| (n * n % 83) as u8).collect();
    for format in formats {
        let play = |load: &dyn Fn(BufferId)| {
            let (fixture, buffer) = (Fixture::new(), new_buffer());
            load(buffer);
            alSourcef(looping(buffer), AL_PITCH, 1.3);
            fixture.render(WINDOW)
        };
        let (size, silence) = (bytes.len() as i32, vec![0; bytes.len()]);
        let in_two_parts = |buffer| {
            sub_data(buffer, format, 72, &bytes[72..]);
            sub_data(buffer, format, 0, &bytes[..72]);
        };
        let filled = play(&|buffer| fill(buffer, format, &bytes));
        let replaced = play(&|buffer| {
            fill(buffer, format, &silence);
            in_two_parts(buffer);
        });
        let stored = play(&|buffer| {
            alBufferStorageSOFT(buffer, format, In::NULL, size, RATE, 0);
            in_two_parts(buffer);
        });
        let address = Address(bytes.as_ptr().cast_mut().cast());
        let lent = play(&|buffer| alBufferDataStatic(buffer, format, address, size, RATE));
        assert!(!filled.is_silent());
        assert!(
            [replaced, stored, lent].iter().all(|it| it.samples() == filled.samples()),
            "{format:#x}"
        );
    }
}

#[test]
fn part_of_a_playing_buffer_is_replaced_and_a_bad_range_changes_nothing() {
    let (fixture, buffer) = (Fixture::new(), buffer_of(FLOATS, &tone(500.0, 3 * WINDOW)));
    let (source, new) = (source_of(buffer), tone(900.0, WINDOW));
    let new = bytemuck::cast_slice(&new);
    alSourcePlay(source);
    assert_eq!(fixture.melody(), [500]);
    sub_data(buffer, FLOATS, BYTES, new);
    for offset in [-4, 2, 2 * BYTES + 4] {
        raises(AL_INVALID_VALUE, || sub_data(buffer, FLOATS, offset, new));
    }
    raises(AL_INVALID_ENUM, || sub_data(buffer, AL_FORMAT_MONO16, 2 * BYTES, new));
    raises(AL_INVALID_VALUE, || sub_data(new_buffer(), FLOATS, 0, new));
    assert_eq!(fixture.melody(), [900, 500, 0]);
}

#[test]
fn the_cursors_of_sub_data_are_offered_only_on_request() {
    let is_offered = || alIsExtensionPresent(text(c"AL_SOFT_buffer_sub_data"));
    with_environment(&[], || {
        let _fixture = Fixture::new();
        assert!(!is_offered());
    });
    with_environment(SUB_DATA, || {
        let (fixture, buffer) = (Fixture::new(), new_buffer());
        assert!(is_offered() && !alIsExtensionPresent(text(c"AL_EXT_SOURCE_RADIUS")));
        alBufferData(buffer, FLOATS, In::NULL, BYTES, RATE);
        let source = looping(buffer);
        let cursors = |param| read::<i32, 2>(-1, |out| alGetSourceiv(source, param, out));
        assert!(fixture.render(1_000).is_silent());
        let [play, write] = cursors(AL_SAMPLE_RW_OFFSETS_SOFT);
        assert!(play == 1_000 && (1_001..2_000).contains(&write), "{play} and {write}");
        assert_eq!(cursors(AL_BYTE_RW_OFFSETS_SOFT), [4 * play, 4 * write]);
        fixture.render(WINDOW - 1_001);
        assert_eq!(cursors(AL_SAMPLE_RW_OFFSETS_SOFT), [WINDOW as i32 - 1, write - 1_001]);
    });
}

#[test]
fn a_mapping_is_one_at_a_time_within_its_range_and_its_declared_use() {
    let (fixture, buffer) = (Fixture::new(), storage(BOTH));
    for (name, offset, flags) in
        [(buffer, 4, BOTH), (buffer, 0, PERSISTENT), (buffer, 0, 0), (note(1.0), 0, BOTH)]
    {
        assert!(
            raises(AL_INVALID_VALUE, || alMapBufferSOFT(name, offset, BYTES, flags)).0.is_null()
        );
    }
    write_tone(alMapBufferSOFT(buffer, 0, BYTES, BOTH), 900.0);
    raises(AL_INVALID_VALUE, || alFlushMappedBufferSOFT(buffer, 4, BYTES));
    raises(AL_INVALID_OPERATION, || alMapBufferSOFT(buffer, 0, 4, BOTH));
    raises(AL_INVALID_OPERATION, || source_of(buffer));
    raises(AL_INVALID_OPERATION, || fill(buffer, FLOATS, &[0; 4]));
    raises(AL_INVALID_OPERATION, || sub_data(buffer, FLOATS, 0, &[0; 4]));
    alUnmapBufferSOFT(buffer);
    raises(AL_INVALID_OPERATION, || alUnmapBufferSOFT(buffer));
    looping(buffer);
    raises(AL_INVALID_OPERATION, || alMapBufferSOFT(buffer, 0, 4, BOTH));
    assert_eq!(fixture.melody(), [900]);
}

#[test]
fn storage_that_grows_can_keep_its_sound() {
    let fixture = Fixture::new();
    for buffer in [storage(BOTH), note(500.0)] {
        let grow = |format| {
            alBufferStorageSOFT(
                buffer,
                format,
                In::NULL,
                2 * BYTES,
                RATE,
                AL_PRESERVE_DATA_BIT_SOFT as u32,
            )
        };
        raises(AL_INVALID_VALUE, || grow(AL_FORMAT_MONO16));
        grow(FLOATS);
        let source = looping(buffer);
        assert_eq!(fixture.melody(), [500, 0, 500]);
        alSourceStop(source);
    }
}

#[test]
fn what_was_heard_replays_while_another_thread_writes_the_memory() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.aloud");
    with_environment(&[("ALOUD_RECORD", path.to_str().unwrap())], || {
        let mut memory = tone(300.0, WINDOW);
        let fixture = Fixture::with(&[ALC_HRTF_SOFT, ALC_TRUE]);
        let (mapped, lent) = (storage(PERSISTENT), static_buffer(&mut memory));
        let addresses = [alMapBufferSOFT(mapped, 0, BYTES, PERSISTENT), lent.1];
        let sources = [mapped, mapped, lent.0, lent.0].map(looping);
        alSourcef(sources[1], AL_PITCH, 1.01);
        let mut heard = Vec::new();
        std::thread::scope(|scope| {
            let writer = scope.spawn(move || {
                (1..400)
                    .for_each(|step| addresses.iter().for_each(|&it| write_tone(it, step as f32)));
            });
            for step in (0..200).take_while(|&step| step < 20 || !writer.is_finished()) {
                alSourcePlay(sources[2 + step % 2]);
                heard.extend_from_slice(fixture.render(333).samples());
            }
        });
        drop(fixture);
        let mut replay = Replay::open(std::env::var("ALOUD_RECORD").unwrap()).unwrap();
        let takes = replay.segments().unwrap();
        assert!(takes.last().unwrap().samples() == heard && heard.iter().any(|it| it.abs() > 0.1));
    });
}
