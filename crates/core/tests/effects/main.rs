//! The effects, heard through an `EffectRunner`.

mod every_effect;
mod listen;
mod parameters;
mod reverb;
mod simple;
mod version_1;
