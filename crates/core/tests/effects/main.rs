//! The effects, heard through an `EffectRunner`.

mod convolution;
mod dedicated;
mod every_effect;
mod listen;
mod parameters;
mod resonators;
mod reverb;
mod shifters;
mod simple;
mod version_1;
