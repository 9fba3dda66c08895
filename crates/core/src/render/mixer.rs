//! One block of output: every voice, then every effect, then the limiter.

use std::{sync::Arc, time::Duration};

use aloud_dsp::{BLOCK, Isa, Limiter, interleave};

use super::{
    budget::{self, ROUND},
    channel_strip::MixScratch,
    mix_buffer::Plane,
    sample_reader::Splice,
    slot_processor::QuadBuffer,
};
use crate::{Format, record::Tap, render::scene::Scene};

/// The renderer's own state, which outlives scenes and backends.
pub(crate) struct Mixer {
    pub(super) scene: Option<Arc<Scene>>,
    pub(super) scratch: MixScratch,
    pub(super) splice: Splice,
    pub(super) corners: QuadBuffer,
    pub(super) rank_again: bool,
    limiter: Limiter,
    format: Format,
    /// The clock's reading when the format last changed, and the frames since.
    pub(super) clock_base: Duration,
    pub(super) frames: u64,
}

/// What happened in a block.
#[derive(Clone, Copy, Default)]
pub(crate) struct Report {
    pub playing: u32,
    pub mixed: u32,
    /// Whether a source's actor should look at its progress.
    pub news: bool,
}

impl Mixer {
    pub fn new(isa: Isa) -> Self {
        let format = Format::default();
        Self {
            scene: None,
            scratch: MixScratch::new(isa),
            splice: Splice::new(),
            corners: [Plane::SILENT; 4],
            rank_again: false,
            limiter: Limiter::new(format.rate),
            format,
            clock_base: Duration::ZERO,
            frames: 0,
        }
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_deref()
    }

    /// Goes on with `scene` from the next frame. The caller keeps the old one alive.
    pub fn set_scene(&mut self, scene: Arc<Scene>) {
        let old = self.scene.take();
        if let Some(tap) = self.tap() {
            tap.adopted(old.as_deref(), &scene);
        }
        self.adopt(old.as_deref(), &scene);
        self.scene = Some(scene);
    }

    /// Where to tell what decides the sound, once the device has been recorded.
    pub fn tap(&mut self) -> &mut Option<Box<Tap>> {
        &mut self.scratch.tap
    }

    /// How much has been rendered.
    pub fn clock(&self) -> Duration {
        self.clock_base + self.format.duration_of(self.frames)
    }

    pub(super) fn frames_until(&self, time: Duration) -> i64 {
        let frames = self.format.frames_in(time.abs_diff(self.clock_base)).min(1 << 60) as i64;
        (if time < self.clock_base { -frames } else { frames }) - self.frames as i64
    }

    pub(super) fn reformat(&mut self, format: Format) {
        (self.clock_base, self.frames, self.format) = (self.clock(), 0, format);
        self.limiter = Limiter::new(format.rate);
        self.scratch.bus.clear();
    }

    /// The most frames that the next [`render`](Self::render) may be given.
    pub fn max_block_frames(&self) -> usize {
        match self.scene().and_then(|scene| scene.setup.voice_budget) {
            Some(_) => BLOCK.min((ROUND - self.frames % ROUND) as usize),
            None => BLOCK,
        }
    }

    /// Fills `out` with interleaved frames. With `watch_queues`, a finished entry is news.
    pub fn render(&mut self, out: &mut [f32], watch_queues: bool) -> Report {
        let mut report = Report::default();
        let Some(scene) = self.scene.clone() else {
            out.fill(0.0);
            return report;
        };
        let channels = self.format.channels();
        let frames = out.len() / channels;
        if self.frames.is_multiple_of(ROUND)
            && std::mem::take(&mut self.rank_again)
            && scene.setup.voice_budget.is_some()
        {
            budget::enforce(&scene, self.scratch.isa);
        }
        for bank in &scene.banks {
            self.render_bank(&scene, bank, frames, watch_queues, &mut report);
        }
        for (_, room) in scene.contexts.iter().flat_map(|context| &context.rooms) {
            if let Some(mut room) = room.borrow() {
                room.run(frames, &scene.speakers, &mut self.corners, &mut self.scratch);
            }
        }
        interleave(self.scratch.isa, &self.scratch.bus.front(frames)[..channels], out);
        self.scratch.bus.advance(channels, frames);
        if scene.setup.limiter {
            self.limiter.process(self.scratch.isa, channels, out);
        }
        self.frames += frames as u64;
        report
    }
}
