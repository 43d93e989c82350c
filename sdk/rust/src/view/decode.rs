//! Decodes a `Turn` message in place.

use std::{cell::OnceCell, fmt, ops::Range, str::FromStr};

use felt_arena_proto::{field::turn, v1};
use prost::{Message, bytes::Bytes};

use super::{Event, Seat, Tournament};
use crate::{
    Card, Cards, Chips,
    wire::{BYTES, FIXED64, Fields, Malformed, VARINT, numbers},
};

/// A `TurnKind` says which kind of answer a turn needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum TurnKind {
    Bet,
    Draw,
    Declare,
    Discard,
    TurnUp,
    /// A kind from a later version of the protocol.
    #[default]
    Unknown,
}

/// A `HandId` identifies a hand of a match. Each tournament counts its hands from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HandId {
    /// The tournament's number, or 0 outside a tournament.
    pub tournament: u32,
    pub number: u64,
}

/// Prints what follows the word "hand".
impl fmt::Display for HandId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tournament {
            0 => write!(f, "{}", self.number),
            tournament => write!(f, "{} of tournament {tournament}", self.number),
        }
    }
}

/// A `DecodedTurn` holds the fields of one turn. Its cards and lists stay encoded until the bot asks for them.
#[derive(Debug, Default)]
pub(crate) struct DecodedTurn {
    pub id: u64,
    pub hand: HandId,
    pub table: usize,
    pub kind: TurnKind,
    pub(super) seat: usize,
    pub(super) button: usize,
    pub(super) pot: Chips,
    pub(super) round: usize,
    pub(super) random_seed: u64,
    pub(super) to_call: Chips,
    pub(super) min_raise_to: Chips,
    pub(super) max_raise_to: Chips,
    pub(super) max_discards: usize,
    pub(super) cards_to_choose: usize,
    pub(super) discard_to: i32,
    pub(super) big_blind: Chips,
    pub(super) game: usize,
    pub(super) seat_count: usize,
    event_count: usize,
    hole: Lazy<Cards>,
    board: Lazy<Cards>,
    discards: Lazy<Vec<Card>>,
    up_cards: OnceCell<Vec<Cards>>,
    shown_discards: OnceCell<Vec<Vec<Card>>>,
    seats: Lazy<Vec<Seat>>,
    history: Lazy<Vec<Event>>,
    tournament: Lazy<Box<Tournament>>,
}

/// A `Lazy` is a value that is decoded on first use, from its bytes in the batch.
#[derive(Debug)]
struct Lazy<T> {
    place: Range<usize>,
    value: OnceCell<T>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { place: 0..0, value: OnceCell::new() }
    }
}

impl<T> Lazy<T> {
    #[inline]
    fn get(&self, batch: &[u8], decode: impl FnOnce(&[u8]) -> Result<T, Malformed>) -> &T {
        self.value
            .get_or_init(|| decode(&batch[self.place.clone()]).expect("the referee's turns are well formed"))
    }
}

