//! The sound of the demo page. `site/` draws the controls, and calls [`Demo`].

#![cfg(target_arch = "wasm32")]

mod synth;

use std::time::Duration;

use aloud::{
    AttenuationTable, Context, Device, DistanceModel, EffectSlot, Format, Hrtf, Meter, Source, Tap,
    effect::EaxReverb, replay::History,
};
use wasm_bindgen::prelude::*;

type Result<T = ()> = std::result::Result<T, JsError>;

/// How much of the past can be saved as a recording.
const HISTORY: Duration = Duration::from_secs(10);

/// A few loops and a listener, on a map whose y is the world's z. Distances are in metres.
#[wasm_bindgen]
pub struct Demo {
    device: Device,
    context: Context,
    room: EffectSlot,
    sounds: Vec<(Source, Meter)>,
    meter: Meter,
    tap: Tap,
    history: History,
}

#[wasm_bindgen]
impl Demo {
    /// Opens the output, which starts by itself at the first gesture.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self> {
        let device = Device::open_default()?;
        let context = device.create_context()?;
        Ok(Self {
            room: context.create_effect_slot(EaxReverb::GENERIC)?,
            sounds: Vec::new(),
            meter: device.master().meter()?,
            tap: device.master().tap()?,
            history: device.keep_history(HISTORY)?,
            context,
            device,
        })
    }

    /// Starts a loop, and returns its number. The attenuation table spans `reach`.
    pub fn add_sound(&mut self, name: &str, reach: f32) -> Result<usize> {
        let samples = synth::named(name).ok_or_else(|| JsError::new("there is no such sound"))?;
        let buffer = self.device.buffer(Format::mono(synth::RATE), &samples)?;
        let bus = self.device.master().child(name)?;
        let source = self.context.source().buffer(&buffer).looping(true).bus(&bus).send(&self.room);
        let source = source.reference_distance(0.0).max_distance(reach).radius(0.5).play()?;
        self.sounds.push((source, bus.meter()?));
        Ok(self.sounds.len() - 1)
    }

    fn sound(&self, sound: usize) -> Result<&(Source, Meter)> {
        self.sounds.get(sound).ok_or_else(|| JsError::new("there is no such sound"))
    }

    /// Moves a sound.
    pub fn place_sound(&self, sound: usize, x: f32, y: f32) -> Result {
        Ok(self.sound(sound)?.0.set_position([x, 0.0, y])?)
    }

    /// Fades a sound in or out. It keeps time while it is muted.
    pub fn set_audible(&self, sound: usize, is_audible: bool) -> Result {
        Ok(self.sound(sound)?.0.fade_gain(f32::from(is_audible), Duration::from_millis(150))?)
    }

    /// Moves the listener, who faces `degrees` clockwise from the top of the map.
    pub fn place_listener(&self, x: f32, y: f32, degrees: f32) -> Result {
        let (listener, (sin, cos)) = (self.context.listener(), degrees.to_radians().sin_cos());
        listener.set_position([x, 0.0, y])?;
        Ok(listener.set_orientation([sin, 0.0, -cos], [0.0, 1.0, 0.0])?)
    }

    /// Sets the gain at each distance, nearest first.
    pub fn set_table(&self, gains: &[f32]) -> Result {
        self.context.set_attenuation_table(Some(&AttenuationTable::new(gains)?))?;
        Ok(self.context.set_distance_model(DistanceModel::Table)?)
    }

    /// Renders for headphones or for speakers.
    pub fn set_hrtf(&self, is_on: bool) {
        self.device.set_hrtf(is_on.then(Hrtf::built_in));
    }

    /// Chooses a reverb by its name. Any other name turns it off.
    pub fn set_room(&self, name: &str) -> Result {
        let reverb = match name {
            "forest" => EaxReverb::FOREST,
            "room" => EaxReverb::ROOM,
            "hall" => EaxReverb::HALL,
            "cave" => EaxReverb::CAVE,
            "cathedral" => EaxReverb::CATHEDRAL,
            _ => return Ok(self.room.set_gain(0.0)?),
        };
        self.room.set_effect(reverb)?;
        Ok(self.room.set_gain(1.0)?)
    }

    /// How loud a sound is at the listener.
    pub fn sound_level(&self, sound: usize) -> Result<f32> {
        Ok(self.sound(sound)?.1.rms())
    }

    /// The peak of the output.
    pub fn peak(&self) -> f32 {
        self.meter.peak()
    }

    /// Fills `out` with the latest samples of the output.
    pub fn waveform(&self, out: &mut [f32]) -> Result {
        Ok(self.tap.latest(out).map(drop)?)
    }

    /// How much has been played.
    pub fn seconds(&self) -> f64 {
        self.device.clock().as_secs_f64()
    }

    /// A line on the output's rate, latency and load.
    pub fn status(&self) -> String {
        let (stats, rate) = (self.device.stats(), self.device.output().format.rate);
        let (kilohertz, latency) = (rate as f32 / 1e3, stats.latency.as_millis());
        format!("{kilohertz} kHz · {latency} ms latency · {:.0}% load", 100.0 * stats.load)
    }

    /// A recording of the last seconds, which `aloud replay` and `aloud inspect` read.
    pub fn recording(&self) -> Result<Vec<u8>> {
        let mut recording = Vec::new();
        self.history.save_to(&mut recording)?;
        Ok(recording)
    }
}
