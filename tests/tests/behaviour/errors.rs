//! What a program can do with an error.

use std::io::ErrorKind::NotFound;

use aloud::{
    DecodeError, DecodeErrorKind, Error, ErrorKind, Hrtf, HrtfError, Mismatch, TableFileError,
    Take, TakeFileError,
    replay::{RecordingError, Replay},
};
use aloud_tests::*;

/// Converts a failure as `?` would, and finds it again inside the [`Error`].
#[track_caller]
fn with_inner<E: std::error::Error + Send + Sync + 'static>(
    failure: Option<impl Into<Error>>,
    check: impl FnOnce(&E) -> bool,
) where
    Error: From<E>,
{
    let error: Error = failure.expect("a failure").into();
    assert_eq!(error.kind(), ErrorKind::File);
    let inner = error.file_error::<E>().expect("the inner error");
    assert_eq!(inner.to_string(), error.to_string());
    assert!(check(inner), "{error}");
    assert!(error.file_error::<std::fmt::Error>().is_none());
}

#[test]
fn every_file_error_becomes_an_error_and_can_be_found_in_it() {
    let (mut rig, folder) = (Rig::mono(), tempfile::tempdir().unwrap());
    let path = &folder.path().join("absent");
    let names_it = |error: &dyn ToString| error.to_string().contains("absent");
    let not_found = DecodeErrorKind::Io(NotFound);
    with_inner(rig.device.load(path).err(), |it: &DecodeError| it.kind() == not_found);
    with_inner(aloud::read_table(path).err(), |it: &TableFileError| it.path() == path);
    with_inner(Take::load(path).err(), |it: &TakeFileError| it.kind() == NotFound);
    with_inner(Hrtf::load(path).err(), |it: &HrtfError| names_it(it));
    with_inner(Replay::open(path).err(), |it: &RecordingError| names_it(it));

    // A stored take that cannot be written is a mismatch even with `ALOUD_ACCEPT`.
    std::fs::write(path, "").unwrap();
    with_inner(rig.render(64).compare(path.join("take.wav")).err(), |it: &Mismatch| names_it(it));
}
