//! `aloud play`: plays one sound file in 3D.

use std::{
    f64::consts::TAU,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

use aloud::{
    AttenuationTable, Device, Hrtf, Resampler, Sound, effect::EaxReverb, limits::MAX_GAIN,
    read_table, read_table_lump,
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Result, output::Output};

const TURN: Duration = Duration::from_secs(4);
/// The mixer reads at most this many of a sound's frames for each of its own.
const TOP_SPEED: f64 = 32.0;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Play {
    /// A WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file
    file: PathBuf,
    /// Place the sound, mixed to mono: +x is right, +y is up and -z is ahead
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = position)]
    at: Option<[f32; 3]>,
    /// Circle the listener every 4 s, starting from --at or from 1 unit ahead
    #[arg(long)]
    orbit: bool,
    /// Scale the amplitude: 2 is twice as high
    #[arg(long, value_name = "G", default_value = "1", value_parser = within(0.0..=MAX_GAIN))]
    gain: f32,
    /// Scale the speed: 2 is an octave up
    #[arg(long, value_name = "P", default_value = "1", value_parser = within(0.01..=32.0))]
    pitch: f32,
    /// Play the loop that the file's tags name N times and then its ending, or with no tags the
    /// whole file N times
    #[arg(long = "loop", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// The distance up to which the sound is at its loudest [default: 1, or 0 for a table
    /// without --max]
    #[arg(long, value_name = "R", value_parser = distance)]
    reference: Option<f32>,
    /// The distance beyond which it falls no further [default: none, or for a table one unit an
    /// entry]
    #[arg(long, value_name = "M", value_parser = distance)]
    max: Option<f32>,
    /// Fall with distance as a text file says: one gain a line, from --reference to --max
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// The same from a Doom-engine SNDCURVE lump: one byte an entry, 127 being full gain
    #[arg(long, value_name = "FILE", conflicts_with = "table")]
    table_lump: Option<PathBuf>,
    /// Render for headphones, with the built-in set or a SOFA or .mhr file
    #[arg(long, value_name = "FILE", require_equals = true)]
    hrtf: Option<Option<PathBuf>>,
    /// Play in a room
    #[arg(long, value_name = "PRESET", ignore_case = true, value_parser = presets())]
    reverb: Option<EaxReverb>,
    /// Play on this output of `aloud devices`, not the default
    #[arg(long, value_name = "NAME", conflicts_with = "out")]
    device: Option<String>,
    /// Render to a 48 kHz stereo WAV file, as fast as possible
    #[arg(long, value_name = "F.wav")]
    out: Option<PathBuf>,
}

impl Play {
    pub fn run(self) -> Result {
        // Every input is read before a device is opened, so that its faults are told first.
        let sound = Sound::open(&self.file)?;
        let table = self.read_table()?;
        let (reference, max) = self.distances(table.as_ref())?;
        let hrtf =
            self.hrtf.as_ref().map(|it| it.as_ref().map_or(Ok(Hrtf::built_in()), Hrtf::load));
        let (hrtf, start) = (hrtf.transpose()?, self.start()?);
        let is_placed = self.at.is_some() || self.orbit || table.is_some();
        let mut sound = if is_placed { sound.mono() } else { sound };
        if let Some(points) = sound.loop_tags() {
            sound.set_loop_points(points)?;
        }

        let mut output = self.output()?;
        let (last_round, length) = self.times(&sound, &output.device)?;
        if hrtf.is_some() {
            output.device.set_hrtf(hrtf);
        }
        let context = output.device.create_context()?;
        let room = self.reverb.map(|reverb| context.create_effect_slot(reverb)).transpose()?;
        let source = (context.source().stream(sound).resampler(Resampler::Sinc))
            .looping(last_round.is_some())
            .position(start)
            .gain(self.gain)
            .max_gain(MAX_GAIN)
            .pitch(self.pitch)
            .reference_distance(reference)
            .max_distance(max);
        let source = room.iter().fold(source, |source, room| source.send(room)).build()?;
        source.set_attenuation_table(table.as_ref())?;
        source.play()?;

        let bar = progress_bar(length)?;
        let update = |time: Duration| {
            bar.set_position(time.as_millis() as u64);
            if self.orbit {
                source.set_position(orbit(start, time))?;
            }
            Ok(())
        };
        let passed = last_round.unwrap_or_default();
        output.run_for(passed, update)?;
        source.set_looping(false)?;
        output.run_for(length - passed, |time| update(passed + time))?;
        drop(bar);
        source.wait();
        if room.is_some() || self.hrtf.is_some() {
            let decay = self.reverb.map_or(0.0, |reverb| 0.4 + reverb.decay_time);
            output.finish_tail(Duration::from_secs_f32(decay))?;
        }
        output.finish()
    }

