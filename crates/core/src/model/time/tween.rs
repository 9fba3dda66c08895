//! How a value gets to another: the curve, the length and the start.

use std::{f64::consts::FRAC_PI_2, time::Duration};

use super::Moment;
use crate::model::source::PropertyValue;

/// The shape of a [`Tween`]. Each part of a vector follows it by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Easing {
    /// A straight line.
    #[default]
    Linear,
    /// A straight line in decibels, or in semitones for a pitch. An end at 0 counts as 60 dB below
    /// the other. With a negative end it is linear.
    Decibels,
    /// For cross-fades: two gains that swap their values keep the sum of their squares. With a
    /// negative end it is linear.
    EqualPower,
    /// Starts slowly, along a parabola.
    In,
    /// Ends slowly, along a parabola.
    Out,
    /// Starts and ends slowly, along a cubic.
    InOut,
}

impl Easing {
    /// The value after `share` of the way. One that is not continuous changes at once.
    pub(crate) fn between(
        self,
        from: PropertyValue,
        to: PropertyValue,
        share: f64,
    ) -> PropertyValue {
        match (from, to) {
            (PropertyValue::Floats(from, _), PropertyValue::Floats(to, count)) if share < 1.0 => {
                let part = |index: usize| self.between_floats(from[index], to[index], share);
                PropertyValue::Floats(std::array::from_fn(part), count)
            }
            _ => to,
        }
    }

    fn between_floats(self, from: f32, to: f32, share: f64) -> f32 {
        if share == 0.0 || from == to {
            return from;
        }
        let [from, to] = [from, to].map(|end| f64::from(end.min(f32::MAX)));
        let (low, high) = (from.min(to), from.max(to));
        let line = |share: f64| from + (to - from) * share;
        let value = match self {
            Self::Decibels if low >= 0.0 => {
                let [from, to] = [from, to].map(|end| if end == 0.0 { high * 1e-3 } else { end });
                from * libm::pow(to / from, share)
            }
            Self::EqualPower if low >= 0.0 => {
                let (sin, cos) = libm::sincos(share * FRAC_PI_2);
                libm::hypot(from * cos, to * sin)
            }
            Self::Linear | Self::Decibels | Self::EqualPower => line(share),
            Self::In => line(share * share),
            Self::Out => line(share * (2.0 - share)),
            Self::InOut => line(share * share * (3.0 - 2.0 * share)),
        };
        value.clamp(low, high) as f32
    }
}

/// How a parameter moves to a new value. A plain [`Duration`] converts to a straight line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tween {
    /// How long it takes.
    pub duration: Duration,
    /// Its shape.
    pub easing: Easing,
    /// When it begins, if not at once.
    pub start: Option<Moment>,
}

impl Tween {
    /// One that begins at once.
    pub const fn new(duration: Duration, easing: Easing) -> Self {
        Self { duration, easing, start: None }
    }

    /// The same, beginning on the frame of `start`, or at once if that is past.
    #[must_use]
    pub fn starting_at(self, start: impl Into<Moment>) -> Self {
        Self { start: Some(start.into()), ..self }
    }

    /// Whether it is the same as setting the value.
    pub(crate) fn is_instant(&self) -> bool {
        self.duration.is_zero() && self.start.is_none()
    }
}

impl From<Duration> for Tween {
    fn from(duration: Duration) -> Self {
        Self::new(duration, Easing::Linear)
    }
}
