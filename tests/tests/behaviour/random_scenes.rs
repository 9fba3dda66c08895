//! Random scenes, with any finite values, on every layout.

use aloud::{
    AttenuationTable, Buffer, Bus, DistanceModel, Ducking, EffectSlot, Filter, Format, Hrtf,
    Insert, Layout, Resampler, Routing, Sound, Source, Spatialize, Underrun,
    backend::{Backend, BackendError, CaptureBackend, Pacing, Renderer},
    effect::{EaxReverb, Echo, Effect, Kind, Value},
    rodio::buffer::SamplesBuffer,
};
use aloud_tests::*;
use proptest::prelude::*;

const LAYOUTS: [Layout; 8] = {
    use Layout::*;
    [Mono, Stereo, Quad, Surround51, Surround61, Surround71, Ambisonic1, Ambisonic3]
};

/// One call and its arguments, of which it uses what it needs, and the frames to render after it.
#[derive(Clone, Copy, Debug)]
struct Change {
    call: u8,
    source: usize,
    choice: usize,
    values: [f32; 3],
    frames: usize,
}

fn changes(wildness: u32) -> impl Strategy<Value = Vec<Change>> {
    let edges = &[0.0, 1.0, -1.0, 1e-45, 1e-20, 1e20, 343.3, 360.0, f32::MAX, f32::MIN][..];
    let value = prop_oneof![
        6 => 0.0f32..1.0,
        4 => -4.0f32..4.0,
        wildness => prop::sample::select(edges),
        wildness => prop::num::f32::NORMAL | prop::num::f32::POSITIVE | prop::num::f32::NEGATIVE,
    ];
    let frames = prop_oneof![Just(0), 0..70usize, 0..700usize];
    let parts = (0..79u8, 0..5usize, 0..5_040usize, prop::array::uniform3(value), frames);
    let change =
        |(call, source, choice, values, frames)| Change { call, source, choice, values, frames };
    prop::collection::vec(parts.prop_map(change), 0..80)
}

impl Change {
    fn pick<T: Clone>(self, choices: &[T]) -> T {
        choices[self.choice % choices.len()].clone()
    }

    fn format(self) -> Format {
        let layout = if self.source < 2 { Layout::Stereo } else { self.pick(&LAYOUTS) };
        Format::new(layout, self.pick(&[8_000, 44_100, 48_000, 48_000, 96_000]))
    }

    /// Sets each parameter to one of its ends or to somewhere in between.
    fn tune(self, mut effect: Effect) -> Effect {
        for (index, parameter) in effect.parameters().iter().enumerate() {
            let between = self.values[index % 3].abs().min(1.0);
            let share = [0.0, 1.0, between, between][((self.choice * 0x9e37_79b9) >> index) % 4];
            let value = match parameter.kind {
                Kind::Float { min, max } => Value::Float((min + (max - min) * share).min(max)),
                Kind::Int { min, max } => Value::Int(min + ((max - min) as f32 * share) as i32),
                Kind::Vector => Value::Vector(self.values),
            };
            effect.set(parameter.id, value).unwrap();
        }
        effect
    }
}

/// A backend on which every voice takes the general path.
pub(super) struct GeneralPathOnly(pub CaptureBackend);

impl Backend for GeneralPathOnly {
    fn name(&self) -> String {
        self.0.name()
    }

    fn open(&mut self) -> Result<Format, BackendError> {
        self.0.open()
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), BackendError> {
        renderer.force_general_path();
        self.0.start(renderer)
    }

    fn stop(&mut self) {
        self.0.stop();
    }

    fn pacing(&self) -> Pacing {
        self.0.pacing()
    }
}

struct Scene {
    rig: Rig,
    buffers: Vec<Buffer>,
    sources: Vec<Source>,
    slots: [EffectSlot; 2],
    buses: [Bus; 4],
}

