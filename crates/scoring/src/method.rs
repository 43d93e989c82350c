//! What is done to take the luck out of a match's rates.

use felt_arena_referee::{plan::MatchPlan, record::HandSource};

use crate::{
    deals::MatchTotals,
    formats::luck_of,
    luck::{solver_in, version_of},
};

/// A `Method` says in which ways the luck was taken out of a rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    /// Whether each deal was played in every rotation of the seats.
    pub duplicate: bool,
    /// Whether all-in pots count at their expected value, and the luck of cards and mixes is subtracted.
    pub luck_correction: bool,
    /// Whether the luck correction also used a solver's known strategy.
    pub aivat: bool,
}

/// A `KnownStrategy` is that of the solver in a heads-up match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownStrategy {
    /// The solver's index in the settings.
    pub bot: usize,
    /// The start of the SHA-256 of the strategy's file.
    pub version: String,
    /// The number of the first hand of the first deal that was not played as the strategy says. With one, the match is
    /// scored as any other, from that deal's window on.
    pub departs_at: Option<u64>,
}

impl KnownStrategy {
    pub(crate) fn of(run: &dyn HandSource, match_plan: &MatchPlan, totals: &MatchTotals) -> Option<Self> {
        luck_of(run).filter(|luck| luck.version > 1)?;
        let (player, file) = solver_in(run, match_plan)?;
        let departs_at = totals.solver_departure.map(|deal| match_plan.hand_number(1, deal));
        Some(Self { bot: match_plan.bots[player], version: version_of(&file), departs_at })
    }
}

impl Method {
    pub(crate) fn of(run: &dyn HandSource, match_plan: &MatchPlan, totals: &MatchTotals) -> Self {
        let luck = luck_of(run);
        let has_solver =
            luck.as_ref().is_some_and(|luck| luck.version > 1) && solver_in(run, match_plan).is_some();
        let aivat = has_solver && totals.solver_departure.is_none();
        Self { duplicate: match_plan.legs > 1, luck_correction: luck.is_some(), aivat }
    }

    /// Returns the ways that all these methods have.
    pub(crate) fn common_to(methods: impl Iterator<Item = Self>) -> Self {
        methods.fold(Self { duplicate: true, luck_correction: true, aivat: true }, |all, own| Self {
            duplicate: all.duplicate && own.duplicate,
            luck_correction: all.luck_correction && own.luck_correction,
            aivat: all.aivat && own.aivat,
        })
    }

    /// Returns whether the run's settings, game and format all allow the luck correction.
    pub fn corrects_luck(run: &dyn HandSource) -> bool {
        luck_of(run).is_some()
    }

    /// Returns the method's name in JSON, on which programs rely.
    pub fn name(self) -> &'static str {
        match (self.duplicate, self.luck_correction, self.aivat) {
            (true, _, true) => "duplicate+aivat",
            (false, _, true) => "aivat",
            (true, true, _) => "duplicate+luck_correction",
            (true, false, _) => "duplicate",
            (false, true, _) => "luck_correction",
            (false, false, _) => "raw",
        }
    }
}
