//! A playing source as the renderer keeps it, and the general path through one block.

use std::num::NonZeroU32;

use aloud_dsp::{BLOCK, Resampler};

use super::{
    DspLayout, RAMP, VoiceDsp,
    bank_view::Undisturbed,
    budget::Culled,
    channel_strip::{ChannelStrip, MixScratch, Routes},
    mix_buffer::Span,
    sample_reader::{Cursor, Loop, SampleReader, SeamBuffer},
    scene::{
        Scene, SceneBank, SceneContext, Shared,
        plan::{Bus, BusIndex, BusKey},
    },
    voice_path::VoicePath,
};
use crate::{
    id::BANK_SIZE,
    model::bus::BusNode,
    model::source::{Faded, SourceType, Underrun},
    snapshot::VoiceSnapshot,
};

/// The voices of one bank, by index.
pub(crate) struct Voices {
    pub(super) states: [Voice; BANK_SIZE],
    /// A bit for each voice that is playing and has not ended.
    pub(super) running: u64,
    pub(super) culled: Culled,
    /// From the fade-outs to the updates of one change of scene, if the voices or their routing differ.
    pub(super) undisturbed: Option<Undisturbed>,
}

impl Voices {
    pub fn new() -> Self {
        Self {
            states: std::array::from_fn(|_| Voice::default()),
            running: 0,
            culled: Culled::new(),
            undisturbed: None,
        }
    }

    pub(super) fn halt(&mut self, index: usize) {
        self.running &= !(1 << index);
        self.states[index].path = VoicePath::General;
    }
}

/// What a scene says about one voice.
#[derive(Clone, Copy)]
pub(super) struct VoiceView<'a> {
    pub scene: &'a Scene,
    pub context: &'a SceneContext,
    pub source: &'a VoiceSnapshot,
    pub dsp_layout: &'a DspLayout,
    pub dsp: Option<&'a Shared<VoiceDsp>>,
}

impl<'a> VoiceView<'a> {
    #[inline]
    pub fn of(
        scene: &'a Scene,
        context: &'a SceneContext,
        bank: &'a SceneBank,
        index: usize,
    ) -> Option<Self> {
        let (dsp_layout, dsp) =
            bank.dsp(index).map_or((&DspLayout::BARE, None), |(layout, dsp)| (layout, Some(dsp)));
        Some(Self { scene, context, source: bank.voice(index)?, dsp_layout, dsp })
    }

    /// Whether the voice is mono that goes straight to stereo, through its own strip.
    #[inline]
    pub fn is_bare(&self) -> bool {
        self.dsp.is_none() || *self.dsp_layout == DspLayout::BARE
    }

    /// The bus that the source is on.
    #[inline]
    pub fn bus(&self) -> &'a BusNode {
        self.scene.buses.node(self.source.params.bus)
    }

    /// The bus of the plan that the voice's direct sound goes to.
    #[inline]
    pub fn target_key(&self) -> BusKey {
        self.dsp_layout.target.within(self.bus().submix, &self.scene.setup)
    }

    #[inline(always)]
    pub fn target(&self) -> BusIndex {
        match self.target_key() {
            BusKey::Master => self.scene.plan.master(),
            other => self.scene.plan.find(other).expect("a plan has every voice's target"),
        }
    }

    /// The bus that one of the source's sends goes to.
    #[inline]
    pub fn send_id(&self, send: usize) -> Option<BusKey> {
        Some(BusKey::Slot(self.context.snapshot.id, self.source.params.extras().sends[send]?.slot))
    }

    /// That bus, if its slot has an effect.
    #[inline]
    pub fn send_target(&self, send: usize) -> Option<BusIndex> {
        self.scene.plan.find(self.send_id(send)?)
    }

    #[inline]
    pub fn routes(&self) -> Routes {
        let mut routes = Routes { target: self.target(), sends: [None; _] };
        if self.source.params.extras.is_some() {
            routes.sends = std::array::from_fn(|send| self.send_target(send));
        }
        routes
    }

    pub fn send_bus(&self, send: usize) -> Option<&'a Bus> {
        self.send_target(send).map(|index| self.scene.plan.bus(index))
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

