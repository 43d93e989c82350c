//! The record of what teams have handed in, and the queue of those hand-ins that wait for a verdict.

use std::{
    collections::BTreeMap,
    fs::File,
    sync::{Arc, atomic::Ordering::SeqCst},
    time::{Duration, SystemTime},
};

use anyhow::ensure;
use felt_arena_text::quoted;
use itertools::Itertools;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{Contest, ContestTerms, Refusal, Snapshot, TaskState, select, time_text};
use crate::{
    limits::{HAND_INS_PER_HOUR, SNAPSHOT_BYTES_PER_TEAM, WAITING_HAND_INS},
    tokens::TokenHolder,
};

/// A snapshot goes by this many hex digits of its hash wherever people read it.
const SHORT_HASH: usize = 12;
const HOUR: Duration = Duration::from_secs(3600);

/// A `HandIn` is one zip that a team has sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct HandIn {
    /// Its number among all the host's hand-ins, from 1.
    pub number: u64,
    pub team: String,
    pub owner: String,
    /// The hash of its snapshot, in hex.
    pub snapshot: String,
    /// The size of its snapshot on disk.
    pub bytes: u64,
    #[serde(with = "humantime_serde")]
    pub received: SystemTime,
    /// Whether the host handed it in for the team, which it may do after the freeze.
    pub by_host: bool,
    /// It has succeeded if it is accepted, and failed if it is refused.
    pub state: TaskState,
}

/// A `ReviewStep` is one part of a hand-in's review.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReviewStep {
    pub name: String,
    pub state: TaskState,
    pub seconds: f64,
    pub log: String,
}

impl HandIn {
    /// Returns the version under which the snapshot plays.
    pub fn version(&self) -> &str {
        self.snapshot.get(..SHORT_HASH).unwrap_or_default()
    }
}

/// An `Arrival` is the moment at which all of a zip had come. No final starts while one is held.
pub struct Arrival {
    contest: Arc<Contest>,
    time: SystemTime,
}

impl Drop for Arrival {
    fn drop(&mut self) {
        self.contest.arriving.fetch_sub(1, SeqCst);
    }
}

fn all_hand_ins(db: &Connection) -> anyhow::Result<Vec<HandIn>> {
    select(db, "SELECT json FROM hand_ins ORDER BY number", [])
}

fn save(db: &Connection, hand_in: &HandIn, steps: &[ReviewStep]) -> anyhow::Result<()> {
    let row = params![hand_in.number, serde_json::to_string(hand_in)?, serde_json::to_string(steps)?];
    db.execute("REPLACE INTO hand_ins VALUES (?, ?, ?)", row)?;
    Ok(())
}

impl Contest {
    /// Returns all the hand-ins, the earliest first.
    pub fn hand_ins(&self) -> anyhow::Result<Vec<HandIn>> {
        all_hand_ins(&self.db.lock())
    }

    pub fn steps_of(&self, hand_in: &HandIn) -> anyhow::Result<Vec<ReviewStep>> {
        let sql = "SELECT steps FROM hand_ins WHERE number = ?";
        Ok(select(&self.db.lock(), sql, [hand_in.number])?.pop().unwrap_or_default())
    }

    pub fn save_hand_in(&self, hand_in: &HandIn, steps: &[ReviewStep]) -> anyhow::Result<()> {
        save(&self.db.lock(), hand_in, steps)
    }

    /// Returns the hand-in that plays for each team, which is its latest that was accepted and came in time.
    pub fn current_hand_ins(&self) -> anyhow::Result<Vec<HandIn>> {
        let terms = self.terms()?;
        let counts = |hand_in: &HandIn| {
            hand_in.state == TaskState::Succeeded
                && (hand_in.by_host || !terms.is_frozen_at(hand_in.received))
                && !terms.is_house_bot(&hand_in.team)
        };
        let counting = self.hand_ins()?.into_iter().filter(counts).sorted_by_key(|hand_in| hand_in.received);
        let latest: BTreeMap<_, _> = counting.map(|hand_in| (hand_in.team.clone(), hand_in)).collect();
        Ok(latest.into_values().collect())
    }

    /// Returns a time such that every hand-in which came before it has its verdict.
    pub fn reviewed_until(&self) -> anyhow::Result<SystemTime> {
        let now = SystemTime::now();
        if self.arriving.load(SeqCst) > 0 {
            return Ok(SystemTime::UNIX_EPOCH);
        }
        let unfinished = self.hand_ins()?.into_iter().filter(|hand_in| !hand_in.state.has_ended());
        Ok(unfinished.map(|hand_in| hand_in.received).fold(now, SystemTime::min))
    }

    /// Fails with a [`Refusal`] if a team may not hand in now. It is asked before the zip is read.
    pub fn check_may_hand_in(&self, team: &TokenHolder, by_host: bool) -> anyhow::Result<()> {
        check(&self.terms()?, &self.hand_ins()?, team, by_host, SystemTime::now())
    }

