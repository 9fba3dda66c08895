//! Real outputs and inputs, on a PulseAudio server that each test starts for itself.
//!
//! These tests run in real time. They wait for what they expect, and assert nothing of how long
//! that took.

mod input;
mod output;
mod server;
