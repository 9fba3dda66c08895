//! One recording or history under way, and the steps that write or keep it: on a thread of its own,
//! or on the web after each block.

mod events;
mod output;

use std::{
    io::{self, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock, Weak,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::*},
    },
    thread::{self, Thread},
    time::Duration,
};

use aloud_core::{
    Error, Result,
    raw::internal::{Recording, RecordingHost},
    raw::{Engine, HAS_THREADS, Stopwatch, contain, spawn},
};
pub(crate) use output::create;
use output::{Output, Writer};
use parking_lot::{Condvar, Mutex};

use super::{
    Cause,
    diff::SceneDiffer,
    history::{Piece, Window},
    observer::{EventReceiver, Observer, event_channel},
    printable,
    schema::{CallError, End, Item},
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

/// Where the records go.
enum Target {
    Output(Writer),
    /// They stay in memory for this long.
    History(Duration),
}

pub(crate) struct Recorder {
    path: PathBuf,
    is_history: bool,
    host: RecordingHost,
    pub(crate) rendered: AtomicU64,
    /// The weight of the scenes that wait in the ring.
    pub(crate) retained: AtomicUsize,
    pub(crate) stepped: AtomicBool,
    over: AtomicBool,
    overrun: AtomicBool,
    /// When the writer last made progress: in milliseconds since `began`, and in frames rendered.
    last_progress: [AtomicU64; 2],
    began: Stopwatch,
    /// Empty once the writer has ended.
    state: Mutex<Option<WriterState>>,
    /// Signalled when the writer has taken the queue, or ended.
    taken: Condvar,
    writer: OnceLock<Thread>,
    /// Locked for each step, by that thread if there is one.
    target: Mutex<Option<Target>>,
    notify: Mutex<Option<Notify>>,
    failure: OnceLock<Error>,
}

struct WriterState {
    receiver: EventReceiver,
    differ: SceneDiffer,
    /// The size of the queue that the writer has taken.
    writing: usize,
    /// The errors and markers that there was no room for.
    left_out: End,
    /// All that a history has kept.
    window: Option<Window>,
}

/// Reaches a recording without the locks of its engine.
#[derive(Clone, Default)]
pub struct WeakRecorder(Weak<Recorder>);

impl WeakRecorder {
    /// Writes the rest and the end, in a process whose other threads have all been ended. If one was
    /// in the middle of a step, the file stays as after a crash.
    pub fn finish_alone(&self) {
        if let Some(recorder) = self.0.upgrade().filter(|it| !it.state.is_locked())
            && let Some(Some(Target::Output(writer))) = recorder.target.try_lock().as_deref_mut()
        {
            let _ = recorder.write(writer, true);
        }
    }
}

/// Records `engine` to `path` from its next block on. `notify` is dropped when the recording ends.
pub fn record(
    engine: &Engine,
    path: &Path,
    notify: impl Fn(Notice) + Send + 'static,
) -> Result<WeakRecorder> {
    record_with(engine, path, || Ok(Box::new(create(path)?)), Box::new(notify))
}

/// The same to `writer`, which is flushed as it goes and dropped at the end.
pub fn record_to(engine: &Engine, writer: impl Write + Send + 'static) -> Result<()> {
    record_with(engine, Path::new("<writer>"), || Ok(Box::new(writer)), Box::new(|_| {})).map(drop)
}

fn record_with(
    engine: &Engine,
    path: &Path,
    open: impl FnOnce() -> Result<Output, Cause>,
    notify: Notify,
) -> Result<WeakRecorder> {
    let mut started = WeakRecorder::default();
    engine.start_recording(|host| {
        if let Some(other) = host.recording_to {
            return Err(Cause::Twice(other).at(path));
        }
        let target = Target::Output(Writer::new(open().map_err(|cause| cause.at(path))?));
        let (recorder, observer) = Recorder::start(path, host, target, notify)?;
        started.0 = Arc::downgrade(&recorder);
        Ok((recorder, Box::new(observer)))
    })?;
    Ok(started)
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
        let (code, message) = (printable(code), printable(message));
        self.note(&Item::Error(CallError { code, message }), |end| &mut end.errors_left_out);
    }

    fn mark(&self, text: &str) {
        self.note(&Item::Marker(printable(text)), |end| &mut end.markers_left_out);
    }

    fn finish(&self) -> Result<()> {
        self.over.store(true, Release);
        self.wake();
        let (mut state, asked) = (self.state.lock(), Stopwatch::start());
        let own_thread = self.writer.get().is_some_and(|it| it.id() == thread::current().id());
        while state.is_some() && !own_thread && HAS_THREADS {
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
        if !HAS_THREADS {
            self.try_step();
        }
        if self.overrun.load(Relaxed) {
            let cause = if self.is_history { Cause::HistoryTooSlow } else { Cause::TooSlow };
            self.fail(cause.at(&self.path));
        }
    }
}

impl Recorder {
    pub(crate) fn start_history(
        host: RecordingHost,
        length: Duration,
    ) -> Result<(Arc<Self>, Observer)> {
        let path = Path::new("<history>");
        match host.recording_to {
            Some(_) => Err(Cause::SecondHistory.at(path)),
            None => Self::start(path, host, Target::History(length), Box::new(|_| {})),
        }
    }

    /// What a history holds now.
    pub(crate) fn piece(&self) -> Result<Piece> {
        let piece = self.state.lock().as_mut().and_then(|state| {
            self.encode_events(state);
            Some(state.window.as_ref()?.piece(&state.differ, &state.left_out, self.host.format))
        });
        self.poll();
        self.failure.get().cloned().map_or(Ok(()), Err)?;
        piece.ok_or_else(|| Cause::Closed.at(&self.path))
    }

    fn start(
        path: &Path,
        host: RecordingHost,
        target: Target,
        notify: Notify,
    ) -> Result<(Arc<Self>, Observer)> {
        let mut differ = SceneDiffer::default();
        let (window, rooms) = match target {
            Target::History(length) => Some(Window::new(length, &mut differ)),
            Target::Output(_) => None,
        }
        .unzip();
        let (sender, receiver) = event_channel();
        let recorder = Arc::new(Self {
            path: path.to_owned(),
            is_history: window.is_some(),
            host,
            rendered: 0.into(),
            retained: 0.into(),
            stepped: false.into(),
            over: false.into(),
            overrun: false.into(),
            last_progress: Default::default(),
            began: Stopwatch::start(),
            state: Mutex::new(Some(WriterState {
                receiver,
                differ,
                writing: 0,
                left_out: End::default(),
                window,
            })),
            taken: Condvar::new(),
            writer: OnceLock::new(),
            target: Mutex::new(Some(target)),
            notify: Mutex::new(Some(notify)),
            failure: OnceLock::new(),
        });
        if HAS_THREADS {
            let shared = recorder.clone();
            let writer = spawn("aloud-record", move || shared.run())?;
            recorder.writer.get_or_init(|| writer.thread().clone());
        }
        Ok((recorder.clone(), Observer::new(recorder, sender, rooms)))
    }

    /// Encodes the events on this thread, and waits if the writer is far behind.
    pub(crate) fn catch_up(&self) {
        let mut guard = self.state.lock();
        let Some(state) = &mut *guard else { return };
        self.encode_events(state);
        if !HAS_THREADS {
            return;
        }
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

    /// Writes what there is, or empties a history's rings. Breaks once the recording is over.
    fn step(&self, target: &mut Target) -> ControlFlow<io::Result<()>> {
        let is_last = self.is_over();
        let result = match target {
            Target::Output(writer) => self.write(writer, is_last),
            Target::History(_) if is_last => Ok(()),
            Target::History(_) => {
                self.catch_up();
                self.note_progress();
                Ok(())
            }
        };
        match is_last || result.is_err() {
            true => ControlFlow::Break(result),
            false => ControlFlow::Continue(()),
        }
    }

    fn run(&self) {
        while self.try_step() {
            thread::park_timeout(WRITE_EVERY);
        }
    }

    /// Takes a step, and tells whether more are to come. It does nothing when a writer's own call
    /// into aloud leads here.
    fn try_step(&self) -> bool {
        let Some(mut slot) = self.target.try_lock() else { return false };
        let Some(mut target) = slot.take() else { return false };
        let outcome = contain("the recorder", || {
            let flow = self.step(&mut target);
            *slot = flow.is_continue().then_some(target);
            flow.break_value()
        });
        outcome.transpose().map(|outcome| self.end(outcome)).is_none()
    }

    fn end(&self, outcome: Result<io::Result<()>>) {
        match outcome {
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
}
