//! The Rust SDK and its examples, played through the real program.

#[path = "../../sdk/rust/tests/support/process.rs"]
mod process;

use std::{fs, process::Command, thread};

use felt_arena_sdk::{Action, Bot, Turn, run};
use serde_json::Value;
use tempfile::TempDir;

/// The `main` of a file in `sdk/rust/examples`.
macro_rules! example {
    ($file:literal) => {{
        mod example {
            include!(concat!("../../sdk/rust/examples/", $file));
            pub const MAIN: fn() = main;
        }
        example::MAIN
    }};
}

struct Played {
    report: Value,
    dir: TempDir,
}

impl Played {
    /// Plays `bot`, as a process, against the opponent that `flags` begin with.
    fn by(bot: impl FnOnce(), flags: &str) -> Self {
        let command = shell_words::join(process::command_for(bot));
        let dir = tempfile::tempdir().unwrap();
        let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
        arena.args(["match", &command, "--seed", "1", "--json"]).args(flags.split(' '));
        let output = arena.arg("--out").arg(dir.path()).env_remove("RUST_BACKTRACE").output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        Self { report: serde_json::from_slice(&output.stdout).expect(&errors), dir }
    }

    fn without_faults(self) -> Self {
        assert!(self.report["bots"][0]["faults"] == 0 && self.report["decisions"] != 0, "{:#}", self.report);
        self
    }

    /// What the bot printed, in all its legs.
    fn log(&self) -> String {
        let folders = fs::read_dir(self.dir.path().join("logs")).unwrap().map(|entry| entry.unwrap().path());
        let legs = fs::read_dir(folders.min().unwrap()).unwrap();
        legs.map(|leg| fs::read_to_string(leg.unwrap().path()).unwrap()).collect()
    }

    fn replay(&self, hand: u64) -> String {
        let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
        let output =
            arena.arg("replay").arg(self.dir.path()).args(["--hand", &hand.to_string()]).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    }
}

#[test]
fn the_readmes_bot_plays_the_same_match_at_any_number_of_tables() {
    let (readme, bot) =
        (include_str!("../../sdk/rust/README.md"), include_str!("../../sdk/rust/examples/first.rs"));
    assert!(readme.contains(bot));

    let main = example!("first.rs");
    let [one, many] = [1, 100].map(|tables| {
        Played::by(main, &format!("builtin:loose --hands 200 --tables {tables}")).without_faults().report
    });
    assert_eq!((&one["tables"], &many["tables"]), (&1.into(), &100.into()));
    assert_eq!(one["digest"], many["digest"]);
}

#[test]
fn the_learner_plays_one_table_and_learns_from_its_results() {
    let played =
        Played::by(example!("learner.rs"), "builtin:fold --hands 300 --no-duplicate").without_faults();
    assert_eq!(played.report["tables"], 1);
    // It starts out preferring to give up.
    assert!(
        played.log().contains("after 300 hands, the best plan without a pair is Bluff"),
        "{}",
        played.log()
    );
}

#[test]
fn the_batch_bot_plays() {
    Played::by(example!("batch.rs"), "builtin:loose --hands 1000").without_faults();
}

#[test]
fn the_async_bot_plays() {
    Played::by(example!("asynchronous.rs"), "builtin:loose --hands 400").without_faults();
}

#[test]
fn the_kkamkkami_bot_plays() {
    Played::by(example!("kkamkkami.rs"), "builtin:loose --hands 400 --game kkamkkami-3").without_faults();
}

/// Calls in the first 36 hands. Its trouble comes in the middle of its first batch.
struct Troubled(fn(&Turn));

impl Bot for Troubled {
    fn act(&mut self, turn: &mut Turn) -> Action {
        if turn.hand() >= 37 {
            eprintln!("trouble in hand {}", turn.hand());
            self.0(turn);
        }
        turn.check_or_call()
    }
}

fn troubled_hand(played: &Played) -> u64 {
    let log = played.log();
    log.lines().find_map(|line| line.split("trouble in hand ").nth(1)?.parse().ok()).expect(&log)
}

#[test]
fn a_panic_is_reported_with_its_hand() {
    let played =
        Played::by(|| run(Troubled(|_| panic!("no idea"))), "builtin:loose --hands 200 --no-duplicate");
    let (hand, forfeit) = (troubled_hand(&played), &played.report["forfeits"][0]);
    assert_eq!(forfeit["hand"], hand, "{forfeit:#}");
    let report = format!("the bot panicked (no idea) in hand {hand}, BTN, holding ");
    assert!(forfeit["output"].to_string().contains(&report), "{forfeit:#}");
    assert!(played.log().contains("Troubled as felt_arena_sdk::bot::Bot>::act"), "{}", played.log());
}

#[test]
fn a_hang_among_many_turns_is_blamed_on_its_hand() {
    let hang = |_: &Turn| loop {
        thread::park();
    };
    let played = Played::by(
        || run(Troubled(hang)),
        "builtin:loose --hands 200 --no-duplicate --decision-time 1s --time-bank 0s",
    );
    let hand = troubled_hand(&played);
    assert!(played.replay(hand).contains("timeout"), "{}", played.replay(hand));
    for earlier in [hand - 1, hand - 2] {
        assert!(!played.replay(earlier).contains("timeout"), "{}", played.replay(earlier));
    }
}
