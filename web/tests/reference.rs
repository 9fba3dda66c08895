//! `web_reference SCENE < FILE > SAMPLES` renders a scene natively, as little-endian floats.

use std::io::{Read, Write, stdin, stdout};

fn main() -> scenes::Result<()> {
    let (scene, mut file) = (std::env::args().nth(1).unwrap_or_default(), Vec::new());
    stdin().read_to_end(&mut file)?;
    let samples = scenes::render(&scene, file)?;
    let bytes: Vec<_> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    Ok(stdout().write_all(&bytes)?)
}
