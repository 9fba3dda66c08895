//! Starting the renderer afresh in mid-sound, from a state that is small enough to write down.
//!
//! A recording begins this way. The device and every replay resume from the same [`Checkpoint`], so
//! they agree from that frame on, whatever filters and delay lines held before it.

use std::{sync::Arc, time::Duration};

use aloud_dsp::MAX_TAIL;

use super::{
    BufferedFrames, Mixer, RAMP, budget,
    sample_reader::{Cursor, Loop},
    voice::{Delay, Onset, VoiceView},
};
use crate::{
    model::source::Position,
    render::scene::{Scene, SceneBank},
};

/// The most frames for which the sound before a checkpoint lingers.
pub(crate) const TAIL: usize = RAMP + MAX_TAIL;

#[derive(Default)]
pub(crate) struct Checkpoint {
    pub clock: Duration,
    /// The old sound fading out: up to [`TAIL`] samples for each channel.
    pub tail: Vec<Vec<f32>>,
    pub places: Vec<VoiceCheckpoint>,
}

/// How far one voice has got.
pub(crate) struct VoiceCheckpoint {
    pub bank: u64,
    pub index: usize,
    pub position: Position,
    /// Frames until it starts, and frames since its data ran out.
    pub delay: u64,
    pub starved: u32,
    pub heard: bool,
    pub ended: bool,
    pub fades: [Option<(f32, u64)>; 3],
    pub held: Option<BufferedFrames>,
}

impl Mixer {
    /// Fades out all that sounds, and notes where it was. `next` must be the same scene with new
    /// memory, and be [resumed](Self::resume) next.
    pub fn checkpoint(&mut self, next: &Scene) -> Checkpoint {
        let Some(old) = self.scene.take() else { return Checkpoint::default() };
        let places = old.banks.iter().flat_map(|bank| places(bank)).collect();
        self.fade_out_what_ends(&old, next);
        let planes =
            &self.scratch.buses[old.plan.master()].front(TAIL)[..old.setup.format.channels()];
        let sounding = |plane: &[f32]| plane.iter().rposition(|&it| it != 0.0).map_or(0, |n| n + 1);
        let tail = planes.iter().map(|plane| plane[..sounding(plane)].to_vec()).collect();
        self.scratch.buses.release();
        Checkpoint { clock: self.clock(), tail, places }
    }

    /// Begins with `scene`, whose memory must be new.
    pub fn resume(&mut self, scene: Arc<Scene>, checkpoint: &Checkpoint) {
        (self.clock_base, self.frames, self.rank_again) = (checkpoint.clock, 0, false);
        self.adopt(None, &scene);
        for (channel, tail) in
            checkpoint.tail.iter().enumerate().take(scene.setup.format.channels())
        {
            self.scratch.buses[scene.plan.master()]
                .plane(channel, 0, tail.len())
                .copy_from_slice(tail);
        }
        for place in &checkpoint.places {
            self.take_place(&scene, place);
        }
        budget::enforce(&scene, self.scratch.isa);
        self.scene = Some(scene);
    }

    fn take_place(&mut self, scene: &Scene, place: &VoiceCheckpoint) -> Option<()> {
        let (bank, bit) = (scene.bank(place.bank)?, 1 << place.index);
        let view = VoiceView::of(scene, scene.context(bank.snapshot.context)?, bank, place.index)?;
        let (mut voices, mut dsp) = (bank.voices.borrow()?, view.dsp.and_then(|it| it.borrow()));
        if place.ended {
            let progress = &bank.snapshot.progress.sources[place.index];
            if !progress.has_ended(view.source.playback.epoch) {
                progress.report(view.source.playback.epoch, place.position);
                progress.report_end();
            }
            voices.halt(place.index);
        }
        let running = voices.running & bit != 0;
        let voice = &mut voices.states[place.index];
        (voice.cursor, voice.repeat) = (Cursor::at(place.position), Loop::default());
        (voice.delay, voice.starved) = (Delay::of(place.delay), place.starved);
        if place.heard {
            voice.onset = Onset::FadeIn;
        }
        if let Some(dsp) = &mut dsp {
            dsp.tweens.resume(place.fades);
        }
        voice.follow_loop(&view);
        if running {
            voice.update_targets(&view, dsp.as_deref_mut(), self.scratch.isa);
            voice.choose_path(&view);
        }
        Some(())
    }
}

fn places(bank: &SceneBank) -> Vec<VoiceCheckpoint> {
    let Some(voices) = bank.voices.borrow() else { return Vec::new() };
    let places = bank.snapshot.voices.iter().map(|source| {
        let (index, playback) = (source.id.index(), &source.playback);
        let (voice, dsp) = (&voices.states[index], bank.dsp(index).and_then(|(_, it)| it.borrow()));
        let frame = voice.repeat.wrap(voice.cursor.frame);
        VoiceCheckpoint {
            bank: bank.snapshot.serial,
            index,
            position: Position { frame, ..voice.cursor.position() },
            delay: voice.delay.frames(),
            starved: voice.starved,
            heard: voice.onset != Onset::Attack,
            ended: bank.snapshot.progress.sources[index].has_ended(playback.epoch),
            fades: dsp.map_or([None; 3], |dsp| dsp.tweens.progress()),
            held: playback.callback_stream.as_ref().and_then(|feed| feed.held()),
        }
    });
    places.collect()
}
