//! Real outputs and inputs, on a sound server that each test starts for itself.
//!
//! These tests run in real time. They wait for what they expect, and assert nothing of how long
//! that took.

/// Makes a module of tests out of a function of a [`server::Server`], one for each
/// [`server::Setup`] that is named. Variables for the test's process may follow.
macro_rules! test_on {
    ($test:ident: $($setup:ident),+) => {
        test_on!($test: $($setup),+; []);
    };
    ($test:ident: $($setup:ident),+; $variables:expr) => {
        mod $test {
            $(#[test]
            fn $setup() {
                $crate::real::server::run(test_on!(@$setup), &$variables, super::$test);
            })+
        }
    };
    (@pulseaudio) => { $crate::real::server::Setup::PulseAudio };
    (@pipewire) => { $crate::real::server::Setup::PipeWire };
    (@cpal) => { $crate::real::server::Setup::Cpal };
}

mod daemon;
mod fall_through;
mod input;
mod output;
mod priority;
mod routing;
mod server;
mod settings;
mod wine;
