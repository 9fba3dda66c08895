//! The tweens of the effects on a bus or a source.

use super::{
    Envelope, Target, Tween,
    timeline::{effect_value, envelope_value},
};
use crate::{
    BusId, Error, Result,
    model::{
        bus::{BusSetting, BusSettings, BusTree, Insert, InsertKind},
        source::{PropertyType, PropertyValue},
    },
};

/// A parameter of one effect in a chain.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertParameter {
    Dry,
    Wet,
    /// One of a built-in effect's, by its number in EFX.
    Effect(i32),
}

impl Insert {
    /// Each of its parameters, in an order that its type decides.
    fn values(&self) -> Vec<(InsertParameter, PropertyValue)> {
        let mut values = vec![
            (InsertParameter::Dry, self.dry.to_value()),
            (InsertParameter::Wet, self.wet.to_value()),
        ];
        if let InsertKind::BuiltIn(effect, _) = &self.kind {
            let value = |id| Some((InsertParameter::Effect(id), envelope_value(effect.get(id)?)));
            values.extend(effect.parameters().iter().filter_map(|it| value(it.id)));
        }
        values
    }

    fn set(&mut self, parameter: InsertParameter, value: PropertyValue) {
        match (parameter, f32::from_value(value), &mut self.kind) {
            (InsertParameter::Dry, Some(gain), _) => self.dry = gain,
            (InsertParameter::Wet, Some(gain), _) => self.wet = gain,
            (InsertParameter::Effect(id), _, InsertKind::BuiltIn(effect, _)) => {
                let _ = effect.set(id, effect_value(value));
            }
            _ => {}
        }
    }
}

impl BusTree {
    /// A bus's effects, each with the `value` of each of its envelopes.
    pub(crate) fn inserts_with(
        &self,
        id: BusId,
        value: impl Fn(&Envelope) -> PropertyValue,
    ) -> impl Iterator<Item = Insert> {
        (0..).zip(&self.node(id).settings.inserts).map(move |(index, insert)| {
            let mut insert = insert.clone();
            for envelope in self.tweens.unfinished() {
                if let Target::Insert(bus, at, parameter) = envelope.target
                    && (bus, at) == (id, index)
                {
                    insert.set(parameter, value(envelope));
                }
            }
            insert
        })
    }

    /// A bus's effects, with the values that their tweens have reached.
    pub fn current_inserts(&self, id: BusId) -> Vec<Insert> {
        self.inserts_with(id, |it| self.tweens.current(it.target).unwrap_or(it.from)).collect()
    }

    pub(crate) fn tween_inserts(
        &mut self,
        id: BusId,
        to: Vec<Insert>,
        call: (u64, Tween),
    ) -> Result<()> {
        let before = self.get(id)?.settings.clone();
        let mut settings = BusSettings::clone(&before);
        settings.apply(BusSetting::Inserts(to.clone()))?;
        if settings.generation != before.generation {
            let same =
                before.inserts.iter().zip(&to).take_while(|(old, new)| old.continues_as(new));
            let expected = "that of the same type of effect in the present chain";
            return Err(Error::out_of_range(
                "the place of an effect to tween to",
                same.count() as f64,
                expected,
            ));
        }
        self.put(settings)?;
        for (index, (from, to)) in (0..).zip(before.inserts.iter().zip(&to)) {
            for ((parameter, from), (_, to)) in from.values().into_iter().zip(to.values()) {
                let target = Target::Insert(id, index, parameter);
                self.tweens = self.tweens.with_change(target, [from, to], call);
            }
        }
        Ok(())
    }
}
