//! Loopback formats, attributes, resets, and devices with an output or an input.

use crate::fixture::*;

#[test]
fn every_sample_type_is_rounded_and_saturates() {
    let cases: [(i32, Vec<u8>); 6] = [
        (ALC_BYTE_SOFT, bytemuck::cast_slice(&[32i8, i8::MIN, 0, i8::MAX]).into()),
        (ALC_UNSIGNED_BYTE_SOFT, vec![160, 0, 128, u8::MAX]),
        (ALC_SHORT_SOFT, bytemuck::cast_slice(&[8_192, i16::MIN, 0, i16::MAX]).into()),
        (ALC_UNSIGNED_SHORT_SOFT, bytemuck::cast_slice(&[40_960, 0, 1 << 15, u16::MAX]).into()),
        (ALC_INT_SOFT, bytemuck::cast_slice(&[(1 << 29) - 2_048, i32::MIN, 0, i32::MAX]).into()),
        (ALC_UNSIGNED_INT_SOFT, bytemuck::cast_slice(&[0x9FFF_F800, 0, 1 << 31, u32::MAX]).into()),
    ];
    for (sample_type, wanted) in cases {
        let fixture = Fixture::with(&[ALC_FORMAT_TYPE_SOFT, sample_type]);
        looping(buffer_of(AL_FORMAT_STEREO_FLOAT32, &[0.25 - 0.5f32.powi(20), -2.0, 0.0, 2.0]));
        assert_eq!(fixture.render_bytes(WINDOW, wanted.len() / 2), wanted.repeat(WINDOW / 2));
    }
}

#[test]
fn every_layout_gives_each_channel_of_a_buffer_its_own_speaker() {
    for (layout, format, channels) in [
        (ALC_QUAD_SOFT, AL_FORMAT_QUAD32, 4),
        (ALC_5POINT1_SOFT, AL_FORMAT_51CHN32, 6),
        (ALC_6POINT1_SOFT, AL_FORMAT_61CHN32, 7),
        (ALC_7POINT1_SOFT, AL_FORMAT_71CHN32, 8),
    ] {
        let fixture = Fixture::with(&[ALC_FORMAT_CHANNELS_SOFT, layout]);
        let frame: Vec<_> = (1..=channels).map(|channel| channel as f32 / 16.0).collect();
        looping(buffer_of(format, &frame));
        let wanted = frame.repeat(1_000);
        assert_eq!(
            fixture.render_bytes(1_000, 4 * channels),
            bytemuck::cast_slice::<_, u8>(&wanted)
        );
    }
}

#[test]
fn an_unsupported_format_is_refused_and_the_old_one_stays() {
    let Fixture { device, .. } = &Fixture::new();
    assert!(alcIsRenderFormatSupportedSOFT(*device, 8_000, ALC_MONO_SOFT, ALC_SHORT_SOFT));
    assert!(!alcIsRenderFormatSupportedSOFT(*device, 7_999, ALC_MONO_SOFT, ALC_SHORT_SOFT));
    for bad in [vec![0], attributes(&[ALC_FREQUENCY, -1]), attributes(&[ALC_FORMAT_TYPE_SOFT, 1])] {
        let context =
            alc_raises(*device, ALC_INVALID_VALUE, || alcCreateContext(*device, list(&bad)));
        assert_eq!((context, device_int(*device, ALC_FREQUENCY)), (Handle::NULL, RATE));
    }
    alc_raises(*device, ALC_INVALID_VALUE, || alcRenderSamplesSOFT(*device, Out::NULL, 1));
    alc_raises(*device, ALC_INVALID_DEVICE, || alcDevicePauseSOFT(*device));
}

#[test]
fn the_attribute_list_agrees_with_single_queries() {
    let fixture = Fixture::with(&[ALC_MAX_AUXILIARY_SENDS, 99, NO_SUCH, 1]);
    let size = device_int(fixture.device, ALC_ATTRIBUTES_SIZE);
    let get =
        |size| read::<_, 64>(-1, |it| alcGetIntegerv(fixture.device, ALC_ALL_ATTRIBUTES, size, it));
    assert_eq!(alc_raises(fixture.device, ALC_INVALID_VALUE, || get(size - 1)), [-1; 64]);
    let all = get(size);
    let (pairs, end) = all[..size as usize].as_chunks();
    assert!(pairs.contains(&[ALC_MAX_AUXILIARY_SENDS, 6]) && end == [0]);
    assert!(pairs.iter().all(|&[key, value]| device_int(fixture.device, key) == value));
}

#[test]
fn as_many_sources_can_be_made_as_the_device_reports() {
    for (mono, stereo, total) in [(16, 4, 4_096), (5_000, 10, 5_010), (i32::MAX, 9, 65_536)] {
        let fixture = Fixture::with(&[ALC_MONO_SOURCES, mono, ALC_STEREO_SOURCES, stereo]);
        let reported =
            [ALC_MONO_SOURCES, ALC_STEREO_SOURCES].map(|it| device_int(fixture.device, it));
        assert_eq!(reported[0] + reported[1], total);
        alGenSources(total, room(&mut vec![SourceId(0); total as usize]));
        raises(AL_OUT_OF_MEMORY, new_source);
    }
}

