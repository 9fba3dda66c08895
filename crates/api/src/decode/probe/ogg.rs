//! Ogg (RFC 3533). The library reads one stream well, but cannot seek in a chain of them, and does
//! not tell of pages that it skips. So the pages are sorted into streams first.

use super::{Segment, check_loss};
use crate::decode::{
    DecodeError,
    bytes::{Bytes, Parts, little_endian},
    codec::codebooks::{SETUP, check_codebooks},
    packets::{Container, Packets, frames_of},
};
use std::{collections::HashSet, sync::Arc};
use symphonia::core::{checksum::Crc32, io::Monitor};

const HEADER: usize = 27;
const CONTINUED: u8 = 1;
const FIRST: u8 = 2;
const LAST: u8 = 4;
const CODECS: [&[u8]; 3] = [b"\x01vorbis", b"OpusHead", b"\x7fFLAC"];

/// As much of a page as the file holds.
struct Page(Vec<u8>);

impl Page {
    fn at(bytes: &Bytes, at: u64) -> Result<Option<Self>, DecodeError> {
        let head = Self(bytes.up_to(at, HEADER + 255)?);
        if !head.0.starts_with(b"OggS") || head.0.len() < HEADER || head.0.len() < head.body() {
            return Ok(None);
        }
        Ok(Some(Self(bytes.up_to(at, head.size())?)))
    }

    fn body(&self) -> usize {
        HEADER + usize::from(self.0[26])
    }

    fn size(&self) -> usize {
        self.0[HEADER..self.body()].iter().fold(self.body(), |sum, &size| sum + usize::from(size))
    }

    fn has(&self, flag: u8) -> bool {
        self.0[5] & flag != 0
    }

    /// The count of frames at its end. It is -1 if no packet ends here.
    fn granule(&self) -> i64 {
        little_endian(&self.0[6..14]).cast_signed()
    }

    fn checksum(&self) -> [u8; 4] {
        let mut crc = Crc32::new(0);
        [&self.0[..22], &[0; 4], &self.0[26..]].iter().for_each(|it| crc.process_buf_bytes(it));
        crc.crc().to_le_bytes()
    }

    fn is_intact(&self) -> bool {
        self.0[22..26] == self.checksum()
    }

    /// A sound page of those segments of a cut one that are whole.
    fn mended(mut self) -> Self {
        while self.0[26] > 0 && self.size() > self.0.len() {
            self.0.remove(self.body() - 1);
            self.0[26] -= 1;
        }
        self.0.truncate(self.size());
        let checksum = self.checksum();
        self.0[22..26].copy_from_slice(&checksum);
        self
    }
}

/// One link of a chain: the pages of its first stream of sound.
#[derive(Default)]
struct Link {
    parts: Parts,
    serial: u64,
    is_opus: bool,
    /// Of its latest page.
    number: u64,
    end: u64,
    is_ended: bool,
    /// Whether its count of frames is less than the one before, and so is wrong.
    is_count_wrong: bool,
    /// The latest count.
    granule: i64,
    is_damaged: bool,
    /// Whether sound was lost before the first count of frames, which then cannot place the start.
    is_start_lost: bool,
    /// As much as has come of a Vorbis setup header.
    setup: Vec<u8>,
}

/// Where Ogg begins, if it does so at `start` or after a few stray bytes.
pub(super) fn first_page(bytes: &Bytes, start: u64) -> Result<Option<u64>, DecodeError> {
    let Some(at) = bytes.find(b"OggS", start..start + 4096)? else { return Ok(None) };
    Ok((at == start || Page::at(bytes, at)?.is_some_and(|page| page.is_intact())).then_some(at))
}

