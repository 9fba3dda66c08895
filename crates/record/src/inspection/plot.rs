//! An inspection as a picture. Its size is bounded, however long and crowded the recording.

use std::{collections::BTreeMap, ops::Range, time::Duration};

use aloud_core::SourceId;

use super::{
    Inspection, Play,
    chart::{ALARM, Anchor, Axis, Canvas, FAINT, GRID, INK, shortened, width},
    map, markers,
    text::counted,
};
use crate::Ending;

const WIDTH: f64 = 1_120.0;
const TOP: f64 = 84.0;
/// Where the timeline and the level are, and where the map is.
const TIMES: Range<f64> = 135.0..690.0;
const MAP: Range<f64> = 750.0..1_100.0;
const LEVEL_HEIGHT: f64 = 120.0;
/// With more sources than this, neighbours share a row.
const MOST_ROWS: usize = 32;
const MOST_ERRORS: usize = 4;
const COLOURS: [&str; 8] =
    ["#0969da", "#e16f24", "#1a7f37", "#8250df", "#1b9aaa", "#bf3989", "#9a6700", "#57606a"];

struct Plot<'a> {
    report: &'a Inspection,
    canvas: Canvas,
    time: Axis,
    /// Each source's place in the order of first plays.
    order: BTreeMap<SourceId, usize>,
}

pub(super) fn draw(report: &Inspection) -> String {
    let mut order = BTreeMap::new();
    for play in report.plays() {
        let next = order.len();
        order.entry(play.source).or_insert(next);
    }
    let time = Axis { values: 0.0..report.duration.as_secs_f64().max(1e-3), voices: TIMES };
    let mut plot = Plot { report, canvas: Canvas::default(), time, order };
    let timeline = TOP..TOP + (14.0 * plot.rows() as f64).max(178.0);
    let level = timeline.end + markers::height(report.markers()) + 52.0;
    let level = level..level + LEVEL_HEIGHT;
    plot.title();
    plot.timeline(timeline.clone());
    let corner = [MAP.start - 30.0, timeline.end + 19.0];
    markers::draw(&mut plot.canvas, report.markers(), &plot.time, &timeline, corner);
    plot.level(level.clone());
    let colours = report.paths.sources.keys().map(|&it| plot.row(it).map_or(FAINT, colour));
    let colours: Vec<_> = colours.collect();
    map::draw(&mut plot.canvas, &report.paths, &colours, [MAP.start, TOP], MAP.end - MAP.start);
    let bottom = plot.errors(timeline, level.end + 52.0);
    plot.canvas.finish(WIDTH, bottom)
}

