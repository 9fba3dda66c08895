//! The header of the float WAV files that aloud writes. It may change in any release.

use std::io::{self, Seek, SeekFrom, Write};

use aloud_core::{Channel, Channel::*, Format, Layout};
use hound::{SampleFormat, WavSpec};

/// A WAV file's sizes are 32-bit.
pub const MOST_SAMPLES: u64 = (u32::MAX as u64 - 1_024) / 4;

/// Each speaker's bit in a speaker mask, in the order of a file's channels.
pub const SPEAKER_BITS: [(u32, Channel); 9] = [
    (0x1, Left),
    (0x2, Right),
    (0x4, Centre),
    (0x8, Lfe),
    (0x10, RearLeft),
    (0x20, RearRight),
    (0x100, RearCentre),
    (0x200, SideLeft),
    (0x400, SideRight),
];

/// Where the mask is in the extensible header, which hound writes for floats.
pub(crate) const MASK_OFFSET: usize = 40;

pub(crate) fn speaker_mask(layout: Layout) -> [u8; 4] {
    let present = SPEAKER_BITS.iter().filter(|&&(_, channel)| layout.index_of(channel).is_some());
    present.map(|&(bit, _)| bit).sum::<u32>().to_le_bytes()
}

/// What to tell hound.
pub fn spec(format: Format) -> WavSpec {
    WavSpec {
        channels: format.channels() as u16,
        sample_rate: format.rate,
        bits_per_sample: 32,
        sample_format: SampleFormat::Float,
    }
}

/// Corrects the header in `file`, and returns to its end. hound names the first few speakers
/// whatever the layout, which would put mono on the left.
pub fn name_speakers(mut file: impl Write + Seek, layout: Layout) -> io::Result<()> {
    file.seek(SeekFrom::Start(MASK_OFFSET as u64))?;
    file.write_all(&speaker_mask(layout))?;
    file.seek(SeekFrom::End(0)).map(drop)
}
