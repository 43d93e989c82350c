//! Bots' statistics as CSV, for a spreadsheet.

use felt_arena_text::{distinct_names, spreadsheet_text};
use serde::Serialize;

use super::stats::{StatsReport, decision_times, habits, milliseconds};
use crate::{analysis::HandGroup, json::ChipTotal};

/// A row of the CSV. Each section fills only some of the columns.
#[derive(Default, Serialize)]
struct StatsRow {
    bot: String,
    section: &'static str,
    name: String,
    hands: Option<u64>,
    forfeited_hands: Option<u64>,
    /// The chips and the rates are written as in the JSON.
    chips: String,
    bb_per_100: String,
    raw_bb_per_100: String,
    value: Option<String>,
    command: String,
    reason: String,
}

impl StatsReport<'_> {
    /// Returns what `arena stats --format csv` prints.
    pub fn csv(&self) -> anyhow::Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        let names = distinct_names(self.run.settings.bots.iter().map(|bot| &*bot.name), spreadsheet_text);
        for stats in self.stats {
            let row = |section, name: &str, value: Option<f64>| StatsRow {
                bot: names[stats.bot].clone(),
                section,
                name: name.to_owned(),
                value: value.map(|value| value.to_string()),
                ..StatsRow::default()
            };
            for (&group, line) in &stats.lines {
                let (section, name) = self.label(group);
                let name = if let HandGroup::Opponent(bot) = group { &names[bot] } else { &name };
                csv.serialize(StatsRow {
                    hands: Some(line.hands),
                    forfeited_hands: Some(line.forfeited_hands),
                    chips: serde_json::to_string(&ChipTotal(line.chips))?,
                    bb_per_100: serde_json::to_string(&line.per_100())?,
                    raw_bb_per_100: serde_json::to_string(&line.raw_per_100())?,
                    ..row(section, name, None)
                })?;
            }
            for (key, _, frequency) in habits(stats) {
                csv.serialize(row("habit", key, frequency.share()))?;
            }
            for (name, time) in decision_times(stats) {
                csv.serialize(row("decision_ms", name, time.map(milliseconds)))?;
            }
            for hand in &stats.costliest {
                csv.serialize(StatsRow {
                    forfeited_hands: Some(hand.forfeited.into()),
                    reason: hand.reason(),
                    chips: hand.chips.to_string(),
                    command: spreadsheet_text(&self.command(hand)),
                    ..row("costliest_hand", &hand.hole.to_string(), Some(-hand.cost))
                })?;
            }
        }
        Ok(csv.into_inner()?)
    }
}
