//! What the benchmark measures. A new row is a function, and an entry here.

mod evaluator;
mod growth;
mod speed;

use crate::{arena::Arena, report::Line};

pub struct Row {
    pub name: &'static str,
    pub measure: fn(&mut Arena) -> anyhow::Result<Vec<Line>>,
}

pub const ROWS: &[Row] = &[
    Row { name: "rust", measure: speed::rust },
    Row { name: "python", measure: speed::python },
    Row { name: "evaluator", measure: evaluator::seven_cards },
    Row { name: "scaling", measure: growth::ten_times_the_hands },
    Row { name: "disk", measure: growth::disk },
    Row { name: "draw-games", measure: speed::draw_games },
    Row { name: "rust-command", measure: speed::rust_command },
    Row { name: "six-seats", measure: speed::six_seats },
    Row { name: "one-table", measure: speed::one_table },
    Row { name: "short-match", measure: speed::short_match },
];

/// The hands of the main match, which several rows share.
const LONG_MATCH: u64 = 500_000;
