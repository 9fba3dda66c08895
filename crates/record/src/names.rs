//! The records that name a source and its sounds.

use aloud_core::raw::internal::{Playback, VoiceSnapshot};

use super::{
    printable,
    schema::{Item, Name},
    write_queue::WriteQueue,
};

/// Writes the names that `voice` has gained since `old`. Each play has all of its own.
pub(crate) fn compare(old: Option<&Playback>, voice: &VoiceSnapshot, out: &mut WriteQueue) {
    let new = &voice.playback;
    let old = old.filter(|old| old.epoch == new.epoch);
    let mut put = |name: Option<&str>, of_source| {
        if let Some(text) = name.map(printable) {
            out.put(&Item::Name(Name { source: voice.id.0, text, of_source }));
        }
    };
    if old.is_none_or(|old| old.name != new.name) {
        put(new.name.as_deref(), true);
    }
    if old.is_none() {
        put(new.callback_name.as_deref(), false);
    }
    let known = old.map_or(new.start.frame, |old| old.queue.frames.end.min(new.queue.frames.end));
    let mut latest = None;
    for name in new.queue.entries_after(known).filter_map(|it| it.samples.as_ref()?.name()) {
        if latest.as_ref() != Some(&name) {
            put(Some(&name), false);
            latest = Some(name);
        }
    }
}
