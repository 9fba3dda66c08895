//! What all the sources of a context share: the listener, the air and the rooms.

mod added_listeners;
mod listener;
mod slot;

pub use added_listeners::{AddedListeners, ListenerId};
pub(crate) use listener::Head;
pub use listener::{Listener, ListenerSetting};
pub use slot::{Slot, SlotSetting};

use crate::{
    AttenuationTable, DistanceModel, Error, Result, SlotId,
    error::within_limit,
    limits::MAX_SLOTS,
    model::range::Range,
    model::time::{TimeSetting, Timeline},
};

/// How sound travels in a context.
#[derive(Clone, Debug, PartialEq)]
pub struct Acoustics {
    /// The model for all sources, unless each has its own.
    pub distance_model: DistanceModel,
    /// Whether each source's own model counts instead.
    pub source_distance_models: bool,
    /// The curve of [`DistanceModel::Table`].
    pub table: Option<AttenuationTable>,
    /// Scales all velocities for the Doppler shift.
    pub doppler_factor: f32,
    /// Scales the speed of sound. OpenAL 1.0 programs set it.
    pub doppler_velocity: f32,
    /// In units a second.
    pub speed_of_sound: f32,
    /// Whether sources keep their state and place when the output is lost, rather than stop.
    pub holds_on_disconnect: bool,
    /// Whether a mono source obeys its routing. OpenAL's direct channels leave mono alone.
    pub routes_mono: bool,
    /// The effect slots, oldest first.
    pub slots: Vec<Slot>,
    /// The clocks, and the tweens of the listeners and the slots.
    pub timeline: Timeline,
    slots_issued: u32,
}

/// A change to [`Acoustics`].
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each sets the field of its name")]
pub enum ContextSetting {
    DistanceModel(DistanceModel),
    SourceDistanceModels(bool),
    Table(Option<AttenuationTable>),
    DopplerFactor(f32),
    DopplerVelocity(f32),
    SpeedOfSound(f32),
    HoldsOnDisconnect(bool),
    RoutesMono(bool),
    Slot(SlotId, SlotSetting),
    AddSlots(usize),
    RemoveSlots(Vec<SlotId>),
    Time(TimeSetting),
}

impl Default for Acoustics {
    fn default() -> Self {
        Self {
            distance_model: DistanceModel::default(),
            source_distance_models: false,
            table: None,
            doppler_factor: 1.0,
            doppler_velocity: 1.0,
            speed_of_sound: 343.3,
            holds_on_disconnect: false,
            routes_mono: true,
            slots: Vec::new(),
            timeline: Timeline::default(),
            slots_issued: 0,
        }
    }
}

impl Acoustics {
    /// The slot with this name.
    pub fn slot(&self, slot: SlotId) -> Result<&Slot> {
        self.slot_index(slot).map(|index| &self.slots[index])
    }

    pub(crate) fn slot_index(&self, slot: SlotId) -> Result<usize> {
        self.slots.iter().position(|it| it.id == slot).ok_or(Error::NoSuchSlot { slot })
    }

    /// The slots that the output of `slot` passes through, in order.
    pub(crate) fn targets_of<'a>(
        &'a self,
        slot: &Slot,
    ) -> impl Iterator<Item = &'a Slot> + use<'a> {
        let next = |slot: &Slot| self.slot(slot.target?).ok();
        std::iter::successors(next(slot), move |slot| next(slot))
    }

    /// Refuses the table model, for the context or a source, while there is no table.
    pub(crate) fn check_model(&self, model: DistanceModel) -> Result<DistanceModel> {
        match model {
            DistanceModel::Table if self.table.is_none() => Err(Error::NoTable),
            model => Ok(model),
        }
    }

    #[doc(hidden)]
    pub fn apply(&mut self, setting: ContextSetting) -> Result<()> {
        use ContextSetting as Set;
        match setting {
            Set::DistanceModel(model) => self.distance_model = self.check_model(model)?,
            Set::SourceDistanceModels(enabled) => self.source_distance_models = enabled,
            Set::Table(None) if self.distance_model == DistanceModel::Table => {
                return Err(Error::TableInUse);
            }
            Set::Table(table) => self.table = table,
            Set::DopplerFactor(factor) => {
                self.doppler_factor = Range::NOT_NEGATIVE.check("the Doppler factor", factor)?;
            }
            Set::DopplerVelocity(scale) => {
                self.doppler_velocity = Range::NOT_NEGATIVE.check("the Doppler velocity", scale)?;
            }
            Set::SpeedOfSound(speed) => {
                self.speed_of_sound = Range::POSITIVE.check("the speed of sound", speed)?;
            }
            Set::HoldsOnDisconnect(holds) => self.holds_on_disconnect = holds,
            Set::RoutesMono(routes) => self.routes_mono = routes,
            Set::Slot(id, setting) => {
                let index = self.slot_index(id)?;
                if let SlotSetting::Target(Some(target)) = setting
                    && (target == id || self.targets_of(self.slot(target)?).any(|it| it.id == id))
                {
                    return Err(Error::SlotLoop { slot: id, target });
                }
                let gain = matches!(setting, SlotSetting::Gain(_));
                let effect = matches!(setting, SlotSetting::Effect(_));
                self.slots[index].apply(setting)?;
                self.timeline.end_slot_tweens(id, gain, effect);
            }
            Set::AddSlots(count) => {
                let wanted = self.slots.len().saturating_add(count);
                within_limit("effect slots", wanted as u64, MAX_SLOTS as u64)?;
                for _ in 0..count {
                    self.slots_issued += 1;
                    self.slots.push(Slot::new(SlotId(self.slots_issued)));
                }
            }
            Set::RemoveSlots(ids) => {
                ids.iter().try_for_each(|&id| self.slot_index(id).map(drop))?;
                let staying = self.slots.iter().filter(|slot| !ids.contains(&slot.id));
                if let Some(slot) = staying.filter_map(|it| it.target).find(|it| ids.contains(it)) {
                    return Err(Error::SlotInUse { slot });
                }
                self.slots.retain(|slot| !ids.contains(&slot.id));
                ids.into_iter().for_each(|id| self.timeline.end_slot_tweens(id, true, true));
            }
            Set::Time(setting) => self.apply_time(setting)?,
        }
        Ok(())
    }
}
