//! One decision, and the actions that answer it.

use std::{cell::Cell, fmt, sync::Arc};

use felt_arena_proto::v1;
use prost::{Message, bytes::Bytes};

use super::{DecodedTurn, Event, MatchStart, Rules, Seat, Tournament, table::HandView};
use crate::{Action, Card, Cards, Chips, Destination, Rng, wire::Malformed};

/// A `Turn` is one decision, with all that the bot may know. `M` is the type of its [`memory`](Self::memory).
///
/// It prints as a complete description, which can be a language model's prompt. With `{:?}` it prints a few lines for a
/// log.
pub struct Turn<M = ()> {
    pub(crate) decoded: DecodedTurn,
    pub(crate) memory: M,
    batch: Bytes,
    start: Arc<MatchStart>,
    rng: Cell<u64>,
    note: Cell<String>,
}

impl<M> Turn<M> {
    /// Returns an empty turn, into which the turns of `batch` are read one after another.
    pub(crate) fn blank(batch: Bytes, start: Arc<MatchStart>, memory: M) -> Self {
        Self {
            decoded: DecodedTurn::default(),
            memory,
            batch,
            start,
            rng: Cell::new(0),
            note: Cell::default(),
        }
    }

    /// Returns a turn that is not part of a batch. Its cards must be well formed.
    pub(crate) fn of(message: &v1::Turn, start: v1::MatchStart) -> Result<Self, Malformed>
    where
        M: Default,
    {
        Self::in_match(message, Arc::new(MatchStart::new(start)))
    }

    /// Does what [`of`](Self::of) does, for one of the many turns of a match.
    pub(crate) fn in_match(message: &v1::Turn, start: Arc<MatchStart>) -> Result<Self, Malformed>
    where
        M: Default,
    {
        let message = Bytes::from(message.encode_to_vec());
        let mut turn = Self::blank(message.clone(), start, M::default());
        turn.read(&message).map(|()| turn)
    }

    /// Gives an answer this turn's id, and its note.
    #[inline]
    pub(crate) fn reply(&self, answer: v1::Reply) -> v1::Reply {
        v1::Reply { turn_id: self.decoded.id, note: self.note.take(), ..answer }
    }

    pub(crate) fn to_message(&self) -> v1::Turn {
        self.decoded.to_message(&self.batch)
    }

    /// Returns the few lines that name this turn in an error.
    pub(crate) fn summary(&self) -> String {
        format!("{self:?}")
    }

    pub(crate) fn read(&mut self, message: &[u8]) -> Result<(), Malformed> {
        self.decoded.read(&self.batch, message)?;
        self.rng.set(self.decoded.random_seed);
        Ok(())
    }

    /// Returns the hand's number in the match, or in its tournament, from 1, as `arena replay --hand` takes it.
    pub fn hand(&self) -> u64 {
        self.decoded.hand.number
    }

    /// Returns which of the bot's tables this is, from 0. It is not the table's number in the room.
    pub fn table(&self) -> usize {
        self.decoded.table
    }

    /// Returns the bot's place in [`seats`](Self::seats).
    pub fn seat(&self) -> usize {
        self.decoded.seat
    }

    /// Returns the seat with the button.
    pub fn button(&self) -> usize {
        self.decoded.button
    }

