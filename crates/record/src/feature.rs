//! What a file needs of its reader beyond the base of version 2.
//!
//! A reader skips records and fields that it does not know. So whatever would then sound wrong is a
//! feature: the writer declares it before its first use, and a reader that lacks it refuses.

use std::fmt;

use aloud_core::{effect::Effect, raw::internal::Property};

/// Defines a variant of [`Feature`] for each line, with its name in files.
macro_rules! features {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum Feature {
            /// A row of the table of source properties, at any value but its default.
            Source(Property),
            /// An effect, by its `AL_EFFECT_TYPE`.
            Effect(i32),
            $($variant,)*
        }

        const NAMED: &[Feature] = &[$(Feature::$variant,)*];

        impl fmt::Display for Feature {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    Self::Source(property) => write!(f, "source.{}", property.name()),
                    Self::Effect(al_type) => write!(f, "effect.{al_type}"),
                    $(Self::$variant => f.write_str($name),)*
                }
            }
        }
    };
}

// One line for each, such as `Uhj = "uhj",`. A name never changes.
features! {
    Ambisonics = "ambisonics",
    Uhj = "uhj",
    History = "history",
    Tweens = "tweens",
    Cues = "cues",
    Clocks = "clocks",
    Listeners = "listeners",
    SixSends = "six_sends",
    SlotTargets = "slot_targets",
    WritableSounds = "writable_sounds",
    Buses = "buses",
    Submixes = "submixes",
    SourceBuses = "source_buses",
    CustomEffects = "custom_effects",
}

/// Whether this release has the feature of that name.
pub(crate) fn is_known(name: &str) -> bool {
    let effect = name.strip_prefix("effect.").and_then(|it| Effect::of_type(it.parse().ok()?));
    let properties = Property::ALL.iter().map(|&property| Feature::Source(property));
    effect.is_some() || properties.chain(NAMED.iter().copied()).any(|it| it.to_string() == name)
}
