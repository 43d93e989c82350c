//! The steps in which each player chooses cards from their hand: to draw, to discard, or to turn them up.

use super::{Event, Hand, IllegalAction, Legal, Next};
use crate::{Cards, Destination, Seat, Step};

/// A player who chooses the wrong number of cards is told one of these.
const EXACT_CHOICES: [&str; Cards::CAPACITY] = [
    "choose exactly 1 card",
    "choose exactly 2 cards",
    "choose exactly 3 cards",
    "choose exactly 4 cards",
    "choose exactly 5 cards",
    "choose exactly 6 cards",
    "choose exactly 7 cards",
];

impl Hand {
    fn choice_step(&self) -> Step {
        self.game.steps()[self.step]
    }

    /// Gives the turn to the next player who must choose. In a draw, the new cards are dealt only when all have chosen.
    pub(super) fn await_choice(&mut self, first: Seat) {
        let max_cards = self.choice_step().cards_to_choose().expect("the step is a choice of cards");
        let chooser = self.seats_in().find(|&seat| seat >= first);
        match chooser {
            Some(seat) => self.next = Next::Turn { seat, legal: Legal::Draw { max_cards } },
            None => self.await_hole_cards(),
        }
    }

    fn is_choice_seen(&self) -> bool {
        !matches!(self.choice_step(), Step::Draw(_) | Step::Discard { to: Destination::Muck, .. })
    }

    pub(super) fn check_choice(&self, seat: Seat, cards: Cards, most: u8) -> Result<(), IllegalAction> {
        if let Some(card) = cards.repeated() {
            return Err(IllegalAction::CardRepeated(card));
        }
        if !matches!(self.choice_step(), Step::Draw(_)) && cards.count() != most.into() {
            return Err(IllegalAction::WrongKind { due: EXACT_CHOICES[usize::from(most) - 1] });
        }
        if cards.count() > most.into() {
            return Err(IllegalAction::TooManyDiscards { cards: cards.count(), most });
        }
        if cards.unknown() > 0 && self.is_choice_seen() {
            return Err(IllegalAction::WrongKind { due: "show the cards that are chosen" });
        }
        if cards.set().intersects(self.players[seat].hole.up_cards().set()) {
            return Err(IllegalAction::WrongKind { due: "choose among the cards that are face down" });
        }
        self.first_not_held(seat, &cards).map_or(Ok(()), |card| Err(IllegalAction::CardNotHeld(card)))
    }

    pub(super) fn choose(&mut self, seat: Seat, cards: Cards) {
        let step = self.choice_step();
        let cards = cards.with_last_up(if self.is_choice_seen() { cards.len() } else { 0 });
        let player = &mut self.players[seat];
        if cards.unknown() > 0 {
            player.maybe_held |= player.hole.down_cards().set() - cards.set();
        }
        player.hole.discard(cards);
        if !matches!(step, Step::TurnUp(_)) {
            player.thrown |= cards.set();
        }
        self.seen |= cards.set();
        self.events.push(Event::Discard { seat, cards });
        match step {
            Step::Draw(_) => player.owed = cards.count() as u8,
            Step::TurnUp(_) => {
                player.hole.append(cards);
                self.events.push(Event::Dealt { seat, cards });
            }
            Step::Discard { to: Destination::View, .. } => player.thrown_in_view |= cards.set(),
            Step::Discard { to: Destination::Board, .. } => {
                let cards = cards.with_last_up(0);
                self.board.append(cards);
                self.events.push(Event::Board(cards));
            }
            _ => {}
        }
        self.await_choice(seat + 1);
    }
}
