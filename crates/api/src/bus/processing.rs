//! What a bus does to the sum of its sounds: effects, filter, ducking, meter and tap.

use std::sync::Arc;

use aloud_core::{
    BusId, Ducking, Insert, Result, Tween,
    raw::{BusSetting, MeterCell, TapRing},
};

use super::Bus;
use crate::Device;

impl Bus {
    /// Passes the bus's sound through these effects in turn, before its filter and gain. If their
    /// types are as they were, they move to the new settings and keep their tails. Otherwise the old
    /// chain fades out. The dedicated effects need an [`EffectSlot`](crate::EffectSlot).
    pub fn set_effects(&self, chain: &[Insert]) -> Result<()> {
        self.set(BusSetting::Inserts(chain.to_vec()))
    }

    /// The chain of effects, at first empty.
    pub fn effects(&self) -> Vec<Insert> {
        self.read().inserts.clone()
    }

    /// Takes every setting of the effects, and their dry and wet gains, to those of `chain`, as
    /// [`tween`](Self::tween) does. It must have the same types of effect in the same order.
    /// Switches and choices change when the tween begins.
    pub fn tween_effects(&self, chain: &[Insert], tween: impl Into<Tween>) -> Result<()> {
        self.0.device.engine().tween_inserts(self.0.id, chain.to_vec(), tween.into())
    }

    /// The effects that a tween has reached.
    pub fn current_effects(&self) -> Vec<Insert> {
        self.0.device.engine().buses().current_inserts(self.0.id)
    }

    /// Cuts the treble by 12 dB an octave above a cutoff of 10 to 100,000 Hz, or lets it through.
    pub fn set_low_pass(&self, cutoff_hz: Option<f32>) -> Result<()> {
        self.set(BusSetting::LowPass(cutoff_hz))
    }

    /// The cutoff of the low-pass filter, at first none.
    pub fn low_pass(&self) -> Option<f32> {
        self.read().low_pass
    }

    /// Cuts the bass by 12 dB an octave below a cutoff of 10 to 100,000 Hz, or lets it through.
    pub fn set_high_pass(&self, cutoff_hz: Option<f32>) -> Result<()> {
        self.set(BusSetting::HighPass(cutoff_hz))
    }

    /// The cutoff of the high-pass filter, at first none.
    pub fn high_pass(&self) -> Option<f32> {
        self.read().high_pass
    }

    /// Turns this bus down while the [peak](Meter::peak) of `key` is above a threshold. It replaces
    /// any earlier ducking. The key cannot be this bus, or one above it.
    pub fn set_ducking(&self, key: &Bus, ducking: Ducking) -> Result<()> {
        self.set(BusSetting::Ducking(Some((key.id_on(&self.0.device)?, ducking))))
    }

    /// Ends the ducking.
    pub fn clear_ducking(&self) -> Result<()> {
        self.set(BusSetting::Ducking(None))
    }

    /// The key and the settings of the ducking, at first none.
    pub fn ducking(&self) -> Option<(BusId, Ducking)> {
        self.read().ducking
    }

    /// Measures the bus from now on.
    pub fn meter(&self) -> Result<Meter> {
        if !self.read().is_submix {
            self.set(BusSetting::Submix)?;
        }
        Ok(Meter { cell: self.read().meter.clone(), _bus: self.clone() })
    }

    /// Keeps the bus's latest samples from now on, for a waveform or a spectrum.
    pub fn tap(&self) -> Result<Tap> {
        if self.read().tap.is_none() {
            self.set(BusSetting::Tap(Arc::default()))?;
        }
        let ring = self.read().tap.clone().expect("a bus keeps its tap");
        Ok(Tap { ring, _bus: self.clone() })
    }
}

impl Device {
    /// Measures the output from now on: what the backend is given, after the limiter.
    pub fn meter(&self) -> Meter {
        Meter { cell: self.engine().output_meter().cell.clone(), _bus: self.master() }
    }

    /// Keeps the output's latest samples from now on, taken where its [`meter`](Self::meter) is.
    pub fn tap(&self) -> Tap {
        let ring = self.engine().output_meter().tap.get_or_init(Arc::default).clone();
        Tap { ring, _bus: self.master() }
    }
}

/// The level of a [bus](Bus::meter), a [source](crate::Source::meter) or the
/// [output](Device::meter) over about the last 40 ms, where 1 is full scale. That of a bus is taken
/// after its own effects, filter, ducking and gain, and before those of the buses above.
///
/// Reading it takes no lock. It is renewed every 512 frames.
#[derive(Clone, Debug)]
pub struct Meter {
    cell: Arc<MeterCell>,
    _bus: Bus,
}

impl Meter {
    /// The size of the largest sample on any channel.
    pub fn peak(&self) -> f32 {
        self.cell.peak()
    }

    /// The root mean square over all channels.
    pub fn rms(&self) -> f32 {
        self.cell.rms()
    }
}

/// The latest samples of a bus, a source or the output, taken where its [`Meter`] is. They are the
/// mean of its channels, at the output's rate.
#[derive(Clone, Debug)]
pub struct Tap {
    ring: Arc<TapRing>,
    _bus: Bus,
}

impl Tap {
    /// Fills `out` with the latest samples, the newest last, and with silence for the time before
    /// it was tapped. It takes no lock, and gives up to
    /// [`MAX_TAP_FRAMES`](crate::limits::MAX_TAP_FRAMES).
    ///
    /// Returns the frames since it was first tapped, so the difference between two calls tells
    /// how many are new.
    pub fn latest(&self, out: &mut [f32]) -> Result<u64> {
        self.ring.read(out)
    }
}
