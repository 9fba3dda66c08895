//! A loopback device with a current context, and the pointers that a C caller would pass.

use std::{env, f32::consts::TAU, ffi::CStr, process::Command};

pub use aloud::{BufferId, Channel, Format, SlotId, SourceId, Take};
pub use openal::*;
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

pub const RATE: i32 = 48_000;
/// Frames in one measurement.
pub const WINDOW: usize = 4_800;
/// Frames in which a change has taken full effect.
pub const SETTLE: usize = 1_024;
pub const NO_SUCH: i32 = 0x7777;

pub fn list<T: Copy>(values: &[T]) -> In<T> {
    // SAFETY: each test passes as many values as its call reads, and keeps them for that call.
    unsafe { In::new(values.as_ptr()) }
}

pub fn room<T: Copy>(values: &mut [T]) -> Out<T> {
    // SAFETY: each test passes as much room as its call writes, and keeps it for that call.
    unsafe { Out::new(values.as_mut_ptr()) }
}

pub fn text(text: &CStr) -> Text {
    // SAFETY: each test keeps the string for its call.
    unsafe { Text::new(text) }
}

pub fn string(text: Text) -> String {
    text.read().expect("a string").into_owned()
}

/// The values that `get` writes. Those that it leaves alone are `blank`.
pub fn read<T: Copy, const N: usize>(blank: T, get: impl FnOnce(Out<T>)) -> [T; N] {
    let mut values = [blank; N];
    get(room(&mut values));
    values
}

pub fn one<T: Copy>(blank: T, get: impl FnOnce(Out<T>)) -> T {
    read::<T, 1>(blank, get)[0]
}

pub fn source_int(source: SourceId, param: i32) -> i32 {
    one(-1, |out| alGetSourcei(source, param, out))
}

pub fn buffer_int(buffer: BufferId, param: i32) -> i32 {
    one(-1, |out| alGetBufferi(buffer, param, out))
}

pub fn device_int(device: Handle, param: i32) -> i32 {
    one(-1, |out| alcGetIntegerv(device, param, 1, out))
}

#[track_caller]
pub fn raises<T>(error: i32, call: impl FnOnce() -> T) -> T {
    assert_eq!(alGetError(), AL_NO_ERROR, "from earlier calls");
    let result = call();
    assert_eq!(alGetError(), error);
    result
}

#[track_caller]
pub fn alc_raises<T>(device: Handle, error: i32, call: impl FnOnce() -> T) -> T {
    assert_eq!(alcGetError(device), ALC_NO_ERROR, "from earlier calls");
    let result = call();
    assert_eq!(alcGetError(device), error);
    result
}

#[track_caller]
pub fn assert_near(got: f32, want: f32) {
    assert!((got - want).abs() <= 0.02 * want.abs() + 1e-4, "got {got}, want {want}");
}

pub fn tone(hertz: f32, frames: usize) -> Vec<f32> {
    (0..frames).map(|n| 0.25 * (TAU * hertz * n as f32 / RATE as f32).sin()).collect()
}

pub fn new_buffer() -> BufferId {
    one(BufferId(0), |out| alGenBuffers(1, out))
}

pub fn fill(buffer: BufferId, format: i32, bytes: &[u8]) {
    alBufferData(buffer, format, list(bytes), bytes.len() as i32, RATE);
}

pub fn buffer_of(format: i32, samples: &[f32]) -> BufferId {
    let buffer = new_buffer();
    fill(buffer, format, bytemuck::cast_slice(samples));
    buffer
}

pub fn note(hertz: f32) -> BufferId {
    buffer_of(AL_FORMAT_MONO_FLOAT32, &tone(hertz, WINDOW))
}

pub fn new_source() -> SourceId {
    one(SourceId(0), |out| alGenSources(1, out))
}

pub fn source_of(buffer: BufferId) -> SourceId {
    let source = new_source();
    alSourcei(source, AL_BUFFER, buffer.0 as i32);
    source
}

pub fn looping(buffer: BufferId) -> SourceId {
    let source = source_of(buffer);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
    source
}