#[test]
fn a_reset_switches_hrtf_and_the_limiter_while_a_source_plays() {
    let (fixture, source) = (Fixture::new(), looping(note(500.0)));
    let reset = |more: &[i32]| assert!(alcResetDeviceSOFT(fixture.device, list(&attributes(more))));
    let status = || device_int(fixture.device, ALC_HRTF_STATUS_SOFT);
    alSource3i(source, AL_POSITION, 1, 0, 0);
    alListenerf(AL_GAIN, 20.0);
    reset(&[ALC_HRTF_SOFT, ALC_TRUE, ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE]);
    let take = fixture.listen();
    assert!(take.rms(Channel::Left) > 0.1 && take.peak(Channel::Right) <= 1.0);
    assert_eq!(status(), ALC_HRTF_ENABLED_SOFT);
    assert_eq!(string(alcGetString(fixture.device, ALC_HRTF_SPECIFIER_SOFT)), "Built-In HRTF");
    reset(&[]);
    let take = fixture.listen();
    assert!(take.rms(Channel::Left) < 0.1 && take.peak(Channel::Right) > 2.0);
    assert_eq!(status(), ALC_HRTF_DISABLED_SOFT);
    reset(&[ALC_HRTF_SOFT, ALC_TRUE, ALC_FORMAT_CHANNELS_SOFT, ALC_QUAD_SOFT]);
    assert_eq!(status(), ALC_HRTF_UNSUPPORTED_FORMAT_SOFT);
}

#[test]
fn the_clock_runs_on_through_a_change_of_rate() {
    let fixture = Fixture::new();
    fixture.render(WINDOW);
    alcResetDeviceSOFT(fixture.device, list(&attributes(&[ALC_FREQUENCY, RATE / 2])));
    fixture.render(WINDOW);
    let get = |out| alcGetInteger64vSOFT(fixture.device, ALC_DEVICE_CLOCK_LATENCY_SOFT, 2, out);
    assert_eq!(read(-1, get), [300_000_000, 0]);
}

#[test]
fn an_output_is_listed_paused_and_reopened_with_its_sources() {
    with_environment(&[("ALOUD_BACKEND", "null")], || {
        alc_raises(Handle::NULL, ALC_INVALID_VALUE, || alcOpenDevice(text(c"Nothing")));
        let name = alcGetString(Handle::NULL, ALC_DEFAULT_ALL_DEVICES_SPECIFIER);
        let device = alcOpenDevice(name);
        assert_eq!(string(alcGetString(device, ALC_ALL_DEVICES_SPECIFIER)), string(name));
        alcMakeContextCurrent(alcCreateContext(device, In::NULL));
        let source = looping(note(500.0));
        let clock = || one(-1, |out| alcGetInteger64vSOFT(device, ALC_DEVICE_CLOCK_SOFT, 1, out));
        alcDevicePauseSOFT(device);
        let paused_at = clock();
        let reopen = |name| alcReopenDeviceSOFT(device, name, In::NULL);
        assert!(!alc_raises(device, ALC_INVALID_VALUE, || reopen(text(c"Nothing"))));
        assert!(reopen(alcGetString(Handle::NULL, ALC_DEFAULT_DEVICE_SPECIFIER)));
        assert_eq!(clock(), paused_at);
        alcDeviceResumeSOFT(device);
        while clock() == paused_at {
            std::thread::yield_now();
        }
        assert_eq!(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
        assert_eq!(
            [ALC_CONNECTED, ALC_OUTPUT_LIMITER_SOFT].map(|it| device_int(device, it)),
            [1; 2]
        );
        assert!(alcCloseDevice(device));
    });
}

#[test]
fn an_input_gives_what_it_has_recorded_and_no_more() {
    with_environment(&[("ALOUD_BACKEND", "null")], || {
        let open = |format, frames| alcCaptureOpenDevice(Text::NULL, 22_050, format, frames);
        alc_raises(Handle::NULL, ALC_INVALID_ENUM, || open(AL_FORMAT_MONO_IMA4, 100));
        alc_raises(Handle::NULL, ALC_INVALID_VALUE, || open(AL_FORMAT_MONO8, 0));
        let device = open(AL_FORMAT_STEREO8, 100);
        let take = |frames| read(1, |out| alcCaptureSamples(device, out, frames));
        assert_eq!(alc_raises(device, ALC_INVALID_VALUE, || take(1)), [1; 5]);
        alcCaptureStart(device);
        // The size asked for, and a fifth of a second more.
        while device_int(device, ALC_CAPTURE_SAMPLES) < 4_510 {
            std::thread::yield_now();
        }
        alcCaptureStop(device);
        assert_eq!(
            (take(2), device_int(device, ALC_CAPTURE_SAMPLES)),
            ([128, 128, 128, 128, 1], 4_508)
        );
        alc_raises(device, ALC_INVALID_DEVICE, || alcCreateContext(device, In::NULL));
        assert!(!alcCloseDevice(device) && alcCaptureCloseDevice(device));
    });
}

#[test]
#[cfg(unix)]
fn a_forked_child_closes_a_running_input_quietly() {
    unsafe extern "C" {
        fn fork() -> i32;
        fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
        safe fn _exit(status: i32) -> !;
    }
    let errors = with_environment(&[("ALOUD_BACKEND", "null")], || {
        let device = alcCaptureOpenDevice(Text::NULL, 8_000, AL_FORMAT_MONO16, 100);
        alcCaptureStart(device);
        let mut status = -1;
        // SAFETY: the child only closes the device and leaves, and `status` outlives the wait.
        unsafe {
            match fork() {
                0 => _exit(i32::from(!alcCaptureCloseDevice(device))),
                child => waitpid(child, &mut status, 0),
            };
        }
        assert_eq!(status, 0);
        assert!(alcCaptureCloseDevice(device));
    });
    assert_eq!(errors.unwrap_or_default(), "");
}
