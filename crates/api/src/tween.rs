//! The parameters that can be tweened, and the calls that tween and read them.

use std::{fmt, marker::PhantomData};

use aloud_core::{
    Cue, Filter, Moment, Result, Tween,
    raw::internal::{BusProperty, ListenerProperty, Property, PropertyType, PropertyValue, Target},
};

use crate::{Bus, Listener, Source};

/// Names a continuous parameter of type `T` that an `Owner` has, such as [`Source::GAIN`].
pub struct Parameter<Owner, T> {
    key: Key,
    to_value: fn(T) -> PropertyValue,
    from_value: fn(PropertyValue) -> Option<T>,
    owner: PhantomData<fn(Owner)>,
}

/// Its variant is named after the parameter's owner, but for a send's filter, and for the cutoffs of
/// a source, which belong to its own bus.
#[derive(Clone, Copy, Debug)]
enum Key {
    Source(Property),
    Send(usize),
    Listener(ListenerProperty),
    Bus(BusProperty),
}

impl<Owner, T> Parameter<Owner, T> {
    const fn new(key: Key) -> Self
    where
        T: PropertyType,
    {
        Self { key, to_value: T::to_value, from_value: T::from_value, owner: PhantomData }
    }

    fn typed(self, value: PropertyValue) -> T {
        // Only the pan can be absent, which is as good as the centre.
        let value = (self.from_value)(value).or_else(|| (self.from_value)(0f32.to_value()));
        value.expect("a parameter has its property's type")
    }
}

impl<T> Parameter<Source, T> {
    fn target(self) -> Target {
        match self.key {
            Key::Send(index) => Target::Send(index),
            _ => Target::Source(self.property()),
        }
    }
}

impl<Owner, T> Clone for Parameter<Owner, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Owner, T> Copy for Parameter<Owner, T> {}

impl<Owner, T> fmt::Debug for Parameter<Owner, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key.fmt(f)
    }
}

macro_rules! parameters {
    ($owner:ident, $kind:ident { $($name:ident: $type:ty = $property:ident, $setter:ident;)+ }) => {
        impl<T> Parameter<$owner, T> {
            fn property(self) -> $kind {
                let Key::$owner(property) = self.key else { unreachable!("it has this owner") };
                property
            }
        }

        impl $owner {$(
            #[doc = concat!(
                "What [`", stringify!($setter), "`](Self::", stringify!($setter), ") sets, to ",
                "[`tween`](Self::tween)."
            )]
            pub const $name: Parameter<Self, $type> =
                Parameter::new(Key::$owner($kind::$property));
        )+}
    };
}

parameters!(Source, Property {
    POSITION: [f32; 3] = Position, set_position;
    VELOCITY: [f32; 3] = Velocity, set_velocity;
    DIRECTION: [f32; 3] = Direction, set_direction;
    GAIN: f32 = Gain, set_gain;
    PITCH: f32 = Pitch, set_pitch;
    MIN_GAIN: f32 = MinGain, set_min_gain;
    MAX_GAIN: f32 = MaxGain, set_max_gain;
    REFERENCE_DISTANCE: f32 = ReferenceDistance, set_reference_distance;
    MAX_DISTANCE: f32 = MaxDistance, set_max_distance;
    ROLLOFF_FACTOR: f32 = RolloffFactor, set_rolloff_factor;
    CONE_INNER_ANGLE: f32 = ConeInnerAngle, set_cone_inner_angle;
    CONE_OUTER_ANGLE: f32 = ConeOuterAngle, set_cone_outer_angle;
    CONE_OUTER_GAIN: f32 = ConeOuterGain, set_cone_outer_gain;
    CONE_OUTER_GAIN_HF: f32 = ConeOuterGainHf, set_cone_outer_gain_hf;
    STEREO_ANGLES: [f32; 2] = StereoAngles, set_stereo_angles;
    PAN: f32 = Pan, set_pan;
    FILTER: Filter = DirectFilter, set_filter;
    DOPPLER_FACTOR: f32 = DopplerFactor, set_doppler_factor;
    AIR_ABSORPTION: f32 = AirAbsorption, set_air_absorption;
    ROOM_ROLLOFF_FACTOR: f32 = RoomRolloffFactor, set_room_rolloff_factor;
    RADIUS: f32 = Radius, set_radius;
    BALANCE: f32 = Balance, set_balance;
    FORWARD: [f32; 3] = Forward, set_forward;
    UP: [f32; 3] = Up, set_up;
    SUPER_STEREO_WIDTH: f32 = SuperStereoWidth, set_super_stereo_width;
});

