//! `--out` loses nothing, whatever goes wrong.

use std::{fs, io};

use aloud::{Format, Take};

use crate::test_dir::{TestDir, succeeds};

#[test]
fn an_input_is_never_overwritten_under_any_name() {
    let dir = TestDir::new();
    let before = dir.read("tone.wav");
    fs::hard_link(dir.path("tone.wav"), dir.path("twin.wav")).unwrap();
    dir.write("t.txt", "1\n");
    for out in ["tone.wav", "./tone.wav", "twin.wav", "t.txt"] {
        dir.refuses(&format!("play tone.wav --table t.txt --out {out}"), &[out, "input"]);
    }
    assert!(dir.read("tone.wav") == before && dir.read("t.txt") == b"1\n");
}

#[test]
fn a_place_that_cannot_be_written_is_named() {
    let dir = TestDir::new();
    dir.refuses("play tone.wav --out no/out.wav", &["no/out.wav", "folder"]);
    dir.refuses("demo --out .", &["\".\"", "folder"]);
}

#[test]
fn a_render_too_long_for_a_wav_file_is_refused_before_it_begins() {
    let dir = TestDir::new();
    Take::new(Format::mono(1_000), vec![0.1; 200_000]).save(dir.path("slow.wav")).unwrap();
    dir.refuses("play slow.wav --pitch 0.01 --out out.wav", &["out.wav", "333 minutes"]);
}

#[cfg(unix)]
#[test]
fn a_render_that_fails_halfway_leaves_the_folder_as_it_was() {
    let dir = TestDir::new();
    dir.write("out.wav", "precious");
    let files = || fs::read_dir(dir.path("")).unwrap().count();
    let before = files();
    // With the signal ignored the write fails, and otherwise the command is killed.
    for trap in ["trap '' XFSZ", "ulimit -c 0"] {
        let line = format!("{trap}; ulimit -f 100; exec \"$0\" play tone.wav --out out.wav");
        let output =
            dir.command("sh").args(["-c", &line, crate::test_dir::ALOUD]).output().unwrap();
        assert!(!output.status.success());
        assert_eq!((dir.read("out.wav"), files()), (b"precious".into(), before));
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let dir = TestDir::new();
    dir.write("real.wav", "old");
    fs::set_permissions(dir.path("real.wav"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.wav", dir.path("out.wav")).unwrap();
    assert_eq!(dir.render("tone.wav").frames(), 48_000);
    assert!(dir.path("out.wav").is_symlink());
    assert_eq!(fs::metadata(dir.path("real.wav")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_pipe_gets_the_file_and_nothing_else() {
    let dir = TestDir::new();
    dir.render("tone.wav");
    let piped = dir.aloud("play tone.wav --out /dev/stdout").output().unwrap();
    assert!(piped.stdout == dir.read("out.wav"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let dir = TestDir::new();
    for arguments in ["devices", "--help", "play tone.wav --out out.wav"] {
        let (_, writer) = io::pipe().unwrap();
        succeeds(dir.aloud(arguments).env("ALOUD_BACKEND", "null").stdout(writer));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn results_that_cannot_be_printed_are_a_failure() {
    let dir = TestDir::new();
    for arguments in ["devices", "--help", "--version", "play tone.wav --out out.wav"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = dir.aloud(arguments).stdout(full).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        assert!(message.starts_with("aloud: cannot write to standard output: "), "{message}");
    }
}
