//! The environment variables. Each case runs in a process of its own, with no sound card.

use std::{env, process::Command};

use aloud::{Device, Format, Take};
use aloud_tests::*;

const CHILD: &str = "ALOUD_TEST_CHILD";

/// Opens the default device, plays a tone, and says what it found, or else why not.
fn describe_the_default_device() -> aloud::Result<String> {
    let device = Device::open_default()?;
    let buffer = device.buffer(Format::mono(RATE), &tone(500.0, WINDOW))?;
    device.create_context()?.source().buffer(&buffer).play()?.wait();
    let (name, hrtf) = (device.output().name, device.hrtf().is_some());
    assert_eq!(Device::outputs()?, std::slice::from_ref(&name));
    Ok(format!("{name}, HRTF {hrtf}, voices {:?}", device.voice_budget()))
}

#[test]
fn the_environment_chooses_the_output_and_a_bad_value_is_named() {
    if env::var_os(CHILD).is_some() {
        return println!("{}", describe_the_default_device().unwrap_or_else(|it| it.to_string()));
    }
    let folder = tempfile::tempdir().unwrap();
    let table: [(&[(&str, &str)], &str); 9] = [
        (&[], "No output, HRTF false, voices None"),
        (&[("BACKEND", " NULL "), ("HRTF", "on"), ("VOICES", "32")], "HRTF true, voices Some(32)"),
        (&[("HRTF", "off"), ("VOICES", ""), ("SIMD", "scalar")], "HRTF false, voices None"),
        (&[("BACKEND", "capture"), ("CAPTURE_FILE", "out.wav")], "Capture to out.wav"),
        (&[("BACKEND", "capture")], "ALOUD_CAPTURE_FILE is \"\", but must be the WAV file"),
        (&[("BACKEND", "oss")], "ALOUD_BACKEND is \"oss\", but must be cpal, null or capture"),
        (&[("VOICES", "0")], "ALOUD_VOICES is \"0\", but must be a whole number above 0"),
        (&[("SIMD", "mmx")], "ALOUD_SIMD is \"mmx\", but must be scalar"),
        (&[("HRTF", "missing.sofa")], "missing.sofa"),
    ];
    for (variables, words) in table {
        let mut child = Command::new(env::current_exe().unwrap());
        child.args(["the_environment_chooses_the_output", "--nocapture"]).current_dir(&folder);
        for (name, _) in env::vars_os().filter(|it| it.0.to_string_lossy().starts_with("ALOUD_")) {
            child.env_remove(name);
        }
        child.envs([(CHILD, "1"), ("ALOUD_BACKEND", "null")]);
        child.envs(variables.iter().map(|(name, value)| (format!("ALOUD_{name}"), value)));
        let output = child.output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && said.contains(words), "{variables:?}: {output:?}");
    }
    assert_near(Take::load(folder.path().join("out.wav")).unwrap().pitch().unwrap(), 500.0);
}
