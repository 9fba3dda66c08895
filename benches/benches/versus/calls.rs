//! Batches of calls. Most end with a very short render, so that work put off until then counts.

use crate::{
    openal::{GAIN, POSITION, new_name},
    run::{PIECE, Run},
};

/// Sweeps over all sources in a batch of cheap calls.
const PASSES: usize = 64;

pub fn set(run: &mut Run) -> usize {
    for pass in 0..PASSES {
        for &source in &run.sources {
            (run.al.alSource3f)(source, POSITION, (run.frames % 7 + pass) as f32 * 0.1, 0.0, 3.0);
        }
    }
    run.render(16);
    PASSES * run.sources.len()
}

pub fn get(run: &mut Run) -> usize {
    (0..PASSES).flat_map(|_| &run.sources).for_each(|&source| run.al.check_playing(source));
    PASSES * run.sources.len()
}

pub fn set_get(run: &mut Run) -> usize {
    for pass in 0..PASSES {
        let (gain, mut read) = (0.1 + 0.0005 * (run.frames % 7 + pass) as f32, 0.0);
        for &source in &run.sources {
            (run.al.alSourcef)(source, GAIN, gain);
            (run.al.alGetSourcef)(source, GAIN, &mut read);
            assert!(read == gain, "a gain did not read back");
        }
    }
    run.render(16);
    2 * PASSES * run.sources.len()
}

pub fn play_stop(run: &mut Run) -> usize {
    for &source in &run.sources {
        (run.al.alSourcePlay)(source);
        run.al.check_playing(source);
        (run.al.alSourceStop)(source);
    }
    run.render(16);
    3 * run.sources.len()
}

/// Plays one piece of every queue.
pub fn drain(run: &mut Run) {
    (0..PIECE / 512).for_each(|_| run.render(512));
}

pub fn refill(run: &mut Run) -> usize {
    for (&source, clip) in run.sources.iter().zip(&run.clips) {
        let (mut buffer, piece) = (0, &clip[run.frames / PIECE % 16 * 2 * PIECE..][..2 * PIECE]);
        (run.al.alSourceUnqueueBuffers)(source, 1, &mut buffer);
        run.al.fill(buffer, run.format, piece, 48_000);
        (run.al.alSourceQueueBuffers)(source, 1, &buffer);
    }
    3 * run.sources.len()
}

pub fn gen_delete(run: &mut Run) -> usize {
    const ALIVE: usize = 128;
    for _ in 0..PASSES {
        let names: [u32; ALIVE] = std::array::from_fn(|_| new_name(run.al.alGenSources));
        names.iter().for_each(|name| (run.al.alDeleteSources)(1, name));
    }
    run.render(16);
    2 * PASSES * ALIVE
}
