//! What an inspection says about a run.

use std::{ops::Range, time::Duration};

use aloud::{
    Encoding, Format, Underrun,
    replay::{Inspection, PlayEnd},
};
use aloud_tests::{RATE, Rig, tone};

use super::{Scratch, recorded_rig};

fn inspect(rig: &Rig, file: &Scratch) -> Inspection {
    rig.device.stop_recording().unwrap();
    Inspection::of(&file.0).unwrap()
}

fn frames(time: &Range<Duration>) -> Range<u64> {
    Format::mono(RATE).frames_in(time.start)..Format::mono(RATE).frames_in(time.end)
}

#[test]
fn each_play_has_its_buffer_its_frames_and_why_it_ended() {
    let (mut rig, file) = recorded_rig();
    let buffer = rig.device.buffer(Format::mono(24_000), &[9_000_i16; 700]).unwrap();
    let play = || rig.context.source().buffer(&buffer).build().unwrap();
    let sources = [play(), play(), play(), play(), play()];
    rig.render(100);
    sources[0].play_at(Duration::from_millis(10)).unwrap();
    sources[1..].iter().for_each(|source| source.play().unwrap());
    sources[4].set_looping(true).unwrap();
    rig.render(300);
    sources[1].stop().unwrap();
    sources[2].fade_out(Duration::from_millis(5)).unwrap();
    sources[3].seek_frame(600).unwrap();
    rig.render(2_600);

    let report = inspect(&rig, &file);
    let plays = report.plays().iter().map(|play| (play.source, frames(&play.time), play.end));
    let expected = [
        (0, 480..1_880, PlayEnd::Finished),
        (1, 100..400, PlayEnd::Stopped),
        (2, 100..640, PlayEnd::FadedOut),
        (3, 100..400, PlayEnd::Restarted),
        (4, 100..3_000, PlayEnd::Unfinished),
        (3, 400..600, PlayEnd::Finished),
    ];
    assert_eq!(
        plays.collect::<Vec<_>>(),
        expected.map(|(it, time, end)| (sources[it].id(), time, end))
    );
    let first = &report.plays()[0];
    assert_eq!((first.buffer, first.frames), (Some(buffer.id()), Some(700)));
    assert_eq!(first.format, Some((Format::mono(24_000), Encoding::I16)));
}

#[test]
fn a_stream_that_goes_on_after_running_dry_starved_and_one_that_ends_did_not() {
    let (mut rig, file) = recorded_rig();
    let (full, short) = (rig.buffer(&tone(500.0, 1_000)), rig.buffer(&tone(500.0, 300)));
    let stream = |underrun, last| {
        let source = rig.context.source().underrun(underrun).build().unwrap();
        source.queue(&full).and(source.queue(last)).and(source.play()).unwrap();
        source
    };
    let (waiting, stopping) = (stream(Underrun::Wait, &full), stream(Underrun::Stop, &full));
    let (next_track, repeated) = (stream(Underrun::Stop, &short), stream(Underrun::Stop, &full));
    let _ended = [stream(Underrun::Stop, &full), stream(Underrun::Wait, &full)];
    rig.render(2_700);
    waiting.queue(&full).unwrap();
    for source in [&stopping, &next_track] {
        source.unqueue(2).and(source.queue(&full)).and(source.play()).unwrap();
    }
    repeated.play().unwrap();
    rig.render(3_000);

    let report = inspect(&rig, &file);
    let gaps: Vec<_> =
        report.starvations().iter().map(|it| (it.source, frames(&it.time))).collect();
    assert_eq!(gaps, [(waiting.id(), 2_000..2_700), (stopping.id(), 2_000..2_700)]);
    let starved = report.plays().iter().filter(|play| play.end == PlayEnd::Starved);
    assert_eq!(starved.map(|play| play.source).collect::<Vec<_>>(), [stopping.id()]);
}

#[test]
fn errors_are_counted_and_their_text_stays_text() {
    let (mut rig, file) = recorded_rig();
    for _ in 0..3 {
        rig.render(480);
        rig.device.engine().note_error("AL_INVALID_VALUE", "<script>&\x1b[2J");
    }
    let report = inspect(&rig, &file);
    let [error] = report.errors() else { panic!("{report}") };
    assert_eq!((error.time, error.count), (Duration::from_millis(10), 3));
    assert!(report.to_string().contains("AL_INVALID_VALUE: <script>&\u{fffd}[2J (3 times"));
    assert!(report.to_svg().contains("&lt;script&gt;&amp;"));
}

#[test]
fn the_plot_of_thousands_of_sources_stays_small() {
    let (mut rig, file) = recorded_rig();
    let buffer = rig.buffer(&[0.01; 50]);
    for step in 0..3_000 {
        let place = [(step % 50) as f32, 0.0, (step / 50) as f32];
        rig.context.source().buffer(&buffer).position(place).play().unwrap();
        rig.render(30);
    }
    let report = inspect(&rig, &file);
    assert_eq!(report.plays().len(), 3_000);
    assert!(report.to_svg().len() < 100_000, "{}", report.to_svg().len());
}
