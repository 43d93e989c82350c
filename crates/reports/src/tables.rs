//! The standings and the cross-table, as text.

use comfy_table::{CellAlignment, Table, presets::NOTHING};
use felt_arena_scoring::{BotScore, Estimate, Rank, Rate, Scores};
use felt_arena_text::{grouped, printable};
use itertools::Itertools;

use crate::words::signed;

/// Past this a cross-table fits no screen.
const MAX_CROSS_TABLE: usize = 16;

/// Columns of text. Those that `is_text` picks are set left, and the others, being numbers, right.
pub fn columns(rows: impl IntoIterator<Item = Vec<String>>, is_text: impl Fn(usize) -> bool) -> String {
    let mut table = Table::new();
    table
        .load_style(NOTHING)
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

pub fn rate(rate: f64, decimals: usize) -> String {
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

/// "+12.5 ±3.1". `decimals` is given the larger of the two numbers.
fn with_margin(Rate { per_100, margin }: Rate, decimals: fn(f64) -> usize) -> Option<String> {
    let decimals = decimals(per_100?.abs().max(margin.unwrap_or(0.0)));
    let margin = margin.map(|margin| format!(" ±{margin:.decimals$}")).unwrap_or_default();
    Some(rate(per_100?, decimals) + &margin)
}

/// No number of hands makes a thing certain.
pub fn percent(chance: f64) -> String {
    if chance > 0.99 { ">99%".to_owned() } else { format!("{:.0}%", 100.0 * chance) }
}

pub(super) fn raw_cell(estimate: &Estimate) -> String {
    with_margin(estimate.raw, |_| 1).unwrap_or("-".to_owned())
}

/// A table of bots' rates. Its fifth column has the raw ones, and is shown only where rates are `corrected`.
pub(super) fn rate_table(head: &[&str], rows: impl Iterator<Item = Vec<String>>, corrected: bool) -> String {
    let mut rows = [head.iter().map(|&name| name.to_owned()).collect()].into_iter().chain(rows).collect_vec();
    if !corrected {
        rows.iter_mut().for_each(|row| drop(row.remove(4)));
    }
    let last = rows[0].len() - 1;
    columns(rows, |column| column == 1 || column == last)
}

pub(super) fn standings(bots: &[BotScore], ranks: &[Rank], rate_name: &str, corrected: bool) -> String {
    let head = ["#", "bot", rate_name, "95% interval", "raw", "above next", "chips", "hands", "faults", ""];
    let row = |(rank, bot): (&Rank, &BotScore)| {
        let estimate = bot.estimate;
        let [rate, interval] = rate_cells(&estimate);
        vec![
            format!("{}{}", if rank.is_tied { "=" } else { "" }, rank.place),
            bot.name.clone(),
            rate,
            interval,
            raw_cell(&estimate),
            rank.gap.and_then(|gap| gap.chance()).map(percent).unwrap_or_default(),
            signed(estimate.chips),
            grouped(estimate.hands),
            grouped(bot.fault_count()),
            if bot.forfeited { "forfeited" } else { "" }.to_owned(),
        ]
    };
    rate_table(&head, ranks.iter().zip(bots).map(row), corrected)
}

pub(super) fn cross_table(scores: &Scores, cells: &[Vec<Estimate>], rate_name: &str) -> String {
    let bots = &scores.standings;
    if bots.len() > MAX_CROSS_TABLE {
        return format!("The cross-table of more than {MAX_CROSS_TABLE} bots is printed only with --json.\n");
    }
    let cell = |&Estimate { per_100, margin, .. }: &Estimate, forfeit: bool| {
        with_margin(Rate { per_100, margin }, |larger| usize::from(larger < 10.0))
            .map_or("·".to_owned(), |cell| cell + if forfeit { "*" } else { "" })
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
