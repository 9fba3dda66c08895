//! `aloud demo`: a short scene in five parts, each showing one thing.

mod synth;

use std::{
    f32::consts::TAU,
    path::{Path, PathBuf},
    time::Duration,
};

use aloud::{AttenuationTable, Context, Device, Format, Hrtf, SourceBuilder, effect::EaxReverb};

use self::synth::{Instrument, RATE, Score};
use crate::{Result, output::Output, print::say};

const WITHOUT_A_DEVICE: &str = "aloud-demo.wav";

#[derive(clap::Args)]
pub struct Demo {
    /// Render to a 48 kHz stereo WAV file, as fast as possible
    #[arg(long, value_name = "F.wav")]
    out: Option<PathBuf>,
}

impl Demo {
    pub fn run(self) -> Result {
        let output = self.output()?;
        let mut scenes = Scenes { context: output.device.create_context()?, output };
        scenes.movement()?;
        scenes.doppler()?;
        scenes.table()?;
        scenes.headphones()?;
        scenes.reverb()?;
        scenes.output.finish()
    }

    fn output(&self) -> Result<Output> {
        match self.out.as_deref().ok_or_else(Device::open_default) {
            Ok(path) => Output::file(path, &[]),
            Err(Ok(device)) => Ok(Output::live(device)),
            Err(Err(error @ aloud::Error::Backend { .. })) => {
                say(format_args!("Cannot play on {error}. Rendering to a file instead."));
                Output::file(Path::new(WITHOUT_A_DEVICE), &[])
            }
            Err(Err(error)) => Err(error.into()),
        }
    }
}

struct Scenes {
    output: Output,
    context: Context,
}

impl Scenes {
    fn source(&self, score: &Score) -> Result<SourceBuilder> {
        let buffer = self.output.device.buffer(Format::mono(RATE), score.samples())?;
        Ok(self.context.source().buffer(&buffer).reference_distance(2.0))
    }

    /// Plays `source` for `seconds` along `path`, which gives its place at each moment. Its last
    /// notes ring on into the next act.
    fn act(
        &mut self,
        line: &str,
        source: SourceBuilder,
        seconds: f32,
        path: impl Fn(f32) -> [f32; 3],
    ) -> Result {
        say(format_args!("{:4.1} s  {line}", self.output.device.clock().as_secs_f32()));
        let source = source.position(path(0.0)).play()?;
        let length = Duration::from_secs_f32(seconds);
        self.output.run_for(length, |time| Ok(source.set_position(path(time.as_secs_f32()))?))
    }

    fn movement(&mut self) -> Result {
        let tune = [62, 66, 69, 74, 71, 69, 66, 69, 64, 67, 71, 76, 74, 71, 69, 74];
        let score = Score::default().run(Instrument::Marimba, 0.22, &tune);
        let line = "Movement: a marimba crosses from left to right.";
        self.act(line, self.source(&score)?, 3.8, |t| {
            let (sin, cos) = libm::sincosf(0.85 * t - 1.5);
            [2.0 * sin, 0.0, -2.0 * cos]
        })
    }

    fn doppler(&mut self) -> Result {
        const SPEED: f32 = 20.0;
        let score = Score::default().chord(Instrument::Horn, 0.0, &[57, 62, 66]);
        let train = self.source(&score)?.reference_distance(7.0).velocity([-SPEED, 0.0, 0.0]);
        let line = "Doppler: a horn passes at 72 km/h, and its pitch drops.";
        self.act(line, train, 3.8, |t| [SPEED * (1.9 - t), 0.0, -7.0])
    }

    fn table(&mut self) -> Result {
        let table = AttenuationTable::new(&[1.0, 0.5, 0.2, 0.06, 0.7, 0.3, 0.1, 0.0])?;
        let score = Score::default().run(Instrument::Marimba, 0.125, &[69, 74, 78, 81].repeat(7));
        let walker = self.source(&score)?.attenuation_table(&table).max_distance(16.0);
        let line = "Table roll-off: a player walks away, is loud again at a doorway, and is gone.";
        self.act(line, walker, 3.7, |t| [0.0, 0.0, -2.0 - 4.0 * t])
    }

    fn headphones(&mut self) -> Result {
        let device = &self.output.device;
        device.set_hrtf(device.hrtf().or_else(|| Some(Hrtf::built_in())));
        let score = Score::default().run(Instrument::Shaker, 0.125, &[0; 32]).run(
            Instrument::Marimba,
            0.5,
            &[62, 69, 66, 74, 71, 67, 64, 69],
        );
        let line = "HRTF: on headphones, a shaker circles your head: ahead, right, behind, left.";
        self.act(line, self.source(&score)?, 4.2, |t| {
            let (sin, cos) = libm::sincosf(TAU * t / 4.0);
            [2.0 * sin, 0.3, -2.0 * cos]
        })
    }

    fn reverb(&mut self) -> Result {
        let room = EaxReverb::CATHEDRAL;
        let slot = self.context.create_effect_slot(room)?;
        let score = Score::default().run(Instrument::Marimba, 0.3, &[62, 66, 69, 74]).chord(
            Instrument::Bell,
            1.5,
            &[62, 69, 74, 78],
        );
        let source = self.source(&score)?.send(&slot);
        self.act("Reverb: the last notes ring out in a cathedral.", source, 4.0, |_| {
            [0.5, 0.5, -2.0]
        })?;
        self.output.finish_tail(Duration::from_secs_f32(room.decay_time / 2.0))
    }
}
