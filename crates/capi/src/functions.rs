//! The table of functions. A row is an export, an entry for lookup by name and a declaration in a
//! header.
//!
//! The row of an AL function has two names: the usual one, and that of `AL_EXT_direct_context`,
//! which takes a context first. Both call the function of the first name under `al` or `efx`.

use aloud::{BufferId, SlotId, SourceId};

use crate::{context::Call, *};

pub struct Function {
    pub name: &'static str,
    pub address: Address,
    /// The extension or version of OpenAL that it belongs to.
    pub section: &'static str,
    /// Whether a context comes before the parameters of `signature`.
    pub is_direct: bool,
    /// The parameters and result, as the row has them.
    pub signature: &'static str,
}

// Types that are the same to Rust, and that the headers tell apart.
type Char = u8;
type ContextPtr = Handle;
type DevicePtr = Handle;
type Enum = i32;
type Flag = u8;
type Size = i32;

macro_rules! row {
    ($section:ident, $name:ident, $is_direct:literal, $signature:expr) => {
        Function {
            name: stringify!($name),
            address: Address($name as _),
            section: stringify!($section),
            is_direct: $is_direct,
            signature: $signature,
        }
    };
}

macro_rules! export {
    ($name:ident [] ($($parameter:ident: $type:ty),*) [$($result:ty)?]) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $name($($parameter: $type),*) $(-> $result)? {
            bodies::$name(Call::current(stringify!($name)), $($parameter),*)
        }
    };
    ($name:ident [$direct:ident] ($($parameter:ident: $type:ty),*) [$($result:ty)?]) => {
        export!($name [] ($($parameter: $type),*) [$($result)?]);

        #[unsafe(no_mangle)]
        pub extern "C" fn $direct(context: ContextPtr, $($parameter: $type),*) $(-> $result)? {
            bodies::$name(Call::direct(stringify!($direct), context), $($parameter),*)
        }
    };
}

macro_rules! al_functions {
    ($($section:ident {
        $($name:ident $(/ $direct:ident)? ($($parameters:tt)*) $(-> $result:ty)?;)+
    })+) => {
        $($(export!($name [$($direct)?] ($($parameters)*) [$($result)?]);)+)+

        pub(super) mod table {
            use super::*;

            pub const ROWS: &[&[Function]] = &[$($({
                const SIGNATURE: &str = stringify!(($($parameters)*) $(-> $result)?);
                &[
                    row!($section, $name, false, SIGNATURE),
                    $(row!($section, $direct, true, SIGNATURE))?
                ]
            }),+),+];
        }
    };
}

/// ALC functions have one form and export themselves. The compiler holds each row to its function.
macro_rules! alc_functions {
    ($($section:ident { $($name:ident ($($parameters:tt)*) $(-> $result:ty)?;)+ })+) => {
        $($(const _: extern "C" fn($($parameters)*) $(-> $result)? = $name;)+)+

        pub(super) const ROWS: &[&[Function]] = &[$(&[
            $(row!($section, $name, false, stringify!(($($parameters)*) $(-> $result)?))),+
        ]),+];
    };
}

mod al;
mod alc;
mod efx;
mod extensions;

mod bodies {
    pub(super) use crate::{al::*, efx::*};
}

pub use self::{al::*, efx::*, extensions::*};

/// Every exported function.
pub fn functions() -> impl Iterator<Item = &'static Function> {
    let tables = [al::table::ROWS, alc::ROWS, efx::table::ROWS, extensions::table::ROWS];
    tables.into_iter().flatten().copied().flatten()
}
