//! Speaker layouts, direct channels, HRTF and the limiter.

use aloud::{Channel, Channel::*, Format, Hrtf, Layout, Layout::*, Routing};
use aloud_tests::*;

#[test]
fn a_source_sounds_from_the_nearest_speakers_at_constant_power() {
    let table: [(Layout, f32, &[Channel]); 10] = [
        (Mono, 120.0, &[Centre]),
        (Stereo, -90.0, &[Left]),
        (Quad, 0.0, &[Left, Right]),
        (Quad, 135.0, &[RearRight]),
        (Surround51, 0.0, &[Centre]),
        (Surround51, -70.0, &[Left, RearLeft]),
        (Surround61, 180.0, &[RearCentre]),
        (Surround61, 90.0, &[SideRight]),
        (Surround71, -120.0, &[RearLeft, SideLeft]),
        (Surround71, 180.0, &[RearLeft, RearRight]),
    ];
    for (layout, degrees, speakers) in table {
        let mut rig = Rig::with_format(Format::new(layout, RATE));
        let source = rig.drone(500.0);
        source.set_position(direction(degrees)).unwrap();
        assert_eq!(speakers_heard(&rig.listen()), speakers, "{layout} at {degrees}");
        assert_near(rig.gain(), 1.0);
    }
}

#[test]
fn a_channel_goes_to_its_speaker_or_is_panned_or_dropped() {
    let table: [(Layout, Channel, Layout, Routing, &[Channel]); 8] = [
        (Surround51, Lfe, Surround71, Routing::Virtual, &[Lfe]),
        (Surround51, Lfe, Stereo, Routing::Virtual, &[]),
        (Surround51, Centre, Stereo, Routing::Direct, &[Left, Right]),
        (Surround51, Centre, Stereo, Routing::DirectOnly, &[]),
        (Surround71, SideLeft, Quad, Routing::Virtual, &[Left, RearLeft]),
        (Rear, RearRight, Quad, Routing::Virtual, &[RearRight]),
        (Stereo, Left, Surround51, Routing::Virtual, &[Left]),
        (Stereo, Right, Mono, Routing::Virtual, &[Centre]),
    ];
    for (layout, channel, output, routing, speakers) in table {
        let mut rig = Rig::with_format(Format::new(output, RATE));
        let frame = layout.channels().iter().map(|&it| f32::from(it == channel) / 2.0);
        let samples = frame.collect::<Vec<_>>().repeat(100);
        let buffer = rig.device.buffer(Format::new(layout, RATE), &samples).unwrap();
        rig.context.source().buffer(&buffer).routing(routing).play().unwrap();
        assert_eq!(speakers_heard(&rig.render(100)), speakers, "{channel:?} on {output}");
    }
}

/// The gain from one channel of a source in `layout` to each speaker.
fn gains(layout: Layout, channel: Channel, output: Layout, routing: Routing) -> Vec<f32> {
    let mut rig = Rig::with_format(Format::new(output, RATE));
    let frame: Vec<_> = layout.channels().iter().map(|&it| f32::from(it == channel)).collect();
    let buffer = rig.device.buffer(Format::new(layout, RATE), &frame).unwrap();
    rig.context.source().buffer(&buffer).routing(routing).play().unwrap();
    rig.render(1).samples().to_vec()
}

