//! Scenes that are rendered both in a browser and natively, from the same code.

use std::{any::Any, time::Duration};

use aloud::{
    AttenuationTable, Buffer, Capture, Context, Cue, Device, Ducking, Easing, Filter, Format, Hrtf,
    Insert, Layout, Resampler, Sound, Source, Tween, effect::*, replay::Replay,
};

/// A result with any error.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The interleaved samples of a scene. Some take the bytes of a file.
pub fn render(scene: &str, file: Vec<u8>) -> Result<Vec<f32>> {
    match scene {
        "replay" => {
            let takes = Replay::from_bytes(file)?.segments()?;
            Ok(takes.iter().flat_map(|take| take.samples()).copied().collect())
        }
        _ => Ok(Stage::new(scene)?.perform(scene, file)?.samples),
    }
}

/// A recording of a scene.
pub fn record(scene: &str) -> Result<Vec<u8>> {
    let stage = Stage::new(scene)?;
    let (history, mut recording) = (stage.device.keep_history(Duration::from_secs(5))?, Vec::new());
    stage.perform(scene, Vec::new())?;
    history.save_to(&mut recording)?;
    Ok(recording)
}

/// A second of a sawtooth with noise, made with no function whose bits depend on the platform.
pub fn rasp(period: usize) -> Vec<i16> {
    let mut seed = period as u32;
    let sample = |frame: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (frame % period * 16_000 / period) as i16 - 8_000 + (seed as i32 >> 21) as i16
    };
    (0..44_100).map(sample).collect()
}

struct Inverter;

impl CustomEffect for Inverter {
    fn process(&mut self, channels: &mut [&mut [f32]]) {
        channels[0].iter_mut().for_each(|sample| *sample = -*sample);
    }
}

struct Stage {
    device: Device,
    capture: Capture,
    context: Context,
    sources: Vec<Source>,
    kept: Box<dyn Any>,
    samples: Vec<f32>,
}

impl Stage {
    fn new(scene: &str) -> Result<Self> {
        let layout = if scene == "surround" { Layout::Surround51 } else { Layout::Stereo };
        let (device, capture) = Device::offline(Format::new(layout, 48_000));
        let context = device.create_context()?;
        Ok(Self {
            device,
            capture,
            context,
            sources: Vec::new(),
            kept: Box::new(()),
            samples: Vec::new(),
        })
    }

    fn perform(mut self, scene: &str, file: Vec<u8>) -> Result<Self> {
        match scene {
            "voices" | "surround" => self.add_voices()?,
            "hrtf" => self.add_voices().map(|()| self.device.set_hrtf(Some(Hrtf::built_in())))?,
            "sofa" => {
                self.add_voices()?;
                self.device.set_hrtf(Some(Hrtf::load_bytes("sofa", file)?));
            }
            "effects" => self.add_effects()?,
            "buses" => self.add_buses()?,
            "music" => self.add_music()?,
            "stream" => {
                let stream = self.context.source().stream(Sound::from_bytes(file)?).looping(true);
                self.sources.push(stream.offset(Duration::from_millis(700)).play()?);
            }
            _ => return Err(format!("there is no scene {scene:?}").into()),
        }
        // They stand still at first, as steady voices have kernels of their own.
        for step in 0..30 {
            for (index, source) in self.sources.iter().enumerate().filter(|_| step > 8) {
                source.set_position([(step - 20) as f32 / 4.0, 0.5, index as f32 / 4.0 - 2.0])?;
                source.set_velocity([15.0, 0.0, 0.0])?;
            }
            self.samples.extend(self.capture.render(800).samples());
        }
        self.device.take_fault().map_or(Ok(self), |fault| Err(fault.into()))
    }

    fn buffer(&self, period: usize, is_float: bool) -> aloud::Result<Buffer> {
        let (format, samples) = (Format::mono(44_100), rasp(period));
        let floats: Vec<_> = samples.iter().map(|&sample| f32::from(sample) / 33_333.0).collect();
        match is_float {
            true => self.device.buffer(format, &floats),
            false => self.device.buffer(format, &samples),
        }
    }

    fn add_voices(&mut self) -> Result<()> {
        let table = AttenuationTable::new(&[1.0, 0.8, 0.3, 0.1])?;
        for resampler in [Resampler::Nearest, Resampler::Linear, Resampler::Cubic, Resampler::Sinc]
        {
            for (index, pitch) in [0.6, 0.8, 1.0, 1.1, 1.4, 2.9, 0.9, 2.2].into_iter().enumerate() {
                let buffer = self.buffer(100 + self.sources.len(), index > 5)?;
                let source = self.context.source().buffer(&buffer).looping(true).gain(0.15);
                let source = match index {
                    4 => source.filter(Filter::band_pass(0.5, 0.2)),
                    6 => source.attenuation_table(&table).max_distance(8.0),
                    _ => source,
                };
                self.sources.push(source.resampler(resampler).pitch(pitch).play()?);
            }
        }
        Ok(())
    }

    fn add_effects(&mut self) -> Result<()> {
        let effects: [Effect; 14] = [
            EaxReverb::HALL.into(),
            Reverb::default().into(),
            Echo::default().into(),
            Chorus::default().into(),
            Flanger::default().into(),
            Equalizer::default().into(),
            Distortion::default().into(),
            RingModulator::default().into(),
            Compressor::default().into(),
            PitchShifter::default().into(),
            FrequencyShifter::default().into(),
            Autowah::default().into(),
            VocalMorpher::default().into(),
            Convolution::default().into(),
        ];
        for (index, effect) in effects.into_iter().enumerate() {
            let slot = self.context.create_effect_slot(effect)?;
            if matches!(effect, Effect::Convolution(_)) {
                slot.set_response(Some(&self.buffer(7, false)?))?;
                slot.set_gain(0.02)?;
            }
            let source = self.context.source().buffer(&self.buffer(90 + index, false)?);
            self.sources.push(source.gain(0.15).send(&slot).play()?);
        }
        Ok(())
    }

    /// A clock, a tween, a program's own effect and a second listener.
    fn add_music(&mut self) -> Result<()> {
        let (clock, listener) =
            (self.context.create_clock(600.0, 2)?, self.context.create_listener()?);
        listener.set_position([2.0, 0.0, 0.0])?;
        self.device.master().set_effects(&[Insert::custom(|_| Inverter)])?;
        let source = self.context.source().buffer(&self.buffer(150, false)?).build()?;
        source.schedule(Cue::Play, clock.bar(1))?;
        let rise = Tween::new(clock.duration_of(2.0), Easing::EqualPower).starting_at(clock.bar(1));
        source.tween(Source::PITCH, 1.5, rise)?;
        clock.start()?;
        self.sources.push(source);
        self.kept = Box::new((clock, listener));
        Ok(())
    }

    fn add_buses(&mut self) -> Result<()> {
        let game = self.device.master().child("game")?;
        let (music, speech) = (game.child("music")?, game.child("speech")?);
        game.set_low_pass(Some(3_000.0))?;
        music.set_effects(&[Insert::new(EaxReverb::CAVE).with_dry(0.5)])?;
        music.set_ducking(&speech, Ducking::to(0.3))?;
        speech.set_pitch(1.25)?;
        for (period, bus) in [(200, &music), (130, &speech)] {
            let source = self.context.source().buffer(&self.buffer(period, false)?).bus(bus);
            self.sources.push(source.fade_in(Duration::from_millis(100)).play()?);
        }
        Ok(())
    }
}
