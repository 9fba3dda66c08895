//! Ready-made rooms: aloud's own, and the standard ones of EFX.

mod standard;

use self::standard::STANDARD;
use super::EaxReverb;

impl EaxReverb {
    /// A tiny space full of coats.
    pub const CLOSET: Self = Self {
        density: 0.05,
        diffusion: 1.0,
        gain_hf: 0.3,
        decay_time: 0.18,
        decay_hf_ratio: 0.4,
        decay_lf_ratio: 0.9,
        reflections_gain: 1.1,
        reflections_delay: 0.001,
        late_reverb_gain: 0.4,
        late_reverb_delay: 0.002,
        ..Self::GENERIC
    };

    /// A furnished living room.
    pub const ROOM: Self = Self {
        density: 0.25,
        diffusion: 1.0,
        gain_hf: 0.6,
        decay_time: 0.45,
        decay_hf_ratio: 0.6,
        decay_lf_ratio: 1.1,
        reflections_gain: 0.7,
        reflections_delay: 0.003,
        late_reverb_gain: 0.8,
        late_reverb_delay: 0.005,
        ..Self::GENERIC
    };

    /// Small, tiled and bright.
    pub const BATHROOM: Self = Self {
        density: 0.12,
        diffusion: 0.9,
        gain_hf: 0.95,
        decay_time: 1.2,
        decay_hf_ratio: 0.85,
        decay_lf_ratio: 0.7,
        reflections_gain: 1.0,
        reflections_delay: 0.002,
        late_reverb_gain: 1.5,
        late_reverb_delay: 0.004,
        ..Self::GENERIC
    };

    /// A long bare passage with a slight flutter.
    pub const CORRIDOR: Self = Self {
        density: 0.45,
        diffusion: 0.6,
        gain_hf: 0.7,
        decay_time: 1.6,
        decay_hf_ratio: 0.65,
        decay_lf_ratio: 0.9,
        reflections_gain: 0.75,
        reflections_delay: 0.005,
        late_reverb_gain: 1.1,
        late_reverb_delay: 0.014,
        echo_time: 0.09,
        echo_depth: 0.25,
        ..Self::GENERIC
    };

    /// A warm concert hall.
    pub const HALL: Self = Self {
        density: 1.0,
        diffusion: 1.0,
        gain_hf: 0.7,
        decay_time: 2.1,
        decay_hf_ratio: 0.65,
        decay_lf_ratio: 1.2,
        reflections_gain: 0.4,
        reflections_delay: 0.021,
        late_reverb_gain: 1.2,
        late_reverb_delay: 0.024,
        ..Self::GENERIC
    };

    /// A vast stone nave.
    pub const CATHEDRAL: Self = Self {
        density: 1.0,
        diffusion: 1.0,
        gain_hf: 0.55,
        decay_time: 6.5,
        decay_hf_ratio: 0.45,
        decay_lf_ratio: 1.15,
        reflections_gain: 0.25,
        reflections_delay: 0.038,
        late_reverb_gain: 1.45,
        late_reverb_delay: 0.045,
        modulation_time: 1.7,
        modulation_depth: 0.05,
        ..Self::GENERIC
    };

    /// Rough, dark and deep.
    pub const CAVE: Self = Self {
        density: 0.9,
        diffusion: 0.7,
        gain_hf: 0.5,
        decay_time: 3.6,
        decay_hf_ratio: 0.55,
        decay_lf_ratio: 1.35,
        reflections_gain: 0.6,
        reflections_delay: 0.017,
        late_reverb_gain: 1.3,
        late_reverb_delay: 0.03,
        echo_time: 0.17,
        echo_depth: 0.2,
        ..Self::GENERIC
    };

    /// A stadium, with a slap from the far stands.
    pub const ARENA: Self = Self {
        density: 1.0,
        diffusion: 0.85,
        gain_hf: 0.5,
        decay_time: 4.6,
        decay_hf_ratio: 0.4,
        decay_lf_ratio: 1.0,
        reflections_gain: 0.35,
        reflections_delay: 0.06,
        late_reverb_gain: 1.0,
        late_reverb_delay: 0.07,
        echo_time: 0.23,
        echo_depth: 0.4,
        ..Self::GENERIC
    };

