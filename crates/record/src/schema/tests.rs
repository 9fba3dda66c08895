//! Holds `recording.proto` to the messages in the code.

use std::collections::BTreeSet;

/// Each message as its name, and each field as `Message: repeated Type name = tag`.
fn declared_in_proto(proto: &str) -> BTreeSet<String> {
    let code: Vec<_> = proto.lines().filter_map(|line| line.split("//").next()).collect();
    let (mut message, mut declared) = (String::new(), BTreeSet::new());
    for statement in code.join(" ").split(['{', '}', ';']) {
        match statement.split_whitespace().collect::<Vec<_>>()[..] {
            ["message", name] => {
                declared.insert(name.to_owned()).then(|| message = name.to_owned())
            }
            ref words @ [_, _, .., "=", _] => {
                declared.insert(format!("{message}: {}", words.join(" "))).then_some(())
            }
            _ => continue,
        }
        .expect("nothing is declared twice");
    }
    declared
}

/// The same, from the `prost` attributes.
fn declared_in_rust(source: &str) -> BTreeSet<String> {
    fn words(line: &str) -> Vec<&str> {
        line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty()).collect()
    }
    let (mut message, mut declared) = ("", BTreeSet::new());
    let mut lines = source.lines().map(words);
    while let Some(line) = lines.next() {
        match line[..] {
            ["pub", "struct", name] => {
                message = name;
                declared.insert(name.to_owned());
            }
            ["prost", kind, ref flags @ .., "tag", tag] => {
                let field = lines.next().unwrap();
                let name = if field[0] == "pub" { field[1].into() } else { snake_case(field[0]) };
                let kind = if kind == "message" { field[field.len() - 1] } else { kind };
                let label = flags.iter().find(|it| matches!(**it, "repeated" | "optional"));
                let label = label.map(|it| format!("{it} ")).unwrap_or_default();
                declared.insert(format!("{message}: {label}{kind} {name} = {tag}"));
            }
            _ => {}
        }
    }
    declared
}

fn snake_case(name: &str) -> String {
    let letters = name.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c)]);
    letters.flatten().skip(1).collect::<String>().to_lowercase()
}

#[test]
fn the_proto_file_has_the_messages_and_fields_of_the_code() {
    let proto = declared_in_proto(include_str!("../../recording.proto"));
    let rust = declared_in_rust(concat!(
        include_str!("../schema.rs"),
        include_str!("time.rs"),
        include_str!("../version_1.rs")
    ));
    assert!(rust.contains("Record: uint32 context_gone = 5"));
    let differing: Vec<_> = proto.symmetric_difference(&rust).collect();
    assert!(differing.is_empty(), "only one of them has {differing:#?}");
}
