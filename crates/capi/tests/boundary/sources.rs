//! Source properties in every form, and the extensions that add some.

use crate::fixture::*;

fn looping_stereo() -> SourceId {
    let frames: Vec<_> = tone(500.0, WINDOW).into_iter().flat_map(|left| [left, 0.0]).collect();
    looping(buffer_of(AL_FORMAT_STEREO_FLOAT32, &frames))
}

#[test]
fn numbers_pass_between_all_four_types() {
    let (_fixture, source) = (Fixture::new(), new_source());
    let setters: [&dyn Fn(); 6] = [
        &|| alSource3f(source, AL_VELOCITY, 1.0, -2.0, 3.0),
        &|| alSource3i(source, AL_VELOCITY, 1, -2, 3),
        &|| alSource3dSOFT(source, AL_VELOCITY, 1.0, -2.0, 3.0),
        &|| alSource3i64SOFT(source, AL_VELOCITY, 1, -2, 3),
        &|| alSourcedvSOFT(source, AL_VELOCITY, list(&[1.0, -2.0, 3.0])),
        &|| alSourcei64vSOFT(source, AL_VELOCITY, list(&[1, -2, 3])),
    ];
    for set in setters {
        alSourceiv(source, AL_VELOCITY, list(&[0; 3]));
        set();
        assert_eq!(read(9.0, |it| alGetSourcefv(source, AL_VELOCITY, it)), [1.0, -2.0, 3.0, 9.0]);
        assert_eq!(read(9, |it| alGetSourcei64vSOFT(source, AL_VELOCITY, it)), [1, -2, 3, 9]);
    }
    alSourcedSOFT(source, AL_GAIN, 1.75);
    assert_eq!([source_int(source, AL_GAIN), source_int(source, AL_MAX_DISTANCE)], [1, i32::MAX]);
}

#[test]
fn each_property_is_kept_apart_from_the_others() {
    let (_fixture, source) = (Fixture::new(), new_source());
    let floats = [
        [AL_GAIN, AL_PITCH, AL_MIN_GAIN, AL_MAX_GAIN],
        [AL_REFERENCE_DISTANCE, AL_MAX_DISTANCE, AL_ROLLOFF_FACTOR, AL_ROOM_ROLLOFF_FACTOR],
        [AL_CONE_INNER_ANGLE, AL_CONE_OUTER_ANGLE, AL_CONE_OUTER_GAIN, AL_CONE_OUTER_GAINHF],
    ];
    let floats = floats.concat().into_iter().chain([AL_AIR_ABSORPTION_FACTOR]);
    let floats = floats.zip((1..).map(|n| n as f32 / 16.0));
    floats.clone().for_each(|(param, value)| alSourcef(source, param, value));
    for (param, value) in floats {
        raises(AL_INVALID_VALUE, || alSourcef(source, param, f32::NAN));
        assert_eq!(one(0.0, |out| alGetSourcef(source, param, out)), value);
    }
    for (param, at_first, value) in [
        (AL_LOOPING, 0, 1),
        (AL_SOURCE_RELATIVE, 0, 1),
        (AL_DISTANCE_MODEL, AL_INVERSE_DISTANCE_CLAMPED, AL_EXPONENT_DISTANCE),
        (AL_DIRECT_CHANNELS_SOFT, 0, AL_REMIX_UNMATCHED_SOFT),
        (AL_SOURCE_SPATIALIZE_SOFT, AL_AUTO_SOFT, 0),
        (AL_SOURCE_RESAMPLER_SOFT, alGetInteger(AL_DEFAULT_RESAMPLER_SOFT), 3),
        (AL_DIRECT_FILTER_GAINHF_AUTO, 1, 0),
        (AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, 1, 0),
        (AL_AUXILIARY_SEND_FILTER_GAINHF_AUTO, 1, 0),
    ] {
        raises(AL_INVALID_VALUE, || alSourcei(source, param, NO_SUCH));
        assert_eq!(source_int(source, param), at_first);
        alSourcei(source, param, value);
        assert_eq!(source_int(source, param), value);
    }
}

