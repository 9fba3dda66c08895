//! Filters and effects through serde. What is read is checked as if it had been set.
//!
//! serde derives from mirrors of the types, and a mirror that lacks a field does not compile.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{effect::*, filter::Filter};

impl Serialize for Filter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        mirror::Filter::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Filter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        mirror::Filter::deserialize(deserializer)?.checked().map_err(D::Error::custom)
    }
}

impl Serialize for Effect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        mirror::Effect::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Effect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let effect = mirror::Effect::deserialize(deserializer)?;
        effect.check().map(|()| effect).map_err(D::Error::custom)
    }
}

/// Users' files rely on these names, and in binary formats on their order.
mod mirror {
    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "super::Filter", default = "super::Filter::default", deny_unknown_fields)]
    pub struct Filter {
        gain: f32,
        gain_lf: f32,
        gain_hf: f32,
    }

    /// serde takes paths as strings: those of the real type, and of the mirror that stands for it.
    macro_rules! effects {
        ($($name:ident $mirror:literal $real:literal {
            $($field:ident: $type:ty $(as $with:literal)?,)+
        })+) => {
            #[derive(Serialize, Deserialize)]
            #[serde(remote = "super::Effect")]
            pub enum Effect {
                $($name(#[serde(with = $mirror)] super::$name),)+
            }

            $(#[derive(Serialize, Deserialize)]
            #[serde(remote = $real, default = "Default::default", deny_unknown_fields)]
            struct $name {
                $($(#[serde(with = $with)])? $field: $type,)+
            })+
        };
    }

    macro_rules! choices {
        ($($name:ident $real:literal { $($choice:ident)+ })+) => {$(
            #[derive(Serialize, Deserialize)]
            #[serde(remote = $real)]
            enum $name {
                $($choice,)+
            }
        )+};
    }

    effects! {
        Reverb "Reverb" "super::Reverb" {
            density: f32, diffusion: f32, gain: f32, gain_hf: f32, decay_time: f32,
            decay_hf_ratio: f32, reflections_gain: f32, reflections_delay: f32,
            late_reverb_gain: f32, late_reverb_delay: f32, air_absorption_gain_hf: f32,
            room_rolloff_factor: f32, decay_hf_limit: bool,
        }
        EaxReverb "EaxReverb" "super::EaxReverb" {
            density: f32, diffusion: f32, gain: f32, gain_hf: f32, gain_lf: f32, decay_time: f32,
            decay_hf_ratio: f32, decay_lf_ratio: f32, reflections_gain: f32, reflections_delay: f32,
            reflections_pan: [f32; 3], late_reverb_gain: f32, late_reverb_delay: f32,
            late_reverb_pan: [f32; 3], echo_time: f32, echo_depth: f32, modulation_time: f32,
            modulation_depth: f32, air_absorption_gain_hf: f32, hf_reference: f32,
            lf_reference: f32, room_rolloff_factor: f32, decay_hf_limit: bool,
        }
        Echo "Echo" "super::Echo" {
            delay: f32, lr_delay: f32, damping: f32, feedback: f32, spread: f32,
        }
        Chorus "Chorus" "super::Chorus" {
            waveform: super::Sweep as "Sweep", phase: i32, rate: f32, depth: f32, feedback: f32,
            delay: f32,
        }
        Flanger "Flanger" "super::Flanger" {
            waveform: super::Sweep as "Sweep", phase: i32, rate: f32, depth: f32, feedback: f32,
            delay: f32,
        }
        Equalizer "Equalizer" "super::Equalizer" {
            low_gain: f32, low_cutoff: f32, mid1_gain: f32, mid1_center: f32, mid1_width: f32,
            mid2_gain: f32, mid2_center: f32, mid2_width: f32, high_gain: f32, high_cutoff: f32,
        }
        Distortion "Distortion" "super::Distortion" {
            edge: f32, gain: f32, lowpass_cutoff: f32, eq_center: f32, eq_bandwidth: f32,
        }
        RingModulator "RingModulator" "super::RingModulator" {
            frequency: f32, highpass_cutoff: f32, waveform: super::Carrier as "Carrier",
        }
        Compressor "Compressor" "super::Compressor" {
            enabled: bool,
        }
        PitchShifter "PitchShifter" "super::PitchShifter" {
            coarse_tune: i32, fine_tune: i32,
        }
        FrequencyShifter "FrequencyShifter" "super::FrequencyShifter" {
            frequency: f32, left_direction: super::ShiftDirection as "ShiftDirection",
            right_direction: super::ShiftDirection as "ShiftDirection",
        }
        Autowah "Autowah" "super::Autowah" {
            attack_time: f32, release_time: f32, resonance: f32, peak_gain: f32,
        }
        VocalMorpher "VocalMorpher" "super::VocalMorpher" {
            phoneme_a: super::Phoneme as "Phoneme", phoneme_a_coarse_tuning: i32,
            phoneme_b: super::Phoneme as "Phoneme", phoneme_b_coarse_tuning: i32,
            waveform: super::Morph as "Morph", rate: f32,
        }
        Convolution "Convolution" "super::Convolution" {
            forward: [f32; 3], up: [f32; 3],
        }
        Dialogue "Dialogue" "super::Dialogue" {
            gain: f32,
        }
        LowFrequency "LowFrequency" "super::LowFrequency" {
            gain: f32,
        }
    }

    choices! {
        Sweep "super::Sweep" { Sine Triangle }
        Carrier "super::Carrier" { Sine Sawtooth Square }
        ShiftDirection "super::ShiftDirection" { Down Up Off }
        Morph "super::Morph" { Sine Triangle Sawtooth }
        Phoneme "super::Phoneme" {
            A E I O U Aa Ae Ah Ao Eh Er Ih Iy Uh Uw B D F G J K L M N P R S T V Z
        }
    }
}
