//! The memory that only some voices need: more channels or speakers, filters, sends, HRTF and fades.

use aloud_dsp::{HrtfFilter, HrtfTable, MAX_TAIL, ShelfFilter, uhj::PhaseShifter};

use super::{
    channel_strip::{Chain, ChannelGains, ChannelStrip, Routes, SendStrip},
    scene::plan::BusKey,
    tween::Tweens,
};
use crate::{
    Format, Layout,
    limits::MAX_SENDS,
    model::source::{Extras, Params, Property, Routing, Spatialize},
    model::time::Target,
    snapshot::{Setup, VoiceSnapshot},
};

/// What a source's channels stand for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decoding {
    /// Each is a sound of its own, which is panned.
    Speakers,
    /// They are a field of this order.
    Ambisonic(u8),
    /// They make a first-order field with the help of phase shifts: UHJ and super stereo. Each
    /// has two strips, of which the second leads by 90 degrees.
    PhaseShifted { rate: u32 },
}

impl Decoding {
    /// The order of the field, or 0 if there is none.
    #[inline]
    pub fn order(self) -> usize {
        match self {
            Self::Speakers => 0,
            Self::Ambisonic(order) => order.into(),
            Self::PhaseShifted { .. } => 1,
        }
    }

    /// The channel that strip number `strip` reads, and whether it leads by 90 degrees.
    #[inline]
    pub fn input_of(self, strip: usize) -> (usize, bool) {
        match self {
            Self::PhaseShifted { .. } => (strip / 2, strip % 2 == 1),
            _ => (strip, false),
        }
    }
}

/// The parts that a voice's signal passes through. It follows from the snapshots alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DspLayout {
    layout: Layout,
    pub(super) decoding: Decoding,
    /// The bus that its direct sound goes to unless it is in a submix, and that bus's channels.
    pub(super) target: BusKey,
    pub(super) target_format: Layout,
    filtered: bool,
    sends: [bool; MAX_SENDS],
    /// The generations of the format and the HRTF set, if each channel has an HRTF filter.
    binaural: Option<(u32, u32)>,
}

impl DspLayout {
    /// Mono, straight to stereo. The voice's own strip is enough for that.
    pub(super) const BARE: Self = Self {
        layout: Layout::Mono,
        decoding: Decoding::Speakers,
        target: BusKey::Master,
        target_format: Layout::Stereo,
        filtered: false,
        sends: [false; MAX_SENDS],
        binaural: None,
    };

    /// The layout of a voice that needs a [`VoiceDsp`].
    #[inline]
    pub fn needed_by(voice: &VoiceSnapshot, setup: &Setup) -> Option<Self> {
        let (layout, (target, target_format)) = (voice.format().layout, BusKey::main(setup));
        let phase_shifted = Decoding::PhaseShifted { rate: setup.format.rate };
        let decoding = match (layout, layout.ambisonic_order()) {
            (_, Some(order)) => Decoding::Ambisonic(order as u8),
            (Layout::Uhj2 | Layout::Uhj3 | Layout::Uhj4, _) => phase_shifted,
            _ => Decoding::Speakers,
        };
        let mut parts = Self { layout, decoding, target, target_format, ..Self::BARE };
        // Every property is named, so that a new one does not compile until it has its use: here if
        // it needs memory, and otherwise in the file that its group names.
        #[rustfmt::skip]
        let Params {
            routing, spatialize, direct_filter, extras,
            // placement.rs
            position: _, velocity: _, direction: _, relative: _, min_gain: _, max_gain: _,
            distance_model: _, reference_distance: _, max_distance: _, rolloff_factor: _,
            cone_inner_angle: _, cone_outer_angle: _, cone_outer_gain: _,
            // targets.rs
            gain: _, pitch: _, priority: _, bus: _,
            // voice.rs and scene_change.rs
            resampler: _, underrun: _, looping: _,
            // Only the source's actor.
            overridden: _,
        } = &voice.params;
        parts.filtered = !direct_filter.is_flat();
        let mut spatial = *routing == Routing::Virtual;
        if let Some(extras) = extras.as_deref() {
            #[rustfmt::skip]
            let Extras {
                air_absorption, cone_outer_gain_hf, sends, pan, balance_enabled, super_stereo,
                // placement.rs
                table: _, doppler_factor: _, room_rolloff_factor: _, auto_direct_hf: _,
                auto_send_gain: _, auto_send_hf: _,
                // placement/channels.rs
                stereo_angles: _, radius: _, balance: _,
                // placement/field.rs
                forward: _, up: _, super_stereo_width: _,
            } = extras;
            parts.filtered |= *air_absorption > 0.0 || *cone_outer_gain_hf < 1.0;
            parts.sends = std::array::from_fn(|send| sends[send].is_some());
            let is_pair =
                *balance_enabled && layout == Layout::Mono && *spatialize != Spatialize::Always;
            spatial &= pan.is_none() && !is_pair;
            if *super_stereo && layout == Layout::Stereo {
                parts.decoding = phase_shifted;
            }
        }
        // The properties show only where their tweens end.
        parts.filtered |= voice.playback.tweens.envelopes().iter().any(|envelope| {
            use Property::{AirAbsorption, ConeOuterGainHf, DirectFilter};
            matches!(
                envelope.target,
                Target::Source(DirectFilter | AirAbsorption | ConeOuterGainHf)
            )
        });
        if spatial && setup.hrtf.is_some() {
            let order = parts.decoding.order();
            match Layout::ambisonic(order) {
                Some(field) => {
                    (parts.target, parts.target_format) = (BusKey::Field(order as u8), field)
                }
                None => parts.binaural = Some((setup.format_generation, setup.hrtf_generation)),
            }
        }
        (parts != Self::BARE || voice.fades.is_some()).then_some(parts)
    }

