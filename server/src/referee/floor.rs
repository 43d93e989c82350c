//! What passes between a format and the referee.

use std::{sync::Arc, time::Duration};

use felt_arena_engine::{Hand, Seed, Setup};
use felt_arena_proto::v1::{FaultCode, notice, request};

use super::{Forfeit, Script, TournamentView};
use crate::{
    plan::LegId,
    store::{Bulletin, Cue, Fault},
};

/// A format, as the referee sees it: it says who sits where, with what. Players are numbered from 0.
pub trait Floor: Send {
    /// Gives the orders for the next step. Play ends once this has returned false and no hand is left.
    fn step(&mut self, orders: &mut Vec<Order>) -> bool;

    /// A hand has ended, and its table is free. `players` are by seat.
    fn hand_over(&mut self, table: usize, players: &[u32], hand: &Hand);

    /// Takes what a bot asks for, at the end of the step in which it asked.
    fn request(&mut self, _player: u32, _request: request::Kind) -> Result<(), Fault> {
        Err(Fault { code: FaultCode::WrongRequest, detail: "only a ring game takes requests".to_owned() })
    }

    /// A bot has connected. The default action is played for one that is not there.
    fn arrive(&mut self, _player: u32) {}

    /// A bot has forfeited. This may be told more than once.
    fn forfeit(&mut self, _player: u32, _forfeit: &Forfeit) {}

    /// How long play has gone on, where levels go by the clock. It is told before a step.
    fn set_time(&mut self, _elapsed: Duration) {}
}

pub enum Order {
    /// Deal at the referee's table with this index, which is free. Turns go out in the order of these.
    Deal(usize, Deal),
    /// Tell a bot this with its next batch.
    Notify(u32, notice::Kind),
    /// Send a bot this in a batch now, to hear its requests: `always`, or else if it has a result to read.
    Consult { player: u32, notice: notice::Kind, always: bool },
    /// A request was wrong.
    Refuse(u32, Fault),
    /// For the record, with the number of the next hand to be dealt.
    Post(LegId, u64, Bulletin),
    /// A leg has had all its hands, though play goes on.
    Close(LegId),
    /// For the record, with the step in which it came.
    Cue(u64, Cue),
    /// A bot had forfeited before play was stopped, and stays out.
    Bar(u32, Forfeit),
    /// Play ends now, whatever is on the tables.
    Halt,
}

/// Where a hand belongs.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub leg: LegId,
    /// Its number in the match, from 1.
    pub hand: u64,
    /// Its place in the leg, from 0, with no gaps.
    pub index: u64,
    /// Where all tables play one hand each in step, which such round it is in, from 1. Else 0.
    pub round: u64,
    /// Its table, as the record has it.
    pub table: u32,
    /// Which of its players' tables that is: `Turn.table`.
    pub slot: u32,
}

/// A hand to be dealt.
pub struct Deal {
    pub place: Place,
    pub seed: Arc<Seed>,
    /// Which of the seed's decks it is dealt from.
    pub number: u64,
    /// Who is in each seat.
    pub players: Vec<u32>,
    pub setup: Setup,
    pub tournament: Option<Arc<TournamentView>>,
    /// See [`HandRecord::deal`](crate::store::HandRecord::deal).
    pub redealt: u32,
    pub script: Option<Box<Script>>,
}

impl Deal {
    pub fn new(place: Place, seed: &Arc<Seed>, number: u64, players: Vec<u32>, setup: Setup) -> Self {
        Self {
            place,
            seed: Arc::clone(seed),
            number,
            players,
            setup,
            tournament: None,
            redealt: 0,
            script: None,
        }
    }
}
