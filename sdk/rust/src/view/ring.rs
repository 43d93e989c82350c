//! What a bot is told in a ring game, and what it may ask for.

use felt_arena_proto::v1::{self, request::Kind};

use crate::Chips;

/// A `BuyIn` holds the limits on buying chips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BuyIn(pub(super) v1::BuyIn);

impl BuyIn {
    /// Returns the least that a bot with no chips may buy.
    pub fn min(&self) -> Chips {
        self.0.min
    }

    /// Returns the most that a bot may hold after adding chips. It may win more.
    pub fn max(&self) -> Chips {
        self.0.max
    }
}

/// A `RingState` says whether a bot is being dealt in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RingState {
    /// It was dealt the last hand, and will be dealt the next unless it asks otherwise.
    Playing,
    /// It has a seat, and waits to be dealt in.
    Newcomer,
    /// It has asked to sit out.
    SittingOut,
    /// It waits for a seat.
    WaitingList,
    /// A state that is newer than this SDK.
    Unknown,
}

/// A `RingSeat` is the bot's place in a ring game, between two hands.
///
/// The referee carries out the requests in order, before the next hand, so they do not change what this value
/// says. A wrong one is a fault, and changes nothing.
#[derive(Debug)]
pub struct RingSeat {
    status: v1::RingStatus,
    pub(crate) requests: Vec<v1::Request>,
}

impl RingSeat {
    pub(crate) fn new(status: v1::RingStatus) -> Self {
        Self { status, requests: Vec::new() }
    }

    /// Returns whether the bot plays.
    pub fn state(&self) -> RingState {
        match self.status.state() {
            v1::RingState::Playing => RingState::Playing,
            v1::RingState::Newcomer => RingState::Newcomer,
            v1::RingState::SittingOut => RingState::SittingOut,
            v1::RingState::WaitingList => RingState::WaitingList,
            v1::RingState::Unspecified => RingState::Unknown,
        }
    }

    /// Returns the table in the room, from 1. It is `None` without a seat.
    pub fn table(&self) -> Option<usize> {
        (self.status.table > 0).then_some(self.status.table as usize)
    }

    /// Returns the bot's chips: 0 before its first buy-in, and when it is broke.
    pub fn stack(&self) -> Chips {
        self.status.stack
    }

    /// Returns all the chips that the bot has bought.
    pub fn bought_in(&self) -> Chips {
        self.status.bought_in
    }

    /// Returns the hands dealt so far, at all tables.
    pub fn hands(&self) -> u64 {
        self.status.hands
    }

    /// Buys this many more chips. The stack must then be within the [`BuyIn`].
    pub fn add_chips(&mut self, chips: Chips) {
        self.ask(Kind::AddChips(chips));
    }

    /// Keeps the seat and the chips, and is dealt no hands. Asking again changes nothing.
    pub fn sit_out(&mut self) {
        self.ask(Kind::SitOut(v1::SitOut {}));
    }

    /// Ends sitting out. The bot is then a newcomer.
    pub fn come_back(&mut self) {
        self.ask(Kind::ComeBack(v1::ComeBack {}));
    }

    /// Cashes out for good.
    pub fn leave(&mut self) {
        self.ask(Kind::Leave(v1::Leave {}));
    }

    /// Sets whether the bot, as a newcomer, pays a dead big blind to be dealt in early. By default it does not, and
    /// waits for the big blind.
    pub fn pay_fee(&mut self, pays: bool) {
        self.ask(Kind::PayFee(pays));
    }

    fn ask(&mut self, kind: Kind) {
        self.requests.push(v1::Request { kind: Some(kind) });
    }
}
