//! A voice's targets while its own properties or its listener's are tweened, or while it fades
//! beside a shared tween.
//!
//! The usual code works them out, from copies of the snapshots that hold the tweens' values.

use std::{num::NonZeroU32, sync::Arc};

use aloud_dsp::Isa;

use super::{
    VoiceDsp,
    scene::SceneContext,
    timeline::shared_value,
    tween::{STEP, next_step},
    voice::{Onset, Voice, VoiceView},
};
use crate::model::{
    context::{Head, ListenerId},
    source::{Params, Property},
    time::Target,
};

impl VoiceView<'_> {
    #[inline(always)]
    pub fn is_tweened(&self) -> bool {
        let [own, listener] = [&self.source.playback.tweens, &self.context.timeline().listener];
        own.unfinished().next().is_some() || listener.unfinished().next().is_some()
    }

    /// Lets `frames` pass for the source's own tweens.
    pub fn advance_tweens(&self, frames: usize) {
        for timer in self.source.playback.tweens.running() {
            timer.advance(frames as u64, self.scene.setup.format);
        }
    }

    /// Gives `params` the values that are `ahead` frames off. The pitch holds for all of those
    /// frames, so it is that of their middle.
    fn tween_params(&self, params: &mut Params, ahead: u64) {
        for envelope in self.source.playback.tweens.unfinished() {
            let is_pitch = envelope.target == Target::Source(Property::Pitch);
            let later = if is_pitch { ahead / 2 } else { ahead };
            let value = envelope.value(self.scene.setup.format, |done, _| done + later);
            let _ = params.setting_of(envelope.target, value).map(|setting| params.apply(setting));
        }
    }

    /// The frames to the end of the source's tween that ends first.
    fn tween_frames_left(&self) -> Option<u64> {
        let spans =
            self.source.playback.tweens.running().map(|it| it.span(self.scene.setup.format));
        spans.map(|(done, length)| length - done).min()
    }

    /// Whether a fade or tween ends so soon that a change which ramps until then could click.
    pub fn is_about_to_settle(&self) -> bool {
        let fade_left = self.dsp.and_then(|dsp| dsp.borrow()?.tweens.frames_left());
        self.tween_frames_left().into_iter().chain(fade_left).any(|left| left < STEP)
    }

    /// The context as it is after the `lookahead`, if that differs.
    fn tweened_context(&self, lookahead: Option<u64>) -> Option<SceneContext> {
        let (timeline, format) = (self.context.timeline(), self.scene.setup.format);
        let looks_ahead = lookahead.is_some() && self.scene.has_moving_tween();
        if !looks_ahead && timeline.listener.unfinished().next().is_none() {
            return None;
        }
        let mut snapshot = self.context.snapshot.clone();
        let value = |envelope: &_| shared_value(envelope, format, lookahead);
        snapshot.listener = timeline.listener_with(ListenerId::FIRST, snapshot.listener, value);
        Some(SceneContext { head: Head::of(&snapshot.listener), snapshot, lookahead })
    }
}

impl Voice {
    #[inline(never)]
    pub(super) fn update_tweened_targets(
        &mut self,
        view: &VoiceView,
        mut dsp: Option<&mut VoiceDsp>,
        fade_left: Option<u64>,
        at: u64,
        isa: Isa,
    ) {
        let tweens = &view.source.playback.tweens;
        let step = next_step(view.tween_frames_left().into_iter().chain(fade_left).min());

        // The scene holds all that these copies share, so dropping them frees nothing.
        let mut source = view.source.clone();
        let mut spare = tweens.spare_extras().and_then(|cell| cell.borrow());
        let lent = spare.as_mut().and_then(|spare| spare.take()).map(|mut extras| {
            Arc::make_mut(&mut extras).clone_from(source.params.extras());
            source.params.extras = Some(extras);
        });

        let onset = self.onset;
        if onset == Onset::Attack {
            view.tween_params(&mut source.params, 0);
            let now = view.tweened_context(Some(at));
            let context = now.as_ref().unwrap_or(view.context);
            let view = VoiceView { source: &source, context, ..*view };
            self.set_targets(&view, dsp.as_deref_mut(), None, isa);
            self.onset = Onset::Running;
        }
        view.tween_params(&mut source.params, step.map_or(0, NonZeroU32::get).into());
        let ahead = view.tweened_context(step.map(|step| at + u64::from(step.get())));
        let context = ahead.as_ref().unwrap_or(view.context);
        self.set_targets(&VoiceView { source: &source, context, ..*view }, dsp, step, isa);
        self.onset = onset;

        if let Some((spare, ())) = spare.as_mut().zip(lent) {
            source.params.set_table(None);
            **spare = source.params.extras.take();
        }
    }
}
