//! A playing source as the renderer keeps it, and its way through one block.

use aloud_dsp::{BLOCK, MAX_REACH, Resampler};

use super::{
    RAMP, SlotProcessor, VoiceDsp,
    channel_strip::{ChannelStrip, MixScratch, Span, redirect},
    fast_path::DirectSpan,
    sample_reader::{Cursor, Loop, SampleReader, Splice},
};
use crate::{
    id::BANK_SIZE,
    model::context::Slot,
    model::source::{SourceType, Underrun},
    render::scene::{Scene, SceneBank, SceneContext, Shared},
    snapshot::VoiceSnapshot,
};

/// The voices of one bank, by index.
pub(crate) struct Voices {
    pub(super) states: [Voice; BANK_SIZE],
    /// The seats that are playing and have not ended.
    pub(super) running: u64,
}

impl Voices {
    pub fn new() -> Self {
        Self { states: std::array::from_fn(|_| Voice::default()), running: 0 }
    }

    pub(super) fn halt(&mut self, index: usize) {
        self.running &= !(1 << index);
        self.states[index].direct_span = None;
    }
}

/// What a scene says about one voice.
#[derive(Clone, Copy)]
pub(super) struct VoiceView<'a> {
    pub scene: &'a Scene,
    pub context: &'a SceneContext,
    pub source: &'a VoiceSnapshot,
    pub dsp: Option<&'a Shared<VoiceDsp>>,
    pub speakers: usize,
}

impl<'a> VoiceView<'a> {
    #[inline]
    pub fn of(
        scene: &'a Scene,
        context: &'a SceneContext,
        bank: &'a SceneBank,
        index: usize,
    ) -> Option<Self> {
        let (dsp, speakers) = (bank.dsp(index).map(|(_, dsp)| dsp), scene.speakers.count());
        Some(Self { scene, context, source: bank.voice(index)?, dsp, speakers })
    }

    /// Where one of the source's sends leads.
    pub fn room(&self, send: usize) -> Option<&'a (Slot, Shared<SlotProcessor>)> {
        self.context.room(self.source.params.extras().sends[send]?.slot)
    }
}

/// How a voice's next gains take effect.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Onset {
    /// At once: nothing has been heard yet, and the sound's own attack comes first.
    Attack,
    /// By a ramp from silence: nothing has been heard yet.
    FadeIn,
    /// By a ramp from the gains it has.
    #[default]
    Running,
}

/// The fields that an unmixed voice needs come first.
#[derive(Default)]
#[repr(C)]
pub(super) struct Voice {
    pub cursor: Cursor,
    /// An unmixed voice meets no loop seam, end or other event before this frame.
    pub calm_until: i64,
    pub epoch: u32,
    pub onset: Onset,
    /// Whether it loops within one buffer, so that nobody need hear of a lap.
    pub laps: bool,
    /// Whether the budget keeps it silent.
    pub is_virtual: bool,
    pub resampler: Resampler,
    /// Frames left of the gain ramps.
    pub remaining: u32,
    /// Frames for which the voice is still mixed: all, unless its gains are heading for zero.
    pub audible_for: u32,
    /// Frames to the next update of a fade, or 0 with none running.
    pub stride: u32,
    /// The largest gain it would have with no budget.
    pub loudness: f32,
    /// Frames since its data ran out.
    pub starved: u32,
    pub priority: i32,
    pub direct_span: Option<DirectSpan>,
    pub strip: ChannelStrip,
    /// Frames until it starts.
    pub delay: u64,
    pub repeat: Loop,
}

pub(super) const ALWAYS: u32 = u32::MAX;

/// The voice's own strip, unless its dsp has others.
#[inline]
pub(super) fn strips<'a>(
    own: &'a mut ChannelStrip,
    dsp: Option<&'a mut VoiceDsp>,
) -> &'a mut [ChannelStrip] {
    match dsp {
        Some(dsp) if !dsp.strips.is_empty() => &mut dsp.strips,
        _ => std::slice::from_mut(own),
    }
}

