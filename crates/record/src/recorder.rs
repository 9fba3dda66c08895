//! One recording under way, and the thread that writes it.

use std::{
    fs::{File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::*},
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

use aloud_core::{
    Error, Result,
    raw::internal::{Recording, RecordingHost},
    raw::{Engine, contain, spawn},
};
use parking_lot::{Condvar, Mutex};

use super::{
    Cause,
    diff::SceneDiffer,
    file,
    observer::{Event, EventReceiver, Observer, event_channel},
    printable,
    schema::{CallError, End, Item},
    write_queue::WriteQueue,
};

pub(crate) const TOO_SLOW: &str = "the disk did not keep up with the sound";
/// What a crash can lose.
const WRITE_EVERY: Duration = Duration::from_millis(10);
/// The bytes at which a stepped device wakes the writer, and at which it waits for it.
const BATCH: usize = 1 << 18;
const BACKLOG: usize = 1 << 21;
/// How long a real-time device waits for a writer that makes no progress, and that in frames.
const STALL_TIMEOUT: Duration = Duration::from_secs(5);
const STALL_TIMEOUT_FRAMES: u64 = 5 * 48_000;

/// What has happened to a recording, for whoever began it.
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
    host: RecordingHost,
    pub(crate) rendered: AtomicU64,
    /// The weight of the scenes that wait in the ring.
    pub(crate) retained: AtomicUsize,
    pub(crate) stepped: AtomicBool,
    over: AtomicBool,
    overrun: AtomicBool,
    /// When the writer last made progress: in milliseconds since `began`, and in frames rendered.
    last_progress: [AtomicU64; 2],
    began: Instant,
    /// Empty once the writer has ended.
    state: Mutex<Option<WriterState>>,
    /// Signalled when the writer has taken the queue, or ended.
    taken: Condvar,
    writer: OnceLock<Thread>,
    notify: Mutex<Option<Notify>>,
    failure: OnceLock<Error>,
}

struct WriterState {
    receiver: EventReceiver,
    differ: SceneDiffer,
    /// The size of the queue that the writer has taken.
    writing: usize,
    errors_left_out: u64,
}

/// Records `engine` to `path` from its next block on. `notify` is dropped when the recording ends.
pub fn record(
    engine: &Engine,
    path: &Path,
    notify: impl Fn(Notice) + Send + 'static,
) -> Result<()> {
    engine.start_recording(|host| {
        let (recorder, observer) = Recorder::start(path, host, Box::new(notify))?;
        Ok((recorder, Box::new(observer)))
    })
}

impl Recording for Recorder {
    fn path(&self) -> &Path {
        &self.path
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.over.load(Acquire)
    }

    fn note_error(&self, code: &str, message: &str) {
        let Some(state) = &mut *self.state.lock() else { return };
        if state.differ.out().own_size() > BACKLOG {
            state.errors_left_out += 1;
            return;
        }
        // The error belongs after all that has been rendered, if there is room for that.
        if state.differ.out().size() <= BACKLOG {
            self.encode_events(state);
        }
        let (code, message) = (printable(code), printable(message));
        state.differ.out().put(&Item::Error(CallError { code, message }));
    }

