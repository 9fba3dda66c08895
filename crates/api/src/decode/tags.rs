//! What a file's tags say of its speakers and its loop.

use std::ops::Range;
use symphonia::core::meta::MetadataRevision;

#[derive(Default)]
pub(super) struct Tags {
    /// As in WAV, or 0.
    pub(super) speaker_mask: u32,
    /// In frames. It may reach past the end.
    pub(super) loop_points: Option<Range<u64>>,
}

impl Tags {
    /// Reads the Vorbis comments of Ogg and FLAC.
    pub(super) fn from_comments(comments: &MetadataRevision, rate: u32) -> Self {
        let text = |name: &str| {
            // Doom ports write LOOP_START for LOOPSTART.
            let mut tags = comments.media.tags.iter().map(|tag| &tag.raw);
            let tag =
                tags.find(|tag| tag.key.replace(['_', '-'], "").eq_ignore_ascii_case(name))?;
            Some(tag.value.to_string().trim().to_ascii_lowercase())
        };
        let frames = |name| frames(&text(name)?, rate).filter(|&n| n > 0 || name == "LOOPSTART");
        let (start, length) = (frames("LOOPSTART"), frames("LOOPLENGTH"));
        let end = length.map(|it| it.saturating_add(start.unwrap_or(0))).or(frames("LOOPEND"));
        let mask = text("WAVEFORMATEXTENSIBLECHANNELMASK")
            .and_then(|mask| u32::from_str_radix(mask.strip_prefix("0x")?, 16).ok());
        Self {
            speaker_mask: mask.unwrap_or(0),
            loop_points: start.or(end).map(|_| start.unwrap_or(0)..end.unwrap_or(u64::MAX)),
        }
    }
}

/// A whole number counts frames. With a `:` or a `.` it is a time, such as `1:02.5`.
fn frames(text: &str, rate: u32) -> Option<u64> {
    text.parse().ok().or_else(|| {
        let add = |seconds: f64, part: &str| Some(60.0 * seconds + part.parse::<f64>().ok()?);
        let seconds = text.split(':').try_fold(0.0, add).filter(|&seconds| seconds >= 0.0)?;
        Some((seconds * f64::from(rate)).round() as u64)
    })
}
