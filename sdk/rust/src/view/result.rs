//! The result of a finished hand.

use std::{fmt, sync::Arc};

use felt_arena_proto::v1;

use super::{
    Event, HandId, MatchStart, Rules,
    decode::{parse, parse_many},
    table::HandView,
};
use crate::{Card, Cards, Chips, Declaration, wire::Malformed};

/// A `HandResult` is a finished hand, as the bot's seat saw it. It prints as the whole hand, for a log.
#[derive(Clone, Debug)]
pub struct HandResult<M = ()> {
    hand: HandId,
    table: usize,
    seat: usize,
    button: usize,
    hole: Cards,
    board: Cards,
    seats: Vec<SeatResult>,
    history: Vec<Event>,
    big_blind: Chips,
    up_cards: Vec<Cards>,
    shown_discards: Vec<Vec<Card>>,
    game: usize,
    start: Arc<MatchStart>,
    memory: M,
}

impl HandId {
    pub fn of(result: &v1::HandResult) -> Self {
        Self { tournament: result.tournament, number: result.hand }
    }
}

impl<M> HandResult<M> {
    pub(crate) fn new(result: v1::HandResult, start: Arc<MatchStart>, memory: M) -> Result<Self, Malformed> {
        if result.seat as usize >= result.seats.len() {
            return Err(Malformed);
        }
        Ok(Self {
            hand: HandId::of(&result),
            table: result.table as usize,
            seat: result.seat as usize,
            button: result.button as usize,
            hole: parse(result.hole.as_bytes())?,
            board: parse(result.board.as_bytes())?,
            seats: result.seats.iter().map(SeatResult::new).collect::<Result<_, _>>()?,
            history: result.history.into_iter().map(Event).collect(),
            big_blind: result.big_blind,
            up_cards: result
                .up_cards
                .iter()
                .map(|cards| parse(cards.as_bytes()))
                .collect::<Result<_, _>>()?,
            shown_discards: result
                .shown_discards
                .iter()
                .map(|cards| parse_many(cards.as_bytes()))
                .collect::<Result<_, _>>()?,
            game: result.game as usize,
            start,
            memory,
        })
    }

    /// Returns the hand's number in the match, or in its tournament, from 1.
    pub fn hand(&self) -> u64 {
        self.hand.number
    }

    /// Returns the [`Tournament::number`](crate::Tournament::number). It is `None` outside a tournament.
    pub fn tournament(&self) -> Option<usize> {
        (self.hand.tournament > 0).then_some(self.hand.tournament as usize)
    }

    /// Returns which of the bot's tables this is, from 0.
    pub fn table(&self) -> usize {
        self.table
    }

    /// Returns the bot's place in [`seats`](Self::seats).
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// Returns the seat with the button.
    pub fn button(&self) -> usize {
        self.button
    }

    /// Returns what players call the bot's seat, as in [`Turn::position`](crate::Turn::position).
    pub fn position(&self) -> &'static str {
        self.rules().position(self.seat, self.seats.len(), &self.history)
    }

    /// Returns the bot's own cards at the end.
    pub fn hole(&self) -> &Cards {
        &self.hole
    }

    /// Returns a seat's cards that were face up.
    pub fn up_cards(&self, seat: usize) -> Cards {
        self.up_cards.get(seat).copied().unwrap_or_default()
    }

    /// Returns the cards that a seat discarded in view.
    pub fn shown_discards(&self, seat: usize) -> &[Card] {
        self.shown_discards.get(seat).map_or(&[], Vec::as_slice)
    }

    /// Returns the game and the stakes. In a mixed game, they are those of this hand's game.
    pub fn rules(&self) -> &Rules {
        self.start.rules().of_game(self.game)
    }

    /// Returns the community cards that were dealt.
    pub fn board(&self) -> &Cards {
        &self.board
    }

    /// Returns the chips that the bot won, less those that it put in.
    pub fn payoff(&self) -> Chips {
        self.seats[self.seat].payoff
    }

    /// Returns how each seat did.
    pub fn seats(&self) -> &[SeatResult] {
        &self.seats
    }

    /// Returns the id of the opponent in a seat, as [`Turn::opponent_id`](crate::Turn::opponent_id) does.
    pub fn opponent_id(&self, seat: usize) -> Option<&str> {
        self.start.opponent_id(self.seats.get(seat)?.player)
    }

    /// Returns the whole hand, oldest event first.
    pub fn history(&self) -> &[Event] {
        &self.history
    }

    /// Returns the hand's smallest bet, as [`Turn::big_blind`](crate::Turn::big_blind) does.
    pub fn big_blind(&self) -> Chips {
        self.big_blind
    }

    /// Returns the hand's [`Turn::memory`](crate::Turn::memory) as the bot left it: `M::default()` if it had no turn.
    pub fn memory(&self) -> &M {
        &self.memory
    }
}

impl<M> fmt::Display for HandResult<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { hand, seat, ref hole, ref board, ref history, .. } = *self;
        let view =
            HandView { hand, seat, seats: self.seats.len(), hole, board, history, rules: self.rules() };
        write!(f, "{view}\n  payoff {}", self.payoff())
    }
}

/// A `SeatResult` says how one seat did in a hand.
#[derive(Clone, Debug, PartialEq)]
pub struct SeatResult {
    player: usize,
    payoff: Chips,
    shown: Cards,
    declaration: Option<Declaration>,
}

impl SeatResult {
    fn new(seat: &v1::SeatResult) -> Result<Self, Malformed> {
        let shown = parse(seat.shown.as_bytes())?;
        Ok(Self {
            player: seat.player as usize,
            payoff: seat.payoff,
            shown,
            declaration: seat.declaration().to_engine(),
        })
    }

    /// Returns who sat here.
    pub fn player(&self) -> usize {
        self.player
    }

    /// Returns the chips won, less those put in.
    pub fn payoff(&self) -> Chips {
        self.payoff
    }

    /// Returns the cards shown at showdown. It is empty after a fold, a muck, or a win without a showdown.
    pub fn shown(&self) -> &Cards {
        &self.shown
    }

    /// Returns what the player declared, if anything.
    pub fn declaration(&self) -> Option<Declaration> {
        self.declaration
    }
}
