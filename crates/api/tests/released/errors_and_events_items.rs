use super::*;

// Error
const _: () = {
    fn traits() where Error: Send + Sync + Unpin + Clone + Debug + std::error::Error + Display +
        From<effect::EffectError> + From<HrtfError> + From<replay::RecordingError> {}
    fn variants(it: Error) { match it {
        Error::OutOfRange { what, value, expected, .. } => { let _: (&'static str, f64, &'static
            str) = (what, value, expected); }
        Error::BadTableEntry { index, gain, .. } => { let _: (usize, f32) = (index, gain); }
        Error::Limit { what, wanted, limit, .. } => { let _: (&'static str, u64, u64) = (what,
            wanted, limit); }
        Error::OutOfMemory { bytes, .. } => { let _: (u64,) = (bytes,); }
        Error::NoSuchSource { id, .. } => { let _: (SourceId,) = (id,); }
        Error::NoSuchBuffer { buffer, .. } => { let _: (BufferId,) = (buffer,); }
        Error::BufferNeverIssued { buffer, .. } => { let _: (BufferId,) = (buffer,); }
        Error::NoSuchSlot { slot, .. } => { let _: (SlotId,) = (slot,); }
        Error::NoSuchContext { context, .. } => { let _: (ContextId,) = (context,); }
        Error::Foreign { what, owner, .. } => { let _: (&'static str, &'static str) = (what, owner);
            }
        Error::BufferInUse { buffer, .. } => { let _: (BufferId,) = (buffer,); }
        Error::SlotInUse { slot, .. } => { let _: (SlotId,) = (slot,); }
        Error::PartialFrame { size, unit, .. } => { let _: (usize, usize) = (size, unit); }
        Error::NoTable => {}
        Error::TableInUse => {}
        Error::SourceBusy => {}
        Error::SourceIsStatic => {}
        Error::SourceIsStreamed => {}
        Error::FormatMismatch { buffer, found, queued, .. } => { let _: (BufferId, String, String) =
            (buffer, found, queued); }
        Error::NotProcessed { wanted, processed, .. } => { let _: (usize, usize) = (wanted,
            processed); }
        Error::OffsetPastEnd { frame, length, .. } => { let _: (i64, u64) = (frame, length); }
        Error::CallbackBuffer { buffer, refused, .. } => { let _: (BufferId, &'static str) =
            (buffer, refused); }
        Error::Effect(v0) => { let _: (effect::EffectError,) = (v0,); }
        Error::Backend { backend, cause, .. } => { let _: (String, String) = (backend, cause); }
        Error::Environment { variable, value, expected, .. } => { let _: (&'static str, String,
            &'static str) = (variable, value, expected); }
        Error::File(v0) => { let _: (Arc<dyn std::error::Error + Send + Sync>,) = (v0,); }
        Error::Panicked { what, cause, .. } => { let _: (&'static str, String) = (what, cause); }
        _ => {}
    } }
    const _: fn(&Error) -> ErrorKind = Error::kind;
    fn file_error<E: std::error::Error + 'static>(it: &Error) -> Option<&E> { Error::file_error(it)
        }
};

// ErrorKind
const _: () = {
    fn traits() where ErrorKind: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash {}
    fn variants(it: ErrorKind) { match it {
        ErrorKind::InvalidName => {}
        ErrorKind::InvalidValue => {}
        ErrorKind::InvalidOperation => {}
        ErrorKind::OutOfMemory => {}
        ErrorKind::Device => {}
        ErrorKind::File => {}
        ErrorKind::Panic => {}
        _ => {}
    } }
};

// Event
const _: () = {
    fn traits() where Event: Send + Sync + Unpin + Clone + Debug {}
    fn variants(it: Event) { match it {
        Event::SourceState { context, source, state, .. } => { let _: (ContextId, SourceId,
            SourceState) = (context, source, state); }
        Event::BuffersProcessed { context, source, count, .. } => { let _: (ContextId, SourceId,
            usize) = (context, source, count); }
        Event::Interrupted { cause, .. } => { let _: (String,) = (cause,); }
        Event::Reconnected { name, .. } => { let _: (String,) = (name,); }
        Event::Disconnected { cause, .. } => { let _: (String,) = (cause,); }
        Event::Fault(v0) => { let _: (Error,) = (v0,); }
        _ => {}
    } }
};

// Events
const _: () = {
    fn traits() where Events: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Debug +
        Iterator<Item = Event> {}
    const _: fn(&Events, Duration) -> Option<Event> = Events::wait;
};

// HrtfError
const _: () = {
    fn traits1() where Error: From<HrtfError> {}
    fn traits() where HrtfError: Send + Sync + Unpin + Clone + Debug + std::error::Error + Display
        {}
};

// Result
const _: () = {
    fn alias<T, E>(it: Result<T, E>) -> std::result::Result<T, E> { it }
    fn default_error<T>(it: Result<T>) -> Result<T, Error> { it }
};

// Subscription
const _: () = {
    fn traits() where Subscription: Send + Sync + Unpin + Debug {}
};

// DecodeError
#[cfg(feature = "rodio")]
const _: () = {
    fn traits1() where Error: From<DecodeError> {}
    fn traits() where DecodeError: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug
        + PartialEq + Eq + Display + std::error::Error {}
    const _: fn(&DecodeError) -> DecodeErrorKind = DecodeError::kind;
    const _: fn(&DecodeError) -> Option<&Path> = DecodeError::path;
};

// DecodeErrorKind
#[cfg(feature = "rodio")]
const _: () = {
    fn traits() where DecodeErrorKind: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Eq {}
    fn variants(it: DecodeErrorKind) { match it {
        DecodeErrorKind::Io(v0) => { let _: (std::io::ErrorKind,) = (v0,); }
        DecodeErrorKind::Empty => {}
        DecodeErrorKind::Damaged => {}
        DecodeErrorKind::Unsupported => {}
        DecodeErrorKind::Seek => {}
        _ => {}
    } }
};

// TableFileError
const _: () = {
    fn traits1() where Error: From<TableFileError> {}
    fn traits() where TableFileError: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Debug + PartialEq + Eq + Display + std::error::Error {}
    const _: fn(&TableFileError) -> &Path = TableFileError::path;
    const _: fn(&TableFileError) -> Option<usize> = TableFileError::line;
};

// DeviceChange
const _: () = {
    fn traits() where DeviceChange: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy
        + Debug + PartialEq + Eq + Hash {}
    fn variants(it: DeviceChange) { match it {
        DeviceChange::Added => {}
        DeviceChange::Removed => {}
        DeviceChange::DefaultChanged => {}
        _ => {}
    } }
};

// DeviceEvent
const _: () = {
    fn traits() where DeviceEvent: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug
        + PartialEq + Eq {}
    const _: fn(&DeviceEvent) -> &DeviceKind = |it| &it.kind;
    const _: fn(&DeviceEvent) -> &DeviceChange = |it| &it.change;
    const _: fn(&DeviceEvent) -> &String = |it| &it.name;
};

// DeviceKind
const _: () = {
    fn traits() where DeviceKind: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash {}
    fn variants(it: DeviceKind) { match it {
        DeviceKind::Output => {}
        DeviceKind::Input => {}
    } }
};

// DeviceWatch
const _: () = {
    fn traits() where DeviceWatch: Send + Sync + Unpin + Debug {}
};

// watch_devices
const _: () = {
    fn call(handler: impl FnMut(DeviceEvent) + Send + 'static) -> Result<DeviceWatch> {
        watch_devices(handler) }
};
