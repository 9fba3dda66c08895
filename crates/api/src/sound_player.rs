//! Plays sound definitions, and keeps each within its limits.

mod definition;
mod variation;

use std::{fmt, sync::Arc};

use aloud_core::{
    Result, SourceState,
    raw::{Command, Engine, WeakSource},
};
pub use definition::{SoundDefinition, Steal};
use parking_lot::Mutex;
use variation::{Chooser, Variation};

use crate::{Buffer, Source, SourceBuilder};

/// A [`SoundDefinition`] with its buffers, ready to play in any context of their device.
///
/// Clones are the same player, and share its limit on instances. Dropping it stops nothing.
#[derive(Clone)]
pub struct SoundPlayer(Arc<Shared>);

struct Shared {
    definition: SoundDefinition,
    buffers: Vec<Buffer>,
    state: Mutex<State>,
}

struct State {
    chooser: Chooser,
    /// Its sources that may still exist, the oldest first.
    sources: Vec<WeakSource>,
}

/// One of a player's sources that is playing or paused.
struct Instance {
    source: WeakSource,
    distance: f64,
}

impl SoundPlayer {
    /// Checks `definition`, and has `load` give the buffer for each variant's name. The same seed
    /// gives the same series of variants, gains and pitches on every platform.
    pub fn new(
        definition: &SoundDefinition,
        seed: u64,
        mut load: impl FnMut(&str) -> Result<Buffer>,
    ) -> Result<Self> {
        definition.check()?;
        let buffers: Vec<_> =
            definition.variants.iter().map(|name| load(name)).collect::<Result<_>>()?;
        for buffer in &buffers {
            buffer.id_on(buffers[0].device())?;
        }
        let state = State { chooser: Chooser::new(buffers.len(), seed), sources: Vec::new() };
        Ok(Self(Arc::new(Shared { definition: definition.clone(), buffers, state: state.into() })))
    }

    /// Plays a variant on the source that `source` describes. The random gain and pitch multiply
    /// the builder's.
    ///
    /// Gives `None` if the sound is too far away, or is at its limit with nothing to steal. Such a
    /// call, like a refused one, uses up no random choice.
    pub fn play(&self, source: SourceBuilder) -> Result<Option<Source>> {
        let Shared { definition, buffers, state } = &*self.0;
        let (context, params) = source.preview()?;
        buffers[0].id_on(context.device())?;
        let distance = context.read(|it| it.distance_to(&params));
        if definition.cull_distance.is_some_and(|limit| distance > limit.into()) {
            return Ok(None);
        }
        let mut state = state.lock();
        let Some(stolen) = make_room(definition, state.instances(self.engine()), distance) else {
            return Ok(None);
        };

        let mut chooser = state.chooser.clone();
        let Variation { variant, gain, pitch } = chooser.choose(definition);
        let source = source.buffer(&buffers[variant]).varied(&params, gain, pitch).play()?;
        state.chooser = chooser;
        state.sources.push(self.engine().weak_source(source.context().id(), source.id())?);
        for Instance { source, .. } in stolen {
            // It may have ended meanwhile.
            let _ = self.engine().command(source.context, &[source.id], Command::Stop);
        }
        Ok(Some(source))
    }

    /// How many of its sources are playing or paused, with or without a handle.
    pub fn instances(&self) -> usize {
        self.0.state.lock().instances(self.engine()).len()
    }

    /// What it plays.
    pub fn definition(&self) -> &SoundDefinition {
        &self.0.definition
    }

    fn engine(&self) -> &Engine {
        self.0.buffers[0].device().engine()
    }
}

impl State {
    /// Forgets the sources that are gone. A stopped one stays, as its handle may play it again.
    fn instances(&mut self, engine: &Engine) -> Vec<Instance> {
        let mut instances = Vec::new();
        self.sources.retain(|&source| {
            let found = engine.read_weak_source(source, |it, distance| {
                matches!(it.state(), SourceState::Playing | SourceState::Paused)
                    .then_some(Instance { source, distance })
            });
            found.map(|instance| instances.extend(instance)).is_some()
        });
        instances
    }
}

/// The instances that must stop for a new one at `distance`, or `None` if that may not play.
fn make_room(
    definition: &SoundDefinition,
    mut instances: Vec<Instance>,
    distance: f64,
) -> Option<Vec<Instance>> {
    if definition.steal == Steal::Furthest {
        instances.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    }
    let limit = definition.max_instances.unwrap_or(usize::MAX);
    instances.truncate((instances.len() + 1).saturating_sub(limit));
    let gives_way = |instance: &Instance| match definition.steal {
        Steal::Oldest => true,
        Steal::Furthest => instance.distance >= distance,
        Steal::Never => false,
    };
    instances.iter().all(gives_way).then_some(instances)
}

impl fmt::Debug for SoundPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SoundPlayer").field(self.definition()).finish()
    }
}
