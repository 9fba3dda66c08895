//! The choice of instruction set, made once at run time.

use fearless_simd::{Level, Simd};

/// An instruction set that this processor has. All that have FMA give the same bits.
#[derive(Clone, Copy, Debug)]
pub struct Isa {
    name: &'static str,
    level: Option<Level>,
}

/// A name that [`Isa::capped`] does not know.
#[derive(Clone, Debug, thiserror::Error)]
#[error("unknown instruction set {0:?}; the choices are scalar, baseline, neon, avx2 and avx512")]
pub struct UnknownIsa(String);

impl Isa {
    /// The plain reference code that the vector kernels are tested against.
    pub const SCALAR: Self = Self { name: "scalar", level: None };

    /// Every set that this processor has, slowest first.
    pub fn available() -> Vec<Self> {
        let vector = |name, level| Self { name, level: Some(level) };
        #[cfg_attr(target_arch = "wasm32", expect(unused_mut))]
        let mut sets = vec![Self::SCALAR, vector("baseline", Level::baseline())];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            let best = Level::new();
            sets.extend(best.as_avx2().map(|set| vector("avx2", Level::Avx2(set))));
            sets.extend(best.as_avx512().map(|set| vector("avx512", Level::Avx512(set))));
        }
        #[cfg(target_arch = "aarch64")]
        sets.extend(Level::new().as_neon().map(|set| vector("neon", Level::Neon(set))));
        sets
    }

    /// The fastest set that this processor has.
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self::SCALAR)
    }

    /// The fastest set that this processor has, up to the one named.
    pub fn capped(name: &str) -> Result<Self, UnknownIsa> {
        let rank = |name: &str| {
            ["scalar", "baseline", "neon", "avx2", "avx512"]
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name))
        };
        let cap = rank(name).ok_or_else(|| UnknownIsa(name.to_owned()))?;
        let allowed = Self::available().into_iter().rfind(|set| rank(set.name) <= Some(cap));
        Ok(allowed.unwrap_or(Self::SCALAR))
    }

    /// The name that [`Isa::capped`] knows this set by.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The level to dispatch on, or `None` for the scalar reference.
    pub fn level(self) -> Option<Level> {
        self.level
    }
}

/// WebAssembly cannot choose at run time: a module has vector instructions or it has not. Without
/// them the same loops run lane by lane, which spares the reference code's emulated FMA.
#[cfg(target_arch = "wasm32")]
pub(crate) fn as_wasm(level: Level) -> Option<Wasm> {
    cfg_select! {
        target_feature = "simd128" => level.as_wasm_simd128(),
        _ => level.is_fallback().then(Wasm::new),
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(crate) type Wasm = fearless_simd::WasmSimd128;
#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
pub(crate) type Wasm = fearless_simd::Fallback;

/// Runs `$body` with `$simd` bound to the instruction set of `$level`. Unlike fearless_simd's macro
/// of this name, it compiles the body only for the sets that an [`Isa`] can be.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $body:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512(set) => dispatch!(@on set, $simd => $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2(set) => dispatch!(@on set, $simd => $body),
            _ => dispatch!(@on $crate::isa::baseline(), $simd => $body),
        }
    };
    (@on $set:expr, $simd:pat => $body:expr) => {{
        let set = $set;
        let $simd = set;
        fearless_simd::Simd::vectorize(
            set,
            #[inline(always)]
            || $body,
        )
    }};
}
pub(crate) use dispatch;

/// The instruction set that every processor of this target has.
#[inline(always)]
pub(crate) fn baseline() -> impl Simd {
    cfg_select! {
        all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2") => {
            Level::baseline().as_sse2().expect("the target has it")
        }
        all(target_arch = "aarch64", target_feature = "neon") => {
            Level::baseline().as_neon().expect("the target has it")
        }
        all(target_arch = "wasm32", target_feature = "simd128") => {
            Level::baseline().as_wasm_simd128().expect("the target has it")
        }
        _ => fearless_simd::Fallback::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_selects_each_available_set() {
        for set in Isa::available() {
            assert_eq!(Isa::capped(set.name()).unwrap().name(), set.name());
        }
    }

    #[test]
    fn an_unknown_cap_lists_the_choices() {
        let message = Isa::capped("mmx").unwrap_err().to_string();
        assert!(message.contains("mmx") && message.contains("avx2"));
    }
}
