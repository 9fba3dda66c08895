//! The listener, distance, cones, Doppler shift, gain limits and pitch.

use aloud::{DistanceModel, Format, Spatialize, limits::MAX_GAIN};
use aloud_tests::*;

fn pitch(rig: &mut Rig) -> f32 {
    rig.listen().pitch().unwrap()
}

#[test]
fn each_distance_model_follows_its_formula() {
    use DistanceModel::*;
    for (model, rolloff, gains) in [
        (None, 1.0, [1.0, 1.0, 1.0]),
        (Inverse, 1.0, [2.0, 0.5, 0.1]),
        (InverseClamped, 1.0, [1.0, 0.5, 0.2]),
        (InverseClamped, 0.0, [1.0, 1.0, 1.0]),
        (InverseClamped, 3.0, [1.0, 0.25, 1.0 / 13.0]),
        (Linear, 1.0, [1.125, 0.75, 0.0]),
        (LinearClamped, 0.5, [1.0, 0.875, 0.5]),
        (Exponent, 2.0, [4.0, 0.25, 0.01]),
        (ExponentClamped, 1.0, [1.0, 0.5, 0.2]),
    ] {
        let mut rig = Rig::mono();
        rig.context.set_distance_model(model).unwrap();
        let source = rig.context.source().buffer(&rig.note(500.0)).looping(true).max_gain(9.0);
        let source = source.reference_distance(2.0).max_distance(10.0).rolloff_factor(rolloff);
        let source = source.play().unwrap();
        let heard = [1.0, 4.0, 20.0].map(|distance| {
            source.set_position([0.6 * distance, 0.8 * distance, 0.0]).unwrap();
            rig.gain()
        });
        assert_all_near(heard, gains);
    }
}

#[test]
fn a_sources_own_model_counts_only_once_the_context_allows_it() {
    let mut rig = Rig::mono();
    let source = rig.drone(500.0);
    source.set_position([4.0, 0.0, 0.0]).unwrap();
    source.set_distance_model(DistanceModel::None).unwrap();
    assert_near(rig.gain(), 0.25);
    rig.context.set_source_distance_models(true).unwrap();
    assert_near(rig.gain(), 1.0);
}

#[test]
fn cone_angles_are_full_widths_with_a_straight_slope_between() {
    let mut rig = Rig::mono();
    let source = rig.context.source().buffer(&rig.note(500.0)).looping(true);
    let source = source.position([0.0, 0.0, -1.0]).cone(60.0, 180.0, 0.2).play().unwrap();
    assert_near(rig.gain(), 1.0);
    for (degrees, gain) in [(0.0, 1.0), (29.0, 1.0), (60.0, 0.6), (91.0, 0.2), (180.0, 0.2)] {
        let (sin, cos) = f32::to_radians(degrees).sin_cos();
        source.set_direction([sin, 0.0, cos]).unwrap();
        assert_near(rig.gain(), gain);
    }
}

#[test]
fn the_doppler_shift_follows_the_speeds_along_the_line_of_sight() {
    let towards = |speed| [0.0, 0.0, speed];
    for (source_velocity, listener_velocity, factor, sound, hz) in [
        (towards(50.0), [0.0; 3], 1.0, 100.0, 2_000.0),
        (towards(-100.0), [0.0; 3], 1.0, 100.0, 500.0),
        ([0.0; 3], towards(-50.0), 1.0, 100.0, 1_500.0),
        (towards(50.0), towards(50.0), 1.0, 100.0, 1_000.0),
        ([50.0, 50.0, 0.0], [0.0; 3], 1.0, 100.0, 1_000.0),
        (towards(50.0), [0.0; 3], 0.0, 100.0, 1_000.0),
        (towards(50.0), [0.0; 3], 2.0, 500.0, 1_250.0),
    ] {
        let mut rig = Rig::mono();
        let source = rig.drone(1_000.0);
        source.set_velocity(source_velocity).unwrap();
        rig.context.listener().set_velocity(listener_velocity).unwrap();
        rig.context.set_doppler_factor(factor).unwrap();
        rig.context.set_speed_of_sound(sound).unwrap();
        assert_near(pitch(&mut rig), hz);
    }
}

