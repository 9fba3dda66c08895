//! The `aloud` command.

mod demo;
mod devices;
mod inspect;
mod output;
mod play;
mod print;
mod replay;
mod wav_out;

use std::process::ExitCode;

use clap::{Parser, error::ErrorKind};

/// A failure's message is all that the user sees of it, so it names the cause.
type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// 3D audio for games: OpenAL rebuilt in Rust.
#[derive(Parser)]
#[command(name = "aloud", version)]
enum Command {
    /// Play a short scene that shows movement, Doppler, a table roll-off, HRTF and reverb
    Demo(demo::Demo),
    /// Play a sound file in 3D, or render it to a WAV file
    Play(Box<play::Play>),
    /// Play a recording again, or render it to a WAV file with exactly the samples that were played
    Replay(replay::Replay),
    /// Tell what played when in a recording, which errors were raised and where streams starved
    Inspect(inspect::Inspect),
    /// List the outputs and inputs
    Devices,
}

fn main() -> ExitCode {
    let outcome = match Command::try_parse() {
        Ok(Command::Demo(demo)) => demo.run(),
        Ok(Command::Play(play)) => play.run(),
        Ok(Command::Replay(replay)) => replay.run(),
        Ok(Command::Inspect(inspect)) => inspect.run(),
        Ok(Command::Devices) => devices::run(),
        Err(error) if error.use_stderr() => return explain(&error),
        Err(help) => {
            print::check(help.print());
            Ok(())
        }
    };
    outcome.and_then(|()| print::finish()).map_or_else(
        |error| {
            print::note(error);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Shows help as it is, and a mistake in the arguments as one line.
fn explain(error: &clap::Error) -> ExitCode {
    if error.kind() != ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        let text = error.to_string();
        let wanted = |part: &&str| !part.starts_with("Usage:") && !part.starts_with("For more");
        let parts = text.trim_start_matches("error: ").split("\n\n").filter(wanted);
        let parts = parts.map(|part| part.lines().map(str::trim).collect::<Vec<_>>().join(" "));
        print::note(parts.collect::<Vec<_>>().join("; "));
    } else {
        let _ = error.print();
    }
    ExitCode::from(error.exit_code() as u8)
}
