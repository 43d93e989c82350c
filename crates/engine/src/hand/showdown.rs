//! Showing and mucking.

use super::{
    Declaration, Event, Hand, IllegalCards, Next,
    award::{best, judge, scoopers},
    player::CardState,
};
use crate::{Cards, Seat, SeatSet, Showdown};

impl Hand {
    /// Turns a seat's cards face up, which is allowed once the betting is over. Cards that were unknown
    /// become known.
    pub fn show(&mut self, seat: Seat, cards: Cards) -> Result<(), IllegalCards> {
        self.cards_to_reveal(seat)?;
        self.identify(seat, cards)?;
        let player = &mut self.players[seat];
        if !player.has_folded() {
            player.card_state = CardState::Shown;
        }
        self.events.push(Event::Show { seat, cards });
        Ok(())
    }

    /// Says which cards a seat holds, so that those that were unknown become known. The table is shown nothing, and
    /// there is no event.
    pub fn identify(&mut self, seat: Seat, cards: Cards) -> Result<(), IllegalCards> {
        let hole = self.players.get(seat).ok_or(IllegalCards::NotDue)?.hole;
        if cards.count() != hole.count() {
            return Err(IllegalCards::WrongCount { cards: cards.count(), due: hole.count() });
        }
        if let Some(card) = cards.repeated().or_else(|| self.first_not_held(seat, &cards)) {
            return Err(IllegalCards::NotHeld(card));
        }
        let revealed = cards.without(hole.set(), 0);
        let player = &mut self.players[seat];
        player.hole = hole.without(crate::CardSet::EMPTY, hole.unknown() - revealed.len());
        player.hole.append(revealed);
        // Up-cards are known before the others, and yet were dealt among them.
        let up_cards = hole.up_cards().set();
        if !up_cards.is_empty() && cards.unknown() == 0 {
            player.hole = Cards::NONE;
            cards.iter().for_each(|&card| player.hole.push_with_face(card, up_cards.contains(card)));
        }
        self.seen |= revealed.set();
        Ok(())
    }

    /// Throws a seat's cards away unseen, which is allowed once the betting is over.
    pub fn muck(&mut self, seat: Seat) -> Result<(), IllegalCards> {
        self.cards_to_reveal(seat)?;
        if self.players[seat].card_state == CardState::Hidden {
            self.players[seat].card_state = CardState::Mucked;
            self.events.push(Event::Muck { seat });
        }
        Ok(())
    }

    /// Ends the showdown and pays the pots. Known cards that were neither shown nor mucked speak.
    pub fn settle(&mut self) -> Result<(), IllegalCards> {
        if self.next != Next::Showdown {
            return Err(IllegalCards::NotDue);
        }
        self.pay_pots()
    }

    fn cards_to_reveal(&self, seat: Seat) -> Result<Cards, IllegalCards> {
        match self.players.get(seat) {
            Some(player) if self.betting_is_over() && player.card_state != CardState::Mucked => {
                Ok(player.hole)
            }
            _ => Err(IllegalCards::NotDue),
        }
    }

    /// Has everyone still hidden show, or muck where the game lets them, clockwise from the last aggressor.
    pub(crate) fn show_down(&mut self) {
        let may_muck = self.game.muck() && !self.players.iter().any(|player| player.is_all_in());
        for seat in self.clockwise(self.aggressor.unwrap_or(0)) {
            if self.players[seat].card_state != CardState::Hidden {
                continue;
            }
            let (card_state, event) = if may_muck && self.is_beaten(seat) {
                (CardState::Mucked, Event::Muck { seat })
            } else {
                (CardState::Shown, Event::Show { seat, cards: self.players[seat].hole })
            };
            self.players[seat].card_state = card_state;
            self.events.push(event);
        }
    }

    /// Returns whether the hands shown so far leave this one no way to win or tie. With nobody all-in there is only
    /// one pot.
    fn is_beaten(&self, seat: Seat) -> bool {
        let held =
            SeatSet::of(self.seats_in()).filter(|other| self.players[other].card_state != CardState::Mucked);
        let tabled = held.filter(|other| other == seat || self.players[other].has_shown());
        let Showdown::Declared { high, low, scoop } = self.game.showdown() else {
            return !judge(self, tabled).pays(seat);
        };
        let scoopers = scoopers(self, scoop, tabled);
        if !scoopers.is_empty() {
            return !scoopers.contains(seat);
        }

        let declared = |other: Seat, side| self.players[other].declaration == Some(side);
        let top = |ranking, side| best(self, ranking, tabled.filter(|other| declared(other, side)));
        let alone_on_top = |ranking, opposite| {
            best(self, ranking, tabled.filter(|other| !declared(other, opposite))).iter().eq([seat])
        };
        let beaten = match self.players[seat].declaration {
            _ if tabled == held => !judge(self, held).pays(seat),
            // A shown swing beats nobody yet: a hand still to come may break it.
            Some(Declaration::High) => !top(high, Declaration::High).contains(seat),
            Some(Declaration::Low) => !top(low, Declaration::Low).contains(seat),
            // Among swings alone, one side is enough.
            _ if held.iter().all(|other| declared(other, Declaration::Swing)) => {
                !judge(self, tabled).pays(seat)
            }
            _ => !(alone_on_top(high, Declaration::Low) && alone_on_top(low, Declaration::High)),
        };
        // A hand that wins nothing may still be what breaks another's swing, and must then be seen.
        beaten && judge(self, held).winners() == judge(self, held.filter(|other| other != seat)).winners()
    }
}
