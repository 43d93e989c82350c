//! Checks a run against its seeds: the referee deals every hand again, with the recorded actions and no bots.

use std::{collections::HashMap, time::Duration};

use anyhow::ensure;
use felt_arena_referee::{
    formats::{AfterReplay, Job, ReplayingFormat, Resent},
    plan::MatchPlan,
    play::Referee,
    record::{HandSource, PlayerTotals, Recorder},
};
use felt_arena_scoring::agrees_with_hands;
use felt_arena_store::{RunReader, SharedReader};

/// Returns how many hands followed from their seeds, and what is wrong with each match that failed.
pub fn audit(run: &RunReader, matches: &[MatchPlan]) -> anyhow::Result<(u64, Vec<String>)> {
    let reader = SharedReader::new(RunReader::open(&run.dir)?);
    let mut hands = 0;
    let mut failures = Vec::new();
    let mut note = |match_plan: &MatchPlan, outcome: anyhow::Result<()>| {
        failures.extend(outcome.err().map(|error| format!("match {}: {error:#}", match_plan.number)));
    };
    for (match_plan, leg) in Job::starts_in(&run.settings, &run.matches) {
        let job = Job::new(&run.settings, match_plan, leg, run)?;
        if job.holds_any(matches) {
            note(match_plan, replay(&job, &reader, &mut hands));
        }
    }
    let results: HashMap<u32, String> =
        run.results_after(0)?.into_iter().map(|result| (result.match_number, result.json)).collect();
    for match_plan in matches {
        let result = results.get(&match_plan.number);
        note(match_plan, check_totals(run, match_plan).and_then(|()| check_served(run, match_plan, result)));
    }
    Ok((hands, failures))
}

/// Replays a job with nobody seated, and counts the `hands` that follow their records.
fn replay(job: &Job, reader: &SharedReader, hands: &mut u64) -> anyhow::Result<()> {
    let stored = reader.stored_play(job)?;
    let config = job.config(&stored);
    let format = ReplayingFormat::new(job, &config, stored, |_| Resent::Nothing, AfterReplay::Stop);
    let mut referee = Referee::new(config, Box::new(format));
    let mut outcome = Ok(true);
    while let Ok(true) = outcome {
        outcome = referee.advance(Duration::ZERO, &mut Recorder::new(job.first_leg));
    }
    *hands += referee.finish().replay_diff.hands;
    Ok(outcome.map(drop)?)
}

fn check_totals(run: &RunReader, match_plan: &MatchPlan) -> anyhow::Result<()> {
    let before = run.totals(match_plan)?;
    let mut totals = vec![PlayerTotals::default(); match_plan.bots.len()];
    let mut hands = 0;
    run.for_each_hand(match_plan, &mut |_, _, hand| {
        hands += 1;
        hand.payoffs(totals.len(), |player, payoff| totals[player].add_hand(payoff))?;
        Ok(())
    })?;
    // A match that is being played moves on while it is read.
    ensure!(totals == before || before != run.totals(match_plan)?, "its totals are not those of its hands");
    let is_whole = run.finished || (match_plan.is_closed && match_plan.legs == 1);
    let is_short =
        is_whole && run.settings.format.rules().has_independent_hands() && hands != match_plan.hands();
    ensure!(!is_short, "it has {hands} of its {} hands", match_plan.hands());
    Ok(())
}

fn check_served(run: &RunReader, match_plan: &MatchPlan, result: Option<&String>) -> anyhow::Result<()> {
    let promised = run.promised_hash(match_plan)?;
    ensure!(promised.is_some() == run.settings.kind.is_served(), "it has no seed of its own");
    ensure!(
        promised.is_none_or(|hash| hash == match_plan.seed_hash(&run.settings)),
        "its seed does not have the hash that its bots were given"
    );
    ensure!(
        result.map_or(Ok(true), |result| agrees_with_hands(run, match_plan, result))?,
        "its result in the standings is not that of its hands"
    );
    Ok(())
}
