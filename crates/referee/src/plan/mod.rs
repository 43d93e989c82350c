//! The matches of a run, and the deals of each.

mod ladder;
mod lineups;
mod match_plan;
mod rerun;
mod secret_deals;
mod stages;

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

pub use match_plan::{LegId, MatchPlan};
pub use stages::{StageMismatch, pairings};

pub use crate::formats::tournament::TournamentRef;
use crate::settings::Settings;

/// What tells a planned match from every other. A ladder that grows keeps each stored match whose key it plans again.
#[derive(Clone, Debug, Default)]
pub struct MatchKey {
    /// The names and fingerprints of the players, as JSON. Only a ladder has them.
    pub lineup: String,
    /// Which time the lineup meets, from 1.
    pub repetition: u32,
    /// Whether the other matches of the repetition have the same deals.
    pub is_shared: bool,
    /// The id under which the store has the match already.
    pub stored_as: Option<i64>,
    /// Whether the store has all of the match.
    pub is_whole: bool,
}

/// A match that is in the store when a plan is made. Its fields mean what those of a [`MatchKey`] and a
/// [`MatchPlan`] do.
pub struct StoredMatch {
    /// The match's number, or a number below 0 if it has been set aside.
    pub id: i64,
    pub lineup: String,
    pub repetition: u32,
    pub is_shared: bool,
    pub first_deal: u64,
    pub deals: u64,
    pub seed: Option<String>,
    pub is_whole: bool,
}

/// The legs that one shard plays, each with the indexes of its hands that fall to the shard. The range of a
/// tournament is empty, since its length is not known.
pub type ShardLegs = BTreeMap<LegId, Range<u64>>;

pub fn hands_in(legs: &ShardLegs) -> u64 {
    legs.values().map(|hands| hands.end - hands.start).sum()
}

/// The matches of a run, and how much of them is left to play.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub matches: Vec<MatchPlan>,
    /// The key of each match.
    pub keys: Vec<MatchKey>,
    /// Whether the plan goes on from an invocation that was stopped.
    pub is_resumed: bool,
    /// In a shard, all that is played here.
    pub shard: Option<ShardLegs>,
}

impl Plan {
    /// Plans a run. What the `stored` matches hold is not played again.
    pub fn new(settings: &Settings, stored: &[StoredMatch]) -> Self {
        settings.format.rules().plan(settings, stored)
    }

    /// Plans matches in which every bot of the run is a player, whether or not it gets to play.
    pub(crate) fn for_all_bots(
        settings: &Settings,
        matches: u32,
        hands: u64,
        stored: &[StoredMatch],
    ) -> Self {
        let is_whole: HashMap<i64, bool> = stored.iter().map(|stored| (stored.id, stored.is_whole)).collect();
        let match_plan = |number| MatchPlan::new(number, (0..settings.bots.len()).collect(), hands, false);
        let key = |number: u32| {
            // The repetitions of an event end together, and the first is marked for all.
            let first = number - TournamentRef::find(settings, number).map_or(0, |found| found.repetition);
            MatchKey {
                stored_as: is_whole.contains_key(&number.into()).then_some(number.into()),
                is_whole: is_whole.get(&first.into()) == Some(&true),
                ..MatchKey::default()
            }
        };
        Self {
            matches: (1..=matches).map(match_plan).collect(),
            keys: (1..=matches).map(key).collect(),
            ..Self::default()
        }
    }

    /// Returns the numbers of the matches that the store has whole.
    pub fn kept(&self) -> Vec<u32> {
        let kept = self.matches.iter().filter(|match_plan| self.key(match_plan).is_whole);
        kept.map(|match_plan| match_plan.number).collect()
    }

    pub fn key(&self, match_plan: &MatchPlan) -> &MatchKey {
        &self.keys[self.index_of(match_plan.number)]
    }

    pub fn match_of(&self, leg: LegId) -> &MatchPlan {
        &self.matches[self.index_of(leg.match_number)]
    }

    fn index_of(&self, match_number: u32) -> usize {
        // A host's plan begins at any number.
        (match_number - self.matches[0].number) as usize
    }

    /// Returns false for a leg that is left to other shards.
    pub fn has(&self, leg: LegId) -> bool {
        self.shard.as_ref().is_none_or(|legs| legs.contains_key(&leg))
    }

    /// Returns the number of hands in the matches that are still to be played, or in the shard.
    pub fn hands(&self) -> u64 {
        self.shard.as_ref().map_or_else(|| self.missing().map(MatchPlan::hands).sum(), hands_in)
    }

    /// Returns the matches that are still to be played.
    pub fn missing(&self) -> impl Iterator<Item = &MatchPlan> {
        self.matches.iter().filter(|match_plan| !self.key(match_plan).is_whole)
    }
}
