//! Recording to a writer, and replaying from bytes.

use std::{
    fs::{self, File},
    io::{BufWriter, Cursor},
};

use aloud::replay::{Ending, Inspection, Replay};
use aloud_tests::Rig;

use super::{assert_same_bits, scratch};

#[test]
fn a_writer_gets_a_whole_recording_and_its_bytes_replay() {
    let (mut rig, file) = (Rig::default(), scratch());
    rig.device.record_to(BufWriter::new(File::create(&file.0).unwrap())).unwrap();
    assert!(rig.device.record_to(Vec::new()).unwrap_err().to_string().contains("already"));
    let _drone = rig.drone(500.0);
    let played = [rig.render(2_000)];
    rig.device.stop_recording().unwrap();

    let bytes = fs::read(&file.0).unwrap();
    let mut replay = Replay::from_bytes(&bytes[..]).unwrap();
    assert_same_bits(&replay.segments().unwrap(), &played, "from bytes");
    assert_eq!(replay.ending(), Some(&Ending::Complete));
    assert_eq!(Inspection::from_bytes(bytes).unwrap().plays().len(), 1);
    let refusal = Replay::from_bytes(&b"RIFF and so on"[..]).unwrap_err().to_string();
    assert_eq!(refusal, "<bytes>: this is not an aloud recording");
}

#[test]
fn a_writer_that_fails_ends_the_recording_and_not_the_sound() {
    let mut rig = Rig::default();
    rig.device.record_to(Cursor::new([0; 100])).unwrap();
    let _drone = rig.drone(500.0);
    rig.render(1_000);
    let failure = rig.device.stop_recording().unwrap_err().to_string();
    assert!(failure.starts_with("<writer>: the recording ends here"), "{failure}");
    assert!(!rig.render(1_000).is_silent());
}