/// Whether a voice is mixed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Audibility {
    #[default]
    Silent,
    /// Its gains are ramping to zero. It is mixed for this many more frames, its tail included.
    Fading(NonZeroU32),
    Audible,
}

impl Audibility {
    pub fn fading_for(frames: u32) -> Self {
        NonZeroU32::new(frames).map_or(Self::Silent, Self::Fading)
    }
}

/// The wait for a start that is set for a time.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Delay {
    #[default]
    Over,
    /// It has yet to be counted in frames, which happens when the source is playing.
    Unscheduled,
    Frames(u64),
}

impl Delay {
    pub fn of(frames: u64) -> Self {
        if frames == 0 { Self::Over } else { Self::Frames(frames) }
    }

    /// The frames until the start, which is as good as never while it is unscheduled.
    pub fn frames(self) -> u64 {
        match self {
            Self::Over => 0,
            Self::Unscheduled => u64::MAX,
            Self::Frames(frames) => frames,
        }
    }
}

/// The fields that the silent path needs come first.
#[derive(Default)]
#[repr(C)]
pub(super) struct Voice {
    pub cursor: Cursor,
    pub epoch: u32,
    pub onset: Onset,
    /// Whether the budget keeps it silent.
    pub is_virtual: bool,
    /// Whether it waits for a cue, to start or to resume.
    pub is_waiting: bool,
    /// Whether a paused bus has put off its start, which then no longer goes by the clock.
    pub is_postponed: bool,
    pub path: VoicePath,
    pub resampler: Resampler,
    /// Frames left of the gain ramps.
    pub remaining: u32,
    pub audibility: Audibility,
    /// Frames to the next update of a fade or tween, while one is running.
    pub fade_step: Option<NonZeroU32>,
    /// The largest gain it would have with no budget.
    pub loudness: f32,
    /// Frames since its data ran out.
    pub starved: u32,
    pub priority: i32,
    pub strip: ChannelStrip,
    pub delay: Delay,
    pub repeat: Loop,
}

