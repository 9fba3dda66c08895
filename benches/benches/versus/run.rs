//! One run: sets a scene up on one library, and times it.

use std::{f32::consts::TAU, time::Duration};

use aloud_benches::{Voice, clips, voices};
use cpu_time::ProcessTime;

use crate::{
    openal::*,
    scenes::{Data, Scene, Work},
};

const RUN: Duration = Duration::from_millis(25);
/// Frames between a game's updates.
const TICK: usize = 800;
/// Updates in one lap of a moving source.
const LAP: usize = 128;
/// Frames in one queued buffer.
pub const PIECE: usize = 2_048;

pub struct Run {
    pub al: OpenAl,
    pub sources: Vec<u32>,
    pub clips: Vec<Vec<u8>>,
    pub format: i32,
    pub frames: usize,
    voices: Vec<Voice>,
    orbit: Vec<(f32, f32)>,
    ticks: usize,
    block: [f32; 1_024],
}

/// A clip's bytes, and the format's token.
fn encode(clip: &[i16], data: Data) -> (Vec<u8>, i32) {
    let samples = clip.iter().copied();
    match data {
        Data::Mono16 => (bytemuck::cast_slice(clip).to_vec(), 0x1101),
        Data::Mono8 => (samples.map(|it| ((it >> 8) + 128) as u8).collect(), 0x1100),
        Data::Float => {
            (samples.flat_map(|it| (f32::from(it) / 32_768.0).to_ne_bytes()).collect(), 0x10010)
        }
        Data::Stereo16 => {
            let frames = samples.clone().zip(samples.rev()).flat_map(<[i16; 2]>::from);
            (frames.flat_map(i16::to_ne_bytes).collect(), 0x1103)
        }
    }
}

impl Run {
    fn new(library: &str, scene: &Scene) -> Self {
        let al = OpenAl::open(library, scene.voices, scene.hrtf);
        let mut sounds = clips();
        sounds.iter_mut().for_each(|clip| clip.truncate(scene.frames));
        let (clips, formats): (Vec<_>, Vec<_>) =
            sounds.iter().map(|it| encode(it, scene.data)).unzip();
        let buffer = |data: &[u8]| {
            let buffer = new_name(al.alGenBuffers);
            al.fill(buffer, formats[0], data, scene.rate);
            buffer
        };
        let buffers: Vec<u32> = clips.iter().map(|clip| buffer(clip)).collect();
        let (voices, resampler) = (voices(scene.voices), al.resampler(scene.resampler));
        let source = |voice: &Voice| {
            let source = new_name(al.alGenSources);
            if scene.queued {
                let pieces =
                    clips[voice.clip].chunks(2 * PIECE).skip((16.0 * voice.start) as usize);
                pieces.take(4).for_each(|it| (al.alSourceQueueBuffers)(source, 1, &buffer(it)));
            } else {
                (al.alSourcei)(source, BUFFER, buffers[voice.clip] as i32);
                let start = 0.99 * voice.start * sounds[voice.clip].len() as f32;
                (al.alSourcei)(source, SAMPLE_OFFSET, start as i32);
            }
            (al.alSourcei)(source, LOOPING, (!scene.requeued).into());
            (al.alSourcei)(source, SOURCE_RESAMPLER, resampler);
            (al.alSourcef)(source, PITCH, scene.pitch.map_or(1.0, |scale| scale * voice.pitch));
            (al.alSourcef)(source, GAIN, voice.gain);
            (al.alSource3f)(source, POSITION, voice.position[0], 0.0, voice.position[2]);
            source
        };
        let sources: Vec<u32> = voices.iter().map(source).collect();
        let orbit = (0..LAP).map(|step| (TAU * step as f32 / LAP as f32).sin_cos()).collect();
        let (format, block) = (formats[0], [0.0; 1_024]);
        let run = Self { al, sources, clips, format, frames: 0, voices, orbit, ticks: 0, block };
        if scene.reverb {
            run.add_reverb();
        }
        run.sources.iter().for_each(|&source| (run.al.alSourcePlay)(source));
        run
    }

