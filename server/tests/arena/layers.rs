//! Data flows one way: a module uses only those that stand above it in the map.

use std::{fs, path::Path};

use itertools::Itertools;
use walkdir::WalkDir;

/// The first words after `crate::`, also within braces.
fn used_by(source: &str) -> Vec<&str> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut used = Vec::new();
    for (at, found) in code.match_indices("crate::") {
        let (rest, mut depth) = (&code[at + found.len()..], 0);
        if code[..at].rsplit('\n').next().unwrap().contains("//") {
            continue;
        }
        let word =
            |from: usize| rest[from..].trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap();
        used.push(word(0));
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => used.push(word(at + 1)),
                _ => {}
            }
        }
    }
    used.into_iter().filter(|word| !word.is_empty()).collect()
}

#[test]
fn no_module_uses_one_below_it_in_the_map() {
    let rows = include_str!("../../../docs/architecture.md").split("## The server").nth(1).unwrap().lines();
    let rows = rows.skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with('|'));
    let map = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect_vec();
    let place =
        |name: &str| map.iter().position(|&it| it == name).unwrap_or_else(|| panic!("the map lacks {name}"));
    let (root, mut uses) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), 0);
    for file in WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        if name.ends_with(".rs") && name != "main.rs" {
            let own = place(name.split(['/', '.']).next().unwrap());
            for other in used_by(&fs::read_to_string(&file).unwrap()) {
                assert!(place(other) <= own, "{name} uses {other}");
                uses += 1;
            }
        }
    }
    assert!(uses > 500);
}
