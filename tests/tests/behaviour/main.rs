//! What users hear, through the public API.

mod backends;
mod budget;
mod buffers;
mod callbacks;
mod clicks;
mod control;
mod determinism;
mod effects;
mod environment;
mod errors;
mod events;
mod fades;
mod handles;
mod limits;
mod model;
mod music;
mod peer_faults;
mod placement;
mod playback;
mod random_scenes;
mod recording;
mod routing;
mod stream_timing;
mod streams;
mod tables;
mod timing;
