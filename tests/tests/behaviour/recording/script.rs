//! A seeded program that makes every kind of call in any order.

use std::time::Duration;

use aloud::{
    AttenuationTable, Buffer, Bus, Clock, Context, Cue, Device, DistanceModel, Ducking, Easing,
    EffectSlot, Encoding, Filter, Format, Hrtf, Insert, Listener, Resampler, Result, Routing,
    Source, Spatialize, Tween, Underrun,
    effect::{
        Autowah, Chorus, Convolution, Distortion, EaxReverb, Echo, Effect, Equalizer,
        FrequencyShifter, PitchShifter, VocalMorpher,
    },
};
use aloud_tests::{crackle, tone};

pub struct Random(pub u64);

impl Random {
    /// By SplitMix64.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) as usize % limit
    }

    fn unit(&mut self) -> f32 {
        self.below(1_001) as f32 / 1_000.0
    }

    fn point(&mut self) -> [f32; 3] {
        [(); 3].map(|()| [0.0, -0.0, 4.0 * self.unit() - 2.0, 8.0 * self.unit()][self.below(4)])
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

pub struct Script {
    random: Random,
    device: Device,
    contexts: Vec<(Context, EffectSlot)>,
    buffers: Vec<Buffer>,
    buses: Vec<Bus>,
    added_listeners: Vec<Listener>,
    /// One for each context.
    clocks: Vec<Clock>,
    /// Each with the index of its context.
    sources: Vec<(usize, Source)>,
}

impl Script {
    pub fn new(device: &Device, seed: u64) -> Self {
        let shorts: Vec<i16> = tone(700.0, 900).iter().map(|it| (it * 32_768.0) as i16).collect();
        let (law, empty) = (device.create_buffer().unwrap(), device.create_buffer().unwrap());
        law.fill_encoded(Format::mono(8_000), Encoding::MuLaw, &[10, 200, 90, 130, 255]).unwrap();
        let buffers = vec![
            device.buffer(Format::mono(44_100), &shorts).unwrap(),
            device.buffer(Format::mono(44_100), &shorts[..37]).unwrap(),
            empty,
            device.buffer(Format::stereo(22_050), &shorts).unwrap(),
            device.buffer(Format::mono(48_000), &tone(300.0, 5_000)).unwrap(),
            law,
        ];
        buffers[4].set_loop_points(100..900).unwrap();
        let contexts: Vec<_> = (0..2).map(|_| world(device)).collect();
        let clocks = contexts.iter().map(|it| it.0.create_clock(900.0, 3).unwrap()).collect();
        Self {
            random: Random(seed),
            device: device.clone(),
            contexts,
            clocks,
            added_listeners: Vec::new(),
            buffers,
            buses: vec![device.master()],
            sources: Vec::new(),
        }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.random.below(limit)
    }

    /// Makes a few calls, some of which are refused, in scenes of which some are never heard.
    pub fn act(&mut self) {
        for _ in 0..self.below(12) {
            let _ = match self.below(16) {
                _ if self.sources.len() < 4 => self.add_source(),
                0 => self.change_the_world(),
                15 => self.change_an_added_listener(),
                12.. => self.plan_ahead(),
                10.. => self.change_a_bus(),
                1..5 => self.change_a_property(),
                _ => self.change_what_plays(),
            };
            if self.below(3) == 0 {
                self.device.engine().flush();
            }
        }
    }

    fn add_source(&mut self) -> Result<()> {
        let (random, home) = (&mut self.random, self.sources.len() % 2);
        let builder = self.contexts[home].0.source().position(random.point());
        let source = match random.below(3) {
            0 => {
                builder.buffer(&random.pick(&self.buffers)).looping(random.below(2) == 0).build()?
            }
            1 => {
                let (buffer, mut noise) = (self.device.create_buffer()?, Random(random.0));
                let mut samples = (0..random.below(20_000)).map(move |_| noise.unit() - 0.5);
                buffer.fill_with(
                    random.pick(&[Format::mono(32_000), Format::stereo(48_000)]),
                    move |out| {
                        out.iter_mut().zip(&mut samples).map(|(to, from)| *to = from).count()
                    },
                )?;
                builder.buffer(&buffer).build()?
            }
            _ => {
                let source =
                    builder.underrun(random.pick(&[Underrun::Stop, Underrun::Wait])).build()?;
                (0..5).try_for_each(|_| source.queue(&random.pick(&self.buffers[..3])))?;
                source
            }
        };
        self.sources.push((home, source));
        self.sources[self.sources.len() - 1].1.play()
    }

    fn change_what_plays(&mut self) -> Result<()> {
        let index = self.below(self.sources.len());
        let (random, source) = (&mut self.random, &self.sources[index].1);
        let time = Duration::from_micros(random.below(60_000) as u64);
        match random.below(18) {
            0..3 => source.play(),
            3 => source
                .play_at((self.device.clock() + time).saturating_sub(Duration::from_millis(20))),
            4 => source.pause(),
            5 => source.stop(),
            6 => source.seek_frame(random.below(800) as u64),
            7..10 => source.queue(&random.pick(&self.buffers[..3])),
            10 => source.queue(&random.pick(&self.buffers)),
            11 | 12 => source.unqueue(source.processed()).map(drop),
            13 => source
                .set_buffer(Some(&random.pick(&self.buffers)).filter(|_| random.below(2) == 0)),
            14 => source
                .fade_gain(random.unit(), time)
                .and(source.fade_pitch(2.0 * random.unit(), 2 * time)),
            15 => source.fade_out(time),
            16 => self.add_source(),
            _ => {
                self.sources.remove(index);
                Ok(())
            }
        }
    }

    fn change_a_property(&mut self) -> Result<()> {
        let index = self.below(self.sources.len());
        let (random, (home, source)) = (&mut self.random, &self.sources[index]);
        let (unit, yes) = (random.unit(), random.below(2) == 0);
        let filter = Filter::band_pass(random.unit(), random.unit()).with_gain(unit);
        match random.below(24) {
            0..3 => source.set_position(random.point()).and(source.set_velocity(random.point())),
            3 => source.set_gain(4.0 * unit).and(source.set_max_gain(8.0 * random.unit())),
            4 => source.set_pitch(3.0 * unit),
            5 => source.set_looping(yes),
            6 => source.set_relative(yes),
            7 => source.set_direction(random.point()).and(source.set_cone_inner_angle(90.0 * unit)),
            8 => source
                .set_cone_outer_angle(360.0 * unit)
                .and(source.set_cone_outer_gain(random.unit())),
            9 => source.set_filter(if yes { filter } else { Filter::NONE }),
            10..13 => source.set_send(random.below(2), &self.contexts[*home].1, filter),
            13 => source.clear_send(random.below(2)),
            14 => source.set_pan(yes.then_some(2.0 * unit - 1.0)),
            15 => {
                source.set_attenuation_table(yes.then_some(&AttenuationTable::new(&[1.0, unit])?))
            }
            16 => source.set_resampler(random.pick(&[
                Resampler::Nearest,
                Resampler::Linear,
                Resampler::Sinc,
            ])),
            17 => source.set_routing(random.pick(&[
                Routing::Virtual,
                Routing::Direct,
                Routing::DirectOnly,
            ])),
            18 => source.set_spatialize(random.pick(&[Spatialize::Always, Spatialize::Never])),
            19 => {
                source.set_priority(random.below(3) as i32 - 1).and(source.set_min_gain(0.2 * unit))
            }
            20 => source
                .set_air_absorption(10.0 * unit)
                .and(source.set_doppler_factor(0.5))
                .and(source.set_room_rolloff_factor(random.unit())),
            21 => source
                .set_reference_distance(2.0 * unit)
                .and(source.set_max_distance(5.0 * random.unit())),
            22 => source
                .set_rolloff_factor(unit)
                .and(source.set_distance_model(DistanceModel::Linear)),
            _ => source.set_stereo_angles([unit, -2.0]).and(source.set_cone_outer_gain_hf(unit)),
        }
    }

    fn change_an_added_listener(&mut self) -> Result<()> {
        let (random, listeners) = (&mut self.random, &mut self.added_listeners);
        if listeners.is_empty() || random.below(4) == 0 {
            listeners.push(random.pick(&self.contexts).0.create_listener()?);
        }
        let index = random.below(listeners.len());
        match random.below(5) {
            0 => drop(listeners.remove(index)),
            1 => listeners[index].set_orientation(random.point(), random.point())?,
            2 => listeners[index].tween(Listener::GAIN, random.unit(), Duration::from_millis(9))?,
            _ => listeners[index].set_position(random.point())?,
        }
        Ok(())
    }

    fn plan_ahead(&mut self) -> Result<()> {
        let index = self.below(self.sources.len());
        let (random, (home, source)) = (&mut self.random, &self.sources[index]);
        let ((context, slot), clock) = (&self.contexts[*home], &mut self.clocks[*home]);
        let (bus, unit) = (random.pick(&self.buses), random.unit());
        let time = Duration::from_micros(random.below(4) as u64 * 9_001);
        let beat = clock.beat(clock.beats() + f64::from(random.unit()) - 0.2);
        let moment = random.pick(&[beat, clock.next_beat(), (self.device.clock() + time).into()]);
        let easing = random.pick(&[Easing::Decibels, Easing::EqualPower, Easing::InOut]);
        let tween = Tween::new(time, easing);
        let tween = random.pick(&[tween, tween.starting_at(moment)]);
        match random.below(20) {
            0..5 => source
                .schedule(random.pick(&[Cue::Play, Cue::Pause, Cue::Resume, Cue::Stop]), moment),
            5 | 6 => {
                let parameter = [Source::GAIN, Source::PITCH, Source::PAN, Source::RADIUS];
                source.tween(random.pick(&parameter), unit, tween)
            }
            7 => source.tween(Source::POSITION, random.point(), tween),
            8 => {
                let filter =
                    random.pick(&[Source::FILTER, Source::send_filter(0), Source::send_filter(1)]);
                source.tween(filter, Filter::low_pass(unit), tween)
            }
            9 => context.listener().tween(Listener::POSITION, random.point(), tween),
            10 => slot.tween_gain(unit, tween),
            11 => slot.tween_effect(random.pick(&[EaxReverb::CAVE, EaxReverb::ROOM]), tween),
            12 => bus.tween(random.pick(&[Bus::GAIN, Bus::PITCH]), 2.0 * unit, tween),
            13 => bus.tween(Bus::LOW_PASS, 9_000.0 * unit, tween),
            14 => clock.set_bus(&bus).and(clock.set_tempo(1_000.0 * f64::from(unit))),
            17 => {
                let chain: Vec<_> = bus.effects().into_iter().map(|it| it.with_wet(unit)).collect();
                bus.tween_effects(&chain, tween)
            }
            15 => clock.pause(),
            16 => context.create_clock(1_000.0, 2).map(|new| *clock = new),
            _ => clock.start(),
        }
    }

    fn change_a_bus(&mut self) -> Result<()> {
        let random = &mut self.random;
        let (bus, unit) = (random.pick(&self.buses), random.unit());
        let source = &self.sources[random.below(self.sources.len())].1;
        match random.below(26) {
            0 | 1 => bus.child("child").map(|child| self.buses.push(child)),
            2..5 => source.set_bus(&bus),
            5 => self.contexts[random.below(2)].1.set_bus(&bus),
            6 => bus.set_gain(2.0 * unit),
            // The master may carry sources that are not the script's.
            7..10 if bus.parent().is_none() => Ok(()),
            7 => bus.set_pitch(2.0 * unit),
            8 => bus.pause(),
            9 => bus.stop_all(Duration::from_secs_f32(0.05 * unit)),
            10 => {
                self.buses.retain(|it| *it != bus || it.parent().is_none());
                Ok(())
            }
            11 => bus.set_low_pass((unit > 0.2).then_some(5_000.0 * unit)),
            12 => bus.set_high_pass((unit > 0.2).then_some(500.0 * unit)),
            13 | 14 => {
                let echo = Echo { delay: 0.02 * unit, ..Default::default() };
                let chain = [Insert::new(echo).with_dry(unit), Insert::new(Distortion::default())];
                bus.set_effects(&chain[..random.below(3)])
            }
            15 => bus.set_ducking(&random.pick(&self.buses), Ducking::to(unit)),
            16 if unit < 0.5 => bus.meter().map(drop),
            16 => bus.tap().map(drop),
            17..21 => {
                let response = random.pick(&self.buffers).convolution(Convolution::default())?;
                let chain = [crackle().with_dry(unit), response.with_wet(0.01).with_dry(1.0)];
                let chain = &chain[..1 + random.below(2)];
                if unit < 0.3 { bus.set_effects(chain) } else { source.set_effects(chain) }
            }
            21 => source.set_low_pass(Some(5_000.0 * unit)),
            22 => source.meter().map(drop),
            _ => self.buses.iter().try_for_each(Bus::resume),
        }
    }

    fn change_the_world(&mut self) -> Result<()> {
        let (home, random) = (self.random.below(2), &mut self.random);
        let ((context, slot), device) = (&self.contexts[home], &self.device);
        let (unit, yes) = (random.unit(), random.below(2) == 0);
        let effects: [Effect; 10] = [
            EaxReverb { decay_time: 0.2 + unit, ..EaxReverb::CAVE }.into(),
            Chorus::default().into(),
            Echo::default().into(),
            Distortion::default().into(),
            Equalizer::default().into(),
            PitchShifter { coarse_tune: -3, fine_tune: 20 }.into(),
            FrequencyShifter { frequency: 90.0 * unit, ..Default::default() }.into(),
            Autowah::default().into(),
            VocalMorpher::default().into(),
            Convolution::default().into(),
        ];
        match random.below(16) {
            0..3 => slot.set_effect(random.pick(&effects))?,
            3 => slot.set_effect(effects[0]).and(slot.set_gain(unit))?,
            4 => context.listener().set_position(random.point())?,
            5 => context.listener().set_orientation(random.point(), random.point())?,
            6 => context
                .set_doppler_factor(9.0 * unit)
                .and(context.set_source_distance_models(yes))?,
            7 => {
                context.set_attenuation_table(Some(&AttenuationTable::new(&[1.0, unit, 0.1])?))?;
                context.set_distance_model(
                    random.pick(&[DistanceModel::Table, DistanceModel::Exponent]),
                )?;
            }
            8 | 9 => device.set_hrtf(yes.then(Hrtf::built_in)),
            10 => device.set_limiter(yes),
            11 => device.set_voice_budget(yes.then_some(2)),
            12 => device.pause(),
            13 => {
                self.sources.retain(|source| source.0 != home);
                self.contexts[home] = world(&self.device);
            }
            14 => {
                let taps: Vec<_> = (0..3_000).map(|_| 0.05 * (random.unit() - 0.5)).collect();
                slot.set_response(Some(&device.buffer(Format::stereo(44_100), &taps)?))?;
                slot.set_effect(Convolution::default())?;
            }
            _ => {}
        }
        if self.below(2) == 0 {
            self.device.resume();
        }
        Ok(())
    }
}

fn world(device: &Device) -> (Context, EffectSlot) {
    let context = device.create_context().unwrap();
    let slot = context.create_effect_slot(Echo::default()).unwrap();
    (context, slot)
}
