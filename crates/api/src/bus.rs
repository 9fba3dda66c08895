//! Buses: groups of sounds that are turned down, slowed, paused and stopped together.

mod processing;

use std::{fmt, sync::Arc, time::Duration};

use aloud_core::{
    BusId, Error, Result,
    raw::{BusSetting, BusSettings},
};

pub use processing::{Meter, Tap};

use crate::Device;

/// A group of [sources](crate::Source::set_bus) and [effect slots](crate::EffectSlot::set_bus),
/// from any contexts of one device. Buses form a tree below [`Device::master`], and what is on a
/// bus obeys that bus and all above it.
///
/// ```
/// # use aloud::{Device, Format};
/// # let (device, mut capture) = Device::offline(Format::default());
/// # let context = device.create_context()?;
/// # let bang = device.buffer(Format::mono(48_000), &[0.5f32; 4_800])?;
/// let game = device.master().child("game")?;
/// let shots = game.child("shots")?;
/// context.source().buffer(&bang).bus(&shots).play()?;
///
/// game.pause()?;
/// assert!(capture.render(48_000).is_silent());
/// game.resume()?;
/// assert!(!capture.render(4_800).is_silent());
/// # Ok::<(), aloud::Error>(())
/// ```
///
/// Changes never click. They belong to no context, so a [batch](crate::Context::batch) does not
/// hold them back.
///
/// Clones are the same bus. When the last is dropped, what is on the bus plays on under it.
#[derive(Clone)]
pub struct Bus(Arc<Named>);

struct Named {
    device: Device,
    id: BusId,
    parent: Option<Bus>,
}

impl Drop for Named {
    fn drop(&mut self) {
        if self.id != BusId::MASTER {
            let _ = self.device.engine().release_bus(self.id);
        }
    }
}

impl Device {
    /// The root of the tree of buses. Sources and effect slots are on it until they are given
    /// another.
    pub fn master(&self) -> Bus {
        Bus(Arc::new(Named { device: self.clone(), id: BusId::MASTER, parent: None }))
    }
}

impl Bus {
    /// The bus's name, if it belongs to `device`.
    pub(crate) fn id_on(&self, device: &Device) -> Result<BusId> {
        if self.0.device.is(device) { Ok(self.0.id) } else { Err(Error::foreign("bus", "device")) }
    }

    pub(crate) fn device(&self) -> &Device {
        &self.0.device
    }

    /// Makes a bus below this one, for one source to have to itself.
    pub(crate) fn child_for_source(&self) -> Result<Bus> {
        let device = self.0.device.clone();
        let id = device.engine().create_source_bus(self.0.id)?;
        Ok(Self(Arc::new(Named { device, id, parent: None })))
    }

    pub(crate) fn set(&self, setting: BusSetting) -> Result<()> {
        self.0.device.engine().set_bus(self.0.id, setting)
    }

    fn read(&self) -> Arc<BusSettings> {
        self.0.device.engine().buses().node(self.0.id).settings.clone()
    }

    /// Makes a new bus below this one. The name is a label for people, and need not be unique.
    pub fn child(&self, name: &str) -> Result<Bus> {
        let device = self.0.device.clone();
        let id = device.engine().create_bus(self.0.id, name)?;
        Ok(Self(Arc::new(Named { device, id, parent: Some(self.clone()) })))
    }

    /// The bus above. The master has none.
    pub fn parent(&self) -> Option<&Bus> {
        self.0.parent.as_ref()
    }

    /// The number that errors and recordings know this bus by.
    pub fn id(&self) -> BusId {
        self.0.id
    }

    /// The name that it was made with, or `master`.
    pub fn name(&self) -> String {
        self.read().name.to_string()
    }

    /// Scales all sound on the bus, from 0 to 10. Gains multiply down the tree, after a source's
    /// minimum and maximum gain.
    pub fn set_gain(&self, gain: f32) -> Result<()> {
        self.set(BusSetting::Gain(gain))
    }

    /// The bus's own gain, at first 1.
    pub fn gain(&self) -> f32 {
        self.read().gain
    }

    /// Scales the speed of all sources on the bus, from 0 to 10. Pitches multiply down the tree.
    /// Fades, scheduled starts and effects keep their pace.
    pub fn set_pitch(&self, pitch: f32) -> Result<()> {
        self.set(BusSetting::Pitch(pitch))
    }

    /// The bus's own pitch, at first 1.
    pub fn pitch(&self) -> f32 {
        self.read().pitch
    }

    /// Holds all that is on the bus or below it, and all that is played there meanwhile: sources,
    /// fades and tweens, clocks, the wait for a [scheduled command](crate::Source::schedule), and
    /// the tails of effects. Each source keeps its own [state](crate::Source::state).
    pub fn pause(&self) -> Result<()> {
        self.set(BusSetting::Paused(true))
    }

    /// Ends this bus's pause. A bus or a source that was paused by itself stays so.
    pub fn resume(&self) -> Result<()> {
        self.set(BusSetting::Paused(false))
    }

    /// Whether this bus itself is paused, whatever those above it are.
    pub fn is_paused(&self) -> bool {
        self.read().is_paused
    }

    /// [Fades out](crate::Source::fade_out) and stops every source on the bus or below it, whether
    /// or not it still has a handle. Those that are paused or have yet to start stop at once. The
    /// tails of effects ring on.
    pub fn stop_all(&self, fade: Duration) -> Result<()> {
        self.0.device.engine().stop_bus(self.0.id, fade)
    }
}

impl PartialEq for Bus {
    fn eq(&self, other: &Self) -> bool {
        self.0.device.is(&other.0.device) && self.0.id == other.0.id
    }
}

impl Eq for Bus {}

impl fmt::Debug for Bus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bus({}, {:?})", self.id(), self.name())
    }
}
