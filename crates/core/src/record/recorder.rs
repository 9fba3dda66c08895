//! One recording under way, and the thread that writes it.

use std::{
    fs::{File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock, Weak,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::*},
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};

use super::{
    Cause, Tap, file,
    outbox::Outbox,
    printable,
    schema::{End, Item, Refusal},
    scribe::Scribe,
    tap::{Drain, Event, rings},
};
use crate::{Error, Result, backend::RenderShared, control::engine::spawn, error::contain};

pub(super) const TOO_SLOW: &str = "the disk did not keep up with the sound";
/// What a crash can lose.
const WRITE_EVERY: Duration = Duration::from_millis(10);
/// The bytes at which a stepped device wakes the writer, and at which it waits for it.
const BATCH: usize = 1 << 18;
const BACKLOG: usize = 1 << 21;
/// How long a real-time device bears with a writer that gets nowhere, and that in frames.
const PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE_FRAMES: u64 = 5 * 48_000;

/// News of a recording, for whoever began it.
#[derive(Clone, Copy, Debug)]
pub enum Notice<'a> {
    /// A source has played for the first time.
    FirstSound,
    /// The recording has ended early.
    Failed(&'a Error),
}

type Notify = Box<dyn Fn(Notice) + Send>;

pub(crate) struct Recorder {
    path: PathBuf,
    shared: Weak<RenderShared>,
    pub(super) rendered: AtomicU64,
    /// The weight of the scenes that wait in the ring.
    pub(super) pinned: AtomicUsize,
    pub(super) stepped: AtomicBool,
    over: AtomicBool,
    overrun: AtomicBool,
    /// When the writer last got somewhere: in milliseconds since `began`, and in frames rendered.
    pulse: [AtomicU64; 2],
    began: Instant,
    /// Empty once the writer has ended.
    desk: Mutex<Option<Desk>>,
    /// Signalled when the writer has taken the outbox, or ended.
    taken: Condvar,
    writer: OnceLock<Thread>,
    notify: Mutex<Option<Notify>>,
    failure: OnceLock<Error>,
}

struct Desk {
    drain: Drain,
    scribe: Scribe,
    /// The size of the outbox that the writer has taken.
    writing: usize,
    errors_left_out: u64,
}

impl Recorder {
    pub fn start(
        path: &Path,
        shared: &Arc<RenderShared>,
        notify: Notify,
    ) -> Result<(Arc<Self>, Box<Tap>)> {
        let (file, (rings, drain)) = (create(path).map_err(|cause| cause.at(path))?, rings());
        let recorder = Arc::new(Self {
            path: path.to_owned(),
            shared: Arc::downgrade(shared),
            rendered: 0.into(),
            pinned: 0.into(),
            stepped: false.into(),
            over: false.into(),
            overrun: false.into(),
            pulse: Default::default(),
            began: Instant::now(),
            desk: Mutex::new(Some(Desk {
                drain,
                scribe: Scribe::default(),
                writing: 0,
                errors_left_out: 0,
            })),
            taken: Condvar::new(),
            writer: OnceLock::new(),
            notify: Mutex::new(Some(notify)),
            failure: OnceLock::new(),
        });
        let shared = recorder.clone();
        let writer = spawn("aloud-record", move || shared.run(file))?;
        recorder.writer.get_or_init(|| writer.thread().clone());
        Ok((recorder.clone(), Box::new(Tap::new(recorder, rings))))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.over.load(Acquire)
    }

    pub fn note_error(&self, code: &str, message: String) {
        let Some(desk) = &mut *self.desk.lock() else { return };
        if desk.scribe.out().own_size() > BACKLOG {
            desk.errors_left_out += 1;
            return;
        }
        // The error belongs after all that has been rendered, if there is room for that.
        if desk.scribe.out().size() <= BACKLOG {
            self.transcribe(desk);
        }
        let (code, message) = (printable(code), printable(&message));
        desk.scribe.out().put(&Item::Error(Refusal { code, message }));
    }

