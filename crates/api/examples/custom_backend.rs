//! A backend of your own: this one draws a level meter, and needs no sound device.

use std::{
    f32::consts::TAU,
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

use aloud::{
    Backend, Device, Format,
    backend::{BackendError, Renderer},
};

const PERIOD: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Meter {
    /// Dropping the sender ends the thread.
    running: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Backend for Meter {
    fn name(&self) -> String {
        "Level meter".to_owned()
    }

    fn open(&mut self) -> Result<Format, BackendError> {
        Ok(Format::stereo(48_000))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), BackendError> {
        let format = renderer.format();
        let mut block = vec![0.0; format.frames_in(PERIOD) as usize * format.channels()];
        let (alive, stopped) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            // A real backend renders whenever its hardware asks, and does not print.
            while stopped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                renderer.render(&mut block);
                let [left, right] = [0, 1].map(|channel| {
                    let samples = block[channel..].iter().step_by(2);
                    let peak = samples.fold(0.0f32, |peak, sample| peak.max(sample.abs()));
                    "#".repeat((30.0 * peak) as usize)
                });
                println!("{left:>30}|{right}");
            }
        })?;
        self.running = Some((alive, thread));
        Ok(())
    }

    fn stop(&mut self) {
        if let Some((alive, thread)) = self.running.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}

fn main() -> aloud::Result<()> {
    let device = Device::with_backend(Meter::default())?;
    let context = device.create_context()?;
    let hum: Vec<_> = (0..480).map(|frame| 0.9 * (TAU * frame as f32 / 120.0).sin()).collect();
    let hum = device.buffer(Format::mono(48_000), &hum)?;
    let source = context.source().buffer(&hum).looping(true).position([-3.0, 0.0, -1.0]).play()?;
    for step in -15..=15 {
        source.set_position([step as f32 / 5.0, 0.0, -1.0])?;
        thread::sleep(PERIOD / 2);
    }
    Ok(())
}
