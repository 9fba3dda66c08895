//! The records of buses, in both directions.

use std::sync::Arc;

use aloud_core::{
    BusId, Ducking, Insert,
    raw::{BusSetting, BusSettings, BusTree},
};

use super::{
    Checked,
    blob_writer::BlobWriter,
    decode, encode,
    feature::Feature,
    present,
    schema::{self, Item},
    time,
};

/// Writes how `new` differs from `old`, or from the lone master that a replay begins with.
pub(crate) fn compare(old: Option<&BusTree>, new: &BusTree, blobs: &mut BlobWriter) {
    let first = BusTree::default();
    let old = old.unwrap_or(&first);
    for id in old.nodes().iter().rev().map(|node| node.settings.id) {
        if new.get(id).is_err() {
            blobs.out.put(&Item::BusGone(id.0));
        }
    }
    for is in new.nodes().iter().map(|node| &node.settings) {
        let was = old.get(is.id).ok().map(|node| &node.settings);
        if was.is_none_or(|was| !Arc::ptr_eq(was, is) && record(was) != record(is)) {
            blobs.require(Feature::Buses);
            if is.is_submix {
                blobs.require(Feature::Submixes);
            }
            is.inserts.iter().for_each(|it| blobs.require(Feature::Effect(it.effect.al_type())));
            blobs.out.put(&Item::Bus(record(is)));
        }
    }
    if let Some(tweens) = time::encode_tweens(Some(&old.tweens), &new.tweens, blobs) {
        blobs.out.put(&Item::BusTweens(tweens));
    }
}

fn record(bus: &BusSettings) -> schema::Bus {
    let BusSettings { id, parent, ref name, gain, pitch, is_paused, is_submix, .. } = *bus;
    schema::Bus {
        id: id.0,
        parent: parent.map(|parent| parent.0),
        name: name.to_string(),
        gain,
        pitch,
        paused: is_paused,
        submix: is_submix.then(|| Box::new(submix_record(bus))),
    }
}

fn submix_record(bus: &BusSettings) -> schema::Submix {
    let inserts = bus.inserts.iter().zip(&bus.first_effects).map(|(it, &first)| schema::Insert {
        effect_type: it.effect.al_type(),
        parameters: encode::parameters(Some(it.effect)),
        first_parameters: encode::parameters(Some(first)),
        dry: it.dry,
        wet: it.wet,
    });
    let ducking = bus.ducking.map(|(key, it)| schema::Ducking {
        key: key.0,
        gain: it.gain,
        threshold: it.threshold,
        attack: Some(encode::time(it.attack)),
        release: Some(encode::time(it.release)),
    });
    let BusSettings { generation, low_pass, high_pass, .. } = *bus;
    schema::Submix { inserts: inserts.collect(), generation, low_pass, high_pass, ducking }
}

fn apply_submix(from: &schema::Submix, bus: &mut BusSettings) -> Checked {
    for is_first in [true, false] {
        let inserts = from.inserts.iter().map(|it| {
            let parameters = if is_first { &it.first_parameters } else { &it.parameters };
            let effect = present(decode::effect(it.effect_type, parameters)?, "a bus's effect")?;
            Ok(Insert::new(effect).with_dry(it.dry).with_wet(it.wet))
        });
        bus.apply(BusSetting::Inserts(inserts.collect::<Checked<_>>()?))?;
    }
    (bus.is_submix, bus.generation) = (true, from.generation);
    bus.apply(BusSetting::LowPass(from.low_pass))?;
    bus.apply(BusSetting::HighPass(from.high_pass))?;
    if let Some(from) = from.ducking {
        let time = |time| decode::time(present(time, "a time of ducking")?);
        let ducking = Ducking::to(from.gain).with_threshold(from.threshold);
        let ducking = ducking.with_attack(time(from.attack)?).with_release(time(from.release)?);
        bus.apply(BusSetting::Ducking(Some((BusId(from.key), ducking))))?;
    }
    Ok(())
}

pub(crate) fn apply(from: &schema::Bus, tree: &mut BusTree) -> Checked {
    use BusSetting::*;
    let mut bus = BusSettings::new(BusId(from.id), from.parent.map(BusId), &from.name)?;
    for setting in [Gain(from.gain), Pitch(from.pitch), Paused(from.paused)] {
        bus.apply(setting)?;
    }
    if let Some(submix) = &from.submix {
        apply_submix(submix, &mut bus)?;
    }
    Ok(tree.put(bus)?)
}
