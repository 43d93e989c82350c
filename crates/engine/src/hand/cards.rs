//! Deals cards to the players and the board. No card is in two places at once.

use super::{Event, Hand, IllegalCards, Next};
use crate::{Card, CardSet, Cards, Seat};

impl Hand {
    /// Gives a seat some or all of the hole cards that it is owed. Those that are dealt face up come last. In one call,
    /// unknown cards count as coming before the known ones.
    pub fn deal(&mut self, seat: Seat, cards: Cards) -> Result<(), IllegalCards> {
        let (Next::Deal { .. }, Some(player)) = (self.next, self.players.get(seat)) else {
            return Err(IllegalCards::NotDue);
        };
        if let Some(&card) = cards.iter().find(|&&card| player.thrown.contains(card)) {
            return Err(IllegalCards::OwnDiscard(card));
        }
        let owed_later = usize::from(player.owed).saturating_sub(cards.count());
        let up_cards =
            usize::from(self.step().map_or(0, |step| step.new_up_cards())).saturating_sub(owed_later);
        let up_cards = up_cards.min(cards.count());
        let cards = cards.with_last_up(up_cards);
        self.take_from_deck(cards, player.owed)?;
        self.announce_round();
        let player = &mut self.players[seat];
        player.has_unknown_up_card |= cards.len() < up_cards;
        player.hole.append(cards);
        player.owed -= cards.count() as u8;
        self.events.push(Event::Dealt { seat, cards });
        self.await_hole_cards();
        Ok(())
    }

    /// Lays out some or all of the street's cards.
    pub fn deal_board(&mut self, cards: Cards) -> Result<(), IllegalCards> {
        let Next::Board { cards: due } = self.next else { return Err(IllegalCards::NotDue) };
        self.take_from_deck(cards, due)?;
        self.announce_round();
        self.board.append(cards);
        self.events.push(Event::Board(cards));
        match due - cards.count() as u8 {
            0 => self.end_step(),
            cards => self.next = Next::Board { cards },
        }
        Ok(())
    }

    /// Returns the known cards on the board and in the hands of players who have not folded. A reshuffle leaves them out.
    pub fn cards_in_play(&self) -> CardSet {
        self.seats_in().fold(self.board.set(), |cards, seat| cards | self.players[seat].hole.set())
    }

    fn take_from_deck(&mut self, cards: Cards, due: u8) -> Result<(), IllegalCards> {
        if due == 0 {
            return Err(IllegalCards::NotDue);
        }
        if !(1..=due.into()).contains(&cards.count()) {
            return Err(IllegalCards::WrongCount { cards: cards.count(), due: due.into() });
        }
        let reshuffled = (self.dealt + cards.count()).saturating_sub(self.deck.len());
        if let Some(card) = cards.repeated().or_else(|| self.first_taken(&cards, reshuffled)) {
            return Err(IllegalCards::AlreadyDealt(card));
        }
        self.seen |= cards.set();
        self.dealt += cards.count();
        Ok(())
    }

    /// Returns the first of these cards that cannot have come from the deck, given that `reshuffled` of them may
    /// have been dealt before.
    fn first_taken(&self, cards: &[Card], reshuffled: usize) -> Option<Card> {
        let old = cards.iter().copied().filter(|&card| self.seen.contains(card));
        let taken =
            old.enumerate().find(|&(nth, card)| nth >= reshuffled || self.cards_in_play().contains(card));
        taken.map(|(_, card)| card).or_else(|| cards.iter().copied().find(|&card| !self.deck.contains(card)))
    }

    /// Returns the first of these cards that the seat cannot be holding. Each unknown card of its hand may turn out
    /// to be one that is nowhere else.
    pub(super) fn first_not_held(&self, seat: Seat, cards: &Cards) -> Option<Card> {
        let player = &self.players[seat];
        let new: Cards = cards.without(player.hole.set(), 0);
        let reshuffled = self.dealt.saturating_sub(self.deck.len());
        let too_many = new.get(player.hole.unknown()).copied();
        too_many
            .or_else(|| new.iter().copied().find(|&card| player.thrown.contains(card)))
            .or_else(|| self.first_taken(&new.without(player.maybe_held, 0), reshuffled))
    }

    pub(super) fn await_hole_cards(&mut self) {
        match self.players.iter().position(|player| player.owed > 0) {
            Some(seat) => self.next = Next::Deal { seat, cards: self.players[seat].owed },
            None => self.end_step(),
        }
    }
}
