//! Keeps the headers, the lookup tables, the exported symbols and the manual in step.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use aloud::effect::{Effect, Kind, Value};

use crate::rig::*;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
const HEADERS: [&str; 4] = ["al.h", "alc.h", "alext.h", "efx.h"];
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

fn rust_sources(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| rust_sources(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// Cargo builds the shared library beside the tests.
fn library() -> PathBuf {
    env::current_exe().unwrap().with_file_name("libopenal.so")
}

/// How a type, in either language, is passed.
fn class(text: &str) -> &'static str {
    let classes = [
        ("pointer", "* In< Out< Option< Text Handle Address PROC CALLBACK"),
        ("i64", "int64 i64"),
        ("f64", "double f64"),
        ("f32", "float f32"),
        ("byte", "bool u8"),
        ("unsigned", "uint u32 Id"),
        ("int", "int enum sizei i32"),
    ];
    let fits = |class: &&(&str, &str)| class.1.split(' ').any(|mark| text.contains(mark));
    classes.iter().find(fits).map_or("void", |class| class.0)
}

fn signature(result: &str, parameters: &str) -> Vec<&'static str> {
    let parameters = parameters.split(',').map(class).filter(|&class| class != "void");
    [class(result)].into_iter().chain(parameters).collect()
}

#[test]
fn every_function_is_declared_as_it_is_defined_and_found_by_name() {
    let (headers, sources) = (headers(), rust_sources(&Path::new(CRATE).join("src")));
    let declared = headers.split("\nAL").filter_map(|text| {
        let (result, rest) = text.split_once(';')?.0.split_once("_APIENTRY ")?;
        let (name, parameters) = rest.split_once('(')?;
        Some((name, signature(result, parameters)))
    });
    let defined = sources.split("pub extern \"C\" fn ").skip(1).filter_map(|text| {
        let (name, rest) = text.split_once('{')?.0.split_once('(')?;
        let (parameters, result) = rest.split_once(')')?;
        Some((name, signature(result, parameters)))
    });
    let defined: BTreeMap<_, _> = defined.collect();
    assert_eq!(declared.collect::<BTreeMap<_, _>>(), defined);
    let listed: BTreeSet<_> = FUNCTIONS.iter().map(|it| it.0).collect();
    assert!(listed.iter().eq(defined.keys()));
    let is_core = |name: &str| {
        !["SOFT", "EXT", "Thread", "Filter", "Effect"].iter().any(|mark| name.contains(mark))
    };
    assert_eq!(listed.iter().filter(|name| is_core(name)).count(), 93);
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_exports_those_functions_alone_under_its_soname() {
    let symbols = run(Command::new("nm").args(["-D", "--defined-only"]).arg(library()));
    let exported: BTreeSet<_> = symbols.lines().filter_map(|it| it.split(' ').nth(2)).collect();
    assert_eq!(exported, FUNCTIONS.iter().map(|it| it.0).collect());
    let dynamic = run(Command::new("readelf").arg("-d").arg(library()));
    assert!(dynamic.contains("[libopenal.so.1]") && dynamic.contains("NODELETE"), "{dynamic}");
}

#[test]
fn every_token_and_extension_is_in_the_headers_and_the_manual() {
    let mut numbers = numbers();
    let manual = fs::read_to_string(format!("{CRATE}/../../docs/c-library.md")).unwrap();
    for (name, value) in tokens() {
        assert_eq!(numbers.remove(name), Some(value.into()), "{name}");
    }
    for name in [AL_EXTENSION_NAMES, ALC_EXTENSION_NAMES].concat() {
        assert_eq!(numbers.remove(name), Some(1.0), "{name}");
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
    // What is left must be a version or a value of some parameter, not a token.
    let values = "_MIN_ _MAX_ _DEFAULT_ _WAVEFORM_ _PHONEME_ _DIRECTION_ _MODULATOR_S _VERSION_";
    numbers.retain(|name, _| !values.split(' ').any(|mark| name.contains(mark)));
    assert!(numbers.keys().eq(["ALC_INVALID"]), "{numbers:?}");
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
    assert_eq!(checked, 70);
}

#[test]
fn the_headers_compile_cleanly_and_each_pointer_type_fits_its_function() {
    aloud_test_tools::need!(Cxx);
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let pointers =
        FUNCTIONS.iter().map(|(it, _)| format!("LP{} p{it} = {it};\n", it.to_uppercase()));
    let includes = ["efx.h", "alext.h"].map(|name| format!("#include <AL/{name}>\n"));
    fs::write(&program, includes.into_iter().chain(pointers).collect::<String>()).unwrap();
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
