//! A game with no window, heard on an offline device.

mod assets;
mod buses;
mod emitters;
mod space;

use std::{f32::consts::TAU, time::Duration};

use aloud::{Capture, Device, Format, Take};
use bevy_aloud::prelude::*;
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::TransformPlugin;

const RATE: u32 = 48_000;
/// The frames of sound in one frame of the game, of which there are 50 a second.
const FRAME: usize = 960;
/// Where the asset server looks.
const ASSETS: &str = env!("CARGO_TARGET_TMPDIR");

struct Game {
    app: App,
    device: Device,
    capture: Capture,
}

impl Game {
    fn new() -> Self {
        let ((device, capture), mut app) = (Device::offline(Format::stereo(RATE)), App::new());
        let assets = AssetPlugin { file_path: ASSETS.into(), ..AssetPlugin::default() };
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, assets))
            .add_plugins(AloudPlugin::with_device(device.clone()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
        app.update();
        Self { app, device, capture }
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    /// A tenth of a second of a tone.
    fn note(&mut self, hz: f32) -> Handle<AudioClip> {
        let buffer = self.device.buffer(Format::mono(RATE), &tone(hz, 5 * FRAME)).unwrap();
        self.app.world_mut().resource_mut::<Assets<AudioClip>>().add(buffer)
    }

    fn drone(&mut self, hz: f32, bundle: impl Bundle) -> Entity {
        let emitter = Emitter::new(self.note(hz)).looping();
        self.spawn((emitter, bundle))
    }

    /// Runs frames of the game, and gives their sound.
    fn run(&mut self, frames: usize) -> Take {
        let mut take = self.capture.render(0);
        for _ in 0..frames {
            self.app.update();
            take.append(&self.capture.render(FRAME));
        }
        take
    }

    /// Lets changes settle, and gives the next tenth of a second.
    fn listen(&mut self) -> Take {
        self.run(2);
        self.run(5)
    }
}

fn tone(hz: f32, frames: usize) -> Vec<f32> {
    (0..frames).map(|frame| 0.25 * (TAU * hz * frame as f32 / RATE as f32).sin()).collect()
}

#[track_caller]
fn assert_near(got: f32, want: f32) {
    assert!((got - want).abs() <= 0.01 * want.abs(), "got {got}, want {want}");
}
