//! Compares a hand's `finishing_stacks` with the stacks that its actions lead to.

use felt_arena_engine::{Chips, Event, Next, Seat};
use itertools::Itertools;

use super::{explain::player_name, parse::UNKNOWN_STACK, replay::HandChecker};

/// A rake is at most one part in this many of the pot. Rooms take far less, but some add a fixed drop.
const POT_PER_RAKE: Chips = 4;

/// `Rake` says whether the winners' `finishing_stacks` may be short by a rake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rake {
    Refused,
    Allowed,
}

impl HandChecker {
    /// Checks the stacks after the last action. An unknown stack is `None`.
    pub fn compare_stacks(&mut self, written: &[Option<Chips>], rake: Rake) -> Result<(), String> {
        if self.hand.next() == Next::Showdown {
            if self.awaits_a_show() && self.wrong_seats(written).is_empty() {
                // The record breaks off before the showdown, and its stacks say so.
                self.has_broken_off = true;
                return Ok(());
            }
            self.hand.settle().map_err(|error| format!("they cannot be checked, since {error}"))?;
        }
        let wrong_seats = self.wrong_seats(written);
        if wrong_seats.is_empty() {
            return Ok(());
        }
        let verb = if self.hand.is_over() { "ends with" } else { "has" };
        let difference = |&seat: &Seat| {
            let actual = self.unit.text(self.hand.players()[seat].stack());
            let written = written[seat].map_or("inf".into(), |stack| self.unit.text(stack));
            format!("{} {verb} {actual}, not {written}", player_name(seat))
        };
        let differences = wrong_seats.iter().map(difference).join("; ");
        if !self.hand.is_over() {
            let due = self.what_is_due();
            return Err(format!("the hand is not over: {due}. After the last action {differences}"));
        }
        match (self.possible_rake(written, &wrong_seats), rake) {
            (Some(_), Rake::Allowed) => Ok(()),
            (Some(missing), Rake::Refused) => Err(format!(
                "by the rules {differences}. The missing {} may be the rake; --allow-rake accepts that",
                self.unit.text(missing)
            )),
            (None, _) => Err(format!("by the rules {differences}")),
        }
    }

    /// Returns whether a pot is still contested, and one who contests it has neither shown nor mucked.
    fn awaits_a_show(&self) -> bool {
        let has_mucked = |seat| self.hand.events().contains(&Event::Muck { seat });
        let players = self.hand.players().iter().enumerate();
        let holders =
            players.filter(|&(seat, player)| !player.has_folded() && !has_mucked(seat)).collect_vec();
        holders.len() > 1 && holders.iter().any(|(_, player)| !player.has_shown())
    }

    fn wrong_seats(&self, written: &[Option<Chips>]) -> Vec<Seat> {
        let is_right = |seat: Seat| match written[seat] {
            Some(stack) => stack == self.hand.players()[seat].stack(),
            None => self.hand.setup().seats[seat].stack == UNKNOWN_STACK,
        };
        (0..written.len()).filter(|&seat| !is_right(seat)).collect()
    }

    /// Returns the chips that the stacks lack, if a rake would explain them: they come out of the pots alone.
    fn possible_rake(&self, written: &[Option<Chips>], wrong_seats: &[Seat]) -> Option<Chips> {
        let receipts = self.receipts();
        let shortfall = |&seat: &Seat| {
            let missing = self.hand.players()[seat].stack() - written[seat]?;
            (1..=receipts[seat].won).contains(&missing).then_some(missing)
        };
        let missing: Chips = wrong_seats.iter().map(shortfall).sum::<Option<_>>()?;
        let pot: Chips = receipts.iter().map(|own| own.won).sum();
        (missing * POT_PER_RAKE <= pot).then_some(missing)
    }
}
