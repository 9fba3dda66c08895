//! The entities that make sound.

use std::{fmt, ops::Deref, sync::Arc};

use aloud::{Result, Source, SourceBuilder, SourceState, Spatialize};
use bevy_asset::{AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;

use crate::{
    Audio, AudioClip, BusHandle, OnBus, bus,
    motion::{Motion, Pose},
    or_log,
};

type Setup = dyn Fn(SourceBuilder) -> SourceBuilder + Send + Sync;

/// Plays a clip as soon as that has loaded: from its entity if that has a `GlobalTransform`, and
/// otherwise from no place, as suits music.
///
/// Inserting another plays that. When it is replaced, removed or despawned, the old sound does what
/// its [`OnDrop`](aloud::OnDrop) says: by default a loop stops, and any other plays out.
#[derive(Component, Clone)]
#[component(immutable)]
#[require(Motion)]
pub struct Emitter {
    clip: Handle<AudioClip>,
    setups: Vec<Arc<Setup>>,
    despawns: bool,
}

impl Emitter {
    /// Plays `clip` once.
    pub fn new(clip: Handle<AudioClip>) -> Self {
        Self { clip, setups: Vec::new(), despawns: false }
    }

    /// Repeats the clip.
    #[must_use]
    pub fn looping(self) -> Self {
        self.with(|source| source.looping(true))
    }

    /// Despawns the entity once its sound has [finished](SoundFinished).
    #[must_use]
    pub fn despawn_when_finished(self) -> Self {
        Self { despawns: true, ..self }
    }

    /// Sets anything else that a source can begin with, such as its gain, cone or effects.
    #[must_use]
    pub fn with(
        mut self,
        setup: impl Fn(SourceBuilder) -> SourceBuilder + Send + Sync + 'static,
    ) -> Self {
        self.setups.push(Arc::new(setup));
        self
    }

    /// What it plays.
    pub fn clip(&self) -> &Handle<AudioClip> {
        &self.clip
    }
}

impl fmt::Debug for Emitter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Emitter").field("clip", &self.clip).finish_non_exhaustive()
    }
}

/// aloud's source for an [`Emitter`], to pause, seek, fade or measure it. The entity has it from
/// the end of the frame in which the sound started.
#[derive(Component, Debug)]
pub struct SourceHandle(Source);

impl Deref for SourceHandle {
    type Target = Source;

    fn deref(&self) -> &Source {
        &self.0
    }
}

/// An emitter's sound has ended or was stopped. One that could not start, which is logged, finishes
/// too, so nothing waits for ever.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct SoundFinished {
    /// The emitter.
    pub entity: Entity,
}

/// The emitter has started, or has failed to.
#[derive(Component)]
pub(crate) struct Started {
    has_finished: bool,
}

pub(crate) type MovedEmitters<'w, 's> =
    Query<'w, 's, (Entity, &'static SourceHandle, &'static Motion), Changed<Motion>>;

/// Calls `before_change` before it changes anything.
pub(crate) fn follow(emitters: &MovedEmitters, before_change: &mut impl FnMut()) {
    let place = |source: &Source, pose: Pose| -> Result<()> {
        source.set_position(pose.position)?;
        source.set_velocity(pose.velocity())?;
        source.set_direction(pose.forward)
    };
    for (entity, source, motion) in emitters {
        // One that began with no place stays so.
        if let Some(pose) = motion.0.filter(|_| !source.is_relative()) {
            before_change();
            or_log(entity, place(source, pose));
        }
    }
}

pub(crate) fn start(
    waiting: Query<(Entity, &Emitter, &Motion, Option<&OnBus>), Without<Started>>,
    buses: Query<&BusHandle>,
    (clips, server): (Res<Assets<AudioClip>>, Res<AssetServer>),
    audio: Res<Audio>,
    mut commands: Commands,
) {
    // The layers of a piece of music must start on one frame.
    let mut batch = None;
    for (entity, emitter, motion, on_bus) in &waiting {
        let clip = clips.get(&emitter.clip);
        if clip.is_none() && !server.load_state(&emitter.clip).is_failed() {
            continue;
        }
        batch.get_or_insert_with(|| audio.context().begin_batch());
        let play = |clip: &AudioClip| {
            let mut source = clip.on(audio.context().source()).tag(entity.to_bits());
            if let Some(&OnBus(on)) = on_bus {
                source = source.bus(bus::find(&buses, entity, on)?);
            }
            source = match motion.0 {
                Some(pose) => {
                    let source = source.spatialize(Spatialize::Always).position(pose.position);
                    source.velocity(pose.velocity()).direction(pose.forward)
                }
                None => source.relative(true),
            };
            or_log(entity, emitter.setups.iter().fold(source, |source, set| set(source)).play())
        };
        // The asset server has logged why a clip did not load.
        if let Some(source) = clip.and_then(play) {
            commands.entity(entity).insert(SourceHandle(source));
        }
        commands.entity(entity).insert(Started { has_finished: false });
    }
}

pub(crate) fn change_buses(
    changed: Query<(Entity, &SourceHandle, &OnBus), Changed<OnBus>>,
    mut removed: RemovedComponents<OnBus>,
    on_none: Query<&SourceHandle, Without<OnBus>>,
    buses: Query<&BusHandle>,
    audio: Res<Audio>,
) {
    for (entity, source, &OnBus(on)) in &changed {
        if let Some(bus) = bus::find(&buses, entity, on) {
            or_log(entity, source.set_bus(bus));
        }
    }
    for entity in removed.read() {
        if let Ok(source) = on_none.get(entity) {
            or_log(entity, source.set_bus(&audio.device().master()));
        }
    }
}

pub(crate) fn finish(
    mut emitters: Query<(Entity, &Emitter, Option<&SourceHandle>, &mut Started)>,
    mut commands: Commands,
) {
    for (entity, emitter, source, mut started) in &mut emitters {
        let is_over = source.is_none_or(|source| source.state() == SourceState::Stopped);
        if !std::mem::replace(&mut started.has_finished, is_over) && is_over {
            commands.trigger(SoundFinished { entity });
            if emitter.despawns {
                commands.entity(entity).queue_silenced(despawn_unless_replaced);
            }
        }
    }
}

/// An observer of [`SoundFinished`] may have given it another emitter.
fn despawn_unless_replaced(entity: EntityWorldMut) {
    if entity.contains::<Started>() {
        entity.despawn();
    }
}

pub(crate) fn forget(gone: On<Discard, Emitter>, mut commands: Commands) {
    commands.entity(gone.entity).try_remove::<(SourceHandle, Started)>();
}
