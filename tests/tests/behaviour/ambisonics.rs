//! Sound fields: ambisonics, UHJ and super stereo, in and out.

use aloud::{Buffer, Channel::*, Format, Hrtf, Layout, Layout::*, Source, effect::Equalizer};
use aloud_tests::*;

const HZ: f32 = 1_000.0;

/// What a tone from `direction` comes out as in `layout`, which is ambisonic.
fn field(rig: &Rig, layout: Layout, direction: [f32; 3], hz: f32) -> Buffer {
    let mut encoder = Rig::with_format(Format::new(Ambisonic3, RATE));
    let source = encoder.drone(hz);
    source.set_position(direction).unwrap();
    let take = encoder.listen();
    let indices: Vec<_> =
        layout.channels().iter().flat_map(|&it| Ambisonic3.index_of(it)).collect();
    let frames = take.samples().chunks(16).flat_map(|frame| indices.iter().map(|&it| frame[it]));
    rig.device.buffer(Format::new(layout, RATE), &frames.collect::<Vec<_>>()).unwrap()
}

fn play(rig: &Rig, buffer: &Buffer) -> Source {
    rig.context.source().buffer(buffer).looping(true).play().unwrap()
}

/// Each channel's sample over the first's, where that peaks.
fn ratios<const N: usize>(rig: &mut Rig) -> [f32; N] {
    let take = rig.listen();
    let frame = take.samples().as_chunks::<N>().0.iter().max_by(|a, b| a[0].total_cmp(&b[0]));
    frame.map(|frame| frame.map(|sample| sample / frame[0])).unwrap()
}

#[test]
fn a_source_comes_out_as_the_harmonics_of_its_direction() {
    let mut rig = Rig::with_format(Format::new(Ambisonic3, RATE));
    let source = rig.drone(HZ);
    source.set_position([-0.48, 0.6, -0.64]).unwrap();
    #[rustfmt::skip]
    assert_all_near(ratios(&mut rig), [
        1.0, 0.48, 0.6, 0.64, 0.5321, 0.4988, 0.04, 0.6651, 0.1552,
        0.3789, 0.7139, 0.2352, -0.36, 0.3135, 0.2082, -0.1425,
    ]);
}

#[test]
fn a_field_turns_with_its_source_and_against_the_listener() {
    let format = Format::new(Ambisonic3, RATE);
    let heard_from = |direction: [f32; 3]| {
        let mut rig = Rig::with_format(format);
        let _source = play(&rig, &field(&rig, Ambisonic3, direction, HZ));
        ratios::<16>(&mut rig)
    };
    let mut rig = Rig::with_format(format);
    let source = play(&rig, &field(&rig, Ambisonic3, [0.48, 0.6, -0.64], HZ));
    source.set_forward([1.0, 0.0, 0.0]).unwrap();
    assert_all_near(ratios(&mut rig), heard_from([0.64, 0.6, 0.48]));
    rig.context.listener().set_orientation([0.0, 0.0, -1.0], [1.0, 0.0, 0.0]).unwrap();
    assert_all_near(ratios(&mut rig), heard_from([-0.6, 0.64, 0.48]));
    source.set_relative(true).unwrap();
    assert_all_near(ratios(&mut rig), heard_from([0.64, 0.6, 0.48]));
}

#[test]
fn a_field_keeps_its_direction_and_level_on_speakers_and_sharpens_with_its_order() {
    for output in [Quad, Surround51, Surround61, Surround71] {
        let mut focus = Vec::new();
        for layout in [Horizontal1, Ambisonic1, Ambisonic2, Horizontal3, Ambisonic3] {
            let mut rig = Rig::with_format(Format::new(output, RATE));
            let _source = play(&rig, &field(&rig, layout, direction(-60.0), HZ));
            let (azimuth, length) = energy_vector(&rig.listen());
            assert!((azimuth + 60.0).abs() < 20.0, "{layout} on {output} is at {azimuth}");
            assert!((0.85..1.15).contains(&rig.gain()), "{layout} on {output}");
            focus.push(length);
        }
        assert!(focus[0] == focus[1] && focus[1] < focus[2] && focus[3] == focus[4], "{focus:?}");
    }
}

