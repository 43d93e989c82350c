//! Lays out tables, and writes the win rates in them.

use comfy_table::{CellAlignment, Table, presets::NOTHING};
use felt_arena_scoring::{BotScore, Estimate, Rate};
use felt_arena_text::{grouped, printable};
use itertools::{Itertools, chain};

use super::words::{crash_labels, rate_name};
use crate::Report;

/// Lays out rows in columns. The columns that `is_text` picks are aligned left, and the others, of numbers, right.
pub fn columns(rows: impl IntoIterator<Item = Vec<String>>, is_text: impl Fn(usize) -> bool) -> String {
    let mut table = Table::new();
    let rows = rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect_vec());
    table.load_style(NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        let alignment = if is_text(index) { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((2, 0)).set_cell_alignment(alignment);
    }
    table.trim_fmt() + "\n"
}

/// Lays out rows in [`columns`], under a row of headings.
pub fn table<'a>(
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
    is_text: impl Fn(usize) -> bool,
) -> String {
    columns(chain([headings.into_iter().map(str::to_owned).collect()], rows), is_text)
}

/// Lays out bots' places, win rates and faults. Each row is a place, a score, and the cells of the format's own
/// columns. The raw rates are shown only where they differ from the corrected ones.
pub fn rate_table<'a, const N: usize>(
    report: &Report,
    own_headings: [&str; N],
    rows: impl Iterator<Item = (String, &'a BotScore, [String; N])>,
) -> String {
    let is_corrected = report.scores.method().luck_correction;
    let mut headings = vec!["#", "bot", rate_name(&report.run.settings.game), "95% interval"];
    headings.extend(chain!(is_corrected.then_some("raw"), own_headings, ["faults", ""]));
    let rows = rows.map(|(place, score, own_cells)| {
        let raw = is_corrected.then(|| raw_cell(&score.estimate));
        let conduct = [grouped(score.fault_count()), crash_labels(score)];
        chain!([place, score.name.clone()], rate_cells(&score.estimate), raw, own_cells, conduct).collect()
    });
    let last = headings.len() - 1;
    table(headings, rows, |column| column == 1 || column == last)
}

/// Writes a win rate with its sign, unless it is zero.
pub fn rate(rate: f64, decimals: usize) -> String {
    if rate == 0.0 { format!("{:.decimals$}", 0.0) } else { format!("{rate:+.decimals$}") }
}

/// Writes an interval of win rates: "-1.5 to +12.0".
pub fn interval([low, high]: [f64; 2]) -> String {
    format!("{} to {}", rate(low, 1), rate(high, 1))
}

/// Returns the cells of a win rate and of its interval.
pub fn rate_cells(estimate: &Estimate) -> [String; 2] {
    let no_interval = if estimate.hands == 0 { "no hand counts" } else { "too few hands" };
    let per_100 = estimate.per_100.map_or("-".to_owned(), |per_100| rate(per_100, 1));
    [per_100, estimate.ci95().map_or(no_interval.to_owned(), interval)]
}

/// Writes a win rate and its margin: "+12.5 ±3.1". `decimals` is given the larger of the two numbers.
pub fn rate_with_margin(Rate { per_100, margin }: Rate, decimals: fn(f64) -> usize) -> Option<String> {
    let decimals = decimals(per_100?.abs().max(margin.unwrap_or(0.0)));
    let margin = margin.map(|margin| format!(" ±{margin:.decimals$}")).unwrap_or_default();
    Some(rate(per_100?, decimals) + &margin)
}

/// Returns the cell of a win rate without luck correction.
pub fn raw_cell(estimate: &Estimate) -> String {
    rate_with_margin(estimate.raw, |_| 1).unwrap_or("-".to_owned())
}

/// Returns the cell of a place in the standings: "3", or "=3" in a tie.
pub fn place_cell(place: usize, is_tied: bool) -> String {
    format!("{}{place}", if is_tied { "=" } else { "" })
}

/// Writes a chance in percent. It never writes 100%, since no number of hands makes a result certain.
pub fn percent(chance: f64) -> String {
    if chance > 0.99 { ">99%".to_owned() } else { format!("{:.0}%", 100.0 * chance) }
}
