//! What passes between a format and the referee.

use std::{sync::Arc, time::Duration};

use felt_arena_engine::{Hand, Seat, Seed, Setup};
use felt_arena_proto::v1::{FaultCode, notice, request};

use super::{Forfeit, PlayError, Script, TournamentView};
use crate::{
    plan::LegId,
    record::{ExternalInput, Fault, RoomEvent},
};

/// A format in play, as the referee sees it: it says who sits where, with what. Players are numbered from 0.
pub trait Format: Send {
    /// Adds the instructions for the next step. Play ends once this has returned false and no hand is left.
    fn step(&mut self, instructions: &mut Vec<Instruction>) -> bool;

    /// Takes a hand that has ended, whose table is now free. `players` has the player in each seat.
    fn end_hand(&mut self, table: usize, players: &[u32], hand: &Hand);

    /// Takes what a bot asks for, at the end of the step in which it asked.
    fn request(&mut self, _player: u32, _request: request::Kind) -> Result<(), Fault> {
        Err(Fault::new(FaultCode::WrongRequest, "only a ring game takes requests"))
    }

    /// Notes that a player has been seated. The default action is played for one that has not.
    fn arrive(&mut self, _player: u32) {}

    /// Notes that a bot has forfeited. It may be called more than once for one bot.
    fn forfeit(&mut self, _player: u32, _forfeit: &Forfeit) {}

    /// Notes the time before a step, for levels that go by the clock.
    fn set_time(&mut self, _now: Duration) {}

    /// Ends play early, after the hands on the tables, if the format can be cut short.
    fn stop_dealing(&mut self) {}
}

/// What a format tells the referee to do. A `u32` is a player.
pub enum Instruction {
    /// Deal this hand at the referee's table with this index, which is free. Turns go out in the order of the indexes.
    Deal(usize, PlannedHand),
    /// Tell a bot this with its next batch.
    Notify(u32, notice::Kind),
    /// Send a bot this in a batch now, to hear its requests. Unless `always` is set, a bot that skips results is
    /// not asked.
    Consult { player: u32, notice: notice::Kind, always: bool },
    /// Tell a bot that its request was wrong, and record the fault.
    Refuse(u32, Fault),
    /// Record an event, with the number of the next hand to be dealt.
    RecordRoomEvent(LegId, u64, RoomEvent),
    /// Record an input, with the step in which it came.
    RecordInput(u64, ExternalInput),
    /// Record that a leg has had all its hands, though the job goes on.
    CloseLeg(LegId),
    /// Keep out a bot that had forfeited before the run was stopped.
    Exclude(u32, Forfeit),
    /// Count a restart that a bot had before the run was stopped.
    CountRestart(u32),
    /// Have a bot that is sent the stored hands started again after this step, as it was when they were played.
    ReplayRestart(u32),
    /// End play now, whatever is on the tables.
    Halt,
    /// End play now, with this error.
    Fail(PlayError),
}

/// Where a hand belongs in the record, and where it is played.
#[derive(Clone, Copy, Debug)]
pub struct HandLocation {
    pub leg: LegId,
    /// The hand's number in its match, from 1.
    pub hand: u64,
    /// The hand's index in its leg, from 0 and with no gaps.
    pub index: u64,
    /// See [`HandRecord::round_of_hands`](crate::record::HandRecord::round_of_hands).
    pub round_of_hands: u64,
    /// The table's number in the record.
    pub table: u32,
    /// Which of a bot's simultaneous hands this is, from 0. The bot is sent it as `Turn.table`.
    pub slot: u32,
}

impl HandLocation {
    pub(super) fn leg_and_hand(&self) -> (LegId, u64) {
        (self.leg, self.hand)
    }
}

/// A seat whose bot was started again while the hand was in play.
#[derive(Clone, Copy, Debug)]
pub struct GivenUpSeat {
    pub seat: Seat,
    /// See [`GivenUpHand::from_event`](crate::record::GivenUpHand::from_event).
    pub from_event: usize,
}

/// A hand that is to be dealt.
pub struct PlannedHand {
    pub location: HandLocation,
    pub seed: Arc<Seed>,
    /// The number of the deal, which picks one of the seed's decks.
    pub deal: u64,
    /// The player in each seat.
    pub players: Vec<u32>,
    pub setup: Setup,
    pub tournament: Option<Arc<TournamentView>>,
    /// See [`HandRecord::redealt`](crate::record::HandRecord::redealt).
    pub redealt: u32,
    /// What the hand must follow, if it is replayed.
    pub script: Option<Box<Script>>,
    /// The seats that gave the hand up when it was first dealt.
    pub given_up: Vec<GivenUpSeat>,
}

impl PlannedHand {
    pub fn new(location: HandLocation, seed: &Arc<Seed>, deal: u64, players: Vec<u32>, setup: Setup) -> Self {
        Self {
            location,
            seed: Arc::clone(seed),
            deal,
            players,
            setup,
            tournament: None,
            redealt: 0,
            script: None,
            given_up: Vec::new(),
        }
    }
}
