//! Holds [`Source`] to the table of properties: a row whose methods are missing does not compile.

use super::Source;

macro_rules! require_methods {
    ($($_section:ident { $($_tag:literal $_variant:ident {
        $_field:ident: $_type:ty = $_default:expr,
        $(al: $_token:ident,)?
        rust: $setter:ident / $getter:ident,
        $(range: $_range:ident as $_what:literal,)?
    })* })*) => {
        $($(const _: fn(&Source) = |source| {
            let _ = source.$setter(source.$getter());
        };)*)*
    };
}

aloud_core::source_properties!(require_methods);