    pub fn note_arrival(self: &Arc<Self>) -> Arrival {
        self.arriving.fetch_add(1, SeqCst);
        Arrival { contest: Arc::clone(self), time: SystemTime::now() }
    }

    /// Takes a zip that has arrived. When this returns, the hand-in is synced to disk and waits for its review.
    pub fn receive(
        &self,
        arrival: Arrival,
        zip: File,
        team: &TokenHolder,
        by_host: bool,
    ) -> anyhow::Result<HandIn> {
        let terms = self.terms()?;
        check(&terms, &self.hand_ins()?, team, by_host, arrival.time)?;
        let (snapshot, bytes) = Snapshot::from_zip(zip)?.save(&self.dir)?;

        let db = self.db.lock();
        let earlier = all_hand_ins(&db)?;
        // The team may have sent several zips at once.
        check(&terms, &earlier, team, by_host, arrival.time)?;
        let hand_in = HandIn {
            number: earlier.len() as u64 + 1,
            team: team.name.clone(),
            owner: team.owner.clone(),
            snapshot,
            bytes,
            received: arrival.time,
            by_host,
            state: TaskState::Waiting,
        };
        save(&db, &hand_in, &[])?;
        tracing::info!(
            number = hand_in.number,
            team = hand_in.team,
            snapshot = hand_in.version(),
            "a hand-in has come"
        );
        Ok(hand_in)
    }

    /// Takes the next hand-in off the queue. A team has one review at a time, and the team whose last review is longest
    /// ago goes first.
    pub fn begin_review(&self) -> anyhow::Result<Option<HandIn>> {
        let db = self.db.lock();
        let by_team = all_hand_ins(&db)?.into_iter().into_group_map_by(|hand_in| hand_in.team.clone());
        let candidates = by_team.into_values().filter_map(|mut own| {
            let next = own.iter().position(|hand_in| !hand_in.state.has_ended())?;
            let last_reviewed = next.checked_sub(1).map(|last| own[last].number);
            (own[next].state == TaskState::Waiting).then(|| (last_reviewed, own.swap_remove(next)))
        });
        let Some((_, next)) = candidates.min_by_key(|(last_reviewed, next)| (*last_reviewed, next.number))
        else {
            return Ok(None);
        };
        let running = HandIn { state: TaskState::Running, ..next };
        save(&db, &running, &[])?;
        Ok(Some(running))
    }

    /// Puts back in the queue the hand-ins that were under review when the host stopped.
    pub fn requeue_hand_ins(&self) -> anyhow::Result<()> {
        let interrupted = self.hand_ins()?.into_iter().filter(|hand_in| hand_in.state == TaskState::Running);
        for hand_in in interrupted {
            self.save_hand_in(&HandIn { state: TaskState::Waiting, ..hand_in }, &[])?;
        }
        Ok(())
    }
}

fn check(
    terms: &ContestTerms,
    all: &[HandIn],
    team: &TokenHolder,
    by_host: bool,
    now: SystemTime,
) -> anyhow::Result<()> {
    let refusal = |text: &str| Refusal(text.to_owned());
    ensure!(
        terms.submissions,
        refusal("this host takes no hand-ins; its file needs `submissions: true` under `serve`")
    );
    ensure!(
        !terms.is_house_bot(&team.name),
        Refusal(format!(
            "the host has a bot of its own called {}; ask for a token with another name",
            quoted(&team.name)
        ))
    );
    if by_host {
        return Ok(());
    }
    ensure!(
        !terms.is_frozen_at(now),
        Refusal(format!(
            "hand-ins closed at {}; only the host can hand in now",
            time_text(terms.freeze.unwrap_or(now))
        ))
    );
    let own = || all.iter().filter(|hand_in| hand_in.team == team.name);
    ensure!(
        (own().filter(|hand_in| hand_in.received + HOUR > now).count() as u64) < HAND_INS_PER_HOUR,
        Refusal(format!("a team may hand in {HAND_INS_PER_HOUR} times in an hour; wait, and try again"))
    );
    ensure!(
        (own().filter(|hand_in| !hand_in.state.has_ended()).count() as u64) < WAITING_HAND_INS,
        Refusal(format!(
            "{WAITING_HAND_INS} of your hand-ins have no verdict yet; wait for one, and try again"
        ))
    );
    let stored: u64 = own().unique_by(|hand_in| &hand_in.snapshot).map(|hand_in| hand_in.bytes).sum();
    ensure!(
        stored < SNAPSHOT_BYTES_PER_TEAM,
        Refusal(format!(
            "your hand-ins take the {} GiB that a team has; ask the host to hand in for you",
            SNAPSHOT_BYTES_PER_TEAM >> 30
        ))
    );
    Ok(())
}
