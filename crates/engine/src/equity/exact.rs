//! Calculates exact equities by enumerating every deal.

use super::{Equities, EquityError, Matchup, Tally};
use crate::{CardSet, Cards};

impl Matchup {
    /// Counts every deal. `keep_going` is told of the [work](Self::work) as it is done, and stops the count by
    /// returning false.
    pub fn exact(&self, mut keep_going: impl FnMut(u64) -> bool) -> Result<Equities, EquityError> {
        let mut tally = Tally::new(self, &mut keep_going);
        self.deal_ranges(&mut tally, 0, CardSet::EMPTY, 1.0)?;
        tally.finish()
    }

    /// Returns an upper bound on the number of deals, which assumes that no two ranges need the same card.
    pub(super) fn most_deals(&self) -> u64 {
        let mut left = (self.stub.len() - self.ranges.len() * self.hole_cards) as u64;
        let mut deals =
            self.ranges.iter().fold(1u64, |deals, (_, hands)| deals.saturating_mul(hands.len() as u64));
        for cards in self.random.iter().map(|_| self.hole_cards).chain([self.board_cards - self.board.len()])
        {
            deals =
                deals.saturating_mul((0..cards as u64).fold(1, |ways, nth| ways * (left - nth) / (nth + 1)));
            left -= cards as u64;
        }
        deals
    }

    /// Gives the `nth` player with a range each hand of it in turn, and goes on to the next player.
    fn deal_ranges(
        &self,
        tally: &mut Tally,
        nth: usize,
        used: CardSet,
        weight: f64,
    ) -> Result<(), EquityError> {
        let Some((player, hands)) = self.ranges.get(nth) else {
            return self.deal_open_cards(tally, 0, 0, used, weight);
        };
        for hand in hands.iter().filter(|hand| !hand.set.intersects(used)) {
            tally.holes[*player] = hand.cards;
            self.deal_ranges(tally, nth + 1, used | hand.set, weight * hand.weight)?;
        }
        // Dead ends take time too.
        tally.spend(hands.len() / 8)
    }

    /// Fills the `nth` random hand, or after those the board, with the stub's cards from `first` on.
    fn deal_open_cards(
        &self,
        tally: &mut Tally,
        nth: usize,
        first: usize,
        used: CardSet,
        weight: f64,
    ) -> Result<(), EquityError> {
        let player = self.random.get(nth).copied();
        let before = *tally.cards_of(player);
        match player {
            Some(_) if before.len() == self.hole_cards => {
                return self.deal_open_cards(tally, nth + 1, 0, used, weight);
            }
            None if before.len() == self.board_cards => return tally.show_down(weight),
            _ => {}
        }
        for (place, &card) in
            self.stub.iter().enumerate().skip(first).filter(|(_, card)| !used.contains(**card))
        {
            tally.cards_of(player).push(card);
            self.deal_open_cards(tally, nth, place + 1, used | CardSet::of(card), weight)?;
            *tally.cards_of(player) = before;
        }
        Ok(())
    }
}

impl Tally<'_> {
    fn cards_of(&mut self, player: Option<usize>) -> &mut Cards {
        player.map_or(&mut self.board, |player| &mut self.holes[player])
    }
}