#[test]
fn a_list_of_sources_is_all_or_nothing() {
    let (_fixture, source) = (Fixture::new(), source_of(note(500.0)));
    raises(AL_INVALID_NAME, || alSourcePlayv(2, list(&[source, SourceId(99)])));
    raises(AL_INVALID_NAME, || alDeleteSources(2, list(&[source, SourceId(99)])));
    assert_eq!(source_int(source, AL_SOURCE_STATE), AL_INITIAL);
    let commands = [alSourcePlayv, alSourcePausev, alSourceStopv, alSourceRewindv];
    for (command, state) in commands.iter().zip([AL_PLAYING, AL_PAUSED, AL_STOPPED, AL_INITIAL]) {
        command(1, list(&[source]));
        assert_eq!(source_int(source, AL_SOURCE_STATE), state);
    }
}

#[test]
fn the_listener_turns() {
    let (fixture, source) = (Fixture::new(), looping(note(500.0)));
    alSource3i(source, AL_POSITION, 1, 0, 0);
    assert!(fixture.listen().balance() > 0.9);
    alListeneriv(AL_ORIENTATION, list(&[0, 0, 1, 0, 1, 0]));
    assert_eq!(read(9, |out| alGetListeneriv(AL_ORIENTATION, out)), [0, 0, 1, 0, 1, 0]);
    assert!(fixture.listen().balance() < -0.9);
}

#[test]
fn a_source_can_scale_its_own_doppler_shift() {
    let (fixture, source) = (Fixture::new(), looping(note(500.0)));
    alSource3i(source, AL_POSITION, 0, 0, -1);
    alSource3f(source, AL_VELOCITY, 0.0, 0.0, 343.3 / 2.0);
    for (factor, hertz) in [(1.0, 1_000.0), (0.5, 667.0), (0.0, 500.0)] {
        alSourcef(source, AL_DOPPLER_FACTOR, factor);
        assert_near(fixture.listen().pitch().unwrap(), hertz);
    }
}

#[test]
fn offsets_and_lengths_agree_in_all_units() {
    let (fixture, source) = (Fixture::new(), source_of(note(500.0)));
    alSourcei(source, AL_BYTE_OFFSET, 4 * 200);
    alSourcePlay(source);
    fixture.render(1_000);
    let get = |param| one(0.0, |out| alGetSourcedSOFT(source, param, out));
    assert_eq!([AL_SAMPLE_OFFSET, AL_BYTE_OFFSET, AL_SEC_OFFSET].map(get), [1200.0, 4800.0, 0.025]);
    let lengths = [AL_SAMPLE_LENGTH_SOFT, AL_BYTE_LENGTH_SOFT, AL_SEC_LENGTH_SOFT];
    assert_eq!(lengths.map(get), [4_800.0, 19_200.0, 0.1]);
    let fixed = |param| read(-1, |out| alGetSourcei64vSOFT(source, param, out));
    assert_eq!(fixed(AL_SAMPLE_OFFSET_LATENCY_SOFT), [1_200 << 32, 0]);
    assert_eq!(fixed(AL_SAMPLE_OFFSET_CLOCK_SOFT), [1_200 << 32, 20_833_333]);
    let seconds = |param| read(-1.0, |out| alGetSourcedvSOFT(source, param, out));
    assert_eq!(seconds(AL_SEC_OFFSET_CLOCK_SOFT), [0.025, 0.020_833_333]);
    raises(AL_INVALID_ENUM, || fixed(AL_SEC_OFFSET_LATENCY_SOFT));
}

