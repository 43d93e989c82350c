//! A run's hands, streamed for other programs. `docs/exports.md` describes the formats.

mod acpc;
mod phh;
mod pokerstars;
mod rows;

use std::io::Write;

use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use felt_arena_store::RunReader;

pub use self::phh::phh_of;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// Poker Hand History
    Phh,
    /// A line of JSON for each decision
    Jsonl,
    /// A row for each decision, with the columns of jsonl
    Csv,
    /// A log of the ACPC's dealer
    Acpc,
    /// Text for poker trackers
    Pokerstars,
}

/// The hands to write.
pub struct Selection<'a> {
    pub run: &'a RunReader,
    pub matches: &'a [MatchPlan],
    /// The place in the settings of the bot whose view is written. `None` is the host, who sees all.
    pub viewer: Option<usize>,
}

/// One hand, with no more in it than the viewer may see.
struct Exported<'a> {
    match_plan: &'a MatchPlan,
    number: u64,
    deal: u64,
    record: &'a HandRecord,
    /// By seat.
    names: &'a [&'a str],
    /// The viewer, as a player of the match.
    viewer: Option<u32>,
}

impl Selection<'_> {
    pub fn write(&self, format: Format, out: &mut impl Write) -> anyhow::Result<()> {
        match format {
            Format::Phh => phh::write(self, out),
            Format::Jsonl => rows::write_jsonl(self, out),
            Format::Csv => rows::write_csv(self, out),
            Format::Acpc => acpc::write(self, out),
            Format::Pokerstars => pokerstars::write(self, out),
        }?;
        Ok(out.flush()?)
    }

    /// Those in which the viewer had a part.
    fn matches(&self) -> impl Iterator<Item = &MatchPlan> {
        self.matches.iter().filter(|match_plan| self.viewer.is_none_or(|bot| match_plan.bots.contains(&bot)))
    }

    fn for_each(&self, mut each: impl FnMut(&Exported) -> anyhow::Result<()>) -> anyhow::Result<()> {
        self.matches().try_for_each(|match_plan| self.for_each_in(match_plan, &mut each))
    }

    fn for_each_in(
        &self,
        match_plan: &MatchPlan,
        mut each: impl FnMut(&Exported) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let all_names = self.run.names(match_plan);
        let viewer =
            match_plan.bots.iter().position(|&bot| Some(bot) == self.viewer).map(|player| player as u32);
        let due = self.run.totals(match_plan)?.iter().map(|totals| totals.hands).max().unwrap_or(0);
        let (mut found, mut names) = (0, Vec::new());
        self.run.for_each_hand(match_plan, &mut |leg, index, hand| {
            found += 1;
            let mut record = hand.read(all_names.len())?;
            match viewer {
                Some(player) if !record.players.contains(&player) => return Ok(()),
                Some(player) => record = record.redact_for(&[player]),
                None => {}
            }
            names.clear();
            names.extend(record.players.iter().map(|&player| all_names[player as usize]));
            let number = match_plan.hand_number(leg, index);
            each(&Exported {
                match_plan,
                number,
                deal: record.deal(match_plan.first_deal + index),
                record: &record,
                names: &names,
                viewer,
            })
        })?;
        anyhow::ensure!(found >= due, "the store is damaged: match {} has lost hands", match_plan.number);
        Ok(())
    }
}

/// A name for a format that has no quotes, with `_` for whatever would end it there.
fn bare(name: &str, is_reserved: impl Fn(char) -> bool) -> String {
    felt_arena_text::printable(name).replace(is_reserved, "_")
}
