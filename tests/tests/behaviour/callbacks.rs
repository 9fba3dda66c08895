//! Buffers whose sound is made as it plays.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::SeqCst},
    mpsc,
};

use aloud::{Buffer, ErrorKind::*, Format, Source, SourceState::*, backend::Recovery};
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
        let (device, _socket, mut renderer) = Card::device(Format::mono(RATE), Recovery::Reopen);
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
            in_callback.recv_timeout(PATIENCE).unwrap();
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
