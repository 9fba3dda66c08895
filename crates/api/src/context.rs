//! Contexts: worlds with a listener and sources.

use std::{fmt, sync::Arc};

use aloud_core::{
    AttenuationTable, ContextId, DistanceModel, Error, Result,
    effect::Effect,
    raw::{ContextSetting, ContextView, Engine},
};

use crate::{Device, EffectSlot, Listener, SourceBuilder};

/// A world with a listener, or [several](Self::create_listener), and any number of sources.
///
/// Clones are the same context. It falls silent when the last handle to it, or to one of its
/// sources or effect slots, is dropped.
#[derive(Clone)]
pub struct Context(Arc<Named>);

struct Named {
    device: Device,
    id: ContextId,
}

impl Drop for Named {
    fn drop(&mut self) {
        self.device.engine().destroy_context(self.id);
    }
}

impl Context {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let id = device.engine().create_context()?;
        Ok(Self(Arc::new(Named { device: device.clone(), id })))
    }

    #[inline]
    pub(crate) fn engine(&self) -> &Engine {
        self.0.device.engine()
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(ContextView) -> T) -> T {
        self.engine().read_context(self.id(), read).expect("a handle keeps its context alive")
    }

    pub(crate) fn set(&self, setting: ContextSetting) -> Result<()> {
        self.engine().set_context(self.id(), setting).map(drop)
    }

    /// Refuses a `what` of another context.
    pub(crate) fn check_own(&self, other: &Self, what: &'static str) -> Result<()> {
        let foreign = Error::foreign(what, "context");
        if Arc::ptr_eq(&self.0, &other.0) { Ok(()) } else { Err(foreign) }
    }

    /// The number that events know this context by.
    #[inline]
    pub fn id(&self) -> ContextId {
        self.0.id
    }

    /// The device that it plays on.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// Begins to describe a new source.
    pub fn source(&self) -> SourceBuilder {
        SourceBuilder::new(self)
    }

    /// Where this world is heard from: its first listener.
    pub fn listener(&self) -> Listener {
        Listener::first(self)
    }

    /// Makes a slot that runs `effect` on whatever sources [send](crate::Source::set_send) to it.
    pub fn create_effect_slot(&self, effect: impl Into<Effect>) -> Result<EffectSlot> {
        EffectSlot::new(self, effect.into())
    }

    /// Chooses how gain falls with distance. [`DistanceModel::Table`] needs a table first.
    pub fn set_distance_model(&self, model: DistanceModel) -> Result<()> {
        self.set(ContextSetting::DistanceModel(model))
    }

    /// The distance model, at first [`DistanceModel::InverseClamped`].
    pub fn distance_model(&self) -> DistanceModel {
        self.read(|it| it.acoustics.distance_model)
    }

    /// Sets the curve of [`DistanceModel::Table`], also while it is heard. `None` deletes it, which
    /// is refused while the context or a source has that model.
    pub fn set_attenuation_table(&self, table: Option<&AttenuationTable>) -> Result<()> {
        self.set(ContextSetting::Table(table.cloned()))
    }

    /// The context's attenuation table.
    pub fn attenuation_table(&self) -> Option<AttenuationTable> {
        self.read(|it| it.acoustics.table.clone())
    }

    /// Lets each source's [own model](crate::Source::set_distance_model) count instead of the context's.
    pub fn set_source_distance_models(&self, enabled: bool) -> Result<()> {
        self.set(ContextSetting::SourceDistanceModels(enabled))
    }

    /// Whether each source's own model counts.
    pub fn has_source_distance_models(&self) -> bool {
        self.read(|it| it.acoustics.source_distance_models)
    }

    /// Has sources keep their state and place when the output is [lost](crate::Connection::Lost),
    /// and go on from there with the next backend. By default they stop.
    pub fn set_hold_on_disconnect(&self, hold: bool) -> Result<()> {
        self.set(ContextSetting::HoldsOnDisconnect(hold))
    }

    /// Whether sources are held when the output is lost.
    pub fn holds_on_disconnect(&self) -> bool {
        self.read(|it| it.acoustics.holds_on_disconnect)
    }

    /// Exaggerates the Doppler shift, or with 0 turns it off.
    pub fn set_doppler_factor(&self, factor: f32) -> Result<()> {
        self.set(ContextSetting::DopplerFactor(factor))
    }

    /// The Doppler factor, at first 1.
    pub fn doppler_factor(&self) -> f32 {
        self.read(|it| it.acoustics.doppler_factor)
    }

    /// Sets the speed of sound for the Doppler shift, in units a second.
    pub fn set_speed_of_sound(&self, speed: f32) -> Result<()> {
        self.set(ContextSetting::SpeedOfSound(speed))
    }

    /// The speed of sound, at first 343.3.
    pub fn speed_of_sound(&self) -> f32 {
        self.read(|it| it.acoustics.speed_of_sound)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Context({})", self.id())
    }
}
