//! A program's own effects.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Duration,
};

use aloud::{
    Bus, ErrorKind, Format, Hrtf, Insert, Layout, backend::CaptureBackend, effect::Equalizer,
};
use aloud_tests::*;

use crate::{
    bus_processing::every_output,
    buses::{drone_on, tree},
};

fn scale(factor: f32) -> Insert {
    each_sample(Duration::ZERO, move |_, sample| factor * sample)
}

#[test]
fn one_insert_runs_on_a_bus_and_on_a_source_among_ours_on_every_output() {
    for mut rig in every_output() {
        let ([game, shots, _], half) = (tree(&rig), scale(0.5));
        let source = drone_on(&rig, &shots, 1_000.0);
        let full = rig.gain();
        let ours = Insert::new(Equalizer::default()).with_wet(0.0).with_dry(0.8);
        game.set_effects(&[ours, half.clone()]).unwrap();
        source.set_effects(&[half.with_wet(0.5).with_dry(0.1)]).unwrap();
        rig.render(WINDOW);
        assert_near(rig.gain(), 0.8 * 0.5 * 0.35 * full);
    }
}

#[test]
fn it_is_made_for_each_format_and_keeps_its_state_when_its_chain_is_set_again() {
    let (mut rig, formats) = (Rig::mono(), Arc::new(Mutex::new(Vec::new())));
    let made = formats.clone();
    let only_last = Insert::custom(move |format| {
        made.lock().unwrap().push(format);
        let map =
            move |channel, sample| if channel + 1 == format.channels() { sample } else { 0.0 };
        EachSample { map, tail: Duration::ZERO }
    });
    let (master, _source) = (rig.device.master(), rig.drone(500.0));
    master.set_effects(std::slice::from_ref(&only_last)).unwrap();
    assert_near(rig.gain(), 1.0);
    master.set_effects(&[only_last.with_wet(0.5)]).unwrap();
    assert_near(rig.gain(), 0.5);
    let (backend, mut capture) = CaptureBackend::stepped(Format::stereo(22_050));
    rig.device.set_backend(backend).unwrap();
    assert!(capture.render(2_000).balance() > 0.99);
    assert_eq!(*formats.lock().unwrap(), [Format::mono(RATE), Format::stereo(22_050)]);
}

#[test]
fn it_is_called_from_the_first_frame_of_sound_to_the_end_of_its_tail_and_then_fades() {
    let (mut rig, calls) = (Rig::mono(), Arc::new(AtomicUsize::new(0)));
    let counted = calls.clone();
    let hold = each_sample(time_of(1_000), move |_, _| (counted.fetch_add(1, Relaxed), 0.5).1);
    rig.device.master().set_effects(&[hold]).unwrap();
    let source = rig.context.source().buffer(&rig.buffer(&[0.25; 100])).build().unwrap();
    source.play_at(time_of(777)).unwrap();
    let fade = (1..256).rev().map(|left| left as f32 / 512.0);
    let want = [0.0; 777].into_iter().chain([0.5; 1_100]).chain(fade).chain([0.0; 868]);
    assert_samples(&rig.render(3_000), &want.collect::<Vec<_>>());
    assert_eq!(calls.load(Relaxed), 1_355);
}

#[test]
fn an_endless_tail_sounds_with_no_input_but_not_for_ever_on_a_source_that_has_gone() {
    let mut rig = Rig::with_format(Format::mono(8_000));
    let source = rig.context.source().buffer(&rig.buffer(&[0.0; 100]));
    source.effects(&[each_sample(Duration::MAX, |_, _| 0.5)]).play().unwrap();
    assert_samples(&rig.render(59 * 8_000).slice(..10), &[0.5; 10]);
    assert_samples(&rig.render(10), &[0.5; 10]);
    rig.render(4 * 8_000);
    assert!(rig.render(1_000).is_silent());
}

