//! Builds a turn as the referee would send it. The referee encodes its own by hand, for speed, and a test checks
//! that the two agree.

use felt_arena_engine::{Hand, Legal, Player, Seat};
use felt_arena_proto::spelled;

use super::{
    Ruling,
    v1::{self, turn},
};
use crate::Turn;

/// Returns a ruling's turn, which a bot can answer, or `None` once the hand is over.
pub fn turn_of<M: Default>(ruling: &Ruling) -> Option<Turn<M>> {
    let start = v1::MatchStart { rules: Some(ruling.rules.clone()?), ..Default::default() };
    Turn::of(ruling.turn.as_ref()?, start).ok()
}

pub(super) fn turn(hand: &Hand, seat: Seat, legal: Legal) -> v1::Turn {
    let player = &hand.players()[seat];
    let [up_cards, shown_discards] = felt_arena_proto::open_cards(hand);
    v1::Turn {
        seat: seat as u32,
        button: hand.players().len() as u32 - 1,
        hole: spelled(player.hole().iter().copied()),
        board: spelled(hand.board().iter().copied()),
        discards: spelled(player.thrown().iter()),
        pot: hand.pot(),
        seats: (0..).zip(hand.players()).map(seat_of).collect(),
        history: v1::Event::history(hand),
        round: hand.round().into(),
        big_blind: hand.setup().min_bet,
        legal: Some(turn::Legal::of(hand, legal)),
        up_cards,
        shown_discards,
        ..Default::default()
    }
}

fn seat_of((player, seat): (u32, &Player)) -> v1::Seat {
    v1::Seat { player, stack: seat.stack(), bet: seat.bet(), state: v1::SeatState::of(seat).into() }
}

/// Returns the turn that a referee would send a seat, if it is that seat's turn. Each player has its seat's number.
pub fn turn_at(hand: &Hand, seat: Seat) -> Option<v1::Turn> {
    Some(turn(hand, seat, hand.legal(seat)?))
}
