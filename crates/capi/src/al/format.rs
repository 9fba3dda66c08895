//! What each buffer format token means.

use aloud::{
    Encoding, Layout,
    raw::{ChannelOrder, Scaling},
};

use crate::{
    error::{Result, unknown},
    tokens::*,
    values::Choices,
};

/// AL and ALC have the same numbers for these two.
pub(crate) const CHANNEL_ORDERS: Choices<ChannelOrder> = Choices(
    "an ambisonic layout",
    &[(AL_FUMA_SOFT, ChannelOrder::FuMa), (AL_ACN_SOFT, ChannelOrder::Acn)],
);
pub(crate) const SCALINGS: Choices<Scaling> = Choices(
    "an ambisonic scaling",
    &[(AL_FUMA_SOFT, Scaling::FuMa), (AL_SN3D_SOFT, Scaling::Sn3d), (AL_N3D_SOFT, Scaling::N3d)],
);

/// A first-order ambisonic `layout` at another order, from 1 to 3.
pub(crate) fn at_order(layout: Layout, order: u8) -> Layout {
    use Layout::*;
    match layout {
        Ambisonic1 => [Ambisonic1, Ambisonic2, Ambisonic3][usize::from(order) - 1],
        Horizontal1 => [Horizontal1, Horizontal2, Horizontal3][usize::from(order) - 1],
        other => other,
    }
}

/// The layout and encoding of `format`. An `alignment` of 0 takes the format's usual block.
pub(crate) fn meaning(format: i32, alignment: u32) -> Result<(Layout, Encoding)> {
    use {Encoding::*, Layout::*};
    let frames_or = |usual| if alignment == 0 { usual } else { alignment };
    let (ima4, msadpcm) =
        (Ima4 { block_frames: frames_or(65) }, MsAdpcm { block_frames: frames_or(64) });
    Ok(match format {
        AL_FORMAT_MONO8 => (Mono, U8),
        AL_FORMAT_MONO16 => (Mono, I16),
        AL_FORMAT_MONO_FLOAT32 => (Mono, F32),
        AL_FORMAT_MONO_DOUBLE_EXT => (Mono, F64),
        AL_FORMAT_MONO_MULAW_EXT => (Mono, MuLaw),
        AL_FORMAT_MONO_ALAW_EXT => (Mono, ALaw),
        AL_FORMAT_MONO_IMA4 => (Mono, ima4),
        AL_FORMAT_MONO_MSADPCM_SOFT => (Mono, msadpcm),
        AL_FORMAT_STEREO8 => (Stereo, U8),
        AL_FORMAT_STEREO16 => (Stereo, I16),
        AL_FORMAT_STEREO_FLOAT32 => (Stereo, F32),
        AL_FORMAT_STEREO_DOUBLE_EXT => (Stereo, F64),
        AL_FORMAT_STEREO_MULAW_EXT => (Stereo, MuLaw),
        AL_FORMAT_STEREO_ALAW_EXT => (Stereo, ALaw),
        AL_FORMAT_STEREO_IMA4 => (Stereo, ima4),
        AL_FORMAT_STEREO_MSADPCM_SOFT => (Stereo, msadpcm),
        AL_FORMAT_QUAD8 | AL_FORMAT_QUAD8_LOKI => (Quad, U8),
        AL_FORMAT_QUAD16 | AL_FORMAT_QUAD16_LOKI => (Quad, I16),
        AL_FORMAT_QUAD32 => (Quad, F32),
        AL_FORMAT_QUAD_MULAW => (Quad, MuLaw),
        AL_FORMAT_REAR8 => (Rear, U8),
        AL_FORMAT_REAR16 => (Rear, I16),
        AL_FORMAT_REAR32 => (Rear, F32),
        AL_FORMAT_REAR_MULAW => (Rear, MuLaw),
        AL_FORMAT_51CHN8 => (Surround51, U8),
        AL_FORMAT_51CHN16 => (Surround51, I16),
        AL_FORMAT_51CHN32 => (Surround51, F32),
        AL_FORMAT_51CHN_MULAW => (Surround51, MuLaw),
        AL_FORMAT_61CHN8 => (Surround61, U8),
        AL_FORMAT_61CHN16 => (Surround61, I16),
        AL_FORMAT_61CHN32 => (Surround61, F32),
        AL_FORMAT_61CHN_MULAW => (Surround61, MuLaw),
        AL_FORMAT_71CHN8 => (Surround71, U8),
        AL_FORMAT_71CHN16 => (Surround71, I16),
        AL_FORMAT_71CHN32 => (Surround71, F32),
        AL_FORMAT_71CHN_MULAW => (Surround71, MuLaw),
        AL_FORMAT_BFORMAT2D_8 => (Horizontal1, U8),
        AL_FORMAT_BFORMAT2D_16 => (Horizontal1, I16),
        AL_FORMAT_BFORMAT2D_FLOAT32 => (Horizontal1, F32),
        AL_FORMAT_BFORMAT2D_MULAW => (Horizontal1, MuLaw),
        AL_FORMAT_BFORMAT3D_8 => (Ambisonic1, U8),
        AL_FORMAT_BFORMAT3D_16 => (Ambisonic1, I16),
        AL_FORMAT_BFORMAT3D_FLOAT32 => (Ambisonic1, F32),
        AL_FORMAT_BFORMAT3D_MULAW => (Ambisonic1, MuLaw),
        AL_FORMAT_UHJ2CHN8_SOFT => (Uhj2, U8),
        AL_FORMAT_UHJ2CHN16_SOFT => (Uhj2, I16),
        AL_FORMAT_UHJ2CHN_FLOAT32_SOFT => (Uhj2, F32),
        AL_FORMAT_UHJ2CHN_MULAW_SOFT => (Uhj2, MuLaw),
        AL_FORMAT_UHJ2CHN_ALAW_SOFT => (Uhj2, ALaw),
        AL_FORMAT_UHJ2CHN_IMA4_SOFT => (Uhj2, ima4),
        AL_FORMAT_UHJ2CHN_MSADPCM_SOFT => (Uhj2, msadpcm),
        AL_FORMAT_UHJ3CHN8_SOFT => (Uhj3, U8),
        AL_FORMAT_UHJ3CHN16_SOFT => (Uhj3, I16),
        AL_FORMAT_UHJ3CHN_FLOAT32_SOFT => (Uhj3, F32),
        AL_FORMAT_UHJ3CHN_MULAW_SOFT => (Uhj3, MuLaw),
        AL_FORMAT_UHJ3CHN_ALAW_SOFT => (Uhj3, ALaw),
        AL_FORMAT_UHJ4CHN8_SOFT => (Uhj4, U8),
        AL_FORMAT_UHJ4CHN16_SOFT => (Uhj4, I16),
        AL_FORMAT_UHJ4CHN_FLOAT32_SOFT => (Uhj4, F32),
        AL_FORMAT_UHJ4CHN_MULAW_SOFT => (Uhj4, MuLaw),
        AL_FORMAT_UHJ4CHN_ALAW_SOFT => (Uhj4, ALaw),
        _ => return unknown(AL_INVALID_ENUM, "a format", format),
    })
}
