//! Checks a run against its seeds. The referee deals every hand again, with the recorded actions and no bots, and all
//! else that reports rely on is then compared with those hands.

mod crashes;
mod hands;
mod plan;
mod replay;
mod sums;

use std::collections::HashMap;

use anyhow::ensure;
use felt_arena_referee::{formats::Job, plan::MatchPlan, record::HandSource};
use felt_arena_scoring::{Scores, ServedLadder, agrees_with_hands};
use felt_arena_store::{RunReader, SharedReader};

use self::{crashes::Crashes, hands::HandCounts};

/// Returns how many hands of these matches followed from their seeds, and a sentence for each thing that is wrong.
pub fn audit(run: &RunReader, matches: &[MatchPlan]) -> anyhow::Result<(u64, Vec<String>)> {
    let reader = SharedReader::new(RunReader::open(&run.dir)?);
    let mut findings = Findings::default();
    match run.malformations() {
        Ok(found) => findings.failures.extend(found),
        Err(error) => findings.note_of_run(Err(error)),
    }
    findings.note_of_run(plan::check(run));

    let first_matches = Job::starts_in(&run.settings, &run.matches).filter(|&(_, leg)| leg == 1);
    for (first, _) in first_matches {
        let outcome = reader.at_one_moment(|| check_jobs(run, &reader, first, matches, &mut findings));
        findings.note(first, outcome);
    }
    match run.results_after(0) {
        Ok(results) => {
            let results: HashMap<u32, String> =
                results.into_iter().map(|result| (result.match_number, result.json)).collect();
            for match_plan in matches {
                findings.note(
                    match_plan,
                    check_seed_and_result(run, match_plan, results.get(&match_plan.number)),
                );
            }
        }
        Err(error) => findings.note_of_run(Err(error)),
    }
    // Whatever has failed so far would mostly be said again here.
    if findings.failures.is_empty() && matches.len() == run.matches.len() {
        findings.note_of_run(check_standings(run));
    }
    Ok((findings.hands, findings.failures))
}

/// What an audit has found so far.
#[derive(Default)]
struct Findings {
    /// The number of hands that followed from their seeds.
    hands: u64,
    failures: Vec<String>,
}

impl Findings {
    fn note(&mut self, match_plan: &MatchPlan, outcome: anyhow::Result<()>) {
        self.failures.extend(outcome.err().map(|error| format!("match {}: {error:#}", match_plan.number)));
    }

    fn note_of_run(&mut self, outcome: anyhow::Result<()>) {
        self.failures.extend(outcome.err().map(|error| format!("the run: {error:#}")));
    }
}

/// Checks the jobs that begin with the match `first`, if they hold any of the `chosen` matches. Those are the legs of a
/// ladder's match, a ring game, or all the repetitions of an event.
fn check_jobs(
    run: &RunReader,
    reader: &SharedReader,
    first: &MatchPlan,
    chosen: &[MatchPlan],
    findings: &mut Findings,
) -> anyhow::Result<()> {
    let jobs = (1..=first.legs).map(|leg| Job::new(&run.settings, first, leg, run));
    let jobs: Vec<Job> = jobs.collect::<anyhow::Result<_>>()?;
    if !jobs[0].holds_any(chosen) {
        return Ok(());
    }
    let numbers = jobs[0].match_numbers();
    let matches = &run.matches[numbers.start as usize - 1..numbers.end as usize - 1];
    let failures_before = findings.failures.len();
    let mut crashes = Crashes::read(&reader.lock(), matches)?;
    for job in &jobs {
        let stored = reader.stored_play(job)?;
        crashes.add_job(job, &stored);
        let outcome = replay::check_length(run, job, &stored).and(replay::check(
            job,
            matches,
            stored,
            reader,
            &mut findings.hands,
        ));
        findings.note(first, outcome);
    }
    if findings.failures.len() > failures_before {
        // Hands that are wrong are no measure for what is said about them.
        return Ok(());
    }

    let store = &*reader.lock();
    let mut decisions = vec![0; first.bots.len()];
    for match_plan in matches {
        let counts =
            HandCounts::read(store, match_plan, |hand, record| crashes.add_hand(match_plan, hand, record))?;
        findings.note(match_plan, sums::check(store, match_plan, &counts));
        decisions.iter_mut().zip(&counts.decisions).for_each(|(sum, more)| *sum += more);
    }
    findings.note(first, sums::check_times(store, matches, &decisions));
    crashes.check(store, matches)
}

fn check_seed_and_result(
    run: &RunReader,
    match_plan: &MatchPlan,
    result: Option<&String>,
) -> anyhow::Result<()> {
    let promised = run.promised_hash(match_plan)?;
    ensure!(promised.is_some() || !run.settings.kind.is_served(), "it has no seed of its own");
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

/// Checks that the run can be ranked. The luck correction is left out, since it reads nothing but the hands.
fn check_standings(run: &RunReader) -> anyhow::Result<()> {
    if run.settings.kind.is_served() {
        ServedLadder::of(run)?;
    } else if run.finished {
        Scores::uncorrected(run)?;
    }
    Ok(())
}
