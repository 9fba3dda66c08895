//! Core's modules import one way: each only from those before it in the list.

use std::{fs, path::Path};

const LAYERS: [&str; 5] = ["model", "snapshot", "render", "backend", "control"];

/// The layer of a top-level module. Those that are not listed come before all others.
fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|&layer| layer == module)
}

fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The first name of each path that follows `prefix`, within braces too.
fn names_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let word =
        |text: &'a str| text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    code.split(prefix).skip(1).flat_map(move |rest| {
        let (mut depth, mut names) = (0, Vec::from_iter(word(rest)));
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            if depth == 0 {
                break;
            }
            names.extend(
                (depth == 1 && matches!(c, '{' | ',')).then(|| word(&rest[at + 1..])).flatten(),
            );
        }
        names
    })
}

#[test]
fn no_module_imports_from_a_later_layer() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code(&source.join("lib.rs"));
    // A name from the crate's root counts for the layer that the root takes it from.
    let origin = |name: &str| {
        let is_named =
            |export: &&str| export.split([' ', ',', '{', '}', ':', '\n']).any(|it| it == name);
        let export =
            root.split("pub use ").skip(1).filter_map(|it| it.split(';').next()).find(is_named);
        layer_of(name).or_else(|| layer_of(export?.split("::").next()?))
    };
    assert_eq!((origin("Stats"), origin("Backend"), origin("Error")), (Some(4), Some(3), None));
    for entry in fs::read_dir(&source).unwrap() {
        let path = entry.unwrap().path();
        let (module, code) = (path.file_stem().unwrap().to_str().unwrap(), code(&path));
        for name in names_after(&code, "crate::").filter(|name| module != "lib" && !name.is_empty())
        {
            assert!(origin(name) <= layer_of(module), "{module} imports {name}");
        }
    }
}