parameters!(Listener, ListenerProperty {
    GAIN: f32 = Gain, set_gain;
    POSITION: [f32; 3] = Position, set_position;
    VELOCITY: [f32; 3] = Velocity, set_velocity;
    FORWARD: [f32; 3] = Forward, set_orientation;
    UP: [f32; 3] = Up, set_orientation;
    METRES_PER_UNIT: f32 = MetresPerUnit, set_metres_per_unit;
});

parameters!(Bus, BusProperty {
    GAIN: f32 = Gain, set_gain;
    PITCH: f32 = Pitch, set_pitch;
    LOW_PASS: f32 = LowPass, set_low_pass;
    HIGH_PASS: f32 = HighPass, set_high_pass;
});

impl Source {
    /// What [`set_low_pass`](Self::set_low_pass) sets. It is tweened as [a bus's](Bus::tween) is,
    /// whether or not the source plays.
    pub const LOW_PASS: Parameter<Self, f32> = Parameter::new(Key::Bus(BusProperty::LowPass));
    /// The same for [`set_high_pass`](Self::set_high_pass).
    pub const HIGH_PASS: Parameter<Self, f32> = Parameter::new(Key::Bus(BusProperty::HighPass));

    /// The filter that [`set_send`](Self::set_send) gave the send at `index`, to
    /// [`tween`](Self::tween). A send that is not connected has no tweens, and reads as silent.
    pub const fn send_filter(index: usize) -> Parameter<Self, Filter> {
        Parameter::new(Key::Send(index))
    }

    /// Takes a parameter from where it is to `to`. Its getter shows `to` at once, and its setter
    /// ends its tweens. A tween that begins takes over from those that were made before it.
    ///
    /// It advances only while the source plays, so one made before [`play`](Self::play) starts with
    /// the sound. Stopping completes it.
    pub fn tween<T>(
        &self,
        parameter: Parameter<Self, T>,
        to: T,
        tween: impl Into<Tween>,
    ) -> Result<()> {
        if let Key::Bus(_) = parameter.key {
            let to = f32::from_value((parameter.to_value)(to)).expect("a cutoff is a float");
            return self.with_own_bus(|bus| bus.tween(Parameter::new(parameter.key), to, tween));
        }
        let (context, end) = (self.context(), (parameter.target(), (parameter.to_value)(to)));
        context.engine().tween_source(context.id(), self.id(), end, tween.into())
    }

    /// The value that a parameter has reached, for the frame that is rendered next.
    pub fn current<T>(&self, parameter: Parameter<Self, T>) -> T {
        if let Key::Bus(property) = parameter.key {
            let now = self.own_bus().map(|bus| bus.current(Parameter::new(parameter.key)));
            return parameter.typed(now.unwrap_or(property.unset()).to_value());
        }
        let value = self.read(|it| it.current(parameter.target()));
        parameter.typed(value.unwrap_or(Filter::NONE.with_gain(0.0).to_value()))
    }

    /// Gives a command for the frame of `moment`, or for now if that is past. It replaces an
    /// earlier one of its kind. Stopping the source, or starting it over, drops them all.
    ///
    /// A source that waits to start or to resume counts as playing.
    pub fn schedule(&self, cue: Cue, moment: impl Into<Moment>) -> Result<()> {
        self.context().engine().schedule(self.context().id(), self.id(), cue, moment.into())
    }
}

impl Listener {
    /// As [`Source::tween`], but it advances whenever the device renders.
    pub fn tween<T>(
        &self,
        parameter: Parameter<Self, T>,
        to: T,
        tween: impl Into<Tween>,
    ) -> Result<()> {
        let end = (parameter.property(), (parameter.to_value)(to));
        self.context.engine().tween_listener((self.context.id(), self.id()), end, tween.into())
    }

    /// The value that a parameter has reached, for the frame that is rendered next.
    pub fn current<T>(&self, parameter: Parameter<Self, T>) -> T {
        let property = parameter.property();
        let set = self.read();
        let now =
            self.context.read(|it| it.acoustics.timeline.listener_now(self.id(), &set, property));
        parameter.typed(now)
    }
}

impl Bus {
    /// As [`Listener::tween`], but it waits while the bus or one above it is paused. A low-pass
    /// filter that is off starts from 20 kHz, and a high-pass one from 20 Hz.
    pub fn tween(
        &self,
        parameter: Parameter<Self, f32>,
        to: f32,
        tween: impl Into<Tween>,
    ) -> Result<()> {
        self.device().engine().tween_bus(self.id(), (parameter.property(), to), tween.into())
    }

    /// The value that a parameter has reached, for the frame that is rendered next.
    pub fn current(&self, parameter: Parameter<Self, f32>) -> f32 {
        self.device().engine().buses().current(self.id(), parameter.property())
    }
}
