use super::*;

// Backend
const _: () = {
    struct RequiredMethods(std::cell::Cell<u8>);
    impl Backend for RequiredMethods {
        fn name(&self) -> String { unreachable!() }
        fn open(&mut self) -> std::result::Result<Format, backend::BackendError> { unreachable!() }
        fn start(&mut self, _: backend::Renderer) -> std::result::Result<(), backend::BackendError>
            { unreachable!() }
        fn stop(&mut self) { unreachable!() }
    }
    struct AllMethods(std::cell::Cell<u8>);
    impl Backend for AllMethods {
        fn name(&self) -> String { unreachable!() }
        fn open(&mut self) -> std::result::Result<Format, backend::BackendError> { unreachable!() }
        fn start(&mut self, _: backend::Renderer) -> std::result::Result<(), backend::BackendError>
            { unreachable!() }
        fn stop(&mut self) { unreachable!() }
        fn pacing(&self) -> backend::Pacing { unreachable!() }
        fn recovery(&self) -> backend::Recovery { unreachable!() }
    }
    fn supertraits<B: Backend>(it: B) -> Box<dyn Send> { Box::new(it) }
};

// backend::CpalBackend
#[cfg(feature = "cpal")]
const _: () = {
    fn traits() where backend::CpalBackend: Send + Sync + Unpin + Debug + Backend {}
    const _: fn() -> backend::CpalBackend = backend::CpalBackend::default_output;
    const _: fn(&str) -> backend::CpalBackend = backend::CpalBackend::named;
    const _: fn() -> Vec<String> = backend::CpalBackend::names;
    const _: fn(backend::CpalBackend, Duration) -> backend::CpalBackend =
        backend::CpalBackend::with_latency;
};

// backend::CaptureBackend
const _: () = {
    fn traits() where backend::CaptureBackend: Send + Sync + Unpin + Debug + Backend {}
    const _: fn(Format) -> (backend::CaptureBackend, Capture) = backend::CaptureBackend::stepped;
    fn stepped_to_wav(format: Format, path: impl Into<PathBuf>) -> (backend::CaptureBackend,
        backend::Stepper) { backend::CaptureBackend::stepped_to_wav(format, path) }
    const _: fn(Format) -> (backend::CaptureBackend, backend::Tape) =
        backend::CaptureBackend::paced;
    fn paced_to_wav(format: Format, path: impl Into<PathBuf>) -> backend::CaptureBackend {
        backend::CaptureBackend::paced_to_wav(format, path) }
};

// backend::NullBackend
const _: () = {
    fn traits() where backend::NullBackend: Send + Sync + Unpin + Debug + Backend {}
    const _: fn(Format) -> backend::NullBackend = backend::NullBackend::paced;
    const _: fn(Format) -> (backend::NullBackend, backend::Stepper) = backend::NullBackend::stepped;
};

// backend::Stepper
const _: () = {
    fn traits() where backend::Stepper: Send + Sync + Unpin + Debug {}
    const _: fn(&mut backend::Stepper, usize) -> Result<()> = backend::Stepper::step;
};

// backend::Tape
const _: () = {
    fn traits() where backend::Tape: Send + Sync + Unpin + Clone + Debug {}
    const _: fn(&backend::Tape) -> Take = backend::Tape::take;
};

// backend::Backend
const _: () = {
    fn same(it: Box<dyn backend::Backend>) -> Box<dyn Backend> { it }
};

// backend::BackendError
const _: () = {
    fn alias(it: backend::BackendError) -> Box<dyn std::error::Error + Send + Sync> { it }
};

// backend::Monitor
const _: () = {
    fn traits() where backend::Monitor: Send + Sync + Unpin + Clone + Debug {}
    fn report_loss(it: &backend::Monitor, cause: impl Into<Cow<'static, str>>) {
        backend::Monitor::report_loss(it, cause) }
    const _: fn(&backend::Monitor) = backend::Monitor::report_underrun;
    const _: fn(&backend::Monitor, Duration) = backend::Monitor::report_latency;
};

// backend::Pacing
const _: () = {
    fn traits() where backend::Pacing: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Eq + Hash {}
    fn variants(it: backend::Pacing) { match it {
        backend::Pacing::RealTime => {}
        backend::Pacing::Stepped => {}
        _ => {}
    } }
};

// backend::Recovery
const _: () = {
    fn traits() where backend::Recovery: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Eq + Hash {}
    fn variants(it: backend::Recovery) { match it {
        backend::Recovery::Disconnect => {}
        backend::Recovery::Reopen => {}
        _ => {}
    } }
};

// backend::Renderer
const _: () = {
    fn traits() where backend::Renderer: Send + Sync + Unpin + Debug {}
    const _: fn(&backend::Renderer) -> Format = backend::Renderer::format;
    const _: fn(&backend::Renderer) -> backend::Monitor = backend::Renderer::monitor;
    const _: fn(&mut backend::Renderer, &mut [f32]) = backend::Renderer::render;
};
