//! The listener: where a context is heard from.

use crate::{
    Error, Result,
    model::{range::Range, source::Params, vector::Vector},
};

/// A context's listener.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    /// Scales everything in the context.
    pub gain: f32,
    /// Where the listener is.
    pub position: [f32; 3],
    /// In units a second, for the Doppler shift only.
    pub velocity: [f32; 3],
    /// Where the nose points.
    pub forward: [f32; 3],
    /// Roughly where the top of the head points.
    pub up: [f32; 3],
    /// The length of a unit, for air absorption and reverb.
    pub metres_per_unit: f32,
}

/// A change to a [`Listener`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each sets the fields of its name")]
pub enum ListenerSetting {
    Gain(f32),
    Position([f32; 3]),
    Velocity([f32; 3]),
    Orientation { forward: [f32; 3], up: [f32; 3] },
    MetresPerUnit(f32),
}

impl ListenerSetting {
    /// The orientation that a quaternion `[x, y, z, w]` turns the first one to.
    pub fn rotation(quaternion: [f32; 4]) -> Result<Self> {
        let [x, y, z, w] = Range::FINITE.check_all("a part of the rotation", quaternion)?;
        let (axis, w) = (Vector::from([x, y, z]), f64::from(w));
        let norm = axis.dot(axis) + w * w;
        if norm == 0.0 {
            return Err(Error::out_of_range("the rotation's length", 0.0, "above 0"));
        }
        let Listener { forward, up, .. } = Listener::default();
        let [forward, up] = [forward, up]
            .map(Vector::from)
            .map(|it| (it + axis.cross(axis.cross(it) + it * w) * (2.0 / norm)).into());
        Ok(Self::Orientation { forward, up })
    }
}

impl Default for Listener {
    fn default() -> Self {
        Self {
            gain: 1.0,
            position: [0.0; 3],
            velocity: [0.0; 3],
            forward: [0.0, 0.0, -1.0],
            up: [0.0, 1.0, 0.0],
            metres_per_unit: 1.0,
        }
    }
}

impl Listener {
    /// How far away a source is.
    pub fn distance_to(&self, source: &Params) -> f64 {
        let origin = if source.relative { [0.0; 3] } else { self.position };
        (Vector::from(source.position) - origin.into()).length()
    }

    #[inline]
    #[doc(hidden)]
    pub fn apply(&mut self, setting: ListenerSetting) -> Result<()> {
        use ListenerSetting::*;
        let finite = |what, vector| Range::FINITE.check_all(what, vector);
        match setting {
            Gain(gain) => self.gain = Range::NOT_NEGATIVE.check("the listener's gain", gain)?,
            Position(at) => self.position = finite("a part of the listener's position", at)?,
            Velocity(speed) => self.velocity = finite("a part of the listener's velocity", speed)?,
            Orientation { forward, up } => {
                let what = "a part of the listener's orientation";
                (self.forward, self.up) = (finite(what, forward)?, finite(what, up)?);
            }
            MetresPerUnit(metres) => {
                self.metres_per_unit = Range::POSITIVE.check("metres per unit", metres)?;
            }
        }
        Ok(())
    }
}

/// The listener's own axes, at right angles whatever vectors the program gave.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Head {
    right: Vector,
    up: Vector,
    back: Vector,
}

impl Head {
    pub fn of(listener: &Listener) -> Self {
        Self::facing(listener.forward, listener.up)
    }

    pub(crate) fn facing(forward: [f32; 3], up: [f32; 3]) -> Self {
        let forward = Vector::from(forward).unit().unwrap_or(Vector(0.0, 0.0, -1.0));
        // An up vector along the line of sight says nothing, so a world axis stands in for it.
        let right = [up, [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
            .into_iter()
            .filter_map(|up| Some(forward.cross(Vector::from(up).unit()?)))
            .find(|right| right.length() > 1e-9)
            .and_then(Vector::unit)
            .unwrap_or(Vector(1.0, 0.0, 0.0));
        Self { right, up: right.cross(forward), back: forward * -1.0 }
    }

    /// The inverse of [`sees`](Self::sees).
    pub(crate) fn to_world(self, Vector(x, y, z): Vector) -> Vector {
        self.right * x + self.up * y + self.back * z
    }

    /// A world vector as the listener sees it: x to the right, y up and z behind.
    pub fn sees(&self, vector: Vector) -> Vector {
        Vector(vector.dot(self.right), vector.dot(self.up), vector.dot(self.back))
    }
}
