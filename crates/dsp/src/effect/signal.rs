//! What the planes that an effect works on stand for.

use super::CENTRE_GAIN;

/// The most planes in a signal.
pub const MAX_PLANES: usize = 8;

/// The planes of a first-order field: W, Y, Z and X.
pub const FIELD_PLANES: usize = 4;

/// The channel format of an effect's input and output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// A first-order ambisonic field in ACN order and SN3D scaling. Y is left, Z up and X ahead.
    Field,
    /// For a reverb alone. A field comes out, but what goes in is W and a side signal, which is as
    /// loud and answers differently. It carries the width of sounds that have several channels.
    MidSide,
    /// A plane for each speaker.
    Speakers(Speakers),
    /// Only for replaying recordings of version 1. Left and right go in; front left, front right,
    /// rear left and rear right come out.
    Version1,
}

impl Signal {
    /// How many planes a processor is given.
    pub fn planes(&self) -> usize {
        match self {
            Self::Field | Self::MidSide | Self::Version1 => FIELD_PLANES,
            Self::Speakers(speakers) => speakers.count,
        }
    }

    /// How many of them, from the first, carry input.
    pub fn channels(&self) -> usize {
        match self {
            Self::Field => FIELD_PLANES,
            Self::MidSide | Self::Version1 => 2,
            Self::Speakers(speakers) => speakers.count,
        }
    }

    /// The speakers that the input is meant for, unless it is a field.
    pub fn speakers(&self) -> Option<Speakers> {
        match self {
            Self::Field | Self::MidSide => None,
            Self::Speakers(speakers) => Some(*speakers),
            Self::Version1 => Some(Speakers::new([Some(-0.5), Some(0.5)])),
        }
    }

    /// How many planes, from the first, tell how loud the sound is. In a field W alone does.
    pub(super) fn level_planes(&self) -> usize {
        self.speakers().map_or(1, |speakers| speakers.count)
    }

    /// The gain in the loudest plane of a source straight ahead.
    pub(super) fn gain_ahead(&self) -> f32 {
        if self.channels() == 2 { CENTRE_GAIN } else { 1.0 }
    }
}

/// Where each of 1 to [`MAX_PLANES`] speakers stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speakers {
    count: usize,
    azimuths: [Option<f32>; MAX_PLANES],
}

impl Speakers {
    /// Takes azimuths in radians, clockwise from ahead, and `None` for a subwoofer.
    pub fn new(azimuths: impl IntoIterator<Item = Option<f32>>) -> Self {
        let mut speakers = Self { count: 0, azimuths: [None; MAX_PLANES] };
        for (place, azimuth) in speakers.azimuths.iter_mut().zip(azimuths) {
            *place = azimuth;
            speakers.count += 1;
        }
        speakers
    }

    pub(super) fn azimuths(&self) -> &[Option<f32>] {
        &self.azimuths[..self.count]
    }

    /// Each speaker's gain in a sum to mono, which gives a source about its own level.
    pub(super) fn mono_gains(&self) -> [f32; MAX_PLANES] {
        let gain = if self.count == 1 { 1.0 } else { 0.5 / CENTRE_GAIN };
        self.azimuths.map(|azimuth| azimuth.map_or(0.0, |_| gain))
    }

    /// Each speaker's gains for the planes of a field: a cardioid that points its way.
    pub(super) fn decoder(&self) -> [[f32; FIELD_PLANES]; MAX_PLANES] {
        let ring = self.azimuths.iter().flatten().count();
        let gain = 1.0 / (1.5 * ring as f32).sqrt();
        self.azimuths.map(|azimuth| match (azimuth, ring) {
            (None, _) => [0.0; FIELD_PLANES],
            (Some(_), 1) => [1.0, 0.0, 0.0, 0.0],
            (Some(azimuth), 2) => [0.5, -0.5 * azimuth.signum(), 0.0, CENTRE_GAIN - 0.5],
            (Some(azimuth), _) => {
                [gain, -gain * libm::sinf(azimuth), 0.0, gain * libm::cosf(azimuth)]
            }
        })
    }
}
