//! A wrong file or call gets its place, the cause and a remedy, and exit 2 before anything starts.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use crate::common::Room;

const BOTS: &str = "bots:\n- unruly --diary seen\n- builtin:call\n";

#[track_caller]
pub fn is_wrong(text: impl AsRef<[u8]>, line: usize, cause: &str, remedy: &str) {
    let room = Room::new();
    room.write("arena.yaml", text);
    let outcome = room.arena("run");
    outcome.fails(2, &[&format!("error: arena.yaml:{line}: "), cause, remedy]);
    assert!(outcome.err.lines().count() == 1 && !outcome.err.contains('\x1b'), "{}", outcome.err);
    assert_eq!(room.files(""), ["arena.yaml", "tmp"]);
}

#[test]
fn wrong_keys_and_values() {
    for (text, cause, remedy) in [
        ("hand: 5", "unknown key `hand`", "did you mean `hands`?"),
        ("blinds: [1, 2]", "unknown key `blinds`", "move it into `game`"),
        ("\"\\e[2J\": 1", "unknown key", "use one of game, hands"),
        ("bots: []", "`bots` is set twice", "keep one"),
        ("hands: many", "`hands` is `many`, and must be a whole number", "write `100`"),
        ("hands: 0", "from 1 to", "write"),
        ("hands: -5", "from 1 to", "write"),
        ("hands: 10.000", "`10.000`", "write"),
        ("hands: 99999999999999999999999", "1,000,000,000", "write"),
        ("hands:", "`hands` is empty", "write"),
        ("tables: [4]", "`tables` is a list", "write"),
        ("seed: {a: 1}", "`seed` is a map", "write `42`"),
        ("duplicate: maybe", "true or false", "write"),
        ("decision_time: 2", "a time with its unit", "500ms"),
        ("decision_time: 0s", "no bot can meet", "`off`"),
        ("game: holdm", "unknown game `holdm`", "did you mean `holdem`?"),
        ("game: {hands: 5}", "unknown key `hands`", "top level"),
        ("game: {blinds: [100, 50]}", "below the small blind", "[50, 100]"),
        ("game: {blinds: 100}", "two amounts", "[500, 1000]"),
        ("game: {blinds: none}", "nothing to play for", "set `blinds` or `ante`"),
        ("game: {stack: 99}", "does not cover the big blind", "raise `stack`"),
        ("game: {stack: 100000000}", "10,000 big blinds", "1,000,000 or less"),
        ("game: {straddle: 200}", "third player", "`seats`"),
        ("game: {straddle: 150, seats: 3}", "two big blinds", "200 or more"),
        ("game: {ante: 5, big_blind_ante: 5}", "stands in for", "keep one"),
        ("game: {cap: 3}", "no-limit", "`betting: fixed-limit`"),
        ("game: {betting: spread}", "half-pot or fixed-limit", "write"),
        ("game: {seats: 24}", "2 to 23 players, not 24", "seat that many"),
        ("game: {seats: 3}", "only 2 bots", "add bots"),
        ("game: {preset: draw, seats: 7}", "2 to 6 players, not 7", "seat that many"),
        ("game: {preset: badugi, seats: 9}", "2 to 8 players, not 9", "seat that many"),
        ("game: {preset: draw, draws: [6]}", "5", "change `draws`"),
        ("game: {draws: [1]}", "holdem", "remove `draws`"),
        ("game: {quads_scoop: true}", "holdem", "remove `quads_scoop`"),
        ("- builtin:tihgt", "no built-in bot `tihgt`", "did you mean `tight`?"),
        ("- {name: x}", "no `run`", "add `run"),
        ("- {run: x, nmae: y}", "unknown key `nmae`", "did you mean `name`?"),
        ("- {run: x, name: \"a\\e[2Jb\"}", "no control characters", "write"),
        ("- {run: x, name: ' '}", "`name`", "write"),
        ("- {run: x, dir: nowhere}", "no folder", "give `dir`"),
        ("- {run: x, stateless: true, persistent: true}", "cannot be both", "keep one"),
        ("- {run: remote, max_instances: 2}", "one instance", "remove"),
        ("- python3 'bot.py", "never closed", "close it"),
        ("- {run: []}", "must be a command", "python3 bot.py"),
        ("hands: 5: 6", "not valid YAML", "quotes"),
    ] {
        is_wrong(format!("{BOTS}{text}\n"), 4, cause, remedy);
    }
}

#[test]
fn the_line_is_that_of_the_key_at_fault() {
    let twice = "bots:\n- name: Mine\n  run: a\n- run: b\n  name: mine\n";
    is_wrong(twice, 5, "used twice, first at arena.yaml:2", "its own");
    is_wrong(format!("\u{feff}{}", twice.replace('\n', "\r\n")), 5, "used twice", "its own");
    is_wrong(format!("{BOTS}game:\n  preset: draw\n\n  # deep\n  draws: [5, 6]\n"), 8, "6", "`draws`");
    is_wrong("bots: [a, {run: b, persistent: true}]\nduplicate: true", 2, "persistent", "remove `duplicate`");
    is_wrong("game:\n  preset:\u{a0}draw\n  stack: 900\n", 3, "not valid YAML", "no-break");
    is_wrong("```yaml\nbots: [a, b]\n```\n", 1, "not valid YAML", "remove the backticks");
    is_wrong("hands:100\nbots: [a, b]\n", 2, "not valid YAML", "a space after the key's colon");
    is_wrong("hands：100\nbots: [a, b]\n", 2, "not valid YAML", "the wide colon");
    is_wrong("bots:\n– a\n– b\n", 2, "not valid YAML", "a plain hyphen");
    is_wrong("game:\n\tpreset: draw\n", 2, "not valid YAML", "not tabs");
    is_wrong(b"bots: [a, b]\nseed: Jos\xe9\n", 2, "not UTF-8", "save the file as UTF-8");
    is_wrong(format!("{BOTS}---\nhands: 5\n"), 5, "second document", "remove");
    is_wrong("bots: [a]", 1, "not 1", "list that many");
    is_wrong("", 1, "no `bots`", "list at least two");
    is_wrong("just words", 1, "must be a map", "game");
}

