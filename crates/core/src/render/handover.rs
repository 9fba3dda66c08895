//! Starting the renderer afresh in mid-sound, from a state that is small enough to write down.
//!
//! A recording begins this way. The device and every replay resume from the same [`Handover`], so
//! they agree from that frame on, whatever filters and delay lines held before it.

use std::{sync::Arc, time::Duration};

use aloud_dsp::MAX_RING;

use super::{
    Held, Mix, RAMP, budget,
    track::{Cursor, Loop},
    voice::{Onset, Part},
};
use crate::{
    scene::{Scene, SceneBank},
    source::Position,
};

/// The most frames for which the sound before a handover lingers.
pub(crate) const TAIL: usize = RAMP + MAX_RING;

#[derive(Default)]
pub(crate) struct Handover {
    pub clock: Duration,
    /// The old sound fading out: up to [`TAIL`] samples for each channel.
    pub tail: Vec<Vec<f32>>,
    pub places: Vec<Place>,
}

/// How far one voice has got.
pub(crate) struct Place {
    pub bank: u64,
    pub seat: usize,
    pub position: Position,
    /// Frames until it starts, and frames since its data ran out.
    pub delay: u64,
    pub starved: u32,
    pub heard: bool,
    pub ended: bool,
    pub fades: [Option<(f32, u64)>; 3],
    pub held: Option<Held>,
}

impl Mix {
    /// Fades out all that sounds, and notes where it was. `next` must be the same scene with new
    /// memory, and be [resumed](Self::resume) next.
    pub fn hand_over(&mut self, next: &Scene) -> Handover {
        let Some(old) = self.scene.take() else { return Handover::default() };
        let places = old.banks.iter().flat_map(|bank| places(bank)).collect();
        self.fade_out_what_ends(&old, next);
        let planes = &self.desk.bus.front(TAIL)[..old.setup.format.channels()];
        let sounding = |plane: &[f32]| plane.iter().rposition(|&it| it != 0.0).map_or(0, |n| n + 1);
        let tail = planes.iter().map(|plane| plane[..sounding(plane)].to_vec()).collect();
        Handover { clock: self.clock(), tail, places }
    }

    /// Begins with `scene`, whose memory must be new.
    pub fn resume(&mut self, scene: Arc<Scene>, handover: &Handover) {
        (self.epoch, self.frames, self.rank_again) = (handover.clock, 0, false);
        self.adopt(None, &scene);
        for (channel, tail) in handover.tail.iter().enumerate().take(scene.speakers.count()) {
            self.desk.bus.plane(channel, 0, tail.len()).copy_from_slice(tail);
        }
        for place in &handover.places {
            self.take_place(&scene, place);
        }
        budget::enforce(&scene, self.desk.isa);
        self.scene = Some(scene);
    }

    fn take_place(&mut self, scene: &Scene, place: &Place) -> Option<()> {
        let (bank, bit) = (scene.bank(place.bank)?, 1 << place.seat);
        let part = Part::of(scene, scene.context(bank.snapshot.context)?, bank, place.seat)?;
        let (mut voices, mut kit) = (bank.voices.borrow()?, part.kit.and_then(|it| it.borrow()));
        if place.ended {
            let progress = &bank.snapshot.progress.seats[place.seat];
            if !progress.has_ended(part.source.playback.epoch) {
                progress.report(part.source.playback.epoch, place.position);
                progress.report_end();
            }
            voices.halt(place.seat);
        }
        let running = voices.running & bit != 0;
        let voice = &mut voices.seats[place.seat];
        (voice.cursor, voice.repeat) = (Cursor::at(place.position), Loop::default());
        (voice.delay, voice.starved) = (place.delay, place.starved);
        if place.heard {
            voice.onset = Onset::FadeIn;
        }
        if let Some(kit) = &mut kit {
            kit.glides.resume(place.fades);
        }
        voice.follow_loop(&part);
        if running {
            voice.steer(&part, kit.as_deref_mut(), self.desk.isa);
            voice.look_ahead(&part);
        }
        Some(())
    }
}

fn places(bank: &SceneBank) -> Vec<Place> {
    let Some(voices) = bank.voices.borrow() else { return Vec::new() };
    let places = bank.snapshot.voices.iter().map(|source| {
        let (seat, playback) = (source.id.seat(), &source.playback);
        let (voice, kit) = (&voices.seats[seat], bank.kit(seat).and_then(|(_, it)| it.borrow()));
        let frame = voice.repeat.wrap(voice.cursor.frame);
        Place {
            bank: bank.snapshot.serial,
            seat,
            position: Position { frame, ..voice.cursor.position() },
            delay: voice.delay,
            starved: voice.starved,
            heard: voice.onset != Onset::Attack,
            ended: bank.snapshot.progress.seats[seat].has_ended(playback.epoch),
            fades: kit.map_or([None; 3], |kit| kit.glides.progress()),
            held: playback.feed.as_ref().and_then(|feed| feed.held()),
        }
    });
    places.collect()
}
