//! One part of a response, in partitions of one size, convolved by overlap-save.
//!
//! The work for a block of input is cut into steps of about equal cost, which are spread over the
//! time that the next block takes to arrive. So every tick costs about the same.

use super::{HISTORY, TICK};
use crate::Isa;
use crate::biquad::level;
use crate::effect::{OutOfMemory, try_filled};
use crate::fft::{Fft, Row, WIDTH};
use crate::isa::dispatch;

/// The first tap that partitions of `size` frames can deliver on time: a block must arrive, and
/// then all but one of its ticks go by.
pub(super) const fn first_tap(size: usize) -> usize {
    2 * size - TICK
}

#[derive(Debug)]
pub(super) struct Stage {
    size: usize,
    fft: Fft,
    /// The spectrum of each partition, for one channel after another.
    partitions: Box<[Row]>,
    channels: usize,
    /// The spectra of the latest blocks of input, as a ring, and which of them are not silent.
    inputs: Box<[Row]>,
    sounding: Box<[bool]>,
    newest: usize,
    work: Box<[Row]>,
    result: Box<[Row]>,
}

impl Stage {
    /// Takes each channel's taps from [`first_tap`] up to `end`.
    pub fn new(size: usize, channels: &[Box<[f32]>], end: usize) -> Result<Self, OutOfMemory> {
        let (fft, count) = (Fft::new(size)?, (end - first_tap(size)).div_ceil(size));
        let rows = |spectra: usize| try_filled(spectra * fft.rows(), Row::default());
        let (mut partitions, mut work) = (rows(count * channels.len())?, rows(1)?);
        let (mut taps, silence) = (try_filled(size, 0.0)?, try_filled(size, 0.0)?);
        let isa = Isa::best();
        for (index, spectrum) in partitions.chunks_exact_mut(fft.rows()).enumerate() {
            let part = &channels[index / count][first_tap(size) + index % count * size..end];
            taps.fill(0.0);
            for (tap, sample) in taps.iter_mut().zip(part) {
                *tap = sample / size as f32;
            }
            fft.pack(isa, [&taps, &silence], &mut work);
            fft.transform(isa, &mut work, spectrum);
        }
        let (inputs, sounding, result) = (rows(count)?, try_filled(count, false)?, rows(1)?);
        let channels = channels.len();
        Ok(Self { size, fft, partitions, channels, inputs, sounding, newest: 0, work, result })
    }

    pub fn reset(&mut self) {
        self.sounding.fill(false);
        // The ticks before the first whole block go on from these.
        self.work.fill(Row::default());
        self.result.fill(Row::default());
    }

    /// Does this tick's share of the work. `now` counts the frames so far, modulo [`HISTORY`], and
    /// indexes both `history` and each channel of `outputs`.
    pub fn tick(&mut self, isa: Isa, now: usize, history: &[f32], outputs: &mut [[f32; HISTORY]]) {
        let (ticks, tick) = (self.size / TICK, now % self.size / TICK);
        let block_end = now - tick * TICK;
        if tick == 0 {
            self.newest = (self.newest + 1) % self.sounding.len();
            let block =
                |age| &history[(block_end + HISTORY - age * self.size) % HISTORY..][..self.size];
            let blocks = [block(2), block(1)];
            self.sounding[self.newest] = blocks.iter().any(|it| it.iter().any(|&x| x != 0.0));
            self.fft.pack(isa, blocks, &mut self.work);
        }
        let passes = self.fft.passes();
        let per_channel = self.sounding.len() + passes + 1;
        let steps = passes + self.channels * per_channel;
        for step in steps * tick / ticks..steps * (tick + 1) / ticks {
            match step.checked_sub(passes) {
                None => self.transform_input(isa, step),
                Some(step) => {
                    let (channel, due) = (step / per_channel, block_end + self.size - TICK);
                    self.convolve(isa, channel, step % per_channel, &mut outputs[channel], due);
                }
            }
        }
    }

    fn transform_input(&mut self, isa: Isa, pass: usize) {
        if self.sounding[self.newest] {
            let spectrum = &mut self.inputs[self.newest * self.fft.rows()..][..self.fft.rows()];
            self.fft.pass(isa, pass, &mut self.work, spectrum);
        }
    }

    /// One step of a channel: each partition's product, each pass of the inverse transform, and
    /// last adding the block to `output` at `due`.
    fn convolve(&mut self, isa: Isa, channel: usize, step: usize, output: &mut [f32], due: usize) {
        let (count, rows) = (self.sounding.len(), self.fft.rows());
        if step == 0 {
            self.work.fill(Row::default());
        }
        if step < count {
            let block = (self.newest + count - step) % count;
            if self.sounding[block] {
                let input = &self.inputs[block * rows..][..rows];
                let partition = &self.partitions[(channel * count + step) * rows..][..rows];
                add_conjugate_products(isa, input, partition, &mut self.work);
            }
        } else if step - count < self.fft.passes() {
            self.fft.pass(isa, step - count, &mut self.work, &mut self.result);
        } else {
            self.fft.unpack(isa, &mut self.result);
            // The first half has wrapped round, and is dropped.
            let ring = output.as_chunks_mut::<WIDTH>().0;
            dispatch!(level(isa), _ => {
                for (index, row) in self.result.iter().enumerate() {
                    let sums = &mut ring[(due / WIDTH + index) % (HISTORY / WIDTH)];
                    sums.iter_mut().zip(row.im).for_each(|(sum, sample)| *sum += sample);
                }
            });
        }
    }
}

fn add_conjugate_products(isa: Isa, input: &[Row], partition: &[Row], sums: &mut [Row]) {
    dispatch!(level(isa), simd => {
        for ((sum, input), partition) in sums.iter_mut().zip(input).zip(partition) {
            *sum = (sum.load(simd) + (input.load(simd) * partition.load(simd)).conjugate()).to_row();
        }
    });
}
