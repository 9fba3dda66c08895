//! Time as a program plans it: tweens, clocks with a tempo, and what waits for a moment.
//!
//! Actors decide what is to happen. How far each [`Timer`] and [`Clock`] has got is the renderer's
//! to say, in atomics that the getters read.

mod bus;
mod clock;
mod envelope;
mod inserts;
mod timeline;
mod timer;
mod tween;

pub use bus::BusProperty;
pub use clock::{Clock, ClockId, ClockSetting, Moment};
pub use envelope::{Envelope, ListenerProperty, Segment, Target, Tweens};
pub use inserts::InsertParameter;
pub use timeline::{TimeSetting, Timeline};
pub use timer::{Timer, TimerProgress};
pub use tween::{Easing, Tween};
