//! Reads the measurements in a SOFA file (AES69), whose axes are +x ahead, +y left and +z up.

mod container;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use aloud_dsp::{HrtfMeasurement, HrtfSet};

use super::error::Cause;
use container::{Container, Contents, Variable};

/// The limit on a file, and on one variable once it is decompressed.
pub const MAX_BYTES: u64 = 256 << 20;
pub const MAX_MEASUREMENTS: usize = 100_000;
pub const RATES: RangeInclusive<f32> = 8_000.0..=384_000.0;

/// The conventions in which Data.IR can be a head's responses by direction.
const CONVENTIONS: [&str; 3] = ["SimpleFreeFieldHRIR", "FreeFieldHRIR", "GeneralFIR"];

/// A head has fallen silent this many seconds after the peak of its response, and a room has not.
const REVERBERATION_AFTER: f32 = 0.025;
/// The share of all energy that may come later, as the noise of a long measurement does.
const MOST_LATE_ENERGY: f64 = 0.05;

type Vector = [f32; 3];

const UP: Vector = [0.0, 0.0, 1.0];

pub fn load(bytes: Vec<u8>) -> Result<HrtfSet, Cause> {
    design(&Container::open(bytes)?)
}

fn design(file: &impl Contents) -> Result<HrtfSet, Cause> {
    check_convention(file)?;

    let responses = file.variable("Data.IR")?.ok_or(Cause::Missing("Data.IR"))?;
    let (count, frames) = match responses.shape[..] {
        [count, ..] if count > MAX_MEASUREMENTS => return Err(Cause::TooMany(count)),
        [count, 2, frames] | [count, 2, frames, 1] if count > 0 && frames > 0 => (count, frames),
        _ => return Err(responses.wrong_shape("[measurements, 2 ears, frames]".into())),
    };
    let rate = rate(file)?;
    check_for_reverberation(file, &responses.values, frames, rate)?;
    let delays = match file.variable("Data.Delay")? {
        Some(delays) => rows(&delays, count)?,
        None => vec![[0.0; 2]; count],
    };
    let mut placed: Vec<_> = (places(file, count)?.into_iter().zip(delays))
        .zip(responses.values.chunks_exact(2 * frames))
        .map(|(((direction, distance), delays), pair)| {
            let responses = pair.split_at(frames).into();
            (distance, HrtfMeasurement { direction, responses, delays })
        })
        .collect();
    // Where a direction was measured at several distances, the first is used: make it the farthest.
    placed.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut measurements: Vec<_> = placed.into_iter().map(|(_, one)| one).collect();
    put_left_ear_first(&mut measurements);
    HrtfSet::design(rate.into(), &measurements).ok_or(Cause::Silent)
}

fn check_convention(file: &impl Contents) -> Result<(), Cause> {
    let attribute = "SOFAConventions";
    match file.attribute(attribute)? {
        Some(found) if CONVENTIONS.contains(&found.as_str()) => Ok(()),
        Some(found) if ["Room", "BRIR", "DRIR", "SRIR"].iter().any(|it| found.contains(it)) => {
            Err(Cause::Room(format!("its {attribute} is {found:?}")))
        }
        Some(found) => {
            Err(Cause::Attribute { attribute: attribute.into(), found, wanted: CONVENTIONS[0] })
        }
        None => Err(Cause::NotSofa("it is HDF5, but has no SOFAConventions attribute")),
    }
}

/// Rooms are also stored under the conventions for heads, with or without a RoomType that says so.
fn check_for_reverberation(
    file: &impl Contents,
    responses: &[f32],
    frames: usize,
    rate: f32,
) -> Result<(), Cause> {
    let direct = (REVERBERATION_AFTER * rate) as usize;
    let room = file.attribute("RoomType").ok().flatten().unwrap_or_default();
    if frames > 2 * direct && ["reverberant", "shoebox", "dae"].contains(&&*room.to_lowercase()) {
        return Err(Cause::Room(format!("its RoomType is {room:?}")));
    }
    let late = responses.chunks_exact(frames).map(|response| {
        let peak =
            (0..frames).rev().max_by(|&a, &b| response[a].abs().total_cmp(&response[b].abs()));
        energy(response.get(peak.unwrap_or(0) + direct..).unwrap_or_default())
    });
    match late.sum::<f64>() / energy(responses) {
        share if share > MOST_LATE_ENERGY => {
            Err(Cause::Room(format!("{:.0}% of its sound is reverberation", 100.0 * share)))
        }
        _ => Ok(()),
    }
}

fn energy(response: &[f32]) -> f64 {
    response.iter().map(|&x| f64::from(x * x)).sum()
}

