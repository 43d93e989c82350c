//! The parts of the pages that depend on the format. Each format is one module, and [`pages_of`] is the one place
//! that asks which format a run has.

mod ladder;
mod ring;
mod room;
mod tournament;

use felt_arena_referee::settings::FormatSettings;
use felt_arena_scoring::Estimate;
use felt_arena_text::grouped;
use itertools::Itertools;
pub use room::RoomJson;

use super::{Fact, MatchPage, PageContext, PageResult, Signed, chart, index::MatchProgress, markup::amount};
use crate::viewer::{ListedMatch, Measure, StandingsRow, VisibleMatch};

pub fn pages_of(format: &FormatSettings) -> &dyn FormatPages {
    match format {
        FormatSettings::Ladder => &ladder::LadderPages,
        FormatSettings::Ring(ring) => ring,
        FormatSettings::Tournament(tournaments) => tournaments,
    }
}

/// `FormatPages` make one format's parts of the pages. The defaults suit a format that ranks bots by win rate.
pub trait FormatPages {
    /// Returns the format's words. `rate_name` is the unit of a win rate in the run's game.
    fn words(&self, rate_name: &'static str) -> FormatWords;

    /// Returns what a match is called: "Match 3", "Ring game" or "main #12".
    fn match_title(&self, number: u32) -> String;

    /// Returns the heading of a match's page, where that is not its title.
    fn match_heading(&self, _listed: ListedMatch) -> Option<String> {
        None
    }

    /// Returns whether a run is always one match, whose page then takes the place of the list of matches.
    fn is_one_match(&self) -> bool {
        false
    }

    /// Returns the HTML at the top of a match's page.
    fn match_sections(&self, page: &MatchPage) -> PageResult<String>;

    /// Returns what the replayer says of a hand's place in its match, or nothing.
    fn hand_remark(&self, _visible: VisibleMatch, _hand: u64) -> anyhow::Result<String> {
        Ok(String::new())
    }

    /// Returns the fields that the format adds to a match's JSON.
    fn room_json(&self, _page: &MatchPage) -> PageResult<Option<RoomJson>> {
        Ok(None)
    }

    /// Returns a match's bots with their results, the best first.
    fn ranked_bots(&self, listed: ListedMatch, progress: &MatchProgress) -> PageResult<Vec<(usize, Signed)>> {
        let result = |player: usize| (listed.bots[player], Signed::rate(progress.estimates[player].per_100));
        Ok(best_first(progress.estimates.iter()).into_iter().map(result).collect())
    }

    /// Returns the tables of the standings, each with its heading.
    fn standings_tables<'a>(&self, context: &'a PageContext) -> Vec<(String, &'a [StandingsRow])> {
        vec![(String::new(), &context.standings.rows)]
    }

    /// Returns the figure by which the standings rank a bot.
    fn standings_measure(&self, row: &StandingsRow) -> Measure {
        row.rate
    }

    /// Returns the columns that follow that figure.
    fn standings_columns(&self) -> [Column; 4];

    /// Returns the main figure on a bot's page.
    fn headline(&self, context: &PageContext, row: &StandingsRow) -> Fact {
        let rate = row.rate.value.map_or("–".to_owned(), |rate| amount(rate, 1));
        Fact::new(context.rate_name(), rate, chart::interval(&row.rate))
    }
}

/// `FormatWords` are what the pages call a format's matches and its figures.
pub struct FormatWords {
    pub menu_item: &'static str,
    pub list_title: &'static str,
    pub match_noun: &'static str,
    /// The name of the figure that each player has in the list of matches.
    pub list_unit: &'static str,
    pub standings_unit: &'static str,
}

impl FormatWords {
    /// Returns the words of a format whose figures are all win rates.
    fn for_rates(menu_item: &'static str, unit: &'static str) -> Self {
        Self { menu_item, list_title: "Matches", match_noun: "match", list_unit: unit, standings_unit: unit }
    }
}

/// A `Column` is one of the further columns of the standings.
pub struct Column {
    pub heading: &'static str,
    /// The function that writes a row's cell, as HTML.
    pub cell: fn(&StandingsRow) -> String,
}

impl Column {
    /// Returns this column among those that all standings by win rate have.
    pub fn among_rate_columns(self) -> [Self; 4] {
        [
            Self { heading: "Raw", cell: |row| Signed::rate(row.raw_rate).to_string() },
            self,
            Self { heading: "Chips", cell: |row| Signed::chips(row.chips).to_string() },
            Self { heading: "Hands", cell: |row| grouped(row.hands) },
        ]
    }
}

/// Returns the indexes of the estimates, in the order of their win rates from the highest.
fn best_first<'a>(estimates: impl Iterator<Item = &'a Estimate>) -> Vec<usize> {
    let rates = estimates.map(|estimate| estimate.per_100.unwrap_or(0.0)).enumerate();
    rates.sorted_by(|(_, one), (_, other)| other.total_cmp(one)).map(|(index, _)| index).collect()
}