impl Scene {
    fn new(format: Format, loudness: f32) -> Self {
        let rig = Rig::with_format(format);
        let loud = |frames| tone(700.0, frames).iter().map(|it| it * loudness).collect::<Vec<_>>();
        let shorts: Vec<_> = tone(300.0, 900).iter().map(|it| (it * 32_768.0) as i16).collect();
        let buffers = [
            rig.device.buffer(Format::mono(44_100), &shorts),
            rig.device.buffer(Format::mono(RATE), &loud(7)),
            rig.device.buffer(Format::new(Layout::Surround51, 22_050), &loud(3_000)),
            rig.device.create_buffer(),
        ];
        let buffers: Vec<_> = buffers.into_iter().map(Result::unwrap).collect();
        let mut saw = (0..9_000).map(|frame| (frame % 100) as f32 / 400.0);
        let supply =
            move |out: &mut [f32]| out.iter_mut().zip(&mut saw).map(|(a, b)| *a = b).count();
        buffers[3].fill_with(Format::stereo(32_000), supply).unwrap();
        let slots = [Effect::from(EaxReverb::ROOM), Echo::default().into()];
        let slots = slots.map(|effect| rig.context.create_effect_slot(effect).unwrap());
        let response = rig.device.buffer(Format::stereo(44_100), &tone(90.0, 3_000)).unwrap();
        slots.iter().for_each(|slot| slot.set_response(Some(&response)).unwrap());
        let (channels, rate) = (1.try_into().unwrap(), 11_025.try_into().unwrap());
        let sound = Sound::from_source(SamplesBuffer::new(channels, rate, loud(9_000))).unwrap();
        let sources = buffers.iter().map(|buffer| rig.context.source().buffer(buffer));
        let sources = sources.chain([rig.context.source().stream(sound)]).zip(slots.iter().cycle());
        let sources =
            sources.map(|(it, slot)| it.send(slot).looping(true).play().unwrap()).collect();
        let master = rig.device.master();
        let [game, menu] = ["game", "menu"].map(|name| master.child(name).unwrap());
        let buses = [game.child("shots").unwrap(), game, menu, master];
        let scene = Self { rig, buffers, sources, slots, buses };
        // One source can take the direct path.
        scene.sources[0].clear_send(0).unwrap();
        scene
    }

    /// Leaves three sources, and eight more, fit for the fast paths.
    fn with_bare_voices(mut self) -> Self {
        for source in &self.sources[1..3] {
            source.stop().and(source.clear_send(0)).unwrap();
            source.set_buffer(Some(&self.buffers[0])).and(source.play()).unwrap();
        }
        for step in 0..8 {
            let source = self.rig.context.source().buffer(&self.buffers[0]).looping(true);
            let source = source.position([step as f32, 0.0, -1.0]).pitch(0.1 + 0.01 * step as f32);
            self.sources.push(source.play().unwrap());
        }
        self
    }

    fn on_the_general_path(mut self, format: Format) -> Self {
        let backend;
        (backend, self.rig.capture) = CaptureBackend::stepped(format);
        self.rig.device.set_backend(GeneralPathOnly(backend)).unwrap();
        self
    }

