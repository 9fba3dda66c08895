//! What users hear, through the public API on stepped backends.

mod clicks;
mod determinism;
