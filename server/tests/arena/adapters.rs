//! Bots of other arenas. `examples/legacy_bot` checks every line that it is sent against its own copy of their
//! rules, and would forfeit at the first wrong one.

use std::fs;

use itertools::Itertools;
use serde_json::Value;

use crate::common::*;

const LIMIT_FILE: &str = "GAMEDEF\nlimit\nnumPlayers = 3\nnumRounds = 4\nblind = 10 20 0\nraiseSize = 20 20 40 40\n\
    firstPlayer = 3 1 1 1\nmaxRaises = 2 3 3 3\nnumSuits = 4\nnumRanks = 13\nnumHoleCards = 2\n\
    numBoardCards = 0 3 1 1\nEND GAMEDEF\n";
const KUHN_FILE: &str = "GAMEDEF\nlimit\nnumPlayers = 3\nnumRounds = 1\nblind = 1 1 1\nraiseSize = 1\n\
    firstPlayer = 1\nmaxRaises = 1\nnumSuits = 1\nnumRanks = 4\nnumHoleCards = 1\nnumBoardCards = 0\nEND GAMEDEF\n";
const LEDUC_FILE: &str = "GAMEDEF\nlimit\nnumPlayers = 2\nnumRounds = 2\nblind = 10 10\nraiseSize = 20 70\n\
    firstPlayer = 1 1\nmaxRaises = 3 3\nnumSuits = 2\nnumRanks = 3\nnumHoleCards = 1\nnumBoardCards = 0 1\n\
    END GAMEDEF\n";

/// Returns a room with an MIT bot in the folder `old`.
fn room_with_mit_bot(flags: &[&str]) -> Room {
    let room = Room::new();
    let run = [&["legacy_bot"], flags].concat();
    room.write("old/commands.json", serde_json::json!({"build": [], "run": run}).to_string());
    room
}

/// Returns the sorted lines that the bot has written with `--hand-log`.
fn hand_log(room: &Room, name: &str) -> Vec<String> {
    fs::read_to_string(room.path(name)).unwrap().lines().map(str::to_owned).sorted().collect()
}

#[track_caller]
fn assert_clean(report: &Value) {
    let bots = list(report.get("bots").unwrap_or(&report["standings"]));
    assert!(bots.iter().all(|bot| bot["faults"] == 0 && bot["repairs"] == 0), "{report:#}");
}

#[test]
fn an_acpc_bot_is_told_every_hand_as_its_log_has_it() {
    for (game, others) in [
        ("acpc-nolimit", "builtin:random"),
        ("acpc-limit", "builtin:random"),
        ("'{preset: acpc-limit, stack: 45}'", "builtin:raise builtin:random"),
        ("'{stack: 1500}'", "builtin:random builtin:tight builtin:fold builtin:call builtin:raise"),
        ("kuhn", "builtin:random"),
        ("kuhn", "builtin:random builtin:call"),
        ("leduc", "builtin:random"),
        ("'{preset: leduc, stack: 6}'", "builtin:raise builtin:random"),
        ("'{preset: leduc, betting: no-limit, small_bet: 1, stack: 12}'", "builtin:random"),
    ] {
        let room = Room::new();
        let line =
            format!("match 'acpc:legacy_bot --hand-log told {{game}}' {others} --game {game} --hands 150");
        assert_clean(&room.json(&format!("{line} --no-duplicate --no-luck-correction --seed 1")));
        let log = room.ok("export --format acpc --as legacy_bot");
        let states = log.lines().filter(|line| line.starts_with("STATE:"));
        let states = states.map(|state| state.split(':').skip(2).take(2).join(":")).sorted().collect_vec();
        assert_eq!((states.len(), hand_log(&room, "told")), (150, states), "{game}");
        assert_eq!(room.verify(""), "150 hands, 0 failed");
    }
}

#[test]
fn an_mit_bot_is_built_and_is_told_every_result_and_to_quit() {
    let room =
        Room::with("{game: mit, hands: 200, seed: 1, bots: [{protocol: MIT, dir: old}, builtin:random]}");
    room.write(
        "old/commands.json",
        r#"{"build": ["mkdir", "-p", "built"], "run": ["legacy_bot", "--hand-log", "built/told"]}"#,
    );
    let report = room.json("run --no-luck-correction");
    assert_clean(&report);
    let hands = room.hands(&report).into_iter().map(|hand| {
        let seat = hand.seat_of("old");
        format!("{} {} {}", 1 - seat, hand.holes()[seat], hand.payoff(seat))
    });
    let expected = hands.chain(["Q".to_owned(), "Q".to_owned()]).sorted().collect_vec();
    assert!(
        expected.iter().any(|hand| hand.ends_with(" -400"))
            && expected.iter().any(|hand| hand.ends_with(" 1"))
    );
    assert_eq!(hand_log(&room, "old/built/told"), expected);
    assert_eq!(room.verify(""), "200 hands, 0 failed");
    assert_has(&room.ok("replay --hand 3 --as old --bot mit:old"), &["differs from the record in 0 of"]);
}