    fn read_table(&self) -> aloud::Result<Option<AttenuationTable>> {
        let text = self.table.as_ref().map(read_table);
        text.or_else(|| self.table_lump.as_ref().map(read_table_lump)).transpose()
    }

    /// The reference and maximum distance.
    fn distances(&self, table: Option<&AttenuationTable>) -> Result<(f32, f32)> {
        if let (Some(table), None) = (table, self.max) {
            let reference = self.reference.unwrap_or(0.0);
            return Ok((reference, reference + (table.gains().len() - 1) as f32));
        }
        match (self.reference.unwrap_or(1.0), self.max.unwrap_or(f32::MAX)) {
            (reference, max) if max < reference => {
                Err(format!("--max is {max}, but must be at least --reference, {reference}").into())
            }
            distances => Ok(distances),
        }
    }

    fn start(&self) -> Result<[f32; 3]> {
        match (self.at, self.orbit) {
            (Some([0.0, _, 0.0]), true) => Err("--orbit has no radius: give --at an X or Z".into()),
            (Some(at), _) => Ok(at),
            (None, true) => Ok([0.0, 0.0, -1.0]),
            (None, false) => Ok([0.0; 3]),
        }
    }

    fn output(&self) -> Result<Output> {
        let Some(out) = &self.out else {
            return match &self.device {
                Some(name) => Ok(Output::live(Device::open(name)?)),
                None => Device::open_default().map(Output::live).map_err(|error| match error {
                    aloud::Error::Backend { .. } => format!("{error}; try --out F.wav").into(),
                    other => other.into(),
                }),
            };
        };
        let others = [&self.table, &self.table_lump].into_iter().chain(&self.hrtf).flatten();
        let inputs: Vec<&Path> = others.chain([&self.file]).map(PathBuf::as_path).collect();
        Output::file(out, &inputs)
    }

    /// When to stop looping, if it loops, and how long the sound lasts at its pitch.
    fn times(&self, sound: &Sound, device: &Device) -> Result<(Option<Duration>, Duration)> {
        let (pitch, rate) = (self.pitch, sound.format().rate);
        let top = TOP_SPEED * f64::from(device.output().format.rate) / f64::from(rate);
        if f64::from(pitch) > top {
            Err(format!("--pitch is {pitch}, but can be at most {top:.2} for {rate} Hz sound"))?;
        }
        let length = sound.duration().ok_or("the sound's length is unknown")?;
        let frames = sound.format().frames_in(length) as f64;
        let (start, end) =
            sound.loop_tags().map_or((0.0, frames), |it| (it.start.into(), it.end.into()));
        let (round, repeats) = (end - start, f64::from(self.rounds.map_or(0, |rounds| rounds - 1)));
        let time =
            |frames: f64| Duration::try_from_secs_f64(frames / f64::from(rate) / f64::from(pitch));
        // The middle of the last round is farthest from both of its seams.
        let last_round =
            (repeats > 0.0).then(|| time(start + (repeats + 0.5) * round)).transpose()?;
        // Both parts are whole frames of output, so that their rounding does not add up.
        let output = device.output().format;
        let last_round = last_round.map(|it| output.duration_of(output.frames_in(it)));
        let length = time(frames + repeats * round)?;
        Ok((last_round.map(|it| it.min(length)), length))
    }
}

/// Turns `start` about the vertical: from ahead, to the right.
fn orbit([x, y, z]: [f32; 3], time: Duration) -> [f32; 3] {
    let (sin, cos) = libm::sincos(TAU * time.div_duration_f64(TURN));
    let (sin, cos) = (sin as f32, cos as f32);
    [x * cos - z * sin, y, x * sin + z * cos]
}

/// It shows only on a terminal.
fn progress_bar(length: Duration) -> Result<ProgressBar> {
    let clock = |millis: u64| format!("{}:{:02}", millis / 60_000, millis / 1_000 % 60);
    let total = length.as_millis() as u64;
    let style = ProgressStyle::with_template("{wide_bar} {time}")?.with_key(
        "time",
        move |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{} / {}", clock(state.pos()), clock(total));
        },
    );
    Ok(ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear))
}

fn number(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite())
}

fn position(text: &str) -> Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
    numbers.and_then(|it| it.try_into().ok()).ok_or("it must be three numbers, such as -1,0,2.5")
}

fn distance(text: &str) -> Result<f32, &'static str> {
    number(text).filter(|&units| units >= 0.0).ok_or("it must be a number, 0 or more")
}

fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let refusal = || format!("it must be a number from {} to {}", range.start(), range.end());
        number(text).filter(|value| range.contains(value)).ok_or_else(refusal)
    }
}

fn presets() -> impl TypedValueParser<Value = EaxReverb> {
    let names = PossibleValuesParser::new(EaxReverb::PRESETS.iter().map(|&(name, _)| name));
    names.try_map(|name| EaxReverb::preset(&name).ok_or("there is no such preset"))
}