#[test]
fn the_gain_limits_apply_after_distance_and_before_the_listeners_gain() {
    let mut rig = Rig::mono();
    let (source, listener) = (rig.drone(500.0), rig.context.listener());
    source.set_gain(4.0).unwrap();
    assert_near(rig.gain(), 1.0);
    source.set_position([0.0, 0.0, -8.0]).unwrap();
    assert_near(rig.gain(), 0.5);
    source.set_min_gain(0.75).unwrap();
    assert_near(rig.gain(), 0.75);
    source.set_max_gain(0.25).unwrap();
    listener.set_gain(2.0).unwrap();
    assert_near(rig.gain(), 0.5);
    listener.set_gain(f32::MAX).unwrap();
    assert_near(rig.gain(), MAX_GAIN);
}

#[test]
fn pitch_and_the_buffers_rate_scale_the_frequency() {
    for (rate, factor, hz) in [(RATE, 0.5, 200.0), (RATE / 4, 2.0, 200.0), (96_000, 4.0, 3_200.0)] {
        let mut rig = Rig::mono();
        let buffer = rig.device.buffer(Format::mono(rate), &tone(400.0, WINDOW)).unwrap();
        let _source = rig.context.source().buffer(&buffer).pitch(factor).looping(true).play();
        assert_near(pitch(&mut rig), hz);
    }
}

#[test]
fn the_side_follows_the_listener_unless_the_source_is_relative() {
    for (position, forward, up, balance) in [
        ([0.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], 1.0),
        ([0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0], -1.0),
        ([0.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, -1.0, 0.0], -1.0),
        ([0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], 0.0),
        ([90.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], -1.0),
    ] {
        let mut rig = Rig::default();
        let source = rig.drone(500.0);
        source.set_position([1.0, 0.0, 0.0]).unwrap();
        rig.context.listener().set_position(position).unwrap();
        rig.context.listener().set_orientation(forward, up).unwrap();
        assert_near(rig.listen().balance(), balance);
        source.set_relative(true).unwrap();
        assert_all_near([rig.listen().balance(), rig.gain()], [1.0, 1.0]);
    }
}

#[test]
fn a_relative_source_has_no_doppler_shift_from_the_listeners_motion() {
    let mut rig = Rig::mono();
    let source = rig.drone(1_000.0);
    source.set_relative(true).unwrap();
    rig.context.listener().set_velocity([30.0, 0.0, -100.0]).unwrap();
    assert_near(pitch(&mut rig), 1_000.0);
}

#[test]
fn a_source_can_ask_to_be_placed_or_not_whatever_its_channels() {
    let mut rig = Rig::default();
    let left_only: Vec<_> = tone(500.0, WINDOW).iter().flat_map(|&it| [it, 0.0]).collect();
    let stereo = rig.device.buffer(Format::stereo(RATE), &left_only).unwrap();
    for (buffer, choice, balance) in
        [(stereo, Spatialize::Always, 1.0), (rig.note(500.0), Spatialize::Never, 0.0)]
    {
        let source = rig.context.source().buffer(&buffer).position([2.0, 0.0, 0.0]);
        let _source = source.spatialize(choice).looping(true).play().unwrap();
        assert_near(rig.listen().balance(), balance);
    }
}

#[test]
fn contexts_are_heard_together_each_by_its_own_listener() {
    let mut rig = Rig::mono();
    let (_first, context) = (rig.drone(500.0), rig.device.create_context().unwrap());
    let second = context.source().buffer(&rig.note(900.0)).looping(true).play().unwrap();
    context.listener().set_position([4.0, 0.0, 0.0]).unwrap();
    drop(context);
    assert_all_near(rig.gains([500.0, 900.0]), [1.0, 0.25]);
    drop(second);
    assert_all_near(rig.gains([500.0, 900.0]), [1.0, 0.0]);
}

#[test]
fn pan_keeps_the_power_of_mono_and_ignores_the_position() {
    let mut rig = Rig::default();
    let source = rig.drone(500.0);
    source.set_position([-40.0, 0.0, 0.0]).unwrap();
    for (pan, balance) in [(-1.0, -1.0), (0.0, 0.0), (0.5, 0.414), (1.0, 1.0)] {
        source.set_pan(Some(pan)).unwrap();
        assert_all_near([rig.listen().balance(), rig.gain()], [balance, 1.0]);
    }
    source.set_pan(None).unwrap();
    assert_all_near([rig.listen().balance(), rig.gain()], [-1.0, 0.025]);
}

#[test]
fn pan_turns_down_the_far_side_of_stereo() {
    let mut rig = Rig::default();
    let stereo = rig.device.buffer(Format::stereo(RATE), &[0.5f32, 0.25]).unwrap();
    rig.context.source().buffer(&stereo).pan(0.5).play().unwrap();
    assert_samples(&rig.render(1), &[0.25, 0.25]);
}
