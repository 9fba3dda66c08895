//! The table of tokens. A row is a constant, an entry for lookup by name and a line of a header.
//!
//! It has every token of the standard headers, also those of extensions that aloud lacks.

/// The tokens of one extension, or of one version of OpenAL.
pub struct Section {
    /// The extension's name, then other spellings that programs test with `#ifdef`.
    pub names: &'static [&'static str],
    pub tokens: &'static [Token],
}

pub struct Token {
    pub name: &'static str,
    pub value: i32,
    /// The value as the header writes it.
    pub literal: &'static str,
}

macro_rules! tokens {
    ($($($section:ident)|+ { $($name:ident = $value:literal,)* })+) => {
        $($(pub const $name: i32 = $value;)*)+

        pub(super) mod table {
            use crate::tokens::{Section, Token};

            pub const SECTIONS: &[Section] = &[$(Section {
                names: &[$(stringify!($section)),+],
                tokens: &[$(
                    Token { name: stringify!($name), value: $value, literal: stringify!($value) }
                ),*],
            }),+];
        }
    };
}

mod base;
mod devices;
mod efx;
mod extensions;
mod formats;

pub use self::{base::*, devices::*, efx::*, extensions::*, formats::*};

pub fn sections() -> impl Iterator<Item = &'static Section> {
    let extensions =
        [formats::table::SECTIONS, extensions::table::SECTIONS, devices::table::SECTIONS];
    [base::table::SECTIONS, efx::table::SECTIONS].into_iter().chain(extensions).flatten()
}

/// The names and values that `alGetEnumValue` knows. Programs take a format that it finds to be
/// supported, so the extensions that aloud lacks are left out.
pub fn tokens() -> impl Iterator<Item = (&'static str, i32)> {
    let offered = sections().filter(|section| crate::names::is_offered(section.names[0]));
    offered.flat_map(|section| section.tokens).map(|token| (token.name, token.value))
}
