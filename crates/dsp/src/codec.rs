//! Decoders for the compressed sample formats that a buffer can be filled with.
//!
//! The ADPCM blocks are laid out as in WAV files. Each decodes without the blocks before it.

mod ima4;
mod msadpcm;

pub use ima4::{ima4_block, ima4_block_bytes};
pub use msadpcm::{msadpcm_block, msadpcm_block_bytes};

/// Expands a G.711 mu-law byte.
pub const fn mulaw(byte: u8) -> i16 {
    const BIAS: i16 = 0x84;
    let code = !byte;
    let magnitude = (((((code & 15) as i16) << 3) + BIAS) << (code >> 4 & 7)) - BIAS;
    if code & 0x80 == 0 { magnitude } else { -magnitude }
}

/// Expands a G.711 A-law byte.
pub const fn alaw(byte: u8) -> i16 {
    let code = byte ^ 0x55;
    let step = (((code & 15) as i16) << 4) + 8;
    let magnitude = match code >> 4 & 7 {
        0 => step,
        segment => (step + 0x100) << (segment - 1),
    };
    if code & 0x80 == 0 { -magnitude } else { magnitude }
}

fn word(bytes: &[u8], at: usize) -> i16 {
    i16::from_le_bytes([bytes[at], bytes[at + 1]])
}

fn saturate(sample: i32) -> i16 {
    sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
