//! The memory that only some voices need: more channels or speakers, filters, sends, HRTF and fades.

use aloud_dsp::{HrtfFilter, HrtfTable, ShelfFilter};

use super::{
    channel_strip::{Chain, ChannelStrip, SendStrip, SpeakerRamps},
    tween::Tweens,
};
use crate::{
    Layout,
    limits::MAX_SENDS,
    model::source::Routing,
    snapshot::{Setup, VoiceSnapshot},
};

/// The parts that a voice's signal passes through. It follows from the snapshots alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DspLayout {
    layout: Layout,
    surround: bool,
    filtered: bool,
    sends: [bool; MAX_SENDS],
    /// The generations of the format and the HRTF set, if the voice goes through HRTF.
    binaural: Option<(u32, u32)>,
}

impl DspLayout {
    /// Mono, straight to one or two speakers.
    pub(super) const PLAIN: Self = Self {
        layout: Layout::Mono,
        surround: false,
        filtered: false,
        sends: [false; MAX_SENDS],
        binaural: None,
    };

    #[inline]
    pub fn needed_by(voice: &VoiceSnapshot, setup: &Setup) -> Option<Self> {
        let surround = setup.format.channels() > 2;
        let mut shape = Self { layout: voice.layout(), surround, ..Self::PLAIN };
        let mut around_the_head = voice.params.routing == Routing::Virtual;
        if let Some(extras) = &voice.params.extras {
            shape.filtered = !extras.direct_filter.is_flat()
                || extras.air_absorption > 0.0
                || extras.cone_outer_gain_hf < 1.0;
            shape.sends = extras.sends.map(|send| send.is_some());
            around_the_head &= extras.pan.is_none();
        }
        if around_the_head && setup.hrtf.is_some() {
            shape.binaural = Some((setup.format_generation, setup.hrtf_generation));
        }
        (shape != Self::PLAIN || voice.fades.is_some()).then_some(shape)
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
    pub(super) ring: u32,
}

impl VoiceDsp {
    /// Enough for the shelving filters to die away.
    const FILTER_RING: usize = 128;

    pub fn new(shape: DspLayout, hrtf: Option<&HrtfTable>) -> Self {
        let hrtf = hrtf.filter(|_| shape.binaural.is_some());
        let sends = (0..MAX_SENDS).filter(|&index| shape.sends[index]);
        let chained = shape.filtered || hrtf.is_some() || shape.sends.contains(&true);
        let chain = || Chain {
            filter: shape.filtered.then(|| Box::new(ShelfFilter::new())),
            hrtf: hrtf.map(HrtfFilter::new),
            sends: sends.clone().map(SendStrip::new).collect(),
        };
        let gains = || match shape.surround {
            true => SpeakerRamps::Surround(Box::default()),
            false => SpeakerRamps::default(),
        };
        let strip = |_| ChannelStrip { gains: gains(), chain: chained.then(|| Box::new(chain())) };
        let channels = if shape == DspLayout::PLAIN { 0 } else { shape.layout.count() };
        let ring = hrtf.map_or(0, HrtfTable::ring).max(usize::from(chained) * Self::FILTER_RING);
        Self {
            tweens: Tweens::default(),
            strips: (0..channels).map(strip).collect(),
            ring: ring as _,
        }
    }
}
