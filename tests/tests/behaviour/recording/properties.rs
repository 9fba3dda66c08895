//! Every row of the table of source properties is recorded.

use aloud::{
    Format,
    raw::internal::{Property, PropertyValue},
    raw::{Params, SourceSetting},
};
use aloud_tests::{RATE, tone};

use super::{assert_same_bits, recorded_rig, replay};

/// A change from the default that the property's range allows.
fn another_value(property: Property) -> SourceSetting {
    let floats = [&[0.4][..], &[0.4, -0.7], &[0.4, 0.7, 0.2]].map(PropertyValue::of_floats);
    let integers = [1, 0].map(PropertyValue::Integer);
    let others = floats.into_iter().flatten().chain(integers);
    let mut settings = others
        .filter(|value| *value != property.get(&Params::default()))
        .filter_map(|value| property.setting(value));
    settings
        .find(|&it| Params::default().apply(it).is_ok())
        .unwrap_or_else(|| panic!("{property:?}"))
}

#[test]
fn every_property_replays_alone_and_on_top_of_the_others() {
    let (mut rig, file) = recorded_rig();
    let (engine, context) = (rig.device.engine().clone(), rig.context.id());
    let (buffer, mut samples) =
        (rig.device.create_buffer().unwrap(), tone(2_400.0, 900).into_iter());
    let supply =
        move |out: &mut [f32]| out.iter_mut().zip(&mut samples).map(|(a, b)| *a = b).count();
    buffer.fill_with(Format::mono(RATE / 6), supply).unwrap();
    let mono = rig.context.source().buffer(&buffer).play().unwrap();
    let stereo = rig.device.buffer(Format::stereo(RATE / 2), &tone(700.0, 200)).unwrap();
    let mut played = rig.render(0);
    for &property in Property::ALL {
        let alone = rig.context.source().buffer(&stereo).play().unwrap();
        for source in [&mono, &alone] {
            engine.set_source(context, source.id(), another_value(property)).unwrap();
        }
        played.append(&rig.render(150));
    }
    mono.stop().unwrap();
    played.append(&rig.render(500));
    rig.device.stop_recording().unwrap();
    assert_same_bits(&replay(&file.0), &[played], "properties");
}