#[test]
fn one_that_panics_is_left_out_and_is_a_fault() {
    let (mut rig, mut left) = (Rig::mono(), 10_000);
    let [game, shots, menu] = tree(&rig);
    let _sources = [drone_on(&rig, &shots, 500.0), drone_on(&rig, &menu, 900.0)];
    let doomed = each_sample(Duration::ZERO, move |_, sample| {
        left -= 1;
        assert!(left > 0, "out of patience");
        0.1 * sample
    });
    game.set_effects(&[doomed.with_dry(0.1), scale(0.5)]).unwrap();
    assert_all_near(rig.gains([500.0, 900.0]), [0.1, 1.0]);
    assert!(rig.device.take_fault().is_none());
    rig.render(11_000);
    assert_all_near(rig.gains([500.0, 900.0]), [0.5, 1.0]);
    let fault = rig.device.take_fault().map_or(Ok(()), Err);
    assert_refused(fault, ErrorKind::Panic, "out of patience");
}

#[test]
fn a_panic_in_making_one_refuses_the_call_or_later_leaves_it_out() {
    let mut rig = Rig::mono();
    let only_for = |layout| {
        Insert::custom(move |format| {
            assert!(format.layout == layout, "wrong speakers");
            EachSample { map: |_, _| 0.0, tail: Duration::ZERO }
        })
    };
    let (master, _source) = (rig.device.master(), rig.drone(500.0));
    let refused = master.set_effects(&[only_for(Layout::Stereo)]);
    assert_refused(refused, ErrorKind::Panic, "wrong speakers");
    assert_eq!(master.effects(), []);
    master.set_effects(&[only_for(Layout::Mono)]).unwrap();
    assert!(rig.listen().is_silent());
    let (backend, mut capture) = CaptureBackend::stepped(Format::stereo(RATE));
    rig.device.set_backend(backend).unwrap();
    assert!(capture.render(9_000).level() > 0.05);
    assert!(rig.device.take_fault().unwrap().to_string().contains("wrong speakers"));
}

#[test]
fn samples_that_are_not_finite_become_silence_and_a_fault() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut rig = Rig::mono();
        let [game, shots, menu] = tree(&rig);
        let _sources = [drone_on(&rig, &shots, 500.0), drone_on(&rig, &menu, 900.0)];
        rig.device.set_limiter(true);
        game.set_low_pass(Some(20_000.0)).unwrap();
        shots.set_effects(&[each_sample(Duration::ZERO, move |_, _| bad)]).unwrap();
        rig.render(4_000);
        assert_all_near(rig.gains([500.0, 900.0]), [0.0, 1.0]);
        assert!(rig.device.take_fault().unwrap().to_string().contains("custom effect"));
        shots.set_effects(&[]).unwrap();
        assert_all_near(rig.gains([500.0, 900.0]), [1.0, 1.0]);
    }
}

/// Holds a handle, whose drop calls the device, and tells where it was dropped.
struct Farewell(Option<Bus>, mpsc::Sender<thread::ThreadId>);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.take();
        self.1.send(thread::current().id()).unwrap();
    }
}

#[test]
fn it_may_hold_handles_and_is_never_dropped_on_the_thread_that_renders() {
    without_hanging(|| {
        let (mut rig, (sender, dropped)) = (Rig::default(), mpsc::channel());
        let (source, buses) = (rig.drone(500.0), Mutex::new(Vec::from(tree(&rig))));
        let effect = Insert::custom(move |_| {
            let held = Farewell(buses.lock().unwrap().pop(), sender.clone());
            let map = move |_, sample| (&held, sample).1;
            EachSample { map, tail: Duration::ZERO }
        });
        source.set_effects(&[effect]).unwrap();
        rig.render(1_000);
        rig.device.set_hrtf(Some(Hrtf::built_in()));
        rig.render(1_000);
        source.set_effects(&[]).unwrap();
        rig.render(1_000);
        rig.device.engine().flush();
        let threads: Vec<_> = dropped.iter().collect();
        assert!(threads.len() == 2 && !threads.contains(&thread::current().id()));
    });
}
