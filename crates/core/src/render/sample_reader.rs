//! A source's queue, loop or callback, seen as one endless run of frames.

use std::ops::Range;

use aloud_dsp::{BLOCK, FRAC_BITS, Input, MAX_REACH, MAX_STEP, Read, Resampler, reach};

use super::observer::ObserverSlot;
use crate::model::{
    buffer::{CallbackRing, Pass, Writable},
    source::{Playback, Position},
};

/// A read position, and the speed at which it moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub frame: i64,
    pub frac: u64,
    pub step: u64,
}

impl Cursor {
    pub fn at(Position { frame, fraction }: Position) -> Self {
        Self { frame, frac: u64::from(fraction) >> (32 - FRAC_BITS), step: 1 << FRAC_BITS }
    }

    #[inline]
    pub fn position(self) -> Position {
        Position { frame: self.frame, fraction: (self.frac << (32 - FRAC_BITS)) as u32 }
    }

    /// Where the cursor is `frames` of output later.
    #[inline]
    pub fn after(self, frames: usize) -> Self {
        let total = self.frac + frames as u64 * self.step;
        let frame = self.frame + (total >> FRAC_BITS) as i64;
        Self { frame, frac: total & ((1 << FRAC_BITS) - 1), step: self.step }
    }

    /// How many of `frames` output frames start before `end`.
    #[inline]
    pub fn frames_before(self, end: i64, frames: usize) -> usize {
        match end {
            _ if self.after(frames).frame < end => frames,
            _ if self.frame >= end => 0,
            _ => ((((end - self.frame) as u64) << FRAC_BITS) - self.frac).div_ceil(self.step) as _,
        }
    }
}

/// The frames that repeat, if any do. Past their end a reader goes on with copies of them.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Loop(pub Range<i64>);

impl Loop {
    #[inline]
    pub fn repeats(&self) -> bool {
        !self.0.is_empty()
    }

    /// `end`, or the end of the loop if that comes first.
    #[inline]
    pub fn cut(&self, end: i64) -> i64 {
        if self.repeats() { end.min(self.0.end) } else { end }
    }

    /// The real frame that a frame of the reader is a copy of.
    #[inline]
    pub fn wrap(&self, frame: i64) -> i64 {
        let Range { start, end } = self.0;
        if frame >= end && self.repeats() { start + (frame - start) % (end - start) } else { frame }
    }

    /// An earlier frame of the reader that sounds the same, what the resampler sees behind it
    /// included.
    #[inline]
    pub fn fold(&self, frame: i64) -> i64 {
        let history = MAX_REACH.before as i64;
        self.wrap(frame - history) + history
    }
}

const WINDOW: usize =
    MAX_REACH.before + BLOCK * (MAX_STEP >> FRAC_BITS) as usize + 1 + MAX_REACH.after;

/// Where the samples of a read are joined if it crosses a seam: the edge of a buffer or a loop.
/// Those of a writable sound are always copied here.
pub(super) struct SeamBuffer {
    i16: Box<[i16]>,
    f32: Box<[f32]>,
    pub pass: Pass,
}

impl SeamBuffer {
    pub fn new() -> Self {
        Self { i16: vec![0; WINDOW].into(), f32: vec![0.0; WINDOW].into(), pass: Pass::default() }
    }

