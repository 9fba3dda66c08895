//! Steers the four uncorrelated outputs of the reflections or the tail by a pan vector.

/// Gives the W plane the energy that the input has, at a level of 1.
const FIELD_GAIN: f32 = 0.72;

/// In a diffuse field each direction plane has a third of the energy of W.
const DIFFUSE_GAIN: f32 = 0.577_350_3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pan {
    pub is_field: bool,
    /// Each plane's gain for its own uncorrelated signal.
    pub diffuse: [f32; 4],
    /// Each direction plane's gain for the signal of W.
    pub focused: [f32; 4],
}

impl Pan {
    /// W keeps its level however the rest is steered. In EFX's pan vectors +z is ahead.
    pub fn field(vector: [f32; 3], level: f32) -> Self {
        let [right, up, ahead] = within_unit_length(vector);
        let focus = (right * right + up * up + ahead * ahead).sqrt().min(1.0);
        let rest = DIFFUSE_GAIN * (1.0 - focus);
        Self { is_field: true, diffuse: [1.0, rest, rest, rest], focused: [0.0, -right, up, ahead] }
            .scaled(level * FIELD_GAIN)
    }

    /// Version 1 only: shares `level` among the four corners at constant power.
    pub fn version_1(vector: [f32; 3], level: f32) -> Self {
        let [right, _, ahead] = within_unit_length(vector);
        let diffuse = [(-right, ahead), (right, ahead), (-right, -ahead), (right, -ahead)]
            .map(|(side, end)| level * ((1.0 + side) * (1.0 + end)).sqrt());
        Self { is_field: false, diffuse, focused: [0.0; 4] }
    }

    pub fn scaled(self, factor: f32) -> Self {
        let scale = |gains: [f32; 4]| gains.map(|gain| gain * factor);
        Self { diffuse: scale(self.diffuse), focused: scale(self.focused), ..self }
    }
}

fn within_unit_length(vector: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = vector.map(f64::from);
    let length = (x * x + y * y + z * z).sqrt().max(1.0);
    [x, y, z].map(|part| (part / length) as f32)
}
