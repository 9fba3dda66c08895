//! Describes a new source in one expression.

mod variation;

use std::{fmt, time::Duration};

use aloud_core::{
    AttenuationTable, Filter, Insert, OnDrop, Resampler, Result, Routing, Spatialize, Underrun,
    raw::SourceSetting,
};

use super::{Options, Source};
use crate::{Buffer, Bus, Context, EffectSlot};

/// A source in the making. Values are checked by [`play`](Self::play) or [`build`](Self::build).
/// The rarer properties are set on the [`Source`].
#[must_use = "no source is made until `play` or `build` is called"]
pub struct SourceBuilder {
    context: Context,
    content: Content,
    settings: Vec<SourceSetting>,
    table: Option<AttenuationTable>,
    sends: Vec<EffectSlot>,
    bus: Option<Bus>,
    looping: bool,
    start: Option<Duration>,
    fade_in: Option<Duration>,
    options: Options,
    processing: Processing,
}

#[derive(Default)]
struct Processing {
    effects: Vec<Insert>,
    low_pass: Option<f32>,
    high_pass: Option<f32>,
}

#[derive(Default)]
enum Content {
    #[default]
    Nothing,
    Buffer(Buffer),
    #[cfg(feature = "rodio")]
    Stream(crate::Sound),
}

impl SourceBuilder {
    pub(crate) fn new(context: &Context) -> Self {
        let (content, settings, table, sends, bus, looping, start, fade_in) = Default::default();
        let (context, (options, processing)) = (context.clone(), Default::default());
        Self {
            context,
            content,
            settings,
            table,
            sends,
            bus,
            looping,
            start,
            fade_in,
            options,
            processing,
        }
    }

    fn with(mut self, setting: SourceSetting) -> Self {
        self.settings.push(setting);
        self
    }

    /// Makes the source and starts it.
    pub fn play(self) -> Result<Source> {
        let source = self.build()?;
        source.play()?;
        Ok(source)
    }

    /// Makes the source, ready to play.
    pub fn build(self) -> Result<Source> {
        let source = Source::new(&self.context)?;
        self.settings.into_iter().try_for_each(|setting| source.set(setting))?;
        if let Some(bus) = &self.bus {
            source.set_bus(bus)?;
        }
        source.set_effects(&self.processing.effects)?;
        source.set_low_pass(self.processing.low_pass)?;
        source.set_high_pass(self.processing.high_pass)?;
        if let Some(table) = &self.table {
            source.set_attenuation_table(Some(table))?;
        }
        let source = match self.content {
            Content::Nothing => source,
            Content::Buffer(buffer) => source.set_buffer(Some(&buffer)).map(|()| source)?,
            #[cfg(feature = "rodio")]
            Content::Stream(sound) => {
                let decoder = Box::new(crate::stream::SoundDecoder(sound));
                self.context.engine().attach_stream(self.context.id(), source.id, decoder)?;
                source
            }
        };
        for (index, slot) in self.sends.iter().enumerate() {
            source.set_send(index, slot, Filter::NONE)?;
        }
        source.set_looping(self.looping)?;
        if let Some(time) = self.start {
            source.seek(time)?;
        }
        if let Some(duration) = self.fade_in {
            let gain = source.gain();
            source.set_gain(0.0)?;
            source.fade_gain(gain, duration)?;
        }
        source.set_options(self.options)?;
        Ok(source)
    }

    /// Plays a buffer.
    pub fn buffer(self, buffer: &Buffer) -> Self {
        Self { content: Content::Buffer(buffer.clone()), ..self }
    }

    /// Plays a sound as it is decoded, off the audio thread and under a second ahead. If decoding
    /// fails on the way, the source ends there and the device has a
    /// [fault](crate::Device::take_fault).
    ///
    /// In real time no call waits for the decoder. So if the sound cannot seek, a seek or a second
    /// play is a fault there and an error on a stepped device. Either way the source stays as it was.
    #[cfg(feature = "rodio")]
    pub fn stream(self, sound: crate::Sound) -> Self {
        Self { content: Content::Stream(sound), ..self }
    }

    /// See [`Source::set_bus`].
    pub fn bus(self, bus: &Bus) -> Self {
        Self { bus: Some(bus.clone()), ..self }
    }

    /// See [`Source::set_effects`].
    pub fn effects(mut self, chain: &[Insert]) -> Self {
        self.processing.effects = chain.to_vec();
        self
    }

    /// See [`Source::set_low_pass`].
    pub fn low_pass(mut self, cutoff_hz: f32) -> Self {
        self.processing.low_pass = Some(cutoff_hz);
        self
    }

    /// See [`Source::set_high_pass`].
    pub fn high_pass(mut self, cutoff_hz: f32) -> Self {
        self.processing.high_pass = Some(cutoff_hz);
        self
    }

    /// See [`Source::set_looping`].
    pub fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Starts this far into the sound.
    pub fn offset(self, time: Duration) -> Self {
        Self { start: Some(time), ..self }
    }

    /// Rises from silence to the source's gain over `duration`.
    pub fn fade_in(self, duration: Duration) -> Self {
        Self { fade_in: Some(duration), ..self }
    }

