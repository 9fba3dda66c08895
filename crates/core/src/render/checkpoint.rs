//! Starting the renderer afresh in mid-sound, from a state that is small enough to write down.
//!
//! A recording begins this way. The device and every replay resume from the same [`Checkpoint`], so
//! they agree from that frame on, whatever filters and delay lines held before it.

mod room;

use std::{sync::Arc, time::Duration};

use aloud_dsp::MAX_TAIL;
pub use room::CheckpointRoom;

use super::{
    Mixer, RAMP, budget,
    sample_reader::{Cursor, Loop},
    voice::{Delay, Onset, VoiceView},
};
use crate::{
    model::{buffer::BufferedFrames, source::Position, time::TimerProgress},
    render::scene::{Scene, SceneBank},
};

/// The most frames for which the sound before a checkpoint lingers.
pub const TAIL: usize = RAMP + MAX_TAIL;

#[derive(Default)]
pub struct Checkpoint {
    pub clock: Duration,
    /// The old sound fading out: up to [`TAIL`] samples for each channel.
    pub tail: Vec<Vec<f32>>,
    pub voices: Vec<VoiceCheckpoint>,
    /// How far each timer of the scene has got, and the beats of each clock.
    pub timers: Vec<TimerProgress>,
    pub clocks: Vec<f64>,
}

/// How far one voice has got.
#[derive(Default)]
pub struct VoiceCheckpoint {
    pub bank: u64,
    pub index: usize,
    pub position: Position,
    /// Frames until it starts, and frames since its data ran out.
    pub delay: u64,
    pub starved: u32,
    pub postponed: bool,
    pub heard: bool,
    pub ended: bool,
    pub fades: [Option<(f32, u64)>; 3],
    /// What its callback has given and it may still play.
    pub buffered: Option<BufferedFrames>,
}

impl Checkpoint {
    /// One with all the memory that the audio thread needs to take it in `scene`.
    pub(super) fn with_room_for(scene: &Scene) -> Self {
        let tail = (0..scene.setup.format.channels()).map(|_| Vec::with_capacity(TAIL)).collect();
        let voices = scene.banks.iter().flat_map(|bank| {
            bank.snapshot.voices.iter().map(|source| VoiceCheckpoint {
                bank: bank.snapshot.serial,
                index: source.id.index(),
                buffered: source.playback.callback_stream.as_deref().map(BufferedFrames::room_for),
                ..VoiceCheckpoint::default()
            })
        });
        let timers = Vec::with_capacity(scene.timers().count());
        let clocks = Vec::with_capacity(scene.clocks().count());
        Self { clock: Duration::ZERO, tail, voices: voices.collect(), timers, clocks }
    }
}

impl Mixer {
    /// Fades out all that sounds, and notes where it was in `checkpoint`, which must have
    /// [room](Checkpoint::with_room_for) for that. `next` must be the same scene with new memory,
    /// and be [resumed](Self::resume) next.
    pub(super) fn checkpoint(&mut self, next: &Scene, checkpoint: &mut Checkpoint) {
        let Some(old) = self.scene.take() else { return };
        for voice in &mut checkpoint.voices {
            old.bank(voice.bank).and_then(|bank| voice.note_progress(bank));
        }
        old.note_time(checkpoint);
        self.fade_out_what_ends(&old, next);
        // The fade-out may have read further ahead.
        for voice in &mut checkpoint.voices {
            old.bank(voice.bank).and_then(|bank| voice.note_callback_data(bank));
        }
        let sounding = |plane: &[f32]| plane.iter().rposition(|&it| it != 0.0).map_or(0, |n| n + 1);
        let planes = self.scratch.buses[old.plan.master()].front(TAIL);
        for (tail, plane) in checkpoint.tail.iter_mut().zip(planes) {
            tail.extend_from_slice(&plane[..sounding(plane)]);
        }
        self.scratch.buses.release();
        checkpoint.clock = self.clock();
    }

    /// Begins with `scene`, whose memory must be new.
    pub fn resume(&mut self, scene: Arc<Scene>, checkpoint: &Checkpoint) {
        (self.clock_base, self.frames, self.rank_again) = (checkpoint.clock, 0, false);
        scene.resume_time(checkpoint);
        self.adopt(None, &scene);
        for (channel, tail) in
            checkpoint.tail.iter().enumerate().take(scene.setup.format.channels())
        {
            self.scratch.buses[scene.plan.master()]
                .plane(channel, 0, tail.len())
                .copy_from_slice(tail);
        }
        for saved in &checkpoint.voices {
            self.resume_voice(&scene, saved);
        }
        budget::enforce(&scene, self.scratch.isa);
        self.scene = Some(scene);
    }

    fn resume_voice(&mut self, scene: &Scene, saved: &VoiceCheckpoint) -> Option<()> {
        let (bank, bit) = (scene.bank(saved.bank)?, 1 << saved.index);
        let view = VoiceView::of(scene, scene.context(bank.snapshot.context)?, bank, saved.index)?;
        let (mut voices, mut dsp) = (bank.voices.borrow()?, view.dsp.and_then(|it| it.borrow()));
        if saved.ended {
            let progress = &bank.snapshot.progress.sources[saved.index];
            if !progress.has_ended(view.source.playback.epoch) {
                progress.report(view.source.playback.epoch, saved.position);
                progress.report_end();
            }
            voices.halt(saved.index);
        }
        let running = voices.running & bit != 0;
        let voice = &mut voices.states[saved.index];
        (voice.cursor, voice.repeat) = (Cursor::at(saved.position), Loop::default());
        (voice.delay, voice.starved) = (Delay::of(saved.delay), saved.starved);
        voice.is_postponed = saved.postponed;
        if saved.heard {
            voice.onset = Onset::FadeIn;
        } else if saved.postponed {
            // By the clock its start may be long past.
            voice.onset = Onset::Attack;
        }
        if let Some(dsp) = &mut dsp {
            dsp.tweens.resume(saved.fades);
        }
        voice.follow_loop(&view);
        if running {
            voice.update_targets(&view, dsp.as_deref_mut(), self.scratch.isa);
            voice.choose_path(&view, dsp.as_deref_mut(), 1);
        }
        Some(())
    }
}

impl VoiceCheckpoint {
    fn note_progress(&mut self, bank: &SceneBank) -> Option<()> {
        let (voices, playback) = (bank.voices.borrow()?, &bank.voice(self.index)?.playback);
        let (voice, dsp) = (&voices.states[self.index], bank.dsp(self.index));
        let frame = voice.repeat.wrap(voice.cursor.frame);
        self.position = Position { frame, ..voice.cursor.position() };
        (self.delay, self.starved) = (voice.delay.frames(), voice.starved);
        self.postponed = voice.is_postponed;
        self.heard = voice.onset != Onset::Attack;
        self.ended = bank.snapshot.progress.sources[self.index].has_ended(playback.epoch);
        self.fades =
            dsp.and_then(|(_, it)| it.borrow()).map_or([None; 3], |it| it.tweens.progress());
        Some(())
    }

    fn note_callback_data(&mut self, bank: &SceneBank) -> Option<()> {
        let stream = bank.voice(self.index)?.playback.callback_stream.as_ref()?;
        stream.save(self.buffered.as_mut()?)
    }
}
