//! Where a recording goes, and the loop that writes it there.

use std::{
    fs::{File, TryLockError},
    io::{self, Write},
    path::Path,
    sync::atomic::Ordering::Relaxed,
    thread,
};

use aloud_core::raw::internal::Recording;

use super::{BATCH, Notice, Recorder, TOO_SLOW, WRITE_EVERY};
use crate::{
    Cause, file,
    schema::{End, Item},
    write_queue::WriteQueue,
};

pub(super) type Output = Box<dyn Write + Send>;

impl Recorder {
    pub(super) fn write(&self, output: Output) -> io::Result<()> {
        let mut file = ProgressWriter(output, self);
        let (mut queue, mut sounded) = (WriteQueue::default(), false);
        file.write_all(&file::header())?;
        loop {
            let (last, mut guard) = (self.is_over(), self.state.lock());
            let Some(state) = &mut *guard else { return Ok(()) };
            self.encode_events(state);
            if last {
                state.differ.ensure_begun(self.host.format);
                let cause = if self.overrun.load(Relaxed) { TOO_SLOW } else { "" }.to_owned();
                state.differ.out().put(&Item::End(End { cause, ..state.left_out }));
            }
            std::mem::swap(state.differ.out(), &mut queue);
            state.writing = queue.size();
            let first_sound = state.differ.has_played && !std::mem::replace(&mut sounded, true);
            drop(guard);
            self.taken.notify_all();
            if first_sound {
                self.tell(Notice::FirstSound);
            }
            self.note_progress();
            queue.write_to(&mut file)?;
            file.flush()?;
            if last {
                return Ok(());
            }
            thread::park_timeout(WRITE_EVERY);
        }
    }
}

/// Shows that the writer is making progress while it writes something long.
struct ProgressWriter<'a>(Output, &'a Recorder);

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