    fn add_reverb(&self) {
        const TYPE: i32 = 0x8001;
        let al = &self.al;
        let [effect, filter, slot] =
            [al.alGenEffects, al.alGenFilters, al.alGenAuxiliaryEffectSlots].map(new_name);
        (al.alEffecti)(effect, TYPE, 0x8000);
        (al.alAuxiliaryEffectSloti)(slot, 1, effect as i32);
        (al.alFilteri)(filter, TYPE, 1);
        for (&source, voice) in self.sources.iter().zip(&self.voices) {
            (al.alFilterf)(filter, 2, 0.2 + 0.5 * voice.start);
            (al.alSourcei)(source, DIRECT_FILTER, filter as i32);
            (al.alSource3i)(source, SEND_FILTER, slot as i32, 0, 0);
        }
    }

    pub fn render(&mut self, frames: usize) {
        self.al.render(&mut self.block[..2 * frames]);
        self.frames += frames;
    }

    /// Each source circles its home, so direction, distance and Doppler shift all change.
    fn tick(&mut self) {
        let (al, speed) = (&self.al, TAU * 48_000.0 / (TICK * LAP) as f32);
        for (index, (&source, voice)) in self.sources.iter().zip(&self.voices).enumerate() {
            let ((sin, cos), [x, _, z]) = (self.orbit[(index + self.ticks) % LAP], voice.position);
            (al.alSource3f)(source, POSITION, x + cos, 0.5 * cos, z + sin);
            (al.alSource3f)(source, VELOCITY, -speed * sin, -0.5 * speed * sin, speed * cos);
            (al.alSourcef)(source, GAIN, voice.gain * (1.0 + 0.2 * sin));
            al.check_playing(source);
            assert_eq!((al.alGetError)(), 0);
        }
        self.ticks += 1;
    }

    fn requeue(&self) {
        for &source in &self.sources {
            for _ in 0..self.al.get(source, BUFFERS_PROCESSED) {
                let mut buffer = 0;
                (self.al.alSourceUnqueueBuffers)(source, 1, &mut buffer);
                (self.al.alSourceQueueBuffers)(source, 1, &buffer);
            }
        }
    }

    /// Mixes one block, and returns how many voice-frames that was.
    fn mix(&mut self, scene: &Scene) -> usize {
        if self.ticks * TICK <= self.frames && scene.moving {
            self.tick();
        } else if self.ticks * TICK <= self.frames && scene.requeued {
            self.requeue();
            self.ticks += 1;
        }
        self.render(scene.block);
        scene.block * scene.voices
    }
}

/// The nanoseconds that one unit of the scene's work takes, and the mean power of its first sound.
pub fn measure(library: &str, scene: &Scene) -> (f64, f64) {
    let (mut run, mut power) = (Run::new(library, scene), 0.0);
    let (mut spent, mut units) = (Duration::ZERO, 0);
    match scene.work {
        Work::Mixing => {
            while run.frames < 8_192 {
                run.mix(scene);
                power += run.block.iter().map(|&it| f64::from(it * it)).sum::<f64>() / 16_384.0;
            }
            let start = ProcessTime::now();
            while spent < RUN {
                units += (0..(4_096 / scene.voices)).map(|_| run.mix(scene)).sum::<usize>();
                spent = start.elapsed();
            }
            run.sources.iter().for_each(|&source| run.al.check_playing(source));
        }
        Work::Calls { before, batch } => {
            // Past the very end of a queued piece, and past whatever the first batch sets up.
            run.render(16);
            before(&mut run);
            batch(&mut run);
            let began = ProcessTime::now();
            while began.elapsed() < RUN {
                before(&mut run);
                let start = ProcessTime::now();
                units += batch(&mut run);
                spent += start.elapsed();
            }
        }
    }
    assert!((run.al.alGetError)() == 0 && power.is_finite(), "the scene went wrong");
    (spent.as_nanos() as f64 / units as f64, power)
}
