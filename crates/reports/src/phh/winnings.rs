//! Checks a hand's `winnings`, which are the chips that each player collected, after any rake.
//!
//! Only too much is wrong. A rake makes them less, and many converted logs leave a winner out.

use felt_arena_engine::{Chips, Next, Seat};

use super::{amount::Amount, explain::player_name, replay::HandChecker};

/// Some rooms count an uncalled bet as collected. That reading is taken only if the rake would then be at most one
/// part in this many, or else any excess smaller than the uncalled bet would pass.
const TOTAL_PER_RAKE: i128 = 10;

impl HandChecker {
    pub fn compare_winnings(&mut self, written: &[Amount]) -> Result<(), String> {
        let Some(first_paid) = written.iter().position(|amount| amount.is_positive()) else { return Ok(()) };
        let is_at_showdown = self.hand.next() == Next::Showdown && !self.has_broken_off;
        if !is_at_showdown && !self.hand.is_over() {
            let name = player_name(first_paid);
            let amount = written[first_paid];
            let due = self.what_is_due();
            return Err(format!("{name} is given {amount}, but the hand is not over: {due}"));
        }
        // With unknown cards, any player who has not folded may have won the pot.
        let is_settled = self.hand.is_over() || self.hand.settle().is_ok();
        let receipts = self.receipts();
        let pot = self.hand.pot() + receipts.iter().map(|own| own.won).sum::<Chips>();
        let mut collected = 0;
        for (seat, (&amount, own)) in written.iter().zip(&receipts).enumerate() {
            let has_folded = self.hand.players()[seat].has_folded();
            let most = if is_settled || has_folded { own.won } else { pot };
            // Rooms differ in who gets the odd chip of a shared pot, and some divide it.
            let most_with_odd_chips = self.unit.exact(most + own.shared_pots);
            let with_uncalled_bet = self.unit.exact(most + own.returned);
            let least_with_uncalled_bet = with_uncalled_bet - with_uncalled_bet / TOTAL_PER_RAKE;
            collected += match amount.exact() {
                given if given <= most_with_odd_chips => given,
                given if (least_with_uncalled_bet..=with_uncalled_bet).contains(&given) => {
                    (given - self.unit.exact(own.returned)).max(0)
                }
                _ => return Err(self.explain_excess(seat, amount, most, pot)),
            };
        }
        if collected > self.unit.exact(pot) {
            return Err(format!("together they are more than the pot of {}", self.unit.text(pot)));
        }
        Ok(())
    }

    /// Explains that a seat is given more than the `most` that it can have won.
    fn explain_excess(&self, seat: Seat, amount: Amount, most: Chips, pot: Chips) -> String {
        let mistake = match most {
            _ if self.hand.players()[seat].has_folded() => "has folded".to_owned(),
            0 => "loses the showdown".to_owned(),
            _ if most == pot => format!("the pot is only {}", self.unit.text(pot)),
            _ => format!("wins only {} of the pot of {}", self.unit.text(most), self.unit.text(pot)),
        };
        format!("{} is given {amount}, but {mistake}", player_name(seat))
    }
}