#[test]
fn on_headphones_a_field_is_heard_from_its_side_and_is_about_3_db_above_a_source() {
    for (layout, rate) in [(Ambisonic1, RATE), (Ambisonic2, 22_050), (Ambisonic3, 96_000)] {
        let mut rig = Rig::with_format(Format::stereo(rate));
        rig.device.set_hrtf(Some(Hrtf::built_in()));
        for (hz, least_shadow) in [(100.0, 0.9), (500.0, 1.3), (4_000.0, 2.0)] {
            let (mut of_points, mut of_fields) = (0.0, 0.0);
            for degrees in [-90.0, -10.0, 60.0, 150.0] {
                let point = rig.drone(hz);
                point.set_position(direction(degrees)).unwrap();
                of_points += rig.listen().level().powi(2);
                drop(point);
                let _source = play(&rig, &field(&rig, layout, direction(degrees), hz));
                let take = rig.listen();
                of_fields += take.level().powi(2);
                let shadow = take.rms(Left) / take.rms(Right);
                assert!(degrees != -90.0 || shadow > least_shadow, "{layout} at {hz} Hz: {shadow}");
            }
            let decibels = 10.0 * (of_fields / of_points).log10();
            assert!((decibels - 3.0).abs() < 2.0, "{layout} at {hz} Hz: {decibels} dB");
        }
    }
}

#[test]
fn a_field_that_is_placed_shrinks_to_a_point_outside_its_radius() {
    let mut rig = Rig::with_format(Format::new(Ambisonic1, RATE));
    let source = play(&rig, &field(&rig, Ambisonic1, direction(0.0), HZ));
    source.set_position([1.0, 0.0, 0.0]).unwrap();
    assert_all_near(ratios(&mut rig), [1.0, 0.0, 0.0, 1.0]);
    source.set_spatialize(aloud::Spatialize::Always).unwrap();
    assert_all_near(ratios(&mut rig), [1.0, -1.0, 0.0, 0.0]);
    source.set_radius(2.0).unwrap();
    assert_all_near(ratios(&mut rig), [1.0, -0.25, 0.0, 0.75]);
}

#[test]
fn a_field_keeps_its_direction_through_an_effect() {
    let mut rig = Rig::with_format(Format::new(Ambisonic1, RATE));
    let source = play(&rig, &field(&rig, Ambisonic2, [0.48, 0.6, -0.64], HZ));
    let slot = rig.context.create_effect_slot(Equalizer::default()).unwrap();
    send_only_to(&source, &slot);
    assert_all_near(ratios(&mut rig), [1.0, -0.48, 0.6, 0.64]);
}

#[test]
fn uhj_output_decodes_to_the_directions_that_went_in() {
    for (degrees, hz) in [(0.0, 100.0), (90.0, HZ), (180.0, 8_000.0), (-135.0, 300.0)] {
        let mut encoder = Rig::default();
        encoder.device.set_uhj(true);
        let source = encoder.drone(hz);
        source.set_position(direction(degrees)).unwrap();
        encoder.render(WINDOW);
        let mut rig = Rig::with_format(Format::new(Quad, RATE));
        let uhj = rig.device.buffer(Format::new(Uhj2, RATE), encoder.listen().samples()).unwrap();
        let _source = play(&rig, &uhj);
        let (azimuth, length) = energy_vector(&rig.listen());
        let miss = (azimuth - degrees + 540.0) % 360.0 - 180.0;
        assert!(miss.abs() < 15.0 && length > 0.2, "{degrees} is at {azimuth}, {length}");
    }
}

#[test]
fn hrtf_and_surround_outrank_uhj() {
    let (stereo, quad) = (Rig::default(), Rig::with_format(Format::new(Quad, RATE)));
    stereo.device.set_uhj(true);
    quad.device.set_uhj(true);
    assert!(stereo.device.is_uhj() && !quad.device.is_uhj());
    stereo.device.set_hrtf(Some(Hrtf::built_in()));
    assert!(!stereo.device.is_uhj());
}

#[test]
fn super_stereo_wraps_further_round_with_its_width() {
    let mut rig = Rig::with_format(Format::new(Quad, RATE));
    let right: Vec<_> = tone(HZ, WINDOW).into_iter().flat_map(|it| [0.0, it]).collect();
    let buffer = rig.device.buffer(Format::stereo(RATE), &right).unwrap();
    let source = rig.context.source().buffer(&buffer).looping(true).super_stereo(0.0);
    let source = source.play().unwrap();
    for (width, range) in [(0.0, -5.0..5.0), (0.2, 15.0..45.0), (0.7, 60.0..110.0)] {
        source.set_super_stereo_width(width).unwrap();
        let (azimuth, _) = energy_vector(&rig.listen());
        assert!(range.contains(&azimuth), "{azimuth} at width {width}");
    }
}

#[test]
fn an_ambisonic_take_is_stored_and_loaded_as_such() {
    let folder = tempfile::tempdir().unwrap();
    for layout in [Quad, Ambisonic1, Ambisonic2, Ambisonic3] {
        let (mut rig, path) =
            (Rig::with_format(Format::new(layout, RATE)), folder.path().join("a.wav"));
        let (_source, take) = (rig.drone(HZ), rig.render(100));
        take.save(&path).unwrap();
        take.assert_matches(&path);
    }
}
