//! Making a recording, and replaying it.

mod from_environment;
mod notes;

use std::{fmt, io::Write, path::Path, sync::Arc, time::Duration};

use aloud_backend_null::Take;
use aloud_core::{Format, Hrtf, Result};
use aloud_record::{Ending, History, Player};
pub(crate) use from_environment::record_from_environment;
pub use from_environment::{finish_recordings, finish_recordings_alone, numbered};

use crate::Device;

impl Device {
    /// As [`record`](Self::record), to anything else. Another thread writes and flushes as the sound
    /// goes, and has dropped `writer` when [`stop_recording`](Self::stop_recording) returns. On
    /// the web it is written between blocks.
    pub fn record_to(&self, writer: impl Write + Send + 'static) -> Result<()> {
        aloud_record::record_to(self.engine(), writer)
    }

    /// Keeps the last `length` of sound in memory from the next block on, until the [`History`] is
    /// dropped. It does not change the sound, and may run beside a [recording](Self::record).
    ///
    /// Once that much has been played, it saves a recording of that length and up to about a second
    /// more, or less if that would take over 256 MiB beside the sounds. The recording replays to
    /// exactly the samples that were played, from its first frame.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use aloud::{Device, Format, replay::Inspection};
    ///
    /// let (device, mut capture) = Device::offline(Format::stereo(48_000));
    /// let history = device.keep_history(Duration::from_secs(30))?;
    /// capture.render(4_800);
    /// device.mark("the player reports a bug");
    ///
    /// let mut report = Vec::new();
    /// history.save_to(&mut report)?;
    /// assert_eq!(Inspection::from_bytes(report)?.markers()[0].time, Duration::from_millis(100));
    /// # Ok::<(), aloud::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `length` is zero or more than 10 minutes, or the device keeps a history already.
    pub fn keep_history(&self, length: Duration) -> Result<History> {
        History::start(self.engine(), length, Box::new(self.clone()))
    }
}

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
    /// Opens a file that [`Device::record`], [`History::save`] or `ALOUD_RECORD` wrote.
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
        Ok(Self::open(path)?.through(hrtf))
    }

    /// As [`open`](Self::open), for a file's content.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self> {
        let player = Player::from_bytes(bytes.into(), crate::environment::isa()?)?;
        Ok(Self { player, failed: false })
    }

    /// As [`open_with_hrtf`](Self::open_with_hrtf), for a file's content.
    pub fn from_bytes_with_hrtf(bytes: impl Into<Arc<[u8]>>, hrtf: Hrtf) -> Result<Self> {
        Ok(Self::from_bytes(bytes)?.through(hrtf))
    }

    fn through(mut self, hrtf: Hrtf) -> Self {
        self.player.use_headphones(hrtf);
        self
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
