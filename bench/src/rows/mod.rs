//! What the benchmark measures. A new row is a function, and an entry here.

mod course;
mod equity;
mod evaluator;
mod growth;
mod hosting;
mod luck;
mod one_table;
mod pages;
mod phh;
mod real_play;
mod slow;
mod solver;
mod speed;
mod tournaments;
mod training;

pub use tournaments::six_player_tournaments;

use crate::{arena::Arena, report::Line};

/// A `Row` is a measurement that can be chosen by name.
pub struct Row {
    pub name: &'static str,
    pub measure: fn(&mut Arena) -> anyhow::Result<Vec<Line>>,
}

/// The sets of rows, each with the name that selects it.
pub const SETS: &[(&str, &[Row])] = &[
    ("speed", SPEED),
    ("pages", PAGES),
    ("hosting", HOSTING),
    ("course", COURSE),
    ("training", TRAINING),
    ("solver", SOLVER),
    ("scoring", SCORING),
];

const SPEED: &[Row] = &[
    Row { name: "scored", measure: real_play::built_in },
    Row { name: "python-cards", measure: real_play::python },
    Row { name: "network", measure: real_play::network },
    Row { name: "rust", measure: speed::rust },
    Row { name: "python", measure: speed::python },
    Row { name: "typescript", measure: speed::typescript },
    Row { name: "evaluator", measure: evaluator::seven_cards },
    Row { name: "equity", measure: equity::from_python },
    Row { name: "scaling", measure: growth::ten_times_the_hands },
    Row { name: "ladder", measure: growth::ten_times_the_bots },
    Row { name: "phh", measure: phh::against_pokerkit },
    Row { name: "thinking", measure: slow::thinking },
    Row { name: "far-away", measure: slow::far_away },
    Row { name: "disk", measure: growth::disk },
    Row { name: "replay", measure: growth::replay },
    Row { name: "games", measure: speed::games },
    Row { name: "rust-command", measure: speed::rust_command },
    Row { name: "six-seats", measure: speed::six_seats },
    Row { name: "one-table", measure: one_table::built_in },
    Row { name: "one-table-python", measure: one_table::python },
    Row { name: "one-table-typescript", measure: one_table::typescript },
    Row { name: "ring", measure: one_table::ring },
    Row { name: "acpc", measure: speed::acpc },
    Row { name: "short-match", measure: speed::short_match },
    Row { name: "repeat", measure: tournaments::repeated },
    Row { name: "field", measure: tournaments::large_field },
    Row { name: "luck-time", measure: luck::time_to_an_interval },
];

const PAGES: &[Row] =
    &[Row { name: "page-loads", measure: pages::loading }, Row { name: "viewers", measure: pages::viewers }];

const HOSTING: &[Row] =
    &[Row { name: "crowd", measure: hosting::crowd }, Row { name: "soak", measure: hosting::soak }];

const COURSE: &[Row] = &[
    Row { name: "rush", measure: course::rush },
    Row { name: "spoilers", measure: course::spoilers },
    Row { name: "many-matches", measure: course::many_matches },
    Row { name: "false-flags", measure: course::false_flags },
];

const TRAINING: &[Row] = &[
    Row { name: "tables", measure: training::tables },
    Row { name: "one-hand", measure: training::one_hand },
    Row { name: "ranges", measure: training::ranges },
    Row { name: "tables-memory", measure: training::memory },
];

const SOLVER: &[Row] = &[
    Row { name: "solver-costs", measure: solver::costs },
    Row { name: "small-games", measure: solver::small_games },
    Row { name: "published", measure: solver::published_figures },
    Row { name: "solver-opponents", measure: solver::opponents },
    Row { name: "solver-exploited", measure: solver::exploitability },
    Row { name: "starter-exploited", measure: solver::exploiting_the_starter },
];

/// The scoring rows take far longer, and do not depend on the machine.
const SCORING: &[Row] = &[
    Row { name: "luck-solver", measure: luck::against_solver },
    Row { name: "luck-short", measure: luck::short_matches },
    Row { name: "luck-long", measure: luck::long_matches },
    Row { name: "luck-limit", measure: luck::limit },
    Row { name: "luck-games", measure: luck::other_games },
    Row { name: "coverage", measure: luck::coverage },
    Row { name: "coverage-all-in", measure: luck::coverage_all_in },
    Row { name: "coverage-close", measure: luck::coverage_close },
    Row { name: "coverage-aivat", measure: luck::coverage_aivat },
    Row { name: "coverage-stud", measure: luck::coverage_stud },
    Row { name: "false-verdicts", measure: luck::false_verdicts },
];

/// The hands of the main match, which several rows share.
const LONG_MATCH: u64 = 1_000_000;

const PYTHON_CALLER: &str = ".venv/bin/python sdk/python/examples/always_call.py";
const TYPESCRIPT_CALLER: &str = "node sdk/typescript/examples/always-call.js";
/// With this before its command, a Python bot plays as it would if the native package were not installed.
const WITHOUT_NATIVE: &str = "env ARENA_NO_NATIVE=1";
