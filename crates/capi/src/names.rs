//! Everything that a program can look up by name: extensions, functions and tokens.

use crate::{config::config, *};

pub const AL_EXTENSION_NAMES: &[&str] = &[
    "AL_EXT_ALAW",
    "AL_EXT_attenuation_table",
    "AL_EXT_BFORMAT",
    "AL_EXT_debug",
    "AL_EXT_direct_context",
    "AL_EXT_DOUBLE",
    "AL_EXT_EXPONENT_DISTANCE",
    "AL_EXT_FLOAT32",
    "AL_EXT_IMA4",
    "AL_EXT_LINEAR_DISTANCE",
    "AL_EXT_MCFORMATS",
    "AL_EXT_MULAW",
    "AL_EXT_MULAW_BFORMAT",
    "AL_EXT_MULAW_MCFORMATS",
    "AL_EXT_OFFSET",
    "AL_EXT_source_distance_model",
    "AL_EXT_SOURCE_RADIUS",
    "AL_EXT_STATIC_BUFFER",
    "AL_EXT_STEREO_ANGLES",
    "AL_LOKI_quadriphonic",
    "AL_SOFT_bformat_ex",
    "AL_SOFT_bformat_hoa",
    "AL_SOFT_block_alignment",
    "AL_SOFT_buffer_length_query",
    "AL_SOFT_buffer_sub_data",
    "AL_SOFT_callback_buffer",
    "AL_SOFT_deferred_updates",
    "AL_SOFT_direct_channels",
    "AL_SOFT_direct_channels_remix",
    "AL_SOFT_effect_target",
    "AL_SOFT_events",
    "AL_SOFT_gain_clamp_ex",
    "AL_SOFTX_hold_on_disconnect",
    "AL_SOFT_loop_points",
    "AL_SOFTX_map_buffer",
    "AL_SOFT_MSADPCM",
    "AL_SOFT_source_latency",
    "AL_SOFT_source_length",
    "AL_SOFT_source_resampler",
    "AL_SOFT_source_spatialize",
    "AL_SOFT_source_start_delay",
    "AL_SOFT_UHJ",
    "AL_SOFT_UHJ_ex",
    "AL_SOFTX_convolution_effect",
    "AL_SOFTX_source_panning",
];

pub const ALC_EXTENSION_NAMES: &[&str] = &[
    "ALC_ENUMERATE_ALL_EXT",
    "ALC_ENUMERATION_EXT",
    "ALC_EXT_CAPTURE",
    "ALC_EXT_debug",
    "ALC_EXT_DEDICATED",
    "ALC_EXT_direct_context",
    "ALC_EXT_disconnect",
    "ALC_EXT_EFX",
    "ALC_EXT_thread_local_context",
    "ALC_SOFT_device_clock",
    "ALC_SOFT_HRTF",
    "ALC_SOFT_loopback",
    "ALC_SOFT_loopback_bformat",
    "ALC_SOFT_output_limiter",
    "ALC_SOFT_output_mode",
    "ALC_SOFT_pause_device",
    "ALC_SOFT_reopen_device",
    "ALC_SOFT_system_events",
];

/// `AL_VERSION`. Programs look in it for the OpenAL Soft that a library is compatible with.
pub(crate) const VERSION: &str = concat!("1.1 aloud ", env!("CARGO_PKG_VERSION"), " ALSOFT 1.25.2");

/// Whether a section of the tables is part of OpenAL, or an extension that aloud has.
pub(crate) fn is_offered(section: &str) -> bool {
    let lists = [&["AL_VERSION_1_1", "ALC_VERSION_1_1"], AL_EXTENSION_NAMES, ALC_EXTENSION_NAMES];
    lists.iter().any(|list| list.contains(&section))
}

/// The AL extensions of this process. Two use the token 0x1031, so the user chooses between them.
pub(crate) fn al_extensions() -> Vec<&'static str> {
    let left_out =
        if config().sub_data { "AL_EXT_SOURCE_RADIUS" } else { "AL_SOFT_buffer_sub_data" };
    AL_EXTENSION_NAMES.iter().copied().filter(|&name| name != left_out).collect()
}

/// Programs spell the names of extensions in any case.
pub(crate) fn has(extensions: &[&str], name: &str) -> bool {
    extensions.iter().any(|it| it.eq_ignore_ascii_case(name))
}

pub(crate) fn function(name: &str) -> Address {
    functions().find(|it| it.name == name).map(|it| it.address).unwrap_or_default()
}

pub(crate) fn token(name: &str) -> i32 {
    tokens().find(|it| it.0 == name).map_or(0, |it| it.1)
}
