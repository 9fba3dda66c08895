//! Files that released versions wrote replay to the samples that those versions played.

use super::replay;

/// Each file in `tests/data`, and the CRC-32 of its little-endian samples as the release that wrote
/// it replays them. Never change one: a new sound must leave the old one to these files.
const KEPT: &[(&str, u32)] = &[
    ("version-1/callbacks", 0xecc60459),
    ("version-1/queues", 0x83f4356a),
    ("version-1/effects", 0xe03e0160),
    ("version-1/hrtf", 0xa6b2390b),
    ("version-1/surround", 0xc1d83710),
    ("version-1/limiter", 0x6b019a8c),
    ("version-1/fades", 0xff1f41d2),
    ("version-1", 0xb01e8ced),
    // It has every source property, so it also holds their names, tags and defaults.
    ("version-2", 0x44e0af19),
    // Buses, effects of each kind, tweens, cues, a clock and two listeners, begun in their midst.
    ("version-2/mixer", 0x50b77fa1),
    ("version-2/history", 0x422bc592),
];

#[test]
fn every_kept_file_replays_to_the_bits_that_its_release_gave() {
    let change = |&(name, kept): &(&str, u32)| {
        let takes = replay(format!("{}/data/{name}.aloud", env!("CARGO_MANIFEST_DIR")).as_ref());
        let samples = takes.iter().flat_map(|take| take.samples());
        let hash = crc32fast::hash(&samples.flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
        (hash != kept).then(|| format!("{name} gives {hash:#010x}"))
    };
    let changed: Vec<_> = KEPT.iter().filter_map(change).collect();
    assert!(changed.is_empty(), "these sound different: {changed:?}");
}
