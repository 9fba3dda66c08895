//! The 113 standard rooms of EFX, with the values that games were tuned to.
//!
//! A name that one of aloud's own rooms has too starts with `EFX_`.

use super::EaxReverb;

macro_rules! standard_presets {
    ($(
        $constant:ident $name:literal
        $density:literal $diffusion:literal $gain:literal $gain_hf:literal $gain_lf:literal
        $decay_time:literal $decay_hf_ratio:literal $decay_lf_ratio:literal $decay_hf_limit:literal
        $reflections_gain:literal $reflections_delay:literal
        $late_reverb_gain:literal $late_reverb_delay:literal
        $echo_time:literal $echo_depth:literal $modulation_time:literal $modulation_depth:literal
        $air_absorption_gain_hf:literal $hf_reference:literal $lf_reference:literal;
    )+) => {
        #[allow(clippy::approx_constant, reason = "some gains happen to be near one")]
        impl EaxReverb {$(
            #[doc = concat!("The standard room `", $name, "`, with a decay of ", $decay_time, " s.")]
            pub const $constant: Self = Self {
                density: $density,
                diffusion: $diffusion,
                gain: $gain,
                gain_hf: $gain_hf,
                gain_lf: $gain_lf,
                decay_time: $decay_time,
                decay_hf_ratio: $decay_hf_ratio,
                decay_lf_ratio: $decay_lf_ratio,
                decay_hf_limit: $decay_hf_limit,
                reflections_gain: $reflections_gain,
                reflections_delay: $reflections_delay,
                late_reverb_gain: $late_reverb_gain,
                late_reverb_delay: $late_reverb_delay,
                echo_time: $echo_time,
                echo_depth: $echo_depth,
                modulation_time: $modulation_time,
                modulation_depth: $modulation_depth,
                air_absorption_gain_hf: $air_absorption_gain_hf,
                hf_reference: $hf_reference,
                lf_reference: $lf_reference,
                ..Self::GENERIC
            };
        )+}

        pub(super) const STANDARD: &[(&str, EaxReverb)] = &[$(($name, EaxReverb::$constant)),+];
    };
}

