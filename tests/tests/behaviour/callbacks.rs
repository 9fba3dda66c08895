//! Buffers whose sound is made as it plays.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::SeqCst},
    mpsc,
};

use aloud::{
    Buffer, ErrorKind::*, Filter, Format, Hrtf, Resampler, Source, SourceState::*,
    backend::Recovery,
};
use aloud_tests::*;

fn supplying(rig: &Rig, format: Format, samples: Vec<f32>) -> Buffer {
    let (buffer, mut samples) = (rig.device.create_buffer().unwrap(), samples.into_iter());
    let supply =
        move |out: &mut [f32]| out.iter_mut().zip(&mut samples).map(|(a, b)| *a = b).count();
    buffer.fill_with(format, supply).unwrap();
    buffer
}

#[test]
fn a_callback_has_the_bits_of_a_buffer_and_ends_when_it_gives_less() {
    for (format, pitch) in [(Format::mono(RATE), 1.0), (Format::stereo(44_100), 3.7)] {
        let (mut made, mut stored, samples) = (Rig::default(), Rig::default(), staircase(60_002));
        let buffer = stored.device.buffer(format, &samples).unwrap();
        stored.context.source().buffer(&buffer).pitch(pitch).play().unwrap();
        let source = made.context.source().buffer(&supplying(&made, format, samples));
        let source = source.pitch(pitch).play().unwrap();
        assert_samples(&made.render(61_000), stored.render(61_000).samples());
        assert_eq!(source.state(), Stopped);
    }
}

#[test]
fn no_resampler_reaches_further_than_a_callback_is_read() {
    for resampler in [Resampler::Nearest, Resampler::Linear, Resampler::Cubic, Resampler::Sinc] {
        for pitch in [0.3, 1.0, 1.01, 2.0, 3.7, 9.0] {
            let [made, stored] = [true, false].map(|callback| {
                let (mut rig, samples) = (Rig::mono(), tone(3_000.0, 9_000));
                let buffer = match callback {
                    true => supplying(&rig, Format::mono(RATE), samples),
                    false => rig.buffer(&samples),
                };
                let source = rig.context.source().buffer(&buffer).pitch(pitch).play().unwrap();
                source.set_resampler(resampler).unwrap();
                let mut take = rig.render(0);
                (1..45).for_each(|frames| take.append(&rig.render(frames)));
                take
            });
            assert_samples(&made, stored.samples());
        }
    }
}

#[test]
fn a_callback_is_read_only_as_far_as_its_resampler_reaches() {
    for (resampler, most) in [(Resampler::Linear, 3), (Resampler::Cubic, 4), (Resampler::Sinc, 16)]
    {
        let (mut rig, given) = (Rig::mono(), Arc::new(AtomicUsize::new(0)));
        let (buffer, count) = (rig.device.create_buffer().unwrap(), given.clone());
        let supply = move |out: &mut [f32]| {
            count.fetch_add(out.len(), SeqCst);
            out.len()
        };
        buffer.fill_with(Format::mono(RATE / 3), supply).unwrap();
        let source = rig.context.source().buffer(&buffer).play().unwrap();
        source.set_resampler(resampler).unwrap();
        for step in 1..100 {
            rig.render(300);
            let ahead = given.load(SeqCst) - 100 * step;
            assert!(ahead <= most, "{resampler:?} is {ahead} frames ahead");
        }
    }
}

#[test]
fn a_callback_stops_and_pauses_without_a_click_at_any_phase() {
    for (hz, pitch) in [(60.0, 1.0), (440.0, 0.4), (1_000.0, 2.5), (7_000.0, 1.0)] {
        for phase in 0..8 {
            let mut rig = Rig::mono();
            let buffer = supplying(&rig, Format::mono(RATE), tone(hz, 40_000));
            let source = rig.context.source().buffer(&buffer).pitch(pitch).play().unwrap();
            let mut take = rig.render(3_000 + 101 * phase);
            for change in [Source::pause, Source::play, Source::stop] {
                change(&source).unwrap();
                take.append(&rig.render(2_000));
            }
            assert!(!take.slice(1_000..).has_clicks(), "{hz} Hz at phase {phase}");
            assert!(take.samples().iter().all(|sample| sample.abs() < 0.26));
        }
    }
}