/// The voice's own strip, unless its [`VoiceDsp`] has others.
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
    /// Plays one block, and tells whether the voice goes on after it. The block is split wherever
    /// something happens: the start, a step of a fade, the end of the data or of a tail.
    #[inline]
    pub fn run(
        &mut self,
        view: &VoiceView,
        frames: usize,
        scratch: &mut MixScratch,
        seam_buffer: &mut SeamBuffer,
    ) -> bool {
        let VoiceSnapshot { params, playback, fades, .. } = view.source;
        // Its actor goes by the clock, and so takes it for a sound that has begun.
        if self.is_postponed
            && self.delay != Delay::Over
            && fades.as_ref().is_some_and(|fades| fades[Faded::Out as usize].is_some())
        {
            return false;
        }
        let mut dsp = view.dsp.and_then(|dsp| dsp.borrow());
        let mut stream =
            playback.callback_stream.as_deref().and_then(|stream| Some((stream, stream.ring()?)));
        let (tail, routes) = (dsp.as_ref().map_or(0, |dsp| dsp.tail), view.routes());
        let waits = params.underrun == Underrun::Wait && playback.kind != SourceType::Static;
        let mut at = self.delay.frames().min(frames as u64) as usize;
        self.delay = Delay::of(self.delay.frames() - at as u64);
        while at < frames && !self.is_waiting {
            let mut count = frames - at;
            if let Some(step) = self.fade_step {
                count = count.min(step.get() as usize);
            }
            if let Audibility::Fading(left) = self.audibility {
                count = count.min(left.get() as usize);
            }
            if let Some((stream, ring)) = &mut stream {
                let wanted = self.callback_frames_needed(view, stream, count);
                scratch.observer.fill(stream, ring, wanted);
            }
            let ring = stream.as_ref().map(|(_, ring)| &**ring);
            let reader = SampleReader { playback, repeat: &self.repeat, ring };
            let end = reader.end();
            let with_data = end.map_or(count, |end| self.cursor.frames_before(end, count));
            let tail_left = tail.saturating_sub(self.starved) as usize;
            count = match (with_data, tail_left) {
                (0, 0) if waits => count,
                (0, 0) => return false,
                (0, _) => count.min(tail_left),
                _ => with_data,
            };
            if self.audibility != Audibility::Silent && with_data + tail_left > 0 {
                let span = Span { at, frames: count, remaining: self.remaining };
                let from = (self.cursor, params.resampler);
                for (index, strip) in
                    strips(&mut self.strip, dsp.as_deref_mut()).iter_mut().enumerate()
                {
                    let (channel, _) = view.dsp_layout.decoding.input_of(index);
                    let read = (with_data > 0).then(|| {
                        reader.read(channel, from, count, seam_buffer, &mut scratch.observer)
                    });
                    strip.mix(read, span, &routes, scratch);
                }
            }
            self.advance(count, with_data > 0);
            at += count;
            if let Some(dsp) = dsp.as_mut().filter(|_| view.source.fades.is_some()) {
                dsp.tweens.advance(count);
                if dsp.tweens.faded_out() {
                    return false;
                }
            }
            if let Some(step) = self.fade_step {
                view.advance_tweens(count);
                self.fade_step = NonZeroU32::new(step.get() - count as u32);
                if self.fade_step.is_none() {
                    self.update_targets_at(view, dsp.as_deref_mut(), at, scratch.isa);
                }
            }
            if end.is_some_and(|end| self.cursor.frame >= end) && self.starved >= tail && !waits {
                return false;
            }
        }
        self.choose_path(view, dsp.as_deref_mut(), frames);
        true
    }

    #[inline]
    fn advance(&mut self, frames: usize, with_data: bool) {
        if with_data {
            self.cursor = self.cursor.after(frames);
            self.cursor.frame = self.repeat.fold(self.cursor.frame);
        }
        self.starved = if with_data { 0 } else { self.starved.saturating_add(frames as u32) };
        self.remaining = self.remaining.saturating_sub(frames as u32);
        if let Audibility::Fading(left) = self.audibility {
            self.audibility = Audibility::fading_for(left.get() - frames as u32);
        }
        self.onset = Onset::Running;
    }

    /// Renders how the sound would have gone on, fading, ahead onto the buses. The voice keeps its
    /// place, and nothing of the old scene is needed afterwards.
    pub fn fade_out(
        &mut self,
        view: &VoiceView,
        scratch: &mut MixScratch,
        seam_buffer: &mut SeamBuffer,
    ) {
        if self.audibility == Audibility::Silent || self.onset != Onset::Running {
            return;
        }
        let VoiceSnapshot { params, playback, .. } = view.source;
        let mut dsp = view.dsp.and_then(|dsp| dsp.borrow());
        let ring = playback.callback_stream.as_deref().and_then(|stream| stream.ring());
        let reader = SampleReader { playback, repeat: &self.repeat, ring: ring.as_deref() };
        let (end, routes) = (RAMP + dsp.as_ref().map_or(0, |dsp| dsp.tail as usize), view.routes());
        for (index, strip) in strips(&mut self.strip, dsp.as_deref_mut()).iter_mut().enumerate() {
            strip.ramps().for_each(|ramp| ramp.retarget(self.remaining, 0.0, RAMP as u32));
            let from = (self.cursor, params.resampler);
            let (channel, _) = view.dsp_layout.decoding.input_of(index);
            let read = (self.starved == 0)
                .then(|| reader.read(channel, from, RAMP, seam_buffer, &mut scratch.observer));
            strip.mix(read, Span { at: 0, frames: RAMP, remaining: RAMP as u32 }, &routes, scratch);
            for at in (RAMP..end).step_by(BLOCK) {
                let span = Span { at, frames: BLOCK.min(end - at), remaining: 0 };
                strip.mix(None, span, &routes, scratch);
            }
        }
    }
}
