//! Buses as entities.

use std::ops::Deref;

use aloud::{Bus, Ducking, Insert};
use bevy_ecs::{entity::EntityHashMap, prelude::*};

use crate::{Audio, or_log};

/// A group of sounds that are turned down, slowed, paused and filtered together. Its entity's
/// `Name` is what recordings show, and its [`OnBus`] is its parent.
///
/// Only the fields that change are passed on, so a tween through the [`BusHandle`] runs on. What is
/// on a bus that is despawned plays on under it.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct AudioBus {
    /// See [`Bus::set_gain`].
    pub gain: f32,
    /// See [`Bus::set_pitch`].
    pub pitch: f32,
    /// See [`Bus::pause`].
    pub paused: bool,
    /// See [`Bus::set_effects`].
    pub effects: Vec<Insert>,
    /// See [`Bus::set_low_pass`].
    pub low_pass: Option<f32>,
    /// See [`Bus::set_high_pass`].
    pub high_pass: Option<f32>,
    /// Another bus's entity, and how that turns this one down. See [`Bus::set_ducking`].
    pub ducking: Option<(Entity, Ducking)>,
}

impl Default for AudioBus {
    fn default() -> Self {
        let (paused, effects, low_pass, high_pass, ducking) = Default::default();
        Self { gain: 1.0, pitch: 1.0, paused, effects, low_pass, high_pass, ducking }
    }
}

/// Puts an emitter on the [`AudioBus`] of an entity, or a bus below it, in place of the master. An
/// emitter follows changes of this, and a bus keeps the parent that it was made with.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct OnBus(#[entities] pub Entity);

/// aloud's bus for an [`AudioBus`], for meters, taps, tweens, clocks and effect slots. The entity
/// has it from the end of the frame in which it got the other.
#[derive(Component, Clone, Debug)]
pub struct BusHandle(Bus);

impl Deref for BusHandle {
    type Target = Bus;

    fn deref(&self) -> &Bus {
        &self.0
    }
}

/// What has been passed on. A bus that could not be made has this too, so it is reported once.
#[derive(Component, Default)]
pub(crate) struct Applied(AudioBus);

/// Finds the bus of an entity, or logs that `user` names one which has none.
pub(crate) fn find<'a>(buses: &'a Query<&BusHandle>, user: Entity, bus: Entity) -> Option<&'a Bus> {
    let found = buses.get(bus).ok().map(Deref::deref);
    if found.is_none() {
        log::error!("entity {user}: entity {bus} is no audio bus");
    }
    found
}

type NewBus<'a> = (Entity, Option<&'a Name>, Option<&'a OnBus>);

pub(crate) fn create(
    new: Query<NewBus, (With<AudioBus>, Without<Applied>)>,
    buses: Query<&BusHandle>,
    audio: Res<Audio>,
    mut commands: Commands,
) {
    let (mut waiting, mut made) = (Vec::from_iter(&new), EntityHashMap::<Bus>::default());
    let parent_of = |made: &EntityHashMap<Bus>, (_, _, above): NewBus| match above {
        Some(OnBus(above)) => made.get(above).or(buses.get(*above).ok().map(|it| &it.0)).cloned(),
        None => Some(audio.device().master()),
    };
    // A parent may be spawned after its child.
    while let Some((index, parent)) =
        waiting.iter().enumerate().find_map(|(index, &bus)| Some((index, parent_of(&made, bus)?)))
    {
        let (entity, name, _) = waiting.remove(index);
        if let Some(bus) = or_log(entity, parent.child(name.map_or("bus", Name::as_str))) {
            commands.entity(entity).insert(BusHandle(bus.clone()));
            made.insert(entity, bus);
        }
    }
    for (entity, ..) in waiting {
        log::error!("entity {entity}: its `OnBus` does not lead up through buses to the master");
    }
    for (entity, ..) in &new {
        commands.entity(entity).insert(Applied::default());
    }
}

pub(crate) fn update(
    mut changed: Query<(Entity, &AudioBus, &BusHandle, &mut Applied), Changed<AudioBus>>,
    moved: Query<(Entity, Ref<BusHandle>), Changed<OnBus>>,
    buses: Query<&BusHandle>,
) {
    for (entity, _) in moved.iter().filter(|(_, bus)| !bus.is_added()) {
        log::error!("entity {entity}: a bus keeps the parent that it was made with");
    }
    for (entity, new, bus, mut applied) in &mut changed {
        let old = std::mem::replace(&mut applied.0, new.clone());
        let duck = || match new.ducking {
            Some((key, how)) => {
                find(&buses, entity, key).map_or(Ok(()), |it| bus.set_ducking(it, how))
            }
            None => bus.clear_ducking(),
        };
        let results = [
            (old.gain != new.gain).then(|| bus.set_gain(new.gain)),
            (old.pitch != new.pitch).then(|| bus.set_pitch(new.pitch)),
            (old.paused != new.paused).then(|| if new.paused { bus.pause() } else { bus.resume() }),
            (old.effects != new.effects).then(|| bus.set_effects(&new.effects)),
            (old.low_pass != new.low_pass).then(|| bus.set_low_pass(new.low_pass)),
            (old.high_pass != new.high_pass).then(|| bus.set_high_pass(new.high_pass)),
            (old.ducking != new.ducking).then(duck),
        ];
        results.into_iter().flatten().for_each(|result| _ = or_log(entity, result));
    }
}

pub(crate) fn forget(removed: On<Remove, AudioBus>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(BusHandle, Applied)>();
}
