//! The tokens. Each is written once, as a constant and as a row for lookup by name.

macro_rules! tokens {
    ($($name:ident = $value:literal,)+) => {
        $(pub const $name: i32 = $value;)+

        pub(super) mod table {
            pub const ROWS: &[(&str, i32)] = &[$((stringify!($name), $value)),+];
        }
    };
}

mod base;
mod efx;
mod extensions;

pub use self::{base::*, efx::*, extensions::*};

/// Every token's name and value.
pub fn tokens() -> impl Iterator<Item = (&'static str, i32)> {
    [base::table::ROWS, extensions::table::ROWS, efx::table::ROWS].into_iter().flatten().copied()
}
