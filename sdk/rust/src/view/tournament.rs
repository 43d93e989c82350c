//! What a bot is told in a tournament.

use std::{sync::OnceLock, time::Duration};

use felt_arena_proto::v1;
use prost::{Message, bytes::Bytes};

use crate::{Chips, wire::Malformed};

/// A `Tournament` describes the tournament as it stood when the hand was dealt.
#[derive(Clone, Debug)]
pub struct Tournament {
    summary: Summary,
    message: Bytes,
    stacks: OnceLock<Vec<Chips>>,
}

/// A `Summary` is a `v1::Tournament` without its stacks, which in a large field are most of the turn.
#[derive(Clone, Message)]
struct Summary {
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
        let summary = Summary::decode(&message[..]).or(Err(Malformed))?;
        Ok(Self { summary, message, stacks: OnceLock::new() })
    }

    /// Returns which tournament of the run this is, from 1, as `arena replay --match` takes it.
    pub fn number(&self) -> usize {
        self.summary.number as usize
    }

    /// Returns the level, from 1.
    pub fn level(&self) -> usize {
        self.summary.level as usize
    }

    /// Returns the forced bets of this level.
    pub fn stakes(&self) -> Stakes {
        Stakes(self.summary.stakes.unwrap_or_default())
    }

    /// Returns the forced bets of the next level.
    pub fn next_stakes(&self) -> Stakes {
        Stakes(self.summary.next_stakes.unwrap_or_default())
    }

    /// Returns the hands that the table will be dealt at this level, this one included. It is `None` if the level
    /// is timed.
    pub fn level_hands_left(&self) -> Option<u64> {
        (self.summary.level_hands_left > 0).then_some(self.summary.level_hands_left)
    }

    /// Returns what is left of a timed level. It is `None` if the level is counted in hands.
    pub fn level_time_left(&self) -> Option<Duration> {
        (self.summary.level_ms_left > 0).then(|| Duration::from_millis(self.summary.level_ms_left))
    }

    /// Returns the number of players who have entered.
    pub fn entrants(&self) -> usize {
        self.summary.entrants as usize
    }

    /// Returns the number of players who still have chips.
    pub fn players_left(&self) -> usize {
        self.summary.players_left as usize
    }

    /// Returns everyone's chips before the forced bets, by player id. It is 0 for a player who is not in.
    pub fn stacks(&self) -> &[Chips] {
        self.stacks.get_or_init(|| {
            v1::Tournament::decode(&self.message[..]).expect("the referee's turns are well formed").stacks
        })
    }

    /// Returns the prize of each paid place, first place first. They grow if more players enter.
    pub fn prizes(&self) -> &[Chips] {
        &self.summary.prizes
    }

    /// Returns how many players of a satellite win a ticket, or 0 in any other tournament. A satellite ends when
    /// that many are left.
    pub fn tickets(&self) -> usize {
        self.summary.tickets as usize
    }

    /// Returns whether more players may still enter.
    pub fn registration_open(&self) -> bool {
        self.summary.registration_open
    }

    /// Returns whether the next player out is the last to win nothing, as the field stands.
    pub fn on_bubble(&self) -> bool {
        self.players_left() == self.prizes().len() + 1
    }
}

/// `Stakes` are the forced bets of a level. A bet that the level does not have is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stakes(v1::Stakes);

impl Stakes {
    /// Returns the small blind.
    pub fn small_blind(&self) -> Chips {
        self.0.small_blind
    }

    /// Returns the big blind.
    pub fn big_blind(&self) -> Chips {
        self.0.big_blind
    }

    /// Returns what every player pays before each hand.
    pub fn ante(&self) -> Chips {
        self.0.ante
    }

    /// Returns what the big blind pays for the whole table.
    pub fn big_blind_ante(&self) -> Chips {
        self.0.big_blind_ante
    }
}

/// A `TableMove` names the bot's first table in a tournament, or a new one.
#[derive(Clone, Debug, PartialEq)]
pub struct TableMove(pub(crate) v1::TableMove);

impl TableMove {
    /// Returns the [`Tournament::number`].
    pub fn tournament(&self) -> usize {
        self.0.tournament as usize
    }

    /// Returns the table in the room, from 1. It is not [`Turn::table`](crate::Turn::table).
    pub fn table(&self) -> usize {
        self.0.table as usize
    }
}

/// A `Finish` is the bot's result in a tournament.
#[derive(Clone, Debug, PartialEq)]
pub struct Finish(pub(crate) v1::Finish);

impl Finish {
    /// Returns the [`Tournament::number`].
    pub fn tournament(&self) -> usize {
        self.0.tournament as usize
    }

    /// Returns the bot's place, from 1. Players who tie all have the best of the places that they share.
    pub fn place(&self) -> usize {
        self.0.place as usize
    }

    /// Returns what the bot won, in the money of the buy-in. A ticket counts at the buy-in that it pays.
    pub fn prize(&self) -> Chips {
        self.0.prize
    }

    /// Returns whether the prize holds a ticket to a later event.
    pub fn ticket(&self) -> bool {
        self.0.ticket
    }
}

#[cfg(test)]
impl Tournament {
    /// Rebuilds the message. It names every field, so a new one in the proto fails to compile until it is decoded.
    pub(super) fn to_message(&self) -> v1::Tournament {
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
