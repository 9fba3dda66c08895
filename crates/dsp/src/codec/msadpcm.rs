//! Microsoft ADPCM: four header fields, each given for every channel, then interleaved nibbles.

use super::{saturate, word};

/// The weights of the last two samples, in 256ths.
const PREDICTORS: [[i32; 2]; 7] =
    [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];
const ADAPTATION: [i32; 16] =
    [230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230];
/// Arbitrary bytes can triple the step on every sample, so it needs a ceiling.
const MAX_STEP: i32 = i32::MAX / 768;

/// The size of an MSADPCM block of `frames` frames, which must be even and not zero.
pub fn msadpcm_block_bytes(frames: usize, channels: usize) -> Option<usize> {
    if frames == 0 || !frames.is_multiple_of(2) || channels == 0 {
        return None;
    }
    (frames / 2 + 6).checked_mul(channels)
}

/// Decodes one MSADPCM block into interleaved frames.
///
/// It stops when `out` is full, and zeroes whatever part of `out` the block does not reach.
pub fn msadpcm_block(block: &[u8], channels: usize, out: &mut [i16]) {
    out.fill(0);
    if channels == 0 || block.len() / 7 < channels {
        return;
    }
    let (header, body) = block.split_at(7 * channels);
    for channel in 0..channels {
        let field = |index: usize| word(header, channels + 2 * (index * channels + channel));
        let [near, far] = *PREDICTORS.get(usize::from(header[channel])).unwrap_or(&PREDICTORS[0]);
        let (mut step, mut last, mut before) = (i32::from(field(0)), field(1), field(2));
        let mut slots = out.iter_mut().skip(channel).step_by(channels);
        for (sample, slot) in [before, last].into_iter().zip(&mut slots) {
            *slot = sample;
        }
        for (slot, at) in slots.zip((channel..2 * body.len()).step_by(channels)) {
            let code = (body[at / 2] << (at % 2 * 4)).cast_signed() >> 4;
            // Rounds down as sox does. ffmpeg rounds to zero, but its own files never need to.
            let predicted = (i32::from(last) * near + i32::from(before) * far) >> 8;
            (before, last) = (last, saturate(predicted + i32::from(code) * step));
            step = ((step * ADAPTATION[(code & 15) as usize]) >> 8).clamp(16, MAX_STEP);
            *slot = last;
        }
    }
}
