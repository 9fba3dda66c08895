//! `AL_EXT_debug`.

use std::ffi::{CStr, CString, c_char};

use crate::fixture::*;

const PROGRAM: i32 = AL_DEBUG_SOURCE_APPLICATION_EXT;
const MARKER: i32 = AL_DEBUG_TYPE_MARKER_EXT;
const HIGH: i32 = AL_DEBUG_SEVERITY_HIGH_EXT;
const ANY: i32 = AL_DONT_CARE_EXT;

fn debug_context() -> Fixture {
    Fixture::with(&[ALC_CONTEXT_FLAGS_EXT, ALC_CONTEXT_DEBUG_BIT_EXT])
}

fn insert(id: u32, severity: i32, message: &CStr) {
    alDebugMessageInsertEXT(PROGRAM, MARKER, id, severity, -1, text(message));
}

/// Takes the texts that fit in `size` bytes from the log.
fn fetch(size: usize) -> Vec<String> {
    let (mut texts, none) = (vec![0; size], Out::NULL);
    let out = room(&mut texts);
    let count = alGetDebugMessageLogEXT(99, size as i32, none, none, Out::NULL, none, none, out);
    let texts = String::from_utf8(texts).unwrap();
    texts.split('\0').take(count as usize).map(str::to_owned).collect()
}

#[test]
fn output_starts_on_only_in_a_debug_context() {
    let fixture = debug_context();
    assert!(alIsEnabled(AL_DEBUG_OUTPUT_EXT) && alGetInteger(AL_CONTEXT_FLAGS_EXT) == 1);
    alcMakeContextCurrent(fixture.another_context());
    insert(0, HIGH, c"lost");
    alEnable(AL_DEBUG_OUTPUT_EXT);
    insert(0, HIGH, c"kept");
    assert_eq!((fetch(99), alGetInteger(AL_CONTEXT_FLAGS_EXT)), (vec!["kept".to_owned()], 0));
}

#[test]
fn each_error_reaches_the_callback_with_a_sentence_and_the_callback_may_call_openal() {
    type Heard = Vec<([i32; 4], String)>;
    unsafe extern "C" fn hear(
        source: i32,
        kind: i32,
        id: u32,
        severity: i32,
        length: i32,
        message: *const c_char,
        user: Address,
    ) {
        // SAFETY: the library passes a terminated string, and the test's list as the user's data.
        let (message, heard) = unsafe { (CStr::from_ptr(message), &mut *user.0.cast::<Heard>()) };
        assert_eq!(message.count_bytes(), length as usize);
        assert_eq!(alGetInteger(AL_DEBUG_LOGGED_MESSAGES_EXT), 0);
        heard.push(([source, kind, id as i32, severity], message.to_str().unwrap().to_owned()));
    }
    let (_fixture, mut heard) = (debug_context(), Heard::new());
    let user = Address((&raw mut heard).cast());
    alDebugMessageCallbackEXT(Some(hear), user);
    assert_eq!(alGetPointerEXT(AL_DEBUG_CALLBACK_USER_PARAM_EXT), user);
    raises(AL_INVALID_VALUE, || alSourcef(new_source(), AL_GAIN, -0.5));
    raises(AL_STACK_UNDERFLOW_EXT, || alPopDebugGroupEXT());
    let class = |code| [AL_DEBUG_SOURCE_API_EXT, AL_DEBUG_TYPE_ERROR_EXT, code, HIGH];
    assert!(heard.iter().map(|it| it.0).eq([AL_INVALID_VALUE, AL_STACK_UNDERFLOW_EXT].map(class)));
    assert!(heard[0].1.starts_with("alSourcef: the gain is -0.5"), "{heard:?}");
}

#[test]
fn the_log_keeps_its_oldest_messages_and_gives_only_whole_ones() {
    let _fixture = debug_context();
    insert(0, HIGH, c"first");
    (0..100).for_each(|id| insert(id, HIGH, c"next"));
    assert_eq!(alGetInteger(AL_DEBUG_LOGGED_MESSAGES_EXT), 64);
    assert_eq!(alGetInteger(AL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_EXT), 6);
    assert!(fetch(5).is_empty());
    assert_eq!(fetch(15), ["first", "next"]);
}

