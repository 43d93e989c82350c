//! What a bot is told in a tournament.

use std::{sync::OnceLock, time::Duration};

use felt_arena_proto::v1;
use prost::{Message, bytes::Bytes};

use crate::{Chips, wire::Malformed};

/// A tournament, as it stood when the hand was dealt.
#[derive(Clone, Debug)]
pub struct Tournament {
    facts: Facts,
    message: Bytes,
    stacks: OnceLock<Vec<Chips>>,
}

/// `v1::Tournament` without its stacks, which in a large field are most of the turn.
#[derive(Clone, Message)]
struct Facts {
    #[prost(uint32, tag = "1")]
    number: u32,
    #[prost(uint32, tag = "2")]
    level: u32,
    #[prost(message, optional, tag = "3")]
    stakes: Option<v1::Stakes>,
    #[prost(message, optional, tag = "4")]
    next_stakes: Option<v1::Stakes>,
    #[prost(uint64, tag = "5")]
    level_hands_left: u64,
    #[prost(uint64, tag = "6")]
    level_ms_left: u64,
    #[prost(uint32, tag = "7")]
    entrants: u32,
    #[prost(uint32, tag = "8")]
    players_left: u32,
    #[prost(int64, repeated, tag = "10")]
    prizes: Vec<Chips>,
    #[prost(uint32, tag = "11")]
    tickets: u32,
    #[prost(bool, tag = "12")]
    registration_open: bool,
}

impl Tournament {
    pub(super) fn read(message: Bytes) -> Result<Self, Malformed> {
        let facts = Facts::decode(&message[..]).or(Err(Malformed))?;
        Ok(Self { facts, message, stacks: OnceLock::new() })
    }

    /// Which tournament of the run this is, from 1, as `arena replay --match` takes it.
    pub fn number(&self) -> usize {
        self.facts.number as usize
    }

    /// The level, from 1.
    pub fn level(&self) -> usize {
        self.facts.level as usize
    }

    /// The forced bets now.
    pub fn stakes(&self) -> Stakes {
        Stakes(self.facts.stakes.unwrap_or_default())
    }

    /// Those of the next level.
    pub fn next_stakes(&self) -> Stakes {
        Stakes(self.facts.next_stakes.unwrap_or_default())
    }

    /// The hands that the table will be dealt at this level, this one included. `None` if the level is timed.
    pub fn level_hands_left(&self) -> Option<u64> {
        (self.facts.level_hands_left > 0).then_some(self.facts.level_hands_left)
    }

    /// What is left of a timed level. `None` if the level is counted in hands.
    pub fn level_time_left(&self) -> Option<Duration> {
        (self.facts.level_ms_left > 0).then(|| Duration::from_millis(self.facts.level_ms_left))
    }

    /// The players who have entered.
    pub fn entrants(&self) -> usize {
        self.facts.entrants as usize
    }

    /// Those who still have chips.
    pub fn players_left(&self) -> usize {
        self.facts.players_left as usize
    }

    /// Everyone's chips before the forced bets, by player id. 0 for a player who is not in.
    pub fn stacks(&self) -> &[Chips] {
        self.stacks.get_or_init(|| {
            v1::Tournament::decode(&self.message[..]).expect("the referee's turns are well formed").stacks
        })
    }

    /// The prize of each paid place, first place first. They grow if more players enter.
    pub fn prizes(&self) -> &[Chips] {
        &self.facts.prizes
    }

    /// In a satellite, how many win a ticket; it ends when that many are left. 0 in any other tournament.
    pub fn tickets(&self) -> usize {
        self.facts.tickets as usize
    }

    /// Whether more players may still enter.
    pub fn registration_open(&self) -> bool {
        self.facts.registration_open
    }

    /// Whether the next player out is the last to win nothing, as the field stands.
    pub fn on_bubble(&self) -> bool {
        self.players_left() == self.prizes().len() + 1
    }
}

/// The forced bets of a level. 0 means none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stakes(v1::Stakes);

impl Stakes {
    /// The small blind.
    pub fn small_blind(&self) -> Chips {
        self.0.small_blind
    }

    /// The big blind.
    pub fn big_blind(&self) -> Chips {
        self.0.big_blind
    }

    /// What every player pays before each hand.
    pub fn ante(&self) -> Chips {
        self.0.ante
    }

    /// What the big blind pays for the whole table.
    pub fn big_blind_ante(&self) -> Chips {
        self.0.big_blind_ante
    }
}

/// The bot's first table in a tournament, or a new one.
#[derive(Clone, Debug, PartialEq)]
pub struct TableMove(pub(crate) v1::TableMove);

impl TableMove {
    /// The [`Tournament::number`].
    pub fn tournament(&self) -> usize {
        self.0.tournament as usize
    }

    /// The table in the room, from 1. It is not [`Turn::table`](crate::Turn::table).
    pub fn table(&self) -> usize {
        self.0.table as usize
    }
}

/// The end of a tournament for the bot.
#[derive(Clone, Debug, PartialEq)]
pub struct Finish(pub(crate) v1::Finish);

impl Finish {
    /// The [`Tournament::number`].
    pub fn tournament(&self) -> usize {
        self.0.tournament as usize
    }

    /// From 1. Players who tie all have the best of the places that they share.
    pub fn place(&self) -> usize {
        self.0.place as usize
    }

    /// What the bot won, in the money of the buy-in. A ticket counts at the buy-in that it pays.
    pub fn prize(&self) -> Chips {
        self.0.prize
    }

    /// Whether the prize holds a ticket to a later event.
    pub fn ticket(&self) -> bool {
        self.0.ticket
    }
}

#[cfg(test)]
impl Tournament {
    /// It names every field, so a new one in the proto fails to compile here until it is decoded.
    pub(super) fn as_prost_has_it(&self) -> v1::Tournament {
        v1::Tournament {
            number: self.number() as u32,
            level: self.level() as u32,
            stakes: Some(self.stakes().0),
            next_stakes: Some(self.next_stakes().0),
            level_hands_left: self.level_hands_left().unwrap_or(0),
            level_ms_left: self.level_time_left().map_or(0, |time| time.as_millis() as u64),
            entrants: self.entrants() as u32,
            players_left: self.players_left() as u32,
            stacks: self.stacks().to_vec(),
            prizes: self.prizes().to_vec(),
            tickets: self.tickets() as u32,
            registration_open: self.registration_open(),
        }
    }
}
