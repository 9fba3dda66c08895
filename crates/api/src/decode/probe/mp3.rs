//! MP3 and MP2: runs of frames between tags and stray bytes. They have no signature, so they are
//! tried last.

use super::{Segment, after_id3, check_loss};
use crate::decode::{
    DecodeError,
    bytes::{Bytes, Parts},
    packets::{Container, Demuxer, Packets, frames_of},
};
use std::{ops::Range, sync::Arc};
use symphonia::core::io::ReadBytes;

/// How far into a file its first frame is looked for.
const MOST_LEADING: u64 = 1 << 20;
/// So many frames end to end are more than chance would arrange.
const SURE: u64 = 8;

/// Frames of one rate that lie end to end.
#[derive(Clone)]
struct Run {
    range: Range<u64>,
    /// The version, layer and rate from the frames' headers.
    kind: Option<[u8; 2]>,
    count: u64,
    frame_length: u64,
    has_stereo: bool,
    /// The encoder's delay and the true length, from a Xing or VBRI frame just before.
    delay: u64,
    stated: Option<u64>,
}

impl Run {
    /// The first within a range. The library also finds false frames among stray bytes, so its
    /// packets count only while each is the very next thing in the file.
    fn first(bytes: &Bytes, within: Range<u64>) -> Result<Option<Self>, DecodeError> {
        let parts = Parts::of(Vec::new(), within.clone());
        let open = || Demuxer::open(Container::Mp3, bytes, &parts, false);
        let (Ok(located), Ok(mut demuxer)) = (open(), open()) else { return Ok(None) };
        let (start, track) = (within.start + located.0.into_inner().pos(), &demuxer.0.tracks()[0]);
        let (delay, stated) = (track.delay.unwrap_or(0).into(), track.num_frames);
        let (kind, count, frame_length, has_stereo) = Default::default();
        let mut run =
            Self { range: start..start, kind, count, frame_length, has_stereo, delay, stated };
        while let Some(packet) = demuxer.next()? {
            let (frame, kind) = (&packet.data[..], [packet.data[1] & 0x1e, packet.data[2] & 0x0c]);
            let is_layer_1 = kind[0] & 6 == 6;
            if is_layer_1
                || *run.kind.get_or_insert(kind) != kind
                || bytes.up_to(run.range.end, frame.len())? != frame
            {
                break;
            }
            run.range.end += frame.len() as u64;
            (run.count, run.frame_length) = (run.count + 1, frames_of(&packet));
            run.has_stereo |= frame[3] >> 6 != 3;
        }
        Ok(Some(run))
    }

    /// The frames of sound that `gap` bytes after this run stood for. Overwritten frames leave a
    /// gap of whole frames; stray bytes are of any size, but few.
    fn lost_in(&self, gap: u64) -> u64 {
        let size = (self.range.end - self.range.start) as f64 / self.count as f64;
        let count = (gap as f64 / size).round();
        let is_whole = (gap as f64 - count * size).abs() <= 1.0 + count / self.count as f64;
        if is_whole || count > 40.0 { count as u64 * self.frame_length } else { 0 }
    }
}

pub(super) fn probe(bytes: &Bytes, within: Range<u64>) -> Result<Vec<Segment>, DecodeError> {
    // The runs of each segment, and what was lost between them.
    let mut groups: Vec<(Vec<Run>, u64)> = Vec::new();
    let mut at = within.start;
    while !groups.is_empty() || at < within.start + MOST_LEADING {
        let Some(run) = Run::first(bytes, after_id3(bytes, at)?..within.end)? else { break };
        let previous =
            groups.last_mut().map(|(runs, lost)| (runs[runs.len() - 1].clone(), runs, lost));
        let is_alike = previous.as_ref().is_some_and(|(last, ..)| last.kind == run.kind);
        let is_expected = is_alike || run.stated.is_some() || run.range.start == within.start;
        let least = if run.stated.is_some() || run.range == within { 1 } else { 2 };
        if run.count < if is_expected { least } else { SURE } {
            at = run.range.start + 1;
            continue;
        }
        at = run.range.end;
        match previous {
            Some((last, runs, lost)) if is_alike && run.stated.is_none() => {
                let gap = last.range.end..run.range.start;
                if !matches!(&bytes.up_to(gap.start, 3)?[..], b"ID3" | b"TAG" | b"APE") {
                    *lost += last.lost_in(gap.end - gap.start);
                }
                runs.push(run);
            }
            _ => groups.push((vec![run], 0)),
        }
    }
    if groups.is_empty() {
        return Err(match bytes.up_to(within.start, 2)?[..] {
            [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb] => {
                DecodeError::damaged("it is cut short, or is MP3 of a free bit rate")
            }
            _ => DecodeError::foreign("its format is unknown, so it"),
        });
    }
    groups.iter().map(|(runs, lost)| segment(bytes, runs, *lost)).collect()
}

fn segment(bytes: &Bytes, runs: &[Run], lost: u64) -> Result<Segment, DecodeError> {
    let mut parts = Parts::default();
    runs.iter().for_each(|run| parts.push_range(run.range.clone()));
    let (mut segment, _) = Packets::scan(Container::Mp3, bytes, Arc::new(parts), |_| {})?;
    segment.channels = if runs.iter().any(|run| run.has_stereo) { 2 } else { 1 };
    let (Run { delay, stated, frame_length, .. }, found) = (runs[0].clone(), segment.frames.end);
    let end = stated.map(|frames| delay + frames);
    check_loss(end.map_or(lost, |end| end.saturating_sub(found)), segment.rate, frame_length)?;
    // More than padding after the stated end is sound that was added later.
    segment.frames =
        delay..end.filter(|&end| found < end + 4096).map_or(found, |end| end.min(found));
    Ok(segment)
}
