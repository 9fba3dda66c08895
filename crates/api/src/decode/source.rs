//! Plays any rodio source, converting later spans to the format of the first.

use super::{DecodeError, DecodeErrorKind, Frames, remix::speakers};
use crate::remix::Remix;
use aloud_core::Format;
use rodio::Source;
use std::{mem, time::Duration};

pub(crate) fn from_source(
    source: impl Source + Send + 'static,
) -> Result<Box<dyn Frames>, DecodeError> {
    let mut spans = Spans { source, left: 0, frame: Vec::new() };
    let first = spans.next_frame();
    let shape = first.unwrap_or_else(|| spans.shape());
    let (channels, layout) = speakers(shape.channels, 0)?;
    let mut adapter = Adapter {
        spans,
        format: Format::new(layout, shape.rate),
        remix: (shape.channels, Remix::new(&channels, layout)),
        current: Frame::default(),
        next: Frame::default(),
        phase: u64::from(shape.rate) * UNPRIMED,
    };
    adapter.advance(first)?;
    adapter.phase -= u64::from(shape.rate);
    Ok(Box::new(adapter))
}

#[derive(Clone, Copy)]
struct Shape {
    channels: usize,
    rate: u32,
}

/// Cuts a source's samples into frames.
struct Spans<S> {
    source: S,
    /// Samples left in the span, or 0 if that is not known.
    left: usize,
    frame: Vec<f32>,
}

impl<S: Source> Spans<S> {
    fn shape(&self) -> Shape {
        Shape {
            channels: self.source.channels().get().into(),
            rate: self.source.sample_rate().get(),
        }
    }

    // rodio's samples are `f64` if any crate in the program turns on its `64bit` feature.
    #[allow(clippy::unnecessary_cast)]
    fn next_frame(&mut self) -> Option<Shape> {
        // Some sources announce a span on the last sample of the one before, others only once it
        // has begun. Just after a frame's first sample both are right, unless that ended the span.
        let before = self.shape();
        let first = self.source.next()?;
        let span = self.source.current_span_len();
        let shape = if self.left == 1 || span == Some(0) { before } else { self.shape() };
        if self.left == 0 {
            self.left = span.unwrap_or(0);
        }
        self.left = self.left.saturating_sub(shape.channels);
        self.frame.clear();
        self.frame.push(first as f32);
        for _ in 1..shape.channels {
            self.frame.push(self.source.next()? as f32);
        }
        Some(shape)
    }
}

/// One frame in the output's layout. It has no samples once the source has ended.
#[derive(Default)]
struct Frame {
    samples: Vec<f32>,
    rate: u32,
}

/// How many frames must be fetched before the first can be played.
const UNPRIMED: u64 = 2;

struct Adapter<S> {
    spans: Spans<S>,
    format: Format,
    /// With the number of channels that it takes.
    remix: (usize, Remix),
    current: Frame,
    next: Frame,
    /// How far the output is from `current` to `next`, out of the output's rate.
    phase: u64,
}

impl<S: Source> Adapter<S> {
    fn advance(&mut self, fetched: Option<Shape>) -> Result<(), DecodeError> {
        mem::swap(&mut self.current, &mut self.next);
        self.next.samples.clear();
        if let Some(Shape { channels, rate }) = fetched {
            if channels != self.remix.0 {
                self.remix = (channels, Remix::new(&speakers(channels, 0)?.0, self.format.layout));
            }
            self.remix.1.append(&self.spans.frame, &mut self.next.samples);
            self.next.rate = rate;
        }
        Ok(())
    }
}

impl<S: Source + Send> Frames for Adapter<S> {
    fn format(&self) -> Format {
        self.format
    }

    fn duration(&self) -> Option<Duration> {
        self.spans.source.total_duration()
    }

    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize, DecodeError> {
        let whole = u64::from(self.format.rate);
        for count in 0..frames {
            while self.phase >= whole {
                self.phase -= whole;
                let fetched = self.spans.next_frame();
                self.advance(fetched)?;
            }
            let (current, next) = (&self.current.samples, &self.next.samples);
            if current.is_empty() {
                return Ok(count);
            } else if self.phase == 0 || next.is_empty() {
                out.extend_from_slice(current);
            } else {
                let part = self.phase as f32 / whole as f32;
                out.extend(current.iter().zip(next).map(|(a, b)| a + (b - a) * part));
            }
            self.phase += u64::from(self.current.rate);
        }
        Ok(frames)
    }

    fn seek(&mut self, to: Duration) -> Result<(), DecodeError> {
        let refused = |error| DecodeError::new(DecodeErrorKind::Seek, error);
        self.spans.source.try_seek(to).map_err(refused)?;
        self.spans.left = 0;
        self.phase = u64::from(self.format.rate) * UNPRIMED;
        Ok(())
    }
}
