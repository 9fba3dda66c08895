//! `ALOUD_RECORD`: recording the devices of a program that knows nothing of it.
//!
//! Programs open devices just to look at them, so a file belongs to a device for good only once
//! that has played. The first to play gets the name that was asked for, and the others that name
//! with a number.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process,
    sync::{
        Arc, Weak,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    time::Duration,
};

use aloud_core::{
    Error,
    raw::{Engine, spawn},
};
use aloud_record::{Notice, RecordingError, WeakRecorder, record};
use parking_lot::Mutex;

/// The names that are tried for one device, when other programs hold some.
const MOST_TRIES: usize = 64;

/// The files of this process that an open device has, or that hold sound.
static FILES: Mutex<Vec<File>> = Mutex::new(Vec::new());

/// The process that they belong to. A forked child has none of its threads.
static PROCESS: AtomicU32 = AtomicU32::new(0);

struct File {
    engine: Weak<Engine>,
    recorder: WeakRecorder,
    owner: u64,
    asked: PathBuf,
    path: PathBuf,
    played: bool,
}

/// A device's hold on its file.
struct Claim(u64);

/// A failure is told on standard error, and leaves the device as it would be without a recording.
pub(crate) fn record_from_environment(engine: &Arc<Engine>, asked: &Path) {
    PROCESS.store(process::id(), Relaxed);
    let mut taken = Vec::new();
    let failure = loop {
        let Some((claim, path)) = Claim::first_free(engine, asked, &taken) else { return };
        let owner = claim.0;
        let error = match record(engine, &path, move |notice| claim.handle(notice)) {
            Ok(recorder) => {
                let mut files = FILES.lock();
                let mine = files.iter_mut().filter(|it| it.owner == owner);
                return mine.for_each(|it| it.recorder = recorder.clone());
            }
            Err(error) => error,
        };
        if !error.file_error().is_some_and(RecordingError::is_taken) || taken.len() == MOST_TRIES {
            break error;
        }
        taken.push(path);
    };
    print_error(&failure);
    engine.report_fault(failure);
}

/// Completes the recordings of the devices that an exiting program has left open.
pub fn finish_recordings() {
    /// The exiting thread may hold any lock, so another does the work, and is not waited for long.
    const TIMEOUT: Duration = Duration::from_secs(2);
    if PROCESS.load(Relaxed) != process::id() {
        return;
    }
    let (done, wait) = mpsc::channel::<()>();
    let _detached = spawn("aloud-exit", move || {
        let engines: Vec<_> = FILES.lock().iter().filter_map(|it| it.engine.upgrade()).collect();
        // A captured file then ends on the same frame. A sound card's libraries may be gone by now.
        let captured = crate::environment::has_virtual_devices().unwrap_or(false);
        for engine in engines {
            if captured { engine.close() } else { drop(engine.stop_recording()) }
        }
        drop(done);
    });
    let _ = wait.recv_timeout(TIMEOUT);
}

/// The same once Windows has ended all other threads, which may have held any lock.
pub fn finish_recordings_alone() {
    let Some(files) = FILES.try_lock() else { return };
    let recorders: Vec<_> = files.iter().map(|it| it.recorder.clone()).collect();
    drop(files);
    recorders.iter().for_each(WeakRecorder::finish_alone);
}

fn print_error(error: &Error) {
    let _ = writeln!(io::stderr(), "aloud: ALOUD_RECORD: {error}");
}

/// `run.aloud`, `run-2.aloud`, `run-3.aloud` and so on.
pub fn numbered(path: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return path.to_owned();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

impl Claim {
    fn first_free(
        engine: &Arc<Engine>,
        asked: &Path,
        taken: &[PathBuf],
    ) -> Option<(Self, PathBuf)> {
        static OWNERS: AtomicU64 = AtomicU64::new(0);
        // The program may change its directory before the file is renamed.
        let asked = std::path::absolute(asked).unwrap_or_else(|_| asked.to_owned());
        // A pipe or the like has no neighbours to write to.
        let names = if asked.metadata().is_ok_and(|it| !it.is_file()) { 1 } else { usize::MAX };
        let mut files = FILES.lock();
        let path = (1..=names)
            .map(|number| numbered(&asked, number))
            .find(|path| !taken.contains(path) && files.iter().all(|it| it.path != *path))?;
        let owner = OWNERS.fetch_add(1, Relaxed);
        let (engine, recorder) = (Arc::downgrade(engine), WeakRecorder::default());
        files.push(File { engine, recorder, owner, asked, path: path.clone(), played: false });
        Some((Self(owner), path))
    }

    fn handle(&self, notice: Notice) {
        match notice {
            Notice::Failed(error) => print_error(error),
            Notice::FirstSound => self.keep(),
        }
    }

    /// Keeps the file, under the plain name if a device that has not played holds that.
    fn keep(&self) {
        let mut files = FILES.lock();
        let Some(mine) = files.iter().position(|it| it.owner == self.0) else { return };
        files[mine].played = true;
        let (from, to) = (files[mine].path.clone(), files[mine].asked.clone());
        let holder = files.iter().position(|it| it.path == to);
        let is_plain_file = to.symlink_metadata().is_ok_and(|it| it.is_file());
        let is_free = || fs::File::open(&to).is_ok_and(|file| file.try_lock().is_ok());
        if !is_plain_file || !holder.map_or_else(is_free, |holder| !files[holder].played) {
            return;
        }
        if swap_names(&from, &to).is_ok() {
            files[mine].path = to;
            holder.inspect(|&holder| files[holder].path = from);
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        FILES.lock().retain(|file| file.owner != self.0 || file.played);
    }
}

fn swap_names(a: &Path, b: &Path) -> io::Result<()> {
    let aside = a.with_added_extension(format!("{}.swap", process::id()));
    fs::rename(b, &aside)?;
    match fs::rename(a, b) {
        Ok(()) => fs::rename(&aside, a),
        Err(error) => fs::rename(&aside, b).and(Err(error)),
    }
}
