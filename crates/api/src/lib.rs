//! 3D audio for games: OpenAL rebuilt in safe Rust.