/// The current context and the error of calls without a device are global, so tests take turns.
pub fn global_lock() -> ReentrantMutexGuard<'static, ()> {
    static LOCK: ReentrantMutex<()> = ReentrantMutex::new(());
    let guard = LOCK.lock();
    alcGetError(Handle::NULL);
    guard
}

/// Stereo floats at 48 kHz, unless `more` says otherwise.
pub fn attributes(more: &[i32]) -> Vec<i32> {
    let layout = [ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT];
    [&[ALC_FREQUENCY, RATE, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT], &layout[..], more, &[0]].concat()
}

pub struct Fixture {
    pub device: Handle,
    pub context: Handle,
    _lock: ReentrantMutexGuard<'static, ()>,
}

impl Fixture {
    pub fn new() -> Self {
        Self::with(&[])
    }

    pub fn with(more: &[i32]) -> Self {
        let (_lock, device) = (global_lock(), alcLoopbackOpenDeviceSOFT(Text::NULL));
        let context = alcCreateContext(device, list(&attributes(more)));
        assert!(context != Handle::NULL && alcMakeContextCurrent(context));
        Self { device, context, _lock }
    }

    pub fn another_context(&self) -> Handle {
        alcCreateContext(self.device, list(&attributes(&[])))
    }

    pub fn render_bytes(&self, frames: usize, frame_size: usize) -> Vec<u8> {
        let mut bytes = vec![0x55; frames * frame_size];
        alcRenderSamplesSOFT(self.device, room(&mut bytes), frames as i32);
        bytes
    }

    pub fn render(&self, frames: usize) -> Take {
        let bytes = self.render_bytes(frames, 8);
        let samples = bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes));
        Take::new(Format::stereo(RATE as u32), samples.collect())
    }

    pub fn listen(&self) -> Take {
        self.render(SETTLE);
        self.render(WINDOW)
    }

    /// The pitch in each of the next windows to the nearest 100 Hz, or 0 for silence.
    pub fn melody<const N: usize>(&self) -> [u32; N] {
        let pitch = |take: Take| take.slice(SETTLE..WINDOW - SETTLE).pitch().unwrap_or(0.0);
        [(); N].map(|()| (pitch(self.render(WINDOW)) / 100.0).round() as u32 * 100)
    }
}

impl Drop for Fixture {
    fn drop(&mut self) {
        let unread = (alcGetCurrentContext() == self.context).then(|| alGetError());
        alcCloseDevice(self.device);
        assert!(std::thread::panicking() || unread.unwrap_or(0) == 0, "error {unread:x?} was left");
    }
}

/// Runs the calling test again in a process with these variables, where it calls `body`. Returns
/// what that wrote to its error stream, or `None` within that process.
pub fn with_environment(variables: &[(&str, &str)], body: impl FnOnce()) -> Option<String> {
    let label = format!("{:?}", variables.iter().map(|it| it.0).collect::<Vec<_>>());
    if let Ok(wanted) = env::var("BOUNDARY_CHILD") {
        (wanted == label).then(body);
        return None;
    }
    let test = std::thread::current().name().expect("the test's name").to_owned();
    let mut command = Command::new(env::current_exe().unwrap());
    for (name, _) in
        env::vars().filter(|(name, _)| name.starts_with("ALOUD_") || name.contains("ALSOFT_"))
    {
        command.env_remove(name);
    }
    // The settings and HRTF sets of whoever runs the tests stay out.
    let empty = tempfile::tempdir().unwrap();
    command.env_remove("XDG_CONFIG_HOME").env_remove("XDG_DATA_HOME");
    command.envs(
        ["HOME", "APPDATA", "XDG_CONFIG_DIRS", "XDG_DATA_DIRS"].map(|name| (name, empty.path())),
    );
    command.args(["--exact", &test]).env("BOUNDARY_CHILD", label).envs(variables.iter().copied());
    let output = command.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
    // No variable moves this file, which a package of OpenAL Soft may have installed.
    let log = String::from_utf8(output.stderr).unwrap();
    Some(log.split_inclusive('\n').filter(|it| !it.contains("/etc/openal/alsoft.conf")).collect())
}

/// Runs a tool that must succeed, and returns what it printed.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
