//! What the program says of itself.

use crate::common::{Room, assert_has};

/// This command and all below it, each with its help.
fn helps(room: &Room, command: &str) -> Vec<(String, String)> {
    let help = room.ok(&format!("{command} --help"));
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let below = listed
        .filter(|name| *name != "help")
        .flat_map(|name| helps(room, format!("{command} {name}").trim()));
    below.collect::<Vec<_>>().into_iter().chain([(command.to_owned(), help.clone())]).collect()
}

#[test]
fn every_command_has_an_example_a_completion_and_a_place_in_the_manuals() {
    let room = Room::new();
    let all = helps(&room, "");
    let man = room.ok("man");
    let completions = room.ok("completions bash");
    assert!(all.len() > 30);
    for (command, help) in all.iter().filter(|(command, _)| !command.is_empty()) {
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert_has(examples, &[&format!("arena {command}")]);
        assert_has(&man, &[&format!(".SH \"ARENA {}\"", command.to_uppercase())]);
        let name = command.split(' ').next().unwrap();
        assert_has(&completions, &[&format!("arena,{name})")]);
        assert_has(include_str!("../../../docs/reference/commands.md"), &[&format!("`arena {name}")]);
    }
    assert!(!completions.contains("confine") && !man.contains("CONFINE"));
    room.write("arena.bash", completions);
    let offered = room.shell("bash -c '. ./arena.bash; COMP_WORDS=(arena hands --wo); COMP_CWORD=2; _arena arena --wo hands; echo $COMPREPLY'");
    assert_eq!(offered.finish().ok(), "--worst\n");
}

#[test]
fn a_flag_has_the_help_and_the_default_of_its_key() {
    let room = Room::new();
    let schema: serde_json::Value = serde_json::from_str(&room.ok("schema")).unwrap();
    let keys = &schema["properties"];
    assert_eq!(keys["tables"]["default"], 512);
    assert_eq!(keys["tables"]["description"], "The most hands in play at once. The default is 512.");
    assert_has(&room.ok("run --help"), &["The most hands in play at once [default: 512]"]);
    assert_has(&room.ok("match --help"), &["[default: holdem]", "[default: 30s]"]);
    assert!(!room.ok("export --help").contains("ladder]"), "`--format` is not the key `format`");
    assert_has(&room.ok("serve --help"), &["[default: 7777]"]);
}
