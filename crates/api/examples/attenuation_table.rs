//! Rolls sound off as Doom-engine games do: by a table with one gain for each map unit.

use std::f32::consts::TAU;

use aloud::{AttenuationTable, Device, DistanceModel, Format, backend::NullBackend};

/// Doom plays a sound in full up to 200 units away, and not at all beyond 1,200.
const CLOSE: f32 = 200.0;
const FAR: usize = 1_200;

fn main() -> aloud::Result<()> {
    let device = Device::open_default().or_else(|error| {
        println!("Cannot play on {error}. Here is what you would hear.");
        Device::with_backend(NullBackend::paced(Format::default()))
    })?;
    let context = device.create_context()?;

    // A game with a SNDCURVE lump would call `aloud::read_table_lump` instead.
    let fall = |units: usize| (FAR - units) as f32 / (FAR as f32 - CLOSE);
    let gains: Vec<_> = (0..=FAR).map(|units| fall(units).min(1.0)).collect();
    context.set_attenuation_table(Some(&AttenuationTable::new(&gains)?))?;
    context.set_distance_model(DistanceModel::Table)?;

    let seconds = (0..3_300).map(|frame| frame as f32 / 11_025.0);
    let growl = |t: f32| 0.6 * (TAU * 110.0 * t + 3.0 * (TAU * 35.0 * t).sin()).sin();
    let growl: Vec<_> = seconds.map(|t| growl(t) * (TAU * t / 0.6).sin()).collect();
    let growl = device.buffer(Format::mono(11_025), &growl)?;

    // The table is spread from the reference distance to the maximum, so entry n is at n units.
    let imp = context.source().buffer(&growl).reference_distance(0.0).max_distance(FAR as f32);
    let imp = imp.build()?;
    for units in (0..=FAR).step_by(200) {
        println!("{units:5} units away: gain {:.2}", gains[units]);
        imp.set_position([0.0, 0.0, -(units as f32)])?;
        imp.play()?;
        imp.wait();
    }
    Ok(())
}