    /// A narrow, ringing tunnel.
    pub const PIPE: Self = Self {
        density: 0.0,
        diffusion: 0.35,
        gain_hf: 0.65,
        decay_time: 2.6,
        decay_hf_ratio: 0.5,
        decay_lf_ratio: 0.8,
        reflections_gain: 1.2,
        reflections_delay: 0.004,
        late_reverb_gain: 1.4,
        late_reverb_delay: 0.008,
        ..Self::GENERIC
    };

    /// Faint scattered echoes among trees.
    pub const FOREST: Self = Self {
        density: 0.8,
        diffusion: 0.35,
        gain_hf: 0.35,
        decay_time: 1.3,
        decay_hf_ratio: 0.45,
        decay_lf_ratio: 0.6,
        reflections_gain: 0.18,
        reflections_delay: 0.05,
        late_reverb_gain: 0.4,
        late_reverb_delay: 0.06,
        gain_lf: 0.6,
        ..Self::GENERIC
    };

    /// Distinct echoes from distant cliffs.
    pub const CANYON: Self = Self {
        density: 1.0,
        diffusion: 0.3,
        gain_hf: 0.45,
        decay_time: 3.8,
        decay_hf_ratio: 0.5,
        decay_lf_ratio: 0.8,
        reflections_gain: 0.45,
        reflections_delay: 0.24,
        late_reverb_gain: 0.65,
        late_reverb_delay: 0.1,
        echo_time: 0.25,
        echo_depth: 1.0,
        ..Self::GENERIC
    };

    /// Muffled and wavering.
    pub const UNDERWATER: Self = Self {
        density: 0.4,
        diffusion: 1.0,
        gain_hf: 0.03,
        decay_time: 1.8,
        decay_hf_ratio: 0.2,
        decay_lf_ratio: 1.3,
        reflections_gain: 0.6,
        reflections_delay: 0.006,
        late_reverb_gain: 2.4,
        late_reverb_delay: 0.012,
        modulation_time: 0.9,
        modulation_depth: 0.55,
        ..Self::GENERIC
    };

    const OWN: &[(&str, Self)] = &[
        ("generic", Self::GENERIC),
        ("closet", Self::CLOSET),
        ("room", Self::ROOM),
        ("bathroom", Self::BATHROOM),
        ("corridor", Self::CORRIDOR),
        ("hall", Self::HALL),
        ("cathedral", Self::CATHEDRAL),
        ("cave", Self::CAVE),
        ("arena", Self::ARENA),
        ("pipe", Self::PIPE),
        ("forest", Self::FOREST),
        ("canyon", Self::CANYON),
        ("underwater", Self::UNDERWATER),
    ];

    /// Every preset, with its name in lower case: aloud's own, then the 113 standard ones of EFX.
    pub const PRESETS: &[(&str, Self)] = &{
        let mut all = [("", Self::GENERIC); Self::OWN.len() + STANDARD.len()];
        let (own, standard) = all.split_at_mut(Self::OWN.len());
        own.copy_from_slice(Self::OWN);
        standard.copy_from_slice(STANDARD);
        all
    };

    /// The preset called `name`, in any case. Where a standard room has the name of one of aloud's
    /// own, such as `cave`, it is `efx_cave`. That prefix may be given for any standard room.
    pub fn preset(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let found = match name.strip_prefix("efx_") {
            Some(name) => Self::standard_presets().find(|it| it.0 == name),
            None => Self::PRESETS.iter().copied().find(|it| it.0 == name),
        };
        found.map(|(_, preset)| preset)
    }

    /// The standard rooms, under the names that `efx-presets.h` has for them.
    #[doc(hidden)]
    pub fn standard_presets() -> impl Iterator<Item = (&'static str, Self)> {
        STANDARD.iter().map(|&(name, preset)| (name.trim_start_matches("efx_"), preset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_standard_room_never_takes_the_name_of_one_of_our_own() {
        assert_eq!(EaxReverb::standard_presets().count(), 113);
        let decay = |name| EaxReverb::preset(name).map(|room| room.decay_time);
        assert_eq!([decay("cave"), decay("EFX_Cave")], [Some(3.6), Some(2.91)]);
        assert_eq!([decay("hangar"), decay("efx_hangar")], [Some(10.05); 2]);
        assert_eq!(decay("efx_closet"), None);
    }
}
