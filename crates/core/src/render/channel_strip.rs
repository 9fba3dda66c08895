//! The way from one channel of a source to the buses: resampler, filters, HRTF and gains.

use std::ops::{Deref, DerefMut};

use aloud_dsp::{
    self as dsp, HrtfFilter, Isa, Prefetch, Ramp, Read, ShelfFilter, uhj::PhaseShifter,
};

use super::{
    bus::Buses,
    mix_buffer::{Plane, Span},
    observer::ObserverSlot,
    scene::plan::BusIndex,
};
use crate::limits::MAX_SENDS;

/// An effect slot takes a first-order field.
pub(super) const SEND_CHANNELS: usize = 4;

/// The buses that a voice goes to.
pub(super) struct Routes {
    pub target: BusIndex,
    /// None for a send whose slot has no effect.
    pub sends: [Option<BusIndex>; MAX_SENDS],
}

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
    /// Whether that filter runs while the direct path is silent, as it did in version 1.
    pub filters_silence: bool,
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
    pub fn new(index: usize, filter: ShelfFilter) -> Self {
        Self { index, gains: Default::default(), filter }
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
    filtered: [Plane; 2],
}

impl MixScratch {
    pub fn new(isa: Isa) -> Self {
        let (buses, observer, prefetch, general_path_only) = Default::default();
        let (signal, filtered) = (Plane::SILENT, [Plane::SILENT; 2]);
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

    /// Whether the direct path's gains are zero and stay so, with `remaining` frames of ramp left.
    #[inline]
    pub fn is_direct_silent(&self, remaining: u32) -> bool {
        !self.gains.iter().any(|gain| gain.is_heard(remaining))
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
        routes: &Routes,
        scratch: &mut MixScratch,
    ) {
        let read = read.map(|read| scratch.with_prefetch(read));
        match (read, self.bare_gains()) {
            (Some(read), Some(gains)) if !scratch.general_path_only => {
                let out = scratch.buses[routes.target].pair(span.at, span.frames);
                dsp::resample_mix(scratch.isa, read, gains, span.remaining, out);
            }
            (None, _) if self.chain.is_none() => {}
            _ => self.mix_in_stages(read, span, routes, scratch),
        }
    }

    fn mix_in_stages(
        &mut self,
        read: Option<Read>,
        span: Span,
        routes: &Routes,
        scratch: &mut MixScratch,
    ) {
        let Span { at, frames, remaining } = span;
        let (isa, signal) = (scratch.isa, &mut scratch.signal.0[..frames]);
        match read {
            Some(read) => dsp::resample(isa, read, signal),
            None => signal.fill(0.0),
        }
        let is_silent = self.is_direct_silent(remaining);
        let Some(chain) = self.chain.as_deref_mut() else {
            return scratch.buses[routes.target].add(isa, signal, &self.gains, span);
        };
        if let Some(shifter) = &mut chain.phase_shifter {
            shifter.process(isa, signal);
        }
        let mut direct =
            chain.filter.as_deref_mut().filter(|_| !is_silent || chain.filters_silence);
        let [shared, own] = scratch.filtered.each_mut().map(|plane| &mut plane.0[..frames]);
        let copies = match scratch.general_path_only {
            true => 0,
            false => share_filter(isa, &mut chain.sends, routes, &mut direct, signal, shared),
        };
        for send in &mut chain.sends {
            let Some(bus) = routes.sends[send.index] else { continue };
            let wet = if copies & (1 << send.index) != 0 {
                &*shared
            } else if send.filter.is_transparent() {
                &*signal
            } else {
                own.copy_from_slice(signal);
                send.filter.process(isa, own);
                &*own
            };
            scratch.buses[bus].add(isa, wet, &send.gains, span);
        }
        let dry = if copies & DIRECT != 0 { shared } else { signal };
        if let Some(filter) = direct.filter(|_| copies & DIRECT == 0) {
            filter.process(isa, dry);
        }
        let bus = &mut scratch.buses[routes.target];
        if let Some(hrtf) = &mut chain.hrtf {
            dsp::scale(isa, dry, self.gains[0], remaining);
            hrtf.process(isa, dry, bus.pair(at, frames));
        } else if !is_silent {
            bus.add(isa, dry, &self.gains, span);
        }
    }
}

/// The direct path's bit, after one for each send.
const DIRECT: u32 = 1 << MAX_SENDS;

/// Games mostly give all of a source's paths the same filter. This runs the first send's filter into
/// `out` on behalf of all that are in the same state, and returns a bit for each.
#[inline]
fn share_filter(
    isa: Isa,
    sends: &mut [SendStrip],
    routes: &Routes,
    direct: &mut Option<&mut ShelfFilter>,
    signal: &[f32],
    out: &mut [f32],
) -> u32 {
    let runs = |send: &SendStrip| routes.sends[send.index].is_some();
    let Some(first) = sends.iter().position(|it| runs(it) && !it.filter.is_transparent()) else {
        return 0;
    };
    let Some((first, others)) = sends[first..].split_first_mut() else { return 0 };
    let mut copies = if direct.as_deref() == Some(&first.filter) { DIRECT } else { 0 };
    for send in others.iter().filter(|it| runs(it) && it.filter == first.filter) {
        copies |= 1 << send.index;
    }
    out.copy_from_slice(signal);
    first.filter.process(isa, out);
    let others = others.iter_mut().filter(|it| copies & (1 << it.index) != 0);
    let direct = direct.as_deref_mut().filter(|_| copies & DIRECT != 0);
    for filter in others.map(|send| &mut send.filter).chain(direct) {
        filter.clone_from(&first.filter);
    }
    copies | 1 << first.index
}
