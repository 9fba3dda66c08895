//! The paths of the sources and listeners, seen from above.

use super::{
    chart::{Anchor, Axis, Canvas, FAINT, GRID, INK},
    curves::{Path, Paths},
};

/// With more sources than this, colours repeat and a key would mislead.
const MOST_IN_KEY: usize = 8;
/// The side of the close-up, as a share of the map's.
const CLOSE_UP: f64 = 0.4;

/// A square of the world on a square of the canvas: x across, and z down.
struct View([Axis; 2]);

/// Draws the map, with one of `colours` for each source.
pub(super) fn draw(
    canvas: &mut Canvas,
    paths: &Paths,
    colours: &[&str],
    corner: [f64; 2],
    side: f64,
) {
    let ([left, top], listeners) = (corner, || paths.listeners.values().map(|it| &it.0));
    canvas.heading([left, top - 10.0], "From above");
    let key = if paths.some_left_out { "the first sources only" } else { "dot: last place" };
    canvas.text(
        [left + side, top - 10.0],
        Anchor::End,
        FAINT,
        format_args!("{key} · arrow: listener"),
    );
    let whole = View::around(paths.sources.values().chain(listeners()), corner, side);
    whole.grid(canvas, 6);
    canvas.text([left + side - 5.0, top + side - 6.0], Anchor::End, FAINT, "x");
    canvas.text([left + 5.0, top + 13.0], Anchor::Start, FAINT, "z");
    whole.paths(canvas, paths, colours);

    // What stays near the listener would be lost in a wide map. It gets a corner that is free.
    let near = paths.sources.values().filter(|&path| {
        let both = [path].into_iter().chain(listeners());
        View::around(both, corner, side).width() < whole.width() / 8.0
    });
    let near: Vec<_> = near.collect();
    let (small, margin) = (CLOSE_UP * side, 24.0);
    let mut corners = [
        [side - small - 8.0, 8.0],
        [side - small - 8.0, side - small - margin],
        [margin + 8.0, 8.0],
    ]
    .map(|[x, y]| [left + x, top + y])
    .into_iter();
    let is_free = |corner: &[f64; 2]| {
        let points = paths.sources.values().chain(listeners()).flat_map(Path::points);
        let covers =
            |at: [f64; 2]| (0..2).all(|it| (-4.0..small + 4.0).contains(&(at[it] - corner[it])));
        !points.map(|point| whole.place(point.at)).any(covers)
    };
    if let Some([x, y]) = corners.find(is_free).filter(|_| !near.is_empty()) {
        let close = View::around(near.into_iter().chain(listeners()), [x, y], small);
        canvas.rect(x - 1.0..x + small + 1.0, y - 1.0..y + small + 1.0, FAINT, 0.6);
        close.grid(canvas, 4);
        close.paths(canvas, paths, colours);
    }
    if colours.len() <= MOST_IN_KEY {
        for (line, (source, colour)) in paths.sources.keys().zip(colours).rev().enumerate() {
            let at = [left + 8.0, top + side - 8.0 - 13.0 * line as f64];
            canvas.text(at, Anchor::Start, colour, format_args!("source {source}"));
        }
    }
}

impl View {
    fn around<'a>(paths: impl Iterator<Item = &'a Path>, corner: [f64; 2], side: f64) -> Self {
        let points: Vec<_> = paths.flat_map(Path::points).collect();
        let bounds = [0, 1].map(|axis| {
            [f64::min, f64::max]
                .map(|pick| points.iter().map(|it| it.at[axis]).reduce(pick).unwrap_or(0.0))
        });
        // One scale for both, and never so fine that the numbers cannot tell two ticks apart.
        let reach = |[low, high]: [f64; 2]| (0.58 * (high - low)).max(1e-5 * high.abs());
        let reach = reach(bounds[0]).max(reach(bounds[1])).max(1.2);
        Self([0, 1].map(|axis| {
            let middle = bounds[axis][0].midpoint(bounds[axis][1]);
            Axis {
                values: middle - reach..middle + reach,
                voices: corner[axis]..corner[axis] + side,
            }
        }))
    }

    fn width(&self) -> f64 {
        self.0[0].values.end - self.0[0].values.start
    }

    fn place(&self, at: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.0[axis].place(at[axis]))
    }

    fn grid(&self, canvas: &mut Canvas, lines: usize) {
        let [across, down] = &self.0;
        let (x, y) = (&across.voices, &down.voices);
        canvas.rect(x.clone(), y.clone(), "#f6f8fa", 1.0);
        for (at, label) in across.ticks(lines) {
            canvas.line(&[[at, y.start], [at, y.end]], GRID, 1.0);
            canvas.text([at, y.end + 14.0], Anchor::Middle, FAINT, label);
        }
        for (at, label) in down.ticks(lines) {
            canvas.line(&[[x.start, at], [x.end, at]], GRID, 1.0);
            canvas.text([x.start - 6.0, at + 4.0], Anchor::End, FAINT, label);
        }
    }

    /// Draws the paths that lie wholly within the view.
    fn paths(&self, canvas: &mut Canvas, paths: &Paths, colours: &[&str]) {
        let shows = |at: [f64; 2]| (0..2).all(|axis| self.0[axis].values.contains(&at[axis]));
        let width = if colours.len() > 2 * MOST_IN_KEY { 0.9 } else { 1.8 };
        for ((source, path), colour) in paths.sources.iter().zip(colours) {
            if path.points().all(|point| shows(point.at)) {
                canvas.with_tip(format_args!("source {source}"), |canvas| {
                    let end = self.trail(canvas, path, colour, width);
                    canvas.dot(end, 2.0 * width, colour);
                });
            }
        }
        for (path, [dx, dz]) in paths.listeners.values() {
            let [x, y] = self.trail(canvas, path, INK, 1.2);
            let turn = libm::atan2(*dx, -dz).to_degrees();
            canvas.raw(format_args!(
                r#"<path d="M0 -7L5 5L0 2L-5 5z" transform="translate({x:.1} {y:.1}) rotate({turn:.0})" fill="{INK}"/>"#
            ));
        }
    }

    /// Draws a path, and returns where it ends.
    fn trail(&self, canvas: &mut Canvas, path: &Path, colour: &str, width: f64) -> [f64; 2] {
        let points: Vec<_> = path.points().collect();
        for leg in points.chunk_by(|a, b| a.leg == b.leg) {
            let voices: Vec<_> = leg.iter().map(|point| self.place(point.at)).collect();
            match voices.iter().all(|it| *it == voices[0]) {
                true => canvas.dot(voices[0], width, colour),
                false => canvas.line(&voices, colour, width),
            }
        }
        self.place(points.last().map_or([0.0; 2], |point| point.at))
    }
}
