//! Streams a run's hands in the formats of other programs. `docs/experiments/exports.md` describes the formats.
//!
//! Each format is one module with a `write` function, and one entry in [`ExportFormat::ALL`].

mod acpc;
mod csv;
mod decisions;
mod jsonl;
mod phh;
mod pokerstars;

use std::io::Write;

use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use felt_arena_store::RunReader;

pub use self::phh::phh_of;

/// An `ExportFormat` is one of the formats in which hands can be written.
#[derive(Clone, Copy)]
pub struct ExportFormat {
    /// The name that `--format` takes.
    pub name: &'static str,
    pub description: &'static str,
    write: fn(&Selection, &mut dyn Write) -> anyhow::Result<()>,
}

impl ExportFormat {
    pub const ALL: &[Self] = &[
        Self { name: "phh", description: "Poker Hand History", write: phh::write },
        Self { name: "jsonl", description: "A line of JSON for each decision", write: jsonl::write },
        Self {
            name: "csv",
            description: "A row for each decision, with the columns of jsonl",
            write: csv::write,
        },
        Self { name: "acpc", description: "A log of the ACPC's dealer", write: acpc::write },
        Self { name: "pokerstars", description: "Text for poker trackers", write: pokerstars::write },
    ];

    /// Returns the format with this name, in upper or lower case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name.eq_ignore_ascii_case(name))
    }
}

/// A `Selection` says which hands to export, and whose view of them.
pub struct Selection<'a> {
    pub run: &'a RunReader,
    pub matches: &'a [MatchPlan],
    /// The index in the settings of the bot whose view is written. With `None`, nothing is hidden.
    pub viewer: Option<usize>,
}

impl Selection<'_> {
    /// Writes the hands, and flushes `out`.
    pub fn write(&self, format: ExportFormat, out: &mut dyn Write) -> anyhow::Result<()> {
        (format.write)(self, out)?;
        Ok(out.flush()?)
    }

    /// Returns the selected matches in which the viewer played.
    fn matches(&self) -> impl Iterator<Item = &MatchPlan> {
        self.matches.iter().filter(|match_plan| self.viewer.is_none_or(|bot| match_plan.bots.contains(&bot)))
    }

    fn for_each_hand(
        &self,
        mut visit: impl FnMut(&ExportedHand) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.matches().try_for_each(|match_plan| self.for_each_hand_in(match_plan, &mut visit))
    }

    fn for_each_hand_in(
        &self,
        match_plan: &MatchPlan,
        mut visit: impl FnMut(&ExportedHand) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let names = &self.run.names(match_plan);
        let viewer =
            match_plan.bots.iter().position(|&bot| Some(bot) == self.viewer).map(|player| player as u32);
        let expected = self.run.totals(match_plan)?.iter().map(|totals| totals.hands).max().unwrap_or(0);
        let mut found = 0;
        self.run.for_each_hand(match_plan, &mut |leg, index, hand| {
            found += 1;
            let mut record = hand.read(names.len())?;
            match viewer {
                Some(player) if !record.players.contains(&player) => return Ok(()),
                Some(player) => record = record.redact_for(&[player]),
                None => {}
            }
            let number = match_plan.hand_number(leg, index);
            visit(&ExportedHand { match_plan, number, record: &record, names, viewer })
        })?;
        anyhow::ensure!(
            found >= expected,
            "the store is damaged: match {} has lost hands",
            match_plan.number
        );
        Ok(())
    }
}

/// An `ExportedHand` is one hand, with no more in it than the viewer may see.
struct ExportedHand<'a> {
    match_plan: &'a MatchPlan,
    number: u64,
    record: &'a HandRecord,
    /// The names of the match's players.
    names: &'a [&'a str],
    /// The viewer's index among the match's players.
    viewer: Option<u32>,
}

impl ExportedHand<'_> {
    /// Returns the number of the hand's deal.
    fn deal(&self) -> u64 {
        self.record.deck_number(self.match_plan.first_deal + self.match_plan.locate(self.number).1)
    }

    fn names_by_seat(&self) -> impl Iterator<Item = &str> {
        self.record.players.iter().map(|&player| self.names[player as usize])
    }
}

/// Returns a name for a format that has no quotes, with `_` in place of each character that would end it there.
fn unquoted_name(name: &str, is_reserved: impl Fn(char) -> bool) -> String {
    felt_arena_text::printable(name).replace(is_reserved, "_")
}
