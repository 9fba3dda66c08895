//! The records of buses, in both directions.

use std::sync::Arc;

use aloud_core::{
    BusId, Ducking, Insert,
    limits::MAX_BUS_EFFECTS,
    raw::{BusSetting, BusSettings, BusTree, InsertKind, within_limit},
};

use super::{
    Checked,
    blob_reader::BlobReader,
    blob_writer::BlobWriter,
    custom_effects::{EffectOutputs, LeftOut},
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
    for is in new.nodes().iter().map(|node| &node.settings) {
        let was = old.get(is.id).ok().map(|node| &node.settings);
        if was.is_none_or(|was| !Arc::ptr_eq(was, is) && record(was, blobs) != record(is, blobs)) {
            blobs.require(Feature::Buses);
            let record = record(is, blobs);
            blobs.out.put(&Item::Bus(record));
        }
    }
    // By now the bus of a source has moved from under any that goes.
    for id in old.nodes().iter().rev().map(|node| node.settings.id) {
        if new.get(id).is_err() {
            blobs.out.put(&Item::BusGone(id.0));
        }
    }
    if let Some(tweens) = time::encode_bus_tweens(old, new, blobs) {
        blobs.out.put(&Item::BusTweens(tweens));
    }
}

fn record(bus: &BusSettings, blobs: &mut BlobWriter) -> schema::Bus {
    let BusSettings { id, parent, ref name, gain, pitch, is_paused, is_submix, .. } = *bus;
    if id.is_of_source() {
        blobs.require(Feature::SourceBuses);
    }
    schema::Bus {
        id: id.0,
        parent: parent.map(|parent| parent.0),
        name: name.to_string(),
        gain,
        pitch,
        paused: is_paused,
        submix: is_submix.then(|| Box::new(submix_record(bus, blobs))),
    }
}

fn insert_record(insert: &Insert, first: &Insert, blobs: &mut BlobWriter) -> schema::Insert {
    let (InsertKind::BuiltIn(effect, response), InsertKind::BuiltIn(first, _)) =
        (&insert.kind, &first.kind)
    else {
        blobs.require(Feature::CustomEffects);
        return schema::Insert { custom: true, ..Default::default() };
    };
    blobs.require(Feature::Effect(effect.al_type()));
    schema::Insert {
        effect_type: effect.al_type(),
        parameters: encode::parameters(Some(*effect)),
        first_parameters: encode::parameters(Some(*first)),
        dry: insert.dry,
        wet: insert.wet,
        response: response.as_ref().and_then(|it| encode::response(it, blobs)),
        custom: false,
    }
}

fn submix_record(bus: &BusSettings, blobs: &mut BlobWriter) -> schema::Submix {
    blobs.require(Feature::Submixes);
    let inserts = bus.inserts.iter().zip(&bus.first_inserts);
    let inserts = inserts.map(|(insert, first)| insert_record(insert, first, blobs));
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

/// What a replay's inserts are made from.
pub(crate) struct InsertSources<'a> {
    pub blobs: &'a mut BlobReader,
    /// None if the output is not the recorded one.
    pub outputs: Option<&'a EffectOutputs>,
}

impl InsertSources<'_> {
    /// The insert as its generation began, and as it is.
    fn insert(&mut self, from: &schema::Insert, place: (u32, u32)) -> Checked<(Insert, Insert)> {
        if from.custom {
            let left_out = || Insert::custom(|_| LeftOut);
            let insert = self.outputs.map_or_else(left_out, |it| it.stand_in(place));
            return Ok((insert.clone(), insert));
        }
        let response = from.response.as_ref().map(|it| decode::response(it, self.blobs));
        let response = response.transpose()?;
        let with = |parameters| -> Checked<_> {
            let effect = present(decode::effect(from.effect_type, parameters)?, "a bus's effect")?;
            let insert = Insert::of(InsertKind::BuiltIn(effect, response.clone()));
            Ok(insert.with_dry(from.dry).with_wet(from.wet))
        };
        Ok((with(&from.first_parameters)?, with(&from.parameters)?))
    }
}

fn apply_submix(
    from: &schema::Submix,
    bus: &mut BusSettings,
    mut sources: InsertSources,
) -> Checked {
    within_limit("effects on a bus", from.inserts.len() as u64, MAX_BUS_EFFECTS as u64)?;
    let inserts = from.inserts.iter().zip(0..).map(|(it, at)| sources.insert(it, (bus.id.0, at)));
    let (first, latest) = inserts.collect::<Checked<_>>()?;
    bus.apply(BusSetting::Inserts(first))?;
    bus.apply(BusSetting::Inserts(latest))?;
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

pub(crate) fn apply(from: &schema::Bus, tree: &mut BusTree, sources: InsertSources) -> Checked {
    use BusSetting::*;
    let mut bus = BusSettings::new(BusId(from.id), from.parent.map(BusId), &from.name)?;
    for setting in [Gain(from.gain), Pitch(from.pitch), Paused(from.paused)] {
        bus.apply(setting)?;
    }
    if let Some(submix) = &from.submix {
        apply_submix(submix, &mut bus, sources)?;
    }
    Ok(tree.put_replayed(bus)?)
}