    /// Ends the recording, and waits until it is written.
    pub fn finish(&self) -> Result<()> {
        self.over.store(true, Release);
        self.wake();
        let (mut desk, asked) = (self.desk.lock(), Instant::now());
        let own_thread = self.writer.get().is_some_and(|it| it.id() == thread::current().id());
        while desk.is_some() && !own_thread {
            if !self.stepped.load(Relaxed) && self.idle().min(asked.elapsed()) > PATIENCE {
                self.overrun();
                break;
            }
            self.taken.wait_for(&mut desk, WRITE_EVERY);
        }
        drop(desk);
        self.report_overrun();
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Does the scribe's work on a stepped device's thread, and waits if the writer is far behind.
    pub(super) fn catch_up(&self) {
        let mut guard = self.desk.lock();
        let Some(desk) = &mut *guard else { return };
        self.transcribe(desk);
        if desk.scribe.out().size() > BATCH {
            self.wake();
        }
        while guard.as_mut().is_some_and(|it| it.writing + it.scribe.out().size() > BACKLOG) {
            self.wake();
            self.taken.wait(&mut guard);
        }
    }

    /// Both clocks must agree: a program may have been suspended, or render faster than real time.
    pub(super) fn has_stalled(&self, frames: u64) -> bool {
        frames > self.pulse[1].load(Relaxed) + PATIENCE_FRAMES && self.idle() > PATIENCE
    }

    /// Ends the recording from the audio thread.
    pub(super) fn overrun(&self) {
        self.overrun.store(true, Relaxed);
        self.over.store(true, Release);
    }

    pub fn report_overrun(&self) {
        if self.overrun.load(Relaxed) {
            self.fail(Cause::TooSlow.at(&self.path));
        }
    }

    fn idle(&self) -> Duration {
        self.began.elapsed().saturating_sub(Duration::from_millis(self.pulse[0].load(Relaxed)))
    }

    fn beat(&self) {
        self.pulse[0].store(self.began.elapsed().as_millis() as u64, Relaxed);
        self.pulse[1].store(self.rendered.load(Relaxed), Relaxed);
    }

    fn wake(&self) {
        self.writer.get().inspect(|writer| writer.unpark());
    }

    fn tell(&self, notice: Notice) {
        self.notify.lock().as_ref().inspect(|notify| notify(notice));
    }

    fn fail(&self, error: Error) {
        self.over.store(true, Release);
        if self.failure.set(error.clone()).is_ok() {
            self.tell(Notice::Failed(&error));
            self.shared.upgrade().inspect(|shared| shared.event_bus.report_fault(error));
        }
    }

    fn transcribe(&self, Desk { drain, scribe, .. }: &mut Desk) {
        // Read first, so that all that these frames need is in the ring.
        let rendered = self.rendered.load(Acquire);
        for _ in 0..drain.events.slots() {
            let Ok((frame, event)) = drain.events.pop() else { break };
            scribe.render_to(frame);
            match event {
                Event::Began(scene, checkpoint) => scribe.begin(scene, &checkpoint),
                Event::Adopted { scene, weight } => {
                    scribe.adopt(scene);
                    self.pinned.fetch_sub(weight, Relaxed);
                }
                Event::Fed { feed, bytes, last } => {
                    let Ok(chunk) = drain.bytes.read_chunk(bytes) else { continue };
                    scribe.fed(feed, <[&[u8]; 2]>::from(chunk.as_slices()).concat(), last);
                    chunk.commit_all();
                }
                Event::Silence(frames, format) => scribe.silence(frames, format),
            }
        }
        scribe.render_to(rendered);
    }

    fn run(&self, file: File) {
        match contain("the recorder", || self.write(Pulsing(file, self))) {
            Ok(Ok(())) => self.report_overrun(),
            Ok(Err(error)) => self.fail(Cause::Write(error).at(&self.path)),
            Err(panic) => self.fail(panic),
        }
        self.wait_for_block();
        *self.notify.lock() = None;
        let desk = self.desk.lock().take();
        self.taken.notify_all();
        // The ring outlives the recording, and must not keep scenes alive.
        if let Some(mut desk) = desk {
            while desk.drain.events.pop().is_ok() {}
        }
    }

    /// A stepped block may be waiting for the writer, and empties the ring itself.
    fn wait_for_block(&self) {
        if let Some(shared) = self.shared.upgrade().filter(|_| !self.stepped.load(Relaxed)) {
            shared.block_fence.wait_for_block();
        }
    }

    fn write(&self, mut file: Pulsing) -> io::Result<()> {
        let (mut outbox, mut sounded) = (Outbox::default(), false);
        file.write_all(&file::header())?;
        loop {
            let (last, mut guard) = (self.is_over(), self.desk.lock());
            let Some(desk) = &mut *guard else { return Ok(()) };
            self.transcribe(desk);
            if last {
                let cause = if self.overrun.load(Relaxed) { TOO_SLOW } else { "" }.to_owned();
                let errors_left_out = desk.errors_left_out;
                desk.scribe.out().put(&Item::End(End { cause, errors_left_out }));
            }
            std::mem::swap(desk.scribe.out(), &mut outbox);
            desk.writing = outbox.size();
            let first_sound = desk.scribe.has_sounded && !std::mem::replace(&mut sounded, true);
            drop(guard);
            self.taken.notify_all();
            if first_sound {
                self.tell(Notice::FirstSound);
            }
            self.beat();
            outbox.write_to(&mut file)?;
            if last {
                return Ok(());
            }
            thread::park_timeout(WRITE_EVERY);
        }
    }
}

/// Shows that the writer is getting somewhere while it writes something long.
struct Pulsing<'a>(File, &'a Recorder);

impl Write for Pulsing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(&bytes[..bytes.len().min(2 * BATCH)]).inspect(|_| self.1.beat())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Empties the file only once it is known that nobody else is recording to it.
fn create(path: &Path) -> Result<File, Cause> {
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
