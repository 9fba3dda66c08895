//! A voice's targets while its own properties or its listener's are tweened.
//!
//! The usual code works them out, from copies of the snapshots that hold the tweens' values.

use std::{num::NonZeroU32, sync::Arc};

use aloud_dsp::Isa;

use super::{
    VoiceDsp,
    scene::SceneContext,
    timeline::step_target,
    tween::next_step,
    voice::{Onset, Voice, VoiceView},
};
use crate::model::{
    context::{Head, ListenerId},
    source::{Params, Property, PropertyValue},
    time::{Envelope, Target},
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

    /// The context with the `value` of each of its first listener's envelopes, if it has tweens.
    fn tweened_context(&self, value: impl Fn(&Envelope) -> PropertyValue) -> Option<SceneContext> {
        let timeline = self.context.timeline();
        timeline.listener.unfinished().next()?;
        let mut snapshot = self.context.snapshot.clone();
        snapshot.listener = timeline.listener_with(ListenerId::FIRST, snapshot.listener, value);
        Some(SceneContext { head: Head::of(&snapshot.listener), snapshot })
    }
}

impl Voice {
    #[inline(never)]
    pub(super) fn update_tweened_targets(
        &mut self,
        view: &VoiceView,
        mut dsp: Option<&mut VoiceDsp>,
        fade_left: Option<u64>,
        isa: Isa,
    ) {
        let (tweens, format) = (&view.source.playback.tweens, view.scene.setup.format);
        let left = tweens.running().map(|it| it.span(format)).map(|(done, length)| length - done);
        let step = next_step(left.chain(fade_left).min());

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
            let now = view.tweened_context(|envelope| envelope.value(format, |done, _| done));
            let context = now.as_ref().unwrap_or(view.context);
            let view = VoiceView { source: &source, context, ..*view };
            self.set_targets(&view, dsp.as_deref_mut(), None, isa);
            self.onset = Onset::Running;
        }
        view.tween_params(&mut source.params, step.map_or(0, NonZeroU32::get).into());
        let ahead = view.tweened_context(|envelope| step_target(envelope, format));
        let context = ahead.as_ref().unwrap_or(view.context);
        self.set_targets(&VoiceView { source: &source, context, ..*view }, dsp, step, isa);
        self.onset = onset;

        if let Some((spare, ())) = spare.as_mut().zip(lent) {
            source.params.set_table(None);
            **spare = source.params.extras.take();
        }
    }
}
