//! Names and markers in an inspection.

use aloud::{Format, Sound, Take, replay::Inspection};
use aloud_tests::{RATE, Rig, time_of, tone};

use super::{assert_same_bits, recorded_rig, replay, scratch};

fn names(report: &Inspection) -> Vec<String> {
    report.plays().iter().map(|play| play.sound_names.join("+")).collect()
}

#[test]
fn a_sound_has_its_files_name_or_the_one_that_it_was_given() {
    let (mut rig, file) = (Rig::default(), scratch());
    let path = file.0.with_file_name("door.wav");
    Take::new(Format::mono(RATE), tone(500.0, 1_000)).save(&path).unwrap();
    let open = || Sound::open(&path).unwrap();
    let play = |buffer| rig.context.source().buffer(&buffer).play().unwrap();
    // Its buffer is gone before the recording begins.
    play(rig.device.load(&path).unwrap());
    rig.device.record(&file.0).unwrap();
    play(rig.device.decode(open().named("gate").mono()).unwrap());
    let (refilled, unnamed) =
        (rig.device.create_buffer().unwrap(), rig.device.load(&path).unwrap());
    refilled.set_name("hum").and(refilled.fill(Format::mono(RATE), &[0.5_f32; 99])).unwrap();
    refilled.write(0, &[0.25_f32]).unwrap();
    play(refilled);
    unnamed.set_name("").unwrap();
    play(unnamed);
    let callback = rig.device.create_buffer().unwrap();
    callback.set_name("synth").and(callback.fill_with(Format::mono(RATE), |it| it.len())).unwrap();
    play(callback);
    let music = rig.context.source().stream(open()).play().unwrap();
    let mut played = rig.render(500);
    music.queue_sound(open().named("outro")).and(music.set_name("music")).unwrap();
    played.append(&rig.render(2_000));
    rig.device.stop_recording().unwrap();

    let report = Inspection::of(&file.0).unwrap();
    assert_eq!(names(&report), ["door.wav", "gate", "hum", "", "synth", "door.wav+outro"]);
    assert_eq!(report.plays()[5].source_name.as_deref(), Some("music"));
    assert!(report.to_string().contains(r#""door.wav" then "outro", by "music""#), "{report}");
    assert!(report.to_svg().contains(">door.wav then outro"));
    assert_same_bits(&replay(&file.0), &[played], "with names");
}

#[test]
fn each_play_of_a_source_has_the_names_of_its_own_time() {
    let (mut rig, file) = recorded_rig();
    let (source, buffer) = (rig.context.source().build().unwrap(), rig.buffer(&[0.5; 100]));
    source.set_buffer(Some(&buffer)).unwrap();
    for name in ["first", "second", ""] {
        buffer.set_name(name).and(source.set_name(name)).and(source.play()).unwrap();
        rig.render(200);
    }
    rig.device.stop_recording().unwrap();
    let report = Inspection::of(&file.0).unwrap();
    assert_eq!(names(&report), ["first", "second", ""]);
    let sources: Vec<_> = report.plays().iter().map(|it| it.source_name.as_deref()).collect();
    assert_eq!(sources, [Some("first"), Some("second"), None]);
}

#[test]
fn a_play_has_the_bus_that_it_was_last_on_also_in_a_history() {
    let mut rig = Rig::default();
    let (game, note) = (rig.device.master().child("game").unwrap(), rig.note(500.0));
    let (shots, history) =
        (game.child("<shots>").unwrap(), rig.device.keep_history(time_of(1_000)));
    let play = |bus| rig.context.source().buffer(&note).looping(true).bus(bus).play().unwrap();
    let sources = [&shots, &shots, &game].map(play);
    rig.render(3_000);
    sources[1].set_bus(&game).and(sources[2].set_bus(&rig.device.master())).unwrap();
    rig.render(100);

    let mut bytes = Vec::new();
    history.unwrap().save_to(&mut bytes).unwrap();
    let report = Inspection::from_bytes(bytes).unwrap();
    let buses: Vec<_> = report.plays().iter().map(|play| play.bus.as_deref()).collect();
    assert_eq!(buses, [Some("game/<shots>"), Some("game"), None]);
    assert!(report.to_string().contains(r#"on bus "game/<shots>""#), "{report}");
    assert!(report.to_svg().contains(" on game/&lt;shots&gt;, unfinished<"));
}

#[test]
fn markers_have_their_frames_and_all_text_stays_text() {
    const TEXT: &str = "<b>&\x1b[2J\n門";
    let mut rig = Rig::default();
    rig.device.mark("before the recording");
    let (file, buffer) = (scratch(), rig.buffer(&[0.5; 960]));
    rig.device.record(&file.0).and(buffer.set_name(TEXT)).unwrap();
    rig.device.mark("start");
    rig.context.source().buffer(&buffer).play().unwrap().set_name(TEXT).unwrap();
    rig.render(480);
    rig.device.mark(TEXT);
    rig.render(480);
    rig.device.mark(&"é".repeat(2_000_000));
    rig.device.stop_recording().unwrap();

    let report = Inspection::of(&file.0).unwrap();
    let markers: Vec<_> = report.markers().iter().map(|it| (it.time, it.text.clone())).collect();
    let shown = "<b>&\u{fffd}[2J\u{fffd}門";
    let wanted = [(0, "start".into()), (480, shown.into()), (960, "é".repeat(500))];
    assert_eq!(markers, wanted.map(|(frame, text)| (time_of(frame), text)));
    let (text, svg) = (report.to_string(), report.to_svg());
    assert!(text.contains(&format!("0.010 s  {shown}\n")) && !text.contains('\x1b'), "{text}");
    assert_eq!(text.matches(shown).count(), 3);
    assert!(svg.contains("éé…</text>"), "the marker at the very end has no label");
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>") && !svg.contains('\x1b'));
}

#[test]
fn the_plot_of_thousands_of_markers_stays_small() {
    let (mut rig, file) = recorded_rig();
    for step in 0..3_000 {
        rig.device.mark(&format!("frame {step}"));
        rig.render(10);
    }
    rig.device.stop_recording().unwrap();
    let report = Inspection::of(&file.0).unwrap();
    assert_eq!(report.markers().len(), 3_000);
    assert!(report.to_svg().len() < 100_000, "{}", report.to_svg().len());
}
