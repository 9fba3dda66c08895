//! Names the two ways to reach real devices, each of which needs a feature and a kind of target.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(system_devices, web_audio)");
    let is = |key, value| env::var(key).is_ok_and(|it| it == value);
    let is_web = is("CARGO_CFG_TARGET_FAMILY", "wasm") && is("CARGO_CFG_TARGET_OS", "unknown");
    let (feature, name) = if is_web { ("WEB", "web_audio") } else { ("CPAL", "system_devices") };
    if env::var_os(format!("CARGO_FEATURE_{feature}")).is_some() {
        println!("cargo::rustc-cfg={name}");
    }
}