#[test]
fn the_last_pair_of_5_1_are_side_channels() {
    for routing in [Routing::Virtual, Routing::Direct, Routing::DirectOnly] {
        for wide in [Surround61, Surround71] {
            let side = wide.index_of(SideLeft).unwrap();
            assert_eq!(gains(Surround51, RearLeft, wide, routing)[side], 1.0);
            assert_eq!(gains(wide, SideRight, Surround51, routing), [0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
        }
    }
}

#[test]
fn no_direct_channel_is_lost_on_a_smaller_layout() {
    let layouts = [Mono, Stereo, Quad, Surround51, Surround61, Surround71];
    for layout in [Stereo, Rear, Quad, Surround51, Surround61, Surround71] {
        for &channel in layout.channels().iter().filter(|&&it| it != Lfe) {
            assert_eq!(gains(layout, channel, Mono, Routing::DirectOnly), [1.0]);
            for output in layouts {
                let gains = gains(layout, channel, output, Routing::Direct);
                let power: f32 = gains.iter().map(|gain| gain * gain).sum();
                assert!((0.49..1.01).contains(&power), "{channel:?} of {layout} on {output}");
            }
        }
    }
    assert_near(gains(Surround51, RearLeft, Stereo, Routing::Direct)[0], 0.707);
}

#[test]
fn a_source_loses_its_direction_as_its_radius_grows() {
    let mut rig = Rig::with_format(Format::new(Quad, RATE));
    let source = rig.drone(500.0);
    source.set_position(direction(45.0)).unwrap();
    for (radius, focus) in [(0.0, 1.0), (0.6, 0.9), (1.0, 0.5), (2.0, 0.146), (1e6, 0.0)] {
        source.set_radius(radius).unwrap();
        assert_near(energy_vector(&rig.listen()).1, focus);
        assert_near(rig.gain(), 1.0);
    }
}

#[test]
fn a_radius_reaches_the_far_side_on_stereo_on_headphones_and_through_an_effect() {
    for (hrtf, wet) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut rig = Rig::default();
        rig.device.set_hrtf(hrtf.then(Hrtf::built_in));
        let slot = rig.context.create_effect_slot(aloud::effect::Equalizer::default()).unwrap();
        let source = rig.drone(4_000.0);
        source.set_position(direction(90.0)).unwrap();
        if wet {
            send_only_to(&source, &slot);
        }
        let shares = [0.0, 1.0, 1e3].map(|radius| {
            source.set_radius(radius).unwrap();
            let take = rig.listen();
            take.rms(Left) / take.rms(Right)
        });
        assert!(shares[0] + 0.1 < shares[1] && shares[1] < 0.8, "{shares:?}");
        assert_near(shares[2], 1.0);
    }
}

#[test]
fn a_balance_turns_the_far_side_down_wherever_the_source_is() {
    for (layout, hrtf) in [(Mono, false), (Mono, true), (Stereo, false)] {
        let mut rig = Rig::default();
        rig.device.set_hrtf(hrtf.then(Hrtf::built_in));
        let buffer = rig.device.buffer(Format::new(layout, RATE), &[0.5f32; 2]).unwrap();
        let source = rig.context.source().buffer(&buffer).position([-9.0, 0.0, 0.0]);
        let source = source.balance(0.0).looping(true).play().unwrap();
        for (balance, want) in [(0.0, [0.5, 0.5]), (0.5, [0.25, 0.5]), (-1.0, [0.5, 0.0])] {
            source.set_balance(balance).unwrap();
            let take = rig.listen();
            assert_all_near([take.peak(Left), take.peak(Right)], want);
        }
    }
}

#[test]
fn stereo_angles_move_the_channels() {
    let mut rig = Rig::default();
    let buffer = rig.device.buffer(Format::stereo(RATE), &[0.5f32, 0.0]).unwrap();
    let source = rig.context.source().buffer(&buffer).looping(true).play().unwrap();
    source.set_stereo_angles([-1.0, 1.0]).unwrap();
    assert_eq!(speakers_heard(&rig.listen()), [Right]);
}

#[test]
fn hrtf_can_be_switched_while_playing_and_lets_the_far_ear_hear() {
    for rate in [22_050, RATE, 96_000] {
        let mut rig = Rig::with_format(Format::stereo(rate));
        let source = rig.drone(1_000.0);
        source.set_position(direction(90.0)).unwrap();
        for hrtf in [None, Some(Hrtf::built_in()), None] {
            rig.device.set_hrtf(hrtf.clone());
            assert_eq!(rig.device.hrtf(), hrtf);
            let take = rig.listen();
            assert!(take.rms(Right) > 1.5 * take.rms(Left));
            assert_eq!(take.rms(Left) > 0.01, hrtf.is_some());
            assert_near(take.pitch().unwrap(), 1_000.0);
        }
    }
}

#[test]
fn direct_routing_pan_and_surround_output_bypass_hrtf() {
    for (layout, routing, pan) in [
        (Stereo, Routing::Direct, None),
        (Stereo, Routing::Virtual, Some(0.3)),
        (Quad, Routing::Virtual, None),
    ] {
        let [with, without] = [Some(Hrtf::built_in()), None].map(|hrtf| {
            let mut rig = Rig::with_format(Format::new(layout, RATE));
            rig.device.set_hrtf(hrtf);
            let source = rig.drone(1_000.0);
            source.set_position(direction(20.0)).unwrap();
            source.set_routing(routing).unwrap();
            source.set_pan(pan).unwrap();
            rig.render(1_000)
        });
        assert!(!with.is_silent());
        assert_samples(&with, without.samples());
    }
}

#[test]
fn a_source_that_orbits_has_no_clicks_but_a_cut_wave_has() {
    for hrtf in [None, Some(Hrtf::built_in())] {
        let mut rig = Rig::default();
        rig.device.set_hrtf(hrtf);
        let (source, mut take) = (rig.drone(300.0), rig.render(0));
        for step in 0..30 {
            source.set_position(direction(12.0 * step as f32)).unwrap();
            take.append(&rig.render(800));
        }
        source.stop().unwrap();
        take.append(&rig.render(2_000));
        assert_eq!(take.clicks(), []);
    }
    let mut rig = Rig::default();
    rig.context.source().buffer(&rig.buffer(&tone(300.0, 2_440))).play().unwrap();
    assert_eq!(rig.render(4_000).clicks(), [2_440]);
}

#[test]
fn the_limiter_holds_an_overload_to_full_scale_and_changes_nothing_below() {
    let mut rig = Rig::mono();
    assert!(!rig.device.has_limiter());
    rig.device.set_limiter(true);
    let _source = rig.drone(500.0);
    assert_samples(&rig.render(WINDOW), &tone(500.0, WINDOW).iter().map(tame).collect::<Vec<_>>());
    rig.context.listener().set_gain(20.0).unwrap();
    let peak = rig.render(WINDOW).peak(Centre);
    assert!((0.9..=1.0).contains(&peak), "{peak}");
}

/// A sine's zero crossings are not quite 0, but are stored as that.
fn tame(&sample: &f32) -> f32 {
    if sample.abs() < 1e-15 { 0.0 } else { sample }
}
