//! What only an allocator can tell: that real-time rendering neither allocates nor frees, that
//! finished sound is freed, and that a lack of memory is an error.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::{
    alloc::{GlobalAlloc, Layout as Block, System},
    cell::Cell,
    time::Duration,
};

use aloud::{
    AttenuationTable, Bus, Cue, Device, DistanceModel, Ducking, ErrorKind, Filter, Format, Hrtf,
    Insert, Layout, Listener, Resampler, Routing, Sound, Source, Tween, Underrun,
    backend::{Recovery, Renderer},
    effect::{EaxReverb, Effect, Equalizer},
    replay::{Ending, Inspection},
    rodio::source::SineWave,
};
use aloud_tests::*;

thread_local! {
    /// This thread's calls, the bytes that it holds, and the largest block that it may have.
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static HELD: Cell<isize> = const { Cell::new(0) };
    static LARGEST: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator, or fails in the way that the trait allows.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, block: Block) -> *mut u8 {
        if block.size() > LARGEST.get() {
            return std::ptr::null_mut();
        }
        CALLS.set(CALLS.get() + 1);
        HELD.set(HELD.get() + block.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(block) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, block: Block) {
        CALLS.set(CALLS.get() + 1);
        HELD.set(HELD.get() - block.size() as isize);
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, block) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Renders enough blocks for `change` and all its fades, which must be heard and cost no call.
#[track_caller]
fn render_after(change: &str, device: &Device, renderer: &mut Renderer) {
    let mut out = vec![0.0; 1_500 * renderer.format().channels()];
    // The second flush frees whatever the control side no longer needs.
    (0..2).for_each(|_| _ = device.engine().flush());
    let before = CALLS.get();
    renderer.render(&mut out[..0]);
    renderer.render(&mut out);
    assert_eq!(CALLS.get() - before, 0, "calls to the allocator after {change}");
    assert!(out.iter().any(|&sample| sample != 0.0), "silence after {change}");
}

#[test]
fn rendering_in_real_time_neither_allocates_nor_frees() {
    render_through_every_change(|_| {});
}

#[test]
fn nor_does_it_while_it_is_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.aloud");
    render_through_every_change(|device| device.record(&path).unwrap());
    let inspection = Inspection::of(path).unwrap();
    assert!(inspection.plays().len() > 200 && *inspection.ending() == Ending::Complete);
}

#[test]
fn nor_does_it_while_a_history_is_kept() {
    let mut history = None;
    render_through_every_change(|device| history = device.keep_history(time_of(3_000)).ok());
    history.unwrap().save_to(std::io::sink()).unwrap();
}

#[test]
fn nor_does_it_when_a_history_begins_in_mid_sound_or_takes_a_checkpoint() {
    let (device, _control, mut renderer) = MockBackend::device(Format::default(), Recovery::Reopen);
    let (context, buffer) = (device.create_context().unwrap(), device.create_buffer().unwrap());
    buffer.fill_with(Format::mono(RATE), |out| out.iter_mut().map(|it| *it = 0.5).count()).unwrap();
    let _source = context.source().buffer(&buffer).play().unwrap();
    for _ in 0..2 {
        let (history, mut bytes) = (device.keep_history(time_of(2_000)).unwrap(), Vec::new());
        for _ in 0..8 {
            render_after("a checkpoint", &device, &mut renderer);
            bytes.clear();
            history.save_to(&mut bytes).unwrap();
        }
        let kept = Inspection::from_bytes(bytes).unwrap().duration();
        assert!((time_of(2_000)..time_of(6_000)).contains(&kept), "{kept:?}");
    }
}