impl Plot<'_> {
    fn sources_per_row(&self) -> usize {
        self.order.len().div_ceil(MOST_ROWS).max(1)
    }

    fn rows(&self) -> usize {
        self.order.len().div_ceil(self.sources_per_row())
    }

    fn row(&self, source: SourceId) -> Option<usize> {
        self.order.get(&source).map(|index| index / self.sources_per_row())
    }

    /// Wide enough to be seen.
    fn span(&self, time: &Range<Duration>) -> Range<f64> {
        let [start, end] = [time.start, time.end].map(|it| self.time.place(it.as_secs_f64()));
        start..end.max(start + 1.5)
    }

    fn title(&mut self) {
        let report = self.report;
        self.canvas.heading([20.0, 26.0], report.summary());
        let facts = [
            Some(counted(report.plays.count(), "play", "plays")),
            Some(report.markers.count())
                .filter(|&count| count > 0)
                .map(|count| counted(count, "marker", "markers")),
            Some(counted(report.error_count(), "AL error", "AL errors")),
            Some(counted(report.starvations.count(), "gap in a stream", "gaps in streams")),
            (report.plays.unlisted > 0)
                .then(|| format!("{} plays are drawn", report.plays().len())),
            (report.ending != Ending::Complete).then(|| "the recording is cut short".to_owned()),
        ];
        let facts: Vec<_> = facts.into_iter().flatten().collect();
        self.canvas.text([20.0, 44.0], Anchor::Start, FAINT, facts.join(" · "));
    }

    fn time_grid(&mut self, y: &Range<f64>) {
        for (x, label) in self.time.ticks(10) {
            self.canvas.line(&[[x, y.start], [x, y.end]], GRID, 1.0);
            self.canvas.text([x, y.end + 14.0], Anchor::Middle, FAINT, format_args!("{label} s"));
        }
    }

    fn timeline(&mut self, y: Range<f64>) {
        self.canvas.heading([TIMES.start, y.start - 10.0], "Sources");
        let key = "pale: paused · red: starved · red mark: AL error";
        self.canvas.text([TIMES.end, y.start - 10.0], Anchor::End, FAINT, key);
        self.time_grid(&y);
        let mut rows: Vec<Vec<&Play>> = vec![Vec::new(); self.rows()];
        let mut gaps = vec![Vec::new(); rows.len()];
        for play in self.report.plays() {
            self.row(play.source).inspect(|&row| rows[row].push(play));
        }
        for gap in self.report.starvations() {
            self.row(gap.source).inspect(|&row| gaps[row].push(self.span(&gap.time)));
        }
        let pitch = ((y.end - y.start) / rows.len().max(1) as f64).min(40.0);
        for (row, (plays, gaps)) in rows.iter().zip(gaps).enumerate() {
            let middle = y.start + pitch * (row as f64 + 0.5);
            let (bar, colour) = (middle - 0.33 * pitch..middle + 0.33 * pitch, colour(row));
            let label = match self.sources_per_row() {
                1 => row_label(plays),
                sources => format!(
                    "{} and {} more",
                    plays[0].source,
                    sources.min(self.order.len() - row * sources) - 1
                ),
            };
            self.canvas.text([TIMES.start - 8.0, middle + 4.0], Anchor::End, INK, label);
            if self.sources_per_row() == 1 && plays.len() <= 100 {
                plays.iter().for_each(|play| self.bar(play, bar.clone(), colour));
            } else {
                for x in merged(plays.iter().map(|play| self.span(&play.time)).collect()) {
                    self.canvas.rect(x, bar.clone(), colour, 0.85);
                }
            }
            for x in merged(gaps) {
                // Under the bar where there is room, so that its label can still be read.
                let top = if pitch >= 30.0 { middle + 0.2 * pitch } else { middle - 0.45 * pitch };
                self.canvas.rect(x, top..middle + 0.45 * pitch, ALARM, 1.0);
            }
        }
    }

    fn bar(&mut self, play: &Play, y: Range<f64>, colour: &str) {
        let x = self.span(&play.time);
        let pauses = merged(play.pauses.iter().map(|pause| self.span(pause)).collect());
        let buffer = play.buffer.map_or(String::new(), |buffer| format!("buffer {buffer}"));
        let name = (!play.sound_names.is_empty()).then(|| play.sound_names.join(" then "));
        self.canvas.with_tip(format_args!("{buffer}: {}; {}", play.sound(), play.end), |canvas| {
            // The sliver keeps one play apart from the next.
            canvas.rect(x.start..(x.end - 0.8).max(x.start + 1.5), y.clone(), colour, 0.85);
            pauses.into_iter().for_each(|x| canvas.rect(x, y.clone(), "white", 0.65));
            let (title, room) = (name.as_ref().unwrap_or(&buffer), x.end - x.start - 8.0);
            let bus = play.bus.as_ref().map(|bus| format!(" on {bus}")).unwrap_or_default();
            let labels =
                [format!("{title}{bus}, {}", play.end), format!("{title}{bus}"), title.clone()];
            let label = labels.into_iter().find(|label| width(label) < room);
            let label = label.or_else(|| shortened(name.as_ref()?, room));
            if let Some(label) = label.filter(|_| y.end - y.start >= 12.0) {
                canvas.text(
                    [x.start + 5.0, y.start.midpoint(y.end) + 4.0],
                    Anchor::Start,
                    "white",
                    label,
                );
            }
        });
    }

    fn level(&mut self, y: Range<f64>) {
        let levels = &self.report.levels;
        let decibels = |gain: f32| 20.0 * f64::from(libm::log10f(gain.max(1e-6)));
        let top = decibels(levels.peak()).clamp(0.0, 60.0);
        let axis = Axis { values: -60.0..top, voices: y.end..y.start };
        self.canvas.heading([TIMES.start, y.start - 8.0], "Output level");
        self.canvas.text([TIMES.end, y.start - 8.0], Anchor::End, FAINT, "pale: peak · dark: RMS");
        self.time_grid(&y);
        for (place, label) in axis.ticks(4) {
            self.canvas.line(&[[TIMES.start, place], [TIMES.end, place]], GRID, 1.0);
            let label = format!("{label} dBFS");
            self.canvas.text([TIMES.start - 8.0, place + 4.0], Anchor::End, FAINT, label);
        }
        let x = |bin: usize| self.time.place((bin as f64 + 0.5) * levels.seconds_per_bin);
        for (which, colour) in ["#b6d4f7", "#35618f"].into_iter().enumerate() {
            let gains = levels.bins.iter().map(|bin| [bin.peak, bin.rms()][which]);
            let curve = gains.enumerate().map(|(bin, gain)| [x(bin), axis.place(decibels(gain))]);
            let ends = [[x(levels.bins.len().saturating_sub(1)), y.end], [x(0), y.end]];
            self.canvas.area(&curve.chain(ends).collect::<Vec<_>>(), colour);
        }
        if top > 0.0 {
            let full = axis.place(0.0);
            self.canvas.line(&[[TIMES.start, full], [TIMES.end, full]], ALARM, 1.0);
        }
    }

    /// Marks the errors on the timeline and lists the first below. Returns where the list ends.
    fn errors(&mut self, timeline: Range<f64>, mut y: f64) -> f64 {
        let errors = self.report.errors();
        let times = errors.iter().flat_map(|error| [error.time, error.last]);
        for Range { start: x, .. } in merged(times.map(|it| self.span(&(it..it))).collect()) {
            let top = timeline.start;
            self.canvas.area(&[[x - 4.0, top - 5.0], [x + 4.0, top - 5.0], [x, top + 3.0]], ALARM);
        }
        y -= 14.0;
        for error in errors.iter().take(MOST_ERRORS) {
            let line =
                format!("{:.3} s: {}: {}", error.time.as_secs_f64(), error.code, error.message);
            self.canvas.text([TIMES.start, y], Anchor::Start, ALARM, format_args!("{line:.150}"));
            y += 16.0;
        }
        y
    }
}

/// A source goes by its own name, or else by that of the one sound that it plays.
fn row_label(plays: &[&Play]) -> String {
    let (source, sounds) = (plays[0].source, &plays[0].sound_names);
    let own = plays.iter().rev().find_map(|play| play.source_name.as_ref());
    let sound = sounds.first().filter(|_| plays.iter().all(|play| play.sound_names == *sounds));
    let room = TIMES.start - 12.0 - width(&format!(" ({source})"));
    match own.or(sound).and_then(|name| shortened(name, room)) {
        Some(name) => format!("{name} ({source})"),
        None => format!("source {source}"),
    }
}

fn colour(row: usize) -> &'static str {
    COLOURS[row % COLOURS.len()]
}

/// The same record_lengths, with those that touch made one.
fn merged(mut spans: Vec<Range<f64>>) -> Vec<Range<f64>> {
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end + 0.5;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    spans
}
