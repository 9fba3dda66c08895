//! B-format, UHJ, output modes and slot targets.

use crate::fixture::*;

/// A looping source of one constant frame of floats.
fn constant(buffer: BufferId, format: i32, frame: &[f32]) -> SourceId {
    let (bytes, source) = (bytemuck::cast_slice(frame), new_source());
    alBufferData(buffer, format, list(bytes), bytes.len() as i32, RATE);
    alSourcei(source, AL_BUFFER, buffer.0 as i32);
    alSourcei(source, AL_LOOPING, 1);
    alSourcePlay(source);
    source
}

fn bformat(order: i32, layout: i32, scaling: i32) -> [i32; 8] {
    let (channels, of) = (ALC_FORMAT_CHANNELS_SOFT, ALC_AMBISONIC_ORDER_SOFT);
    let (by, at) = (ALC_AMBISONIC_LAYOUT_SOFT, ALC_AMBISONIC_SCALING_SOFT);
    [channels, ALC_BFORMAT3D_SOFT, of, order, by, layout, at, scaling]
}

#[track_caller]
fn assert_frame(fixture: &Fixture, want: &[f32]) {
    let bytes = fixture.render_bytes(1_000, 4 * want.len());
    let last = bytes[bytes.len() - 4 * want.len()..].as_chunks().0.iter();
    let got: Vec<_> = last.map(|it| f32::from_ne_bytes(*it)).collect();
    assert!(got.iter().zip(want).all(|(a, b)| (a - b).abs() < 1e-3), "{got:?} is not {want:?}");
}

#[test]
fn conventions_are_converted_on_the_way_in_and_out() {
    let fixture = Fixture::with(&bformat(2, ALC_ACN_SOFT, ALC_N3D_SOFT));
    let buffer = one(BufferId(0), |out| alGenBuffers(1, out));
    alBufferi(buffer, AL_UNPACK_AMBISONIC_ORDER_SOFT, 2);
    // W, X, Y, U and V.
    let source = constant(buffer, AL_FORMAT_BFORMAT2D_FLOAT32, &[0.1, 0.2, 0.3, 0.4, 0.5]);
    assert_eq!(buffer_int(buffer, AL_CHANNELS), 5);
    assert_frame(&fixture, &[0.1414, 0.5196, 0.0, 0.3464, 0.9682, 0.0, 0.0, 0.0, 0.7746]);
    raises(AL_INVALID_OPERATION, || alBufferi(buffer, AL_AMBISONIC_LAYOUT_SOFT, AL_ACN_SOFT));
    alDeleteSources(1, list(&[source]));
    // The data that the buffer has is read anew.
    alBufferi(buffer, AL_AMBISONIC_LAYOUT_SOFT, AL_ACN_SOFT);
    alBufferi(buffer, AL_AMBISONIC_SCALING_SOFT, AL_N3D_SOFT);
    let source = new_source();
    alSourceQueueBuffers(source, 1, list(&[buffer]));
    alSourcei(source, AL_LOOPING, 1);
    alSourcePlay(source);
    assert_frame(&fixture, &[0.1, 0.2, 0.0, 0.3, 0.4, 0.0, 0.0, 0.0, 0.5]);
    raises(AL_INVALID_VALUE, || alBufferi(buffer, AL_UNPACK_AMBISONIC_ORDER_SOFT, 4));
}

