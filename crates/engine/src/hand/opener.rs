//! Finds who opens a betting round.

use std::cmp::Reverse;

use super::Hand;
use crate::{Cards, Opener, Seat};

impl Hand {
    /// Says who acts first in a hand history's next round. The seat opens if the up-cards decide the opener, and one of
    /// its own is unknown. Otherwise the opener is found among the players whose up-cards are known.
    pub fn suggest_opener(&mut self, seat: Seat) {
        self.suggested_opener = Some(seat);
    }

    /// Returns the seat from which a round's turns go clockwise. That seat itself may be unable to bet.
    pub(super) fn first_seat(&self, opener: Opener) -> Seat {
        let up_cards = |seat: &Seat| self.players[*seat].hole.up_cards();
        let latest = |seat: &Seat, aces_low| {
            up_cards(seat).last().map(|card| (card.rank().height(aces_low), card.suit() as u8))
        };
        let is_unknown =
            |seat: &Seat| self.players.get(*seat).is_some_and(|player| player.has_unknown_up_card);
        let known = self.seats_in().filter(|seat| !is_unknown(seat));
        // Among equals the minimum is the first, which is the nearest to the button's left.
        let seat = match opener {
            Opener::Usual if self.round == 0 => Some(self.setup.opener()),
            Opener::Usual | Opener::LeftOfButton => None,
            _ if self.suggested_opener.as_ref().is_some_and(is_unknown) => self.suggested_opener,
            Opener::LowCard => known.min_by_key(|seat| latest(seat, false)),
            Opener::HighCard => known.max_by_key(|seat| latest(seat, true)),
            Opener::HighHand => known.min_by_key(|seat| Reverse(Showing::of(up_cards(seat), false))),
            Opener::LowHand => known.min_by_key(|seat| Showing::of(up_cards(seat), true)),
        };
        seat.unwrap_or(0)
    }

    pub(super) fn has_open_pair(&self) -> bool {
        self.seats_in().any(|seat| Showing::of(self.players[seat].hole.up_cards(), false).counts[0] > 1)
    }
}

/// A `Showing` orders equal numbers of up-cards as high hands, without straights and flushes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Showing {
    /// For each card, in the order in which they count, how many cards have its rank.
    counts: [u8; Cards::CAPACITY],
    heights: [u8; Cards::CAPACITY],
}

impl Showing {
    fn of(cards: Cards, aces_low: bool) -> Self {
        let mut groups = [(0, 0); Cards::CAPACITY];
        for (group, card) in groups.iter_mut().zip(cards.iter()) {
            let count = cards.iter().filter(|other| other.rank() == card.rank()).count();
            *group = (count as u8, card.rank().height(aces_low));
        }
        groups[..cards.len()].sort_unstable_by_key(|&group| Reverse(group));
        Self { counts: groups.map(|(count, _)| count), heights: groups.map(|(_, height)| height) }
    }
}