#[test]
fn a_timed_start_waits_for_the_clock_and_a_late_one_skips_nothing() {
    let (fixture, source) =
        (Fixture::new(), source_of(buffer_of(AL_FORMAT_MONO_FLOAT32, &[0.5; 100])));
    raises(AL_INVALID_VALUE, || alSourcePlayAtTimeSOFT(source, -1));
    alSourcePlayAtTimevSOFT(1, list(&[source]), 50_000_000);
    assert_eq!(fixture.render(WINDOW).first_audible(), Some(2_400));
    alSourcePlayAtTimeSOFT(source, 0);
    assert_eq!(fixture.render(WINDOW).first_audible(), Some(0));
}

#[test]
fn stereo_is_placed_only_on_request() {
    let (fixture, source) = (Fixture::new(), looping_stereo());
    alSource3i(source, AL_POSITION, 1, 0, 0);
    assert!(fixture.listen().balance() < -0.9);
    alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, AL_TRUE);
    assert!(fixture.listen().balance() > 0.9);
    alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, AL_AUTO_SOFT);
    alSourcefv(source, AL_STEREO_ANGLES, list(&[-1.5, 1.5]));
    assert!(fixture.listen().balance() > 0.9);
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
    assert!(fixture.listen().balance() < -0.9);
}

#[test]
fn an_unmatched_direct_channel_is_dropped_or_remixed() {
    let (fixture, source) =
        (Fixture::new(), looping(buffer_of(AL_FORMAT_REAR32, &tone(500.0, WINDOW))));
    for (mode, silent) in [(AL_DROP_UNMATCHED_SOFT, true), (AL_REMIX_UNMATCHED_SOFT, false)] {
        alSourcei(source, AL_DIRECT_CHANNELS_SOFT, mode);
        assert_eq!(fixture.listen().is_silent(), silent);
    }
}

#[test]
fn a_source_can_have_its_own_distance_model_and_a_boost() {
    let (fixture, source) = (Fixture::new(), looping(note(500.0)));
    let level = fixture.listen().level();
    alSource3i(source, AL_POSITION, 0, 0, -4);
    alSourcei(source, AL_DISTANCE_MODEL, AL_NONE);
    assert_near(fixture.listen().level(), level / 4.0);
    alEnable(AL_SOURCE_DISTANCE_MODEL);
    alSourcef(source, AL_GAIN, 3.0);
    alSourcef(source, AL_MAX_GAIN, 2.0);
    assert!(alIsEnabled(AL_SOURCE_DISTANCE_MODEL) && alGetFloat(AL_GAIN_LIMIT_SOFT) >= 2.0);
    assert_near(fixture.listen().level(), level * 2.0);
}

#[test]
fn resamplers_have_the_names_that_programs_know() {
    let _fixture = Fixture::new();
    let name = |index| string(alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, index));
    let names: Vec<_> = (0..alGetInteger(AL_NUM_RESAMPLERS_SOFT)).map(name).collect();
    assert_eq!(names, ["Nearest", "Linear", "Cubic Spline", "23rd order Sinc"]);
    assert_eq!(name(alGetInteger(AL_DEFAULT_RESAMPLER_SOFT)), "Cubic Spline");
    raises(AL_INVALID_VALUE, || alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, 4));
}

#[test]
fn direct_channels_leave_a_mono_source_alone() {
    for hrtf in [ALC_FALSE, ALC_TRUE] {
        let takes = [AL_FALSE, AL_DROP_UNMATCHED_SOFT, AL_REMIX_UNMATCHED_SOFT].map(|mode| {
            let (fixture, source) = (Fixture::with(&[ALC_HRTF_SOFT, hrtf]), looping(note(500.0)));
            alSource3i(source, AL_POSITION, 3, 0, -1);
            alSourcei(source, AL_DIRECT_CHANNELS_SOFT, mode);
            assert_eq!(source_int(source, AL_DIRECT_CHANNELS_SOFT), mode);
            fixture.listen()
        });
        assert!(
            takes[0].balance() > 0.1 && takes.iter().all(|it| it.samples() == takes[0].samples())
        );
    }
}
