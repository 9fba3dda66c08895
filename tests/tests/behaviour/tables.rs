//! The attenuation table's rules, T2 to T10, and a source's own table. T1 is about C alone.

use aloud::{AttenuationTable, DistanceModel, ErrorKind::*, Source, limits::MAX_TABLE};
use aloud_tests::*;

fn table(gains: &[f32]) -> AttenuationTable {
    AttenuationTable::new(gains).unwrap()
}

/// A drone that follows `gains` from `reference` to `max`.
fn follower(gains: &[f32], reference: f32, max: f32) -> (Rig, Source) {
    let rig = Rig::mono();
    rig.context.set_attenuation_table(Some(&table(gains))).unwrap();
    rig.context.set_distance_model(DistanceModel::Table).unwrap();
    let source = rig.drone(500.0);
    source.set_reference_distance(reference).unwrap();
    source.set_max_distance(max).unwrap();
    (rig, source)
}

#[track_caller]
fn assert_curve(rig: &mut Rig, source: &Source, curve: &[(f32, f32)]) {
    for &(distance, gain) in curve {
        source.set_position([0.0, 0.0, -distance]).unwrap();
        assert_near(rig.gain(), gain);
    }
}

#[test]
fn each_context_has_one_table_which_can_be_read_replaced_and_deleted() {
    let rig = Rig::mono();
    let gains = || rig.context.attenuation_table().map(|table| table.gains().to_vec());
    assert_eq!(gains(), None);
    for wanted in [Some(vec![1.0, 0.5, 0.0]), Some(vec![0.25]), None] {
        rig.context.set_attenuation_table(wanted.as_deref().map(table).as_ref()).unwrap();
        assert_eq!(gains(), wanted);
        assert_eq!(rig.device.create_context().unwrap().attenuation_table(), None);
    }
}

#[test]
fn the_model_needs_a_table_and_the_table_stays_while_it_is_in_use() {
    let Rig { context, .. } = Rig::mono();
    let source = context.source().build().unwrap();
    assert_refused(context.set_distance_model(DistanceModel::Table), InvalidOperation, "no atten");
    assert_refused(source.set_distance_model(DistanceModel::Table), InvalidOperation, "no atten");
    assert_eq!(context.distance_model(), DistanceModel::InverseClamped);

    context.set_attenuation_table(Some(&table(&[1.0]))).unwrap();
    context.set_distance_model(DistanceModel::Table).unwrap();
    assert_refused(context.set_attenuation_table(None), InvalidOperation, "in use");
    context.set_distance_model(DistanceModel::None).unwrap();
    source.set_distance_model(DistanceModel::Table).unwrap();
    assert_refused(context.set_attenuation_table(None), InvalidOperation, "in use");
    drop(source);
    context.set_attenuation_table(None).unwrap();
}

#[test]
fn a_new_table_is_heard_at_once_and_without_a_click() {
    let (mut rig, _source) = follower(&[1.0], 1.0, 10.0);
    let mut take = rig.render(WINDOW + 24);
    rig.context.set_attenuation_table(Some(&table(&[0.1]))).unwrap();
    take.append(&rig.render(512));
    assert_eq!(take.clicks(), []);
    assert_near(amplitude(rig.render(WINDOW).samples(), 500.0), 0.025);
}

#[test]
fn distance_is_clamped_and_the_rolloff_scales_the_entry() {
    let (mut rig, source) = follower(&[1.0, 0.8, 0.6, 0.4, 0.2], 2.0, 10.0);
    assert_curve(
        &mut rig,
        &source,
        &[(0.0, 1.0), (1.0, 1.0), (4.0, 0.8), (10.0, 0.2), (99.0, 0.2)],
    );
    source.set_rolloff_factor(0.5).unwrap();
    assert_curve(&mut rig, &source, &[(6.0, 0.8), (99.0, 0.6)]);
}