impl DecodedTurn {
    /// Overwrites `self` with the turn in `message`, which is a part of `batch`. That avoids copying the struct.
    pub fn read(&mut self, batch: &[u8], message: &[u8]) -> Result<(), Malformed> {
        *self = Self::default();
        let place = |part: &[u8]| {
            let start = part.as_ptr().addr() - batch.as_ptr().addr();
            start..start + part.len()
        };
        self.seats.place = place(message);
        self.history.place = place(message);

        let mut fields = Fields(message);
        while let Some(key) = fields.key()? {
            match key {
                (turn::ID, VARINT) => self.id = fields.varint()?,
                (turn::HAND, VARINT) => self.hand.number = fields.varint()?,
                (turn::TABLE, VARINT) => self.table = fields.varint()? as usize,
                (turn::SEAT, VARINT) => self.seat = fields.varint()? as usize,
                (turn::BUTTON, VARINT) => self.button = fields.varint()? as usize,
                (turn::HOLE, BYTES) => self.hole.place = place(fields.bytes()?),
                (turn::BOARD, BYTES) => self.board.place = place(fields.bytes()?),
                (turn::POT, VARINT) => self.pot = fields.varint()? as Chips,
                (turn::SEATS, BYTES) => self.seat_count += fields.skip_items(turn::SEATS)?,
                (turn::HISTORY, BYTES) => self.event_count += fields.skip_items(turn::HISTORY)?,
                (turn::ROUND, VARINT) => self.round = fields.varint()? as usize,
                (turn::RANDOM_SEED, FIXED64) => self.random_seed = fields.fixed64()?,
                (turn::BET, BYTES) => {
                    [self.to_call, self.min_raise_to, self.max_raise_to] = numbers(fields.bytes()?)?;
                    self.kind = TurnKind::Bet;
                }
                (turn::DRAW, BYTES) => {
                    [self.max_discards] = numbers(fields.bytes()?)?.map(|cards| cards as usize);
                    self.kind = TurnKind::Draw;
                }
                (turn::DECLARE, BYTES) => {
                    fields.bytes()?;
                    self.kind = TurnKind::Declare;
                }
                (turn::DISCARD, BYTES) => {
                    let [cards, to] = numbers(fields.bytes()?)?;
                    self.cards_to_choose = cards as usize;
                    self.discard_to = to as i32;
                    self.kind = TurnKind::Discard;
                }
                (turn::TURN_UP, BYTES) => {
                    [self.cards_to_choose] = numbers(fields.bytes()?)?.map(|cards| cards as usize);
                    self.kind = TurnKind::TurnUp;
                }
                (turn::GAME, VARINT) => self.game = fields.varint()? as usize,
                (turn::BIG_BLIND, VARINT) => self.big_blind = fields.varint()? as Chips,
                (turn::DISCARDS, BYTES) => self.discards.place = place(fields.bytes()?),
                (turn::TOURNAMENT, BYTES) => {
                    let tournament = fields.bytes()?;
                    self.hand.tournament = numbers::<1>(tournament)?[0] as u32;
                    self.tournament.place = place(tournament);
                }
                (_, encoding) => fields.skip(encoding)?,
            }
        }
        if self.seat < self.seat_count { Ok(()) } else { Err(Malformed) }
    }

    /// Decodes the whole turn.
    pub(super) fn to_message(&self, batch: &[u8]) -> v1::Turn {
        v1::Turn::decode(&batch[self.seats.place.clone()]).expect("the referee's turns are well formed")
    }

    #[inline]
    pub(super) fn hole(&self, batch: &[u8]) -> &Cards {
        self.hole.get(batch, parse)
    }

    #[inline]
    pub(super) fn board(&self, batch: &[u8]) -> &Cards {
        self.board.get(batch, parse)
    }

    pub(super) fn discards(&self, batch: &[u8]) -> &[Card] {
        self.discards.get(batch, parse_many)
    }

    pub(super) fn up_cards(&self, batch: &[u8]) -> &[Cards] {
        self.up_cards.get_or_init(|| self.texts(batch, turn::UP_CARDS, parse))
    }

    pub(super) fn shown_discards(&self, batch: &[u8]) -> &[Vec<Card>] {
        self.shown_discards.get_or_init(|| self.texts(batch, turn::SHOWN_DISCARDS, parse_many))
    }

    /// Reads each item of a repeated field of text.
    fn texts<T>(&self, batch: &[u8], field: u32, read: fn(&[u8]) -> Result<T, Malformed>) -> Vec<T> {
        let read_all = || {
            let mut items = Vec::new();
            let mut fields = Fields(&batch[self.seats.place.clone()]);
            while let Some(key) = fields.key()? {
                match key {
                    (number, BYTES) if number == field => items.push(read(fields.bytes()?)?),
                    (_, encoding) => fields.skip(encoding)?,
                }
            }
            Ok::<_, Malformed>(items)
        };
        read_all().expect("the referee's turns are well formed")
    }

    pub(super) fn seats(&self, batch: &[u8]) -> &[Seat] {
        let seat = |[player, stack, bet, state]: [i64; 4]| {
            Seat(v1::Seat { player: player as u32, stack, bet, state: state as i32 })
        };
        self.seats.get(batch, |message| list(message, turn::SEATS, self.seat_count, seat))
    }

