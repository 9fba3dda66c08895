//! The settings of the two reverbs.

/// The sound of a room. [`EaxReverb`] has more settings, and presets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reverb {
    /// How closely the resonances lie, from 0 (a small, coloured space) to 1.
    pub density: f32,
    /// How closely the echoes follow each other, from 0 (grainy) to 1 (smooth).
    pub diffusion: f32,
    /// The gain of reflections and tail together: 0 to 1.
    pub gain: f32,
    /// A further gain at 5 kHz: 0 to 1.
    pub gain_hf: f32,
    /// Seconds in which the tail falls by 60 dB: 0.1 to 20.
    pub decay_time: f32,
    /// The decay time at 5 kHz, relative to `decay_time`: 0.1 to 2.
    pub decay_hf_ratio: f32,
    /// The gain of the early reflections: 0 to 3.16.
    pub reflections_gain: f32,
    /// Seconds from the direct sound to the first reflection: 0 to 0.3.
    pub reflections_delay: f32,
    /// The gain of the tail: 0 to 10.
    pub late_reverb_gain: f32,
    /// Seconds from the first reflection to the tail: 0 to 0.1.
    pub late_reverb_delay: f32,
    /// The high-frequency gain of a metre of air: 0.892 to 1.
    pub air_absorption_gain_hf: f32,
    /// How the reverb of a source fades with its distance, as a rolloff factor: 0 to 10.
    pub room_rolloff_factor: f32,
    /// Whether treble dies at least as fast as `air_absorption_gain_hf` implies.
    pub decay_hf_limit: bool,
}

/// A [`Reverb`] with control of the bass, direction, echo and modulation too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EaxReverb {
    /// How closely the resonances lie, from 0 (a small, coloured space) to 1.
    pub density: f32,
    /// How closely the echoes follow each other, from 0 (grainy) to 1 (smooth).
    pub diffusion: f32,
    /// The gain of reflections and tail together: 0 to 1.
    pub gain: f32,
    /// A further gain at `hf_reference`: 0 to 1.
    pub gain_hf: f32,
    /// A further gain at `lf_reference`: 0 to 1.
    pub gain_lf: f32,
    /// Seconds in which the tail falls by 60 dB: 0.1 to 20.
    pub decay_time: f32,
    /// The decay time at `hf_reference`, relative to `decay_time`: 0.1 to 2.
    pub decay_hf_ratio: f32,
    /// The decay time at `lf_reference`, relative to `decay_time`: 0.1 to 2.
    pub decay_lf_ratio: f32,
    /// The gain of the early reflections: 0 to 3.16.
    pub reflections_gain: f32,
    /// Seconds from the direct sound to the first reflection: 0 to 0.3.
    pub reflections_delay: f32,
    /// Where the reflections come from, relative to the listener: +x is right, +y up and +z ahead.
    /// Length 0 is all around, and 1 or more is fully focused.
    pub reflections_pan: [f32; 3],
    /// The gain of the tail: 0 to 10.
    pub late_reverb_gain: f32,
    /// Seconds from the first reflection to the tail: 0 to 0.1.
    pub late_reverb_delay: f32,
    /// Where the tail comes from, in the terms of `reflections_pan`.
    pub late_reverb_pan: [f32; 3],
    /// Seconds between the repeats of an echo within the tail: 0.075 to 0.25.
    pub echo_time: f32,
    /// How distinct that echo is: 0 to 1.
    pub echo_depth: f32,
    /// The period of a waver in the tail's pitch, in seconds: 0.04 to 4.
    pub modulation_time: f32,
    /// How far the pitch wavers: 0 to 1.
    pub modulation_depth: f32,
    /// The high-frequency gain of a metre of air: 0.892 to 1.
    pub air_absorption_gain_hf: f32,
    /// Where the treble settings hold, in Hz: 1,000 to 20,000.
    pub hf_reference: f32,
    /// Where the bass settings hold, in Hz: 20 to 1,000.
    pub lf_reference: f32,
    /// How the reverb of a source fades with its distance, as a rolloff factor: 0 to 10.
    pub room_rolloff_factor: f32,
    /// Whether treble dies at least as fast as `air_absorption_gain_hf` implies.
    pub decay_hf_limit: bool,
}

impl EaxReverb {
    /// EFX's defaults: a middling room.
    pub const GENERIC: Self = Self {
        density: 1.0,
        diffusion: 1.0,
        gain: 0.32,
        gain_hf: 0.89,
        gain_lf: 1.0,
        decay_time: 1.49,
        decay_hf_ratio: 0.83,
        decay_lf_ratio: 1.0,
        reflections_gain: 0.05,
        reflections_delay: 0.007,
        reflections_pan: [0.0; 3],
        late_reverb_gain: 1.26,
        late_reverb_delay: 0.011,
        late_reverb_pan: [0.0; 3],
        echo_time: 0.25,
        echo_depth: 0.0,
        modulation_time: 0.25,
        modulation_depth: 0.0,
        air_absorption_gain_hf: 0.994,
        hf_reference: 5000.0,
        lf_reference: 250.0,
        room_rolloff_factor: 0.0,
        decay_hf_limit: true,
    };
}

impl Default for EaxReverb {
    fn default() -> Self {
        Self::GENERIC
    }
}

impl Default for Reverb {
    fn default() -> Self {
        EaxReverb::GENERIC.into()
    }
}

impl From<Reverb> for EaxReverb {
    fn from(reverb: Reverb) -> Self {
        Self {
            density: reverb.density,
            diffusion: reverb.diffusion,
            gain: reverb.gain,
            gain_hf: reverb.gain_hf,
            decay_time: reverb.decay_time,
            decay_hf_ratio: reverb.decay_hf_ratio,
            reflections_gain: reverb.reflections_gain,
            reflections_delay: reverb.reflections_delay,
            late_reverb_gain: reverb.late_reverb_gain,
            late_reverb_delay: reverb.late_reverb_delay,
            air_absorption_gain_hf: reverb.air_absorption_gain_hf,
            room_rolloff_factor: reverb.room_rolloff_factor,
            decay_hf_limit: reverb.decay_hf_limit,
            ..Self::GENERIC
        }
    }
}

/// Drops the settings that a [`Reverb`] lacks.
impl From<EaxReverb> for Reverb {
    fn from(reverb: EaxReverb) -> Self {
        Self {
            density: reverb.density,
            diffusion: reverb.diffusion,
            gain: reverb.gain,
            gain_hf: reverb.gain_hf,
            decay_time: reverb.decay_time,
            decay_hf_ratio: reverb.decay_hf_ratio,
            reflections_gain: reverb.reflections_gain,
            reflections_delay: reverb.reflections_delay,
            late_reverb_gain: reverb.late_reverb_gain,
            late_reverb_delay: reverb.late_reverb_delay,
            air_absorption_gain_hf: reverb.air_absorption_gain_hf,
            room_rolloff_factor: reverb.room_rolloff_factor,
            decay_hf_limit: reverb.decay_hf_limit,
        }
    }
}
