//! The settings that users keep for OpenAL Soft.

use std::{fs, io::Write, path::Path};

use aloud_test_tools::{KEMAR, need};

use crate::fixture::*;

const OWN_FILE: &str = if cfg!(windows) { "alsoft.ini" } else { ".alsoftrc" };

/// Runs `body` in a process whose home holds these files, and returns its log. `~` in a variable is
/// that home.
fn with_files(
    files: &[(&str, &[u8])],
    more: &[(&str, &str)],
    body: impl FnOnce(),
) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().to_str().unwrap();
    for (name, bytes) in files {
        let path = Path::new(home).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let usual =
        [("HOME", "~"), ("APPDATA", "~"), ("ALOUD_LOG", "warn"), ("ALSOFT_DRIVERS", "null")];
    let variables: Vec<_> =
        usual.iter().chain(more).map(|it| (it.0, it.1.replace('~', home))).collect();
    with_environment(&variables.iter().map(|it| (it.0, &*it.1)).collect::<Vec<_>>(), body)
}

fn with_settings(text: &str, body: impl FnOnce()) -> Option<String> {
    with_files(&[(OWN_FILE, text.as_bytes())], &[], body)
}

/// The default device, with a current context that asked for `attributes`.
fn open(attributes: &[i32]) -> Handle {
    let device = alcOpenDevice(Text::NULL);
    assert!(alcMakeContextCurrent(alcCreateContext(device, list(&[attributes, &[0]].concat()))));
    device
}

fn sources(device: Handle) -> i32 {
    device_int(device, ALC_MONO_SOURCES) + device_int(device, ALC_STEREO_SOURCES)
}

#[test]
fn the_null_driver_stands_in_for_every_real_device() {
    let log = with_settings("", || {
        assert_eq!(string(alcGetString(open(&[]), ALC_ALL_DEVICES_SPECIFIER)), "No output");
        assert_eq!(
            string(alcGetString(Handle::NULL, ALC_DEFAULT_ALL_DEVICES_SPECIFIER)),
            "No output"
        );
    });
    assert_eq!(log.unwrap_or_default(), "");
}

#[test]
fn the_names_that_saved_settings_hold_open_the_default_device() {
    with_settings("", || {
        for name in [c"OpenAL Soft", c"openal-soft", c"No Output", c""] {
            assert!(alcCloseDevice(alcOpenDevice(text(name))), "{name:?}");
        }
    });
}

#[test]
#[cfg(not(windows))]
fn a_later_file_overrides_only_what_it_sets() {
    let files: [(_, &[u8]); 4] = [
        ("system/alsoft.conf", b"sources = 10\nsends = 1\nresampler = point\nperiod_size = 64"),
        (".alsoftrc", b"sources = 20\nresampler = linear\nperiod_size = 128"),
        (".config/alsoft.conf", b"sources = 30\nperiod_size = 240"),
        ("game.conf", b"sources = 40"),
    ];
    with_files(&files, &[("XDG_CONFIG_DIRS", "~/system"), ("ALSOFT_CONF", "~/game.conf")], || {
        let device = open(&[ALC_MONO_SOURCES, 500, ALC_MAX_AUXILIARY_SENDS, 4]);
        let found = [ALC_MAX_AUXILIARY_SENDS, ALC_REFRESH].map(|it| device_int(device, it));
        assert_eq!((sources(device), found), (40, [1, 200]));
        assert_eq!(source_int(new_source(), AL_SOURCE_RESAMPLER_SOFT), 1);
        assert_eq!(alGetInteger(AL_DEFAULT_RESAMPLER_SOFT), 1);
        raises(AL_OUT_OF_MEMORY, || alGenSources(40, room(&mut [SourceId(0); 40])));
    });
}

#[test]
#[cfg(windows)]
fn a_named_file_overrides_only_what_it_sets_of_the_users() {
    let files: [(_, &[u8]); 2] =
        [(OWN_FILE, b"sources = 20\r\nsends = 1"), ("game.ini", b"sources = 40")];
    with_files(&files, &[("ALSOFT_CONF", r"~\game.ini")], || {
        let device = open(&[]);
        assert_eq!((sources(device), device_int(device, ALC_MAX_AUXILIARY_SENDS)), (40, 1));
    });
}

#[test]
#[cfg(windows)]
fn sets_are_found_in_appdata_and_in_folders_with_a_drive_letter() {
    let files: [(_, &[u8]); 3] = [
        (OWN_FILE, br"hrtf-paths = $APPDATA\new ears,"),
        ("new ears/Listed.mhr", b""),
        ("openal/hrtf/Usual.mhr", b""),
    ];
    with_files(&files, &[], || {
        let device = open(&[]);
        let name = |index| string(alcGetStringiSOFT(device, ALC_HRTF_SPECIFIER_SOFT, index));
        assert_eq!([0, 1, 2].map(name), ["Listed", "Usual", "Built-In HRTF"]);
    });
}

#[test]
fn a_file_reads_the_same_as_editors_and_the_settings_program_save_it() {
    let text = "\u{feff}# Ré\r\n[General]\r\n  sources=\"$COUNT\" # few\r\nsends=\r\n[general]\r\nhrtf=True";
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide, b"# R\xe9\nsources = 12\nhrtf = on"] {
        let log = with_files(&[(OWN_FILE, bytes)], &[("COUNT", "12")], || {
            let device = open(&[]);
            assert_eq!((sources(device), device_int(device, ALC_HRTF_SOFT)), (12, ALC_TRUE));
        });
        assert_eq!(log.unwrap_or_default(), "");
    }
}