    fn strips(&self) -> usize {
        match self.decoding {
            _ if *self == Self::BARE => 0,
            // UHJ's fourth channel needs no second strip.
            Decoding::PhaseShifted { .. } => (2 * self.layout.count()).min(7),
            _ => self.layout.count(),
        }
    }

    /// Whether a strip has anything to send. Effects take only the first order.
    fn is_sent(&self, strip: usize) -> bool {
        Format::new(self.layout, 0).harmonic(strip).is_none_or(|(acn, _)| acn < 4)
    }
}

impl VoiceSnapshot {
    /// The format of its data. Without data it is mono, at no rate.
    #[inline]
    pub(super) fn format(&self) -> Format {
        self.playback.queue.spec.map_or(Format::mono(0), |spec| spec.format)
    }
}

pub(crate) struct VoiceDsp {
    pub(super) tweens: Tweens,
    /// One or two for each channel, or none if the voice's own strip is enough.
    pub(super) strips: Box<[ChannelStrip]>,
    /// Frames for which the strips go on sounding after their input ends.
    pub(super) tail: u32,
    /// Where the strips go, while the voice is on their fast path.
    pub(super) routes: Option<Routes>,
}

impl VoiceDsp {
    /// Enough for the shelving filters to die away.
    const FILTER_TAIL: usize = 128;

    pub fn new(parts: DspLayout, hrtf: Option<&HrtfTable>, setup: &Setup) -> Self {
        let hrtf = hrtf.filter(|_| parts.binaural.is_some());
        let shifted = matches!(parts.decoding, Decoding::PhaseShifted { .. });
        let chained = parts.filtered || hrtf.is_some() || shifted || parts.sends.contains(&true);
        let filter = || ShelfFilter::for_version(setup.version_1);
        let chain = |strip| {
            let sends = (0..MAX_SENDS).filter(|&index| parts.sends[index] && parts.is_sent(strip));
            let (_, leads) = parts.decoding.input_of(strip);
            Box::new(Chain {
                phase_shifter: match parts.decoding {
                    Decoding::PhaseShifted { rate } => {
                        Some(Box::new(PhaseShifter::new(leads, rate)))
                    }
                    _ => None,
                },
                filter: parts.filtered.then(|| Box::new(filter())),
                filters_silence: setup.version_1,
                hrtf: hrtf.map(HrtfFilter::new),
                sends: sends.map(|index| SendStrip::new(index, filter())).collect(),
            })
        };
        let gains = || ChannelGains::new(parts.target_format.count());
        let strip = |index| ChannelStrip { gains: gains(), chain: chained.then(|| chain(index)) };
        let filter_tail = if shifted { MAX_TAIL } else { usize::from(chained) * Self::FILTER_TAIL };
        Self {
            tweens: Tweens::default(),
            strips: (0..parts.strips()).map(strip).collect(),
            tail: hrtf.map_or(0, HrtfTable::tail).max(filter_tail) as u32,
            routes: None,
        }
    }
}
