//! Gives the shared library the name that programs link against.

fn main() {
    let target = |key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let link = |option: &str| println!("cargo::rustc-cdylib-link-arg=-Wl,{option}");
    if target("VENDOR") == "apple" {
        link("-install_name,@rpath/libopenal.dylib");
    } else if target("FAMILY") == "unix" {
        // Android installs no library whose name has a version.
        let version = if target("OS") == "android" { "" } else { ".1" };
        link(&format!("-soname,libopenal.so{version}"));
        // A program may unload the library while its threads still run.
        link("-z,nodelete");
        // Functions found by name must be ours, even with another OpenAL in the process.
        link("-Bsymbolic-functions");
    }
}
