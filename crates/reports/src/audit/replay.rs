//! Deals a job again, and compares its hands and room events with the stored ones.

use std::{collections::BTreeMap, time::Duration};

use anyhow::ensure;
use felt_arena_referee::{
    formats::{AfterReplay, Job, ReplayingFormat, Resent},
    plan::MatchPlan,
    play::Referee,
    record::{HandSource, Recorder, RoomEvent, StoredPlay},
};
use felt_arena_store::{RunReader, SharedReader};

/// Checks that a job is marked as ended if it must have, and that a ladder's leg which has ended has all its hands.
pub(super) fn check_length(run: &RunReader, job: &Job, stored: &StoredPlay) -> anyhow::Result<()> {
    let leg = job.first_leg.leg;
    let MatchPlan { deals, legs, is_closed, .. } = *job.match_plan;
    let hands = stored.hands().fold(0, |sum: u64, (_, hands)| sum.saturating_add(hands));
    if run.settings.format.rules().has_independent_hands() {
        // A host may cut any leg short, and gives a closed match as many deals as its longest leg has.
        let must_be_full = if run.settings.kind.is_served() {
            is_closed && legs == 1
        } else {
            run.finished || stored.is_whole
        };
        ensure!(
            hands <= deals && (hands == deals || !must_be_full),
            "leg {leg} has {hands} of its {deals} hands"
        );
    }
    ensure!(
        stored.is_whole || !run.finished || hands == 0,
        "the run is finished, and leg {leg} has not ended"
    );
    let most_tables = if run.settings.kind.is_served() { u32::MAX } else { run.settings.tables };
    ensure!(
        stored.tables.map_or(hands == 0, |tables| (1..=most_tables).contains(&tables)),
        "leg {leg} cannot have been played at the number of tables that is stored"
    );
    Ok(())
}

/// Replays a job with nobody seated, and counts the `hands` that follow their records. `matches` are the job's own.
pub(super) fn check(
    job: &Job,
    matches: &[MatchPlan],
    stored: StoredPlay,
    reader: &SharedReader,
    hands: &mut u64,
) -> anyhow::Result<()> {
    let is_whole = stored.is_whole;
    let config = job.config(&stored);
    let format = ReplayingFormat::new(job, &config, stored, |_| Resent::Nothing, AfterReplay::Audit);
    let mut referee = Referee::new(config, Box::new(format));
    let mut recorder = Recorder::new(job.first_leg);
    let mut outcome = Ok(true);
    while let Ok(true) = outcome {
        outcome = referee.advance(Duration::ZERO, &mut recorder);
    }
    *hands += referee.finish().replay_diff.hands;
    outcome?;

    let mut room_events: BTreeMap<u32, Vec<(u64, RoomEvent)>> = BTreeMap::new();
    for block in recorder.take_all() {
        room_events.entry(block.leg.match_number).or_default().extend(block.room_events);
    }
    for match_plan in matches {
        let replayed = room_events.remove(&match_plan.number).unwrap_or_default();
        let stored = reader.lock().room_events(match_plan)?;
        // The replay of a job that was stopped may get a step further than what is stored.
        let follow = if is_whole { replayed == stored } else { replayed.starts_with(&stored) };
        ensure!(
            follow,
            "the seats, buy-ins, levels or places of match {} do not follow from its hands",
            match_plan.number
        );
    }
    Ok(())
}