#[test]
fn a_callback_that_changes_its_signal_path_still_has_the_bits_of_a_buffer() {
    let run = |callback: bool| {
        let (mut rig, samples) = (Rig::default(), staircase(9_000));
        let buffer = if callback {
            supplying(&rig, Format::mono(RATE), samples)
        } else {
            rig.buffer(&samples)
        };
        let source = rig.context.source().buffer(&buffer).pitch(1.3).play().unwrap();
        let mut take = rig.render(1_000);
        source.set_filter(Filter::low_pass(0.5)).unwrap();
        take.append(&rig.render(1_000));
        rig.device.set_hrtf(Some(Hrtf::built_in()));
        take.append(&rig.render(1_000));
        take
    };
    assert_samples(&run(true), run(false).samples());
}

#[test]
fn a_stopped_callback_has_the_same_bits_at_any_block_size() {
    let run = |block: usize| {
        let mut rig = Rig::default();
        let buffer = supplying(&rig, Format::stereo(44_100), tone(900.0, 60_000));
        let source = rig.context.source().buffer(&buffer).play().unwrap();
        source.set_resampler(Resampler::Sinc).and(source.fade_pitch(3.0, time_of(2_000))).unwrap();
        let mut take = rig.render(0);
        for change in [Source::pause, Source::play, Source::stop, Source::stop] {
            (0..1_001 / block).for_each(|_| take.append(&rig.render(block)));
            change(&source).unwrap();
        }
        take
    };
    let whole = run(1_001);
    [1, 7, 143].into_iter().for_each(|block| assert_samples(&run(block), whole.samples()));
}

#[test]
fn a_callback_buffer_cannot_be_shared_queued_or_sought_in() {
    let rig = Rig::mono();
    let buffer = supplying(&rig, Format::mono(RATE), staircase(9_000));
    let [first, second] = [(); 2].map(|()| rig.context.source().build().unwrap());
    assert_refused(first.queue(&buffer), InvalidOperation, "be queued");
    (0..2).for_each(|_| first.set_buffer(Some(&buffer)).unwrap());
    assert_refused(second.set_buffer(Some(&buffer)), InvalidOperation, "second source");
    first.play().unwrap();
    assert_refused(first.seek_frame(10), InvalidValue, "frame 10");
}

#[test]
fn a_panic_in_a_callback_ends_its_sound_alone_and_is_a_fault() {
    let mut rig = Rig::mono();
    let (_drone, buffer) = (rig.drone(500.0), rig.device.create_buffer().unwrap());
    buffer.fill_with(Format::mono(RATE), |_| panic!("out of ideas")).unwrap();
    let source = rig.context.source().buffer(&buffer).play().unwrap();
    assert_near(rig.gain(), 1.0);
    assert_eq!(source.state(), Stopped);
    let fault = rig.device.take_fault().unwrap();
    assert_eq!(fault.to_string(), "a buffer's callback panicked: out of ideas");
}

#[test]
fn a_callback_is_over_when_stop_returns_even_in_a_batch() {
    let endings: [fn(&Source); 3] = [
        |source| source.stop().unwrap(),
        |source| source.context().batch(|| source.rewind()).unwrap(),
        |source| source.context().device().pause(),
    ];
    for end in endings {
        let (device, _control, mut renderer) =
            MockBackend::device(Format::mono(RATE), Recovery::Reopen);
        let (buffer, returns) = (device.create_buffer().unwrap(), Arc::new(AtomicUsize::new(0)));
        let ((entered, in_callback), count) = (mpsc::channel(), returns.clone());
        let supply = move |out: &mut [f32]| {
            let _ = entered.send(());
            (0..20).for_each(|_| std::thread::yield_now());
            count.fetch_add(1, SeqCst);
            out.len()
        };
        buffer.fill_with(Format::mono(RATE), supply).unwrap();
        let source = device.create_context().unwrap().source().buffer(&buffer).play().unwrap();
        device.engine().flush();
        let at_the_end = std::thread::scope(|scope| {
            scope.spawn(|| (0..200).for_each(|_| renderer.render(&mut [0.0; 512])));
            in_callback.recv_timeout(TIMEOUT).unwrap();
            end(&source);
            returns.load(SeqCst)
        });
        pull(&device, &mut renderer, WINDOW);
        assert_eq!(returns.load(SeqCst), at_the_end);
    }
}

#[test]
fn a_callback_may_own_handles_of_its_device() {
    without_hanging(|| {
        let mut rig = Rig::mono();
        let (buffer, (alive, dropped)) =
            (rig.device.create_buffer().unwrap(), mpsc::channel::<()>());
        let owned = (rig.drone(500.0), alive);
        let supply = move |_: &mut [f32]| {
            let _ = &owned;
            0
        };
        buffer.fill_with(Format::mono(RATE), supply).unwrap();
        drop(buffer);
        dropped.recv().unwrap_err();
        assert!(rig.listen().is_silent());
    });
}
