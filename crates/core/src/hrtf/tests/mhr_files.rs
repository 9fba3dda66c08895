//! One model of a head, in every version of the `.mhr` format.

use super::*;

const RINGS: [u8; 5] = [1, 4, 8, 4, 1];

/// The file. Version 2 and later also hold a nearer field, which is silent.
fn mhr(version: u8, sample_bytes: usize, ears: usize) -> Vec<u8> {
    let (mut samples, mut delays) = (Vec::new(), Vec::new());
    for (ring, count) in (0..).zip(RINGS) {
        let elevation = 45.0 * f64::from(ring) - 90.0;
        for step in 0..count {
            let [right, up, _] = direction(360.0 * f64::from(step) / f64::from(count), elevation);
            let nearness = &[-right, right][..ears];
            for tap in 0..8 {
                for near in nearness {
                    let value = if tap == 0 { -0.5 - 0.25 * near - 0.2 * up } else { 0.0 };
                    let value = i32::from((value * 32_768.0).round() as i16) << 16;
                    samples.extend(&value.to_le_bytes()[4 - sample_bytes..]);
                }
            }
            let unit = if version == 3 { 4 } else { 1 };
            delays.extend(nearness.iter().map(|near| unit * (15.0 - 15.0 * near).round() as u8));
        }
    }
    let field = |millimetres: u16| [&millimetres.to_le_bytes()[..], &[5], &RINGS].concat();
    let fields = [&[ears as u8 - 1, 8, 2][..], &field(200), &field(1_400)].concat();
    let header = match version {
        0 => vec![18, 0, 8, 0, 5, 0, 0, 1, 0, 5, 0, 13, 0, 17, 0],
        1 => [&[8, 5][..], &RINGS].concat(),
        2 => [&[sample_bytes as u8 - 2][..], &fields].concat(),
        _ => fields,
    };
    let near = |part: &[u8]| vec![0; if version < 2 { 0 } else { part.len() }];
    let start = [format!("MinPHR0{version}").as_bytes(), &48_000u32.to_le_bytes()].concat();
    [start, header, near(&samples), samples, near(&delays), delays].concat()
}

#[test]
fn every_version_gives_the_same_head() {
    let set = Hrtf::load_bytes("head", mhr(3, 3, 2)).unwrap();
    let head = Head { table: set.at_rate(48_000), rate: 48_000.0 };
    let right = head.click(direction(90.0, 0.0));
    // The delay is right on average over the bass, and this head's shadow is unnaturally steep.
    assert!((right.right_lead_ms() - 30.0 / 48.0).abs() < 0.12, "{}", right.right_lead_ms());
    assert!((right.balance(4_000.0) - 20.0 * 3f64.log10()).abs() < 1.0);
    let level = |elevation| head.click(direction(0.0, elevation)).at(4_000.0)[0].0;
    assert!(level(90.0) > level(-90.0) + 6.0);
    for (version, sample_bytes, ears) in [(0, 2, 1), (1, 2, 1), (2, 2, 2), (2, 3, 1)] {
        assert!(load(&mhr(version, sample_bytes, ears)).unwrap() == set, "version {version}");
    }
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let whole = mhr(3, 3, 1);
    for length in 8..whole.len() {
        assert!(
            Hrtf::load_bytes("head", &whole[..length])
                .unwrap_err()
                .to_string()
                .contains("cut short")
        );
    }
    for (at, byte, cause) in
        [(7, b'4', "version '4'"), (9, 0, "128 Hz"), (12, 2, "type"), (18, 0, "rings")]
    {
        assert_refused(load(&[&whole[..at], &[byte], &whole[at + 1..]].concat()), cause);
    }
}
