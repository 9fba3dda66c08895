//! Replaying a recording.

mod from_environment;

use std::{fmt, path::Path};

use aloud_backend_null::Take;
use aloud_core::{Format, Hrtf, Result};
use aloud_record::{Ending, Player};
pub(crate) use from_environment::record_from_environment;
pub use from_environment::{finish_recordings, numbered};

/// Renders a recording again, to exactly the samples that were played.
///
/// As an iterator it yields short takes in order, so a recording of any length needs little
/// memory. Damage ends it with an error, after all the sound that came before.
///
/// ```
/// use aloud::{Device, Format, replay::Replay};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("run.aloud");
/// let (device, mut capture) = Device::offline(Format::stereo(48_000));
/// device.record(&path)?;
/// let click = device.buffer(Format::mono(48_000), &[0.5_f32; 100])?;
/// let context = device.create_context()?;
/// context.source().buffer(&click).play()?;
/// let played = capture.render(1_000);
/// device.stop_recording()?;
///
/// let replayed = Replay::open(&path)?.segments()?;
/// assert_eq!(replayed[0].samples(), played.samples());
/// # Ok::<(), aloud::Error>(())
/// ```
pub struct Replay {
    player: Player,
    failed: bool,
}

impl Replay {
    /// Opens a file that [`Device::record`](crate::Device::record) or `ALOUD_RECORD` wrote.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is no recording, or needs a newer aloud.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let player = Player::open(path.as_ref(), crate::environment::isa()?)?;
        Ok(Self { player, failed: false })
    }

    /// As [`open`](Self::open), but renders the run in stereo through `hrtf`, whatever it was
    /// played on.
    pub fn open_with_hrtf(path: impl AsRef<Path>, hrtf: Hrtf) -> Result<Self> {
        let mut replay = Self::open(path)?;
        replay.player.use_headphones(hrtf);
        Ok(replay)
    }

    /// Renders all that is left: one take, and another after each change of format.
    pub fn segments(&mut self) -> Result<Vec<Take>> {
        let mut segments = Vec::<Take>::new();
        for take in self {
            match (take?, segments.last_mut()) {
                (take, Some(last)) if last.format() == take.format() => last.append(&take),
                (take, _) => segments.push(take),
            }
        }
        Ok(segments)
    }

    /// The output's format at the point that the replay has reached.
    pub fn format(&self) -> Format {
        self.player.format()
    }

    /// How the recording ends, once the replay has got there.
    pub fn ending(&self) -> Option<&Ending> {
        self.player.ending()
    }
}

impl Iterator for Replay {
    type Item = Result<Take>;

    fn next(&mut self) -> Option<Result<Take>> {
        let block = if self.failed { Ok(None) } else { self.player.next_block() }.transpose()?;
        self.failed = block.is_err();
        Some(block.map(|(format, samples)| Take::new(format, samples.to_vec())))
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("format", &self.format()).finish_non_exhaustive()
    }
}
