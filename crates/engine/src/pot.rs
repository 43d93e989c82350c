//! Cuts the chips of a hand into a main pot and side pots.

use crate::{Chips, Seat, SeatSet};

/// A `Pot` is the main pot or one side pot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pot {
    pub chips: Chips,
    /// The seats that have not folded and have paid enough to win this pot.
    pub claimants: SeatSet,
}

/// Returns the pots, the main pot first. They are cut at the totals of the `claimants`, who are the players still
/// in. `staked` gives the total of each of the `seats`, and the `dead` money goes to the main pot.
pub(crate) fn cut_pots(
    seats: usize,
    staked: impl Fn(Seat) -> Chips,
    mut dead: Chips,
    mut claimants: SeatSet,
) -> impl Iterator<Item = Pot> {
    let mut floor = 0;
    let pots = std::iter::from_fn(move || {
        let level = claimants.iter().map(&staked).min()?;
        let deeper = claimants.filter(|seat| staked(seat) > level);
        // What folded players put in above every total still in belongs to the last pot.
        let ceiling = if deeper.is_empty() { Chips::MAX } else { level };
        let layer: Chips = (0..seats).map(|seat| staked(seat).clamp(floor, ceiling) - floor).sum();
        let pot = Pot { chips: layer + std::mem::take(&mut dead), claimants };
        claimants = deeper;
        floor = level;
        Some(pot)
    });
    pots.filter(|pot| pot.chips > 0)
}