#[test]
fn a_refused_orientation_changes_nothing() {
    let fixture = Fixture::with(&bformat(1, ALC_FUMA_SOFT, ALC_FUMA_SOFT));
    let buffer = one(BufferId(0), |out| alGenBuffers(1, out));
    let source = constant(buffer, AL_FORMAT_BFORMAT3D_FLOAT32, &[0.1, 0.2, 0.0, 0.3]);
    let left = [-1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    alSourcefv(source, AL_ORIENTATION, list(&left));
    let bad = [1.0, 0.0, 0.0, 0.0, f32::NAN, 0.0];
    raises(AL_INVALID_VALUE, || alSourcefv(source, AL_ORIENTATION, list(&bad)));
    assert_eq!(read(0.0, |out| alGetSourcefv(source, AL_ORIENTATION, out)), left);
    assert_frame(&fixture, &[0.1, 0.0, 0.2, 0.3]);
    raises(AL_INVALID_OPERATION, || alSourcei(source, AL_STEREO_MODE_SOFT, AL_SUPER_STEREO_SOFT));
}

#[test]
fn integer_output_holds_whole_frames_of_every_order() {
    for order in 1..=3 {
        let shorts = [ALC_FORMAT_TYPE_SOFT, ALC_SHORT_SOFT];
        let fixture =
            Fixture::with(&[&bformat(order, ALC_ACN_SOFT, ALC_SN3D_SOFT)[..], &shorts].concat());
        constant(one(BufferId(0), |out| alGenBuffers(1, out)), AL_FORMAT_MONO_FLOAT32, &[0.5]);
        let size = 2 * (order as usize + 1).pow(2);
        let bytes = fixture.render_bytes(1_000, size);
        assert!(bytes.chunks(size).all(|frame| frame[..2] == 16_384i16.to_ne_bytes()));
    }
}

#[test]
fn the_output_mode_is_a_wish_that_outranks_the_hrtf_attribute() {
    let fixture = Fixture::new();
    for (mode, hrtf, want) in [
        (ALC_STEREO_UHJ_SOFT, ALC_DONT_CARE_SOFT, ALC_STEREO_UHJ_SOFT),
        (ALC_STEREO_BASIC_SOFT, 1, ALC_STEREO_BASIC_SOFT),
        (ALC_STEREO_HRTF_SOFT, 0, ALC_STEREO_HRTF_SOFT),
        (ALC_QUAD_SOFT, ALC_DONT_CARE_SOFT, ALC_STEREO_BASIC_SOFT),
    ] {
        let asked = attributes(&[ALC_OUTPUT_MODE_SOFT, mode, ALC_HRTF_SOFT, hrtf]);
        assert!(alcResetDeviceSOFT(fixture.device, list(&asked)));
        assert_eq!(device_int(fixture.device, ALC_OUTPUT_MODE_SOFT), want);
    }
}

#[test]
fn the_output_mode_chooses_the_layout_of_an_opened_device() {
    with_environment(&[("ALOUD_BACKEND", "null")], || {
        let device = alcOpenDevice(Text::NULL);
        for (mode, want) in [
            (ALC_SURROUND_5_1_SOFT, ALC_SURROUND_5_1_SOFT),
            (ALC_STEREO_UHJ_SOFT, ALC_STEREO_UHJ_SOFT),
            (ALC_MONO_SOFT, ALC_MONO_SOFT),
            (ALC_ANY_SOFT, ALC_STEREO_BASIC_SOFT),
        ] {
            assert!(alcResetDeviceSOFT(device, list(&[ALC_OUTPUT_MODE_SOFT, mode, 0])));
            assert_eq!(device_int(device, ALC_OUTPUT_MODE_SOFT), want);
        }
    });
}

#[test]
fn a_slot_that_is_a_target_is_deleted_only_with_what_feeds_it() {
    let _fixture = Fixture::new();
    let [first, second] = read(SlotId(0), |out| alGenAuxiliaryEffectSlots(2, out));
    raises(AL_INVALID_VALUE, || alAuxiliaryEffectSloti(first, AL_EFFECTSLOT_TARGET_SOFT, 99));
    alAuxiliaryEffectSloti(first, AL_EFFECTSLOT_TARGET_SOFT, second.0 as i32);
    let target = one(0, |out| alGetAuxiliaryEffectSloti(first, AL_EFFECTSLOT_TARGET_SOFT, out));
    assert_eq!(target, second.0 as i32);
    raises(AL_INVALID_OPERATION, || alDeleteAuxiliaryEffectSlots(1, list(&[second])));
    raises(AL_NO_ERROR, || alDeleteAuxiliaryEffectSlots(2, list(&[second, first])));
}
