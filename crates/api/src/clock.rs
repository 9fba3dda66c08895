//! Clocks: musical time, in beats and bars.

use std::{fmt, sync::Arc, time::Duration};

use aloud_core::{
    ClockId, Moment, Result,
    raw::internal::{self, ClockSetting, TimeSetting},
};
use parking_lot::Mutex;

use crate::{Bus, Context};

/// Counts beats at a tempo as the device renders. [`Context::create_clock`] makes one.
///
/// Its beats and bars count from 0. They are [`Moment`]s for the sources, listener and effect slots
/// of its context and for any bus. Each whole beat is an [`Event::Beat`](crate::Event::Beat).
///
/// Clones are the same clock. When the last is dropped, sources that wait for it to start them
/// stop unheard, and all else that waits for it happens at once.
#[derive(Clone)]
pub struct Clock(Arc<Named>);

struct Named {
    context: Context,
    id: ClockId,
    bus: Mutex<Bus>,
}

impl Drop for Named {
    fn drop(&mut self) {
        let _ = self.context.engine().remove_clock(self.context.id(), self.id);
    }
}

impl Context {
    /// Makes a clock with a tempo in beats a minute. It stands at beat 0 until it is
    /// [started](Clock::start).
    pub fn create_clock(&self, tempo: f64, beats_per_bar: u32) -> Result<Clock> {
        let id = self.engine().create_clock(self.id(), tempo, beats_per_bar)?;
        let bus = Mutex::new(self.device().master());
        Ok(Clock(Arc::new(Named { context: self.clone(), id, bus })))
    }
}

impl Clock {
    fn set(&self, setting: ClockSetting) -> Result<()> {
        let Named { context, id, .. } = &*self.0;
        context.engine().set_time(context.id(), TimeSetting::Clock(*id, setting))
    }

    fn read<T>(&self, read: impl FnOnce(&internal::Clock) -> T) -> T {
        let reading = self.0.context.read(|it| it.acoustics.timeline.clock(self.0.id).map(read));
        reading.expect("a handle keeps its clock alive")
    }

    /// The number that events know this clock by.
    pub fn id(&self) -> ClockId {
        self.0.id
    }

    /// Has it run on from where it stands.
    pub fn start(&self) -> Result<()> {
        self.set(ClockSetting::Running(true))
    }

    /// Holds it, and all that waits for it.
    pub fn pause(&self) -> Result<()> {
        self.set(ClockSetting::Running(false))
    }

    /// Whether it was started, and not paused since.
    pub fn is_running(&self) -> bool {
        self.read(|it| it.is_running)
    }

    /// Sets the beats a minute, from 1 to 1,000. What waits for a beat follows.
    pub fn set_tempo(&self, tempo: f64) -> Result<()> {
        self.set(ClockSetting::Tempo(tempo))
    }

    /// The beats a minute.
    pub fn tempo(&self) -> f64 {
        self.read(|it| it.tempo)
    }

    /// Has it stop while `bus` is paused and follow its pitch, as the sounds on that bus do.
    pub fn set_bus(&self, bus: &Bus) -> Result<()> {
        let (id, mut kept) = (bus.id_on(self.0.context.device())?, self.0.bus.lock());
        self.set(ClockSetting::Bus(id))?;
        *kept = bus.clone();
        Ok(())
    }

    /// Its bus, at first the master.
    pub fn bus(&self) -> Bus {
        self.0.bus.lock().clone()
    }

    /// The beats in a bar.
    pub fn beats_per_bar(&self) -> u32 {
        self.read(|it| it.beats_per_bar)
    }

    /// The beats that have been rendered.
    pub fn beats(&self) -> f64 {
        self.read(internal::Clock::beats)
    }

    /// How long `beats` last at the present tempo and pitch 1. Less than none take no time.
    pub fn duration_of(&self, beats: f64) -> Duration {
        Duration::try_from_secs_f64(beats.max(0.0) * 60.0 / self.tempo()).unwrap_or(Duration::MAX)
    }

    /// The moment of a beat, which need not be whole.
    pub fn beat(&self, beat: f64) -> Moment {
        Moment::Beat(self.0.id, beat)
    }

    /// The moment at which a bar begins.
    pub fn bar(&self, bar: u64) -> Moment {
        self.beat(bar as f64 * f64::from(self.beats_per_bar()))
    }

    /// The first whole beat that has yet to be rendered.
    pub fn next_beat(&self) -> Moment {
        self.beat(self.beats().ceil())
    }

    /// The first start of a bar that has yet to be rendered.
    pub fn next_bar(&self) -> Moment {
        self.bar((self.beats() / f64::from(self.beats_per_bar())).ceil() as u64)
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clock({}, at beat {})", self.0.id.0, self.beats())
    }
}