    fn apply(&mut self, change: Change) -> aloud::Result<()> {
        use DistanceModel::*;
        let Change { choice, values: all @ [a, b, c], .. } = change;
        let (Rig { device, context, capture }, it) = (&mut self.rig, &self.sources[change.source]);
        let (listener, slot) = (context.listener(), &self.slots[change.source % 2]);
        let (flag, time) = (choice % 2 == 0, time_of(choice / 3));
        let filter = Filter::band_pass(a.abs(), b.abs()).with_gain(c.abs().min(1.0));
        let bus = &self.buses[choice / 7 % 4];
        let table = || AttenuationTable::new(&all.map(f32::abs));
        match change.call {
            0..=3 => it.set_position(all),
            4 => it.set_velocity(all),
            5 => it.set_direction(all).and(it.set_cone_inner_angle(90.0 * a.abs().min(4.0))),
            6 => it.set_cone_outer_angle(360.0 * b).or(it.set_cone_outer_gain_hf(c)),
            7 | 8 => it.set_gain(if flag { a.abs() } else { 0.0 }),
            9 => it.set_min_gain(a).and(it.set_max_gain(b)),
            10 | 11 => it.set_pitch(a.abs()),
            12 => it.set_reference_distance(a).or(it.set_max_distance(b)),
            13 => it.set_rolloff_factor(a).and(it.set_room_rolloff_factor(b)),
            14 => it.set_air_absorption(a).and(listener.set_metres_per_unit(b)),
            15 => it.set_relative(flag).and(it.set_stereo_angles([a, b])),
            16 => it.set_pan(flag.then_some(a)),
            17 => it.set_spatialize(change.pick(&[Spatialize::Always, Spatialize::Never])),
            18 => it.set_routing(change.pick(&[Routing::Virtual, Routing::Direct])),
            19 => it.set_resampler(change.pick(&[
                Resampler::Nearest,
                Resampler::Linear,
                Resampler::Sinc,
            ])),
            20 => it.set_filter(if flag { filter } else { Filter::NONE }),
            21 => it.set_send(choice % 2, slot, filter).or(it.clear_send(0)),
            22 => it.set_attenuation_table(Some(&table()?).filter(|_| flag)),
            23 => it.set_priority(choice as i32 % 3),
            24 => it.set_looping(flag),
            25..=27 => it.play(),
            28 => it.play_at((device.clock() + time).saturating_sub(time_of(500))),
            29 => it.pause(),
            30 => it.stop(),
            31 => it.seek_frame(choice as u64 / 6),
            32 | 33 => it.fade_gain(a.abs(), time),
            34 => it.fade_pitch(a.abs(), time),
            35 => it.fade_out(time),
            36 => {
                it.queue(&change.pick(&self.buffers[..3])).and(it.unqueue(it.processed()).map(drop))
            }
            37 => it.set_buffer(Option::None).or(it.stop().and(it.set_buffer(Option::None))),
            38 => it.set_underrun(change.pick(&[Underrun::Stop, Underrun::Wait])),
            39 => listener.set_position(all).and(listener.set_velocity([c, a, b])),
            40 => listener.set_orientation(all, [b, c, a]),
            41 => listener.set_gain(a),
            42 => context.set_doppler_factor(a).and(context.set_speed_of_sound(b)),
            43 => context.set_attenuation_table(Some(&table()?)),
            44 => context.set_distance_model(change.pick(&[
                Inverse,
                Linear,
                LinearClamped,
                Exponent,
                Table,
            ])),
            45 => slot.set_effect(change.tune(slot.effect())).and(slot.set_gain(a)),
            46 | 47 => {
                let types: Vec<_> = (1..=12).chain([0x8000, 0x9000, 0x9001, 0xA000]).collect();
                let effect = Effect::of_type(change.pick(&types));
                slot.set_effect(change.tune(effect.unwrap()))
            }
            48 => {
                let backend;
                (backend, *capture) = CaptureBackend::stepped(change.format());
                device.set_backend(backend)
            }
            52 => it.set_radius(a.abs()),
            53 => it.set_balance_enabled(flag).and(it.set_balance(a)),
            54 => it.set_forward(all).and(it.set_up([c, a, b])),
            55 => it.set_super_stereo(flag).and(it.set_super_stereo_width(a)),
            56 => slot.set_target(flag.then_some(&self.slots[1 - change.source % 2])),
            57 | 58 => {
                use Layout::*;
                let layout = change.pick(&[Ambisonic1, Ambisonic3, Horizontal2, Uhj2, Uhj4]);
                let samples = tone(90.0, 400 * layout.count());
                let field = device.buffer(Format::new(layout, 44_100), &samples)?;
                it.stop().and(it.set_buffer(Some(&field))).and(it.play())
            }
            60..=62 => it.set_bus(bus),
            63 => slot.set_bus(bus),
            64 => bus.set_gain(a.abs()).and(bus.set_pitch(b.abs())),
            65 => bus.pause(),
            66 => self.buses.iter().try_for_each(Bus::resume),
            67 => bus.stop_all(time),
            68 => bus.set_low_pass(flag.then_some(20_000.0 * a.abs())),
            69 => bus.set_high_pass(flag.then_some(2_000.0 * a.abs())),
            70 | 71 => {
                let effect = change.tune(Effect::of_type(1 + choice as i32 / 28 % 12).unwrap());
                let chain = [Insert::new(effect).with_dry(0.5), Insert::new(Echo::default())];
                bus.set_effects(&chain[..1 + change.source / 4])
            }
            72 | 73 => {
                let ducking = Ducking::to(0.3).with_attack(time).with_release(time / 2);
                bus.set_ducking(&self.buses[change.source % 3], ducking)
            }
            74 => bus.set_effects(&[crackle().with_dry(0.5)]),
            75 => it.set_effects(&[crackle(), Insert::new(Echo::default()).with_dry(1.0)]),
            76 => it.set_effects(&[self.buffers[0].convolution(Default::default())?]),
            77 => it.set_high_pass(flag.then_some(2_000.0 * a.abs())),
            78 => it.meter().and(it.tween(Source::POSITION, all, time)),
            call => {
                match call {
                    49 => device.set_hrtf((choice % 3 > 0).then(Hrtf::built_in)),
                    50 => device.set_voice_budget(Some(choice % 5).filter(|&voices| voices > 0)),
                    51 => device.set_limiter(flag),
                    _ => device.set_uhj(flag),
                }
                Ok(())
            }
        }
    }

