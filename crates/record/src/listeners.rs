//! The listeners that a context has beside its first, to the file's types and back.

use aloud_core::raw::{AddedListeners, Listener, ListenerId, ListenerSetting};

use super::{Checked, blob_writer::BlobWriter, feature::Feature, present, require, schema};

pub(crate) fn encode(listeners: &AddedListeners, blobs: &mut BlobWriter) -> Vec<schema::Listener> {
    let each = listeners.all().iter().map(|&(id, listener)| {
        blobs.require(Feature::Listeners);
        let Listener { gain, metres_per_unit, position, velocity, forward, up } = listener;
        let values = [&[gain, metres_per_unit][..], &position, &velocity, &forward, &up].concat();
        schema::Listener { id: id.0, values }
    });
    each.collect()
}

pub(crate) fn decode(stored: &[schema::Listener]) -> Checked<AddedListeners> {
    use ListenerSetting::*;
    let mut listeners = AddedListeners::default();
    for schema::Listener { id, values } in stored {
        require(*id != 0, "an added listener has the first one's id")?;
        let values = present(<[f32; 14]>::try_from(&values[..]).ok(), "a listener's values")?;
        let [position, velocity, forward, up] =
            [2, 5, 8, 11].map(|at| [values[at], values[at + 1], values[at + 2]]);
        let mut listener = Listener::default();
        for setting in [
            Gain(values[0]),
            MetresPerUnit(values[1]),
            Position(position),
            Velocity(velocity),
            Orientation { forward, up },
        ] {
            listener.apply(setting)?;
        }
        listeners.add(ListenerId(*id), listener)?;
    }
    Ok(listeners)
}
