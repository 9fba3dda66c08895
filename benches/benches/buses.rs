//! What buses add to the cost of 256 voices. It fails if eight that only group them add more than
//! 15%. Those that are summed apart are shown beside them.
//!
//! A stepped device does all its work on the calling thread, whose CPU time is taken. The scenes
//! take turns, and the quickest round of each counts, so other work on the machine matters little.

mod common;

use std::{process::ExitCode, time::Duration};

use aloud::{Bus, Capture, Device, Hrtf, Source};
use common::{BLOCK, playing};
use cpu_time::ThreadTime;

const VOICES: usize = 256;
const ROUNDS: usize = 60;
const BLOCKS: u32 = 40;
/// The most that eight buses may cost, where no bus costs 1.
const TARGET: f64 = 1.15;

/// What the game does.
#[derive(Clone, Copy, PartialEq)]
enum Game {
    Still,
    /// Every source moves before every block.
    Moving,
    MovingOnHeadphones,
}

/// A way to group the voices, and whether it is held to the target.
type Grouping = (&'static str, bool, fn(&Device, &[Source]));

const GROUPINGS: [Grouping; 5] = [
    ("No buses", false, |_, _| {}),
    ("Eight buses", true, |device, sources| spread(device, sources, |_| {})),
    ("Eight buses with a meter", false, |device, sources| {
        spread(device, sources, |bus| drop(bus.meter().unwrap()));
    }),
    ("Eight buses with a low-pass", false, |device, sources| {
        spread(device, sources, |bus| bus.set_low_pass(Some(2_000.0)).unwrap());
    }),
    ("16 sources with their own low-pass", false, |_, sources| {
        sources.iter().step_by(16).for_each(|it| it.set_low_pass(Some(2_000.0)).unwrap());
    }),
];

/// Deals the sources out to eight buses in turn, so that no two neighbours share one.
fn spread(device: &Device, sources: &[Source], prepare: fn(&Bus)) {
    let buses = [(); 8].map(|()| device.master().child("bus").unwrap());
    for bus in &buses {
        bus.set_gain(0.5).unwrap();
        prepare(bus);
    }
    sources.iter().zip(buses.iter().cycle()).for_each(|(source, bus)| source.set_bus(bus).unwrap());
}

struct Scene {
    capture: Capture,
    sources: Vec<Source>,
    /// For one block, in the quickest round.
    least: Duration,
}

impl Scene {
    fn new(game: Game, group: fn(&Device, &[Source])) -> Self {
        let (device, capture, sources) = playing(VOICES);
        device.set_hrtf((game == Game::MovingOnHeadphones).then(Hrtf::built_in));
        group(&device, &sources);
        Self { capture, sources, least: Duration::MAX }
    }

    fn run_round(&mut self, game: Game) {
        let (mut block, began) = ([0.0; 2 * BLOCK], ThreadTime::now());
        for _ in 0..BLOCKS {
            for source in self.sources.iter().filter(|_| game != Game::Still) {
                // About half a degree round the listener.
                let [x, y, z] = source.position();
                source.set_position([0.99995 * x - 0.01 * z, y, 0.99995 * z + 0.01 * x]).unwrap();
            }
            self.capture.render_into(&mut block);
        }
        self.least = self.least.min(began.elapsed() / BLOCKS);
        assert!(block.iter().any(|&sample| sample != 0.0), "the scene is silent");
    }
}

fn main() -> ExitCode {
    let columns = [Game::Still, Game::Moving, Game::MovingOnHeadphones].map(|game| {
        let mut scenes = GROUPINGS.map(|(.., group)| Scene::new(game, group));
        (0..ROUNDS).for_each(|_| scenes.iter_mut().for_each(|scene| scene.run_round(game)));
        scenes.map(|scene| scene.least.as_secs_f64() * 1e6)
    });
    println!(
        "| {VOICES} voices, µs a block | Still | Moving | Moving, with HRTF |\n|---|--:|--:|--:|"
    );
    let mut is_met = true;
    for (row, (name, has_target, _)) in GROUPINGS.into_iter().enumerate() {
        print!("| {name} |");
        for times in columns {
            let ratio = times[row] / times[0];
            is_met &= !has_target || ratio <= TARGET;
            match row {
                0 => print!(" {:.0} |", times[row]),
                _ => print!(" {:.0} ({:+.0}%) |", times[row], 100.0 * (ratio - 1.0)),
            }
        }
        println!();
    }
    if !is_met {
        eprintln!("eight buses cost more than {TARGET} times as much as none");
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
