//! The scores of each format. A format is one module with a [`FormatScoring`], which [`scoring_of`] chooses.

pub(crate) mod ladder;
pub(crate) mod ring;
pub(crate) mod tournament;

use anyhow::Result;
use felt_arena_referee::{plan::MatchPlan, record::HandSource, settings::FormatSettings};

use crate::{
    BotScore, LadderScores, RingLedger, TournamentScores, live::BegunMatch, luck::Luck, scores::RunScorer,
};

/// `FormatScores` are the scores that only one format has.
pub enum FormatScores {
    Ladder(LadderScores),
    Ring(RingLedger),
    Tournaments(TournamentScores),
}

/// What counts as one independent sample of a bot's win rate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SampleUnit {
    Deal,
    /// A sample is a long stretch of hands, because each hand's stacks come from the one before.
    Stretch,
}

/// How a format is scored. Both ways of scoring fill in and sort the scorer's standings.
pub(crate) trait FormatScoring {
    /// Returns `None` if the format is not scored by chips, and so has no rates and no luck correction.
    fn sample_unit(&self) -> Option<SampleUnit>;

    /// Returns the number of tables that a match has used.
    fn tables(&self, run: &dyn HandSource, match_plan: &MatchPlan) -> Result<u32> {
        run.tables(match_plan)
    }

    /// Returns whether a match counts for a bot's standing. `scores` are in the order of the settings.
    fn counts_for(&self, _: &dyn HandSource, _scores: &[BotScore], _: &MatchPlan, _bot: usize) -> bool {
        true
    }

    /// Scores a finished run from its hands, and adds each of its matches to the scorer.
    fn score(&self, scorer: &mut RunScorer) -> Result<FormatScores>;

    /// Scores a run that is not finished, from each match's estimates so far.
    fn score_so_far(&self, scorer: &mut RunScorer, begun: &[BegunMatch]) -> Result<FormatScores>;
}

/// Returns the scoring of the run's format. This is the one place in the crate that asks which format it is.
pub(crate) fn scoring_of(run: &dyn HandSource) -> &dyn FormatScoring {
    match &run.settings().format {
        FormatSettings::Ladder => &ladder::LadderScoring,
        FormatSettings::Ring(ring) => ring,
        FormatSettings::Tournament(tournaments) => tournaments,
    }
}

/// Returns the run's luck correction, or `None` if its results stand as they are.
pub(crate) fn luck_of(run: &dyn HandSource) -> Option<Luck> {
    let settings = run.settings();
    let applies = settings.luck_correction && scoring_of(run).sample_unit().is_some();
    applies.then(|| Luck::new(settings))?
}
