//! The players round a table whose lineup changes: where the button goes, and who is dealt in.

/// Whether a player is to be dealt in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DealInStatus {
    In,
    /// The player is a newcomer who waits for the big blind.
    Waits,
    /// The player is a newcomer who would pay the fee to be dealt in at once.
    Pays,
    Out,
}

/// A table's players, clockwise from the left of the last button. That stays true whoever leaves.
#[derive(Clone, Debug, Default)]
pub(super) struct SeatOrder(pub Vec<u32>);

impl SeatOrder {
    pub fn remove(&mut self, player: u32) {
        self.0.retain(|&other| other != player);
    }

    /// Moves the button, and returns the next hand's players from its left, if there are two. `had_big_blind`
    /// says of each player whether they had it in their last hand, and is kept up to date.
    pub fn next_hand(
        &mut self,
        status: impl Fn(u32) -> DealInStatus,
        had_big_blind: &mut [bool],
    ) -> Option<Vec<u32>> {
        // Where nobody is in yet, nobody is a newcomer.
        let is_fresh = !self.0.iter().any(|&player| status(player) == DealInStatus::In);
        let is_in =
            |player| status(player) == DealInStatus::In || (is_fresh && status(player) != DealInStatus::Out);
        let first = self.0.iter().position(|&player| is_in(player))?;
        let mut others = self.0[first + 1..]
            .iter()
            .chain(&self.0[..first])
            .copied()
            .filter(|&player| status(player) != DealInStatus::Out);

        // From the button on. Nobody enters on it or in the small blind, and the big blind costs no fee.
        let mut dealt = vec![self.0[first]];
        if others.clone().any(is_in) {
            dealt.extend(others.find(|&player| is_in(player)));
            dealt.extend(others.next());
            dealt.extend(others.filter(|&player| is_in(player) || status(player) == DealInStatus::Pays));
        } else {
            dealt.push(others.next()?);
        }
        if let [button, big_blind] = dealt[..]
            && is_in(big_blind)
            && had_big_blind[big_blind as usize]
            && !had_big_blind[button as usize]
        {
            dealt.reverse();
        }

        let button = self.0.iter().position(|&player| player == dealt[0])?;
        self.0.rotate_left(button + 1);
        dealt.rotate_left(1);
        for (seat, &player) in dealt.iter().enumerate() {
            had_big_blind[player as usize] = seat == big_blind_seat(dealt.len());
        }
        Some(dealt)
    }
}

pub(super) fn big_blind_seat(seats: usize) -> usize {
    usize::from(seats > 2)
}
