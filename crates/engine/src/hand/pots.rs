//! Pays the main pot and each side pot.

use super::{Event, Hand, IllegalCards, Next, Share, award, player::CardState};
use crate::{Chips, Pot, SeatSet, pot::cut_pots};

impl Hand {
    fn pots(&self) -> Vec<Pot> {
        let dead = self.pot - self.players.iter().map(|player| player.staked).sum::<Chips>();
        cut_pots(self.players.len(), |seat| self.players[seat].staked, dead, SeatSet::of(self.seats_in()))
            .collect()
    }

    /// Returns the claimants of a pot whose cards are judged. A hand that is mucked or unknown cannot win against a
    /// known one, and the last to muck keeps the pot.
    fn contenders(&self, claimants: SeatSet) -> Result<SeatSet, IllegalCards> {
        let held = claimants.filter(|seat| self.players[seat].card_state != CardState::Mucked);
        let known = held.filter(|seat| self.players[seat].hole.unknown() == 0);
        match (held.len(), known.len()) {
            (0, _) => {
                let mucks = self.events.iter().rev().filter_map(|event| match *event {
                    Event::Muck { seat } if claimants.contains(seat) => Some(seat),
                    _ => None,
                });
                Ok(SeatSet::of(mucks.take(1)))
            }
            (1, _) => Ok(held),
            (_, 1) => Ok(known),
            (_, 2..) if self.board.unknown() == 0 => Ok(known),
            _ => Err(IllegalCards::Unknown),
        }
    }

    pub(super) fn pay_pots(&mut self) -> Result<(), IllegalCards> {
        let mut pots = self.pots();
        for pot in &mut pots {
            pot.claimants = self.contenders(pot.claimants)?;
        }
        for (pot, Pot { chips, claimants }) in (0..).zip(pots) {
            let award = award::judge(self, claimants);
            // Between two halves the odd chip goes to high, which comes first.
            let second = award.second.map_or(0, |_| chips / 2);
            self.split(pot, chips - second, award.first);
            if let Some(winners) = award.second {
                self.split(pot, second, winners);
            }
        }
        assert_eq!((self.pot, self.payoffs().sum::<Chips>()), (0, 0), "chips are conserved");
        self.next = Next::Over;
        Ok(())
    }

    /// Divides `chips` among the winners. Odd chips go one each, clockwise from the button's left.
    fn split(&mut self, pot: u8, chips: Chips, (share, winners): (Share, SeatSet)) {
        let ways = winners.len() as Chips;
        for (place, seat) in (0..).zip(winners.iter()) {
            let won = chips / ways + Chips::from(place < chips % ways);
            if won > 0 {
                self.players[seat].stack += won;
                self.pot -= won;
                self.events.push(Event::Win { seat, pot, share, chips: won });
            }
        }
    }
}
