//! Where a command's sound goes: to an output in real time, or into a file as fast as it can.

use std::{
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use aloud::{Capture, Device, Event, Events, Format, backend::CaptureBackend};

use crate::{Result, print, wav_out::WavOut};

const FORMAT: Format = Format::stereo(48_000);
/// How often things are moved.
const STEP: Duration = Duration::from_millis(5);
/// A tail has died once it stays 80 dB below the peak for longer than a reverb's longest delay.
const TAIL_FLOOR: f32 = 1e-4;
const LONGEST_GAP: Duration = Duration::from_secs(1);

pub struct Output {
    pub device: Device,
    destination: Destination,
}

enum Destination {
    Live(Events),
    File(Box<Render>),
}

struct Render {
    path: PathBuf,
    capture: Capture,
    wav: WavOut,
    peak: f32,
}

impl Output {
    pub fn live(device: Device) -> Self {
        Self { destination: Destination::Live(device.events()), device }
    }

    /// Renders into `path`, which must not be one of `inputs`.
    pub fn file(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let (backend, capture) = CaptureBackend::stepped(FORMAT);
        let wav = WavOut::create(path, FORMAT, inputs)?;
        let render = Box::new(Render { path: path.into(), capture, wav, peak: 0.0 });
        Ok(Self { device: Device::with_backend(backend)?, destination: Destination::File(render) })
    }

    /// Lets `length` pass, and meanwhile tells `update` the time into it every few milliseconds.
    pub fn run_for(
        &mut self,
        length: Duration,
        mut update: impl FnMut(Duration) -> Result,
    ) -> Result {
        let check = || self.device.take_fault().map_or(Ok(()), Err);
        match &mut self.destination {
            Destination::Live(events) => {
                let start = self.device.clock();
                while let Some(time) = Some(self.device.clock() - start).filter(|it| *it < length) {
                    update(time)?;
                    thread::sleep(2 * STEP);
                    events.try_for_each(report_event)?;
                    check()?;
                }
            }
            Destination::File(render) => {
                let (frames, step) = (FORMAT.frames_in(length), FORMAT.frames_in(STEP));
                render.wav.check_room(frames)?;
                for done in (0..frames).step_by(step as usize) {
                    update(FORMAT.duration_of(done))?;
                    let take = render.capture.render(step.min(frames - done) as usize);
                    render.peak = take.samples().iter().fold(render.peak, |a, b| a.max(b.abs()));
                    render.wav.write(take.samples())?;
                    check()?;
                }
            }
        }
        Ok(())
    }

    /// Lets the tail of an effect die. An output waits for `estimate`, and a file listens.
    pub fn finish_tail(&mut self, estimate: Duration) -> Result {
        let Destination::File(render) = &mut self.destination else {
            return self.run_for(estimate, |_| Ok(()));
        };
        let mut held = Vec::new();
        loop {
            let fresh = held.len();
            held.extend(render.capture.render_for(LONGEST_GAP).samples());
            render.peak = held.iter().fold(render.peak, |peak, it: &f32| peak.max(it.abs()));
            let audible = |sample: &f32| sample.abs() > TAIL_FLOOR * render.peak;
            let Some(last) = held[fresh..].iter().rposition(audible) else { return Ok(()) };
            let end = (fresh + last + 1).next_multiple_of(FORMAT.channels());
            render.wav.write(held.drain(..end).as_slice())?;
        }
    }

    /// Ends the sound, and puts a file in place.
    pub fn finish(self) -> Result {
        self.device.take_fault().map_or(Ok(()), Err)?;
        let Destination::File(render) = self.destination else { return Ok(()) };
        let Render { path, wav, peak, .. } = *render;
        let seconds = FORMAT.duration_of(wav.frames()).as_secs_f64();
        wav.finish()?;
        // Anything else may be this program's own stdout.
        if path.is_file() {
            let place = std::path::absolute(&path)?;
            print::say(format_args!("Wrote {seconds:.2} s to {}", place.display()));
        }
        if peak > 1.0 {
            print::note(format_args!(
                "the peak is {peak:.2} of full scale, so players may clip it"
            ));
        }
        Ok(())
    }
}

fn report_event(event: Event) -> Result {
    match event {
        Event::Interrupted { cause, .. } => print::note(format_args!("{cause}; reopening")),
        Event::Reconnected { name, .. } => print::note(format_args!("now playing on {name}")),
        Event::Disconnected { cause, .. } => Err(format!("the output was lost: {cause}"))?,
        _ => {}
    }
    Ok(())
}
