//! The pieces that a plot is drawn with: SVG elements and linear axes.

use std::{fmt::Display, ops::Range};

pub(super) const INK: &str = "#24292f";
pub(super) const FAINT: &str = "#6e7781";
pub(super) const GRID: &str = "#e3e6ea";
pub(super) const ALARM: &str = "#d1242f";

#[derive(Default)]
pub(super) struct Canvas(String);

/// Which part of a text is at its place.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// About how wide `text` is. Characters beyond the European alphabets are taken to be square.
pub(super) fn width(text: &str) -> f64 {
    text.chars().map(|c| if c < '\u{1100}' { 6.3 } else { 11.0 }).sum()
}

/// As much of `text` as fits in `room`, unless that is next to nothing.
pub(super) fn shortened(text: &str, room: f64) -> Option<String> {
    if width(text) <= room {
        return Some(text.to_owned());
    }
    let starts = text.char_indices().skip(3).map(|(end, _)| format!("{}…", &text[..end]));
    starts.take_while(|start| width(start) <= room).last()
}

fn escaped(text: impl Display) -> String {
    text.to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Canvas {
    /// Adds markup, which must hold nothing from the recording but numbers.
    pub fn raw(&mut self, element: impl Display) {
        self.0 += &format!("{element}\n");
    }

    pub fn text(&mut self, [x, y]: [f64; 2], anchor: Anchor, colour: &str, text: impl Display) {
        let (anchor, text) = (["start", "middle", "end"][anchor as usize], escaped(text));
        self.raw(format_args!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{colour}">{text}</text>"#
        ));
    }

    pub fn heading(&mut self, [x, y]: [f64; 2], text: impl Display) {
        self.raw(r#"<g font-size="13" font-weight="bold">"#);
        self.text([x, y], Anchor::Start, INK, text);
        self.raw("</g>");
    }

    /// Draws something that shows `tip` under the pointer.
    pub fn with_tip(&mut self, tip: impl Display, draw: impl FnOnce(&mut Self)) {
        self.raw(format_args!("<g><title>{}</title>", escaped(tip)));
        draw(self);
        self.raw("</g>");
    }

    pub fn rect(&mut self, x: Range<f64>, y: Range<f64>, colour: &str, opacity: f64) {
        let (width, height, x, y) = (x.end - x.start, y.end - y.start, x.start, y.start);
        self.raw(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}" fill-opacity="{opacity}"/>"#
        ));
    }

    pub fn dot(&mut self, [x, y]: [f64; 2], radius: f64, colour: &str) {
        self.raw(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{colour}"/>"#));
    }

    pub fn line(&mut self, points: &[[f64; 2]], colour: &str, width: f64) {
        self.raw(format_args!(
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#,
            list(points)
        ));
    }

    pub fn area(&mut self, points: &[[f64; 2]], colour: &str) {
        self.raw(format_args!(r#"<polygon points="{}" fill="{colour}"/>"#, list(points)));
    }

    pub fn finish(self, width: f64, height: f64) -> String {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11" stroke-linejoin="round">
<rect width="100%" height="100%" fill="white"/>
{}</svg>
"#,
            self.0
        )
    }
}

fn list(points: &[[f64; 2]]) -> String {
    let mut points: Vec<_> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    points.dedup();
    points.join(" ")
}

/// Maps values to voices on the canvas.
#[derive(Clone)]
pub(super) struct Axis {
    pub values: Range<f64>,
    pub voices: Range<f64>,
}

impl Axis {
    pub fn place(&self, value: f64) -> f64 {
        let share = (value - self.values.start) / (self.values.end - self.values.start);
        self.voices.start + share.clamp(0.0, 1.0) * (self.voices.end - self.voices.start)
    }

    /// At most `most` round values and one more, each with its place and its text.
    pub fn ticks(&self, most: usize) -> impl Iterator<Item = (f64, String)> {
        let least = (self.values.end - self.values.start) / most as f64;
        let power = libm::floor(libm::log10(least));
        let steps = [1.0, 2.0, 5.0, 10.0].map(|it| it * libm::pow(10.0, power));
        let step = steps.into_iter().find(|&step| step >= least).unwrap_or(least);
        let (first, decimals) =
            (libm::ceil(self.values.start / step), -libm::floor(libm::log10(step)));
        let values = (0..=most).map(move |index| (first + index as f64) * step + 0.0);
        values.filter(|&value| value <= self.values.end).map(move |value| match value.abs() < 1e7 {
            true => (self.place(value), format!("{value:.*}", decimals as usize)),
            false => (self.place(value), format!("{value:.2e}")),
        })
    }
}