fn rate(file: &impl Contents) -> Result<f32, Cause> {
    let name = "Data.SamplingRate";
    let rates = file.variable(name)?.ok_or(Cause::Missing(name))?;
    match rates.values[..] {
        [rate, ..] if !RATES.contains(&rate) => Err(Cause::Rate(rate)),
        [rate, ref others @ ..] if others.iter().all(|&other| other == rate) => Ok(rate),
        _ => Err(rates.wrong_shape("one rate for all measurements".into())),
    }
}

/// A row for each of `count` measurements, from a variable that may hold one row for all.
fn rows<const N: usize>(variable: &Variable, count: usize) -> Result<Vec<[f32; N]>, Cause> {
    match (variable.values.as_chunks(), &variable.shape[..]) {
        ((&[row], []), _) => Ok(vec![row; count]),
        ((rows, []), [length, ..]) if rows.len() == count && *length == count => Ok(rows.to_vec()),
        _ => Err(variable.wrong_shape(format!("[1, {N}] or [{count}, {N}]"))),
    }
}

/// A cartesian vector for each measurement. `kind` is the coordinate system, if none is named.
fn vectors(variable: &Variable, kind: &str, count: usize) -> Result<Vec<Vector>, Cause> {
    let rows = rows(variable, count)?;
    let from_spherical = |[azimuth, elevation, radius]: Vector| {
        let (left, ahead) = libm::sincosf(azimuth.to_radians());
        let (up, level) = libm::sincosf(elevation.to_radians());
        [ahead * level, left * level, up].map(|part| part * radius)
    };
    match variable.kind.as_deref().unwrap_or(kind) {
        kind if kind.eq_ignore_ascii_case("cartesian") => Ok(rows),
        kind if kind.eq_ignore_ascii_case("spherical") => {
            Ok(rows.into_iter().map(from_spherical).collect())
        }
        kind => Err(Cause::Attribute {
            attribute: format!("{}:Type", variable.name),
            found: kind.into(),
            wanted: "cartesian or spherical",
        }),
    }
}

/// The direction of each source from the head, in OpenAL's axes, and its distance. Some sets turn
/// the head instead of moving the source.
fn places(file: &impl Contents, count: usize) -> Result<Vec<(Vector, f32)>, Cause> {
    let sources = file.variable("SourcePosition")?.ok_or(Cause::Missing("SourcePosition"))?;
    let sources = vectors(&sources, "spherical", count)?;
    let or = |variable: Option<Variable>, kind, default| match variable {
        Some(variable) => vectors(&variable, kind, count),
        None => Ok(vec![default; count]),
    };
    let heads = or(file.variable("ListenerPosition")?, "cartesian", [0.0; 3])?;
    let views = file.variable("ListenerView")?;
    // ListenerUp is in ListenerView's coordinate system.
    let kind = views.as_ref().and_then(|views| views.kind.clone()).unwrap_or("cartesian".into());
    let views = or(views, &kind, [1.0, 0.0, 0.0])?;
    // Writers leave the default in place even when the views are spherical.
    let ups = or(file.variable("ListenerUp")?.filter(|ups| ups.values != UP), &kind, UP)?;

    let place = |index: usize| {
        let offset = [0, 1, 2].map(|axis| sources[index][axis] - heads[index][axis]);
        let (ahead, _) = unit(views[index])?;
        let (right, _) = unit(cross(ahead, ups[index]))?;
        unit([dot(offset, right), dot(offset, cross(right, ahead)), -dot(offset, ahead)])
    };
    (0..count).map(|index| place(index).ok_or(Cause::NoDirection(index + 1))).collect()
}

/// The left ear is the one that hears the left side louder. That holds whatever the order of the
/// receivers, and even if ReceiverPosition is wrong.
fn put_left_ear_first(measurements: &mut [HrtfMeasurement<'_>]) {
    let (mut agreement, mut total) = (0.0, 0.0);
    for HrtfMeasurement { direction, responses, .. } in measurements.iter() {
        let [first, second] = responses.map(energy);
        agreement += f64::from(direction[0]) * (second - first);
        total += first + second;
    }
    // Without a clear difference, the first is the left, as the convention says.
    if agreement < -0.05 * total {
        for measurement in measurements {
            measurement.responses.reverse();
            measurement.delays.reverse();
        }
    }
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The direction and length of `vector`, if it has them.
fn unit(vector: Vector) -> Option<(Vector, f32)> {
    let length = dot(vector, vector).sqrt();
    (length.is_finite() && length > 1e-6).then(|| (vector.map(|part| part / length), length))
}