pub(super) fn probe(bytes: &Bytes, mut at: u64) -> Result<Vec<Segment>, DecodeError> {
    let (mut links, mut serials, mut is_chosen) = (Vec::<Link>::new(), HashSet::new(), false);
    while let Some(start) = bytes.find(b"OggS", at..bytes.len)? {
        let Some(page) = Page::at(bytes, start)?.filter(Page::is_intact) else {
            at = start + 1;
            continue;
        };
        at = start + page.0.len() as u64;
        let (serial, number) = (little_endian(&page.0[14..18]), little_endian(&page.0[18..22]));
        // All of a link's streams begin before any goes on. ffmpeg stores cover art as video.
        let codec = CODECS.iter().position(|name| page.0[page.body()..].starts_with(name));
        if page.has(FIRST) {
            serials.insert(serial);
            if is_chosen || codec.is_none() {
                continue;
            }
            links.push(Link { serial, number, is_opus: codec == Some(1), ..Link::default() });
        } else if !serials.contains(&serial) {
            return Err(DecodeError::damaged(format!("a stream has no header, at byte {start}")));
        }
        is_chosen = page.has(FIRST);
        let Some(link) = links.last_mut().filter(|link| link.serial == serial) else { continue };
        // A recorded broadcast jumps from its headers to wherever it had got to.
        if number > link.number + 1 && (link.granule > 0 || start > link.end) {
            link.note_damage();
        }
        link.check_setup(&page)?;
        link.parts.push_range(start..at);
        (link.number, link.end, link.is_ended) = (number, at, page.has(LAST));
        link.is_count_wrong = page.granule() < link.granule.max(1);
        link.granule = if page.granule() < 0 { link.granule } else { page.granule() };
    }
    if serials.is_empty() {
        return Err(DecodeError::cut_short());
    } else if links.is_empty() {
        return Err(DecodeError::foreign("Ogg without Vorbis, Opus or FLAC sound, such as Speex,"));
    }
    links.into_iter().filter_map(|link| link.segment(bytes).transpose()).collect()
}

impl Link {
    fn note_damage(&mut self) {
        self.is_damaged = true;
        self.is_start_lost |= self.granule <= 0;
    }

    /// Checks a Vorbis setup header that ends on this page, which the library must not see first.
    fn check_setup(&mut self, page: &Page) -> Result<(), DecodeError> {
        let mut body = &page.0[page.body()..];
        if !page.has(CONTINUED) {
            self.setup.clear();
        }
        for &size in &page.0[HEADER..page.body()] {
            let Some(part) = body.split_off(..usize::from(size)) else { break };
            if !self.setup.is_empty() || part.starts_with(SETUP) {
                self.setup.extend(part);
            }
            if size < 255 {
                check_codebooks(&std::mem::take(&mut self.setup))?;
            }
        }
        Ok(())
    }

    fn segment(mut self, bytes: &Bytes) -> Result<Option<Segment>, DecodeError> {
        // An end flag may be missing, but a page that is broken off must have been the last.
        let next = bytes.up_to(self.end, 4)?;
        if !self.is_ended && !next.is_empty() && b"OggS".starts_with(&next) {
            match Page::at(bytes, self.end)? {
                Some(page) if page.is_intact() => {}
                Some(page) if page.has(LAST) => {
                    self.note_damage();
                    self.granule = page.granule();
                    if page.size() > page.0.len() {
                        let page = page.mended();
                        self.check_setup(&page)?;
                        self.parts.push_own(page.0);
                    }
                }
                _ => return Err(DecodeError::cut_short()),
            }
        }
        // The first packet's timestamp and delay, and the length and padding of the last three.
        let (mut first, mut last, mut longest) = (None, [(0, 0); 3], 0);
        let scanned = Packets::scan(Container::Ogg, bytes, Arc::new(self.parts), |packet| {
            first.get_or_insert((packet.pts.get(), packet.trim_start.get()));
            last = [last[1], last[2], (frames_of(packet), packet.trim_end.get())];
            longest = frames_of(packet).max(longest);
        });
        let (mut segment, demuxer) = match scanned {
            Err(_) if self.is_ended && self.granule == 0 && first.is_none() => return Ok(None),
            other => other?,
        };
        let ((time, silent), found) = (first.unwrap_or_default(), segment.frames.end);
        let origin = time.saturating_add_unsigned(silent);
        if self.is_damaged {
            let stated = self.granule.saturating_sub(if self.is_start_lost { 0 } else { origin });
            let lost = (stated.max(0) as u64).saturating_sub(found - silent);
            check_loss(lost, segment.rate, longest)?;
        }
        // Counts of frames may cut a little off each end. One that cuts off more is wrong.
        let early = Some(origin.min(0).unsigned_abs()).filter(|&early| early <= 2 * longest);
        let delay = match demuxer.0.tracks()[0].delay {
            Some(pre_skip) if self.is_opus => pre_skip.into(),
            _ => silent + early.unwrap_or(0),
        };
        let padding = match last {
            [(_, 0), (_, before), (_, padding)] if !self.is_count_wrong => before + padding,
            _ => 0,
        };
        segment.frames = delay..found - padding;
        Ok(Some(segment))
    }
}
