//! `ALOUD_RECORD`, in a process of its own.

use std::{env, fs, path::Path, process::Command};

use aloud_tests::{Rig, WINDOW};

use super::{replay, scratch};

const CHILD: &str = "ALOUD_TEST_RECORDED_CHILD";

/// Opens devices as media players do: some only to look at them.
fn open_four_devices() {
    drop(Rig::default());
    let _idle = Rig::default();
    for hz in [400.0, 700.0] {
        let mut rig = Rig::default();
        let _source = rig.drone(hz);
        assert!(!rig.render(WINDOW).is_silent());
    }
}

fn run_child(path: &Path) -> String {
    let mut child = Command::new(env::current_exe().unwrap());
    child.arg("the_first_device_to_play").env(CHILD, "1").env("ALOUD_RECORD", path);
    let output = child.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn the_first_device_to_play_gets_the_file_and_no_other_is_lost() {
    if env::var_os(CHILD).is_some() {
        return open_four_devices();
    }
    let file = scratch();
    assert_eq!(run_child(&file.0), "");
    let pitch = |name| Some(replay(&file.0.with_file_name(name)).first()?.pitch()?.round());
    let pitches = ["run.aloud", "run-2.aloud", "run-3.aloud"].map(pitch);
    assert_eq!(pitches, [Some(400.0), None, Some(700.0)]);
    assert_eq!(fs::read_dir(file.0.parent().unwrap()).unwrap().count(), 3);
}

#[test]
fn a_file_that_cannot_be_made_is_named_and_the_program_runs_on() {
    let said = run_child(&scratch().0.join("nowhere.aloud"));
    assert!(said.lines().count() == 4 && said.contains("nowhere.aloud: cannot record"), "{said}");
}
