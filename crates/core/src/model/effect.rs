//! Effects that sources can be sent through, and their settings.
//!
//! Each effect is a plain struct whose `Default` is that of EFX. Change what you need:
//!
//! ```
//! # use aloud_core as aloud;
//! use aloud::effect::{EaxReverb, Effect};
//!
//! let crypt = Effect::from(EaxReverb { decay_time: 2.5, ..EaxReverb::CAVE });
//! assert!(crypt.check().is_ok());
//! ```

mod custom;
mod parameter;
mod response;
mod runner;
mod tables;

pub use aloud_dsp::effect::{
    Autowah, Carrier, Chorus, Compressor, Convolution, Dialogue, Distortion, EaxReverb, Echo,
    Equalizer, Flanger, FrequencyShifter, LowFrequency, Morph, Phoneme, PitchShifter, Reverb,
    RingModulator, ShiftDirection, Sweep, VocalMorpher,
};
#[doc(hidden)]
pub use aloud_dsp::effect::{ImpulseResponse, Signal, Speakers};
pub use custom::CustomEffect;
#[doc(hidden)]
pub use custom::EffectFactory;
pub use parameter::EffectError;
#[doc(hidden)]
pub use parameter::{Kind, Parameter, Value};
#[doc(hidden)]
pub use response::Response;
#[doc(hidden)]
pub use runner::EffectRunner;

use crate::Channel;

/// Any effect, with its settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// The sound of a room.
    Reverb(Reverb),
    /// The sound of a room, with more settings.
    EaxReverb(EaxReverb),
    /// Distinct repeats.
    Echo(Echo),
    /// Detuned copies.
    Chorus(Chorus),
    /// A swept comb filter.
    Flanger(Flanger),
    /// Four bands of tone control.
    Equalizer(Equalizer),
    /// Clipping.
    Distortion(Distortion),
    /// Multiplication by a wave.
    RingModulator(RingModulator),
    /// Automatic gain control.
    Compressor(Compressor),
    /// Transposition.
    PitchShifter(PitchShifter),
    /// A shift of every frequency by the same amount.
    FrequencyShifter(FrequencyShifter),
    /// A resonance that follows the level.
    Autowah(Autowah),
    /// Vowel-like filtering.
    VocalMorpher(VocalMorpher),
    /// The slot's impulse response.
    Convolution(Convolution),
    /// The centre speaker alone.
    Dialogue(Dialogue),
    /// The subwoofer alone.
    LowFrequency(LowFrequency),
}

/// What a reverb says about the sends that feed it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoomAcoustics {
    /// Added to each source's room rolloff factor.
    pub rolloff: f32,
    /// In seconds.
    pub decay_time: f32,
    /// The high-frequency gain of a metre of air.
    pub air_absorption_hf: f32,
}

/// Ties each variant to its `AL_EFFECT_TYPE` and its table.
macro_rules! catalogue {
    ($($effect:ident = $al_type:literal, $table:ident;)+) => {
        $(impl From<$effect> for Effect {
            fn from(settings: $effect) -> Self {
                Self::$effect(settings)
            }
        })+

        impl Effect {
            /// The effect with this `AL_EFFECT_TYPE`, at its defaults.
            #[doc(hidden)]
            pub fn of_type(al_type: i32) -> Option<Self> {
                match al_type {
                    $($al_type => Some($effect::default().into()),)+
                    _ => None,
                }
            }

            /// This effect's `AL_EFFECT_TYPE`.
            #[doc(hidden)]
            pub fn al_type(&self) -> i32 {
                match self {
                    $(Self::$effect(_) => $al_type,)+
                }
            }

            /// This effect's parameters, in EFX's order.
            #[doc(hidden)]
            pub fn parameters(&self) -> &'static [Parameter] {
                match self {
                    $(Self::$effect(_) => tables::$table,)+
                }
            }
        }
    };
}

catalogue! {
    Reverb = 1, REVERB;
    Chorus = 2, CHORUS;
    Distortion = 3, DISTORTION;
    Echo = 4, ECHO;
    Flanger = 5, FLANGER;
    FrequencyShifter = 6, FREQUENCY_SHIFTER;
    VocalMorpher = 7, VOCAL_MORPHER;
    PitchShifter = 8, PITCH_SHIFTER;
    RingModulator = 9, RING_MODULATOR;
    Autowah = 10, AUTOWAH;
    Compressor = 11, COMPRESSOR;
    Equalizer = 12, EQUALIZER;
    EaxReverb = 0x8000, EAX_REVERB;
    LowFrequency = 0x9000, LOW_FREQUENCY;
    Dialogue = 0x9001, DIALOGUE;
    Convolution = 0xA000, CONVOLUTION;
}

impl Effect {
    /// Checks that every setting is within its documented range.
    pub fn check(&self) -> Result<(), EffectError> {
        self.parameters().iter().try_for_each(|parameter| {
            parameter.read(self).map_or(Ok(()), |value| parameter.check(value))
        })
    }

    /// The parameter that EFX numbers `id`, if this effect has one.
    #[doc(hidden)]
    pub fn get(&self, id: i32) -> Option<Value> {
        self.parameter(id)?.read(self)
    }

    /// Sets the parameter that EFX numbers `id`. An error changes nothing.
    #[doc(hidden)]
    pub fn set(&mut self, id: i32, value: Value) -> Result<(), EffectError> {
        let parameter = self.parameter(id).ok_or(EffectError::UnknownParameter { id })?;
        parameter.check(value)?;
        parameter.write(self, value);
        Ok(())
    }

    /// Whether the effect places its output by itself, and so hears only the W plane of a field.
    #[doc(hidden)]
    pub fn is_omnidirectional(&self) -> bool {
        self.is_reverb()
            || matches!(self, Self::Echo(_) | Self::Convolution(_))
            || self.dedicated_channel().is_some()
    }

    /// What a slot with this effect takes.
    pub(crate) fn slot_signal(&self) -> Signal {
        if self.is_reverb() { Signal::MidSide } else { Signal::Field }
    }

    pub(crate) fn is_reverb(&self) -> bool {
        matches!(self, Self::Reverb(_) | Self::EaxReverb(_))
    }

    /// The speaker that takes the W plane of a dedicated effect's output.
    #[doc(hidden)]
    pub fn dedicated_channel(&self) -> Option<Channel> {
        match self {
            Self::Dialogue(_) => Some(Channel::Centre),
            Self::LowFrequency(_) => Some(Channel::Lfe),
            _ => None,
        }
    }

    /// What the sends need to know, if this is a reverb.
    #[doc(hidden)]
    pub fn room(&self) -> Option<RoomAcoustics> {
        let reverb = match *self {
            Self::Reverb(reverb) => reverb.into(),
            Self::EaxReverb(reverb) => reverb,
            _ => return None,
        };
        Some(RoomAcoustics {
            rolloff: reverb.room_rolloff_factor,
            decay_time: reverb.decay_time,
            air_absorption_hf: reverb.air_absorption_gain_hf,
        })
    }

    fn parameter(&self, id: i32) -> Option<&'static Parameter> {
        self.parameters().iter().find(|parameter| parameter.id == id)
    }
}