    /// See [`Source::set_tag`].
    pub fn tag(mut self, tag: u64) -> Self {
        self.options.tag = tag;
        self
    }

    /// See [`Source::set_on_drop`].
    pub fn on_drop(mut self, on_drop: OnDrop) -> Self {
        self.options.on_drop = on_drop;
        self
    }

    /// Connects the next free send to `slot`, unfiltered. See [`Source::set_send`].
    pub fn send(mut self, slot: &EffectSlot) -> Self {
        self.sends.push(slot.clone());
        self
    }

    /// Sets the cone's full widths in degrees, and the gain outside it. It also needs a
    /// [`direction`](Self::direction).
    pub fn cone(self, inner_angle: f32, outer_angle: f32, outer_gain: f32) -> Self {
        self.with(SourceSetting::ConeInnerAngle(inner_angle))
            .with(SourceSetting::ConeOuterAngle(outer_angle))
            .with(SourceSetting::ConeOuterGain(outer_gain))
    }

    /// See [`Source::set_radius`].
    pub fn radius(self, units: f32) -> Self {
        self.with(SourceSetting::Radius(units))
    }

    /// See [`Source::set_forward`] and [`Source::set_up`].
    pub fn orientation(self, forward: impl Into<[f32; 3]>, up: impl Into<[f32; 3]>) -> Self {
        self.with(SourceSetting::Forward(forward.into())).with(SourceSetting::Up(up.into()))
    }

    /// Plays stereo as a field of this width. See [`Source::set_super_stereo`].
    pub fn super_stereo(self, width: f32) -> Self {
        self.with(SourceSetting::SuperStereo(true)).with(SourceSetting::SuperStereoWidth(width))
    }

    /// Enables the balance, and sets it. See [`Source::set_balance`].
    pub fn balance(self, balance: f32) -> Self {
        self.with(SourceSetting::BalanceEnabled(true)).with(SourceSetting::Balance(balance))
    }

    /// See [`Source::set_position`].
    pub fn position(self, position: impl Into<[f32; 3]>) -> Self {
        self.with(SourceSetting::Position(position.into()))
    }

    /// See [`Source::set_velocity`].
    pub fn velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        self.with(SourceSetting::Velocity(velocity.into()))
    }

    /// See [`Source::set_direction`].
    pub fn direction(self, direction: impl Into<[f32; 3]>) -> Self {
        self.with(SourceSetting::Direction(direction.into()))
    }

    /// See [`Source::set_relative`].
    pub fn relative(self, relative: bool) -> Self {
        self.with(SourceSetting::Relative(relative))
    }

    /// See [`Source::set_spatialize`].
    pub fn spatialize(self, choice: Spatialize) -> Self {
        self.with(SourceSetting::Spatialize(choice))
    }

    /// See [`Source::set_pan`].
    pub fn pan(self, pan: f32) -> Self {
        self.with(SourceSetting::Pan(Some(pan)))
    }

    /// See [`Source::set_gain`].
    pub fn gain(self, gain: f32) -> Self {
        self.with(SourceSetting::Gain(gain))
    }

    /// See [`Source::set_max_gain`].
    pub fn max_gain(self, gain: f32) -> Self {
        self.with(SourceSetting::MaxGain(gain))
    }

    /// See [`Source::set_pitch`].
    pub fn pitch(self, pitch: f32) -> Self {
        self.with(SourceSetting::Pitch(pitch))
    }

    /// See [`Source::set_reference_distance`].
    pub fn reference_distance(self, units: f32) -> Self {
        self.with(SourceSetting::ReferenceDistance(units))
    }

    /// See [`Source::set_max_distance`].
    pub fn max_distance(self, units: f32) -> Self {
        self.with(SourceSetting::MaxDistance(units))
    }

    /// See [`Source::set_rolloff_factor`].
    pub fn rolloff_factor(self, factor: f32) -> Self {
        self.with(SourceSetting::RolloffFactor(factor))
    }

    /// See [`Source::set_attenuation_table`].
    pub fn attenuation_table(self, table: &AttenuationTable) -> Self {
        Self { table: Some(table.clone()), ..self }
    }

    /// See [`Source::set_filter`].
    pub fn filter(self, filter: Filter) -> Self {
        self.with(SourceSetting::DirectFilter(filter))
    }

    /// See [`Source::set_resampler`].
    pub fn resampler(self, resampler: Resampler) -> Self {
        self.with(SourceSetting::Resampler(resampler))
    }

    /// See [`Source::set_routing`].
    pub fn routing(self, routing: Routing) -> Self {
        self.with(SourceSetting::Routing(routing))
    }

    /// See [`Source::set_priority`].
    pub fn priority(self, priority: i32) -> Self {
        self.with(SourceSetting::Priority(priority))
    }

    /// See [`Source::set_underrun`].
    pub fn underrun(self, underrun: Underrun) -> Self {
        self.with(SourceSetting::Underrun(underrun))
    }
}

impl fmt::Debug for SourceBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceBuilder").field("settings", &self.settings).finish_non_exhaustive()
    }
}
