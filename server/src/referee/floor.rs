//! What passes between a format and the referee.

use std::sync::Arc;

use felt_arena_engine::{Hand, Seed, Setup};
use felt_arena_proto::v1::{FaultCode, notice, request};

use super::TournamentView;
use crate::store::{Bulletin, Fault, LegId};

/// A format, as the referee sees it: it says who sits where, with what. Players are numbered from 0.
pub trait Floor {
    /// Gives the orders for the next step. Play ends once this has returned false and no hand is left.
    fn step(&mut self, orders: &mut Vec<Order>) -> bool;

    /// A hand has ended, and its table is free. `players` are by seat.
    fn hand_over(&mut self, table: usize, players: &[u32], hand: &Hand);

    /// Takes what a bot asks for, at the end of the step in which it asked.
    fn request(&mut self, _player: u32, _request: request::Kind) -> Result<(), Fault> {
        Err(Fault { code: FaultCode::WrongRequest, detail: "only a ring game takes requests".to_owned() })
    }

    /// A bot has connected, or has forfeited. The default action is played for one that is not there.
    fn set_present(&mut self, _player: u32, _is_present: bool) {}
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
}
