//! The way from one channel of a source to the buses: resampler, filters, HRTF and gains.

use std::ops::{Deref, DerefMut};

use aloud_dsp::{
    self as dsp, HrtfFilter, Isa, Prefetch, Ramp, Read, ShelfFilter, uhj::PhaseShifter,
};

use super::{
    bus::Buses,
    mix_buffer::{Plane, Span},
    observer::ObserverSlot,
    voice::VoiceView,
};

/// An effect slot takes a first-order field.
pub(super) const SEND_CHANNELS: usize = 4;

#[derive(Default)]
pub(super) struct ChannelStrip {
    pub gains: ChannelGains,
    pub chain: Option<Box<Chain>>,
}

/// One gain for each channel of a bus. With HRTF the first is that of both ears.
pub(super) enum ChannelGains {
    /// The usual case, which needs no memory of its own.
    Two([Ramp; 2]),
    Other(Box<[Ramp]>),
}

impl ChannelGains {
    pub fn new(channels: usize) -> Self {
        match channels {
            2 => Self::default(),
            _ => Self::Other(vec![Ramp::default(); channels].into()),
        }
    }
}

impl Default for ChannelGains {
    fn default() -> Self {
        Self::Two(Default::default())
    }
}

impl Deref for ChannelGains {
    type Target = [Ramp];

    #[inline]
    fn deref(&self) -> &[Ramp] {
        match self {
            Self::Two(ramps) => ramps,
            Self::Other(ramps) => ramps,
        }
    }
}

impl DerefMut for ChannelGains {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Ramp] {
        match self {
            Self::Two(ramps) => ramps,
            Self::Other(ramps) => ramps,
        }
    }
}

/// The parts of a strip that remember the signal.
pub(super) struct Chain {
    pub phase_shifter: Option<Box<PhaseShifter>>,
    pub filter: Option<Box<ShelfFilter>>,
    pub hrtf: Option<HrtfFilter>,
    pub sends: Box<[SendStrip]>,
}

pub(super) struct SendStrip {
    /// Which of the source's sends this is.
    pub index: usize,
    pub gains: [Ramp; SEND_CHANNELS],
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
    pub buses: Buses,
    pub observer: ObserverSlot,
    /// A later voice's samples, for the next read to fetch from memory.
    pub prefetch: Prefetch,
    /// Whether every voice takes the general path, one stage at a time. Only tests set it.
    pub general_path_only: bool,
    signal: Plane,
    filtered: Plane,
}

impl MixScratch {
    pub fn new(isa: Isa) -> Self {
        let (buses, observer, prefetch, general_path_only) = Default::default();
        let (signal, filtered) = (Plane::SILENT, Plane::SILENT);
        Self { isa, buses, observer, prefetch, general_path_only, signal, filtered }
    }

    #[inline(always)]
    pub fn with_prefetch<'a>(&mut self, read: Read<'a>) -> Read<'a> {
        Read { prefetch: std::mem::take(&mut self.prefetch), ..read }
    }
}

impl ChannelStrip {
    /// The gains of a strip that is nothing but two gains, so that one kernel resamples and mixes.
    #[inline(always)]
    pub fn bare_gains(&self) -> Option<[Ramp; 2]> {
        match *self {
            Self { gains: ChannelGains::Two(gains), chain: None } => Some(gains),
            _ => None,
        }
    }

    /// Every gain, those of the sends last.
    #[inline]
    pub fn ramps(&mut self) -> impl Iterator<Item = &mut Ramp> {
        let sends = self.chain.iter_mut().flat_map(|chain| &mut chain.sends);
        self.gains.iter_mut().chain(sends.flat_map(|send| &mut send.gains))
    }

    /// Mixes what `read` gives or, without it, the tail of the chain.
    #[inline]
    pub fn mix(
        &mut self,
        read: Option<Read>,
        span: Span,
        view: &VoiceView,
        scratch: &mut MixScratch,
    ) {
        let read = read.map(|read| scratch.with_prefetch(read));
        match (read, self.bare_gains()) {
            (Some(read), Some(gains)) if !scratch.general_path_only => {
                let out = scratch.buses[view.target()].pair(span.at, span.frames);
                dsp::resample_mix(scratch.isa, read, gains, span.remaining, out);
            }
            (None, _) if self.chain.is_none() => {}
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
            if let Some(shifter) = &mut chain.phase_shifter {
                shifter.process(isa, signal);
            }
            for send in &mut chain.sends {
                let Some(bus) = view.send_target(send.index) else { continue };
                let mut wet = &*signal;
                if !send.filter.is_transparent() {
                    let filtered = &mut scratch.filtered.0[..frames];
                    filtered.copy_from_slice(signal);
                    send.filter.process(isa, filtered);
                    wet = filtered;
                }
                scratch.buses[bus].add(isa, wet, &send.gains, span);
            }
            if let Some(filter) = &mut chain.filter {
                filter.process(isa, signal);
            }
            if let Some(hrtf) = &mut chain.hrtf {
                dsp::scale(isa, signal, self.gains[0], remaining);
                return hrtf.process(isa, signal, scratch.buses[view.target()].pair(at, frames));
            }
        }
        scratch.buses[view.target()].add(isa, signal, &self.gains, span);
    }
}