    pub(super) fn history(&self, batch: &[u8]) -> &[Event] {
        let event = |[seat, kind, amount, round]: [i64; 4]| {
            Event(v1::Event { seat: seat as u32, kind: kind as i32, amount, round: round as u32 })
        };
        self.history.get(batch, |message| list(message, turn::HISTORY, self.event_count, event))
    }

    pub(super) fn tournament(&self, batch: &Bytes) -> Option<&Tournament> {
        let read = |message: &[u8]| Tournament::read(batch.slice_ref(message)).map(Box::new);
        (self.hand.tournament > 0).then(|| &**self.tournament.get(batch, read))
    }
}

/// Returns the `count` items of a repeated field, each a message of four numbers.
fn list<T>(
    message: &[u8],
    field: u32,
    count: usize,
    item: impl Fn([i64; 4]) -> T,
) -> Result<Vec<T>, Malformed> {
    let mut list = Vec::with_capacity(count);
    let mut fields = Fields(message);
    while list.len() < count {
        match fields.key()?.ok_or(Malformed)? {
            (number, BYTES) if number == field => list.push(item(numbers(fields.bytes()?)?)),
            (_, encoding) => fields.skip(encoding)?,
        }
    }
    Ok(list)
}

/// Reads any number of cards.
pub(super) fn parse_many(text: &[u8]) -> Result<Vec<Card>, Malformed> {
    text.chunks(2).map(parse).collect()
}

pub(super) fn parse<T: FromStr>(text: &[u8]) -> Result<T, Malformed> {
    str::from_utf8(text).or(Err(Malformed))?.parse().or(Err(Malformed))
}

#[cfg(test)]
mod tests {
    use felt_arena_proto::v1::turn::Legal;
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

    /// Returns numbers of every varint length, including 0, which is not sent at all.
    fn number() -> impl Strategy<Value = u64> {
        (any::<u64>(), 0..80u32).prop_map(|(bits, shift)| bits.checked_shr(shift).unwrap_or(0))
    }

    prop_compose! {
        fn tournament()(
            n in vec(number(), 14),
            (stacks, prizes) in (vec(any::<i64>(), 0..50), vec(any::<i64>(), 0..9)),
            (number, registration_open) in (1..u32::MAX, any::<bool>()),
        ) -> v1::Tournament {
            let stakes = |n: &[u64]| Some(v1::Stakes {
                small_blind: n[0] as i64, big_blind: n[1] as i64, ante: n[2] as i64, big_blind_ante: n[3] as i64,
            });
            v1::Tournament {
                level: n[0] as u32, level_hands_left: n[1], level_ms_left: n[2], entrants: n[3] as u32,
                players_left: n[4] as u32, tickets: n[5] as u32, stakes: stakes(&n[6..]),
                next_stakes: stakes(&n[10..]), number, stacks, prizes, registration_open,
            }
        }
    }

    prop_compose! {
        fn turn()(
            n in vec(number(), 12),
            (hole, board, discards) in (cards(5), cards(5), cards(20)),
            seats in vec((any::<u32>(), number(), number(), 0..5), 2..=23),
            history in vec((0..23u32, 0..9, number(), 0..5u32), 0..200),
            kind in 0..6,
            (up_cards, shown_discards) in (vec(cards(4), 0..9), vec(cards(9), 0..9)),
            tournament in prop::option::of(tournament()),
        ) -> v1::Turn {
            let [to_call, min_raise_to, max_raise_to] = [n[9] as i64, n[10] as i64, n[11] as i64];
            let legal = match kind {
                0 => Some(Legal::Bet(v1::LegalBet { to_call, min_raise_to, max_raise_to })),
                1 => Some(Legal::Draw(v1::LegalDraw { max_cards: n[9] as u32 })),
                2 => Some(Legal::Declare(v1::LegalDeclare {})),
                3 => Some(Legal::Discard(v1::LegalDiscard { cards: n[9] as u32, to: (n[10] % 4) as i32 })),
                4 => Some(Legal::TurnUp(v1::LegalTurnUp { cards: n[9] as u32 })),
                _ => None,
            };
            let seat = |(player, stack, bet, state)| v1::Seat { player, stack: stack as i64, bet: bet as i64, state };
            let event = |(seat, kind, amount, round)| v1::Event { seat, kind, amount: amount as i64, round };
            v1::Turn {
                id: n[0], hand: n[1], table: n[2] as u32, seat: (n[3] % seats.len() as u64) as u32,
                button: n[4] as u32, pot: n[5] as i64, round: n[6] as u32, random_seed: n[7],
                big_blind: n[8] as i64, hole, board, discards, legal, up_cards, shown_discards, game: n[11] as u32,
                seats: seats.into_iter().map(seat).collect(),
                history: history.into_iter().map(event).collect(), tournament,
            }
        }
    }