fn render_through_every_change(prepare: impl FnOnce(&Device)) {
    let (device, mut _control, mut renderer) =
        MockBackend::device(Format::default(), Recovery::Reopen);
    prepare(&device);
    let (context, _events) = (device.create_context().unwrap(), device.events());
    let note = |format| device.buffer(format, &tone(500.0, 1_200)).unwrap();
    let (mono, surround) = (Format::mono(44_100), Format::new(Layout::Surround51, 22_050));
    let play = |format| context.source().buffer(&note(format)).looping(true).play().unwrap();
    macro_rules! after {
        ($($change:expr;)+) => {$(
            $change;
            render_after(stringify!($change), &device, &mut renderer);
        )+};
    }
    let (_drone, source, wide) = (play(mono), play(mono), play(surround));
    let table = || AttenuationTable::new(&[1.0, 0.5]).unwrap();
    let slot = context.create_effect_slot(EaxReverb::HALL).unwrap();
    let next_slot = context.create_effect_slot(EaxReverb::ROOM).unwrap();
    let fields = [Layout::Ambisonic3, Layout::Uhj2].map(|it| play(Format::new(it, RATE)));
    after! {
        source.set_position([1.0, 2.0, 3.0]).unwrap();
        source.set_resampler(Resampler::Sinc).and(source.set_pitch(30.0)).unwrap();
        source.pause().unwrap();
        source.play().and(source.seek_frame(77)).unwrap();
        source.play_at(device.clock() + Duration::from_millis(5)).unwrap();
        source.fade_pitch(0.5, time_of(1_000)).and(source.fade_gain(0.5, time_of(2_000))).unwrap();
        source.set_filter(Filter::low_pass(0.5)).unwrap();
        source.set_send(0, &slot, Filter::high_pass(0.5)).unwrap();
        slot.set_effect(EaxReverb::CAVE).and(slot.set_gain(0.5)).unwrap();
        slot.set_target(Some(&next_slot)).unwrap();
        device.set_uhj(true);
        device.set_hrtf(Some(Hrtf::built_in()));
        fields[0].set_forward([1.0, 0.0, 0.0]).and(source.set_radius(2.0)).unwrap();
        drop((fields, next_slot, slot.set_target(None)));
        wide.set_routing(Routing::Direct).unwrap();
        context.set_attenuation_table(Some(&table())).unwrap();
        context.set_distance_model(DistanceModel::Table).unwrap();
        context.set_attenuation_table(Some(&table())).unwrap();
        source.set_attenuation_table(Some(&table())).unwrap();
        source.set_attenuation_table(None).unwrap();
        context.listener().set_gain(50.0).unwrap();
        context.source().buffer(&note(mono)).play().unwrap();
        play(mono).fade_out(time_of(700)).unwrap();
    }
    slot.set_response(Some(&note(mono))).unwrap();
    for effect in (0..=0xA000).filter_map(Effect::of_type) {
        after! { slot.set_effect(effect).unwrap(); }
    }

    let bus = device.master().child("bus").unwrap();
    after! {
        source.set_bus(&bus).and(slot.set_bus(&bus)).unwrap();
        bus.set_gain(0.5).and(bus.set_pitch(0.5)).unwrap();
        bus.set_low_pass(Some(900.0)).unwrap();
        bus.set_effects(&[Insert::new(EaxReverb::HALL).with_dry(1.0)]).unwrap();
        bus.set_effects(&[Insert::new(Equalizer::default())]).unwrap();
        device.master().set_ducking(&bus, Ducking::to(0.5)).unwrap();
        bus.tap().unwrap();
        drop((device.meter(), device.tap()));
        bus.set_effects(&[crackle(), note(mono).convolution(Default::default()).unwrap()]).unwrap();
        source.set_effects(&[crackle().with_dry(1.0)]).and(source.tap()).unwrap();
        source.set_effects(&[each_sample(time_of(9), |_, _| f32::NAN), crackle()]).unwrap();
        context.source().buffer(&note(mono)).effects(&[crackle()]).play().unwrap();
        bus.pause().unwrap();
        bus.resume().unwrap();
        bus.stop_all(time_of(300)).unwrap();
        source.set_bus(&device.master()).and(source.play()).unwrap();
        slot.set_bus(&device.master()).unwrap();
        drop(bus);
    }

    let (clock, master) = (context.create_clock(1_000.0, 4).unwrap(), device.master());
    let soon = || Tween::from(time_of(2_000)).starting_at(clock.beat(clock.beats() + 0.1));
    after! {
        clock.start().and(source.set_attenuation_table(Some(&table()))).unwrap();
        source.tween(Source::FILTER, Filter::NONE, soon()).unwrap();
        source.set_attenuation_table(None).unwrap();
        source.set_send(0, &slot, Filter::NONE).unwrap();
        source.tween(Source::send_filter(0), Filter::low_pass(0.5), soon()).unwrap();
        context.listener().tween(Listener::POSITION, [0.5; 3], soon()).unwrap();
        slot.set_effect(EaxReverb::HALL).and(slot.tween_effect(EaxReverb::CAVE, soon())).unwrap();
        master.tween(Bus::GAIN, 0.9, soon()).and(master.tween(Bus::HIGH_PASS, 40.0, soon())).unwrap();
        master.set_effects(&[Insert::new(EaxReverb::HALL)]).unwrap();
        master.tween_effects(&[Insert::new(EaxReverb::CAVE).with_dry(1.0)], soon()).unwrap();
        source.schedule(Cue::Pause, clock.next_beat()).unwrap();
        source.schedule(Cue::Resume, clock.next_beat()).unwrap();
        play(mono).schedule(Cue::Stop, device.clock() + time_of(500)).unwrap();
        drop(clock);
    }

    let second = context.create_listener().unwrap();
    after! {
        second.set_position([1.0, 0.0, 0.0]).unwrap();
        second.tween(Listener::POSITION, [-1.0; 3], time_of(5_000)).unwrap();
        drop(second);
    }

    let queue = context.source().underrun(Underrun::Wait).play().unwrap();
    for _ in 0..12 {
        after! { queue.unqueue(queue.processed()).and(queue.queue(&note(mono))).unwrap(); }
    }
    let (made, mut left) = (device.create_buffer().unwrap(), vec![0.1; 2_500].into_iter());
    made.fill_with(mono, move |out| out.iter_mut().zip(&mut left).map(|(a, b)| *a = b).count())
        .unwrap();
    let fed = context.source().buffer(&made).build().unwrap();
    let sine = Sound::from_source(SineWave::new(500.0)).unwrap();
    let stream = context.source().stream(sine).looping(true).build().unwrap();
    let mut crowd = Vec::new();
    after! {
        fed.play().unwrap();
        fed.play().unwrap();
        drop((fed, made));
        stream.play().unwrap();
        drop((stream, queue));
        device.set_voice_budget(Some(2));
        crowd.extend((0..200).map(|_| play(mono)));
        crowd.truncate(3);
        device.set_voice_budget(None);
    }

    for format in [Format::stereo(96_000), Format::new(Layout::Surround71, 8_000)] {
        let card;
        (card, _control) = MockBackend::new(format, Recovery::Reopen);
        device.set_backend(card).unwrap();
        // The old backend may be the one to take the first scene that is not its own.
        let before = CALLS.get();
        renderer.render(&mut [0.0; 64]);
        assert_eq!(CALLS.get(), before);
        after! { renderer = _control.renderer(); }
    }
    let other = device.create_context().unwrap();
    let guest = other.source().buffer(&note(mono)).looping(true).build().unwrap();
    after! {
        guest.play().unwrap();
        drop((guest, other));
        drop(slot);
        device.set_hrtf(None);
        drop((source, wide, crowd));
    }
    let (monitor, before) = (renderer.monitor(), CALLS.get());
    monitor.report_underrun();
    monitor.report_loss("unplugged");
    assert_eq!(CALLS.get(), before);
}

