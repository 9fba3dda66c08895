//! The buffer rules, B1 to B12.

use std::collections::HashSet;

use aloud::{
    Buffer, BufferId, BufferState::*, Channel, Encoding, ErrorKind::*, Format, Layout, Result,
};
use aloud_tests::*;

fn attributes(buffer: &Buffer) -> (u32, u64, u32, usize) {
    let info = buffer.info().unwrap();
    (info.rate(), info.size(), info.bits(), info.channels())
}

#[test]
fn contexts_share_a_buffer_and_another_device_cannot_use_it() {
    let mut rig = Rig::mono();
    let (note, second) = (rig.note(500.0), rig.device.create_context().unwrap());
    let _sources = [&rig.context, &rig.context, &second]
        .map(|context| context.source().buffer(&note).looping(true).play().unwrap());
    assert_near(rig.gain(), 3.0);
    let foreign = Rig::mono().context.source().buffer(&note).build();
    assert_refused(foreign, InvalidName, "another device");
}

#[test]
fn a_buffer_is_pending_until_every_entry_on_every_source_is_processed() {
    let mut rig = Rig::mono();
    let note = rig.note(500.0);
    let state = || note.state().unwrap();
    assert_eq!(state(), Unused);
    let [twice, once] = [2, 1].map(|entries| {
        let source = rig.context.source().build().unwrap();
        (0..entries).for_each(|_| source.queue(&note).unwrap());
        source.queue(&rig.note(700.0)).unwrap();
        source
    });
    assert_eq!((state(), twice.processed()), (Processed, 0), "on initial sources");
    twice.play().unwrap();
    rig.render(WINDOW + 1);
    assert_eq!(state(), Pending, "with one entry to go");
    rig.render(WINDOW);
    assert_eq!(state(), Processed);
    once.play().unwrap();
    once.pause().unwrap();
    assert_eq!(state(), Pending, "on a paused source");
    once.stop().unwrap();
    assert_eq!(state(), Processed, "on a stopped source");
    twice.unqueue(2).unwrap();
    assert_eq!(state(), Processed, "while the other source holds it");
    drop(once);
    assert_eq!(state(), Unused);
}

#[test]
fn a_held_buffer_can_be_neither_filled_nor_deleted() {
    let mut rig = Rig::mono();
    let note = rig.note(500.0);
    let source = rig.context.source().buffer(&note).build().unwrap();
    let fill = || note.fill(Format::mono(RATE), &tone(900.0, WINDOW));
    for refused in [fill(), note.delete(), note.set_loop_points(1..2)] {
        assert_refused(refused, InvalidOperation, "still queued");
    }
    source.play().unwrap();
    assert_eq!(rig.melody(1), [500]);
    source.stop().unwrap();
    source.set_buffer(None).unwrap();
    fill().unwrap();
    note.delete().unwrap();
}

#[test]
fn only_processed_entries_can_be_unqueued() {
    let mut rig = Rig::mono();
    let (source, notes) = rig.queue_of(&[500.0, 700.0, 900.0]);
    assert_refused(source.unqueue(1), InvalidValue, "only 0");
    source.play().unwrap();
    rig.render(WINDOW * 3 / 2);
    assert_refused(source.unqueue(2), InvalidValue, "only 1");
    assert_eq!((source.queued(), source.processed()), (3, 1));
    assert_eq!(source.unqueue(0).unwrap(), []);
    assert_eq!(source.unqueue(1).unwrap(), notes[..1]);
}

#[test]
fn names_are_distinct_and_never_zero_and_deleting_zero_does_nothing() {
    let rig = Rig::mono();
    let buffers: Vec<_> = (0..500).map(|_| rig.device.create_buffer().unwrap()).collect();
    let names: HashSet<_> = buffers.iter().map(Buffer::id).collect();
    assert_eq!(names.len(), 500);
    assert!(!names.contains(&BufferId(0)));
    rig.device.engine().delete_buffers(&[BufferId(0)]).unwrap();
    assert!(buffers.iter().all(|buffer| buffer.info().is_ok()));
}

#[test]
fn any_use_of_a_deleted_buffer_is_an_invalid_name_and_the_name_is_not_reused() {
    let rig = Rig::mono();
    let (gone, source) = (rig.note(500.0), rig.context.source().build().unwrap());
    gone.delete().unwrap();
    assert!((0..500).all(|_| rig.device.create_buffer().unwrap().id() != gone.id()));
    let uses: [Result<()>; 7] = [
        gone.delete(),
        gone.info().map(drop),
        gone.state().map(drop),
        gone.fill(Format::mono(RATE), &[0i16]),
        gone.set_loop_points(0..1),
        source.queue(&gone),
        source.set_buffer(Some(&gone)),
    ];
    uses.into_iter().for_each(|result| assert_refused(result, InvalidName, "was deleted"));
    assert_eq!(source.queued(), 0);
}

