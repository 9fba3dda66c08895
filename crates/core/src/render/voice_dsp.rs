//! The memory that only some voices need: more channels or speakers, filters, sends, HRTF and fades.

use aloud_dsp::{HrtfFilter, HrtfTable, ShelfFilter};

use super::{
    channel_strip::{Chain, ChannelGains, ChannelStrip, SendStrip},
    tween::Tweens,
};
use crate::{
    Layout,
    limits::MAX_SENDS,
    model::source::{Extras, Params, Routing},
    snapshot::{Setup, VoiceSnapshot},
};

/// The parts that a voice's signal passes through. It follows from the snapshots alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DspLayout {
    layout: Layout,
    /// Those of the bus that it goes to.
    output_channels: u8,
    filtered: bool,
    sends: [bool; MAX_SENDS],
    /// The generations of the format and the HRTF set, if the voice goes through HRTF.
    binaural: Option<(u32, u32)>,
}

impl DspLayout {
    /// Mono, straight to two channels. The voice's own strip is enough for that.
    pub(super) const BARE: Self = Self {
        layout: Layout::Mono,
        output_channels: 2,
        filtered: false,
        sends: [false; MAX_SENDS],
        binaural: None,
    };

    #[inline]
    pub(super) fn is_bare(&self) -> bool {
        *self == Self::BARE
    }

    /// The layout of a voice that needs a [`VoiceDsp`].
    #[inline]
    pub fn needed_by(voice: &VoiceSnapshot, setup: &Setup) -> Option<Self> {
        let output_channels = setup.format.channels() as u8;
        let mut parts = Self { layout: voice.layout(), output_channels, ..Self::BARE };
        // Every property is named, so that a new one does not compile until it has its use: here if
        // it needs memory, and otherwise in the file that its group names.
        #[rustfmt::skip]
        let Params {
            routing, extras,
            // placement.rs
            position: _, velocity: _, direction: _, relative: _, spatialize: _, min_gain: _,
            max_gain: _, distance_model: _, reference_distance: _, max_distance: _,
            rolloff_factor: _, cone_inner_angle: _, cone_outer_angle: _, cone_outer_gain: _,
            // targets.rs
            gain: _, pitch: _, priority: _,
            // voice.rs and scene_change.rs
            resampler: _, underrun: _, looping: _,
            // Only the source's actor.
            overridden: _,
        } = &voice.params;
        let mut spatial = *routing == Routing::Virtual;
        if let Some(extras) = extras.as_deref() {
            #[rustfmt::skip]
            let Extras {
                direct_filter, air_absorption, cone_outer_gain_hf, sends, pan,
                // placement.rs
                table: _, doppler_factor: _, room_rolloff_factor: _, auto_direct_hf: _,
                auto_send_gain: _, auto_send_hf: _,
                // panning.rs
                stereo_angles: _,
            } = extras;
            parts.filtered =
                !direct_filter.is_flat() || *air_absorption > 0.0 || *cone_outer_gain_hf < 1.0;
            parts.sends = sends.map(|send| send.is_some());
            spatial &= pan.is_none();
        }
        if spatial && setup.hrtf.is_some() {
            parts.binaural = Some((setup.format_generation, setup.hrtf_generation));
        }
        (!parts.is_bare() || voice.fades.is_some()).then_some(parts)
    }
}

impl VoiceSnapshot {
    #[inline]
    pub(super) fn layout(&self) -> Layout {
        self.playback.queue.spec.map_or(Layout::Mono, |spec| spec.format.layout)
    }
}

pub(crate) struct VoiceDsp {
    pub(super) tweens: Tweens,
    /// One for each channel, or none if the voice's own strip is enough.
    pub(super) strips: Box<[ChannelStrip]>,
    /// Frames for which the strips go on sounding after their input ends.
    pub(super) tail: u32,
}

impl VoiceDsp {
    /// Enough for the shelving filters to die away.
    const FILTER_TAIL: usize = 128;

    pub fn new(parts: DspLayout, hrtf: Option<&HrtfTable>) -> Self {
        let hrtf = hrtf.filter(|_| parts.binaural.is_some());
        let sends = (0..MAX_SENDS).filter(|&index| parts.sends[index]);
        let chained = parts.filtered || hrtf.is_some() || parts.sends.contains(&true);
        let chain = || Chain {
            filter: parts.filtered.then(|| Box::new(ShelfFilter::new())),
            hrtf: hrtf.map(HrtfFilter::new),
            sends: sends.clone().map(SendStrip::new).collect(),
        };
        let gains = || ChannelGains::new(parts.output_channels.into());
        let strip = |_| ChannelStrip { gains: gains(), chain: chained.then(|| Box::new(chain())) };
        let channels = if parts.is_bare() { 0 } else { parts.layout.count() };
        let tail = hrtf.map_or(0, HrtfTable::tail).max(usize::from(chained) * Self::FILTER_TAIL);
        Self {
            tweens: Tweens::default(),
            strips: (0..channels).map(strip).collect(),
            tail: tail as _,
        }
    }
}