#[test]
fn the_latest_filter_decides_and_a_group_undoes_its_own() {
    let _fixture = debug_context();
    insert(0, AL_DEBUG_SEVERITY_LOW_EXT, c"low is off at first");
    alDebugMessageControlEXT(PROGRAM, MARKER, ANY, 1, list(&[1]), 0);
    insert(1, HIGH, c"muted by id");
    alPushDebugGroupEXT(PROGRAM, 9, 5, text(c"group one"));
    insert(1, HIGH, c"the group inherits that");
    alDebugMessageControlEXT(ANY, ANY, HIGH, 0, In::NULL, 1);
    insert(1, HIGH, c"on again");
    alPopDebugGroupEXT();
    insert(1, HIGH, c"muted again");
    assert_eq!(fetch(999), ["group", "on again", "group"]);
    raises(AL_INVALID_OPERATION, || alDebugMessageControlEXT(ANY, MARKER, ANY, 1, list(&[1]), 0));
}

#[test]
fn limits_and_tokens_are_checked() {
    let (_fixture, long) = (debug_context(), CString::new([b'x'; 1_024]).unwrap());
    raises(AL_INVALID_VALUE, || insert(0, HIGH, &long));
    raises(AL_INVALID_ENUM, || insert(0, ANY, c"a message has one severity"));
    raises(AL_INVALID_VALUE, || alPushDebugGroupEXT(PROGRAM, 0, -1, Text::NULL));
    raises(AL_INVALID_ENUM, || alPushDebugGroupEXT(AL_DEBUG_SOURCE_API_EXT, 0, -1, text(c"")));
    let push = || alPushDebugGroupEXT(PROGRAM, 0, 1_023, text(&long));
    (1..alGetInteger(AL_MAX_DEBUG_GROUP_STACK_DEPTH_EXT)).for_each(|_| push());
    raises(AL_STACK_OVERFLOW_EXT, push);
}

#[test]
fn a_label_belongs_to_one_object_and_is_cut_to_its_room() {
    let (fixture, buffer, source) = (Fixture::new(), new_buffer().0, new_source().0);
    let label = |kind, name, size| {
        read::<u8, 6>(b'#', |out| alGetObjectLabelEXT(kind, name, size, Out::NULL, out))
    };
    alObjectLabelEXT(AL_BUFFER_EXT, buffer, -1, text(c"bell"));
    assert_eq!(&label(AL_SOURCE_EXT, source, 6), b"\0#####");
    assert_eq!(one(-1, |out| alGetObjectLabelEXT(AL_BUFFER_EXT, buffer, 0, out, Out::NULL)), 4);
    raises(AL_INVALID_NAME, || alObjectLabelEXT(AL_EFFECT_EXT, 77, -1, text(c"none")));
    raises(AL_INVALID_ENUM, || alObjectLabelEXT(AL_GAIN, buffer, -1, text(c"none")));
    alcMakeContextCurrent(fixture.another_context());
    assert_eq!(
        [&label(AL_BUFFER_EXT, buffer, 6), &label(AL_BUFFER_EXT, buffer, 3)],
        [b"bell\0#", b"be\0###"]
    );
}

#[test]
fn labels_and_markers_show_in_a_recording() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.aloud");
    with_environment(&[("ALOUD_RECORD", path.to_str().unwrap())], || {
        let (fixture, buffer) = (Fixture::new(), note(500.0));
        let source = source_of(buffer);
        alObjectLabelEXT(AL_BUFFER_EXT, buffer.0, -1, text(c"bell"));
        alObjectLabelEXT(AL_SOURCE_EXT, source.0, -1, text(c"tower \xff"));
        alSourcePlay(source);
        fixture.render(480);
        insert(1, HIGH, c"noon");
        alDebugMessageInsertEXT(PROGRAM, AL_DEBUG_TYPE_OTHER_EXT, 2, HIGH, -1, text(c"no marker"));
        drop(fixture);
        let report = aloud::replay::Inspection::of(std::env::var("ALOUD_RECORD").unwrap()).unwrap();
        let ([play], [marker]) = (report.plays(), report.markers()) else { panic!("{report}") };
        assert_eq!(play.sound_names, ["bell"]);
        assert_eq!(play.source_name.as_deref(), Some("tower \u{fffd}"));
        assert_eq!((marker.time.as_millis(), &*marker.text), (10, "noon"));
    });
}
