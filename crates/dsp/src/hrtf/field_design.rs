//! Designs the filters that take an ambisonic field to the left ear, by magnitude least squares.
//!
//! A few harmonics can follow the ear's response over all directions only at low frequencies.
//! Higher up, where people do not hear the phase between their ears, each frequency keeps the
//! phases that the one below it came out with, and only the magnitudes are fitted.

use std::f64::consts::{PI, TAU};

use super::design::fade_out;
use super::fir::Filter;
use super::spectrum::{Complex, Fourier, polar, times};
use super::table::HrtfTable;
use crate::Isa;
use crate::ambisonics::{Field, channels, degree, harmonics};

/// The directions that are fitted. They are spread evenly, so that a fit is a projection.
const DIRECTIONS: usize = 160;
/// Phase is fitted up to this frequency times the order.
const PHASE_HZ: f64 = 600.0;
/// The seconds that a filter starts before a sound would reach the middle of the head.
const LEAD: f64 = 0.000_5;

/// The left ear's response to one direction, timed from the middle of the head.
struct Response {
    field: Field,
    spectrum: Vec<Complex>,
}

/// One filter for each channel of a field of `order`.
pub fn design(table: &HrtfTable, order: usize) -> Vec<Filter> {
    let (taps, rate) = (table.taps(), f64::from(table.rate()));
    let fourier = Fourier::new((4 * taps).next_power_of_two());
    let (responses, size) = (responses(table, &fourier), fourier.size() as f64);
    let (phase_bins, lead) = (PHASE_HZ * order as f64 / rate * size, (LEAD * rate).round());
    let mut spectra = vec![Vec::new(); channels(order)];
    let mut gains = vec![[0.0; 2]; channels(order)];
    for bin in 0..=fourier.size() / 2 {
        gains = fit(&responses, bin, &gains, bin as f64 <= phase_bins);
        let delay = polar(1.0, -TAU * bin as f64 / size * lead);
        spectra.iter_mut().zip(&gains).for_each(|(it, &gain)| it.push(times(gain, delay)));
    }
    let realise = |spectrum: &Vec<Complex>| {
        let mut filter = Filter::silent(taps);
        for (tap, (out, value)) in filter.taps.iter_mut().zip(fourier.inverse(spectrum)).enumerate()
        {
            *out = (value * fade_out(tap, taps, taps / 16)) as f32;
        }
        // Cutting the response short changes its gain at 0 Hz, which a wide bump puts right.
        let missing = spectrum[0][0] - f64::from(filter.taps.iter().sum::<f32>());
        for (tap, out) in filter.taps.iter_mut().enumerate() {
            let bump = 1.0 - libm::cos(TAU * (tap as f64 + 0.5) / taps as f64);
            *out += (missing * bump / taps as f64) as f32;
        }
        filter.seal();
        filter
    };
    spectra.iter().map(realise).collect()
}

/// The right ear's responses count too, as the left's to the mirrored direction.
fn responses(table: &HrtfTable, fourier: &Fourier) -> Vec<Response> {
    let mut pair = [(); 2].map(|()| Filter::silent(table.taps()));
    let mut responses = Vec::with_capacity(2 * DIRECTIONS);
    for point in 0..DIRECTIONS {
        // A Fibonacci spiral.
        let up = 1.0 - (2 * point + 1) as f64 / DIRECTIONS as f64;
        let [back, right] = polar((1.0 - up * up).sqrt(), point as f64 * PI * (3.0 - 5f64.sqrt()));
        let [right, up, back] = [right, up, back].map(|part| part as f32);
        table.look_up(Isa::SCALAR, [right, up, back].into(), &mut pair);
        let middle = 1.0 + pair[0].delay.max(pair[1].delay) as f64 / 2.0;
        for (filter, right) in pair.iter().zip([right, -right]) {
            let step = polar(1.0, -TAU * (filter.delay as f64 - middle) / fourier.size() as f64);
            let mut spectrum = fourier.of_real(filter.taps.iter().map(|&tap| f64::from(tap)));
            spectrum.iter_mut().fold([1.0, 0.0], |delay, bin| {
                *bin = times(*bin, delay);
                times(delay, step)
            });
            responses.push(Response { field: harmonics([right, up, back]), spectrum });
        }
    }
    responses
}

/// Each channel's gain at `bin`, given those of the bin `below`.
fn fit(responses: &[Response], bin: usize, below: &[Complex], with_phase: bool) -> Vec<Complex> {
    let power = |[re, im]: Complex| re * re + im * im;
    let (mut gains, mut wanted_power) = (vec![[0.0; 2]; below.len()], 0.0);
    for Response { field, spectrum } in responses {
        let mut wanted = spectrum[bin];
        wanted_power += power(wanted) / responses.len() as f64;
        if !with_phase {
            let mut heard = [0.0; 2];
            below.iter().zip(field).for_each(|(&gain, &it)| add_scaled(&mut heard, gain, it));
            wanted = heard.map(|part| part * (power(wanted) / power(heard).max(1e-20)).sqrt());
        }
        gains.iter_mut().zip(field).for_each(|(gain, &it)| add_scaled(gain, wanted, it));
    }
    // A harmonic's mean square is one over this. The result has the ear's mean power.
    let weight = |acn: usize| (2 * degree(acn) + 1) as f64;
    let fitted: f64 = gains.iter().enumerate().map(|(acn, &it)| weight(acn) * power(it)).sum();
    let scale = (wanted_power / fitted.max(1e-20)).sqrt();
    gains.iter().enumerate().map(|(acn, it)| it.map(|part| part * weight(acn) * scale)).collect()
}

fn add_scaled(sum: &mut Complex, [re, im]: Complex, factor: f32) {
    *sum = [sum[0] + re * f64::from(factor), sum[1] + im * f64::from(factor)];
}
