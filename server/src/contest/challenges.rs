//! The record of the unrated matches that teams have asked for.

use std::time::{Duration, SystemTime};

use anyhow::ensure;
use felt_arena_text::counted;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{Contest, Refusal, TaskState, select, time_text};
use crate::tokens::TokenHolder;

const DAY: Duration = Duration::from_secs(24 * 3600);

/// A `Challenge` is an unrated match between a team's bot and any other.
#[derive(Clone, Serialize, Deserialize)]
pub struct Challenge {
    /// Its number among all the host's challenges, from 1.
    pub number: u64,
    pub team: String,
    pub owner: String,
    pub opponent: String,
    #[serde(with = "humantime_serde")]
    pub asked: SystemTime,
    pub state: TaskState,
    /// The result in a sentence, or why the match was not played.
    pub outcome: String,
}

fn all_challenges(db: &Connection) -> anyhow::Result<Vec<Challenge>> {
    select(db, "SELECT json FROM challenges ORDER BY number", [])
}

fn save(db: &Connection, challenge: &Challenge) -> anyhow::Result<()> {
    db.execute(
        "REPLACE INTO challenges VALUES (?, ?)",
        params![challenge.number, serde_json::to_string(challenge)?],
    )?;
    Ok(())
}

impl Contest {
    /// Returns all the challenges, the earliest first.
    pub fn challenges(&self) -> anyhow::Result<Vec<Challenge>> {
        all_challenges(&self.db.lock())
    }

    pub fn unfinished_challenges(&self) -> anyhow::Result<Vec<Challenge>> {
        let sql =
            "SELECT json FROM challenges WHERE json ->> 'state' IN ('waiting', 'running') ORDER BY number";
        select(&self.db.lock(), sql, [])
    }

    pub fn save_challenge(&self, challenge: &Challenge) -> anyhow::Result<()> {
        save(&self.db.lock(), challenge)
    }

    /// Queues a challenge, or fails with a [`Refusal`]. All the bots of one owner share the daily limit.
    pub fn challenge(&self, team: &TokenHolder, opponent: &str) -> anyhow::Result<Challenge> {
        let most = self.terms()?.challenges_per_day;
        ensure!(
            most > 0,
            Refusal(
                "this host takes no challenges; its file needs `challenges_per_day` under `serve`".to_owned()
            )
        );
        let db = self.db.lock();
        let earlier = all_challenges(&db)?;
        let now = SystemTime::now();
        let today: Vec<_> =
            earlier.iter().filter(|own| own.owner == team.owner && own.asked + DAY > now).collect();
        ensure!(
            (today.len() as u64) < most,
            Refusal(format!(
                "a team has {} in 24 hours; your next is free at {}",
                counted(most, "challenge"),
                time_text(today[today.len() - most as usize].asked + DAY)
            ))
        );
        let challenge = Challenge {
            number: earlier.len() as u64 + 1,
            team: team.name.clone(),
            owner: team.owner.clone(),
            opponent: opponent.to_owned(),
            asked: now,
            state: TaskState::Waiting,
            outcome: String::new(),
        };
        save(&db, &challenge)?;
        Ok(challenge)
    }
}
