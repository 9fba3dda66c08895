//! A device that JavaScript can drive, on the Web Audio backend or on a stepped one.

use std::{
    f32::consts::TAU,
    sync::{Arc, Mutex},
    time::Duration,
};

use aloud::{
    Buffer, Capture, Context, Device, EffectSlot, Event, Events, Format, Hrtf, Layout, Routing,
    Sound, Source, SourceState, backend::WebBackend, effect::EaxReverb,
};
use wasm_bindgen::prelude::*;

type Outcome = Result<(), JsError>;

#[wasm_bindgen]
pub struct Player {
    device: Device,
    context: Context,
    events: Events,
    click: Buffer,
    sources: Vec<Source>,
    room: Option<EffectSlot>,
    capture: Option<Capture>,
}

#[wasm_bindgen]
impl Player {
    fn new(device: Device, capture: Option<Capture>) -> Result<Self, JsError> {
        let (context, events) = (device.create_context()?, device.events());
        let click = device.buffer(Format::stereo(device.output().format.rate), &[0.8_f32; 64])?;
        Ok(Self { device, context, events, click, sources: Vec::new(), room: None, capture })
    }

    /// Plays into `destination`. With `fixed_ms`, it always mixes so far ahead.
    pub fn live(
        destination: JsValue,
        channels: usize,
        fixed_ms: Option<u32>,
    ) -> Result<Self, JsError> {
        let layout = if channels == 6 { Layout::Surround51 } else { Layout::Stereo };
        let mut backend = WebBackend::new().with_destination(destination).with_layout(layout);
        if let Some(latency) = fixed_ms.map(|it| Duration::from_millis(it.into())) {
            backend = backend.with_latency(latency).with_max_latency(latency);
        }
        Self::new(Device::with_backend(backend)?, None)
    }

    /// Renders when [`render`](Self::render) asks.
    pub fn stepped(rate: u32) -> Result<Self, JsError> {
        let (device, capture) = Device::offline(Format::stereo(rate));
        Self::new(device, Some(capture))
    }

    pub fn render(&mut self, out: &mut [f32]) {
        self.capture.as_mut().expect("it is stepped").render_into(out);
    }

    pub fn reopen(&self, destination: JsValue) -> Outcome {
        Ok(self.device.set_backend(WebBackend::new().with_destination(destination))?)
    }

    /// Streams a file, with each channel on its own speaker.
    pub fn stream(&self, file: Vec<u8>) -> Outcome {
        self.context.source().stream(Sound::from_bytes(file)?).routing(Routing::Direct).play()?;
        Ok(())
    }

    pub fn click(&self) -> Outcome {
        self.context.source().buffer(&self.click).routing(Routing::Direct).play()?;
        Ok(())
    }

    /// Plays quiet loops, each with a buffer and a pitch of its own.
    pub fn add_voices(&mut self, count: usize, hrtf: bool, reverb: bool) -> Outcome {
        self.device.set_hrtf(hrtf.then(Hrtf::built_in));
        self.room = reverb.then(|| self.context.create_effect_slot(EaxReverb::HALL)).transpose()?;
        for index in 0..count {
            let buffer = self.device.buffer(Format::mono(44_100), &scenes::rasp(80 + index))?;
            let mut source = self.context.source().buffer(&buffer).looping(true).gain(0.05);
            if let Some(room) = &self.room {
                source = source.send(room);
            }
            self.sources.push(source.pitch(0.8 + index as f32 / 160.0).play()?);
        }
        self.move_voices(0.0)
    }

    /// Puts each voice where its circle has taken it by then.
    pub fn move_voices(&self, seconds: f32) -> Outcome {
        Ok(self.context.batch(|| {
            self.sources.iter().enumerate().try_for_each(|(index, source)| {
                let radius = 2.0 + (index % 8) as f32;
                let (sin, cos) = (seconds + TAU * index as f32 / 61.0).sin_cos();
                source.set_position([radius * cos, 0.0, radius * sin])?;
                source.set_velocity([-radius * sin, 0.0, radius * cos])
            })
        })?)
    }

    /// Plays a click, at whose end an event handler drops the last handles.
    pub fn close_from_a_handler(self) -> Outcome {
        self.click()?;
        let (device, held) = (self.device.clone(), Arc::new(Mutex::new(None)));
        let shared = held.clone();
        let subscription = device.on_event(move |event| {
            if let Event::SourceState { state: SourceState::Stopped, .. } = event {
                shared.lock().unwrap().take();
            }
        })?;
        *held.lock().unwrap() = Some((self, subscription));
        Ok(())
    }

    /// The events since the last call, one to a line.
    pub fn events(&mut self) -> String {
        self.events.by_ref().map(|event| format!("{event:?}\n")).collect()
    }

    pub fn seconds(&self) -> f64 {
        self.device.clock().as_secs_f64()
    }

    pub fn latency(&self) -> f64 {
        self.device.stats().latency.as_secs_f64()
    }

    pub fn underruns(&self) -> u32 {
        self.device.stats().underruns as u32
    }

    pub fn mixed_voices(&self) -> usize {
        self.device.stats().mixed_voices
    }
}
