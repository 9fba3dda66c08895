//! Masks floating-point traps for the length of a call.
//!
//! Programs in Free Pascal and Delphi trap invalid operations, division by zero and overflow, all
//! of which Rust code may cause harmlessly. A thread that a call starts inherits the mask.

/// Runs `body` with no trap enabled, and leaves the caller's settings and flags as they were.
#[inline(always)]
pub(crate) fn masked<T>(body: impl FnOnce() -> T) -> T {
    /// Keeps the compiler from moving arithmetic to before the mask or after it.
    #[inline(never)]
    fn call<T>(body: impl FnOnce() -> T) -> T {
        body()
    }
    let _mask = Mask::new();
    call(body)
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use x86::Mask;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    use std::arch::asm;

    /// The bits that mask all six exceptions, in MXCSR and in the x87 control word.
    const SSE_MASKS: u32 = 0x1f80;
    const X87_MASKS: u16 = 0x3f;

    /// Holds the caller's registers.
    pub(super) struct Mask(u32, u16);

    impl Mask {
        #[inline(always)]
        pub fn new() -> Option<Self> {
            let (mut sse, mut x87) = (0u32, 0u16);
            // SAFETY: each instruction writes just the variable that it is given.
            unsafe {
                asm!("stmxcsr [{}]", "fnstcw [{}]", in(reg) &mut sse, in(reg) &mut x87, options(nostack));
            }
            (sse & SSE_MASKS != SSE_MASKS || x87 & X87_MASKS != X87_MASKS).then(|| {
                load(sse | SSE_MASKS, x87 | X87_MASKS);
                Self(sse, x87)
            })
        }
    }

    impl Drop for Mask {
        fn drop(&mut self) {
            load(self.0, self.1);
        }
    }

    /// An x87 exception that is pending would trap as soon as it is unmasked, so it is cleared.
    #[cold]
    fn load(sse: u32, x87: u16) {
        // SAFETY: the values are the caller's own, or those with the masks that Rust assumes.
        unsafe {
            asm!("fnclex", "fldcw [{}]", "ldmxcsr [{}]", in(reg) &x87, in(reg) &sse, options(nostack));
        }
    }
}

/// Trapping is optional on Arm and absent from wasm, and no such host is known.
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
struct Mask;

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
impl Mask {
    fn new() -> Option<Self> {
        None
    }
}
