//! Reads arbitrary bytes as a sound file: it must be refused, or keep to its length when it is
//! sought in. Checksums are mended first, so that changes reach the codecs.

#![no_main]

use aloud::SoundAsset;
use libfuzzer_sys::fuzz_target;

/// The most frames that are decoded from one place.
const FRAMES: u64 = 4_096;

fuzz_target!(
    // aloud turns a decoding library's panic into an error, but libFuzzer's hook would abort first.
    init: std::panic::set_hook(Box::new(|panic| eprintln!("{panic}"))),
    |data: &[u8]| {
        let mut file = data.to_vec();
        if file.starts_with(b"fLaC") { mend_flac(&mut file) } else { mend_ogg(&mut file) }
        let Ok(asset) = SoundAsset::from_bytes(file) else { return };
        let (mut sound, frames, channels) = (asset.sound(), asset.frames(), asset.format().channels());
        assert!(asset.loop_tags().is_none_or(|it| it.start < it.end && u64::from(it.end) <= frames));
        let mut samples = vec![0.0; FRAMES as usize * channels];
        for start in [0, frames.saturating_sub(FRAMES / 2).min(1 << 20)] {
            sound.seek(start).unwrap();
            let Ok(count) = sound.read(&mut samples) else { continue };
            assert_eq!(count, (frames - start).min(FRAMES) as usize * channels);
            assert!(samples.iter().all(|sample| sample.is_finite()));
        }
    }
);

fn crc(bytes: &[u8], polynomial: u32, bits: u32) -> u32 {
    let shift = |crc: u32, _| (crc << 1) ^ ((crc >> 31) * (polynomial << (32 - bits)));
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte) << 24, shift))
        >> (32 - bits)
}

fn mend_ogg(mut rest: &mut [u8]) {
    while rest.starts_with(b"OggS") && rest.len() > 27 {
        let Some(sizes) = rest[27..].get(..rest[26].into()) else { return };
        let size = sizes.iter().fold(27 + sizes.len(), |sum, &size| sum + usize::from(size));
        let Some(page) = rest.split_off_mut(..size) else { return };
        page[22..26].fill(0);
        let checksum = crc(page, 0x04c1_1db7, 32);
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
    }
}

/// Takes each sync code for the start of a frame whose number is one byte long.
fn mend_flac(file: &mut [u8]) {
    let is_sync = |&at: &usize| file[at] == 0xff && file[at + 1] & 0xfe == 0xf8;
    let starts: Vec<_> = (0..file.len() - 1).filter(is_sync).chain([file.len()]).collect();
    for pair in starts.windows(2).filter(|pair| pair[1] - pair[0] > 12) {
        let frame = &mut file[pair[0]..pair[1]];
        let size_bytes = [6, 7, 7].iter().filter(|&&code| code == frame[2] >> 4).count();
        let rate_bytes = [12, 13, 13, 14, 14].iter().filter(|&&code| code == frame[2] & 15).count();
        let (header, end) = (5 + size_bytes + rate_bytes, frame.len() - 2);
        frame[header] = crc(&frame[..header], 0x07, 8) as u8;
        let checksum = crc(&frame[..end], 0x8005, 16) as u16;
        frame[end..].copy_from_slice(&checksum.to_be_bytes());
    }
}
