//! Between our frames and a device's, which may have other channels, order and sample type.

use aloud_core::{Channel::*, Layout};
use dasp::sample::{FromSample, Sample};

/// Which of our channels each of a device's carries.
pub struct ChannelMap {
    pub layout: Layout,
    ours: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
enum Order {
    /// The order of our layouts.
    Wav,
    /// The rear pair comes before the centre and the LFE.
    Alsa,
}

impl ChannelMap {
    /// For a device on this operating system.
    pub fn native(channels: usize) -> Self {
        Self::new(channels, if crate::ALSA { Order::Alsa } else { Order::Wav })
    }

    fn new(channels: usize, order: Order) -> Self {
        let layout = match (channels, order) {
            (1, _) => Layout::Mono,
            (4 | 5, _) => Layout::Quad,
            (6, _) | (7, Order::Alsa) => Layout::Surround51,
            (7, Order::Wav) => Layout::Surround61,
            (8, _) => Layout::Surround71,
            // More than eight is a studio interface, whose first pair feeds the monitors.
            _ => Layout::Stereo,
        };
        let speakers = match order {
            Order::Alsa if channels > 1 => {
                &[Left, Right, RearLeft, RearRight, Centre, Lfe, SideLeft, SideRight]
            }
            _ => layout.channels(),
        };
        let ours = (0..channels).map(|index| layout.index_of(*speakers.get(index)?));
        Self { layout, ours: ours.collect() }
    }

    /// The device's channel count.
    pub fn channels(&self) -> usize {
        self.ours.len()
    }

    pub fn write<T: Sample + FromSample<f32>>(&self, block: &[f32], device: &mut [T]) {
        let frames = block.chunks_exact(self.layout.count());
        for (frame, device) in frames.zip(device.chunks_exact_mut(self.channels())) {
            for (sample, ours) in device.iter_mut().zip(&self.ours) {
                // dasp wraps 24-bit samples at full scale, so stay one step of theirs below it.
                let value = ours.map_or(0.0, |it| frame[it].clamp(-1.0, 1.0 - f32::EPSILON));
                *sample = T::from_sample(value);
            }
        }
    }

    pub fn read<T: Sample>(&self, device: &[T], block: &mut [f32])
    where
        f32: FromSample<T>,
    {
        let frames = block.chunks_exact_mut(self.layout.count());
        for (frame, device) in frames.zip(device.chunks_exact(self.channels())) {
            for (&sample, ours) in device.iter().zip(&self.ours) {
                if let Some(index) = *ours {
                    frame[index] = f32::from_sample(sample);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use dasp::sample::I24;

    use super::*;

    /// Our channels, numbered from 1, as a device gets them.
    fn mapped(channels: usize, order: Order) -> Vec<i8> {
        let map = ChannelMap::new(channels, order);
        let frame: Vec<_> = (1..=map.layout.count()).map(|n| n as f32 / 128.0).collect();
        let (mut device, mut back) = (vec![-1; channels], vec![0.0; frame.len()]);
        map.write(&frame, &mut device);
        map.read(&device, &mut back);
        assert_eq!(back, frame);
        device
    }

    #[test]
    fn alsa_gets_the_rear_pair_before_the_centre() {
        assert_eq!(mapped(6, Order::Alsa), [1, 2, 5, 6, 3, 4]);
        assert_eq!(mapped(8, Order::Alsa), [1, 2, 5, 6, 3, 4, 7, 8]);
        assert_eq!(mapped(8, Order::Wav), [1, 2, 3, 4, 5, 6, 7, 8]);
    }

    #[test]
    fn channels_beyond_the_layout_are_silent() {
        assert_eq!(mapped(1, Order::Alsa), [1]);
        assert_eq!(mapped(3, Order::Alsa), [1, 2, 0]);
        assert_eq!(mapped(5, Order::Alsa), [1, 2, 3, 4, 0]);
        assert_eq!(mapped(7, Order::Alsa), [1, 2, 5, 6, 3, 4, 0]);
        assert_eq!(mapped(10, Order::Wav), [1, 2, 0, 0, 0, 0, 0, 0, 0, 0]);
    }

    #[test]
    fn an_overload_clips_and_does_not_wrap() {
        let (map, mut wide, mut unsigned) =
            (ChannelMap::new(3, Order::Wav), [I24::EQUILIBRIUM; 3], [0u16; 3]);
        map.write(&[1.0, -3.0], &mut wide);
        map.write(&[2.0, -1.0], &mut unsigned);
        assert_eq!(wide.map(I24::inner), [(1 << 23) - 1, -(1 << 23), 0]);
        assert_eq!(unsigned, [u16::MAX, 0, 1 << 15]);
    }
}
