//! Keeps the headers, the lookup tables, the exported symbols and the manual in step.

mod generate;

use std::{collections::BTreeMap, env, ffi::CString, fs, process::Command};

use aloud::effect::{Effect, Kind, Value};

use crate::fixture::*;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
const HEADERS: [&str; 5] = ["al.h", "alc.h", "alext.h", "efx.h", "efx-presets.h"];
const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];

fn headers() -> String {
    HEADERS.map(|name| fs::read_to_string(format!("{CRATE}/include/AL/{name}")).unwrap()).concat()
}

/// The macros that stand for a number.
fn numbers() -> BTreeMap<String, f64> {
    let number = |line: &str| {
        let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
        let value = match value.strip_prefix("0x") {
            Some(hex) => i32::from_str_radix(hex, 16).ok()?.into(),
            None => value.trim_matches(['(', ')', 'f']).parse().ok()?,
        };
        Some((name.to_owned(), value))
    };
    headers().lines().filter_map(number).collect()
}

/// Cargo builds the shared library beside the tests.
#[cfg(target_os = "linux")]
fn library() -> std::path::PathBuf {
    env::current_exe().unwrap().with_file_name("libopenal.so")
}

/// `ALOUD_ACCEPT=1`, which `make headers` sets, writes them.
#[test]
fn the_headers_are_what_the_tables_generate() {
    for name in HEADERS {
        let path = format!("{CRATE}/include/AL/{name}");
        let stored = fs::read_to_string(&path).unwrap();
        let generated = generate::header(name, &stored);
        if env::var_os("ALOUD_ACCEPT").is_some_and(|it| it == "1") {
            fs::write(&path, generated).unwrap();
        } else {
            assert!(generated == stored, "{name} is out of date: run `make headers`");
        }
    }
}

#[test]
fn every_function_is_found_by_name_and_93_are_core() {
    for function in functions() {
        let name = CString::new(function.name).unwrap();
        assert_eq!(alGetProcAddress(text(&name)), function.address, "{name:?}");
        assert!(sections().any(|it| it.names[0] == function.section), "{name:?}");
    }
    let core = ["AL_VERSION_1_1", "ALC_VERSION_1_1", "ALC_EXT_CAPTURE"];
    assert_eq!(functions().filter(|it| !it.is_direct && core.contains(&it.section)).count(), 93);
}

#[test]
fn the_tokens_of_a_missing_extension_are_declared_but_not_found_by_name() {
    assert_eq!(numbers()["AL_FORMAT_VORBIS_EXT"], f64::from(0x10003));
    assert_eq!(alGetEnumValue(text(c"AL_FORMAT_VORBIS_EXT")), 0);
    assert_eq!(alGetEnumValue(text(c"AL_FORMAT_QUAD16_LOKI")), 0x10005);
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_exports_those_functions_alone_under_its_soname() {
    use std::collections::BTreeSet;

    let symbols = run(Command::new("nm").args(["-D", "--defined-only"]).arg(library()));
    let exported: BTreeSet<_> = symbols.lines().filter_map(|it| it.split(' ').nth(2)).collect();
    assert_eq!(exported, functions().map(|it| it.name).collect());
    let dynamic = run(Command::new("readelf").arg("-d").arg(library()));
    assert!(dynamic.contains("[libopenal.so.1]") && dynamic.contains("NODELETE"), "{dynamic}");
}

#[test]
fn every_extension_is_in_the_headers_and_the_manual() {
    let numbers = numbers();
    let manual = fs::read_to_string(format!("{CRATE}/../../docs/c-library.md")).unwrap();
    for name in [AL_EXTENSION_NAMES, ALC_EXTENSION_NAMES].concat() {
        assert_eq!(numbers.get(name), Some(&1.0), "{name}");
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
    // The standard headers spell these two otherwise than the list of extensions does.
    assert_eq!([numbers["AL_EXT_float32"], numbers["AL_EXT_double"]], [1.0; 2]);
}

#[test]
fn the_header_states_each_effects_real_ranges_and_defaults() {
    let (numbers, mut checked) = (numbers(), 0);
    for (name, kind) in tokens().filter_map(|it| Some((it.0.strip_prefix("AL_EFFECT_")?, it.1))) {
        let (Some(effect), prefix) = (Effect::of_type(kind), format!("AL_{name}_")) else {
            continue;
        };
        for (field, id) in tokens().filter_map(|it| Some((it.0.strip_prefix(&prefix)?, it.1))) {
            let parameter = effect.parameters().iter().find(|it| it.id == id).unwrap();
            let real = match (parameter.kind, effect.get(id).unwrap()) {
                (Kind::Float { min, max }, Value::Float(default)) => [min, max, default],
                (Kind::Int { min, max }, Value::Int(default)) => {
                    [min, max, default].map(|it| it as _)
                }
                _ => continue,
            };
            let stated =
                ["MIN", "MAX", "DEFAULT"].map(|it| numbers[&format!("{prefix}{it}_{field}")]);
            assert_eq!(stated.map(|it| it as f32), real, "{prefix}{field}");
            checked += 1;
        }
    }
    assert!(checked >= 70, "{checked}");
}

#[test]
fn the_headers_compile_cleanly_with_every_macro_and_pointer_type_in_use() {
    aloud_test_tools::need!(Cxx);
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let includes = ["efx.h", "alext.h", "efx-presets.h"].map(|it| format!("#include <AL/{it}>\n"));
    let mut source = includes.concat();
    for Function { name, .. } in functions() {
        source += &format!("LP{} p{name} = {name};\n", name.to_uppercase());
    }
    for (name, value) in
        headers().lines().filter_map(|it| it.strip_prefix("#define ")?.split_once(' '))
    {
        if name.starts_with("EFX_REVERB_PRESET_") {
            source += &format!("EFXEAXREVERBPROPERTIES v{name} = {name};\n");
        } else if !name.contains("API") && !value.starts_with('"') {
            source += &format!("double v{name} = {name};\n");
        }
    }
    fs::write(&program, source).unwrap();
    for (compiler, language, standard) in
        [("cc", "c", "c89"), ("cc", "c", "c99"), ("c++", "c++", "c++98"), ("c++", "c++", "c++17")]
    {
        run(Command::new(compiler)
            .args(STRICT)
            .args(["-fsyntax-only", "-DAL_ALEXT_PROTOTYPES", "-x", language])
            .args([format!("-std={standard}"), format!("-I{CRATE}/include")])
            .arg(&program));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_example_builds_cleanly_against_the_library() {
    let folder = tempfile::tempdir().unwrap();
    run(Command::new("cc")
        .args(STRICT)
        .args(["-std=c99", &format!("-I{CRATE}/include")])
        .arg(format!("{CRATE}/examples/attenuation_table.c"))
        .arg(library())
        .args(["-lm", "-o"])
        .arg(folder.path().join("example")));
}