    #[inline]
    fn put(&mut self, at: usize, input: Input) {
        match input {
            Input::I16(samples) => self.i16[at..][..samples.len()].copy_from_slice(samples),
            Input::F32(samples) => self.f32[at..][..samples.len()].copy_from_slice(samples),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SampleReader<'a> {
    pub playback: &'a Playback,
    pub repeat: &'a Loop,
    pub ring: Option<&'a CallbackRing>,
}

enum Piece<'a> {
    Sound(Input<'a>),
    Writable(&'a Writable, Range<usize>),
    Silence(usize),
}

fn length(input: Input) -> usize {
    match input {
        Input::I16(samples) => samples.len(),
        Input::F32(samples) => samples.len(),
    }
}

impl<'a> SampleReader<'a> {
    /// The first frame that has no data, if there is one yet.
    #[inline]
    pub fn end(&self) -> Option<i64> {
        match self.ring {
            Some(ring) => ring.end(),
            None => (!self.repeat.repeats()).then_some(self.playback.queue.frames.end),
        }
    }

    /// What a kernel needs to make `frames` of one channel.
    #[inline]
    pub fn read<'b>(
        &self,
        channel: usize,
        (cursor, resampler): (Cursor, Resampler),
        frames: usize,
        seam_buffer: &'b mut SeamBuffer,
        observer: &mut ObserverSlot,
    ) -> Read<'b>
    where
        'a: 'b,
    {
        let reach = reach(resampler, cursor.step);
        let from = cursor.frame - reach.before as i64;
        let count = (cursor.after(frames - 1).frame - from) as usize + 1 + reach.after;
        let input = match self.piece(channel, from, count) {
            Piece::Sound(input) if length(input) == count => input,
            first => self.join(first, channel, from, count, seam_buffer, observer),
        };
        Read {
            input,
            resampler,
            frac: cursor.frac,
            step: cursor.step,
            prefetch: Default::default(),
        }
    }

    /// The samples that the next `frames` will read, as far as they are contiguous.
    #[inline]
    pub fn next_input(&self, cursor: Cursor, frames: usize) -> Option<Input<'a>> {
        let count = (cursor.after(frames).frame - cursor.frame) as usize + 64;
        match self.piece(0, cursor.frame, count) {
            Piece::Sound(input) => Some(input),
            Piece::Writable(..) | Piece::Silence(_) => None,
        }
    }

    /// The longest unbroken run from `frame` on, up to `most` frames.
    #[inline(always)]
    fn piece(&self, channel: usize, frame: i64, most: usize) -> Piece<'a> {
        let up_to = |frames: i64| frames.min(most as i64) as usize;
        if frame < self.playback.floor {
            return Piece::Silence(up_to(self.playback.floor - frame));
        }
        if let Some(ring) = self.ring {
            return ring.piece(channel, frame, most).map_or(Piece::Silence(most), Piece::Sound);
        }
        let frame = self.repeat.wrap(frame);
        let Some(entry) = self.playback.queue.entry_at(frame) else { return Piece::Silence(most) };
        match &entry.samples {
            Some(samples) if entry.frames.start <= frame => {
                let at = (frame - entry.frames.start) as usize;
                let count = up_to(self.repeat.cut(entry.frames.end) - frame);
                match samples.writable() {
                    None => Piece::Sound(samples.channel(channel, at..at + count)),
                    Some(writable) => Piece::Writable(writable, at..at + count),
                }
            }
            _ => Piece::Silence(up_to(entry.frames.start - frame)),
        }
    }

    fn join<'b>(
        &self,
        mut piece: Piece<'a>,
        channel: usize,
        from: i64,
        count: usize,
        to: &'b mut SeamBuffer,
        observer: &mut ObserverSlot,
    ) -> Input<'b> {
        let float = self.playback.queue.spec.is_some_and(|spec| spec.encoding.is_float());
        let mut at = 0;
        loop {
            let (frames, is_copied) = match piece {
                Piece::Sound(input) => {
                    to.put(at, input);
                    (length(input), true)
                }
                Piece::Writable(sound, frames) => {
                    let report = |frame, bytes: &[u8]| observer.report_change(sound, frame, bytes);
                    let (count, pass) = (frames.len(), to.pass);
                    (
                        count,
                        sound.read((channel, frames), pass, report, |it| to.put(at, it)).is_some(),
                    )
                }
                Piece::Silence(frames) => (frames, false),
            };
            match (is_copied, float) {
                (true, _) => {}
                (false, true) => to.f32[at..at + frames].fill(0.0),
                (false, false) => to.i16[at..at + frames].fill(0),
            }
            at += frames;
            if at >= count {
                break;
            }
            piece = self.piece(channel, from + at as i64, count - at);
        }
        if float { Input::F32(&to.f32[..count]) } else { Input::I16(&to.i16[..count]) }
    }
}