#[test]
fn nor_does_a_jitter_buffer_that_catches_up_and_runs_dry() {
    let (device, _control, mut renderer) = MockBackend::device(Format::default(), Recovery::Reopen);
    let chat = device.create_jitter_buffer(Format::stereo(RATE), time_of(480)).unwrap();
    let _source = device.create_context().unwrap().source().buffer(chat.buffer()).play().unwrap();
    chat.push(&tone(137.0, 2 * 60_000)).unwrap();
    let mut rounds = 0;
    while !chat.backlog().is_zero() {
        render_after("a stall", &device, &mut renderer);
        rounds += 1;
    }
    assert!(rounds < 60_000 / 1_500, "it did not catch up");
}

#[test]
fn nor_does_it_when_a_recording_begins_in_mid_sound_or_a_callback_is_stopped() {
    let (device, _control, mut renderer) = MockBackend::device(Format::default(), Recovery::Reopen);
    let (context, folder) = (device.create_context().unwrap(), tempfile::tempdir().unwrap());
    let (slot, buffer) = (context.create_effect_slot(EaxReverb::HALL), device.create_buffer());
    let (slot, buffer, mut samples) =
        (slot.unwrap(), buffer.unwrap(), tone(500.0, 20_000).into_iter());
    let supply =
        move |out: &mut [f32]| out.iter_mut().zip(&mut samples).map(|(a, b)| *a = b).count();
    buffer.fill_with(Format::mono(RATE), supply).unwrap();
    let source = context.source().buffer(&buffer).send(&slot).play().unwrap();
    device.set_hrtf(Some(Hrtf::built_in()));
    for round in 0..6 {
        device.record(folder.path().join("run.aloud")).unwrap();
        if round % 2 == 0 {
            device.stop_recording().unwrap();
        }
        render_after("the start of a recording", &device, &mut renderer);
        device.stop_recording().unwrap();
    }
    source.stop().unwrap();
    render_after("a stop", &device, &mut renderer);
}