#[test]
fn the_entry_is_truncated_and_one_past_the_end_is_the_last() {
    let (mut rig, source) = follower(&[1.0, 0.5, 0.25], 0.0, 2.0);
    assert_curve(&mut rig, &source, &[(0.999, 1.0), (1.0, 0.5), (1.999, 0.5)]);
    source.set_rolloff_factor(f32::MAX).unwrap();
    assert_curve(&mut rig, &source, &[(1.0, 0.25)]);
}

#[test]
fn a_table_with_an_entry_a_unit_gives_entry_d_at_every_whole_distance_d() {
    let gains: Vec<_> = (0..1_600).map(|entry| 1.0 - entry as f32 / 2_048.0).collect();
    let (mut rig, drone) = follower(&gains, 0.0, 1_599.0);
    drop(drone);
    let listener = rig.context.listener();
    listener.set_position([10.0, 20.0, 30.0]).unwrap();
    listener.set_orientation([0.3, 0.1, -0.7], [0.0, 1.0, 0.0]).unwrap();
    let source = rig.context.source().buffer(&rig.buffer(&[1.0])).reference_distance(0.0);
    let source = source.max_distance(1_599.0).build().unwrap();
    for (distance, &gain) in gains.iter().enumerate() {
        source.set_position([10.0 + distance as f32, 20.0, 30.0]).unwrap();
        source.play().unwrap();
        assert_eq!(rig.render(2).samples()[0], gain, "at {distance}");
    }
}

#[test]
fn with_no_room_between_reference_and_maximum_the_first_entry_is_used() {
    for max in [5.0, 1.0] {
        let (mut rig, source) = follower(&[0.5, 0.1], 5.0, max);
        assert_curve(&mut rig, &source, &[(1.0, 0.5), (5.0, 0.5), (50.0, 0.5)]);
    }
}

#[test]
fn a_bad_table_is_refused_and_the_entry_is_named() {
    for bad in [-0.1, f32::NAN, f32::INFINITY] {
        assert_refused(AttenuationTable::new(&[1.0, 0.5, bad]), InvalidValue, "entry 2");
    }
    assert_refused(AttenuationTable::new(&[]), InvalidValue, "size is 0");
    assert_refused(AttenuationTable::new(&vec![0.0; MAX_TABLE + 1]), InvalidValue, "1048577");
    let mut longest = vec![0.0; MAX_TABLE];
    longest[MAX_TABLE - 1] = 0.5;
    let (mut rig, source) = follower(&longest, 0.0, 10.0);
    assert_curve(&mut rig, &source, &[(9.99, 0.0), (10.0, 0.5)]);
}

#[test]
fn gain_cone_and_limits_apply_on_top_of_the_entry() {
    let (mut rig, source) = follower(&[4.0], 1.0, 10.0);
    assert_near(rig.gain(), 1.0);
    source.set_gain(0.2).unwrap();
    assert_near(rig.gain(), 0.8);
    source.set_direction([0.0, 0.0, -1.0]).unwrap();
    source.set_cone_inner_angle(10.0).unwrap();
    source.set_cone_outer_angle(20.0).unwrap();
    source.set_cone_outer_gain(0.25).unwrap();
    assert_near(rig.gain(), 0.2);
    source.set_min_gain(0.3).unwrap();
    assert_near(rig.gain(), 0.3);
}

#[test]
fn a_sources_own_table_takes_the_place_of_the_contexts_and_is_shared() {
    let (mut rig, _follower) = follower(&[0.5], 1.0, 10.0);
    let (own, curve) = (rig.drone(900.0), table(&[0.25]));
    own.set_attenuation_table(Some(&curve)).unwrap();
    assert_eq!(own.attenuation_table().unwrap().gains().as_ptr(), curve.gains().as_ptr());
    assert_all_near(rig.gains([500.0, 900.0]), [0.5, 0.25]);
    rig.context.set_distance_model(DistanceModel::None).unwrap();
    assert_all_near(rig.gains([500.0, 900.0]), [1.0, 0.25]);
    own.set_attenuation_table(None).unwrap();
    assert_all_near(rig.gains([500.0, 900.0]), [1.0, 1.0]);
}
