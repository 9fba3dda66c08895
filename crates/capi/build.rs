//! Gives the shared library the name that programs link against.

fn main() {
    let target = |key| std::env::var(key).unwrap_or_default();
    if target("CARGO_CFG_TARGET_FAMILY") == "unix" && target("CARGO_CFG_TARGET_VENDOR") != "apple" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libopenal.so.1");
        // A program may unload the library while its threads still run.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
        // Functions found by name must be ours, even with another OpenAL in the process.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-Bsymbolic-functions");
    }
}
