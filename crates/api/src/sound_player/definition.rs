//! The description of a game's sound, as plain data.

use aloud_core::{Error, Result, raw::internal::Range};

/// How a sound such as a footstep varies and how much of it may play. It needs no device, and with
/// the `serde` feature it can be kept in a file. A [`SoundPlayer`](crate::SoundPlayer) plays it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundDefinition {
    /// The names of the recordings to choose from, such as paths. There must be at least one.
    pub variants: Vec<String>,
    /// A variant is not chosen again until this many others have been, or all the others.
    /// At first 1.
    pub avoid_repeats: usize,
    /// The least and the most random gain, in decibels from -120 to 60. At first both 0.
    pub gain_db: [f32; 2],
    /// The least and the most random pitch, in semitones from -60 to 60. At first both 0.
    pub pitch_semitones: [f32; 2],
    /// How many sources may play it or be paused in it at once: 1 or more, or at first any number.
    pub max_instances: Option<usize>,
    /// What gives way at that limit.
    pub steal: Steal,
    /// It is not started further from every listener than this, in units. At first there is no limit.
    pub cull_distance: Option<f32>,
}

/// Which instance of a sound is stopped to make room for a new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Steal {
    /// The one that was started first.
    #[default]
    Oldest,
    /// The one that is furthest from its nearest listener now, and among equals the oldest. A new one that
    /// is further still is not played.
    Furthest,
    /// None: the new one is not played.
    Never,
}

impl SoundDefinition {
    /// A sound with these variants, no random gain or pitch, and no limits.
    pub fn new(variants: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            variants: variants.into_iter().map(Into::into).collect(),
            avoid_repeats: 1,
            gain_db: [0.0; 2],
            pitch_semitones: [0.0; 2],
            max_instances: None,
            steal: Steal::default(),
            cull_distance: None,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let require = |holds: bool, what, value: f32, expected| {
            if holds { Ok(()) } else { Err(Error::out_of_range(what, value, expected)) }
        };
        require(!self.variants.is_empty(), "the sound's number of variants", 0.0, "1 or more")?;
        require(self.max_instances != Some(0), "the sound's max_instances", 0.0, "1 or more")?;
        for (what, [least, most], lowest, expected) in [
            ("the sound's gain_db", self.gain_db, -120.0, "from -120 to 60"),
            ("the sound's pitch_semitones", self.pitch_semitones, -60.0, "from -60 to 60"),
        ] {
            for end in [least, most] {
                require((lowest..=60.0).contains(&end), what, end, expected)?;
            }
            require(least <= most, what, most, "given with its lower end first")?;
        }
        let distance = self.cull_distance.unwrap_or(0.0);
        Range::NOT_NEGATIVE.check("the sound's cull_distance", distance).map(drop)
    }
}

#[cfg(feature = "serde")]
mod serialize {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::{SoundDefinition, Steal};

    /// What serde derives from, so that no definition is read without its check.
    #[derive(Serialize, Deserialize)]
    #[serde(remote = "SoundDefinition", rename = "SoundDefinition")]
    #[serde(default = "without_variants", deny_unknown_fields)]
    struct Mirror {
        variants: Vec<String>,
        avoid_repeats: usize,
        gain_db: [f32; 2],
        pitch_semitones: [f32; 2],
        max_instances: Option<usize>,
        steal: Steal,
        cull_distance: Option<f32>,
    }

    fn without_variants() -> SoundDefinition {
        SoundDefinition::new([""; 0])
    }

    impl Serialize for SoundDefinition {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Mirror::serialize(self, serializer)
        }
    }

    impl<'de> Deserialize<'de> for SoundDefinition {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let definition = Mirror::deserialize(deserializer)?;
            definition.check().map(|()| definition).map_err(D::Error::custom)
        }
    }
}
