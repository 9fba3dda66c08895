//! A recording replays to exactly the samples that were played.

mod custom_effects;
mod damage;
mod fields;
mod from_environment;
mod history;
mod in_memory;
mod inspection;
mod kept_files;
mod names;
mod properties;
mod script;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

use aloud::{
    Channel, Device, Format, Hrtf, Layout, Take,
    backend::{CaptureBackend, Recovery},
    replay::{Ending, Replay},
};
use aloud_tests::{MockBackend, RATE, Rig, WINDOW, tone};
use script::Script;
use tempfile::TempDir;

/// A file in a folder that is removed with it.
struct Scratch(PathBuf, #[expect(dead_code)] TempDir);

fn scratch() -> Scratch {
    let folder = tempfile::tempdir().unwrap();
    Scratch(folder.path().join("run.aloud"), folder)
}

fn recorded_rig() -> (Rig, Scratch) {
    let (rig, file) = (Rig::default(), scratch());
    rig.device.record(&file.0).unwrap();
    (rig, file)
}

fn replay(path: &Path) -> Vec<Take> {
    let mut replay = Replay::open(path).unwrap();
    let segments = replay.segments().unwrap();
    assert_eq!(replay.ending(), Some(&Ending::Complete));
    segments
}

fn join(takes: &mut Vec<Take>, take: Take) {
    match takes.last_mut() {
        Some(last) if last.format() == take.format() => last.append(&take),
        _ if take.frames() == 0 => {}
        _ => takes.push(take),
    }
}

#[track_caller]
fn assert_same_bits(got: &[Take], want: &[Take], what: &str) {
    let shape =
        |takes: &[Take]| -> Vec<_> { takes.iter().map(|it| (it.format(), it.frames())).collect() };
    assert_eq!(shape(got), shape(want), "{what}");
    for (segment, (got, want)) in got.iter().zip(want).enumerate() {
        let differs = |(a, b): (&f32, &f32)| a.to_bits() != b.to_bits();
        let first = got.samples().iter().zip(want.samples()).position(differs);
        assert_eq!(first.map(|it| it / got.format().channels()), None, "{what}, segment {segment}");
    }
}

/// Runs a random script with changes of device, and records it from step `from` on.
fn stepped_run(seed: u64, from: usize, path: &Path) -> Vec<Take> {
    let formats =
        [Format::stereo(RATE), Format::stereo(22_050), Format::new(Layout::Surround51, 44_100)];
    let (device, mut capture) = Device::offline(formats[0]);
    let (mut script, mut played) = (Script::new(&device, seed), Vec::new());
    for step in 0..from + 80 {
        script.act();
        if step == from {
            device.record(path).unwrap();
            played.clear();
        }
        if script.below(25) == 0 {
            let backend;
            (backend, capture) = CaptureBackend::stepped(formats[script.below(3)]);
            device.set_backend(backend).unwrap();
        }
        join(&mut played, capture.render([0, 1, 100, 700, 1_500][script.below(5)]));
    }
    played
}

#[test]
fn any_run_replays_bit_for_bit() {
    for seed in 0..seeds() {
        let file = scratch();
        let played = stepped_run(seed, 0, &file.0);
        assert!(played.iter().any(|take| !take.is_silent()));
        assert_same_bits(&replay(&file.0), &played, &format!("seed {seed}"));
    }
}

#[test]
fn a_recording_begun_in_mid_run_is_exact_from_that_frame() {
    for seed in 0..seeds() {
        let file = scratch();
        let played = stepped_run(seed, 30, &file.0);
        assert_same_bits(&replay(&file.0), &played, &format!("seed {seed}"));
    }
}

/// `ALOUD_TEST_SEEDS` makes the random tests search further.
fn seeds() -> u64 {
    std::env::var("ALOUD_TEST_SEEDS").map_or(12, |count| count.parse().unwrap())
}

#[test]
fn beginning_a_recording_leaves_sources_where_they_are_without_a_click() {
    let run = |path: Option<&Path>| {
        let mut rig = Rig::default();
        let source = rig.drone(440.0);
        source.fade_gain(0.2, Duration::from_millis(300)).unwrap();
        let (made, mut samples) =
            (rig.device.create_buffer().unwrap(), tone(250.0, 40_000).into_iter());
        let fill = move |out: &mut [f32]| {
            out.iter_mut().zip(&mut samples).map(|(to, it)| *to = it).count()
        };
        made.fill_with(Format::mono(RATE), fill).unwrap();
        let _callback = rig.context.source().buffer(&made).play().unwrap();
        let mut take = rig.render(6_400);
        path.inspect(|path| rig.device.record(path).unwrap());
        take.append(&rig.render(WINDOW));
        take
    };
    let (plain, recorded) = (run(None), run(Some(&scratch().0)));
    assert!(!recorded.slice(WINDOW..).has_clicks());
    assert_eq!(plain.slice(8_000..).samples(), recorded.slice(8_000..).samples());
}

#[test]
fn a_recording_that_ends_before_any_block_is_whole_and_leaves_the_sound_alone() {
    let format = Format::new(Layout::Quad, 22_050);
    let (mut plain, mut rig) = (Rig::with_format(format), Rig::with_format(format));
    let _sources = [&mut plain, &mut rig].map(|rig| (rig.drone(440.0), rig.render(1_000)));
    for _ in 0..3 {
        let file = scratch();
        rig.device.record(&file.0).and_then(|()| rig.device.stop_recording()).unwrap();
        let mut replay = Replay::open(&file.0).unwrap();
        assert!(replay.segments().unwrap().is_empty());
        assert_eq!((replay.format(), replay.ending()), (format, Some(&Ending::Complete)));
    }
    let (file, _more) = (scratch(), [&plain, &rig].map(|rig| rig.drone(700.0)));
    rig.device.record(&file.0).unwrap();
    let played = rig.render(2_000);
    rig.device.stop_recording().unwrap();
    assert_eq!(played.slice(1_000..).samples(), plain.render(2_000).slice(1_000..).samples());
    assert_same_bits(&replay(&file.0), &[played], "after empty recordings");
}

#[test]
fn beginning_a_recording_neither_waits_for_a_block_nor_silences_one() {
    let (device, _control, mut renderer) =
        MockBackend::device(Format::mono(RATE), Recovery::Reopen);
    let ((entered, in_block), (release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let fill = move |out: &mut [f32]| {
        let _ = (entered.send(()), released.recv());
        out.fill(0.25);
        out.len()
    };
    let (file, buffer) = (scratch(), device.create_buffer().unwrap());
    buffer.fill_with(Format::mono(RATE), fill).unwrap();
    let _source = device.create_context().unwrap().source().buffer(&buffer).play().unwrap();
    device.engine().flush();
    let (mut before, mut after) = ([0.0; 64], [0.0; 1_000]);
    std::thread::scope(|scope| {
        scope.spawn(|| renderer.render(&mut before));
        in_block.recv().unwrap();
        let outcome = device.record(&file.0);
        drop(release);
        outcome.unwrap();
    });
    renderer.render(&mut after);
    device.stop_recording().unwrap();
    assert!(before.iter().chain(&after).all(|sample| (sample - 0.25).abs() < 1e-5));
    assert_eq!(replay(&file.0)[0].samples(), after);
}

#[test]
fn a_live_run_with_a_change_of_device_replays_bit_for_bit() {
    let (file, engine) = (scratch(), aloud::raw::Engine::new(aloud::raw::Isa::best()));
    aloud::raw::record(&engine, &file.0, |_| {}).unwrap();
    let (first, first_tape) = CaptureBackend::paced(Format::stereo(RATE));
    let (second, second_tape) = CaptureBackend::paced(Format::stereo(32_000));
    let device = Device::with_engine(engine, first).unwrap();
    let (mut script, mut second) = (Script::new(&device, 7), Some(second));
    // A callback is the clock: it is called as the backend takes sound.
    let (metronome, (tick, ticks)) = (device.create_buffer().unwrap(), mpsc::sync_channel(1));
    let fill = move |out: &mut [f32]| {
        let _ = tick.try_send(());
        out.fill(0.1);
        out.len()
    };
    metronome.fill_with(Format::mono(RATE), fill).unwrap();
    let context = device.create_context().unwrap();
    let clock = context.source().buffer(&metronome).play().unwrap();
    device.set_hrtf(Some(Hrtf::built_in()));
    for step in 0..60 {
        script.act();
        device.resume();
        if let Some(backend) = second.take_if(|_| step == 30) {
            device.set_backend(backend).unwrap();
        }
        ticks.recv().unwrap();
    }
    drop((script, clock, context, metronome, device));

    let (replayed, first) = (replay(&file.0), first_tape.take());
    // The first backend may have played silence while the second had the sound already.
    let handed_over = replayed[0].frames();
    assert!(first.slice(handed_over..).samples().iter().all(|&it| it == 0.0));
    assert_same_bits(&replayed, &[first.slice(..handed_over), second_tape.take()], "live");
    assert!(replayed.iter().all(|take| !take.is_silent()));
}

#[test]
fn a_recording_that_begins_after_a_pause_keeps_a_start_that_was_put_off() {
    let (mut rig, file) = (Rig::default(), scratch());
    let (master, source) = (rig.device.master(), rig.drone(700.0));
    source.play_at(Duration::from_millis(50)).and(master.pause()).unwrap();
    rig.render(WINDOW);
    master.resume().unwrap();
    rig.device.record(&file.0).unwrap();
    let mut take = rig.render(1_000);
    master.set_gain(0.5).and(master.set_pitch(2.0)).unwrap();
    take.append(&rig.render(WINDOW));
    rig.device.stop_recording().unwrap();
    assert!(take.slice(..2_400).is_silent() && !take.slice(2_400..2_410).is_silent());
    assert_same_bits(&replay(&file.0), &[take], "a start that was put off");
}

#[test]
fn a_replay_for_headphones_is_the_run_as_it_would_have_been_with_hrtf() {
    let run = |format, hrtf, path: &Path| {
        let mut rig = Rig::with_format(format);
        rig.device.set_hrtf(hrtf);
        rig.device.record(path).unwrap();
        let source = rig.drone(700.0);
        let mut take = rig.render(1_000);
        source.set_position([2.0, 0.0, 1.0]).unwrap();
        take.append(&rig.render(WINDOW));
        take
    };
    let file = scratch();
    let heard = run(Format::stereo(RATE), Some(Hrtf::built_in()), &file.0);
    run(Format::new(Layout::Quad, RATE), None, &file.0);
    let replayed = Replay::open_with_hrtf(&file.0, Hrtf::built_in()).unwrap().segments().unwrap();
    assert!(heard.rms(Channel::Right) > heard.rms(Channel::Left));
    assert_same_bits(&replayed, &[heard], "headphones");
}

#[test]
fn a_sound_is_stored_once_however_often_it_is_uploaded_and_played() {
    let ((mut rig, file), samples) = (recorded_rig(), tone(440.0, 50_000));
    for _ in 0..10 {
        let source = rig.context.source().buffer(&rig.buffer(&samples)).play().unwrap();
        rig.render(100);
        source.play().unwrap();
        rig.render(100);
    }
    rig.device.stop_recording().unwrap();
    let overhead = fs::metadata(&file.0).unwrap().len() - 4 * 50_000;
    assert!(overhead < 10_000, "{overhead}");
}

#[test]
fn a_change_to_a_long_queue_is_stored_as_the_change() {
    let (mut rig, file) = recorded_rig();
    let (buffer, source) = (rig.buffer(&tone(440.0, 10)), rig.context.source().build().unwrap());
    (0..20_000).for_each(|_| source.queue(&buffer).unwrap());
    source.play().unwrap();
    let mut played = rig.render(0);
    for step in 0..200 {
        played.append(&rig.render(25));
        source.unqueue(source.processed()).unwrap();
        source.queue(&buffer).unwrap();
        if step % 10 == 0 {
            source.seek_frame(3).unwrap();
        }
    }
    rig.device.stop_recording().unwrap();
    assert!(fs::metadata(&file.0).unwrap().len() < 2 * 2 * 20_000 + 200 * 200);
    assert_same_bits(&replay(&file.0), &[played], "queue");
}

#[test]
fn a_stepped_device_loses_nothing_when_callbacks_give_more_than_the_rings_hold() {
    let (mut rig, file) = recorded_rig();
    let play = |seed: u32| {
        let (buffer, mut count) = (rig.device.create_buffer().unwrap(), seed);
        let fill = move |out: &mut [f32]| {
            count += 1;
            out.fill((count % 7) as f32 / 100.0);
            out.len()
        };
        buffer.fill_with(Format::new(Layout::Surround71, 768_000), fill).unwrap();
        rig.context.source().buffer(&buffer).pitch(2.0).play().unwrap()
    };
    let _sources: Vec<_> = (0..12).map(play).collect();
    let played = rig.render(2_048);
    rig.device.stop_recording().unwrap();
    assert!(fs::metadata(&file.0).unwrap().len() > 1 << 23);
    assert_same_bits(&replay(&file.0), &[played], "callbacks");
}

#[test]
fn a_device_is_recorded_to_one_file_at_a_time_and_a_file_by_one_device() {
    let ((mut rig, file), other) = (recorded_rig(), scratch());
    let _source = rig.drone(440.0);
    let first = rig.render(1_000);
    assert!(
        rig.device.record(&other.0).unwrap_err().to_string().contains("already being recorded")
    );
    assert!(
        Rig::default().device.record(&file.0).unwrap_err().to_string().contains("another device")
    );
    rig.device.stop_recording().unwrap();
    rig.render(500);
    rig.device.record(&other.0).unwrap();
    let second = rig.render(1_000);
    rig.device.stop_recording().unwrap();
    assert_same_bits(&replay(&file.0), &[first], "first");
    assert_same_bits(&replay(&other.0), &[second], "second");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_ends_the_recording_with_a_message_and_the_sound_goes_on() {
    use aloud::{ErrorKind, Event};

    let mut rig = Rig::default();
    let (events, _source) = (rig.device.events(), rig.drone(440.0));
    rig.device.record("/dev/full").unwrap();
    rig.render(WINDOW);
    let is_fault = |event: &Event| matches!(event, Event::Fault(_));
    assert!(std::iter::from_fn(|| events.wait(Duration::from_secs(60))).any(|it| is_fault(&it)));
    assert_eq!(rig.melody(2), [400, 400]);
    let error = rig.device.stop_recording().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::File);
    assert!(error.to_string().contains("No space left"), "{error}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_stuck_disk_ends_the_recording_of_a_live_device_which_never_waits() {
    use std::{io::Read, os::fd::AsRawFd};

    use aloud::Event;

    let (device, _control, mut renderer) =
        MockBackend::device(Format::default(), Recovery::Disconnect);
    let (mut pipe, inlet) = std::io::pipe().unwrap();
    device.record(format!("/proc/self/fd/{}", inlet.as_raw_fd())).unwrap();
    drop(inlet);
    let (context, events) = (device.create_context().unwrap(), device.events());
    let buffer = device.buffer(Format::mono(RATE), &tone(440.0, 50_000)).unwrap();
    let source = context.source().buffer(&buffer).looping(true).play().unwrap();
    let mut played = Vec::new();
    while device.engine().is_recording() {
        source.set_gain(played.len() as f32 % 3.0 + 0.5).unwrap();
        device.engine().flush();
        let mut frame = [0.0; 2];
        renderer.render(&mut frame);
        played.extend(frame);
    }
    let is_fault = |event: &Event| matches!(event, Event::Fault(_));
    assert!(std::iter::from_fn(|| events.wait(Duration::from_secs(60))).any(|it| is_fault(&it)));
    assert!(device.take_fault().unwrap().to_string().contains("did not keep up"));

    let (file, mut bytes) = (scratch(), Vec::new());
    pipe.read_to_end(&mut bytes).unwrap();
    fs::write(&file.0, bytes).unwrap();
    let mut replay = Replay::open(&file.0).unwrap();
    assert_eq!(replay.segments().unwrap()[0].samples(), &played[..played.len() - 2]);
    assert!(matches!(replay.ending(), Some(Ending::Abandoned(_))));
}
