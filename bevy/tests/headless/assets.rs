//! Sounds that the asset server loads.

use std::{fs, path::Path, thread, time::Instant};

use aloud::replay::{Inspection, Replay};
use bevy_aloud::ClipSettings;
use bevy_asset::{AssetServer, LoadState};
use bevy_transform::components::Transform;

use super::*;

impl Game {
    fn load(&self, name: &str, (stream, mono): (bool, bool)) -> Handle<AudioClip> {
        let choose = move |it: &mut ClipSettings| (it.stream, it.mono) = (stream, mono);
        let server = self.app.world().resource::<AssetServer>();
        server.load_builder().with_settings(choose).load(name.to_owned())
    }

    /// Runs the game, but not its sound, until `clip` has loaded or failed to.
    fn await_load(&mut self, clip: &Handle<AudioClip>) -> LoadState {
        let began = Instant::now();
        loop {
            self.app.update();
            let state = self.app.world().resource::<AssetServer>().load_state(clip);
            if state.is_loaded() || state.is_failed() {
                return state;
            }
            assert!(began.elapsed() < Duration::from_secs(60), "it never loaded");
            thread::yield_now();
        }
    }
}

/// Saves a tone on the left alone.
fn save_stereo(name: &str) -> Take {
    let samples = tone(500.0, 5 * FRAME).into_iter().flat_map(|sample| [sample, 0.0]);
    let take = Take::new(Format::stereo(RATE), samples.collect());
    take.save(Path::new(ASSETS).join(name)).unwrap();
    take
}

#[test]
fn an_emitter_waits_for_its_file_and_plays_it_whole_whether_decoded_or_streamed() {
    let file = save_stereo("whole.wav");
    for stream in [false, true] {
        let mut game = Game::new();
        let clip = game.load("whole.wav", (stream, false));
        game.spawn(Emitter::new(clip.clone()));
        assert!(game.await_load(&clip).is_loaded());
        assert_eq!(game.run(5).samples(), file.samples());
        let clips = game.app.world().resource::<Assets<AudioClip>>();
        assert_eq!(clips.get(&clip).unwrap().buffer().is_none(), stream);
    }
}

#[test]
fn a_stereo_file_is_placed_with_or_without_mixing_it_down() {
    save_stereo("placed.wav");
    for mono in [false, true] {
        let mut game = Game::new();
        let clip = game.load("placed.wav", (false, mono));
        game.spawn((Emitter::new(clip.clone()).looping(), Transform::from_xyz(2.0, 0.0, 0.0)));
        game.await_load(&clip);
        assert!(game.listen().balance() > 0.5);
        let clips = game.app.world().resource::<Assets<AudioClip>>();
        let info = clips.get(&clip).and_then(AudioClip::buffer).unwrap().info().unwrap();
        assert_eq!(info.format().unwrap().channels(), if mono { 1 } else { 2 });
    }
}

#[test]
fn a_file_that_is_no_sound_fails_to_load_and_its_emitter_finishes() {
    let mut game = Game::new();
    fs::write(Path::new(ASSETS).join("text.ogg"), "version https://git-lfs.github.com").unwrap();
    for name in ["text.ogg", "missing.ogg"] {
        let clip = game.load(name, (false, false));
        let emitter = game.spawn(Emitter::new(clip.clone()).despawn_when_finished());
        let LoadState::Failed(error) = game.await_load(&clip) else { panic!("{name} loaded") };
        assert!(error.to_string().contains(name), "{error}");
        assert!(game.run(2).is_silent() && game.app.world().get_entity(emitter).is_err());
    }
}

#[test]
fn a_game_replays_bit_for_bit_and_its_recording_names_files_and_buses() {
    let (mut game, path) = (Game::new(), Path::new(ASSETS).join("game.aloud"));
    save_stereo("named.wav");
    game.device.record(&path).unwrap();
    let clip = game.load("named.wav", (false, true));
    game.await_load(&clip);
    let bus = game.spawn((AudioBus::default(), Name::new("effects")));
    let emitter = game.spawn((Emitter::new(clip), OnBus(bus), Transform::from_xyz(1.0, 0.0, 0.0)));
    let mut played = game.run(2);
    game.entity(emitter).insert(Transform::from_xyz(0.0, 0.0, -1.0));
    played.append(&game.run(4));
    game.device.stop_recording().unwrap();
    assert_eq!(Replay::open(&path).unwrap().segments().unwrap()[0].samples(), played.samples());
    let report = Inspection::of(&path).unwrap().to_string();
    assert!(report.contains("named.wav") && report.contains("effects"), "{report}");
}