standard_presets! {
    EFX_GENERIC "efx_generic" 1.0 1.0 0.3162 0.8913 1.0 1.49 0.83 1.0 true
        0.05 0.007 1.2589 0.011 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    PADDEDCELL "paddedcell" 0.1715 1.0 0.3162 0.001 1.0 0.17 0.1 1.0 true
        0.25 0.001 1.2691 0.002 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    EFX_ROOM "efx_room" 0.4287 1.0 0.3162 0.5929 1.0 0.4 0.83 1.0 true
        0.1503 0.002 1.0629 0.003 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    EFX_BATHROOM "efx_bathroom" 0.1715 1.0 0.3162 0.2512 1.0 1.49 0.54 1.0 true
        0.6531 0.007 3.2734 0.011 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    LIVINGROOM "livingroom" 0.9766 1.0 0.3162 0.001 1.0 0.5 0.1 1.0 true
        0.2051 0.003 0.2805 0.004 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    STONEROOM "stoneroom" 1.0 1.0 0.3162 0.7079 1.0 2.31 0.64 1.0 true
        0.4411 0.012 1.1003 0.017 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    AUDITORIUM "auditorium" 1.0 1.0 0.3162 0.5781 1.0 4.32 0.59 1.0 true
        0.4032 0.02 0.717 0.03 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    CONCERTHALL "concerthall" 1.0 1.0 0.3162 0.5623 1.0 3.92 0.7 1.0 true
        0.2427 0.02 0.9977 0.029 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    EFX_CAVE "efx_cave" 1.0 1.0 0.3162 1.0 1.0 2.91 1.3 1.0 false
        0.5 0.015 0.7063 0.022 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    EFX_ARENA "efx_arena" 1.0 1.0 0.3162 0.4477 1.0 7.24 0.33 1.0 true
        0.2612 0.02 1.0186 0.03 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    HANGAR "hangar" 1.0 1.0 0.3162 0.3162 1.0 10.05 0.23 1.0 true
        0.5 0.02 1.256 0.03 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    CARPETEDHALLWAY "carpetedhallway" 0.4287 1.0 0.3162 0.01 1.0 0.3 0.1 1.0 true
        0.1215 0.002 0.1531 0.03 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    HALLWAY "hallway" 0.3645 1.0 0.3162 0.7079 1.0 1.49 0.59 1.0 true
        0.2458 0.007 1.6615 0.011 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    STONECORRIDOR "stonecorridor" 1.0 1.0 0.3162 0.7612 1.0 2.7 0.79 1.0 true
        0.2472 0.013 1.5758 0.02 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    ALLEY "alley" 1.0 0.3 0.3162 0.7328 1.0 1.49 0.86 1.0 true
        0.25 0.007 0.9954 0.011 0.125 0.95 0.25 0.0 0.9943 5000.0 250.0;
    EFX_FOREST "efx_forest" 1.0 0.3 0.3162 0.0224 1.0 1.49 0.54 1.0 true
        0.0525 0.162 0.7682 0.088 0.125 1.0 0.25 0.0 0.9943 5000.0 250.0;
    CITY "city" 1.0 0.5 0.3162 0.3981 1.0 1.49 0.67 1.0 true
        0.073 0.007 0.1427 0.011 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    MOUNTAINS "mountains" 1.0 0.27 0.3162 0.0562 1.0 1.49 0.21 1.0 false
        0.0407 0.3 0.1919 0.1 0.25 1.0 0.25 0.0 0.9943 5000.0 250.0;
    QUARRY "quarry" 1.0 1.0 0.3162 0.3162 1.0 1.49 0.83 1.0 true
        0.0 0.061 1.7783 0.025 0.125 0.7 0.25 0.0 0.9943 5000.0 250.0;
    PLAIN "plain" 1.0 0.21 0.3162 0.1 1.0 1.49 0.5 1.0 true
        0.0585 0.179 0.1089 0.1 0.25 1.0 0.25 0.0 0.9943 5000.0 250.0;
    PARKINGLOT "parkinglot" 1.0 1.0 0.3162 1.0 1.0 1.65 1.5 1.0 false
        0.2082 0.008 0.2652 0.012 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    SEWERPIPE "sewerpipe" 0.3071 0.8 0.3162 0.3162 1.0 2.81 0.14 1.0 true
        1.6387 0.014 3.2471 0.021 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    EFX_UNDERWATER "efx_underwater" 0.3645 1.0 0.3162 0.01 1.0 1.49 0.1 1.0 true
        0.5963 0.007 7.0795 0.011 0.25 0.0 1.18 0.348 0.9943 5000.0 250.0;
    DRUGGED "drugged" 0.4287 0.5 0.3162 1.0 1.0 8.39 1.39 1.0 false
        0.876 0.002 3.1081 0.03 0.25 0.0 0.25 1.0 0.9943 5000.0 250.0;
    DIZZY "dizzy" 0.3645 0.6 0.3162 0.631 1.0 17.23 0.56 1.0 false
        0.1392 0.02 0.4937 0.03 0.25 1.0 0.81 0.31 0.9943 5000.0 250.0;
    PSYCHOTIC "psychotic" 0.0625 0.5 0.3162 0.8404 1.0 7.56 0.91 1.0 false
        0.4864 0.02 2.4378 0.03 0.25 0.0 4.0 1.0 0.9943 5000.0 250.0;
    CASTLE_SMALLROOM "castle_smallroom" 1.0 0.89 0.3162 0.3981 0.1 1.22 0.83 0.31 true
        0.8913 0.022 1.9953 0.011 0.138 0.08 0.25 0.0 0.9943 5168.6 139.5;
    CASTLE_SHORTPASSAGE "castle_shortpassage" 1.0 0.89 0.3162 0.3162 0.1 2.32 0.83 0.31 true
        0.8913 0.007 1.2589 0.023 0.138 0.08 0.25 0.0 0.9943 5168.6 139.5;
    CASTLE_MEDIUMROOM "castle_mediumroom" 1.0 0.93 0.3162 0.2818 0.1 2.04 0.83 0.46 true
        0.631 0.022 1.5849 0.011 0.155 0.03 0.25 0.0 0.9943 5168.6 139.5;
    CASTLE_LARGEROOM "castle_largeroom" 1.0 0.82 0.3162 0.2818 0.1259 2.53 0.83 0.5 true
        0.4467 0.034 1.2589 0.016 0.185 0.07 0.25 0.0 0.9943 5168.6 139.5;
    CASTLE_LONGPASSAGE "castle_longpassage" 1.0 0.89 0.3162 0.3981 0.1 3.42 0.83 0.31 true
        0.8913 0.007 1.4125 0.023 0.138 0.08 0.25 0.0 0.9943 5168.6 139.5;
    CASTLE_HALL "castle_hall" 1.0 0.81 0.3162 0.2818 0.1778 3.14 0.79 0.62 true
        0.1778 0.056 1.122 0.024 0.25 0.0 0.25 0.0 0.9943 5168.6 139.5;
    CASTLE_CUPBOARD "castle_cupboard" 1.0 0.89 0.3162 0.2818 0.1 0.67 0.87 0.31 true
        1.4125 0.01 3.5481 0.007 0.138 0.08 0.25 0.0 0.9943 5168.6 139.5;
    CASTLE_COURTYARD "castle_courtyard" 1.0 0.42 0.3162 0.4467 0.1995 2.13 0.61 0.23 false
        0.2239 0.16 0.7079 0.036 0.25 0.37 0.25 0.0 0.9943 5000.0 250.0;
    CASTLE_ALCOVE "castle_alcove" 1.0 0.89 0.3162 0.5012 0.1 1.64 0.87 0.31 true
        1.0 0.007 1.4125 0.034 0.138 0.08 0.25 0.0 0.9943 5168.6 139.5;
    FACTORY_SMALLROOM "factory_smallroom" 0.3645 0.82 0.3162 0.7943 0.5012 1.72 0.65 1.31 true
        0.7079 0.01 1.7783 0.024 0.119 0.07 0.25 0.0 0.9943 3762.6 362.5;
    FACTORY_SHORTPASSAGE "factory_shortpassage" 0.3645 0.64 0.2512 0.7943 0.5012 2.53 0.65 1.31 true
        1.0 0.01 1.2589 0.038 0.135 0.23 0.25 0.0 0.9943 3762.6 362.5;
    FACTORY_MEDIUMROOM "factory_mediumroom" 0.4287 0.82 0.2512 0.7943 0.5012 2.76 0.65 1.31 true
        0.2818 0.022 1.4125 0.023 0.174 0.07 0.25 0.0 0.9943 3762.6 362.5;
    FACTORY_LARGEROOM "factory_largeroom" 0.4287 0.75 0.2512 0.7079 0.631 4.24 0.51 1.31 true
        0.1778 0.039 1.122 0.023 0.231 0.07 0.25 0.0 0.9943 3762.6 362.5;
    FACTORY_LONGPASSAGE "factory_longpassage" 0.3645 0.64 0.2512 0.7943 0.5012 4.06 0.65 1.31 true
        1.0 0.02 1.2589 0.037 0.135 0.23 0.25 0.0 0.9943 3762.6 362.5;
    FACTORY_HALL "factory_hall" 0.4287 0.75 0.3162 0.7079 0.631 7.43 0.51 1.31 true
        0.0631 0.073 0.8913 0.027 0.25 0.07 0.25 0.0 0.9943 3762.6 362.5;
    FACTORY_CUPBOARD "factory_cupboard" 0.3071 0.63 0.2512 0.7943 0.5012 0.49 0.65 1.31 true
        1.2589 0.01 1.9953 0.032 0.107 0.07 0.25 0.0 0.9943 3762.6 362.5;
    FACTORY_COURTYARD "factory_courtyard" 0.3071 0.57 0.3162 0.3162 0.631 2.32 0.29 0.56 true
        0.2239 0.14 0.3981 0.039 0.25 0.29 0.25 0.0 0.9943 3762.6 362.5;
    FACTORY_ALCOVE "factory_alcove" 0.3645 0.59 0.2512 0.7943 0.5012 3.14 0.65 1.31 true
        1.4125 0.01 1.0 0.038 0.114 0.1 0.25 0.0 0.9943 3762.6 362.5;
    ICEPALACE_SMALLROOM "icepalace_smallroom" 1.0 0.84 0.3162 0.5623 0.2818 1.51 1.53 0.27 true
        0.8913 0.01 1.4125 0.011 0.164 0.14 0.25 0.0 0.9943 12428.5 99.6;
    ICEPALACE_SHORTPASSAGE "icepalace_shortpassage"
        1.0 0.75 0.3162 0.5623 0.2818 1.79 1.46 0.28 true
        0.5012 0.01 1.122 0.019 0.177 0.09 0.25 0.0 0.9943 12428.5 99.6;
    ICEPALACE_MEDIUMROOM "icepalace_mediumroom" 1.0 0.87 0.3162 0.5623 0.4467 2.22 1.53 0.32 true
        0.3981 0.039 1.122 0.027 0.186 0.12 0.25 0.0 0.9943 12428.5 99.6;
    ICEPALACE_LARGEROOM "icepalace_largeroom" 1.0 0.81 0.3162 0.5623 0.4467 3.14 1.53 0.32 true
        0.2512 0.039 1.0 0.027 0.214 0.11 0.25 0.0 0.9943 12428.5 99.6;
    ICEPALACE_LONGPASSAGE "icepalace_longpassage" 1.0 0.77 0.3162 0.5623 0.3981 3.01 1.46 0.28 true
        0.7943 0.012 1.2589 0.025 0.186 0.04 0.25 0.0 0.9943 12428.5 99.6;
    ICEPALACE_HALL "icepalace_hall" 1.0 0.76 0.3162 0.4467 0.5623 5.49 1.53 0.38 true
        0.1122 0.054 0.631 0.052 0.226 0.11 0.25 0.0 0.9943 12428.5 99.6;
    ICEPALACE_CUPBOARD "icepalace_cupboard" 1.0 0.83 0.3162 0.5012 0.2239 0.76 1.53 0.26 true
        1.122 0.012 1.9953 0.016 0.143 0.08 0.25 0.0 0.9943 12428.5 99.6;
    ICEPALACE_COURTYARD "icepalace_courtyard" 1.0 0.59 0.3162 0.2818 0.3162 2.04 1.2 0.38 true
        0.3162 0.173 0.3162 0.043 0.235 0.48 0.25 0.0 0.9943 12428.5 99.6;
    ICEPALACE_ALCOVE "icepalace_alcove" 1.0 0.84 0.3162 0.5623 0.2818 2.76 1.46 0.28 true
        1.122 0.01 0.8913 0.03 0.161 0.09 0.25 0.0 0.9943 12428.5 99.6;
    SPACESTATION_SMALLROOM "spacestation_smallroom"
        0.2109 0.7 0.3162 0.7079 0.8913 1.72 0.82 0.55 true
        0.7943 0.007 1.4125 0.013 0.188 0.26 0.25 0.0 0.9943 3316.1 458.2;
    SPACESTATION_SHORTPASSAGE "spacestation_shortpassage"
        0.2109 0.87 0.3162 0.631 0.8913 3.57 0.5 0.55 true
        1.0 0.012 1.122 0.016 0.172 0.2 0.25 0.0 0.9943 3316.1 458.2;
    SPACESTATION_MEDIUMROOM "spacestation_mediumroom"
        0.2109 0.75 0.3162 0.631 0.8913 3.01 0.5 0.55 true
        0.3981 0.034 1.122 0.035 0.209 0.31 0.25 0.0 0.9943 3316.1 458.2;
    SPACESTATION_LARGEROOM "spacestation_largeroom"
        0.3645 0.81 0.3162 0.631 0.8913 3.89 0.38 0.61 true
        0.3162 0.056 0.8913 0.035 0.233 0.28 0.25 0.0 0.9943 3316.1 458.2;
    SPACESTATION_LONGPASSAGE "spacestation_longpassage"
        0.4287 0.82 0.3162 0.631 0.8913 4.62 0.62 0.55 true
        1.0 0.012 1.2589 0.031 0.25 0.23 0.25 0.0 0.9943 3316.1 458.2;
    SPACESTATION_HALL "spacestation_hall" 0.4287 0.87 0.3162 0.631 0.8913 7.11 0.38 0.61 true
        0.1778 0.1 0.631 0.047 0.25 0.25 0.25 0.0 0.9943 3316.1 458.2;
    SPACESTATION_CUPBOARD "spacestation_cupboard"
        0.1715 0.56 0.3162 0.7079 0.8913 0.79 0.81 0.55 true
        1.4125 0.007 1.7783 0.018 0.181 0.31 0.25 0.0 0.9943 3316.1 458.2;
    SPACESTATION_ALCOVE "spacestation_alcove" 0.2109 0.78 0.3162 0.7079 0.8913 1.16 0.81 0.55 true
        1.4125 0.007 1.0 0.018 0.192 0.21 0.25 0.0 0.9943 3316.1 458.2;
    WOODEN_SMALLROOM "wooden_smallroom" 1.0 1.0 0.3162 0.1122 0.3162 0.79 0.32 0.87 true
        1.0 0.032 0.8913 0.029 0.25 0.0 0.25 0.0 0.9943 4705.0 99.6;
    WOODEN_SHORTPASSAGE "wooden_shortpassage" 1.0 1.0 0.3162 0.1259 0.3162 1.75 0.5 0.87 true
        0.8913 0.012 0.631 0.024 0.25 0.0 0.25 0.0 0.9943 4705.0 99.6;
    WOODEN_MEDIUMROOM "wooden_mediumroom" 1.0 1.0 0.3162 0.1 0.2818 1.47 0.42 0.82 true
        0.8913 0.049 0.8913 0.029 0.25 0.0 0.25 0.0 0.9943 4705.0 99.6;
    WOODEN_LARGEROOM "wooden_largeroom" 1.0 1.0 0.3162 0.0891 0.2818 2.65 0.33 0.82 true
        0.8913 0.066 0.7943 0.049 0.25 0.0 0.25 0.0 0.9943 4705.0 99.6;
    WOODEN_LONGPASSAGE "wooden_longpassage" 1.0 1.0 0.3162 0.1 0.3162 1.99 0.4 0.79 true
        1.0 0.02 0.4467 0.036 0.25 0.0 0.25 0.0 0.9943 4705.0 99.6;
    WOODEN_HALL "wooden_hall" 1.0 1.0 0.3162 0.0794 0.2818 3.45 0.3 0.82 true
        0.8913 0.088 0.7943 0.063 0.25 0.0 0.25 0.0 0.9943 4705.0 99.6;
    WOODEN_CUPBOARD "wooden_cupboard" 1.0 1.0 0.3162 0.1413 0.3162 0.56 0.46 0.91 true
        1.122 0.012 1.122 0.028 0.25 0.0 0.25 0.0 0.9943 4705.0 99.6;
    WOODEN_COURTYARD "wooden_courtyard" 1.0 0.65 0.3162 0.0794 0.3162 1.79 0.35 0.79 true
        0.5623 0.123 0.1 0.032 0.25 0.0 0.25 0.0 0.9943 4705.0 99.6;
    WOODEN_ALCOVE "wooden_alcove" 1.0 1.0 0.3162 0.1259 0.3162 1.22 0.62 0.91 true
        1.122 0.012 0.7079 0.024 0.25 0.0 0.25 0.0 0.9943 4705.0 99.6;
    SPORT_EMPTYSTADIUM "sport_emptystadium" 1.0 1.0 0.3162 0.4467 0.7943 6.26 0.51 1.1 true
        0.0631 0.183 0.3981 0.038 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    SPORT_SQUASHCOURT "sport_squashcourt" 1.0 0.75 0.3162 0.3162 0.7943 2.22 0.91 1.16 true
        0.4467 0.007 0.7943 0.011 0.126 0.19 0.25 0.0 0.9943 7176.9 211.2;
    SPORT_SMALLSWIMMINGPOOL "sport_smallswimmingpool"
        1.0 0.7 0.3162 0.7943 0.8913 2.76 1.25 1.14 false
        0.631 0.02 0.7943 0.03 0.179 0.15 0.895 0.19 0.9943 5000.0 250.0;
    SPORT_LARGESWIMMINGPOOL "sport_largeswimmingpool"
        1.0 0.82 0.3162 0.7943 1.0 5.49 1.31 1.14 false
        0.4467 0.039 0.5012 0.049 0.222 0.55 1.159 0.21 0.9943 5000.0 250.0;
    SPORT_GYMNASIUM "sport_gymnasium" 1.0 0.81 0.3162 0.4467 0.8913 3.14 1.06 1.35 true
        0.3981 0.029 0.5623 0.045 0.146 0.14 0.25 0.0 0.9943 7176.9 211.2;
    SPORT_FULLSTADIUM "sport_fullstadium" 1.0 1.0 0.3162 0.0708 0.7943 5.25 0.17 0.8 true
        0.1 0.188 0.2818 0.038 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    SPORT_STADIUMTANNOY "sport_stadiumtannoy" 1.0 0.78 0.3162 0.5623 0.5012 2.53 0.88 0.68 true
        0.2818 0.23 0.5012 0.063 0.25 0.2 0.25 0.0 0.9943 5000.0 250.0;
    PREFAB_WORKSHOP "prefab_workshop" 0.4287 1.0 0.3162 0.1413 0.3981 0.76 1.0 1.0 false
        1.0 0.012 1.122 0.012 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    PREFAB_SCHOOLROOM "prefab_schoolroom" 0.4022 0.69 0.3162 0.631 0.5012 0.98 0.45 0.18 true
        1.4125 0.017 1.4125 0.015 0.095 0.14 0.25 0.0 0.9943 7176.9 211.2;
    PREFAB_PRACTISEROOM "prefab_practiseroom" 0.4022 0.87 0.3162 0.3981 0.5012 1.12 0.56 0.18 true
        1.2589 0.01 1.4125 0.011 0.095 0.14 0.25 0.0 0.9943 7176.9 211.2;
    PREFAB_OUTHOUSE "prefab_outhouse" 1.0 0.82 0.3162 0.1122 0.1585 1.38 0.38 0.35 false
        0.8913 0.024 0.631 0.044 0.121 0.17 0.25 0.0 0.9943 2854.4 107.5;
    PREFAB_CARAVAN "prefab_caravan" 1.0 1.0 0.3162 0.0891 0.1259 0.43 1.5 1.0 false
        1.0 0.012 1.9953 0.012 0.25 0.0 0.25 0.0 0.9943 5000.0 250.0;
    DOME_TOMB "dome_tomb" 1.0 0.79 0.3162 0.3548 0.2239 4.18 0.21 0.1 false
        0.3868 0.03 1.6788 0.022 0.177 0.19 0.25 0.0 0.9943 2854.4 20.0;
    PIPE_SMALL "pipe_small" 1.0 1.0 0.3162 0.3548 0.2239 5.04 0.1 0.1 true
        0.5012 0.032 2.5119 0.015 0.25 0.0 0.25 0.0 0.9943 2854.4 20.0;
    DOME_SAINTPAULS "dome_saintpauls" 1.0 0.87 0.3162 0.3548 0.2239 10.48 0.19 0.1 true
        0.1778 0.09 1.2589 0.042 0.25 0.12 0.25 0.0 0.9943 2854.4 20.0;
    PIPE_LONGTHIN "pipe_longthin" 0.256 0.91 0.3162 0.4467 0.2818 9.21 0.18 0.1 false
        0.7079 0.01 0.7079 0.022 0.25 0.0 0.25 0.0 0.9943 2854.4 20.0;
    PIPE_LARGE "pipe_large" 1.0 1.0 0.3162 0.3548 0.2239 8.45 0.1 0.1 true
        0.3981 0.046 1.5849 0.032 0.25 0.0 0.25 0.0 0.9943 2854.4 20.0;
    PIPE_RESONANT "pipe_resonant" 0.1373 0.91 0.3162 0.4467 0.2818 6.81 0.18 0.1 false
        0.7079 0.01 1.0 0.022 0.25 0.0 0.25 0.0 0.9943 2854.4 20.0;
    OUTDOORS_BACKYARD "outdoors_backyard" 1.0 0.45 0.3162 0.2512 0.5012 1.12 0.34 0.46 false
        0.4467 0.069 0.7079 0.023 0.218 0.34 0.25 0.0 0.9943 4399.1 242.9;
    OUTDOORS_ROLLINGPLAINS "outdoors_rollingplains" 1.0 0.0 0.3162 0.0112 0.631 2.13 0.21 0.46 false
        0.1778 0.3 0.4467 0.019 0.25 1.0 0.25 0.0 0.9943 4399.1 242.9;
    OUTDOORS_DEEPCANYON "outdoors_deepcanyon" 1.0 0.74 0.3162 0.1778 0.631 3.89 0.21 0.46 false
        0.3162 0.223 0.3548 0.019 0.25 1.0 0.25 0.0 0.9943 4399.1 242.9;
    OUTDOORS_CREEK "outdoors_creek" 1.0 0.35 0.3162 0.1778 0.5012 2.13 0.21 0.46 false
        0.3981 0.115 0.1995 0.031 0.218 0.34 0.25 0.0 0.9943 4399.1 242.9;
    OUTDOORS_VALLEY "outdoors_valley" 1.0 0.28 0.3162 0.0282 0.1585 2.88 0.26 0.35 false
        0.1413 0.263 0.3981 0.1 0.25 0.34 0.25 0.0 0.9943 2854.4 107.5;
    MOOD_HEAVEN "mood_heaven" 1.0 0.94 0.3162 0.7943 0.4467 5.04 1.12 0.56 true
        0.2427 0.02 1.2589 0.029 0.25 0.08 2.742 0.05 0.9977 5000.0 250.0;
    MOOD_HELL "mood_hell" 1.0 0.57 0.3162 0.3548 0.4467 3.57 0.49 2.0 false
        0.0 0.02 1.4125 0.03 0.11 0.04 2.109 0.52 0.9943 5000.0 139.5;
    MOOD_MEMORY "mood_memory" 1.0 0.85 0.3162 0.631 0.3548 4.06 0.82 0.56 false
        0.0398 0.0 1.122 0.0 0.25 0.0 0.474 0.45 0.9886 5000.0 250.0;
    DRIVING_COMMENTATOR "driving_commentator" 1.0 0.0 0.3162 0.5623 0.5012 2.42 0.88 0.68 true
        0.1995 0.093 0.2512 0.017 0.25 1.0 0.25 0.0 0.9886 5000.0 250.0;
    DRIVING_PITGARAGE "driving_pitgarage" 0.4287 0.59 0.3162 0.7079 0.5623 1.72 0.93 0.87 false
        0.5623 0.0 1.2589 0.016 0.25 0.11 0.25 0.0 0.9943 5000.0 250.0;
    DRIVING_INCAR_RACER "driving_incar_racer" 0.0832 0.8 0.3162 1.0 0.7943 0.17 2.0 0.41 true
        1.7783 0.007 0.7079 0.015 0.25 0.0 0.25 0.0 0.9943 10268.2 251.0;
    DRIVING_INCAR_SPORTS "driving_incar_sports" 0.0832 0.8 0.3162 0.631 1.0 0.17 0.75 0.41 true
        1.0 0.01 0.5623 0.0 0.25 0.0 0.25 0.0 0.9943 10268.2 251.0;
    DRIVING_INCAR_LUXURY "driving_incar_luxury" 0.256 1.0 0.3162 0.1 0.5012 0.13 0.41 0.46 true
        0.7943 0.01 1.5849 0.01 0.25 0.0 0.25 0.0 0.9943 10268.2 251.0;
    DRIVING_FULLGRANDSTAND "driving_fullgrandstand" 1.0 1.0 0.3162 0.2818 0.631 3.01 1.37 1.28 false
        0.3548 0.09 0.1778 0.049 0.25 0.0 0.25 0.0 0.9943 10420.2 250.0;
    DRIVING_EMPTYGRANDSTAND "driving_emptygrandstand" 1.0 1.0 0.3162 1.0 0.7943 4.62 1.75 1.4 false
        0.2082 0.09 0.2512 0.049 0.25 0.0 0.25 0.0 0.9943 10420.2 250.0;
    DRIVING_TUNNEL "driving_tunnel" 1.0 0.81 0.3162 0.3981 0.8913 3.42 0.94 1.31 true
        0.7079 0.051 0.7079 0.047 0.214 0.05 0.25 0.0 0.9943 5000.0 155.3;
    CITY_STREETS "city_streets" 1.0 0.78 0.3162 0.7079 0.8913 1.79 1.12 0.91 true
        0.2818 0.046 0.1995 0.028 0.25 0.2 0.25 0.0 0.9943 5000.0 250.0;
    CITY_SUBWAY "city_subway" 1.0 0.74 0.3162 0.7079 0.8913 3.01 1.23 0.91 true
        0.7079 0.046 1.2589 0.028 0.125 0.21 0.25 0.0 0.9943 5000.0 250.0;
    CITY_MUSEUM "city_museum" 1.0 0.82 0.3162 0.1778 0.1778 3.28 1.4 0.57 false
        0.2512 0.039 0.8913 0.034 0.13 0.17 0.25 0.0 0.9943 2854.4 107.5;
    CITY_LIBRARY "city_library" 1.0 0.82 0.3162 0.2818 0.0891 2.76 0.89 0.41 false
        0.3548 0.029 0.8913 0.02 0.13 0.17 0.25 0.0 0.9943 2854.4 107.5;
    CITY_UNDERPASS "city_underpass" 1.0 0.82 0.3162 0.4467 0.8913 3.57 1.12 0.91 true
        0.3981 0.059 0.8913 0.037 0.25 0.14 0.25 0.0 0.992 5000.0 250.0;
    CITY_ABANDONED "city_abandoned" 1.0 0.69 0.3162 0.7943 0.8913 3.28 1.17 0.91 true
        0.4467 0.044 0.2818 0.024 0.25 0.2 0.25 0.0 0.9966 5000.0 250.0;
    DUSTYROOM "dustyroom" 0.3645 0.56 0.3162 0.7943 0.7079 1.79 0.38 0.21 true
        0.5012 0.002 1.2589 0.006 0.202 0.05 0.25 0.0 0.9886 13046.0 163.3;
    CHAPEL "chapel" 1.0 0.84 0.3162 0.5623 1.0 4.62 0.64 1.23 true
        0.4467 0.032 0.7943 0.049 0.25 0.0 0.25 0.11 0.9943 5000.0 250.0;
    SMALLWATERROOM "smallwaterroom" 1.0 0.7 0.3162 0.4477 1.0 1.51 1.25 1.14 false
        0.8913 0.02 1.4125 0.03 0.179 0.15 0.895 0.19 0.992 5000.0 250.0;
}
