//! Where a recording goes, and the step that writes it there.

use std::{
    fs::{File, TryLockError},
    io::{self, Write},
    mem,
    path::Path,
    sync::atomic::Ordering::Relaxed,
};

use super::{BATCH, Notice, Recorder, TOO_SLOW};
use crate::{
    Cause, file,
    schema::{End, Item},
    write_queue::WriteQueue,
};

pub(super) type Output = Box<dyn Write + Send>;

/// An output, and how far it has got.
pub(super) struct Writer {
    output: Output,
    queue: WriteQueue,
    has_header: bool,
    has_sounded: bool,
}

impl Writer {
    pub fn new(output: Output) -> Self {
        Self { output, queue: WriteQueue::default(), has_header: false, has_sounded: false }
    }
}

impl Recorder {
    /// Writes all records so far, and the end if `is_last`.
    pub(super) fn write(&self, writer: &mut Writer, is_last: bool) -> io::Result<()> {
        let Writer { output, queue, has_header, has_sounded } = writer;
        let mut file = ProgressWriter(output, self);
        if !mem::replace(has_header, true) {
            file.write_all(&file::header())?;
        }
        let mut guard = self.state.lock();
        let Some(state) = &mut *guard else { return Ok(()) };
        self.encode_events(state);
        if is_last {
            state.differ.ensure_begun(self.host.format);
            let cause = if self.overrun.load(Relaxed) { TOO_SLOW } else { "" }.to_owned();
            state.differ.out().put(&Item::End(End { cause, ..state.left_out }));
        }
        mem::swap(state.differ.out(), queue);
        state.writing = queue.size();
        let first_sound = state.differ.has_played && !mem::replace(has_sounded, true);
        drop(guard);
        self.taken.notify_all();
        if first_sound {
            self.tell(Notice::FirstSound);
        }
        self.note_progress();
        queue.write_to(&mut file)?;
        file.flush()
    }
}

/// Shows that the writer is making progress while it writes something long.
struct ProgressWriter<'a>(&'a mut Output, &'a Recorder);

impl Write for ProgressWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(&bytes[..bytes.len().min(2 * BATCH)]).inspect(|_| self.1.note_progress())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Empties the file only once it is known that nobody else is recording to it.
pub(crate) fn create(path: &Path) -> Result<File, Cause> {
    let file = File::options().write(true).create(true).truncate(false).open(path);
    let file = file.map_err(Cause::Create)?;
    if file.metadata().map_err(Cause::Create)?.is_file() {
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Cause::Taken);
        }
        file.set_len(0).map_err(Cause::Create)?;
    }
    Ok(file)
}
