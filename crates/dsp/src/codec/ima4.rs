//! IMA ADPCM: a 4-byte header for each channel, then the channels take turns with 8 samples each.

use super::{saturate, word};

const STEPS: [u16; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66,
    73, 80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449,
    494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272,
    2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493,
    10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];
const STEP_CHANGES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];
const LAST_STEP: usize = STEPS.len() - 1;

/// The size of an IMA4 block of `frames` frames, which must be one more than a multiple of 8.
pub fn ima4_block_bytes(frames: usize, channels: usize) -> Option<usize> {
    if frames % 8 != 1 || channels == 0 {
        return None;
    }
    (frames / 2 + 4).checked_mul(channels)
}

/// Decodes one IMA4 block into interleaved frames.
///
/// It stops when `out` is full, and zeroes whatever part of `out` the block does not reach.
pub fn ima4_block(block: &[u8], channels: usize, out: &mut [i16]) {
    out.fill(0);
    if channels == 0 || block.len() / 4 < channels {
        return;
    }
    let (headers, body) = block.split_at(4 * channels);
    for (channel, header) in headers.chunks_exact(4).enumerate() {
        let mut sample = word(header, 0);
        let mut index = usize::from(header[2]).min(LAST_STEP);
        let codes = body
            .chunks_exact(4 * channels)
            .flat_map(|turn| &turn[4 * channel..][..4])
            .flat_map(|byte| [byte & 15, byte >> 4]);
        let mut slots = out.iter_mut().skip(channel).step_by(channels);
        let Some(first) = slots.next() else { return };
        *first = sample;
        for (slot, code) in slots.zip(codes) {
            sample = saturate(i32::from(sample) + difference(code, STEPS[index].into()));
            index = index.saturating_add_signed(STEP_CHANGES[usize::from(code & 7)]).min(LAST_STEP);
            *slot = sample;
        }
    }
}

/// Rounds once, as ffmpeg 5 does. sox rounds each bit's share, and drifts by some tens of units.
fn difference(code: u8, step: i32) -> i32 {
    let magnitude = ((2 * i32::from(code & 7) + 1) * step) >> 3;
    if code & 8 == 0 { magnitude } else { -magnitude }
}
