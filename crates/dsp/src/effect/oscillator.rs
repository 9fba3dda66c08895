//! Waves of a phase that counts a whole turn as 2³², and so never drifts.

/// A phase, or a step of phase, from a number of turns.
pub(super) fn phase_of(turns: f64) -> u32 {
    (turns * 2.0_f64.powi(32)) as i64 as u32
}

/// The step of phase per frame.
pub(super) fn phase_step(hz: f32, rate: u32) -> u32 {
    phase_of(f64::from(hz) / f64::from(rate))
}

/// Rises from 0 to 1, jumps to -1 at half a turn, and rises to 0.
#[inline(always)]
pub(super) fn sawtooth(phase: u32) -> f32 {
    phase as i32 as f32 / (1_u32 << 31) as f32
}

/// In phase with [`sine`].
#[inline(always)]
pub(super) fn triangle(phase: u32) -> f32 {
    2.0 * sawtooth(phase.wrapping_add(1 << 30)).abs() - 1.0
}

/// Good to 4 parts in a million.
#[inline(always)]
pub(super) fn sine(phase: u32) -> f32 {
    let angle = triangle(phase) * std::f32::consts::FRAC_PI_2;
    let square = angle * angle;
    let tail = 1.0 / 120.0 - square * (1.0 / 5040.0 - square * (1.0 / 362_880.0));
    angle * (1.0 - square * (1.0 / 6.0 - square * tail))
}

#[inline(always)]
pub(super) fn cosine(phase: u32) -> f32 {
    sine(phase.wrapping_add(1 << 30))
}
