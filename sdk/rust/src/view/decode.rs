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

#[cfg(test)]
mod tests {
    use felt_arena_proto::v1::{self, turn::Legal};
    use proptest::{
        collection::vec,
        prelude::*,
        sample::select,
        test_runner::{Config, RngSeed},
    };

    use super::*;

    fn cards(most: usize) -> impl Strategy<Value = String> {
        vec(select(&Card::ALL), 0..=most).prop_map(|cards| cards.iter().map(Card::to_string).collect())
    }

    /// Of every length as a varint, 0 included, which is not sent at all.
    fn number() -> impl Strategy<Value = u64> {
        (any::<u64>(), 0..80u32).prop_map(|(bits, shift)| bits.checked_shr(shift).unwrap_or(0))
    }

    prop_compose! {
        fn turn()(
            n in vec(number(), 12),
            (hole, board, discards) in (cards(5), cards(5), cards(20)),
            seats in vec((any::<u32>(), number(), number(), 0..5), 2..=23),
            history in vec((0..23u32, 0..9, number(), 0..5u32), 0..200),
            kind in 0..4,
        ) -> v1::Turn {
            let [to_call, min_raise_to, max_raise_to] = [n[9] as i64, n[10] as i64, n[11] as i64];
            let legal = match kind {
                0 => Some(Legal::Bet(v1::LegalBet { to_call, min_raise_to, max_raise_to })),
                1 => Some(Legal::Draw(v1::LegalDraw { max_cards: n[9] as u32 })),
                2 => Some(Legal::Declare(v1::LegalDeclare {})),
                _ => None,
            };
            let seat = |(player, stack, bet, state)| v1::Seat { player, stack: stack as i64, bet: bet as i64, state };
            let event = |(seat, kind, amount, round)| v1::Event { seat, kind, amount: amount as i64, round };
            v1::Turn {
                id: n[0], hand: n[1], table: n[2] as u32, seat: (n[3] % seats.len() as u64) as u32,
                button: n[4] as u32, pot: n[5] as i64, round: n[6] as u32, random_seed: n[7],
                big_blind: n[8] as i64, hole, board, discards, legal,
                seats: seats.into_iter().map(seat).collect(),
                history: history.into_iter().map(event).collect(),
            }
        }
    }

    /// It names every field, so a new one in the proto fails to compile here until it is decoded.
    fn as_prost_has_it(spot: &Spot) -> v1::Turn {
        let Spot { to_call, min_raise_to, max_raise_to, .. } = *spot;
        v1::Turn {
            id: spot.id,
            hand: spot.hand,
            table: spot.table as u32,
            seat: spot.seat as u32,
            button: spot.button as u32,
            hole: spot.hole.to_string(),
            board: spot.board.to_string(),
            pot: spot.pot,
            seats: spot.seats().iter().map(|seat| seat.0).collect(),
            history: spot.history().iter().map(|event| event.0).collect(),
            round: spot.round as u32,
            random_seed: spot.random_seed,
            legal: match spot.due {
                Due::Bet => Some(Legal::Bet(v1::LegalBet { to_call, min_raise_to, max_raise_to })),
                Due::Draw => Some(Legal::Draw(v1::LegalDraw { max_cards: spot.max_discards as u32 })),
                Due::Declare => Some(Legal::Declare(v1::LegalDeclare {})),
                Due::Unknown => None,
            },
            big_blind: spot.big_blind,
            discards: spot.discards().iter().map(Card::to_string).collect(),
        }
    }

    /// Field 100 as a varint, eight bytes, a string and four bytes.
    const LATER_FIELDS: &[u8] = b"\xa0\x06\x96\x01\xa1\x0612345678\xa2\x06\x02hi\xa5\x061234";

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_agrees_with_prost_and_skips_later_fields(turn in turn()) {
            let message = Bytes::from([LATER_FIELDS, &turn.encode_to_vec(), LATER_FIELDS].concat());
            let spot = Spot::decode(message.clone()).unwrap();
            prop_assert_eq!(as_prost_has_it(&spot), v1::Turn::decode(message).unwrap());
        }

        #[test]
        fn it_refuses_the_cut_messages_that_prost_refuses(turn in turn(), cut in any::<prop::sample::Index>()) {
            let message = Bytes::from(turn.encode_to_vec());
            let message = message.slice(..cut.index(message.len()));
            let is_whole = v1::Turn::decode(message.clone()).is_ok_and(|turn| turn.seats.len() > turn.seat as usize);
            prop_assert_eq!(Spot::decode(message).is_ok(), is_whole);
        }
    }
}
