//! rodio sources as sounds.

use super::*;
use rodio::{Source, buffer::SamplesBuffer, source::SineWave};

fn buffer(channels: u16, rate: u32, samples: &[f32]) -> SamplesBuffer {
    SamplesBuffer::new(channels.try_into().unwrap(), rate.try_into().unwrap(), samples)
}

#[test]
fn later_spans_take_the_format_of_the_first() {
    let spans = || {
        rodio::source::from_iter([
            buffer(2, 8, &[1., -1., 2., -2.]),
            buffer(1, 4, &[3., 5., 7.]),
            buffer(2, 16, &[7., 7., 0., 0., 8., -8., 0., 0.]),
        ])
    };
    let expected =
        [1., -1., 2., -2., 3., 3., 4., 4., 5., 5., 6., 6., 7., 7., 7., 7., 7., 7., 8., -8.];
    let mut sound = from_source(spans()).unwrap();
    assert_eq!(sound.format(), Format::stereo(8));
    assert_eq!(drain(&mut *sound).unwrap(), expected);
}

#[test]
fn a_source_can_be_endless_sought_and_mixed_down() {
    let mut endless = from_source(SineWave::new(440.0)).unwrap();
    let mut samples = Vec::new();
    assert_eq!((endless.duration(), endless.read(99, &mut samples)), (None, Ok(99)));
    assert_eq!(samples, SineWave::new(440.0).take(99).collect::<Vec<_>>());

    let stereo = buffer(2, 1, &[1., 0., 2., 4., 0., 8.]);
    let mut sound = mono(from_source(stereo.clone()).unwrap());
    assert_eq!(drain(&mut *sound).unwrap(), [0.5, 3.0, 4.0]);
    sound.seek(Duration::from_secs(1)).unwrap();
    assert_eq!(drain(&mut *sound).unwrap(), [3.0, 4.0]);
    let refusal = from_source(stereo.buffered()).unwrap().seek(Duration::ZERO);
    assert_eq!(refusal.unwrap_err().kind(), DecodeErrorKind::Seek);
}
