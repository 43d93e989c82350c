//! The standings as CSV, for a spreadsheet. Each row is a bot, and each figure is written as in the JSON.

use std::collections::{BTreeSet, HashMap};

use felt_arena_text::spreadsheet_text;
use itertools::{Itertools, chain};

use crate::{
    Report,
    json::{self, BotJson, EstimateJson, FormatJson, LadderJson, ServedJson, TournamentStandingJson},
};

/// A `Row` has the heading and the text of each cell. All rows of one file have the same headings.
type Row = Vec<(String, String)>;

const NAME_COLUMN: usize = 2;

/// A `StandingsCsv` is what `arena standings --format csv` prints. A host can add rows and columns of its own.
pub struct StandingsCsv(Vec<Row>);

impl StandingsCsv {
    pub fn of_finished_run(report: &Report) -> Self {
        Self(match json::whole_run(report).results {
            FormatJson::Ladder(ladder) => ladder_rows(&ladder),
            FormatJson::Ring(ring) => {
                let standings = ring.standings.iter();
                standings.map(|standing| rate_row(Some(standing.place), false, &standing.bot)).collect()
            }
            FormatJson::Tournaments(series) => series.standings.iter().map(tournament_row).collect(),
        })
    }

    /// Returns a row for each version of each bot of a host's ladder.
    pub fn of_host(served: &ServedJson) -> Self {
        let rows = served.standings.iter().map(|standing| {
            let rest = [
                ("faults", standing.faults.to_string()),
                ("forfeits", standing.forfeits.to_string()),
                ("owner", spreadsheet_text(&standing.owner)),
                ("version", spreadsheet_text(&standing.version)),
                ("current", standing.current.to_string()),
            ];
            let start = first_cells(standing.place, standing.tied, &standing.name);
            row(chain!(start, rate_cells(&standing.estimate), rest))
        });
        Self(rows.collect())
    }

    /// Adds a row that has only this name, unless the name has a row already.
    pub fn add_name(&mut self, name: &str) {
        let start = row(first_cells(None, false, name));
        if self.0.iter().all(|cells| cells[NAME_COLUMN] != start[NAME_COLUMN]) {
            let others = self.0.first().into_iter().flatten().skip(start.len());
            let empty = others.map(|(heading, _)| (heading.clone(), String::new())).collect_vec();
            self.0.push([start, empty].concat());
        }
    }

    pub fn has_column(&self, heading: &str) -> bool {
        self.0.first().is_some_and(|cells| cells.iter().any(|(known, _)| known == heading))
    }

    /// Adds a column of text. `cells` has the name of each row that gets a cell, with that cell's text.
    pub fn add_column<'a>(&mut self, heading: &str, cells: impl IntoIterator<Item = (&'a str, String)>) {
        let cells: HashMap<_, _> =
            cells.into_iter().map(|(name, text)| (spreadsheet_text(name), text)).collect();
        for row in &mut self.0 {
            let text = cells.get(&row[NAME_COLUMN].1).map_or("", String::as_str);
            row.push((spreadsheet_text(heading), spreadsheet_text(text)));
        }
    }

    pub fn into_bytes(self) -> anyhow::Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        if let Some(first) = self.0.first() {
            csv.write_record(first.iter().map(|(heading, _)| heading))?;
        }
        for row in self.0 {
            csv.write_record(row.into_iter().map(|(_, text)| text).collect_vec())?;
        }
        Ok(csv.into_inner()?)
    }
}

fn ladder_rows(ladder: &LadderJson) -> Vec<Row> {
    let params: BTreeSet<&String> =
        ladder.standings.iter().flat_map(|standing| standing.params.keys()).collect();
    let variants = ladder.sweeps.iter().flat_map(|sweep| &sweep.values);
    let variants: HashMap<&String, _> = variants.map(|variant| (&variant.name, variant)).collect();
    let rows = ladder.standings.iter().map(|standing| {
        let place = Some(standing.place).filter(|_| !standing.opponent);
        let mut cells = rate_row(place, standing.tied, &standing.bot);
        let variant = variants.get(&standing.bot.name);
        let ci95 = variant.and_then(|variant| variant.difference_ci95);
        cells.extend(row([
            ("opponent", standing.opponent.to_string()),
            ("difference", number(variant.and_then(|variant| variant.difference))),
            ("difference_ci95_low", number(ci95.map(|[low, _]| low))),
            ("difference_ci95_high", number(ci95.map(|[_, high]| high))),
        ]));
        for &name in &params {
            let value = standing.params.get(name).map_or("", String::as_str);
            // A negative number is no formula, and should stay a number.
            let value = if value.parse().is_ok_and(f64::is_finite) {
                value.to_owned()
            } else {
                spreadsheet_text(value)
            };
            let is_taken = cells.iter().any(|(heading, _)| heading == name);
            cells.push((if is_taken { format!("params.{name}") } else { name.clone() }, value));
        }
        cells
    });
    rows.collect()
}

fn rate_row(place: Option<usize>, is_tied: bool, bot: &BotJson) -> Row {
    row(chain!(first_cells(place, is_tied, &bot.name), rate_cells(&bot.estimate), conduct_cells(bot)))
}

fn tournament_row(standing: &TournamentStandingJson) -> Row {
    let record = &standing.record;
    let results = [
        ("entries", record.entries.to_string()),
        ("prizes", record.prizes.0.to_string()),
        ("average_place", number(record.average_place)),
        ("in_the_money", number(record.in_the_money)),
        ("roi", number(record.roi)),
        ("roi_ci95_low", number(record.roi_ci95.map(|[low, _]| low))),
        ("roi_ci95_high", number(record.roi_ci95.map(|[_, high]| high))),
    ];
    let start = first_cells(Some(record.place), record.tied, &standing.bot.name);
    row(chain!(start, results, conduct_cells(&standing.bot)))
}

fn first_cells(place: Option<usize>, is_tied: bool, name: &str) -> [(&'static str, String); 3] {
    [("place", number(place)), ("tied", is_tied.to_string()), ("name", spreadsheet_text(name))]
}

fn rate_cells(estimate: &EstimateJson) -> [(&'static str, String); 6] {
    [
        ("bb_per_100", number(estimate.bb_per_100)),
        ("ci95_low", number(estimate.ci95.map(|[low, _]| low))),
        ("ci95_high", number(estimate.ci95.map(|[_, high]| high))),
        ("raw_bb_per_100", number(estimate.raw_bb_per_100)),
        ("chips", estimate.chips.0.to_string()),
        ("hands", estimate.hands.to_string()),
    ]
}

fn conduct_cells(BotJson { conduct, .. }: &BotJson) -> [(&'static str, String); 2] {
    [("faults", conduct.faults.to_string()), ("forfeited", conduct.forfeited.to_string())]
}

fn number(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn row(cells: impl IntoIterator<Item = (&'static str, String)>) -> Row {
    cells.into_iter().map(|(heading, text)| (heading.to_owned(), text)).collect()
}