#[test]
fn querying_a_name_that_was_never_issued_is_an_invalid_operation() {
    let rig = Rig::mono();
    let next = BufferId(rig.note(500.0).id().0 + 1);
    assert_refused(rig.device.engine().buffer_info(next), InvalidOperation, "never issued");
}

#[test]
fn attributes_have_their_defaults_until_a_fill_sets_them() {
    let buffer = Rig::mono().device.create_buffer().unwrap();
    assert_eq!(attributes(&buffer), (0, 0, 16, 1));
    buffer.fill(Format::stereo(22_050), &[128u8; 10]).unwrap();
    assert_eq!(attributes(&buffer), (22_050, 10, 8, 2));
    buffer.fill(Format::mono(8_000), &[0.0f64; 10]).unwrap();
    assert_eq!(attributes(&buffer), (8_000, 80, 64, 1));
}

#[test]
fn every_sample_type_plays_as_it_is_with_left_before_right() {
    let mut rig = Rig::default();
    let (device, format) = (rig.device.clone(), Format::stereo(RATE));
    for buffer in [
        device.buffer(format, &[192u8, 96, 128, 0]),
        device.buffer(format, &[16_384i16, -8_192, 0, i16::MIN]),
        device.buffer(format, &[0.5f32, -0.25, 0.0, -1.0]),
        device.buffer(format, &[0.5f64, -0.25, 0.0, -1.0]),
    ] {
        rig.context.source().buffer(&buffer.unwrap()).play().unwrap();
        assert_samples(&rig.render(3), &[0.5, -0.25, 0.0, -1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_buffer_of_several_channels_is_not_placed() {
    for layout in [Layout::Stereo, Layout::Quad, Layout::Surround71] {
        let mut rig = Rig::with_format(Format::new(layout, RATE));
        let samples = staircase(100 * layout.count());
        let buffer = rig.device.buffer(Format::new(layout, RATE), &samples).unwrap();
        let source = rig.context.source().buffer(&buffer).position([50.0, 0.0, 0.0]);
        let source = source.velocity([90.0, 0.0, 0.0]).direction([1.0, 0.0, 0.0]);
        source.cone(1.0, 2.0, 0.0).play().unwrap();
        let take = rig.render(100);
        assert_samples(&take, &samples);
        assert!(take.rms(Channel::Left) > 0.0);
    }
}

#[test]
fn a_refused_fill_keeps_the_old_data() {
    let mut rig = Rig::mono();
    let note = rig.note(500.0);
    let ima4 = |block_frames| Encoding::Ima4 { block_frames };
    for (format, encoding, size, words) in [
        (Format::stereo(RATE), Encoding::I16, 402, "402 bytes"),
        (Format::mono(RATE), Encoding::F32, 3, "3 bytes"),
        (Format::mono(RATE), ima4(65), 35, "35 bytes"),
        (Format::mono(RATE), ima4(64), 36, "block alignment is 64"),
        (Format::mono(RATE), ima4(0), 0, "block alignment is 0"),
        (Format::mono(0), Encoding::U8, 4, "sample rate is 0"),
    ] {
        assert_refused(note.fill_encoded(format, encoding, &vec![0; size]), InvalidValue, words);
    }
    rig.context.source().buffer(&note).play().unwrap();
    assert_eq!(rig.melody(2), [500, 0]);
}

#[test]
fn an_empty_fill_empties_only_a_buffer_that_was_just_unqueued() {
    let mut rig = Rig::mono();
    let (source, notes) = rig.queue_of(&[500.0, 700.0]);
    source.play().unwrap();
    source.stop().unwrap();
    source.unqueue(2).unwrap();
    notes[1].fill(Format::mono(RATE), &tone(900.0, WINDOW)).unwrap();
    for note in [&notes[0], &notes[1], &rig.note(300.0)] {
        note.fill::<i16>(Format::stereo(8_000), &[]).unwrap();
        source.queue(note).unwrap();
    }
    assert_eq!(attributes(&notes[1]), (RATE, 4 * WINDOW as u64, 32, 1));
    source.play().unwrap();
    assert_eq!(rig.melody(3), [900, 300, 0]);
}

#[test]
fn a_buffer_with_no_data_joins_any_queue_and_takes_no_time() {
    let mut rig = Rig::default();
    let (empty, samples) = (rig.device.create_buffer().unwrap(), staircase(200));
    let stereo = rig.device.buffer(Format::stereo(RATE), &samples).unwrap();
    let source = rig.context.source().build().unwrap();
    [&empty, &stereo, &empty, &stereo, &empty].iter().for_each(|it| source.queue(it).unwrap());
    source.play().unwrap();
    assert_samples(&rig.render(200), &samples.repeat(2));
    assert_eq!(source.processed(), 5);
}

#[test]
fn the_data_is_copied_before_the_fill_returns() {
    let mut rig = Rig::mono();
    let mut samples = staircase(100);
    let buffer = rig.buffer(&samples);
    samples.fill(0.0);
    rig.context.source().buffer(&buffer).play().unwrap();
    assert_samples(&rig.render(100), &staircase(100));
}
