//! Two OpenAL libraries side by side: `versus OURS PEER [SCENE...]`.
//!
//! Each run is a new process that renders 48 kHz stereo through `ALC_SOFT_loopback`, and costs the
//! CPU time of all its threads. The libraries take turns. A cost is the median of its runs, and a
//! speed-up the median ratio of neighbouring runs, which cancels drift in the machine's speed.

mod calls;
mod openal;
mod run;
mod scenes;

use std::{
    env,
    process::{Command, ExitCode},
};

use scenes::{SCENES, Scene, Work};

const ROUNDS: usize = 15;
/// The most that the two libraries' levels may differ by, in dB.
const LEVEL_TOLERANCE: f64 = 1.5;
/// The same with HRTF, where each has its own set, and aloud's is meant to be the louder.
const HRTF_LEVEL_TOLERANCE: f64 = 3.0;
const CHILD: &str = "--run";

/// A run's cost in nanoseconds, and the mean power of what it rendered.
fn run(library: &str, scene: &Scene) -> Result<(f64, f64), String> {
    let mut child = Command::new(env::current_exe().map_err(|error| error.to_string())?);
    let output = child.args([CHILD, library, scene.name]).env("ALSOFT_DRIVERS", "null").output();
    let output = output.map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&output.stdout);
    match text.split_whitespace().map(str::parse).collect::<Result<Vec<_>, _>>().as_deref() {
        Ok(&[cost, power]) => Ok((cost, power)),
        _ => Err(format!("{library}: {}", String::from_utf8_lossy(&output.stderr).trim())),
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn compare(ours: &str, peer: &str, scene: &Scene) -> Result<String, String> {
    let mut costs = Vec::new();
    for round in 0..ROUNDS {
        let (a, b) = match round % 2 {
            0 => (run(ours, scene)?, run(peer, scene)?),
            _ => run(peer, scene).and_then(|b| Ok((run(ours, scene)?, b)))?,
        };
        let decibels = 10.0 * (a.1 / b.1).log10();
        let tolerance = if scene.hrtf { HRTF_LEVEL_TOLERANCE } else { LEVEL_TOLERANCE };
        if matches!(scene.work, Work::Mixing) && decibels.abs() > tolerance {
            return Err(format!("the levels differ by {decibels:+.1} dB"));
        }
        costs.push((a.0, b.0));
    }
    let column = |value: fn(&(f64, f64)) -> f64| median(costs.iter().map(value).collect());
    let unit = if matches!(scene.work, Work::Mixing) { "ns/voice-frame" } else { "ns/call" };
    let (ours, peer, ratio) = (column(|it| it.0), column(|it| it.1), column(|it| it.1 / it.0));
    Ok(format!("{ours:>9.3} {peer:>9.3}  {unit:<15} {ratio:>6.2}"))
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).filter(|it| it != "--bench").collect();
    let named = |name: &str| SCENES.iter().find(|scene| scene.name == name);
    match arguments.as_slice() {
        [flag, library, name] if flag == CHILD => {
            let (cost, power) = run::measure(library, named(name).expect("a known scene"));
            println!("{cost} {power}");
            ExitCode::SUCCESS
        }
        [ours, peer, only @ ..] if only.iter().all(|name| named(name).is_some()) => {
            println!("{:<12} {:>9} {:>9}  {:<15} speed-up", "scene", "aloud", "peer", "unit");
            let mut status = ExitCode::SUCCESS;
            for scene in
                SCENES.iter().filter(|it| only.is_empty() || only.contains(&it.name.into()))
            {
                let row = compare(ours, peer, scene).inspect_err(|_| status = ExitCode::FAILURE);
                println!(
                    "{:<12} {}",
                    scene.name,
                    row.unwrap_or_else(|cause| format!("failed: {cause}"))
                );
            }
            status
        }
        _ => {
            let names: Vec<_> = SCENES.iter().map(|scene| scene.name).collect();
            println!("run by `make bench`, or: versus OURS PEER [{}]", names.join(" "));
            ExitCode::from(u8::from(!arguments.is_empty()))
        }
    }
}