#[test]
fn a_stateless_bot_plays_the_same_hands_at_many_tables() {
    for (game, bot) in
        [("acpc-nolimit", "protocol: acpc, run: [legacy_bot, '{game}']"), ("mit", "run: 'mit:old'")]
    {
        let [one, many] = ["", ", stateless: true"].map(|key| {
            let room = room_with_mit_bot(&[]);
            room.write(
                "arena.yaml",
                format!("{{game: {game}, hands: 200, seed: 1, bots: [{{{bot}{key}}}, builtin:random]}}"),
            );
            room.json("run --no-luck-correction")
        });
        assert_clean(&many);
        assert_eq!([&one, &many].map(|report| report["matches"][0]["tables"].as_u64()), [Some(1), Some(16)]);
        assert_eq!(one["digest"], many["digest"]);
    }
}

#[test]
fn a_game_file_is_a_game_and_a_bots_own_must_agree() {
    let room = Room::new();
    room.write("club/three.game", format!("\u{feff}{}", LIMIT_FILE.replace('\n', "\r\n")));
    room.write("club/own", LIMIT_FILE);
    let bots = "bots: [{protocol: acpc, run: 'cd . && legacy_bot own'}, builtin:raise, builtin:random]";
    room.write("club/arena.yaml", format!("{{game: three.game, hands: 60, {bots}}}"));
    let report = room.json("run club/arena.yaml");
    assert_clean(&report);
    let game = ["seats", "blinds", "cap"].map(|key| report["game"][key].to_string());
    assert_eq!(game, ["3", "[10,20]", "3"]);

    let line = "match 'acpc:legacy_bot club/own' builtin:call builtin:call --hands 9 --game";
    assert_clean(&room.json(&format!("{line} club/three.game")));
    room.arena(&format!("{line} acpc-limit")).fails(2, &["bot 1", "`club/own` is not the game", "`{game}`"]);
    room.write("short.game", LIMIT_FILE.replace("= 13", "= 9"));
    room.arena(&format!("{line} short.game")).fails(2, &["short.game:10", "`numRanks = 13`"]);
    room.arena(&format!("{line} lost.game")).fails(2, &["lost.game", "check the path"]);
}

#[test]
fn game_files_of_kuhn_and_leduc_are_the_presets_with_the_files_amounts() {
    let no_limit = LEDUC_FILE.replace("limit", "nolimit").replace("raiseSize = 20 70", "stack = 120 120");
    let no_limit = no_limit.replace("maxRaises = 3 3\n", "");
    for (file, others, preset, amounts) in [
        (
            KUHN_FILE,
            "builtin:random builtin:raise",
            "kuhn",
            "stack = 100 100 100\n# blind = 1 1 1\n# raiseSize = 1\n",
        ),
        (LEDUC_FILE, "builtin:raise", "leduc", "stack = 281 281\n# blind = 10 10\n# raiseSize = 20 70\n"),
        (&no_limit, "builtin:random", "leduc", "stack = 120 120\n# blind = 10 10\n# firstPlayer"),
    ] {
        let room = Room::new();
        room.write("own.game", file);
        assert_clean(
            &room.json(&format!("match 'acpc:legacy_bot own.game' {others} --game own.game --hands 120")),
        );
        assert_has(&room.ok("export --format acpc"), &[&format!("match-1 {preset} 120 "), amounts]);
        assert_eq!(room.verify(""), "120 hands, 0 failed");
    }

    let room = Room::new();
    room.write("own.game", LEDUC_FILE);
    room.arena("match 'acpc:legacy_bot own.game' builtin:call --game leduc")
        .fails(2, &["`own.game` is not the game"]);
    room.write("big.game", KUHN_FILE.replace("numRanks = 4", "numRanks = 13"));
    room.arena("match builtin:call builtin:call builtin:call --game big.game")
        .fails(2, &["big.game:10", "its Kuhn poker has `numRanks = 4`"]);
}

