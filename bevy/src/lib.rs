//! 3D audio for [Bevy](https://bevy.org), through [aloud].
//!
//! Add the [`AloudPlugin`]. Then an [`Emitter`] plays an [`AudioClip`] from where its entity is, an
//! [`AudioListener`] hears it, and [`OnBus`] puts it under an [`AudioBus`]. For all else, the
//! [`SourceHandle`], the [`BusHandle`] and the [`Audio`] resource give aloud's own objects.

mod bus;
mod clip;
mod emitter;
mod listener;
mod motion;

pub use aloud;
use aloud::{Context, Device, Event, Events, Format, backend::NullBackend};
use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
pub use bus::{AudioBus, BusHandle, OnBus};
pub use clip::{AudioClip, ClipSettings};
pub use emitter::{Emitter, SoundFinished, SourceHandle};
pub use listener::AudioListener;
pub use motion::DopplerVelocity;

/// What most games need.
pub mod prelude {
    pub use crate::{
        AloudPlugin, Audio, AudioBus, AudioClip, AudioListener, BusHandle, Emitter, OnBus,
        SoundFinished, SourceHandle,
    };
}

/// Plays a game's sound. It comes after Bevy's `AssetPlugin`, and needs its `TimePlugin`.
///
/// By default it opens the system's output. If there is none it logs a warning, and the sound runs
/// on unheard.
#[derive(Debug, Default)]
pub struct AloudPlugin {
    device: Option<Device>,
}

impl AloudPlugin {
    /// Plays on a device of your own, such as an [offline](Device::offline) one in a test.
    pub fn with_device(device: Device) -> Self {
        Self { device: Some(device) }
    }
}

/// The systems that pass a frame's changes on to aloud. They run in `PostUpdate`, after the
/// transforms have been propagated.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AloudSystems;

/// The device, and the context that all emitters and listeners are in.
#[derive(Resource, Debug)]
pub struct Audio {
    context: Context,
}

impl Audio {
    /// For HRTF, the voice budget, recordings and the master bus.
    pub fn device(&self) -> &Device {
        self.context.device()
    }

    /// For effect slots, clocks, the distance model and the speed of sound.
    pub fn context(&self) -> &Context {
        &self.context
    }
}

/// Something that happened on the device, such as a beat or the loss of the output. The tag of an
/// emitter's source is its entity's [bits](Entity::to_bits).
#[derive(Message, Clone, Debug)]
pub struct AudioEvent(pub Event);

#[derive(Resource)]
struct DeviceEvents(Events);

impl Plugin for AloudPlugin {
    fn build(&self, app: &mut App) {
        let device = self.device.clone().unwrap_or_else(open_default);
        let context = device.create_context().expect("the device has room for a context");
        let systems = (
            (bus::create, bus::update, motion::track, follow_transforms).chain(),
            (emitter::change_buses, emitter::start).chain(),
        );
        app.init_asset::<AudioClip>()
            .register_asset_loader(clip::ClipLoader(device.clone()))
            .insert_resource(DeviceEvents(device.events()))
            .insert_resource(Audio { context })
            .add_message::<AudioEvent>()
            .add_observer(bus::forget)
            .add_observer(emitter::forget)
            .configure_sets(PostUpdate, AloudSystems.after(TransformSystems::Propagate))
            .add_systems(PreUpdate, (forward_events, emitter::finish))
            .add_systems(PostUpdate, systems.chain().in_set(AloudSystems));
    }
}

fn open_default() -> Device {
    let silent = |error| {
        log::warn!("there will be no sound: {error}");
        Device::with_backend(NullBackend::paced(Format::default()))
    };
    Device::open_default().or_else(silent).unwrap_or_else(|error| panic!("{error}"))
}

/// In one batch, so that a sound which is carried along with a listener never slips against it.
fn follow_transforms(
    audio: Res<Audio>,
    mut listeners: listener::Listeners,
    emitters: emitter::MovedEmitters,
) {
    let mut batch = None;
    let mut begin = || _ = batch.get_or_insert_with(|| audio.context.begin_batch());
    listeners.follow(&audio.context, &mut begin);
    emitter::follow(&emitters, &mut begin);
}

fn forward_events(mut events: ResMut<DeviceEvents>, mut messages: MessageWriter<AudioEvent>) {
    for event in &mut events.0 {
        if let Event::Fault(fault) = &event {
            log::error!("{fault}");
        }
        messages.write(AudioEvent(event));
    }
}

/// A system has no caller to give an error to.
fn or_log<T>(entity: Entity, result: aloud::Result<T>) -> Option<T> {
    result.inspect_err(|error| log::error!("entity {entity}: {error}")).ok()
}

/// The manual's examples are compiled.
#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Manual;
