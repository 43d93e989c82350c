//! Chooses the hands of an export, and takes from each what its viewer may not see.

use felt_arena_engine::Seat;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use felt_arena_store::RunReader;
use felt_arena_text::{distinct_names, quoted};
use itertools::Itertools;

/// A `Selection` says which hands to export, and whose view of them.
pub struct Selection<'a> {
    pub run: &'a RunReader,
    pub matches: &'a [MatchPlan],
    /// The index in the settings of the bot whose view is written. With `None`, nothing is hidden.
    pub viewer: Option<usize>,
}

impl Selection<'_> {
    /// Returns the selected matches in which the viewer played.
    pub(super) fn matches(&self) -> impl Iterator<Item = &MatchPlan> {
        self.matches.iter().filter(|match_plan| self.viewer.is_none_or(|bot| match_plan.bots.contains(&bot)))
    }

    /// Returns the name of each bot of the settings, for a format that needs to `clean` them. A bot has the same name
    /// in every selection of its run. There is a warning for each name that had to be told from another.
    pub(super) fn cleaned_names(&self, clean: fn(&str) -> String) -> Vec<String> {
        let bots = &self.run.settings.bots;
        let names = distinct_names(bots.iter().map(|bot| bot.name.as_str()), clean);
        for &bot in self.matches().flat_map(|match_plan| &match_plan.bots).unique() {
            if names[bot] != clean(&bots[bot].name) {
                let [own, written] = [&bots[bot].name, &names[bot]].map(|name| quoted(name));
                tracing::warn!("{own} is written as {written}, to keep it apart from another bot");
            }
        }
        names
    }

    pub(super) fn view_of<'a>(&'a self, match_plan: &'a MatchPlan) -> anyhow::Result<MatchView<'a>> {
        let viewer = match_plan.bots.iter().position(|&bot| Some(bot) == self.viewer);
        Ok(MatchView {
            match_plan,
            names: self.run.names(match_plan),
            viewer: viewer.map(|player| player as u32),
            least_hands: self.run.totals(match_plan)?.iter().map(|totals| totals.hands).max().unwrap_or(0),
        })
    }

    pub(super) fn for_each_hand(
        &self,
        mut visit: impl FnMut(&ExportedHand) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.matches().try_for_each(|match_plan| self.for_each_hand_in(match_plan, &mut visit))
    }

    pub(super) fn for_each_hand_in(
        &self,
        match_plan: &MatchPlan,
        mut visit: impl FnMut(&ExportedHand) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let view = self.view_of(match_plan)?;
        let mut found = 0;
        self.run.for_each_hand(match_plan, &mut |leg, index, hand| {
            found += 1;
            view.show(match_plan.hand_number(leg, index), hand.read(match_plan.bots.len())?, &mut visit)
        })?;
        view.ensure_whole(found)
    }
}

/// A `MatchView` is one match as the viewer saw it.
pub(super) struct MatchView<'a> {
    match_plan: &'a MatchPlan,
    names: Vec<&'a str>,
    /// The viewer's index among the match's players.
    viewer: Option<u32>,
    /// The number of hands that the match has at least, by the store's totals.
    least_hands: u64,
}

impl MatchView<'_> {
    /// Calls `visit` with what the viewer saw of the hand with this number, unless it was not dealt in.
    pub fn show(
        &self,
        number: u64,
        record: HandRecord,
        visit: impl FnOnce(&ExportedHand) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let Self { match_plan, ref names, viewer, .. } = *self;
        let record = &match viewer {
            Some(player) if !record.players.contains(&player) => return Ok(()),
            Some(player) => record.redact_for(&[player]),
            None => record,
        };
        visit(&ExportedHand { match_plan, number, record, names, viewer })
    }

    /// Fails if the match has more hands than were `found`.
    pub fn ensure_whole(&self, found: u64) -> anyhow::Result<()> {
        let number = self.match_plan.number;
        anyhow::ensure!(found >= self.least_hands, "the store is damaged: match {number} has lost hands");
        Ok(())
    }
}

/// An `ExportedHand` is one hand, with no more in it than the viewer may see.
pub(super) struct ExportedHand<'a> {
    pub match_plan: &'a MatchPlan,
    pub number: u64,
    pub record: &'a HandRecord,
    /// The names of the match's players.
    pub names: &'a [&'a str],
    /// The viewer's index among the match's players.
    pub viewer: Option<u32>,
}

impl ExportedHand<'_> {
    /// Returns the number of the hand's deal.
    pub fn deal(&self) -> u64 {
        self.record.deck_number(self.match_plan.first_deal + self.match_plan.locate(self.number).1)
    }

    pub fn names_by_seat(&self) -> impl Iterator<Item = &str> {
        self.record.players.iter().map(|&player| self.names[player as usize])
    }

    /// Returns the index in the settings of the bot in a seat.
    pub fn bot_in(&self, seat: Seat) -> usize {
        self.match_plan.bots[self.record.players[seat] as usize]
    }

    /// Returns whether a seat is the viewer's. With no viewer, every seat is.
    pub fn is_own(&self, seat: Seat) -> bool {
        self.viewer.is_none_or(|viewer| viewer == self.record.players[seat])
    }

    pub fn own_seats(&self) -> impl Iterator<Item = Seat> {
        (0..self.record.players.len()).filter(|&seat| self.is_own(seat))
    }
}