#[test]
fn whatever_is_ignored_is_named_and_the_rest_holds() {
    let text = b"cf_level = 2\nchannels = 3d71\nstray\nsources = 9\n[alsa]\nmmap = false";
    let variables = [("ALSOFT_CONF", "~/missing.conf"), ("ALSOFT_LOGLEVEL", "3")];
    let body = || assert_eq!(sources(open(&[])), 9);
    if let Some(log) = with_files(&[(OWN_FILE, text)], &variables, body) {
        let named = ["cf_level", "3d71", "stray", "alsa/mmap", "missing.conf", "ALSOFT_LOGLEVEL"];
        assert!(named.iter().all(|it| log.contains(it)) && log.lines().count() == 6, "{log}");
    }
}

#[test]
fn hrtf_is_a_default_that_the_program_can_override() {
    for text in ["stereo-encoding = hrtf", "hrtf = true", "hrtf = auto\nstereo-mode = headphones"] {
        with_settings(text, || {
            assert_eq!(device_int(open(&[]), ALC_HRTF_STATUS_SOFT), ALC_HRTF_ENABLED_SOFT);
            assert_eq!(device_int(open(&[ALC_HRTF_SOFT, ALC_FALSE]), ALC_HRTF_SOFT), ALC_FALSE);
        });
    }
}

#[test]
fn our_own_variables_win() {
    let variables = [("ALOUD_HRTF", "off"), ("ALOUD_CAPTURE_FILE", "~/out.wav")];
    with_files(&[(OWN_FILE, b"hrtf = true")], &variables, || {
        let device = open(&[]);
        assert_eq!(device_int(device, ALC_HRTF_STATUS_SOFT), ALC_HRTF_DENIED_SOFT);
        assert!(Path::new(&std::env::var("ALOUD_CAPTURE_FILE").unwrap()).exists());
    });
}

#[test]
fn channels_chooses_the_layout_of_the_output() {
    with_files(&[(OWN_FILE, b"channels = quad")], &[("ALOUD_CAPTURE_FILE", "~/out.wav")], || {
        assert!(alcCloseDevice(open(&[])));
        let take = Take::load(std::env::var("ALOUD_CAPTURE_FILE").unwrap()).unwrap();
        assert_eq!(take.format().layout, aloud::Layout::Quad);
    });
}

#[test]
fn the_users_sets_are_listed_and_chosen_by_name_or_number() {
    need!(Kemar);
    let set = fs::read(KEMAR).unwrap();
    let files: [(_, &[u8]); 5] = [
        (OWN_FILE, b"stereo-encoding = hrtf\nhrtf-paths = $HOME/ears,\ndefault-hrtf = Mine"),
        ("ears/Broken.mhr", b"no set"),
        ("ears/notes.txt", b""),
        (".local/share/openal/hrtf/Mine.sofa", &set),
        ("share/openal/hrtf/Packaged.mhr", b""),
    ];
    let log = with_files(&files, &[("XDG_DATA_DIRS", "~/share")], || {
        let Fixture { device, .. } = &Fixture::new();
        let name = |index| string(alcGetStringiSOFT(*device, ALC_HRTF_SPECIFIER_SOFT, index));
        let names = (0..device_int(*device, ALC_NUM_HRTF_SPECIFIERS_SOFT)).map(name);
        assert!(names.eq(["Mine", "Broken", "Built-In HRTF", "Packaged"]));
        for (id, used) in [(-1, "Mine"), (2, "Built-In HRTF"), (1, "Mine")] {
            assert!(alcResetDeviceSOFT(*device, list(&attributes(&[ALC_HRTF_ID_SOFT, id]))));
            assert_eq!(string(alcGetString(*device, ALC_HRTF_SPECIFIER_SOFT)), used);
        }
    });
    assert!(log.is_none_or(|log| log.contains("Broken.mhr") && !log.contains("Packaged")));
}

#[test]
fn volume_scales_the_sound_but_not_what_the_program_reads() {
    with_settings("volume-adjust = -6.02", || {
        let (fixture, _source) =
            (Fixture::new(), looping(buffer_of(AL_FORMAT_STEREO_FLOAT32, &[0.5; 99 * 2])));
        assert_near(fixture.listen().rms(Channel::Left), 0.25);
        alListenerf(AL_GAIN, 0.3);
        raises(AL_INVALID_VALUE, || alListenerf(AL_GAIN, f32::INFINITY));
        assert_near(fixture.listen().rms(Channel::Left), 0.075);
        assert_eq!(one(0.0, |out| alGetListenerf(AL_GAIN, out)), 0.3);
    });
}

#[test]
fn boost_raises_reverb_beyond_the_range_of_its_gain() {
    let level = |gain| {
        let (fixture, source) = (Fixture::new(), looping(note(500.0)));
        let (effect, slot) = (
            one(0, |it| alGenEffects(1, it)),
            one(SlotId(0), |it| alGenAuxiliaryEffectSlots(1, it)),
        );
        let mute = one(0, |out| alGenFilters(1, out));
        alFilteri(mute, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
        alFilterf(mute, AL_LOWPASS_GAIN, 0.0);
        alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
        alEffectf(effect, AL_REVERB_GAIN, gain);
        alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, effect as i32);
        alSourcei(source, AL_DIRECT_FILTER, mute as i32);
        alSource3i(source, AL_AUXILIARY_SEND_FILTER, slot.0 as i32, 0, 0);
        writeln!(std::io::stderr(), "{}", fixture.listen().level()).unwrap();
    };
    let levels = ["", "[reverb]\nboost = 12.04"].map(|text| {
        let log = with_settings(text, || level(0.5))?;
        Some(log.lines().next().unwrap().parse::<f32>().unwrap())
    });
    if let [Some(plain), Some(boosted)] = levels {
        assert_near(boosted / plain, 4.0);
    }
}