#[test]
fn a_line_that_the_dealer_would_skip_gets_one_warning() {
    let room = Room::new();
    room.write("own.game", LEDUC_FILE.replace("END", "stacks = 50 50\nEND"));
    let outcome = room.arena("match builtin:call builtin:call --game own.game --hands 2");
    assert_eq!(outcome.err.matches("own.game:13: `stacks` is not a key").count(), 1, "{}", outcome.err);
    outcome.ok();
}

#[test]
fn a_yaml_game_is_judged_by_its_rules_and_not_by_its_name() {
    let room = Room::new();
    let line = "match 'acpc:legacy_bot {game}' builtin:random --hands 20 --game mine.yaml";
    let leduc = room.ok("games leduc");
    room.write("mine.yaml", &leduc);
    assert_clean(&room.json(line));
    room.write("mine.yaml", leduc.replace("QKA", "JQK"));
    room.arena(line).fails(2, &["cannot express mine", "`leduc`"]);
}

#[test]
fn repairs_are_counted_apart_from_faults() {
    let room = room_with_mit_bot(&["--say", "C"]);
    for (bot, game, first) in [
        ("'acpc:legacy_bot --say r1 {game}'", "acpc-nolimit", "the nearest legal raise"),
        ("mit:old", "mit", "`C` became a check: there is nothing to call"),
    ] {
        let line = format!("match {bot} builtin:call --game {game} --hands 10 --seed 1");
        let report = room.json(&line);
        let old = list(&report["bots"]).iter().find(|bot| bot["name"] != "call").unwrap();
        assert_eq!((&old["faults"], old["faults_by_code"].to_string()), (&0.into(), "{}".to_owned()));
        // Four turns in each hand. An MIT button's first `C` is a real call.
        assert_eq!(old["repairs"], if game == "mit" { 35 } else { 40 });
        let text = room.ok(&line);
        assert_has(&text, &["Repairs", first, " replay runs/"]);
        assert!(!text.contains("Faults"), "{text}");
        assert_eq!(room.ok("export --format csv").matches(" became ").count(), old["repairs"]);
    }
}

#[test]
fn comments_and_stale_replies_are_dropped() {
    let [plain, chatty] = ["", "--chatty"].map(|flag| {
        Room::new().json(&format!("match 'acpc:legacy_bot {flag} {{game}}' builtin:call --hands 10 --seed 1"))
    });
    assert_clean(&chatty);
    assert_eq!(plain["digest"], chatty["digest"]);
}

#[test]
fn a_raising_war_never_shows_the_bot_more_actions_than_it_has_room_for() {
    let room = Room::new();
    let report =
        room.json("match 'acpc:legacy_bot --say r0 {game}' builtin:raise --game acpc-nolimit --hands 2");
    assert_eq!(named(&report["bots"], "legacy_bot")["faults"], 0, "{report:#}");
    assert_has(
        &room.ok("export --format csv"),
        &["the round has too many actions", "the adapter checks or calls"],
    );
    assert_has(&room.arena("export --format acpc").err, &["warning", "will skip 2 hands"]);
}

#[test]
fn a_broken_bot_forfeits_like_any_other() {
    let cases = [
        ("crash", "disconnected", "out of luck"),
        ("flood", "disconnected", "floods its connection"),
        ("long-line", "disconnected", "more than 4096 bytes"),
        ("hang", "unresponsive", ""),
    ];
    let running =
        cases.into_iter().cartesian_product([true, false]).map(|(case @ (misbehaviour, ..), is_mit)| {
            let room = room_with_mit_bot(&["--misbehave", misbehaviour]);
            let bot = if is_mit {
                "mit:old".to_owned()
            } else {
                format!("'acpc:legacy_bot --misbehave {misbehaviour} {{game}}'")
            };
            let clock = if misbehaviour == "hang" { SHORT_CLOCK } else { "" };
            let line =
                format!("match {bot} builtin:call --game mit --hands 50 --no-duplicate --json {clock}");
            (case, room.start(&line), room)
        });
    for ((misbehaviour, code, output), running, _room) in running.collect_vec() {
        let report = running.finish().json();
        let forfeit = &report["forfeits"][0];
        assert_eq!(
            (&report["hands"], &forfeit["code"]),
            (&50.into(), &code.into()),
            "{misbehaviour}: {report:#}"
        );
        assert_has(forfeit["output"].as_str().unwrap(), &[output]);
        assert_eq!(forfeit["exit"] == "exited with status 7", misbehaviour == "crash");
    }
}

