//! Checks a run against its seeds: the referee deals every hand again, with the recorded actions and no bots.

use std::collections::HashMap;

use anyhow::ensure;
use futures_util::stream;

use crate::{
    config::Format,
    formats::{Sequel, Stint, Transcript},
    plan::Match,
    referee::{self, Findings, Terms},
    scoring::agrees_with_hands,
    store::{Recorder, Run, Shelf},
};

/// The hands that followed, and what is wrong with each match that failed.
pub fn audit(run: &Run, matches: &[Match]) -> anyhow::Result<(u64, Vec<String>)> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (shelf, mut findings, mut failures) =
        (Shelf::new(Run::open(&run.dir)?), Findings::default(), Vec::new());
    let mut note = |of: &Match, outcome: anyhow::Result<()>| {
        failures.extend(outcome.err().map(|error| format!("match {}: {error:#}", of.number)));
    };
    for (of, leg) in Stint::all_in(&run.settings, &run.matches) {
        let stint = Stint::new(&run.settings, of, leg, run)?;
        if stint.holds_any(matches) {
            note(of, runtime.block_on(deal_again(&stint, &shelf, &mut findings)));
        }
    }
    let results: HashMap<u32, String> =
        run.results_after(0)?.into_iter().map(|(_, number, result)| (number, result)).collect();
    for of in matches {
        note(of, check_totals(run, of).and_then(|()| check_served(run, of, results.get(&of.number))));
    }
    Ok((findings.hands, failures))
}

async fn deal_again(stint: &Stint<'_>, shelf: &Shelf, findings: &mut Findings) -> anyhow::Result<()> {
    let (tape, of) = (stint.tape(shelf)?, stint.of);
    let terms = Terms::new(stint.settings, of, tape.tables.unwrap_or(1), [].into_iter());
    let mut floor = Transcript::new(stint, terms.tables, tape, vec![false; of.bots.len()], Sequel::Nothing);
    referee::play(&terms, &mut floor, stream::empty(), Recorder::new(None, of, stint.home, 1), findings)
        .await?;
    floor.finish()
}

fn check_totals(run: &Run, of: &Match) -> anyhow::Result<()> {
    let ((before, mut totals), mut hands) = ((run.totals(of)?, vec![(0, 0i64); of.bots.len()]), 0);
    run.for_each_hand(of, |_, _, hand| {
        hands += 1;
        hand.payoffs(totals.len(), |player, chips| {
            totals[player] = (totals[player].0 + 1, totals[player].1.saturating_add(chips))
        })?;
        Ok(())
    })?;
    // A match that is being played moves on while it is read.
    ensure!(totals == before || before != run.totals(of)?, "its totals are not those of its hands");
    let is_whole = run.finished || (of.is_closed && of.legs == 1);
    let is_short = is_whole && run.settings.format == Format::Ladder && hands != of.hands();
    ensure!(!is_short, "it has {hands} of its {} hands", of.hands());
    Ok(())
}

fn check_served(run: &Run, of: &Match, result: Option<&String>) -> anyhow::Result<()> {
    let promised = run.promised_hash(of)?;
    ensure!(promised.is_some() == run.settings.host.is_some(), "it has no seed of its own");
    ensure!(
        promised.is_none_or(|hash| hash == of.seed_hash(&run.settings)),
        "its seed does not have the hash that its bots were given"
    );
    ensure!(
        result.map_or(Ok(true), |result| agrees_with_hands(run, of, result))?,
        "its result in the standings is not that of its hands"
    );
    Ok(())
}
