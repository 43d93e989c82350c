//! Sets of seats.

use crate::Seat;

/// The most seats at a table of any game. One deck has hole cards for that many players of hold'em, and a board.
pub const MAX_SEATS: usize = 23;

/// A `SeatSet` is a set of the seats of one hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SeatSet(u32);

impl SeatSet {
    /// Returns the seats clockwise from the button's left.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        let rest = std::iter::successors(Some(self.0), |&bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as Seat)
    }

    /// Returns the seats of this set for which `keep` is true.
    #[must_use]
    pub fn filter(self, keep: impl Fn(Seat) -> bool) -> Self {
        Self::of(self.iter().filter(|&seat| keep(seat)))
    }

    pub fn contains(self, seat: Seat) -> bool {
        seat < MAX_SEATS && self.0 >> seat & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns the set as a mask, in which bit `n` stands for seat `n`.
    pub fn bits(self) -> u32 {
        self.0
    }

    pub(crate) fn of(seats: impl IntoIterator<Item = Seat>) -> Self {
        seats.into_iter().fold(Self::default(), Self::with)
    }

    pub(crate) fn with(self, seat: Seat) -> Self {
        Self(self.0 | 1 << seat)
    }
}