#[test]
fn one_shots_and_streams_leave_nothing_behind() {
    let mut rig = Rig::mono();
    let mut round = || {
        for _ in 0..20 {
            rig.context.source().buffer(&rig.buffer(&[0.5; 1_000])).play().unwrap();
            let sine = Sound::from_source(SineWave::new(500.0)).unwrap();
            rig.context.source().stream(sine).play().unwrap().fade_out(time_of(500)).unwrap();
            assert!(!rig.render(2_000).is_silent());
        }
        HELD.get()
    };
    let (warm, later) = (round(), round());
    // One round makes 80 KB of buffers, and decodes 2.6 MB.
    assert!(later - warm < 20_000, "{} bytes more", later - warm);
}

#[test]
fn closing_a_device_frees_its_samples_although_its_engine_is_still_held() {
    let (before, mut rig) = (HELD.get(), Rig::mono());
    let (engine, buffer) = (rig.device.engine().clone(), rig.buffer(&vec![0.5; 1 << 20]));
    let source = rig.context.source().buffer(&buffer).play().unwrap();
    assert!(!rig.render(100).is_silent() && HELD.get() - before > 4 << 20);
    engine.close();
    assert!(HELD.get() - before < 1 << 20, "{} bytes stay", HELD.get() - before);
    drop(source);
}

#[test]
fn an_effect_that_there_is_no_memory_for_is_refused_and_the_old_one_stays() {
    let mut rig = Rig::mono();
    let (source, slot) =
        (rig.drone(500.0), rig.context.create_effect_slot(Equalizer::default()).unwrap());
    source
        .set_filter(Filter::NONE.with_gain(0.0))
        .and(source.set_send(0, &slot, Filter::NONE))
        .unwrap();
    let level = rig.gain();
    LARGEST.set(50_000);
    let refused = slot.set_effect(EaxReverb::HALL);
    LARGEST.set(usize::MAX);
    assert_refused(refused, ErrorKind::OutOfMemory, "no memory");
    assert_eq!(slot.effect(), Equalizer::default().into());
    assert_near(rig.gain(), level);
}

#[test]
fn objects_that_there_is_no_memory_for_are_refused() {
    let (rig, gains) = (Rig::mono(), vec![0.5; 1 << 20]);
    let engine = rig.device.engine();
    rig.device.set_max_sources(65_536).unwrap();
    LARGEST.set(1 << 20);
    let refusals = [
        engine.create_buffers(1 << 20).map(drop),
        engine.create_sources(rig.context.id(), 65_536, |_| panic!("a source was made")),
        AttenuationTable::new(&gains).map(drop),
    ];
    LARGEST.set(usize::MAX);
    refusals.into_iter().for_each(|it| assert_refused(it, ErrorKind::OutOfMemory, "no memory"));
    engine.create_sources(rig.context.id(), 65_536, |_| {}).unwrap();
}

#[test]
fn memory_that_cannot_be_had_is_an_error_and_the_old_data_stays() {
    let mut rig = Rig::mono();
    let (note, samples) = (rig.note(500.0), vec![0i16; 1 << 20]);
    LARGEST.set(1 << 20);
    let refused = note.fill(Format::mono(RATE), &samples);
    LARGEST.set(usize::MAX);
    assert_refused(refused, ErrorKind::OutOfMemory, "2097152 bytes");
    rig.context.source().buffer(&note).play().unwrap();
    assert_eq!(rig.melody(2), [500, 0]);
}
