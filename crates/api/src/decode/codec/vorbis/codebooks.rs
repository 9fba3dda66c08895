//! Checks the code books of a Vorbis setup header (section 3.2.1) before a library reads them.
//! lewton allocates whatever they state, and Symphonia panics on some, which on the web is fatal.

use crate::decode::DecodeError;
use std::io;
use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

/// How a setup header begins.
pub(in crate::decode) const SETUP: &[u8] = b"\x05vorbis";
const SYNC: u32 = 0x56_4342;
/// The most words of memory for all of a file's code books. Real ones need under a tenth of this.
const MOST_WORDS: u64 = 1 << 25;

/// What is no setup header, and what follows the books, is left for the libraries to judge.
pub(in crate::decode) fn check_codebooks(setup: &[u8]) -> Result<(), DecodeError> {
    match setup.strip_prefix(SETUP).map(|books| are_valid(BitReaderRtl::new(books))) {
        None | Some(Ok(true)) => Ok(()),
        _ => Err(DecodeError::damaged("its code books are corrupt or too large")),
    }
}

fn are_valid(mut bits: BitReaderRtl) -> io::Result<bool> {
    let mut words = 0;
    for _ in 0..=bits.read_bits_leq32(8)? {
        if bits.read_bits_leq32(24)? != SYNC {
            return Ok(false);
        }
        let (dimensions, entries) = (bits.read_bits_leq32(16)?, bits.read_bits_leq32(24)?);
        words += u64::from(entries) * u64::from(dimensions + 16);
        if words > MOST_WORDS {
            return Ok(false);
        }
        skip_lengths(&mut bits, entries)?;
        let values = match bits.read_bits_leq32(4)? {
            0 => continue,
            1 => lattice_values(entries, dimensions),
            2 => Some(entries * dimensions),
            _ => None,
        };
        let Some(values) = values else { return Ok(false) };
        bits.ignore_bits(64)?;
        let width = bits.read_bits_leq32(4)? + 1;
        bits.ignore_bits(1 + values * width)?;
    }
    Ok(true)
}

fn skip_lengths(bits: &mut BitReaderRtl, mut entries: u32) -> io::Result<()> {
    let is_ordered = bits.read_bool()?;
    if is_ordered {
        bits.ignore_bits(5)?;
        while entries > 0 {
            entries = entries.saturating_sub(bits.read_bits_leq32(entries.ilog2() + 1)?);
        }
        return Ok(());
    }
    let is_sparse = bits.read_bool()?;
    for _ in 0..entries {
        if !is_sparse || bits.read_bool()? {
            bits.ignore_bits(5)?;
        }
    }
    Ok(())
}

/// The whole root of `entries`, or `None` where Symphonia's way of finding it fails.
fn lattice_values(entries: u32, dimensions: u32) -> Option<u32> {
    let root = (entries as f32).powf(1.0 / dimensions as f32) as u32;
    let (below, above) =
        (root.checked_pow(dimensions)?, root.checked_add(1)?.checked_pow(dimensions)?);
    (below..above).contains(&entries).then_some(root)
}
