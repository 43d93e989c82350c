//! Reads a `Turn` message. The numbers here are those of its fields in `table.proto`.

use std::cell::OnceCell;

use prost::{Message, bytes::Bytes};

use super::{Event, Seat};
use crate::{
    Card, Cards, Chips,
    wire::{
        Fields, Malformed,
        Value::{Bytes as Nested, Number},
    },
};

const SEATS: u64 = 9;
const HISTORY: u64 = 10;

/// The kind of answer that a turn needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Due {
    Bet,
    Draw,
    Declare,
    /// A kind from a later version of the protocol.
    #[default]
    Unknown,
}

/// A turn as the referee sent it. The lists stay encoded until someone asks for them.
#[derive(Debug, Default)]
pub(crate) struct Spot {
    pub id: u64,
    pub hand: u64,
    pub table: usize,
    pub due: Due,
    pub(super) seat: usize,
    pub(super) button: usize,
    pub(super) hole: Cards,
    pub(super) board: Cards,
    pub(super) pot: Chips,
    pub(super) round: usize,
    pub(super) random_seed: u64,
    pub(super) to_call: Chips,
    pub(super) min_raise_to: Chips,
    pub(super) max_raise_to: Chips,
    pub(super) max_discards: usize,
    pub(super) big_blind: Chips,
    pub(super) seat_count: usize,
    event_count: usize,
    message: Bytes,
    thrown: Bytes,
    seats: OnceCell<Vec<Seat>>,
    history: OnceCell<Vec<Event>>,
    discards: OnceCell<Vec<Card>>,
}

impl Spot {
    pub fn decode(message: Bytes) -> Result<Self, Malformed> {
        let mut spot = Self::default();
        let mut fields = Fields(&message);
        while let Some(field) = fields.next()? {
            match field {
                (HISTORY, Nested(_)) => spot.event_count += 1,
                (SEATS, Nested(_)) => spot.seat_count += 1,
                (1, Number(id)) => spot.id = id,
                (2, Number(hand)) => spot.hand = hand,
                (3, Number(table)) => spot.table = table as usize,
                (4, Number(seat)) => spot.seat = seat as usize,
                (5, Number(button)) => spot.button = button as usize,
                (6, Nested(text)) => spot.hole = parse(text)?,
                (7, Nested(text)) => spot.board = parse(text)?,
                (8, Number(pot)) => spot.pot = pot as Chips,
                (11, Number(round)) => spot.round = round as usize,
                (12, Number(seed)) => spot.random_seed = seed,
                (13, Nested(legal)) => spot.offer(Due::Bet, legal)?,
                (14, Nested(legal)) => spot.offer(Due::Draw, legal)?,
                (15, Nested(legal)) => spot.offer(Due::Declare, legal)?,
                (16, Number(big_blind)) => spot.big_blind = big_blind as Chips,
                (17, Nested(text)) => spot.thrown = message.slice_ref(text),
                _ => {}
            }
        }
        spot.message = message;
        if spot.seat < spot.seat_count { Ok(spot) } else { Err(Malformed) }
    }

    fn offer(&mut self, due: Due, legal: &[u8]) -> Result<(), Malformed> {
        self.due = due;
        let mut fields = Fields(legal);
        while let Some(field) = fields.next()? {
            match (due, field) {
                (Due::Bet, (1, Number(chips))) => self.to_call = chips as Chips,
                (Due::Bet, (2, Number(chips))) => self.min_raise_to = chips as Chips,
                (Due::Bet, (3, Number(chips))) => self.max_raise_to = chips as Chips,
                (Due::Draw, (1, Number(cards))) => self.max_discards = cards as usize,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn seats(&self) -> &[Seat] {
        self.seats.get_or_init(|| self.list(SEATS, self.seat_count, Seat))
    }

    pub(super) fn history(&self) -> &[Event] {
        self.history.get_or_init(|| self.list(HISTORY, self.event_count, Event))
    }

    pub(super) fn discards(&self) -> &[Card] {
        let card = |text| parse(text).expect("the referee's discards are cards");
        self.discards.get_or_init(|| self.thrown.chunks(2).map(card).collect())
    }

    fn list<Raw: Message + Default, T>(&self, wanted: u64, count: usize, wrap: impl Fn(Raw) -> T) -> Vec<T> {
        let mut list = Vec::with_capacity(count);
        let mut fields = Fields(&self.message);
        while list.len() < count {
            if let (number, Nested(item)) = fields.next().ok().flatten().expect("`decode` counted the items")
                && number == wanted
            {
                list.push(wrap(Raw::decode(item).expect("the referee's seats and events are well formed")));
            }
        }
        list
    }
}

pub(super) fn parse<T: std::str::FromStr>(text: &[u8]) -> Result<T, Malformed> {
    str::from_utf8(text).or(Err(Malformed))?.parse().or(Err(Malformed))
}
