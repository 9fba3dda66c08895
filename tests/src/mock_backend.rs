//! A real-time backend with no thread of its own: the test plays the sound card.

use std::sync::{
    Arc, Mutex,
    mpsc::{self, Receiver, Sender},
};

use aloud::{
    Device, Format, Take,
    backend::{Backend, BackendError, Recovery, Renderer},
    raw::{Engine, Isa},
};

use crate::TIMEOUT;

/// One of a backend's methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Step {
    Open,
    Start,
    Stop,
}

/// How a method goes wrong. Either says "the card is unplugged".
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum Failure {
    Error(Step),
    Panic(Step),
}

struct Script {
    format: Format,
    failure: Option<Failure>,
}

/// The backend, which hands each renderer to its [`MockControl`].
pub struct MockBackend {
    recovery: Recovery,
    script: Arc<Mutex<Script>>,
    steps: Sender<Step>,
    renderers: Sender<Renderer>,
}

/// The test's end of a [`MockBackend`].
pub struct MockControl {
    script: Arc<Mutex<Script>>,
    /// The calls that the device makes. The channel closes when it drops the backend.
    pub steps: Receiver<Step>,
    renderers: Receiver<Renderer>,
}

impl MockBackend {
    /// A card that works until its control says otherwise.
    pub fn new(format: Format, recovery: Recovery) -> (Self, MockControl) {
        let script = Arc::new(Mutex::new(Script { format, failure: None }));
        let (steps, renderers) = (mpsc::channel(), mpsc::channel());
        let card =
            Self { recovery, script: script.clone(), steps: steps.0, renderers: renderers.0 };
        (card, MockControl { script, steps: steps.1, renderers: renderers.1 })
    }

    /// A device on a new card, and its first renderer.
    pub fn device(format: Format, recovery: Recovery) -> (Device, MockControl, Renderer) {
        let (card, control) = Self::new(format, recovery);
        let (device, renderer) = (Device::with_backend(card).unwrap(), control.renderer());
        (device, control, renderer)
    }

    /// As [`device`](Self::device), with no threads: nothing happens but by the test's calls.
    pub fn without_threads(format: Format, recovery: Recovery) -> (Device, MockControl, Renderer) {
        let (card, control) = Self::new(format, recovery);
        let device = Device::with_engine(Engine::without_threads(Isa::best()), card).unwrap();
        let renderer = control.renderer();
        (device, control, renderer)
    }

    fn take(&self, step: Step) -> Result<Format, BackendError> {
        let Script { format, failure } = *self.script.lock().unwrap();
        let _ = self.steps.send(step);
        match failure {
            Some(Failure::Error(at)) if at == step => Err("the card is unplugged".into()),
            Some(Failure::Panic(at)) if at == step => panic!("the card is unplugged"),
            _ => Ok(format),
        }
    }
}

impl Backend for MockBackend {
    fn name(&self) -> String {
        "Test card".to_owned()
    }

    fn open(&mut self) -> Result<Format, BackendError> {
        self.take(Step::Open)
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), BackendError> {
        self.take(Step::Start)?;
        self.renderers.send(renderer).map_err(|_| "the test is over".into())
    }

    fn stop(&mut self) {
        let _ = self.take(Step::Stop);
    }

    fn recovery(&self) -> Recovery {
        self.recovery
    }
}

impl MockControl {
    /// Sets what the card offers from now on, and how it fails.
    pub fn set(&self, format: Format, failure: Option<Failure>) {
        *self.script.lock().unwrap() = Script { format, failure };
    }

    /// Waits for the card to be started.
    pub fn renderer(&self) -> Renderer {
        self.renderers.recv_timeout(TIMEOUT).expect("the backend was never started")
    }
}

/// Delivers every call made so far, as the device soon would by itself, and renders.
pub fn pull(device: &Device, renderer: &mut Renderer, frames: usize) -> Take {
    device.engine().flush();
    let mut samples = vec![f32::NAN; frames * renderer.format().channels()];
    renderer.render(&mut samples);
    Take::new(renderer.format(), samples)
}
