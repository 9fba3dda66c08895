//! How far ahead a voice reads its callback buffer.

use std::sync::Arc;

use aloud_dsp::{MAX_REACH, Reach, reach};

use super::{
    RAMP,
    observer::ObserverSlot,
    voice::{Audibility, Onset, Voice, VoiceView},
};
use crate::{
    model::buffer::{CallbackStream, ReadAhead},
    model::source::SourceState,
    snapshot::VoiceSnapshot,
};

const _: () = assert!(RAMP <= CallbackStream::LONGEST_FADE_OUT);

impl Voice {
    /// How many frames `stream` must have given in all, for `frames` more of output.
    ///
    /// This reaches one frame of output further than the resampler will, so that the end of the
    /// sound is known in the block in which it falls.
    pub(super) fn callback_frames_needed(
        &self,
        view: &VoiceView,
        stream: &CallbackStream,
        frames: usize,
    ) -> i64 {
        let (resampler, step) = (view.source.params.resampler, self.cursor.step);
        let (frames, ahead) = match stream.read_ahead() {
            ReadAhead::Resampler => (frames, reach(resampler, step).after - Reach::slack(step)),
            ReadAhead::Version1 => (frames + RAMP, MAX_REACH.after),
        };
        self.cursor.after(frames).frame + 1 + ahead as i64
    }

    /// Provides a callback buffer's sound for [`fade_out`](Self::fade_out). If it plays on as
    /// `next`, the callback is asked. Otherwise the program may be about to free what the callback
    /// uses, so the sound is extrapolated.
    pub(super) fn supply_fade_out(
        &self,
        view: &VoiceView,
        next: Option<&VoiceSnapshot>,
        observer: &mut ObserverSlot,
    ) {
        let Some(stream) = &view.source.playback.callback_stream else { return };
        let heard = self.audibility != Audibility::Silent && self.onset == Onset::Running;
        if !heard || stream.read_ahead() == ReadAhead::Version1 {
            return;
        }
        let Some(mut ring) = stream.ring() else { return };
        let wanted = self.callback_frames_needed(view, stream, RAMP);
        let playing = next.filter(|it| it.playback.state == SourceState::Playing);
        let next_stream = playing.and_then(|it| it.playback.callback_stream.as_ref());
        if next_stream.is_some_and(|it| Arc::ptr_eq(it, stream)) {
            observer.fill(stream, &mut ring, wanted);
        }
        stream.extrapolate(&mut ring, self.cursor.frame..wanted);
    }
}
