//! Attenuation tables from files.

use crate::test_dir::{TestDir, assert_near};

fn gain_at(dir: &TestDir, distance: f32, options: &str) -> f32 {
    dir.gain(&format!("--at 0,0,-{distance} {options}"))
}

#[test]
fn a_table_spreads_from_the_reference_to_the_maximum() {
    let dir = TestDir::new();
    dir.write("t.txt", "1\n0.5\n1.5\n0.25\n0\n");
    for (distance, wanted) in [(3.0, 1.0), (21.0, 0.5), (39.0, 1.5), (40.0, 0.25), (99.0, 0.0)] {
        assert_near(gain_at(&dir, distance, "--table t.txt --reference 10 --max 50"), wanted);
    }
}

#[test]
fn a_table_without_a_maximum_has_one_entry_a_unit() {
    let dir = TestDir::new();
    dir.write("t.csv", "\u{feff}Cave curve\r\n\r\n\"1\"\r\n\"0,8\"\r\n\"0,3\"\r\n\"0,1\"\r\n");
    for (distance, wanted) in [(0.5, 1.0), (1.0, 0.8), (2.0, 0.3), (7.0, 0.1)] {
        assert_near(gain_at(&dir, distance, "--table t.csv"), wanted);
    }
    assert_near(gain_at(&dir, 7.0, "--table t.csv --reference 5"), 0.3);
}

#[test]
fn a_lump_gives_its_byte_over_127() {
    let dir = TestDir::new();
    dir.write("SNDCURVE", (0..1_270).map(|n| 127 - (n / 10) as u8).collect::<Vec<_>>());
    assert_near(gain_at(&dir, 1_000.0, "--table-lump SNDCURVE"), 27.0 / 127.0);
}

#[test]
fn a_bad_table_is_refused_with_its_name_and_line() {
    let dir = TestDir::new();
    dir.write("t.txt", "1\n0.5\n0.2S\n0\n");
    dir.refuses("play tone.wav --table t.txt --out o.wav", &["t.txt", "line 3", "0.2S"]);
    dir.refuses("play tone.wav --table-lump t.txt --out o.wav", &["t.txt", "text"]);
    dir.refuses("play tone.wav --table none.txt --out o.wav", &["none.txt"]);
}
