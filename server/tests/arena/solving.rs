//! `arena solve`, `solver:FILE` and `builtin:solver`.

use std::fs;

use rustix::process::Signal;

use crate::common::{Room, assert_has, eventually};

#[test]
fn a_solved_file_plays_and_a_new_one_is_a_new_version() {
    let room =
        Room::with("{game: leduc, hands: 4000, seed: 1, bots: ['solver:my leduc.bin', builtin:random]}");
    assert_has(
        &room.ok("solve --game leduc --out 'my leduc.bin' --iterations 300"),
        &["a best response wins 0.0"],
    );
    let first = room.json("run --out run");
    assert_eq!(first["standings"][0]["name"], "my leduc");
    room.ok("solve --game leduc --out 'my leduc.bin' --iterations 1");
    assert_ne!(room.json("run --out run")["digest"], first["digest"]);
}

#[test]
fn solving_goes_on_after_a_kill_to_the_same_file() {
    let room = Room::new();
    let solve =
        |out: &str| format!("solve --game '{{preset: holdem, stack: 800}}' --iterations 700 --out {out}");
    let running = room.start(&(solve("killed") + " --checkpoint-every 10ms"));
    eventually("a checkpoint", || room.path("killed.checkpoint").exists().then_some(()));
    running.signal(Signal::KILL);
    drop(running);
    room.arena(&(solve("killed") + " --seed 2"))
        .fails(2, &["killed.checkpoint: it is of holdem, with other"]);
    assert_has(&room.arena(&solve("killed")).err, &["Going on from iteration"]);
    room.ok(&solve("whole"));
    assert!(fs::read(room.path("killed")).unwrap() == fs::read(room.path("whole")).unwrap());
    assert!(!room.path("killed.checkpoint").exists());
}

#[test]
fn wrong_games_and_files_are_refused_by_name() {
    let room = Room::new();
    room.ok("solve --game kuhn --out kuhn.bin");
    room.write("cut.bin", &fs::read(room.path("kuhn.bin")).unwrap()[..200]);
    room.write("later.bin", "felt-arena strategy 7\n");
    room.write("draw.yaml", "{deck: {ranks: QKA, suits: hs}, steps: [deal: 1, draw: 1, bet], showdown: {ranking: high, hand_size: 1}}");
    for (command, words) in [
        ("match solver:kuhn.bin builtin:call --game leduc", "is a strategy for heads-up kuhn"),
        ("match solver:cut.bin builtin:call --game kuhn", "cut.bin: it is cut short"),
        ("match solver:later.bin builtin:call --game kuhn", "later.bin: it has format 7"),
        ("match solver:draw.yaml builtin:call --game kuhn", "draw.yaml: it is no strategy file"),
        ("match solver:gone.bin builtin:call --game kuhn", "gone.bin: cannot be read"),
        ("match builtin:solver builtin:call --game omaha", "does not play omaha"),
        ("match builtin:solver builtin:call --game holdem-pot-limit", "does not play holdem-pot-limit"),
        ("match builtin:solver builtin:call builtin:call", "holdem with 3 seats"),
        ("solve --game stud --out x", "stud is too large: it has"),
        ("solve --game '{preset: leduc, betting: no-limit}' --out x", "betting sequences"),
        ("solve --game '{preset: holdem, stack: 1000000}' --out x", "over 20,000 decisions"),
        ("solve --game '{preset: kuhn, seats: 3}' --out x", "two players, not 3"),
        ("solve --game draw.yaml --out x", "only a board follows"),
        ("solve --game kuhn --out draw.yaml", "not overwritten"),
        ("solve --game kuhn --out nowhere/x", "cannot be written"),
    ] {
        room.arena(command).fails(2, &[words]);
    }
}

#[test]
fn the_built_in_solver_beats_loose_play_and_raising_wars_in_each_of_its_games() {
    let room = Room::new();
    for game in ["holdem", "holdem-limit", "acpc-nolimit", "mit", "kuhn", "leduc"] {
        // The correction by the solver's ranges is slow in hold'em, where its lead is also largest.
        let hands = if ["kuhn", "leduc"].contains(&game) { 4000 } else { 1600 };
        for opponent in ["raise", "random"] {
            let report = room.json(&format!(
                "match builtin:solver builtin:{opponent} --game {game} --hands {hands} --seed 1 --strict"
            ));
            assert!(
                report["bots"][0]["ci95"][0].as_f64() > Some(0.0),
                "{game}, {opponent}: {}",
                report["bots"][0]
            );
        }
    }
}

#[test]
fn a_replay_shows_the_mix_that_the_solver_plays() {
    let room = Room::new();
    room.ok("match builtin:solver builtin:call --game kuhn --hands 20 --seed 1 --out kuhn");
    room.ok("match builtin:call builtin:call --game omaha --hands 2 --out omaha");
    let told = room.ok("replay kuhn --hand 1 --solver");
    assert_eq!(
        told.matches("| solver: ").count(),
        told.lines().filter(|line| line.starts_with("   ") && line.as_bytes()[3].is_ascii_digit()).count()
    );
    assert!(told.contains("| solver: ") && !room.ok("replay kuhn --hand 1").contains("| solver: "));
    room.arena("replay omaha --hand 1 --solver").fails(2, &["plays only holdem"]);

    let (_view, pages) = room.pages("view kuhn");
    let solver_lines =
        |path: &str| pages.ok(&format!("/matches/1/hands/1{path}")).matches("Solver: ").count();
    // The view from one seat has no mix for the other's cards.
    assert!(
        solver_lines("") == 0 && (1..solver_lines("?solver=1")).contains(&solver_lines("/seats/0?solver=1"))
    );
}
