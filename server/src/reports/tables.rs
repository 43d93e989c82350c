//! The standings and the cross-table, as text.

use comfy_table::{CellAlignment, Table, presets::NOTHING};
use itertools::Itertools;

use super::words::signed;
use crate::{
    input::{grouped, printable},
    scoring::{BotScore, Estimate, Scores},
};

/// Past this a cross-table fits no screen.
const MAX_CROSS_TABLE: usize = 16;

/// Columns of text. Those that `is_text` picks are set left, and the others, being numbers, right.
pub(super) fn columns(
    rows: impl IntoIterator<Item = Vec<String>>,
    is_text: impl Fn(usize) -> bool,
) -> String {
    let mut table = Table::new();
    table
        .load_preset(NOTHING)
        .add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect_vec()));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0)).set_cell_alignment(if is_text(index) {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt() + "\n"
}

fn rate(rate: f64, decimals: usize) -> String {
    if rate == 0.0 { format!("{:.decimals$}", 0.0) } else { format!("{rate:+.decimals$}") }
}

/// A win rate, and its interval.
pub(super) fn rate_cells(estimate: &Estimate) -> [String; 2] {
    let interval = match estimate.ci95() {
        Some([low, high]) => format!("{} to {}", rate(low, 1), rate(high, 1)),
        None if estimate.hands == 0 => "no hand counts".to_owned(),
        None => "too few hands".to_owned(),
    };
    [estimate.per_100.map_or("-".to_owned(), |per_100| rate(per_100, 1)), interval]
}

pub(super) fn standings(bots: &[BotScore], rate_name: &str) -> String {
    let head =
        ["#", "bot", rate_name, "95% interval", "chips", "hands", "faults", ""].map(str::to_owned).to_vec();
    let row = |(place, bot): (usize, &BotScore)| {
        let estimate = bot.estimate;
        let [rate, interval] = rate_cells(&estimate);
        vec![
            place.to_string(),
            bot.name.clone(),
            rate,
            interval,
            signed(estimate.chips),
            grouped(estimate.hands),
            grouped(bot.fault_count()),
            if bot.forfeited { "forfeited" } else { "" }.to_owned(),
        ]
    };
    columns([head].into_iter().chain((1..).zip(bots).map(row)), |column| matches!(column, 1 | 7))
}

pub(super) fn cross_table(scores: &Scores, cells: &[Vec<Estimate>], rate_name: &str) -> String {
    let bots = &scores.standings;
    if bots.len() > MAX_CROSS_TABLE {
        return format!("The cross-table of more than {MAX_CROSS_TABLE} bots is printed only with --json.\n");
    }
    let cell = |estimate: &Estimate, forfeit: bool| match (estimate.per_100, estimate.margin) {
        (None, _) => "·".to_owned(),
        (Some(per_100), margin) => {
            let decimals = usize::from(per_100.abs().max(margin.unwrap_or(0.0)) < 10.0);
            let margin = margin.map(|margin| format!(" ±{margin:.decimals$}")).unwrap_or_default();
            format!("{}{margin}{}", rate(per_100, decimals), if forfeit { "*" } else { "" })
        }
    };
    let head = [String::new()].into_iter().chain(bots.iter().map(|bot| bot.name.clone())).collect();
    let rows = bots.iter().zip(cells).map(|(bot, row)| {
        let cells =
            row.iter().zip(bots).map(|(estimate, other)| cell(estimate, bot.forfeited || other.forfeited));
        [bot.name.clone()].into_iter().chain(cells).collect()
    });
    let meeting = if scores.matches[0].bots.len() == 2 { "against" } else { "at tables with" };
    let table = columns([head].into_iter().chain(rows), |column| column == 0);
    let note = if bots.iter().any(|bot| bot.forfeited) { "  * with a bot that forfeited\n" } else { "" };
    format!("Each row's {rate_name} {meeting} each column, with 95% margins\n{table}{note}")
}
