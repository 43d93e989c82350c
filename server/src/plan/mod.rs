//! The matches of a run, and the deals of each.

mod ladder;
mod lineups;
mod stages;

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

use felt_arena_engine::Seed;
pub use stages::pairings;

use crate::config::{EventSettings, Format, Settings};

/// A match, and one of its legs. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct LegId {
    pub match_number: u32,
    pub leg: u32,
}

/// What the store keeps hands under: a ladder's match, a ring game, or one tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// From 1.
    pub number: u32,
    /// Each player's place in the settings' list of bots.
    pub bots: Vec<usize>,
    pub first_deal: u64,
    /// In a ring game the most, and in a tournament 0.
    pub deals: u64,
    /// How often each deal is played: once, or in duplicate once for each seat.
    pub legs: u32,
    /// A served match has its own, which is secret until the match is closed.
    pub seed: Option<String>,
    /// Of a served match: whether it is over and scored, so that nothing can use its deals.
    pub is_closed: bool,
}

impl Match {
    /// `hands` is rounded up to whole deals.
    pub fn new(number: u32, bots: Vec<usize>, hands: u64, duplicate: bool) -> Self {
        let legs = if duplicate { bots.len() as u32 } else { 1 };
        Self {
            number,
            bots,
            first_deal: 1,
            deals: hands.div_ceil(legs.into()),
            legs,
            seed: None,
            is_closed: false,
        }
    }

    /// The seed of its decks.
    pub fn seed(&self, settings: &Settings) -> Seed {
        self.seed.as_ref().map_or_else(|| seed_of(settings, self.number), Seed::new)
    }

    /// The commitment that its bots are given, in hex.
    pub fn seed_hash(&self, settings: &Settings) -> String {
        self.seed.as_ref().map_or_else(|| settings.seed_hash(), |seed| hex::encode(Seed::new(seed).hash()))
    }

    pub fn hands(&self) -> u64 {
        self.deals * u64::from(self.legs)
    }

    /// The number of a leg's hand. Legs count from 1, and a leg's hands from 0.
    pub fn hand_number(&self, leg: u32, index: u64) -> u64 {
        index * u64::from(self.legs) + u64::from(leg)
    }

    /// The leg and the index in it of a hand, which counts from 1.
    pub fn locate(&self, hand: u64) -> (u32, u64) {
        (((hand - 1) % u64::from(self.legs)) as u32 + 1, (hand - 1) / u64::from(self.legs))
    }
}

/// What a match is played for. In a ladder that grows, a stored match that had the same purpose is kept.
#[derive(Clone, Debug, Default)]
pub struct Purpose {
    /// The players' names and fingerprints.
    pub lineup: String,
    pub round: u32,
    /// Whether the round's other matches have the same deals.
    pub is_shared: bool,
    /// The number under which it is stored already.
    pub kept: Option<i64>,
    /// Whether all of it is stored.
    pub is_whole: bool,
}

/// A match that is in the store.
pub struct Earlier {
    pub id: i64,
    pub lineup: String,
    pub round: u32,
    pub is_shared: bool,
    pub first_deal: u64,
    pub deals: u64,
    /// Whether every leg was played to its end.
    pub is_whole: bool,
}

/// The legs that one shard plays, each with the indexes of its hands that fall to that shard. A tournament has none.
pub type Share = BTreeMap<LegId, Range<u64>>;

pub fn hands_in(share: &Share) -> u64 {
    share.values().map(|hands| hands.end - hands.start).sum()
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub matches: Vec<Match>,
    /// One for each match.
    pub purposes: Vec<Purpose>,
    /// Whether it goes on from a sitting that was stopped.
    pub is_resumed: bool,
    /// In a shard, all that is played here.
    pub share: Option<Share>,
}

impl Plan {
    /// In ring games and tournaments every bot of the run is a player, whether it gets to play or not.
    pub fn of(settings: &Settings, earlier: &[Earlier]) -> Self {
        let (matches, hands) = match &settings.format {
            Format::Ladder => return ladder::plan(settings, earlier),
            Format::Ring { .. } => (1, settings.hands),
            Format::Tournament { repeat, events } => (repeat * events.len() as u32, 0),
        };
        let everyone = |number| Match::new(number, (0..settings.bots.len()).collect(), hands, false);
        let stored: HashMap<i64, bool> = earlier.iter().map(|stored| (stored.id, stored.is_whole)).collect();
        let purpose = |number: u32| {
            // An event's repetitions end together, and the first is marked for all.
            let first = number - Edition::of(settings, number).map_or(0, |edition| edition.repetition);
            let (kept, is_whole) = (
                stored.contains_key(&number.into()).then_some(number.into()),
                stored.get(&first.into()) == Some(&true),
            );
            Purpose { kept, is_whole, ..Purpose::default() }
        };
        Self {
            matches: (1..=matches).map(everyone).collect(),
            purposes: (1..=matches).map(purpose).collect(),
            ..Self::default()
        }
    }

    pub fn purpose(&self, of: &Match) -> &Purpose {
        &self.purposes[self.place_of(of.number)]
    }

    pub fn match_of(&self, leg: LegId) -> &Match {
        &self.matches[self.place_of(leg.match_number)]
    }

    /// A host's plan begins at any number.
    fn place_of(&self, match_number: u32) -> usize {
        (match_number - self.matches[0].number) as usize
    }

    /// False for a leg that is left to other shards.
    pub fn has(&self, leg: LegId) -> bool {
        self.share.as_ref().is_none_or(|share| share.contains_key(&leg))
    }

    /// Those of the matches that are still to be played, or of the shard.
    pub fn hands(&self) -> u64 {
        self.share.as_ref().map_or_else(|| self.missing().map(Match::hands).sum(), hands_in)
    }

    /// The matches that are still to be played.
    pub fn missing(&self) -> impl Iterator<Item = &Match> {
        self.matches.iter().zip(&self.purposes).filter(|(_, purpose)| !purpose.is_whole).map(|(of, _)| of)
    }
}

/// One of a run's tournaments. All the repetitions of an event come before the next event.
#[derive(Clone, Copy)]
pub struct Edition<'a> {
    pub event: &'a EventSettings,
    /// These two count from 0.
    pub event_index: usize,
    pub repetition: u32,
}

impl<'a> Edition<'a> {
    /// The tournament that is this match, if it is one.
    pub fn of(settings: &'a Settings, match_number: u32) -> Option<Self> {
        let Format::Tournament { repeat, events } = &settings.format else { return None };
        let event_index = ((match_number - 1) / repeat) as usize;
        Some(Self { event: events.get(event_index)?, event_index, repetition: (match_number - 1) % repeat })
    }
}

/// The seed of a match's decks. Each tournament has its own, which more repetitions do not change.
pub fn seed_of(settings: &Settings, match_number: u32) -> Seed {
    match Edition::of(settings, match_number) {
        Some(edition) => {
            Seed::new(format!("{}/{}/{}", settings.seed, edition.event_index + 1, edition.repetition + 1))
        }
        None => settings.seed(),
    }
}
