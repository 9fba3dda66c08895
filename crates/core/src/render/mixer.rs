//! One block of output: every voice, then every bus.

use std::{sync::Arc, time::Duration};

use aloud_dsp::{BLOCK, Isa};

use super::{
    RenderObserver,
    budget::{self, RANKING_INTERVAL},
    bus::Block,
    channel_strip::MixScratch,
    sample_reader::SeamBuffer,
    submix::UPKEEP_INTERVAL,
};
use crate::{Format, render::scene::Scene};

/// The renderer's own state, which outlives scenes and backends.
pub struct Mixer {
    pub(super) scene: Option<Arc<Scene>>,
    pub(super) scratch: MixScratch,
    pub(super) seam_buffer: SeamBuffer,
    /// Whether the voice budget must be shared out again.
    pub(super) rank_again: bool,
    format: Format,
    /// The clock's reading when the format last changed, and the frames since.
    pub(super) clock_base: Duration,
    pub(super) frames: u64,
}

/// What happened in a block.
#[derive(Clone, Copy, Default)]
pub struct Report {
    pub playing: u32,
    pub mixed: u32,
    /// Whether a source's actor should look at its progress.
    pub notify: bool,
    /// The same for the end of a buffer, which getters see by themselves, so that it can wait.
    pub notify_later: bool,
    pub buses_need_upkeep: bool,
}

impl Mixer {
    pub fn new(isa: Isa) -> Self {
        let format = Format::default();
        Self {
            scene: None,
            scratch: MixScratch::new(isa),
            seam_buffer: SeamBuffer::new(),
            rank_again: false,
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
        self.seam_buffer.pass.number += 1;
        self.adopt(old.as_deref(), &scene);
        if let Some(observer) = self.observer() {
            observer.adopted(old.as_deref(), &scene);
        }
        self.scene = Some(scene);
    }

    /// Where to tell what decides the sound, once the device has been recorded.
    pub(crate) fn observer(&mut self) -> Option<&mut dyn RenderObserver> {
        self.scratch.observer.get()
    }

    /// Keeps every voice off the fast paths from now on, for tests to compare them with.
    pub fn force_general_path(&mut self) {
        self.scratch.general_path_only = true;
    }

    /// How much has been rendered.
    pub fn clock(&self) -> Duration {
        self.clock_base + self.format.duration_of(self.frames)
    }

    pub(super) fn frames_until(&self, time: Duration) -> i64 {
        let frames = self.format.frames_in(time.abs_diff(self.clock_base)).min(1 << 60) as i64;
        (if time < self.clock_base { -frames } else { frames }) - self.frames as i64
    }

    pub(super) fn set_format(&mut self, format: Format) {
        (self.clock_base, self.frames, self.format) = (self.clock(), 0, format);
    }

    /// The most frames that the next [`render`](Self::render) may be given.
    pub fn max_block_frames(&self) -> usize {
        let decides = |scene: &Scene| scene.setup.voice_budget.is_some() || scene.plan.has_submixes;
        let most = match self.scene().is_some_and(decides) {
            true => BLOCK.min((RANKING_INTERVAL - self.frames % RANKING_INTERVAL) as usize),
            false => BLOCK,
        };
        let timed = self.scene().filter(|scene| scene.is_timed);
        timed.map_or(most, |scene| most.min(self.frames_to_next_due(scene)))
    }

    /// Fills `out` with interleaved frames. With `watch_queues`, a source's actor is also
    /// notified of each queue entry that it finishes.
    pub fn render(&mut self, out: &mut [f32], watch_queues: bool) -> Report {
        let mut report = Report::default();
        let Some(scene) = self.scene.clone() else {
            out.fill(0.0);
            return report;
        };
        let frames = out.len() / self.format.channels();
        self.seam_buffer.pass.number += 1;
        if scene.is_timed {
            self.do_what_is_due(&scene, &mut report);
        }
        if self.frames.is_multiple_of(RANKING_INTERVAL)
            && std::mem::take(&mut self.rank_again)
            && scene.setup.voice_budget.is_some()
        {
            budget::enforce(&scene, self.scratch.isa);
        }
        for bank in &scene.banks {
            self.render_bank(&scene, bank, frames, watch_queues, &mut report);
        }
        let block = Block { isa: self.scratch.isa, clock: self.frames, frames };
        self.scratch.buses.render(&scene, block, out, &mut self.scratch.observer);
        self.frames += frames as u64;
        report.buses_need_upkeep =
            scene.plan.needs_upkeep && self.frames.is_multiple_of(UPKEEP_INTERVAL);
        if scene.is_timed {
            report.notify |= scene.advance_time(frames);
        }
        report
    }
}