    fn finish(&self) -> Result<()> {
        self.over.store(true, Release);
        self.wake();
        let (mut state, asked) = (self.state.lock(), Instant::now());
        let own_thread = self.writer.get().is_some_and(|it| it.id() == thread::current().id());
        while state.is_some() && !own_thread {
            if !self.stepped.load(Relaxed) && self.idle().min(asked.elapsed()) > STALL_TIMEOUT {
                self.overrun();
                break;
            }
            self.taken.wait_for(&mut state, WRITE_EVERY);
        }
        drop(state);
        self.poll();
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn poll(&self) {
        if self.overrun.load(Relaxed) {
            self.fail(Cause::TooSlow.at(&self.path));
        }
    }
}

impl Recorder {
    fn start(path: &Path, host: RecordingHost, notify: Notify) -> Result<(Arc<Self>, Observer)> {
        if let Some(other) = host.recording_to {
            return Err(Cause::Twice(other).at(path));
        }
        let file = create(path).map_err(|cause| cause.at(path))?;
        let (sender, receiver) = event_channel();
        let recorder = Arc::new(Self {
            path: path.to_owned(),
            host,
            rendered: 0.into(),
            retained: 0.into(),
            stepped: false.into(),
            over: false.into(),
            overrun: false.into(),
            last_progress: Default::default(),
            began: Instant::now(),
            state: Mutex::new(Some(WriterState {
                receiver,
                differ: SceneDiffer::default(),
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
        Ok((recorder.clone(), Observer::new(recorder, sender)))
    }

    /// Encodes the events on a stepped device's thread, and waits if the writer is far behind.
    pub(crate) fn catch_up(&self) {
        let mut guard = self.state.lock();
        let Some(state) = &mut *guard else { return };
        self.encode_events(state);
        if state.differ.out().size() > BATCH {
            self.wake();
        }
        while guard.as_mut().is_some_and(|it| it.writing + it.differ.out().size() > BACKLOG) {
            self.wake();
            self.taken.wait(&mut guard);
        }
    }

    /// Both clocks must agree: a program may have been suspended, or render faster than real time.
    pub(crate) fn has_stalled(&self, frames: u64) -> bool {
        frames > self.last_progress[1].load(Relaxed) + STALL_TIMEOUT_FRAMES
            && self.idle() > STALL_TIMEOUT
    }

    /// Ends the recording from the audio thread.
    pub(crate) fn overrun(&self) {
        self.overrun.store(true, Relaxed);
        self.over.store(true, Release);
    }

    fn idle(&self) -> Duration {
        self.began
            .elapsed()
            .saturating_sub(Duration::from_millis(self.last_progress[0].load(Relaxed)))
    }

    fn note_progress(&self) {
        self.last_progress[0].store(self.began.elapsed().as_millis() as u64, Relaxed);
        self.last_progress[1].store(self.rendered.load(Relaxed), Relaxed);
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
            self.host.report_fault(error);
        }
    }

    fn encode_events(&self, WriterState { receiver, differ, .. }: &mut WriterState) {
        // Read first, so that all that these frames need is in the ring.
        let rendered = self.rendered.load(Acquire);
        for _ in 0..receiver.events.slots() {
            let Ok((frame, event)) = receiver.events.pop() else { break };
            differ.render_to(frame);
            match event {
                Event::Began(scene, checkpoint) => differ.begin(scene, &checkpoint),
                Event::Adopted { scene, weight } => {
                    differ.adopt(scene);
                    self.retained.fetch_sub(weight, Relaxed);
                }
                Event::CallbackData { stream, bytes, last } => {
                    differ.callback_data(stream, receiver.take_bytes(bytes), last);
                }
                Event::SoundChanged { sound, frame, bytes } => {
                    differ.sound_changed(sound, frame, receiver.take_bytes(bytes));
                }
                Event::Silence(frames, format) => differ.silence(frames, format),
            }
        }
        differ.render_to(rendered);
    }

    fn run(&self, file: File) {
        match contain("the recorder", || self.write(ProgressWriter(file, self))) {
            Ok(Ok(())) => self.poll(),
            Ok(Err(error)) => self.fail(Cause::Write(error).at(&self.path)),
            Err(panic) => self.fail(panic),
        }
        self.wait_for_block();
        *self.notify.lock() = None;
        let state = self.state.lock().take();
        self.taken.notify_all();
        // The ring outlives the recording, and must not keep scenes alive.
        if let Some(mut state) = state {
            while state.receiver.events.pop().is_ok() {}
        }
    }

    /// A stepped block may be waiting for the writer, and empties the ring itself.
    fn wait_for_block(&self) {
        if !self.stepped.load(Relaxed) {
            self.host.wait_for_block();
        }
    }

    fn write(&self, mut file: ProgressWriter) -> io::Result<()> {
        let (mut queue, mut sounded) = (WriteQueue::default(), false);
        file.write_all(&file::header())?;
        loop {
            let (last, mut guard) = (self.is_over(), self.state.lock());
            let Some(state) = &mut *guard else { return Ok(()) };
            self.encode_events(state);
            if last {
                state.differ.ensure_begun(self.host.format);
                let cause = if self.overrun.load(Relaxed) { TOO_SLOW } else { "" }.to_owned();
                let errors_left_out = state.errors_left_out;
                state.differ.out().put(&Item::End(End { cause, errors_left_out }));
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
            if last {
                return Ok(());
            }
            thread::park_timeout(WRITE_EVERY);
        }
    }
}

/// Shows that the writer is making progress while it writes something long.
struct ProgressWriter<'a>(File, &'a Recorder);

impl Write for ProgressWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(&bytes[..bytes.len().min(2 * BATCH)]).inspect(|_| self.1.note_progress())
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