    /// Returns what players call the bot's seat: `SB`, `BB`, `UTG`, `UTG+1` and so on, `LJ`, `HJ`, `CO`, `BTN`.
    /// Heads-up they are `BB` and `BTN`. Without blinds, the first seat is `UTG`.
    pub fn position(&self) -> &'static str {
        self.position_of(self.decoded.seat)
    }

    pub(super) fn position_of(&self, seat: usize) -> &'static str {
        let rules = self.rules();
        // Only a game without blinds needs its history read.
        rules.position(
            seat,
            self.decoded.seat_count,
            if rules.big_blind() > 0 { &[] } else { self.history() },
        )
    }

    /// Returns all the bot's own cards, face up or not.
    pub fn hole(&self) -> &Cards {
        self.decoded.hole(&self.batch)
    }

    /// Returns the bot's cards that are face down. Only these may be thrown or turned up.
    pub fn down_cards(&self) -> Cards {
        let up_cards = self.up_cards(self.seat());
        self.hole().iter().copied().filter(|card| !up_cards.contains(card)).collect()
    }

    pub(crate) fn first_down_cards(&self) -> Cards {
        self.down_cards().iter().copied().take(self.cards_to_choose()).collect()
    }

    /// Returns a seat's cards that are face up, in the order in which they came. They stay known after a fold.
    pub fn up_cards(&self, seat: usize) -> Cards {
        self.decoded.up_cards(&self.batch).get(seat).copied().unwrap_or_default()
    }

    /// Returns the cards that a seat has discarded in view.
    pub fn shown_discards(&self, seat: usize) -> &[Card] {
        self.decoded.shown_discards(&self.batch).get(seat).map_or(&[], Vec::as_slice)
    }

    /// Returns the community cards so far.
    pub fn board(&self) -> &Cards {
        self.decoded.board(&self.batch)
    }

    /// Returns all chips put in so far, this round's bets included.
    pub fn pot(&self) -> Chips {
        self.decoded.pot
    }

    /// Returns the chips that a call adds. 0 means that checking is free.
    pub fn to_call(&self) -> Chips {
        self.decoded.to_call
    }

    /// Returns whether a bet or raise is allowed.
    pub fn can_raise(&self) -> bool {
        self.decoded.min_raise_to > 0
    }

    /// Returns the smallest legal total for a bet or raise, or 0 if none is allowed.
    pub fn min_raise_to(&self) -> Chips {
        self.decoded.min_raise_to
    }

    /// Returns the largest legal total for a bet or raise, or 0 if none is allowed.
    pub fn max_raise_to(&self) -> Chips {
        self.decoded.max_raise_to
    }

    /// Returns the bot's chips behind.
    pub fn stack(&self) -> Chips {
        self.seats()[self.seat()].stack()
    }

    /// Returns the chips that the bot has put in during this round.
    pub fn bet(&self) -> Chips {
        self.seats()[self.seat()].bet()
    }

    /// Returns the hand's smallest bet: the big blind, or without blinds the ante, unless the game has a small bet.
    pub fn big_blind(&self) -> Chips {
        self.decoded.big_blind
    }

    /// Returns the betting round, from 0. A draw belongs to the round that follows it.
    pub fn round(&self) -> usize {
        self.decoded.round
    }

    /// Returns every seat that was dealt in, clockwise from the button's left.
    pub fn seats(&self) -> &[Seat] {
        self.decoded.seats(&self.batch)
    }

    /// Returns an opaque id for the opponent in a seat, which stays the same through the whole run. It is `None` for
    /// the bot's own seat, and unless the settings have `opponent_ids: true` and the bot is persistent.
    pub fn opponent_id(&self, seat: usize) -> Option<&str> {
        self.start.opponent_id(self.seats().get(seat)?.player())
    }

    /// Returns all that the table has seen in this hand, oldest first.
    pub fn history(&self) -> &[Event] {
        self.decoded.history(&self.batch)
    }

    /// Returns the cards that the bot has thrown away in this hand.
    pub fn discards(&self) -> &[Card] {
        self.decoded.discards(&self.batch)
    }

    /// Returns the most cards that may be thrown now. It is 0 unless this is a turn to draw.
    pub fn max_discards(&self) -> usize {
        self.decoded.max_discards
    }

    /// Returns exactly how many cards must be chosen now. It is 0 unless this is a turn to discard or to turn cards up.
    pub fn cards_to_choose(&self) -> usize {
        self.decoded.cards_to_choose
    }

    /// Returns where the chosen cards go, if this is a turn to discard.
    pub fn discard_to(&self) -> Option<Destination> {
        v1::Destination::try_from(self.decoded.discard_to).ok()?.to_engine()
    }

    /// Returns the game and the stakes. In a mixed game, they are those of this hand's game.
    pub fn rules(&self) -> &Rules {
        self.start.rules().of_game(self.decoded.game)
    }

    /// Returns the level, the field and the prizes. It is `None` outside a tournament.
    pub fn tournament(&self) -> Option<&Tournament> {
        self.decoded.tournament(&self.batch)
    }

    /// Returns random numbers that follow from the match's seed. Each call goes on where the last one stopped.
    pub fn rng(&self) -> Rng<'_> {
        Rng(&self.rng)
    }

    /// Returns what the bot keeps during this hand. Each hand starts with `M::default()`.
    pub fn memory(&mut self) -> &mut M {
        &mut self.memory
    }

    /// Leaves a remark on this decision, which `arena replay` shows and no opponent sees. The first
    /// [`MatchStart::max_note_bytes`] are kept, and a second note replaces the first.
    pub fn note(&self, text: impl fmt::Display) {
        let mut text = text.to_string();
        text.truncate(text.floor_char_boundary(self.start.max_note_bytes()));
        self.note.set(text);
    }

    /// Checks if that is free, else calls.
    pub fn check_or_call(&self) -> Action {
        Action::CHECK_OR_CALL
    }

    /// Folds, or checks if that is free.
    pub fn fold(&self) -> Action {
        if self.to_call() > 0 { Action::FOLD } else { Action::CHECK_OR_CALL }
    }

    /// Bets or raises to this total for the round. It is sent as it is, so an illegal amount is a fault.
    pub fn raise_to(&self, total: Chips) -> Action {
        Action::raise_to(total)
    }

    /// Bets or raises to the legal total nearest to this one. If no raise is allowed, checks or calls.
    pub fn raise_clamped(&self, total: Chips) -> Action {
        if self.can_raise() {
            self.raise_to(total.min(self.max_raise_to()).max(self.min_raise_to()))
        } else {
            self.check_or_call()
        }
    }

    /// Returns a mixed strategy: up to 64 actions, each with its probability. The referee picks one, and since it
    /// knows the odds, scoring can take the luck of the pick out again.
    ///
    /// It is sent as it is. Unless the probabilities sum to 1 within 0.001, and every action with a chance is
    /// legal, it is a `malformed_mix` fault. A mix inside a mix is multiplied out.
    pub fn mix(&self, choices: impl IntoIterator<Item = (Action, f64)>) -> Action {
        Action::mix(choices)
    }
}

impl<M> fmt::Debug for Turn<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let DecodedTurn { hand, seat, seat_count, .. } = self.decoded;
        let view = HandView {
            hand,
            seat,
            seats: seat_count,
            hole: self.hole(),
            board: self.board(),
            history: self.history(),
            rules: self.rules(),
        };
        write!(f, "{view}")?;
        write!(f, "\n  pot {}, {} to call", self.pot(), self.to_call())
    }
}
