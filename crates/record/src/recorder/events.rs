//! Turns the audio thread's events, and the program's notes, into records.

use std::sync::atomic::Ordering::*;

use super::{BACKLOG, Recorder, WriterState};
use crate::{
    custom_effects::EffectOutputs,
    observer::Event,
    schema::{End, Floats, Item},
};

impl Recorder {
    /// Puts an error or a marker after all that has been rendered, or counts it as left out.
    pub(super) fn note(&self, item: &Item, count: fn(&mut End) -> &mut u64) {
        let Some(state) = &mut *self.state.lock() else { return };
        if state.differ.out().size() <= BACKLOG {
            self.encode_events(state);
        }
        let waiting = state.differ.out().own_size();
        if state.window.as_ref().map_or(waiting, |window| window.note_bytes) > BACKLOG {
            *count(&mut state.left_out) += 1;
            return;
        }
        state.differ.out().put(item);
        if let Some(window) = &mut state.window {
            window.note_bytes += state.differ.out().own_size() - waiting;
        }
    }

    pub(super) fn encode_events(&self, state: &mut WriterState) {
        let WriterState { receiver, differ, window, left_out, .. } = state;
        // Read first, so that all that these frames need is in the ring.
        let rendered = self.rendered.load(Acquire);
        for _ in 0..receiver.events.slots() {
            let Ok((frame, event)) = receiver.events.pop() else { break };
            differ.render_to(frame);
            match event {
                Event::Began(scene, checkpoint) => differ.begin(scene, &checkpoint),
                Event::Adopted { scene, weight } => {
                    differ.adopt(scene);
                    self.retained.fetch_sub(weight, Relaxed);
                }
                Event::CallbackData { stream, bytes, last } => {
                    differ.callback_data(stream, receiver.take_bytes(bytes), last);
                }
                Event::SoundChanged { sound, frame, bytes } => {
                    differ.sound_changed(sound, frame, receiver.take_bytes(bytes));
                }
                Event::EffectOutput { place, channels, bytes } => {
                    let record =
                        EffectOutputs::record(place, channels, &receiver.take_bytes(bytes));
                    differ.out().put(&Item::EffectOutput(record));
                }
                Event::Silence(frames, format) => {
                    differ.silence(frames, format);
                    window.iter_mut().for_each(|it| it.pass(format.duration_of(frames)));
                }
                Event::Played { bytes, format } => {
                    let bytes = receiver.take_bytes(bytes);
                    let values: Vec<_> =
                        bytes.as_chunks().0.iter().map(|it| f32::from_ne_bytes(*it)).collect();
                    let length = format.duration_of((values.len() / format.channels()) as u64);
                    differ.out().put(&Item::Played(Floats { values }));
                    window.iter_mut().for_each(|it| it.pass(length));
                }
                Event::Checkpoint { scene, room, is_whole } => match window {
                    Some(window) if is_whole => {
                        window.begin_segment(differ, scene, &room.checkpoint, left_out);
                    }
                    Some(window) => window.ask_for_checkpoint(Some(&scene)),
                    None => {}
                },
            }
        }
        differ.render_to(rendered);
        if let Some(window) = window {
            window.take_in(differ);
        }
    }
}