#[test]
fn size_nesting_and_aliases_have_limits() {
    is_wrong(format!("game: {}{}", "[".repeat(200), "]".repeat(200)), 1, "more than 16 deep", "no setting");
    is_wrong(format!("game: {}", "[".repeat(500_000)), 1, "", "");
    is_wrong(format!("game:\n{}x", "- ".repeat(100_000)), 2, "more than 16 deep", "no setting");
    let laughs = (1..12).map(|nth| format!("&a{nth} [{}], ", format!("*a{}, ", nth - 1).repeat(9)));
    is_wrong(format!("bots: [&a0 ha, {}]", laughs.collect::<String>()), 1, "16 MiB", "fewer");
    is_wrong("bots: &all [*all]", 1, "its own anchor", "write the value out");
    is_wrong(format!("bots: [{}]", "a, ".repeat(201)), 1, "at most 200 bots", "split the field");
    is_wrong(format!("bots: [{}]", "a, ".repeat(100_000)), 1, "limit of 2,000 bots", "fewer");
    is_wrong(format!("bots: [{}]", "{a}, ".repeat(50_000)), 1, "unknown key `a`", "use one of");
    is_wrong(
        format!("? {}\n: [{}]", "a".repeat(500_000), "a, ".repeat(50_000)),
        1,
        "unknown key",
        "use one of",
    );

    let room = Room::with(&format!("{BOTS}{}", "# padding\n".repeat(110_000)));
    room.arena("run").fails(2, &["arena.yaml", "limit of 1 MiB"]);
}

#[test]
fn wrong_calls() {
    let room = Room::with(BOTS);
    let two = "match builtin:call builtin:call";
    for (call, parts) in [
        ("run nowhere.yaml", &["nowhere.yaml", "check the path"][..]),
        ("run tmp", &["tmp", "cannot be read"]),
        ("run --hands -1", &["--hands", "whole number"]),
        ("run --tables 0", &["--tables", "from 1"]),
        ("run --seed ''", &["--seed"]),
        ("run --jobs 0", &["--jobs"]),
        ("run --out arena.yaml", &["arena.yaml", "--out"]),
        ("match builtin:call", &["2 to 23 players, not 1"]),
        ("match builtin:call builtin:cal", &["bot 2", "did you mean `call`?"]),
        ("match builtin:call ''", &["bot 2", "a command"]),
        (&format!("{two} --game bridge"), &["--game", "unknown game `bridge`"]),
        (&format!("{two} --game '{{seats: 3}}'"), &["--game", "3 seats, and 2 are to play"]),
        (&format!("match {} --game draw", "builtin:call ".repeat(7)), &["2 to 6 players, not 7"]),
        ("replay --seed 1 --hand 0", &["hands count from 1"]),
        ("replay --seed 1 --hand 1 --seats 24", &["--seats", "2 to 23"]),
        ("export --format xml", &["phh"]),
    ] {
        room.arena(call).fails(2, parts);
    }
    assert_eq!(room.files(""), ["arena.yaml", "tmp"]);
}

#[test]
fn no_mutation_of_a_file_causes_a_panic() {
    let sound =
        "game: {preset: 깜깜이, seats: 2, stack: 10,000, blinds: [500, 1,000], draws: [3, 2], ante: 5}
hands: 1e3\nseed: '42'\ndecision_time: 1m 30s\nbots:\n  - &first {run: builtin:call, startup_time: 5s}
  - <<: *first\n    name: two\n  - run: [sh, \"a b\"]\n    max_instances: 2\n";
    let bits = [
        "\n", " ", ": ", "- ", ",", "[", "]", "{", "}", "'", "\"", "*", "&", "!", "|", "?", "\t", "\r", "é",
        "0",
    ];
    let bits = [&bits[..], &["-", "e", ".", "~", "/", "99999999999999999999", "off", "---\n", "%"]].concat();
    let room = Room::new();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut accepted = 0;
    for _ in 0..400 {
        let mut letters: Vec<char> = sound.chars().collect();
        for _ in 0..rng.random_range(1..=2) {
            let start = rng.random_range(0..letters.len() - 3);
            letters
                .splice(start..start + rng.random_range(0..3), bits[rng.random_range(0..bits.len())].chars());
        }
        let text = String::from_iter(letters);
        room.write("arena.yaml", &text);
        // No run can be written there, so a file that passes starts nothing.
        let outcome = room.arena("run --out arena.yaml/run");
        let is_accepted = outcome.err.contains("give another folder");
        assert!(
            outcome.code == Some(2) && (is_accepted || outcome.err.starts_with("error: arena.yaml:")),
            "{text}\n{}",
            outcome.err
        );
        accepted += usize::from(is_accepted);
    }
    assert!((10..390).contains(&accepted), "{accepted}");
}
