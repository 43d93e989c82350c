//! Finds a match by what a user calls it, on the command line and on the pages alike.

use felt_arena_referee::{
    plan::{MatchPlan, TournamentRef},
    record::HandSource,
};
use felt_arena_store::RunReader;
use itertools::Itertools;

/// Returns the first match that has this number, these bots, or this event.
pub fn find_match<'a>(run: &'a RunReader, which: &str) -> Option<&'a MatchPlan> {
    let by_number = run.matches.iter().find(|match_plan| which == match_plan.number.to_string());
    // A name may hold a comma itself.
    let as_listed = || run.matches.iter().find(|match_plan| which == match_names(run, match_plan).join(","));
    let names = which.split(',').map(str::trim).collect_vec();
    let by_names = || {
        let seats_all =
            |match_plan: &&MatchPlan| names.iter().all(|name| match_names(run, match_plan).contains(name));
        run.matches.iter().find(seats_all).filter(|_| names.iter().all_unique())
    };
    by_number.or_else(as_listed).or_else(by_names)
}

/// Returns the names by which a match is known: those of its bots. Every tournament lists every bot, so a
/// tournament goes by the name of its event.
pub fn match_names<'a>(run: &'a RunReader, match_plan: &MatchPlan) -> Vec<&'a str> {
    TournamentRef::find(&run.settings, match_plan.number)
        .map_or_else(|| run.names(match_plan), |tournament| vec![&tournament.event.name])
}