impl Voice {
    /// Plays one block, and tells whether the voice goes on after it.
    #[inline]
    pub fn run(
        &mut self,
        view: &VoiceView,
        frames: usize,
        scratch: &mut MixScratch,
        splice: &mut Splice,
    ) -> bool {
        let VoiceSnapshot { params, playback, .. } = view.source;
        let mut dsp = view.dsp.and_then(|dsp| dsp.borrow());
        let mut feed =
            playback.callback_stream.as_deref().and_then(|feed| Some((feed, feed.ring()?)));
        let rings_for = dsp.as_ref().map_or(0, |dsp| dsp.ring);
        let waits = params.underrun == Underrun::Wait && playback.kind != SourceType::Static;
        let mut at = self.delay.min(frames as u64) as usize;
        self.delay -= at as u64;
        while at < frames {
            let mut count = frames - at;
            for limit in [self.stride, self.audible_for] {
                count = if limit > 0 { count.min(limit as usize) } else { count };
            }
            if let Some((feed, ring)) = &mut feed {
                // Far enough ahead for a fade-out, during which the callback may be gone.
                let horizon = self.cursor.after(count + RAMP).frame + 1 + MAX_REACH.after as i64;
                feed.fill(ring, horizon, scratch.tap.as_deref_mut());
            }
            let ring = feed.as_ref().map(|(_, ring)| &**ring);
            let reader = SampleReader { playback, repeat: &self.repeat, ring };
            let end = reader.end();
            let with_data = self.cursor.frames_before(end, count);
            let ringing = rings_for.saturating_sub(self.starved) as usize;
            count = match (with_data, ringing) {
                (0, 0) if waits => count,
                (0, 0) => return false,
                (0, _) => count.min(ringing),
                _ => with_data,
            };
            if self.audible_for > 0 && with_data + ringing > 0 {
                let span = Span { at, frames: count, remaining: self.remaining };
                let from = (self.cursor, params.resampler);
                for (channel, strip) in
                    strips(&mut self.strip, dsp.as_deref_mut()).iter_mut().enumerate()
                {
                    let read = (with_data > 0).then(|| reader.read(channel, from, count, splice));
                    strip.mix(read, span, view, scratch);
                }
            }
            self.pass(count, with_data > 0);
            at += count;
            if let Some(dsp) = dsp.as_mut().filter(|_| view.source.fades.is_some()) {
                dsp.tweens.advance(count);
                if dsp.tweens.faded_out() {
                    return false;
                }
                match self.stride as usize {
                    stride if stride == count => self.update_targets(view, Some(dsp), scratch.isa),
                    stride => self.stride = stride.saturating_sub(count) as u32,
                }
            }
            if self.cursor.frame >= end && self.starved >= rings_for && !waits {
                return false;
            }
        }
        self.look_ahead(view);
        true
    }

    #[inline]
    fn pass(&mut self, frames: usize, with_data: bool) {
        if with_data {
            self.cursor = self.cursor.after(frames);
            self.cursor.frame = self.repeat.fold(self.cursor.frame);
        }
        self.starved = if with_data { 0 } else { self.starved.saturating_add(frames as u32) };
        self.remaining = self.remaining.saturating_sub(frames as u32);
        if self.audible_for != ALWAYS {
            self.audible_for = self.audible_for.saturating_sub(frames as u32);
        }
        self.onset = Onset::Running;
    }

    /// Renders how the sound would have gone on, fading, ahead onto the buses. The voice keeps its
    /// place, and nothing of the old scene is needed afterwards.
    pub fn fade_out(&mut self, view: &VoiceView, scratch: &mut MixScratch, splice: &mut Splice) {
        if self.audible_for == 0 || self.onset != Onset::Running {
            return;
        }
        let VoiceSnapshot { params, playback, .. } = view.source;
        let mut dsp = view.dsp.and_then(|dsp| dsp.borrow());
        let ring = playback.callback_stream.as_deref().and_then(|feed| feed.ring());
        let reader = SampleReader { playback, repeat: &self.repeat, ring: ring.as_deref() };
        let end = RAMP + dsp.as_ref().map_or(0, |dsp| dsp.ring as usize);
        for (channel, strip) in strips(&mut self.strip, dsp.as_deref_mut()).iter_mut().enumerate() {
            for ramp in strip.ramps(view.speakers) {
                redirect(ramp, self.remaining, 0.0, RAMP as u32);
            }
            let from = (self.cursor, params.resampler);
            let read = (self.starved == 0).then(|| reader.read(channel, from, RAMP, splice));
            strip.mix(read, Span { at: 0, frames: RAMP, remaining: RAMP as u32 }, view, scratch);
            for at in (RAMP..end).step_by(BLOCK) {
                strip.mix(
                    None,
                    Span { at, frames: BLOCK.min(end - at), remaining: 0 },
                    view,
                    scratch,
                );
            }
        }
    }
}
