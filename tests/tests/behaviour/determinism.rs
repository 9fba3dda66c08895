//! The same calls on the same frames give the same bits.

use std::time::Duration;

use aloud::{
    Device, Filter, Format, Hrtf, Layout, Resampler, Sound, Take, Underrun,
    backend::CaptureBackend,
    effect::{Chorus, EaxReverb, Echo},
    raw::{Engine, Isa},
    rodio::source::{SineWave, Source as _},
};
use aloud_tests::tone;

/// Uses every part of the renderer, in `block`-frame steps.
fn scene(isa: Isa, layout: Layout, block: usize) -> Take {
    let (backend, mut capture) = CaptureBackend::stepped(Format::new(layout, 48_000));
    let device = Device::with_engine(Engine::new(isa), backend).unwrap();
    let context = device.create_context().unwrap();
    let shorts: Vec<i16> = tone(700.0, 9_001).iter().map(|it| (it * 32_768.0) as i16).collect();
    let mono = device.buffer(Format::mono(44_100), &shorts).unwrap();
    let stereo = device.buffer(Format::stereo(22_050), &tone(300.0, 6_000)).unwrap();
    let tiny = device.buffer(Format::mono(48_000), &tone(3_000.0, 7)).unwrap();
    let made = device.create_buffer().unwrap();
    let mut saw = (0..20_000).map(|frame| (frame % 100) as f32 / 400.0);
    made.fill_with(Format::mono(32_000), move |out| {
        out.iter_mut().zip(&mut saw).map(|(to, from)| *to = from).count()
    })
    .unwrap();
    let slot = context.create_effect_slot(EaxReverb::default()).unwrap();
    let play = |buffer| context.source().buffer(buffer).position([1.0, 0.5, -2.0]);
    let sine = Sound::from_source(SineWave::new(500.0).take_duration(Duration::from_millis(900)));
    let sources = [
        play(&mono).looping(true).send(&slot),
        play(&stereo).looping(true).resampler(Resampler::Linear),
        play(&tiny).looping(true).resampler(Resampler::Sinc).pitch(1.7),
        play(&mono).filter(Filter::band_pass(0.5, 0.3)),
        play(&made).gain(0.5),
        context.source().underrun(Underrun::Wait).gain(0.3),
        context.source().stream(sine.unwrap()).gain(0.2).fade_in(Duration::from_millis(70)),
    ]
    .map(|source| source.play().unwrap());

    let mut take = capture.render(0);
    for step in 0..16 {
        let angle = step as f32 * 0.7;
        sources[0].set_position([3.0 * angle.sin(), 0.0, 3.0 * angle.cos()]).unwrap();
        match step {
            1 => sources[5].queue(&mono).unwrap(),
            2 => sources[1].fade_pitch(1.37, Duration::from_millis(130)).unwrap(),
            3 => sources[0].set_velocity([20.0, 0.0, 5.0]).unwrap(),
            4 => device.set_hrtf(Some(Hrtf::built_in())),
            5 => sources[2].pause().unwrap(),
            6 => sources[3].play_at(device.clock() + Duration::from_millis(33)).unwrap(),
            7 => sources[2].play().unwrap(),
            8 => device.set_voice_budget(Some(3)),
            9 => sources[0].set_gain(0.0).unwrap(),
            10 => sources[1].seek_frame(1_234).unwrap(),
            11 => sources[0].set_gain(1.0).unwrap(),
            12 => slot.set_effect(Chorus::default()).unwrap(),
            13 => sources[1].fade_out(Duration::from_millis(45)).unwrap(),
            14 => slot.set_effect(Echo::default()).unwrap(),
            _ => sources[5].queue(&mono).unwrap(),
        }
        for start in (0..3_001).step_by(block) {
            take.append(&capture.render(block.min(3_001 - start)));
        }
    }
    assert!(take.level() > 0.05);
    take
}

/// Plain voices that are alike, which the renderer takes several at a time. Some loop, some end,
/// and one moves.
fn crowd(isa: Isa, (rate, resampler): (u32, Resampler), block: usize) -> Take {
    let (backend, mut capture) = CaptureBackend::stepped(Format::stereo(48_000));
    let device = Device::with_engine(Engine::new(isa), backend).unwrap();
    let context = device.create_context().unwrap();
    let play = |voice: usize| {
        let tone = tone(200.0 + 37.0 * voice as f32, 2_500 + 100 * voice);
        let shorts: Vec<i16> = tone.iter().map(|it| (it * 32_768.0) as i16).collect();
        let buffer = device.buffer(Format::mono(rate), &shorts).unwrap();
        let source =
            context.source().buffer(&buffer).looping(!voice.is_multiple_of(5)).resampler(resampler);
        source.gain(0.1).position([(voice as f32).sin(), 0.0, -1.0]).play().unwrap()
    };
    let sources: Vec<_> = (0..70).map(play).collect();
    let mut take = capture.render(0);
    for moved in &sources[..4] {
        for start in (0..2_000).step_by(block) {
            take.append(&capture.render(block.min(2_000 - start)));
        }
        moved.set_position([2.0, 0.0, 0.0]).unwrap();
    }
    assert!(take.level() > 0.05);
    take
}

#[track_caller]
fn assert_same_bits(got: &Take, want: &Take, what: &str) {
    let differs = |(a, b): (&f32, &f32)| a.to_bits() != b.to_bits();
    let first = got.samples().iter().zip(want.samples()).position(differs);
    assert_eq!(first.map(|sample| sample / got.format().channels()), None, "{what}");
}

#[test]
fn the_block_size_changes_no_bit() {
    for layout in [Layout::Stereo, Layout::Surround51] {
        let whole = scene(Isa::best(), layout, 4_096);
        for block in [1, 64, 441] {
            assert_same_bits(
                &scene(Isa::best(), layout, block),
                &whole,
                &format!("{block} frames"),
            );
        }
    }
}

#[test]
fn the_instruction_set_changes_no_bit() {
    let scalar = scene(Isa::SCALAR, Layout::Stereo, 500);
    // The baseline of x86 has no fused multiply-add.
    for isa in Isa::available().into_iter().filter(|isa| isa.name() != "baseline") {
        assert_same_bits(&scene(isa, Layout::Stereo, 500), &scalar, isa.name());
    }
}

#[test]
fn mixing_voices_several_at_a_time_changes_no_bit() {
    use Resampler::{Cubic, Linear};
    for kind in [(48_000, Cubic), (44_100, Linear), (44_100, Cubic)] {
        let one_by_one = crowd(Isa::SCALAR, kind, 2_000);
        for isa in Isa::available().into_iter().filter(|isa| isa.name() != "baseline") {
            for block in [512, 77] {
                assert_same_bits(&crowd(isa, kind, block), &one_by_one, isa.name());
            }
        }
    }
}
