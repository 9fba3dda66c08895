//! Writes the engine's floats in the sample type that a program asked for.

use dasp::{Sample, sample::FromSample};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SampleType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

/// Samples converted at a time: whole frames of any layout.
const CHUNK: usize = 2 * 7 * 9 * 16;

impl SampleType {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
        }
    }

    /// Fills `out` with what `source` writes, in whole frames and without allocating.
    pub fn fill(self, out: &mut [u8], mut source: impl FnMut(&mut [f32])) {
        if let (Self::F32, Ok(floats)) = (self, bytemuck::try_cast_slice_mut(out)) {
            return source(floats);
        }
        let mut floats = [0.0; CHUNK];
        for bytes in out.chunks_mut(CHUNK * self.size()) {
            let floats = &mut floats[..bytes.len() / self.size()];
            source(floats);
            match self {
                Self::I8 => convert(floats, bytes, i8::to_ne_bytes),
                Self::U8 => convert(floats, bytes, u8::to_ne_bytes),
                Self::I16 => convert(floats, bytes, i16::to_ne_bytes),
                Self::U16 => convert(floats, bytes, u16::to_ne_bytes),
                Self::I32 => convert(floats, bytes, i32::to_ne_bytes),
                Self::U32 => convert(floats, bytes, u32::to_ne_bytes),
                Self::F32 => convert(floats, bytes, f32::to_ne_bytes),
            }
        }
    }
}

/// Integers saturate beyond full scale. dasp truncates, which would turn quiet sounds down, so
/// narrow types are rounded first.
fn convert<S: FromSample<f32>, const N: usize>(
    floats: &[f32],
    out: &mut [u8],
    to_bytes: impl Fn(S) -> [u8; N],
) {
    let half_step = if N < 4 { 0.5f32.powi(8 * N as i32) } else { 0.0 };
    for (bytes, float) in out.as_chunks_mut().0.iter_mut().zip(floats) {
        *bytes = to_bytes((float + half_step.copysign(*float)).to_sample());
    }
}
