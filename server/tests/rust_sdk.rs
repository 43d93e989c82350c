//! The Rust SDK and its examples, played through the real program.

#[path = "../../sdk/rust/tests/support/process.rs"]
mod process;

use std::{collections::BTreeSet, fs, process::Command, thread};

use felt_arena_sdk::{
    Action, AsyncBot, Bot, Finish, Format, HandResult, MatchStart, Settings, TableMove, Turn, run, run_async,
};
use serde_json::{Value, json};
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
        Self::against(bot, &flags.split(' ').collect::<Vec<_>>())
    }

    fn against(bot: impl FnOnce(), flags: &[&str]) -> Self {
        let command = shell_words::join(process::command_for(bot));
        let dir = tempfile::tempdir().unwrap();
        let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
        arena.args(["match", &command, "--seed", "1", "--json"]).args(flags);
        let output = arena.arg("--out").arg(dir.path()).env_remove("RUST_BACKTRACE").output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        Self { report: serde_json::from_slice(&output.stdout).expect(&errors), dir }
    }

    /// Runs a file with these settings, in which `bot` is `mine` and the others are built in.
    fn in_room(bot: impl FnOnce(), settings: &str, others: usize) -> Self {
        let command = json!(process::command_for(bot));
        let file = tempfile::NamedTempFile::new().unwrap();
        let dir = tempfile::tempdir().unwrap();
        let bots = format!(
            "[{{name: mine, run: {command}}}, {{name: call, run: 'builtin:call', copies: {others}}}]"
        );
        fs::write(&file, format!("seed: 1\nbots: {bots}\n{settings}\n")).unwrap();
        let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
        let output =
            arena.arg("run").arg(file.path()).arg("--json").arg("--out").arg(dir.path()).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        let played = Self { report: serde_json::from_slice(&output.stdout).expect(&errors), dir };
        assert_eq!(mine(&played.report["standings"])["faults"], 0, "{}", played.log());
        played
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

fn mine(entries: &Value) -> &Value {
    entries.as_array().unwrap().iter().find(|entry| entry["name"] == "mine").unwrap()
}

#[test]
fn the_readmes_bot_plays_the_same_match_at_any_number_of_tables() {
    let readme = include_str!("../../sdk/rust/README.md");
    let bot = include_str!("../../sdk/rust/examples/first.rs");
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

#[test]
fn the_ring_bot_tops_up_and_cashes_out_the_same_twice() {
    let settings = "format: ring\ngame: {preset: holdem, seats: 6}\nhands: 80";
    let [one, again] = [example!("ring.rs"); 2].map(|main| Played::in_room(main, settings, 5));
    assert_eq!(one.report["digest"], again.report["digest"]);
    let account = mine(&one.report["standings"]);
    assert!(account["buy_ins"].as_u64() > Some(10) && account["cashed_out"].as_u64() > Some(0), "{account}");
    assert_eq!(account["on_table"], 0);
    let is_dealt = [30, 31, 40, 43, 70, 71].map(|hand| one.replay(hand).contains("mine"));
    assert_eq!(is_dealt, [true, false, false, true, true, false]);
}

/// Two tables, and more tournaments than are played at once.
const TOURNAMENTS: &str = "format: tournament\ngame: {preset: holdem, seats: 4, stack: 2000}\nbuy_in: 100\n\
    prizes: [50%, 30%, 20%]\nlevels: [{blinds: [100, 200], hands: 3}]\nrepeat: 6\ntables: 3";

#[test]
fn the_bubble_bot_is_told_its_places_and_plays_the_same_twice() {
    let [one, again] = [example!("bubble.rs"); 2].map(|main| Played::in_room(main, TOURNAMENTS, 6));
    assert_eq!(one.report["digest"], again.report["digest"]);
    let log = one.log();
    assert_eq!(log.matches(": place ").count(), 6, "{log}");
    for tournament in one.report["tournaments"].as_array().unwrap() {
        let (number, Value::Object(own)) = (&tournament["match"], mine(&tournament["places"])) else {
            panic!()
        };
        assert!(
            log.contains(&format!("tournament {number}: place {}, prize {}\n", own["place"], own["prize"]))
        );
    }
}

/// Checks what it is told against itself, and prints it.
#[derive(Default)]
struct Witness {
    seated_in: BTreeSet<usize>,
}

/// Its memory is the tournament and the hand.
impl AsyncBot<Option<(usize, u64)>> for Witness {
    fn settings(&self) -> Settings<Self, Option<(usize, u64)>> {
        Settings::default().max_tables(3).on_result(|_, result: &HandResult<_>| {
            assert!(
                result.memory().is_none_or(|hand| Some(hand) == result.tournament().zip(Some(result.hand())))
            );
        })
    }

    fn on_match_start(&mut self, start: &MatchStart) {
        assert_eq!((start.format(), start.buy_in()), (Format::Tournament, None));
    }

    async fn act(&self, turn: &mut Turn<Option<(usize, u64)>>) -> Action {
        let field = turn.tournament().unwrap().clone();
        let hand = turn.hand();
        assert_eq!(*turn.memory().get_or_insert((field.number(), hand)), (field.number(), hand));
        assert!(self.seated_in.contains(&field.number()));
        assert_eq!(field.stakes().big_blind(), turn.big_blind());
        assert_eq!(field.stacks().iter().sum::<i64>(), 7 * 2000);
        assert_eq!(field.stacks().iter().filter(|&&stack| stack > 0).count(), field.players_left());
        assert_eq!((field.entrants(), field.prizes()), (7, &[350, 210, 140][..]));
        assert_eq!(field.on_bubble(), field.players_left() == 4);
        turn.fold()
    }

    fn on_table_move(&mut self, moved: &TableMove) {
        self.seated_in.insert(moved.tournament());
    }

    fn on_finish(&mut self, finish: &Finish) {
        println!("finished {} in place {}, {}", finish.tournament(), finish.place(), finish.ticket());
    }
}

#[test]
fn what_an_async_bot_is_told_of_a_tournament_holds_together() {
    let played = Played::in_room(|| run_async(Witness::default()), TOURNAMENTS, 6);
    let log = played.log();
    for (number, tournament) in (1..=6).map(|number| (number, &played.report["tournaments"][number - 1])) {
        let place = &mine(&tournament["places"])["place"];
        assert!(log.contains(&format!("finished {number} in place {place}, false\n")), "{log}");
    }
}

#[test]
fn the_mixed_bot_opens_as_often_as_it_says() {
    let played = Played::by(example!("mixed.rs"), "builtin:call --hands 1200").without_faults();
    let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
    let export = arena.arg("export").arg(played.dir.path()).args(["--format", "phh"]).output().unwrap();
    let hands: toml::Table = str::from_utf8(&export.stdout).unwrap().parse().unwrap();
    let on_button = hands.values().filter(|hand| hand["players"][0].as_str() == Some("call"));
    let opens: Vec<&str> = on_button.map(|hand| hand["actions"][2].as_str().unwrap()).collect();
    assert_eq!(opens.len(), 600);
    for (open, chance) in [("p2 f", 0.1), ("p2 cc", 0.5), ("p2 cbr 200", 0.3), ("p2 cbr 300", 0.1)] {
        let share = opens.iter().filter(|&&seen| seen == open).count() as f64 / 600.0;
        assert!((share - chance).abs() < 4.0 * f64::sqrt(chance * (1.0 - chance) / 600.0), "{open}: {share}");
    }
}

#[test]
fn the_mixed_bot_scores_zero_against_itself() {
    let main = example!("mixed.rs");
    let itself = shell_words::join(process::command_for(main));
    let bot = &Played::against(main, &[&itself, "--hands", "400"]).without_faults().report["bots"][0];
    assert!(bot["chips"] == 0 && bot["bb_per_100"] == 0.0, "{bot}");
}

/// Each hand has another kind of wrong mix.
struct Muddled;

impl Bot for Muddled {
    fn act(&mut self, turn: &mut Turn) -> Action {
        let call = turn.check_or_call();
        turn.mix(match turn.hand() {
            1 => vec![],
            2 => vec![(call, 0.9)],
            3 => vec![(call, f64::NAN)],
            _ => vec![(call, 0.5), (turn.raise_to(1), 0.5)],
        })
    }
}

#[test]
fn a_malformed_mix_is_a_fault() {
    let log = Played::by(|| run(Muddled), "builtin:call --hands 4 --no-duplicate").log();
    for hand in 1..=4 {
        assert!(log.contains(&format!("fault in hand {hand}: malformed_mix")), "{log}");
    }
}

/// Calls in the first 36 hands. Its trouble comes in the middle of its first batch.
struct Troubled(fn(&Turn));

impl Bot for Troubled {
    /// So that an optimised build still has its frame in a backtrace.
    #[inline(never)]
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
    let hand = troubled_hand(&played);
    let forfeit = &played.report["forfeits"][0];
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