    /// Every sample, and each source's offset after each change.
    fn play(mut self, changes: &[Change], block: usize) -> (Vec<f32>, Vec<u64>) {
        let (mut samples, mut offsets) = (self.rig.render(50).samples().to_vec(), Vec::new());
        assert!(samples.iter().any(|&sample| sample != 0.0));
        for &change in changes {
            if let Err(refusal) = self.apply(change) {
                assert_ne!(refusal.kind(), aloud::ErrorKind::Panic, "{refusal}");
            }
            for start in (0..change.frames).step_by(block) {
                samples.extend(self.rig.render(block.min(change.frames - start)).samples());
            }
            offsets.extend(self.sources.iter().map(Source::offset_frames));
        }
        assert_eq!(self.rig.device.take_fault().map(|fault| fault.to_string()), Option::None);
        (samples, offsets)
    }
}

fn format() -> impl Strategy<Value = Format> {
    let layout = prop_oneof![Just(Layout::Stereo), prop::sample::select(&LAYOUTS[..])];
    let rate = prop::sample::select(&[8_000, 44_100, 48_000, 384_000][..]);
    (layout, rate).prop_map(|(layout, rate)| Format::new(layout, rate))
}

fn first_difference(a: &[f32], b: &[f32]) -> Option<usize> {
    a.iter().zip(b).position(|(a, b)| a.to_bits() != b.to_bits())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_finite_values_give_finite_output(
        format in format(),
        loudness in prop::sample::select(&[1.0, f32::MAX][..]),
        changes in changes(8),
    ) {
        let (samples, _) = Scene::new(format, loudness).play(&changes, usize::MAX);
        prop_assert_eq!(samples.iter().position(|sample| !sample.is_finite()), None);
    }

    #[test]
    fn any_scene_has_the_same_bits_at_any_block_size(
        format in format(),
        block in 20..300usize,
        changes in changes(1),
    ) {
        let [whole, cut] = [usize::MAX, block].map(|it| Scene::new(format, 1.0).play(&changes, it));
        prop_assert_eq!(whole.1, cut.1);
        prop_assert_eq!(first_difference(&whole.0, &cut.0), None);
    }

    #[test]
    fn the_fast_paths_give_the_bits_of_the_general_one(
        format in format(),
        block in 20..600usize,
        changes in changes(1),
    ) {
        let scene = || Scene::new(format, 1.0).with_bare_voices();
        let [fast, general] = [scene(), scene().on_the_general_path(format)].map(|it| it.play(&changes, block));
        prop_assert_eq!(fast.1, general.1);
        prop_assert_eq!(first_difference(&fast.0, &general.0), None);
    }
}
