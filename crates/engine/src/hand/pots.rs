//! Cuts the chips into a main pot and side pots, and pays each one.

use super::{
    Event, Hand, IllegalCards, Next, Share,
    award::{self, Seats},
    player::Holding,
};
use crate::Chips;

impl Hand {
    /// Each pot with those who may win it, the main pot first. Pots are cut at the totals of the players
    /// still in.
    fn pots(&self) -> Vec<(Chips, Seats)> {
        let staked = |seat: usize| self.players[seat].staked;
        let mut dead = self.pot - self.players.iter().map(|player| player.staked).sum::<Chips>();
        let mut claimants: Seats = self.seats_in().collect();
        let (mut pots, mut floor) = (Vec::new(), 0);
        while let Some(level) = claimants.iter().map(staked).min() {
            let deeper: Seats = claimants.iter().filter(|&seat| staked(seat) > level).collect();
            // What folded players put in above every total still in belongs to the last pot.
            let ceiling = if deeper.is_empty() { Chips::MAX } else { level };
            let layer: Chips =
                self.players.iter().map(|player| player.staked.clamp(floor, ceiling) - floor).sum();
            pots.push((layer + std::mem::take(&mut dead), claimants));
            (claimants, floor) = (deeper, level);
        }
        pots.retain(|&(chips, _)| chips > 0);
        pots
    }

    /// Those of a pot's claimants whose cards are judged. A hand that is mucked or unknown cannot win
    /// against a known one, and the last to muck keeps the pot.
    fn contenders(&self, claimants: Seats) -> Result<Seats, IllegalCards> {
        let held: Seats =
            claimants.iter().filter(|&seat| self.players[seat].holding != Holding::Mucked).collect();
        let known: Seats = held.iter().filter(|&seat| self.players[seat].hole.unknown() == 0).collect();
        match (held.len(), known.len()) {
            (0, _) => {
                let mucks = self.events.iter().rev().filter_map(|event| match *event {
                    Event::Muck { seat } if claimants.contains(seat) => Some(seat),
                    _ => None,
                });
                Ok(mucks.take(1).collect())
            }
            (1, _) => Ok(held),
            (_, 1) => Ok(known),
            (_, 2..) if self.board.unknown() == 0 => Ok(known),
            _ => Err(IllegalCards::Unknown),
        }
    }

    pub(super) fn pay_pots(&mut self) -> Result<(), IllegalCards> {
        let mut pots = self.pots();
        for (_, seats) in &mut pots {
            *seats = self.contenders(*seats)?;
        }
        for (pot, (chips, contenders)) in (0..).zip(pots) {
            let award = award::judge(self, contenders);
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

    /// Odd chips go one each, clockwise from the button's left.
    fn split(&mut self, pot: u8, chips: Chips, (share, winners): (Share, Seats)) {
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
