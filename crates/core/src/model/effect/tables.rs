//! EFX's number and range for each parameter of each effect.

use super::Effect;
use super::parameter::{Kind, Parameter};

const fn float(min: f32, max: f32) -> Kind {
    Kind::Float { min, max }
}

const fn int(min: i32, max: i32) -> Kind {
    Kind::Int { min, max }
}

macro_rules! table {
    ($effect:ident: $($id:literal $field:ident $kind:expr,)+) => {
        &[$(Parameter {
            id: $id,
            name: stringify!($field),
            kind: $kind,
            field: |effect| match effect {
                Effect::$effect(settings) => Some(&mut settings.$field),
                _ => None,
            },
        }),+]
    };
}

pub(super) const REVERB: &[Parameter] = table! { Reverb:
    1 density float(0.0, 1.0),
    2 diffusion float(0.0, 1.0),
    3 gain float(0.0, 1.0),
    4 gain_hf float(0.0, 1.0),
    5 decay_time float(0.1, 20.0),
    6 decay_hf_ratio float(0.1, 2.0),
    7 reflections_gain float(0.0, 3.16),
    8 reflections_delay float(0.0, 0.3),
    9 late_reverb_gain float(0.0, 10.0),
    10 late_reverb_delay float(0.0, 0.1),
    11 air_absorption_gain_hf float(0.892, 1.0),
    12 room_rolloff_factor float(0.0, 10.0),
    13 decay_hf_limit int(0, 1),
};

pub(super) const EAX_REVERB: &[Parameter] = table! { EaxReverb:
    1 density float(0.0, 1.0),
    2 diffusion float(0.0, 1.0),
    3 gain float(0.0, 1.0),
    4 gain_hf float(0.0, 1.0),
    5 gain_lf float(0.0, 1.0),
    6 decay_time float(0.1, 20.0),
    7 decay_hf_ratio float(0.1, 2.0),
    8 decay_lf_ratio float(0.1, 2.0),
    9 reflections_gain float(0.0, 3.16),
    10 reflections_delay float(0.0, 0.3),
    11 reflections_pan Kind::Vector,
    12 late_reverb_gain float(0.0, 10.0),
    13 late_reverb_delay float(0.0, 0.1),
    14 late_reverb_pan Kind::Vector,
    15 echo_time float(0.075, 0.25),
    16 echo_depth float(0.0, 1.0),
    17 modulation_time float(0.04, 4.0),
    18 modulation_depth float(0.0, 1.0),
    19 air_absorption_gain_hf float(0.892, 1.0),
    20 hf_reference float(1000.0, 20_000.0),
    21 lf_reference float(20.0, 1000.0),
    22 room_rolloff_factor float(0.0, 10.0),
    23 decay_hf_limit int(0, 1),
};

pub(super) const ECHO: &[Parameter] = table! { Echo:
    1 delay float(0.0, 0.207),
    2 lr_delay float(0.0, 0.404),
    3 damping float(0.0, 0.99),
    4 feedback float(0.0, 1.0),
    5 spread float(-1.0, 1.0),
};

pub(super) const CHORUS: &[Parameter] = table! { Chorus:
    1 waveform int(0, 1),
    2 phase int(-180, 180),
    3 rate float(0.0, 10.0),
    4 depth float(0.0, 1.0),
    5 feedback float(-1.0, 1.0),
    6 delay float(0.0, 0.016),
};

pub(super) const FLANGER: &[Parameter] = table! { Flanger:
    1 waveform int(0, 1),
    2 phase int(-180, 180),
    3 rate float(0.0, 10.0),
    4 depth float(0.0, 1.0),
    5 feedback float(-1.0, 1.0),
    6 delay float(0.0, 0.004),
};

pub(super) const EQUALIZER: &[Parameter] = table! { Equalizer:
    1 low_gain float(0.126, 7.943),
    2 low_cutoff float(50.0, 800.0),
    3 mid1_gain float(0.126, 7.943),
    4 mid1_center float(200.0, 3000.0),
    5 mid1_width float(0.01, 1.0),
    6 mid2_gain float(0.126, 7.943),
    7 mid2_center float(1000.0, 8000.0),
    8 mid2_width float(0.01, 1.0),
    9 high_gain float(0.126, 7.943),
    10 high_cutoff float(4_000.0, 16_000.0),
};

pub(super) const DISTORTION: &[Parameter] = table! { Distortion:
    1 edge float(0.0, 1.0),
    2 gain float(0.01, 1.0),
    3 lowpass_cutoff float(80.0, 24_000.0),
    4 eq_center float(80.0, 24_000.0),
    5 eq_bandwidth float(80.0, 24_000.0),
};

pub(super) const RING_MODULATOR: &[Parameter] = table! { RingModulator:
    1 frequency float(0.0, 8000.0),
    2 highpass_cutoff float(0.0, 24_000.0),
    3 waveform int(0, 2),
};

pub(super) const COMPRESSOR: &[Parameter] = table! { Compressor:
    1 enabled int(0, 1),
};

pub(super) const PITCH_SHIFTER: &[Parameter] = table! { PitchShifter:
    1 coarse_tune int(-12, 12),
    2 fine_tune int(-50, 50),
};

pub(super) const FREQUENCY_SHIFTER: &[Parameter] = table! { FrequencyShifter:
    1 frequency float(0.0, 24_000.0),
    2 left_direction int(0, 2),
    3 right_direction int(0, 2),
};

pub(super) const AUTOWAH: &[Parameter] = table! { Autowah:
    1 attack_time float(0.0001, 1.0),
    2 release_time float(0.0001, 1.0),
    3 resonance float(2.0, 1000.0),
    4 peak_gain float(0.000_03, 31_621.0),
};

pub(super) const VOCAL_MORPHER: &[Parameter] = table! { VocalMorpher:
    1 phoneme_a int(0, 29),
    2 phoneme_a_coarse_tuning int(-24, 24),
    3 phoneme_b int(0, 29),
    4 phoneme_b_coarse_tuning int(-24, 24),
    5 waveform int(0, 2),
    6 rate float(0.0, 10.0),
};

/// In C these two are the halves of `AL_ORIENTATION`.
pub(super) const CONVOLUTION: &[Parameter] = table! { Convolution:
    1 forward Kind::Vector,
    2 up Kind::Vector,
};

pub(super) const DIALOGUE: &[Parameter] = table! { Dialogue:
    1 gain float(0.0, f32::MAX),
};

pub(super) const LOW_FREQUENCY: &[Parameter] = table! { LowFrequency:
    1 gain float(0.0, f32::MAX),
};
