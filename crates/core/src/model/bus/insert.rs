//! The entries in a chain of effects.

use crate::{
    Error, Format, Result,
    model::{
        effect::{CustomEffect, Effect, EffectFactory, Response},
        range::Range,
    },
};

/// One effect in the chain of a bus or a source. Its result is the effect's output at the wet gain,
/// plus the effect's input at the dry gain.
///
/// It is a description: each chain that it is put in runs an effect of its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Insert {
    #[doc(hidden)]
    pub kind: InsertKind,
    #[doc(hidden)]
    pub dry: f32,
    #[doc(hidden)]
    pub wet: f32,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum InsertKind {
    /// Only a convolution has a response.
    BuiltIn(Effect, Option<Response>),
    Custom(EffectFactory),
}

impl Insert {
    /// The effect's output alone, as suits an equalizer or a distortion. A reverb, echo or chorus
    /// gives none of its input back, and so wants [`with_dry`](Self::with_dry).
    ///
    /// `Buffer::convolution` makes the insert for a convolution.
    pub fn new(effect: impl Into<Effect>) -> Self {
        Self::of(InsertKind::BuiltIn(effect.into(), None))
    }

    /// An effect of your own. `make` is given the channels and the rate that it is to work on. It
    /// is called when the insert is put in a chain, and again whenever effects start from silence:
    /// when the output or its HRTF changes, or a recording begins. It may allocate, but must not
    /// call aloud.
    ///
    /// An effect that panics is left out from then on. Samples that are not finite become silence.
    /// Either is a fault of the device.
    ///
    /// Clones are the same effect, so a chain that is set again with one keeps its state.
    pub fn custom<E: CustomEffect>(make: impl Fn(Format) -> E + Send + Sync + 'static) -> Self {
        Self::of(InsertKind::Custom(EffectFactory::new(make)))
    }

    #[doc(hidden)]
    pub fn of(kind: InsertKind) -> Self {
        Self { kind, dry: 0.0, wet: 1.0 }
    }

    /// Lets the input pass beside the effect, at a gain from 0 to 1.
    #[must_use]
    pub fn with_dry(self, gain: f32) -> Self {
        Self { dry: gain, ..self }
    }

    /// Scales the effect's output, from 0 to 1.
    #[must_use]
    pub fn with_wet(self, gain: f32) -> Self {
        Self { wet: gain, ..self }
    }

    /// Its settings, unless it is a custom effect.
    pub fn effect(&self) -> Option<Effect> {
        match self.kind {
            InsertKind::BuiltIn(effect, _) => Some(effect),
            InsertKind::Custom(_) => None,
        }
    }

    /// The gain of the input beside the effect.
    pub fn dry(&self) -> f32 {
        self.dry
    }

    /// The gain of the effect's output.
    pub fn wet(&self) -> f32 {
        self.wet
    }

    /// Its `AL_EFFECT_TYPE`, which a custom effect lacks.
    pub(crate) fn al_type(&self) -> Option<i32> {
        match &self.kind {
            InsertKind::BuiltIn(effect, _) => Some(effect.al_type()),
            InsertKind::Custom(_) => None,
        }
    }

    /// Whether the memory that was made for this can go on as `next`.
    pub(crate) fn continues_as(&self, next: &Self) -> bool {
        match (&self.kind, &next.kind) {
            (InsertKind::BuiltIn(_, old), InsertKind::BuiltIn(_, new)) => {
                self.al_type() == next.al_type() && old == new
            }
            (old, new) => old == new,
        }
    }

    /// How many effects it counts as towards the limit.
    pub(super) fn memory_cost(&self) -> u64 {
        match &self.kind {
            InsertKind::BuiltIn(_, Some(response)) => 1 + response.memory_cost(),
            _ => 1,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        if let InsertKind::BuiltIn(effect, response) = &self.kind {
            let refuse = |expected| {
                Err(Error::out_of_range("the type of an insert", effect.al_type(), expected))
            };
            if effect.dedicated_channel().is_some() {
                return refuse("none of the dedicated effects, which need a slot");
            }
            if matches!(effect, Effect::Convolution(_)) != response.is_some() {
                return refuse("a convolution only if `Buffer::convolution` made it");
            }
            effect.check()?;
        }
        Range::UNIT.check_all("an effect's dry or wet gain", [self.dry, self.wet]).map(drop)
    }
}
