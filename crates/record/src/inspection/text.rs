//! An inspection as text.

use std::{
    fmt::{self, Display, Formatter},
    time::Duration,
};

use aloud_core::Encoding;

use super::{Inspection, Listing, Play, PlayEnd};

/// A time in seconds, which takes a width.
struct Seconds(Duration);

impl Display for Seconds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:.3}", self.0.as_secs_f64()))
    }
}

pub(super) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

impl Inspection {
    /// The length and the peak.
    pub(super) fn summary(&self) -> String {
        match self.levels.peak() {
            0.0 => format!("{} s of silence", Seconds(self.duration)),
            peak => {
                let decibels = 20.0 * libm::log10f(peak);
                format!("{} s of sound, with a peak of {decibels:.1} dBFS", Seconds(self.duration))
            }
        }
    }

    pub(super) fn error_count(&self) -> u64 {
        self.errors.listed.iter().fold(self.errors.unlisted, |sum, it| sum.saturating_add(it.count))
    }
}

impl Display for Inspection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}. The recording is {}.", self.summary(), self.ending)?;
        section(f, "Output", &self.outputs, "", |f, (time, output)| {
            writeln!(f, "{:>10} s  {output}", Seconds(*time))
        })?;
        let heading = format!(
            "{:>10} {:>10} {:>10} {:>7} {:>10}  {:<12} sound\n",
            "from (s)", "to (s)", "source", "buffer", "length (s)", "end"
        );
        let title = format!("Plays: {}", self.plays.count());
        section(f, &title, &self.plays, &heading, |f, play| {
            let (from, to) = (Seconds(play.time.start), Seconds(play.time.end));
            let length = play.format.zip(play.frames).map(|(it, frames)| it.0.duration_of(frames));
            let length = length.map_or("-".to_owned(), |length| Seconds(length).to_string());
            let buffer = play.buffer.map_or("-".to_owned(), |buffer| buffer.to_string());
            let (source, end, sound) = (play.source, play.end, play.sound());
            writeln!(
                f,
                "{from:>10} {to:>10} {source:>10} {buffer:>7} {length:>10}  {end:<12} {sound}"
            )
        })?;
        if self.markers.count() > 0 {
            let title = format!("Markers: {}", self.markers.count());
            section(f, &title, &self.markers, "", |f, marker| {
                writeln!(f, "{:>10} s  {}", Seconds(marker.time), marker.text)
            })?;
        }
        section(f, &format!("AL errors: {}", self.error_count()), &self.errors, "", |f, error| {
            write!(f, "{:>10} s  {}: {}", Seconds(error.time), error.code, error.message)?;
            match error.count {
                1 => writeln!(f),
                count => writeln!(f, " ({count} times, the last at {} s)", Seconds(error.last)),
            }
        })?;
        let title = format!("Gaps in streams: {}", self.starvations.count());
        section(f, &title, &self.starvations, "", |f, gap| {
            let (time, length) = (gap.time.start, gap.time.end.saturating_sub(gap.time.start));
            writeln!(
                f,
                "{:>10} s  source {} starved for {} s",
                Seconds(time),
                gap.source,
                Seconds(length)
            )
        })
    }
}

fn section<T>(
    f: &mut Formatter<'_>,
    title: &str,
    listing: &Listing<T>,
    heading: &str,
    line: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    write!(f, "\n{title}\n{}", if listing.listed.is_empty() { "" } else { heading })?;
    listing.listed.iter().try_for_each(|item| line(f, item))?;
    match listing.unlisted {
        0 => Ok(()),
        more => writeln!(f, "  and {more} more"),
    }
}

impl Play {
    /// What it played, in words, after any names.
    pub(super) fn sound(&self) -> String {
        let sounds: Vec<_> = self.sound_names.iter().map(|name| format!("\"{name}\"")).collect();
        let sounds = (!sounds.is_empty()).then(|| sounds.join(" then "));
        let source = self.source_name.as_ref().map(|name| format!("by \"{name}\""));
        let bus = self.bus.as_ref().map(|name| format!("on bus \"{name}\""));
        let parts = [sounds, source, bus, Some(self.data())];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn data(&self) -> String {
        let Some((format, encoding)) = self.format else { return "no data".to_owned() };
        let encoding = match encoding {
            Encoding::U8 => "8-bit",
            Encoding::I16 => "16-bit",
            Encoding::F32 => "float",
            Encoding::F64 => "double",
            Encoding::MuLaw => "mu-law",
            Encoding::ALaw => "A-law",
            Encoding::Ima4 { .. } => "IMA4",
            Encoding::MsAdpcm { .. } => "MSADPCM",
            _ => "encoded",
        };
        let notes = [
            Some(format!("{encoding} {format}")),
            self.streamed
                .then(|| format!("a queue of {}", counted(self.buffers, "buffer", "buffers"))),
            (!self.streamed && self.frames.is_none()).then(|| "from a callback".to_owned()),
            self.looped.then(|| "looping".to_owned()),
        ];
        let pauses = self.pauses.iter();
        let pauses =
            pauses.map(|it| format!("paused {} to {}", Seconds(it.start), Seconds(it.end)));
        notes.into_iter().flatten().chain(pauses).collect::<Vec<_>>().join(", ")
    }
}

impl Display for PlayEnd {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Finished => "finished",
            Self::Starved => "starved",
            Self::Stopped => "stopped",
            Self::FadedOut => "faded out",
            Self::Restarted => "restarted",
            Self::Unfinished => "unfinished",
        })
    }
}