#[test]
fn after_a_late_reply_the_bot_is_told_what_was_played_for_it() {
    let room = room_with_mit_bot(&["--misbehave", "late"]);
    for bot in ["mit:old", "'acpc:legacy_bot --misbehave late {game}'"] {
        let report = room
            .json(&format!("match {bot} builtin:raise --game mit --hands 20 --no-duplicate {PATIENT_CLOCK}"));
        let old = list(&report["bots"]).iter().find(|bot| bot["name"] != "raise").unwrap();
        assert!(old["faults_by_code"]["timeout"].is_u64() && old["forfeited"] == false, "{report:#}");
    }
}

#[test]
fn a_bot_that_does_not_start_is_an_error() {
    let room = Room::new();
    for (bot, cause) in [
        ("acpc:./missing", "cannot run `./missing`"),
        ("acpc:false", "before it connected"),
        ("acpc:legacy_bot --greeting \"# hello\" {game}", "`# hello`, not `VERSION:2.0.0`"),
    ] {
        room.arena(&format!("match '{bot}' builtin:call")).fails(1, &["did not start", cause]);
    }
}

#[test]
fn what_a_protocol_cannot_express_is_refused_at_the_start() {
    let acpc = "'acpc:legacy_bot {game}'";
    let mit = "'mit:old'";
    for (settings, bot, cause, remedy) in [
        ("format: ring", acpc, "stacks that carry over", "`format: ladder`"),
        ("format: tournament", mit, "stacks that carry over", "`format: ladder`"),
        ("game: badugi", acpc, "cannot express badugi", "`acpc-nolimit`"),
        ("game: holdem-pot-limit", acpc, "pot-limit betting", "`acpc-limit`"),
        ("game: {ante: 5}", acpc, "antes", "blinds alone"),
        ("game: horse", acpc, "a mix of games", "`kuhn` or `leduc`"),
        ("game: short-deck", acpc, "cannot express short-deck", "`acpc-nolimit`"),
        ("game: {small_bet: 200}", acpc, "do not follow from the big blind", "remove `small_bet`"),
        ("game: {preset: acpc-limit, big_bet: 30}", acpc, "do not follow from the big blind", "`big_bet`"),
        ("game: {preset: kuhn, blinds: [1, 2]}", acpc, "blinds in Kuhn poker", "antes alone"),
        ("game: {preset: kuhn, button_blind: 1}", acpc, "blinds in Kuhn poker", "antes alone"),
        ("game: {preset: kuhn, stack: 1}", acpc, "an ante that is all-in", "raise `stack`"),
        ("game: {preset: leduc, betting: no-limit}", acpc, "above the ante", "set `small_bet`"),
        ("game: {seats: 3, straddle: 200}", acpc, "a straddle", "remove"),
        ("game: {seats: 11}", acpc, "more than 10 seats", "fewer"),
        ("game: {preset: mit, muck: true}", mit, "shows every hand", "remove `muck`"),
        ("game: leduc", mit, "cannot express leduc", "`mit`"),
        ("game: {preset: mit, small_bet: 4}", mit, "do not follow from the big blind", "remove `small_bet`"),
        ("game: holdem", mit, "blinds of 50/100", "`mit`"),
        ("game: {preset: mit, stack: 500}", mit, "stacks of 500", "`mit`"),
        ("game: {preset: mit, seats: 3}", mit, "two seats", "heads-up"),
        ("game: mit", "'mit:.'", "commands.json", "the folder of the MIT bot"),
        ("game: mit", "{protocol: icpc, run: a}", "`icpc`", "acpc or mit"),
        ("game: mit", "{protocol: acpc, run: remote}", "no command", "remove `protocol`"),
    ] {
        let room = room_with_mit_bot(&[]);
        room.write("arena.yaml", format!("{settings}\nbots:\n- {bot}\n- {{run: builtin:call, copies: 10}}"));
        room.arena("run").fails(2, &["arena.yaml:3", cause, remedy]);
        assert!(room.files("runs").is_empty());
    }
}

#[test]
fn an_mit_bot_in_a_long_match_gets_a_warning() {
    let outcome = room_with_mit_bot(&["--say", "F"])
        .arena("match mit:old builtin:fold --game mit --hands 1001 --no-duplicate");
    assert_has(&outcome.err, &["warning", "expects 1,000 hands, and will get 1,001"]);
    outcome.ok();
}
