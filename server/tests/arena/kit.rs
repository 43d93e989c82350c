//! `arena new` and `arena proto`. `.ci/new-bots` builds and plays what `new` writes.

use std::{fs, path::Path};

use crate::common::{Room, assert_has};

#[test]
fn the_protos_are_those_of_the_project() {
    let room = Room::new();
    assert_has(&room.ok("proto"), &["proto/arena/v1/referee.proto\n"]);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../proto/arena");
    let source = shell_words::quote(source.to_str().unwrap());
    room.shell(&format!("diff -r proto/arena {source}")).finish().ok();
    // Again, as a build script would.
    room.ok("proto");
    room.write("proto/arena/v1/table.proto", "mine");
    room.arena("proto").fails(2, &["table.proto: it is there already"]);
}

#[test]
fn a_new_project_has_its_bot_and_settings_and_says_what_to_do_next() {
    let room = Room::new();
    for (language, source) in [("python", "bot.py"), ("Rust", "src/main.rs"), ("typescript", "src/bot.ts")] {
        let dir = format!("my {language} bot");
        let said = room.ok(&format!("new '{dir}' --lang {language}"));
        assert_has(&said, &[&format!("cd '{dir}'\n"), source, "arena run"]);
        let read = |name: &str| fs::read_to_string(room.path(&dir).join(name)).unwrap();
        assert_eq!(read(source).matches("CHANGE THIS LINE").count(), 1);
        assert_has(&read("arena.yaml"), &["$schema=arena.schema.json", "  - name: mine\n    build: "]);
        let manual =
            read(source).split_whitespace().find(|word| word.ends_with("README.md")).unwrap().to_owned();
        assert_has(&read(&manual), &["# Felt Arena for"]);
        assert_has(&read(".gitignore"), &["/runs"]);
        assert_eq!(read("arena.schema.json"), room.ok("schema"));
    }
}

#[test]
fn nothing_is_overwritten_and_nothing_is_half_written() {
    let room = Room::new();
    for (taken, part) in [("test_bot.py", "nothing is overwritten"), ("felt_arena", "a folder is needed")] {
        room.write(&format!("in-{taken}/{taken}"), "mine");
        room.arena(&format!("new in-{taken}")).fails(2, &[&format!("/{taken}: "), part]);
        assert_eq!(room.files(&format!("in-{taken}")), [taken]);
        assert_eq!(fs::read_to_string(room.path(format!("in-{taken}/{taken}"))).unwrap(), "mine");
    }
    room.arena("new x --lang cobol").fails(2, &["python, rust, typescript"]);
}