    /// Rebuilds the message. It names every field, so a new one in the proto fails to compile until it is decoded.
    fn to_message(decoded: &DecodedTurn, batch: &Bytes) -> v1::Turn {
        let DecodedTurn { to_call, min_raise_to, max_raise_to, .. } = *decoded;
        v1::Turn {
            tournament: decoded.tournament(batch).map(Tournament::to_message),
            id: decoded.id,
            hand: decoded.hand.number,
            table: decoded.table as u32,
            seat: decoded.seat as u32,
            button: decoded.button as u32,
            hole: decoded.hole(batch).to_string(),
            board: decoded.board(batch).to_string(),
            pot: decoded.pot,
            seats: decoded.seats(batch).iter().map(|seat| seat.0).collect(),
            history: decoded.history(batch).iter().map(|event| event.0).collect(),
            round: decoded.round as u32,
            random_seed: decoded.random_seed,
            legal: match decoded.kind {
                TurnKind::Bet => Some(Legal::Bet(v1::LegalBet { to_call, min_raise_to, max_raise_to })),
                TurnKind::Draw => Some(Legal::Draw(v1::LegalDraw { max_cards: decoded.max_discards as u32 })),
                TurnKind::Declare => Some(Legal::Declare(v1::LegalDeclare {})),
                TurnKind::Discard => Some(Legal::Discard(v1::LegalDiscard {
                    cards: decoded.cards_to_choose as u32,
                    to: decoded.discard_to,
                })),
                TurnKind::TurnUp => {
                    Some(Legal::TurnUp(v1::LegalTurnUp { cards: decoded.cards_to_choose as u32 }))
                }
                TurnKind::Unknown => None,
            },
            game: decoded.game as u32,
            up_cards: decoded.up_cards(batch).iter().map(Cards::to_string).collect(),
            shown_discards: decoded
                .shown_discards(batch)
                .iter()
                .map(|cards| cards.iter().map(Card::to_string).collect())
                .collect(),
            big_blind: decoded.big_blind,
            discards: decoded.discards(batch).iter().map(Card::to_string).collect(),
        }
    }

    /// Field 100 as a varint, eight bytes, a string and four bytes.
    const LATER_FIELDS: &[u8] = b"\xa0\x06\x96\x01\xa1\x0612345678\xa2\x06\x02hi\xa5\x061234";

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_agrees_with_prost_and_skips_later_fields(turns in vec(turn(), 2)) {
            let mut decoded = DecodedTurn::default();
            for turn in turns {
                let batch = Bytes::from([b"before", LATER_FIELDS, &turn.encode_to_vec(), LATER_FIELDS].concat());
                decoded.read(&batch, &batch[6..]).unwrap();
                prop_assert_eq!(to_message(&decoded, &batch), v1::Turn::decode(&batch[6..]).unwrap());
            }
        }

        #[test]
        fn it_refuses_the_cut_messages_that_prost_refuses(turn in turn(), cut in any::<prop::sample::Index>()) {
            let batch = turn.encode_to_vec();
            let message = &batch[..cut.index(batch.len())];
            let is_whole = v1::Turn::decode(message).is_ok_and(|turn| turn.seats.len() > turn.seat as usize);
            prop_assert_eq!(DecodedTurn::default().read(&batch, message).is_ok(), is_whole);
        }
    }
}
