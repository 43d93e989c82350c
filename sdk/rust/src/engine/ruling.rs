//! A turn as the referee would send it. The referee encodes its own by hand, for speed, and a test holds the
//! two together.

use std::sync::Arc;

use felt_arena_engine::{Card, Event, Hand, Legal, Player, Seat};

use super::{
    Ruling,
    v1::{self, EventKind as Kind, SeatState, turn},
};
use crate::{Rules, Turn};

/// A ruling's turn, to put to a bot. `None` once the hand is over.
pub fn turn_of<M: Default>(ruling: &Ruling) -> Option<Turn<M>> {
    Turn::of(ruling.turn.as_ref()?, Arc::new(Rules::new(ruling.rules.clone()?))).ok()
}

pub(super) fn turn(hand: &Hand, seat: Seat, legal: Legal) -> v1::Turn {
    let player = &hand.players()[seat];
    v1::Turn {
        seat: seat as u32,
        button: hand.players().len() as u32 - 1,
        hole: player.hole().iter().map(Card::to_string).collect(),
        board: hand.board().iter().map(Card::to_string).collect(),
        discards: player.thrown().iter().map(|card| card.to_string()).collect(),
        pot: hand.pot(),
        seats: (0..).zip(hand.players()).map(seat_of).collect(),
        history: history(hand),
        round: hand.round().into(),
        big_blind: hand.setup().min_bet,
        legal: Some(match legal {
            Legal::Bet { to_call, raise } => turn::Legal::Bet(v1::LegalBet {
                to_call,
                min_raise_to: raise.map_or(0, |range| range.min),
                max_raise_to: raise.map_or(0, |range| range.max),
            }),
            Legal::Draw { max_cards } => turn::Legal::Draw(v1::LegalDraw { max_cards: max_cards.into() }),
            Legal::Declare => turn::Legal::Declare(v1::LegalDeclare {}),
        }),
        ..Default::default()
    }
}

fn seat_of((player, seat): (u32, &Player)) -> v1::Seat {
    let state = if seat.has_folded() {
        SeatState::Folded
    } else if seat.is_all_in() {
        SeatState::AllIn
    } else {
        SeatState::Active
    };
    v1::Seat { player, stack: seat.stack(), bet: seat.bet(), state: state.into() }
}

fn history(hand: &Hand) -> Vec<v1::Event> {
    let (mut history, mut round) = (Vec::new(), 0);
    for event in hand.events() {
        let mut tell = |seat: Seat, kind: Kind, amount| {
            history.push(v1::Event { seat: seat as u32, kind: kind.into(), amount, round })
        };
        match *event {
            Event::Ante { seat, chips } => tell(seat, Kind::Ante, chips),
            Event::Blind { seat, chips } => tell(seat, Kind::Blind, chips),
            Event::Fold { seat } => tell(seat, Kind::Fold, 0),
            Event::Check { seat } => tell(seat, Kind::Check, 0),
            Event::Call { seat, chips } => tell(seat, Kind::Call, chips),
            Event::Raise { seat, to } => tell(seat, Kind::Raise, to),
            Event::Discard { seat, cards } => tell(seat, Kind::Draw, cards.count() as i64),
            Event::Round(next) => round = next.into(),
            _ => {}
        }
    }
    history
}
