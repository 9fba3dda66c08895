//! `aloud replay`: plays a recording again, or renders it to WAV files.

use std::{
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use aloud::{
    Device, Format, Hrtf, Routing, Source, Spatialize, Take, Underrun,
    raw::numbered,
    replay::{self, Ending},
};

use crate::{Result, print, wav_out::WavOut};

/// The sound in one buffer of a live replay, and the buffers that are queued ahead.
const PIECE: Duration = Duration::from_millis(100);
const AHEAD: usize = 5;

#[derive(clap::Args)]
pub struct Replay {
    /// A recording, as ALOUD_RECORD=FILE makes of any program
    file: PathBuf,
    /// Write a float WAV file instead of playing. Each change of format begins another: F-2.wav
    #[arg(long, value_name = "F.wav")]
    out: Option<PathBuf>,
    /// Render the same run for headphones
    #[arg(long)]
    hrtf: bool,
}

impl Replay {
    pub fn run(self) -> Result {
        let mut replay = match self.hrtf {
            true => replay::Replay::open_with_hrtf(&self.file, Hrtf::built_in())?,
            false => replay::Replay::open(&self.file)?,
        };
        let length = match &self.out {
            Some(out) => write(&mut replay, out, &self.file)?,
            None => play(&mut replay, &self.file)?,
        };
        if let Some(ending) = replay.ending().filter(|it| **it != Ending::Complete) {
            let (file, seconds) = (self.file.display(), length.as_secs_f64());
            print::note(format_args!("{file} is {ending}; replayed its {seconds:.3} s"));
        }
        Ok(())
    }
}

/// No file is put in place unless the whole recording can be read.
fn write(replay: &mut replay::Replay, out: &Path, input: &Path) -> Result<Duration> {
    let mut files: Vec<(PathBuf, Format, WavOut)> = Vec::new();
    for take in replay.by_ref() {
        let take = take?;
        if files.last().is_none_or(|file| file.1 != take.format()) {
            if !files.is_empty() && out.exists() && !out.is_file() {
                Err("the recording changes its format, so it needs more than one WAV file")?;
            }
            let path = numbered(out, files.len() + 1);
            let wav = WavOut::create(&path, take.format(), &[input])?;
            files.push((path, take.format(), wav));
        }
        files.last_mut().map_or(Ok(()), |file| file.2.write(take.samples()))?;
    }
    if files.is_empty() {
        files.push((out.into(), replay.format(), WavOut::create(out, replay.format(), &[input])?));
    }
    let mut total = Duration::ZERO;
    for (path, format, wav) in files {
        let length = format.duration_of(wav.frames());
        total += length;
        wav.finish()?;
        // Anything else may be this program's own stdout.
        if path.is_file() {
            let (seconds, place) = (length.as_secs_f64(), std::path::absolute(&path)?);
            print::say(format_args!("Wrote {seconds:.2} s of {format} to {}", place.display()));
        }
    }
    Ok(total)
}

fn play(replay: &mut replay::Replay, input: &Path) -> Result<Duration> {
    for variable in ["ALOUD_RECORD", "ALOUD_CAPTURE_FILE"] {
        let output = std::env::var_os(variable).unwrap_or_default();
        if same_file::is_same_file(output, input).unwrap_or(false) {
            Err(format!("{variable} names the recording, and would overwrite it; unset it"))?;
        }
    }
    let device = Device::open_default()?;
    let source = device.create_context()?.source().underrun(Underrun::Wait);
    let source = source.spatialize(Spatialize::Never).routing(Routing::Direct).play()?;
    let (mut piece, mut total) = (Take::new(Format::default(), Vec::new()), Duration::ZERO);
    for take in replay {
        let take = take?;
        total += take.duration();
        if take.format() == piece.format() && piece.duration() < PIECE {
            piece.append(&take);
        } else {
            send(&source, &std::mem::replace(&mut piece, take))?;
        }
    }
    send(&source, &piece)?;
    drain(&source, 0)?;
    thread::sleep(device.stats().latency);
    Ok(total)
}

fn send(source: &Source, piece: &Take) -> Result {
    if piece.frames() > 0 {
        // A queue holds one format at a time.
        drain(source, if source.format() == Some(piece.format()) { AHEAD } else { 0 })?;
        source.queue(&source.context().device().buffer(piece.format(), piece.samples())?)?;
    }
    Ok(())
}

/// Waits until at most `left` buffers are still to be played.
fn drain(source: &Source, left: usize) -> Result {
    loop {
        source.unqueue(source.processed())?;
        source.context().device().take_fault().map_or(Ok(()), Err)?;
        if source.state() == aloud::SourceState::Stopped {
            Err("the output was lost")?;
        }
        if source.queued() <= left {
            return Ok(());
        }
        thread::sleep(PIECE / 10);
    }
}
