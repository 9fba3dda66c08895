//! The way from one channel of a source to the buses: resampler, filters, HRTF and gains.

use aloud_dsp::{self as dsp, HrtfFilter, Isa, Ramp, Read, ShelfFilter, Upcoming};

use super::{
    CHANNELS,
    mix_buffer::{MixBuffer, Plane},
    voice::VoiceView,
};
use crate::record::Tap;

#[derive(Default)]
pub(super) struct ChannelStrip {
    pub gains: SpeakerRamps,
    pub chain: Option<Box<Chain>>,
}

/// One gain for each speaker. With HRTF the first is that of both hrtf.
pub(super) enum SpeakerRamps {
    Pair([Ramp; 2]),
    Surround(Box<[Ramp; CHANNELS]>),
}

impl Default for SpeakerRamps {
    fn default() -> Self {
        Self::Pair(Default::default())
    }
}

impl SpeakerRamps {
    /// Those of the first `speakers`.
    #[inline]
    pub fn first(&mut self, speakers: usize) -> &mut [Ramp] {
        match self {
            Self::Pair(ramps) => &mut ramps[..speakers.min(2)],
            Self::Surround(ramps) => &mut ramps[..speakers],
        }
    }
}

/// The parts of a strip that remember the signal.
pub(super) struct Chain {
    pub filter: Option<Box<ShelfFilter>>,
    pub hrtf: Option<HrtfFilter>,
    pub sends: Box<[SendStrip]>,
}

pub(super) struct SendStrip {
    /// Which of the source's sends this is.
    pub index: usize,
    pub gains: [Ramp; 2],
    pub filter: ShelfFilter,
}

impl SendStrip {
    pub fn new(index: usize) -> Self {
        Self { index, gains: Default::default(), filter: ShelfFilter::new() }
    }
}

/// What strips mix into and work in.
pub(super) struct MixScratch {
    pub isa: Isa,
    pub bus: MixBuffer<CHANNELS>,
    pub tap: Option<Box<Tap>>,
    /// A later voice's samples, for the next read to fetch from memory.
    pub upcoming: Upcoming,
    signal: Plane,
    spare: Plane,
}

impl MixScratch {
    pub fn new(isa: Isa) -> Self {
        let (bus, upcoming) = (MixBuffer::new(), Upcoming::default());
        Self { isa, bus, tap: None, upcoming, signal: Plane::SILENT, spare: Plane::SILENT }
    }

    #[inline(always)]
    pub fn with_upcoming<'a>(&mut self, read: Read<'a>) -> Read<'a> {
        Read { upcoming: std::mem::take(&mut self.upcoming), ..read }
    }
}

/// A direct_span of the buses, and how long the gain ramps have left when it starts.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub at: usize,
    pub frames: usize,
    pub remaining: u32,
}

impl Span {
    /// Adds `signal` to each of the first `gains.len()` planes of `bus` that it is heard on.
    pub fn spread(self, isa: Isa, signal: &[f32], gains: &[Ramp], bus: &mut MixBuffer<CHANNELS>) {
        if let &[left, right] = gains {
            let out = bus.pair(self.at, self.frames);
            return dsp::mix_pair(isa, signal, [left, right], self.remaining, out);
        }
        for (speaker, &gain) in gains.iter().enumerate() {
            if gain.target != 0.0 || (gain.slope != 0.0 && self.remaining > 0) {
                let out = bus.plane(speaker, self.at, self.frames);
                dsp::mix(isa, signal, gain, self.remaining, out);
            }
        }
    }
}

/// Turns a ramp with `remaining` frames left towards `target`, to arrive in `frames`.
#[inline]
pub(super) fn redirect(ramp: &mut Ramp, remaining: u32, target: f32, frames: u32) {
    let now = ramp.target + ramp.slope * remaining as f32;
    *ramp = Ramp { target, slope: if frames == 0 { 0.0 } else { (now - target) / frames as f32 } };
}

impl ChannelStrip {
    /// Every gain, those of the sends last.
    #[inline]
    pub fn ramps(&mut self, speakers: usize) -> impl Iterator<Item = &mut Ramp> {
        let sends = self.chain.iter_mut().flat_map(|chain| &mut chain.sends);
        self.gains.first(speakers).iter_mut().chain(sends.flat_map(|send| &mut send.gains))
    }

    /// Mixes what `read` gives, or lets the chain ring out on silence.
    #[inline]
    pub fn mix(
        &mut self,
        read: Option<Read>,
        span: Span,
        view: &VoiceView,
        scratch: &mut MixScratch,
    ) {
        let read = read.map(|read| scratch.with_upcoming(read));
        match (read, &self.chain, &self.gains) {
            (Some(read), None, &SpeakerRamps::Pair(gains)) if view.speakers == 2 => {
                let out = scratch.bus.pair(span.at, span.frames);
                dsp::resample_mix(scratch.isa, read, gains, span.remaining, out);
            }
            (None, None, _) => {}
            _ => self.mix_in_stages(read, span, view, scratch),
        }
    }

    fn mix_in_stages(
        &mut self,
        read: Option<Read>,
        span: Span,
        view: &VoiceView,
        scratch: &mut MixScratch,
    ) {
        let Span { at, frames, remaining } = span;
        let (isa, signal) = (scratch.isa, &mut scratch.signal.0[..frames]);
        match read {
            Some(read) => dsp::resample(isa, read, signal),
            None => signal.fill(0.0),
        }
        if let Some(chain) = &mut self.chain {
            for send in &mut chain.sends {
                let Some(mut room) = view.room(send.index).and_then(|(_, it)| it.borrow()) else {
                    continue;
                };
                let mut wet = &*signal;
                if !send.filter.is_transparent() {
                    let spare = &mut scratch.spare.0[..frames];
                    spare.copy_from_slice(signal);
                    send.filter.process(isa, spare);
                    wet = spare;
                }
                dsp::mix_pair(isa, wet, send.gains, remaining, room.input.pair(at, frames));
            }
            if let Some(filter) = &mut chain.filter {
                filter.process(isa, signal);
            }
            if let Some(hrtf) = &mut chain.hrtf {
                dsp::scale(isa, signal, self.gains.first(1)[0], remaining);
                return hrtf.process(isa, signal, scratch.bus.pair(at, frames));
            }
        }
        span.spread(isa, signal, self.gains.first(view.speakers), &mut scratch.bus);
    }
}
