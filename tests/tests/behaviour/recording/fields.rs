//! Fields, UHJ, slot targets and the later sends are recorded.

use aloud::{
    Filter, Format, Hrtf, Layout,
    backend::CaptureBackend,
    effect::{Echo, Equalizer},
    raw::Convention,
};
use aloud_tests::{RATE, Rig, direction, tone};

use super::{assert_same_bits, join, replay, scratch};

#[test]
fn fields_and_chained_slots_replay_on_every_kind_of_output() {
    for recorded_from in [0, 3, 7] {
        let (mut rig, file, mut played) = (Rig::default(), scratch(), Vec::new());
        rig.device.set_max_sends(6).unwrap();
        let first = rig.context.create_effect_slot(Equalizer::default()).unwrap();
        let second = rig.context.create_effect_slot(Echo { delay: 0.002, ..Echo::default() });
        let (second, classic) = (second.unwrap(), Convention::FUMA);
        let formats = [Layout::Ambisonic3, Layout::Horizontal2, Layout::Uhj4, Layout::Stereo];
        let sources = formats.map(|layout| {
            let format = Format::new(layout, 44_100).with_convention(classic);
            let buffer = rig.device.buffer(format, &tone(90.0, 500 * layout.count())).unwrap();
            let source = rig.context.source().buffer(&buffer).super_stereo(0.5).looping(true);
            let source = source.play().unwrap();
            source.set_send(5, &first, Filter::low_pass(0.5)).unwrap();
            source
        });
        for step in 0..10 {
            if step == recorded_from {
                rig.device.record(&file.0).unwrap();
                played.clear();
            }
            let mut switch_to = |layout| {
                let backend;
                let format = Format::new(layout, RATE).with_convention(classic);
                (backend, rig.capture) = CaptureBackend::stepped(format);
                rig.device.set_backend(backend).unwrap();
            };
            match step {
                1 => first.set_target(Some(&second)).unwrap(),
                2 => rig.device.set_hrtf(Some(Hrtf::built_in())),
                4 => first.set_target(None).unwrap(),
                5 => rig.device.set_uhj(true),
                6 => rig.device.set_hrtf(None),
                8 => switch_to(Layout::Ambisonic2),
                9 => switch_to(Layout::Surround71),
                _ => {}
            }
            sources[step % 4].set_forward(direction(40.0 * step as f32)).unwrap();
            join(&mut played, rig.render(333));
        }
        rig.device.stop_recording().unwrap();
        assert!(played.iter().all(|take| !take.is_silent()));
        assert_same_bits(&replay(&file.0), &played, &format!("from step {recorded_from}"));
    }
}
