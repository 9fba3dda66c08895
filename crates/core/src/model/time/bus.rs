//! The tweens of a device's buses.

use super::{Target, Tween};
use crate::{
    BusId, Result,
    model::{
        bus::{BusSetting, BusSettings, BusTree},
        source::PropertyType,
    },
};

/// A continuous parameter of a bus.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BusProperty {
    Gain,
    Pitch,
    LowPass,
    HighPass,
}

impl BusProperty {
    /// Its value on a new bus. A filter that is off counts as one at the end of hearing.
    pub fn unset(self) -> f32 {
        match self {
            Self::Gain | Self::Pitch => 1.0,
            Self::LowPass => 20_000.0,
            Self::HighPass => 20.0,
        }
    }

    fn get(self, bus: &BusSettings) -> f32 {
        match self {
            Self::Gain => bus.gain,
            Self::Pitch => bus.pitch,
            Self::LowPass => bus.low_pass.unwrap_or(self.unset()),
            Self::HighPass => bus.high_pass.unwrap_or(self.unset()),
        }
    }

    pub fn setting(self, value: f32) -> BusSetting {
        match self {
            Self::Gain => BusSetting::Gain(value),
            Self::Pitch => BusSetting::Pitch(value),
            Self::LowPass => BusSetting::LowPass(Some(value)),
            Self::HighPass => BusSetting::HighPass(Some(value)),
        }
    }
}

impl BusSetting {
    /// Picks the parameters that it sets, if it is given to the bus that they belong to.
    pub(crate) fn parameters(&self) -> fn(Target) -> bool {
        match self {
            Self::Gain(_) => |it| matches!(it, Target::Bus(_, BusProperty::Gain)),
            Self::Pitch(_) => |it| matches!(it, Target::Bus(_, BusProperty::Pitch)),
            Self::LowPass(_) => |it| matches!(it, Target::Bus(_, BusProperty::LowPass)),
            Self::HighPass(_) => |it| matches!(it, Target::Bus(_, BusProperty::HighPass)),
            Self::Inserts(_) => |it| matches!(it, Target::Insert(..)),
            _ => |_| false,
        }
    }
}

impl BusTree {
    /// The value that a parameter of a bus has reached.
    pub fn current(&self, id: BusId, property: BusProperty) -> f32 {
        let tweened = self.tweens.current(Target::Bus(id, property)).and_then(f32::from_value);
        tweened.unwrap_or(property.get(&self.node(id).settings))
    }

    pub(crate) fn tween(
        &mut self,
        id: BusId,
        (property, to): (BusProperty, f32),
        call: (u64, Tween),
    ) -> Result<()> {
        let mut settings = BusSettings::clone(&self.get(id)?.settings);
        let ends = [property.get(&settings), to].map(f32::to_value);
        settings.apply(property.setting(to))?;
        self.put(settings)?;
        self.tweens = self.tweens.with(Target::Bus(id, property), ends, call);
        Ok(())
    }

    /// Ends the tweens of those parameters of a bus that `ends` picks.
    pub(crate) fn end_tweens(&mut self, bus: BusId, ends: impl Fn(Target) -> bool) {
        self.tweens.end(|target| {
            matches!(target, Target::Bus(id, _) | Target::Insert(id, ..) if id == bus)
                && ends(target)
        });
    }
}
