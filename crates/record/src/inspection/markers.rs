//! The program's markers in the plot: a line through the timeline, and a label below it.

use std::ops::Range;

use super::{
    Marker,
    chart::{Anchor, Axis, Canvas, INK, shortened, width},
};

/// Labels take turns in this many rows, which are this far apart.
const ROWS: usize = 3;
const PITCH: f64 = 14.0;
/// Markers that are closer than this share a line.
const CLOSEST: f64 = 3.0;

/// The room that the labels need.
pub(super) fn height(markers: &[Marker]) -> f64 {
    PITCH * markers.len().min(ROWS) as f64
}

/// Draws lines over `timeline`, and their labels from `top` down and up to `right`.
pub(super) fn draw(
    canvas: &mut Canvas,
    markers: &[Marker],
    time: &Axis,
    timeline: &Range<f64>,
    [right, top]: [f64; 2],
) {
    let mut groups: Vec<(f64, &Marker, usize)> = Vec::new();
    for marker in markers {
        let x = time.place(marker.time.as_secs_f64());
        match groups.last_mut() {
            Some((first, _, more)) if x - *first < CLOSEST => *more += 1,
            _ => groups.push((x, marker, 0)),
        }
    }
    // Where the latest label of each row ends.
    let mut taken = [time.place(0.0); ROWS];
    for (index, &(x, marker, more)) in groups.iter().enumerate() {
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        let (text, y) = (format!("{}{more}", marker.text), top + PITCH * (index % ROWS) as f64);
        let (next, taken) = (groups.get(index + ROWS), &mut taken[index % ROWS]);
        let (before, after) = (x - *taken - 10.0, next.map_or(right, |it| it.0) - x - 10.0);
        let follows = after >= width(&text).min(before);
        let label = shortened(&text, if follows { after } else { before });
        *taken = x + 6.0 + label.as_deref().filter(|_| follows).map_or(0.0, width);
        canvas.with_tip(format_args!("{:.3} s: {text}", marker.time.as_secs_f64()), |canvas| {
            canvas.rect(x - 0.5..x + 0.5, timeline.clone(), INK, 0.6);
            canvas.area(&[[x - 3.5, y + 10.0], [x + 3.5, y + 10.0], [x, y + 2.0]], INK);
            if let Some(label) = label {
                let (x, anchor) =
                    if follows { (x + 6.0, Anchor::Start) } else { (x - 6.0, Anchor::End) };
                canvas.text([x, y + 10.0], anchor, INK, label);
            }
        });
    }
}
