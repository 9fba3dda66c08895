//! Batches of calls. Most end with a very short render, so that work put off until then counts.

use crate::{
    openal::{GAIN, POSITION, new_name},
    stage::{PIECE, Stage},
};

/// Sweeps over all sources in a batch of cheap calls.
const PASSES: usize = 64;

pub fn set(stage: &mut Stage) -> usize {
    for pass in 0..PASSES {
        for &source in &stage.sources {
            (stage.al.alSource3f)(
                source,
                POSITION,
                (stage.frames % 7 + pass) as f32 * 0.1,
                0.0,
                3.0,
            );
        }
    }
    stage.render(16);
    PASSES * stage.sources.len()
}

pub fn get(stage: &mut Stage) -> usize {
    (0..PASSES).flat_map(|_| &stage.sources).for_each(|&source| stage.al.check_playing(source));
    PASSES * stage.sources.len()
}

pub fn set_get(stage: &mut Stage) -> usize {
    for pass in 0..PASSES {
        let (gain, mut read) = (0.1 + 0.0005 * (stage.frames % 7 + pass) as f32, 0.0);
        for &source in &stage.sources {
            (stage.al.alSourcef)(source, GAIN, gain);
            (stage.al.alGetSourcef)(source, GAIN, &mut read);
            assert!(read == gain, "a gain did not read back");
        }
    }
    stage.render(16);
    2 * PASSES * stage.sources.len()
}

pub fn play_stop(stage: &mut Stage) -> usize {
    for &source in &stage.sources {
        (stage.al.alSourcePlay)(source);
        stage.al.check_playing(source);
        (stage.al.alSourceStop)(source);
    }
    stage.render(16);
    3 * stage.sources.len()
}

/// Plays one piece of every queue.
pub fn drain(stage: &mut Stage) {
    (0..PIECE / 512).for_each(|_| stage.render(512));
}

pub fn refill(stage: &mut Stage) -> usize {
    for (&source, clip) in stage.sources.iter().zip(&stage.clips) {
        let (mut buffer, piece) = (0, &clip[stage.frames / PIECE % 16 * 2 * PIECE..][..2 * PIECE]);
        (stage.al.alSourceUnqueueBuffers)(source, 1, &mut buffer);
        stage.al.fill(buffer, stage.format, piece, 48_000);
        (stage.al.alSourceQueueBuffers)(source, 1, &buffer);
    }
    3 * stage.sources.len()
}

pub fn gen_delete(stage: &mut Stage) -> usize {
    const ALIVE: usize = 128;
    for _ in 0..PASSES {
        let names: [u32; ALIVE] = std::array::from_fn(|_| new_name(stage.al.alGenSources));
        names.iter().for_each(|name| (stage.al.alDeleteSources)(1, name));
    }
    stage.render(16);
    2 * PASSES * ALIVE
}
