//! The variables through which a user overrides a program, and the log.

use aloud_test_tools::{KEMAR, need};

use crate::fixture::*;

fn bad_call() {
    let _fixture = Fixture::new();
    raises(AL_INVALID_VALUE, || alSourcef(new_source(), AL_GAIN, -0.5));
}

#[test]
fn errors_are_explained_only_on_request() {
    let logs = [&[][..], &[("ALOUD_LOG", "warn")]].map(|it| with_environment(it, bad_call));
    if let [Some(quiet), Some(log)] = logs {
        assert_eq!(quiet, "");
        assert!(log.starts_with("aloud: alSourcef: AL_INVALID_VALUE: the gain is -0.5"), "{log}");
    }
}

#[test]
fn a_bad_value_fails_the_open_and_is_named() {
    let open = || {
        let open = || alcLoopbackOpenDeviceSOFT(Text::NULL);
        assert_eq!(alc_raises(Handle::NULL, ALC_INVALID_VALUE, open), Handle::NULL);
    };
    for (variable, value) in [("ALOUD_VOICES", "many"), ("ALOUD_HRTF", "missing.sofa")] {
        if let Some(log) = with_environment(&[(variable, value), ("ALOUD_LOG", "warn")], open) {
            assert!(log.contains(value), "{log}");
        }
    }
}

#[test]
fn the_user_can_force_hrtf_on() {
    with_environment(&[("ALOUD_HRTF", "on")], || {
        let fixture = Fixture::with(&[ALC_HRTF_SOFT, ALC_FALSE]);
        assert_eq!(device_int(fixture.device, ALC_HRTF_STATUS_SOFT), ALC_HRTF_REQUIRED_SOFT);
        alSource3i(looping(note(500.0)), AL_POSITION, 1, 0, 0);
        assert!(fixture.listen().rms(Channel::Left) > 0.01);
    });
}

#[test]
fn the_user_can_deny_hrtf() {
    with_environment(&[("ALOUD_HRTF", "off")], || {
        let fixture = Fixture::with(&[ALC_HRTF_SOFT, ALC_TRUE]);
        assert_eq!(device_int(fixture.device, ALC_HRTF_STATUS_SOFT), ALC_HRTF_DENIED_SOFT);
    });
}

#[test]
fn a_sofa_file_is_used_and_listed_beside_the_built_in_set() {
    need!(Kemar);
    with_environment(&[("ALOUD_HRTF", KEMAR)], || {
        let Fixture { device, .. } = &Fixture::new();
        let name = |index| string(alcGetStringiSOFT(*device, ALC_HRTF_SPECIFIER_SOFT, index));
        let names: Vec<_> =
            (0..device_int(*device, ALC_NUM_HRTF_SPECIFIERS_SOFT)).map(name).collect();
        assert_eq!(names, ["MIT_KEMAR_normal_pinna", "Built-In HRTF"]);
        assert_eq!(
            string(alcGetString(*device, ALC_HRTF_SPECIFIER_SOFT)),
            "MIT_KEMAR_normal_pinna"
        );
    });
}

#[test]
fn a_voice_budget_leaves_the_quietest_unmixed() {
    with_environment(&[("ALOUD_VOICES", "1")], || {
        let (fixture, loud) = (Fixture::new(), looping(note(500.0)));
        let (level, quiet) = (fixture.listen().level(), looping(note(900.0)));
        alSourcef(quiet, AL_GAIN, 0.5);
        assert_near(fixture.listen().level(), level);
        alSourceStop(loud);
        fixture.listen();
        assert_eq!(fixture.melody(), [900]);
    });
}
