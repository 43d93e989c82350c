//! The stacks and forced bets with which a hand starts.

use super::Game;
use crate::{Chips, Seat};

/// The largest stack or forced bet. A full table of them still fits a 64-bit integer many times over.
pub const MAX_CHIPS: Chips = 1_000_000_000_000_000;

/// `Stakes` are the forced bets of a table. A bet that the table does not have is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stakes {
    pub small_blind: Chips,
    pub big_blind: Chips,
    /// A live third blind. It is not posted heads-up.
    pub straddle: Chips,
    /// The ante that every player pays.
    pub ante: Chips,
    /// The ante that the big blind pays for the whole table.
    pub big_blind_ante: Chips,
}

impl Stakes {
    /// Returns the big blind, or the ante in a game without blinds. It is the smallest bet, and the unit of a win
    /// rate.
    pub fn unit(&self) -> Chips {
        if self.big_blind > 0 { self.big_blind } else { self.ante }
    }
}

/// A `SeatSetup` holds one seat's stack and the bets that it must post. A short stack posts what it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SeatSetup {
    pub stack: Chips,
    pub ante: Chips,
    /// A blind or a straddle. In a game with a bring-in, it is what the seat posts if it has to open.
    pub blind: Chips,
    /// A blind that is posted out of position. It is live, but does not affect who acts first.
    pub posted: Chips,
    /// Dead money in the main pot, paid last: a newcomer's fee, or a big-blind ante beside ordinary antes.
    pub fee: Chips,
}

/// A `Setup` holds the stacks, forced bets and bet sizes of one hand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub seats: Vec<SeatSetup>,
    /// The smallest bet. In fixed-limit, the small bet.
    pub min_bet: Chips,
    /// In fixed-limit, the bet of the later rounds.
    pub big_bet: Chips,
    /// Whether antes are dead money in the main pot, rather than layered into side pots like bets.
    pub dead_antes: bool,
}

/// A `SetupError` says why a hand cannot be dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    #[error("{family} is for 2 to {most} players, not {seats}")]
    Seats { family: &'static str, most: usize, seats: usize },
    #[error("every player needs a stack of 1 to {MAX_CHIPS} chips")]
    Stack { seat: Seat },
    #[error("a forced bet must be 0 to {MAX_CHIPS} chips")]
    ForcedBet { seat: Seat },
    #[error("the smallest bet must be 1 to {MAX_CHIPS} chips")]
    BetSize,
}

impl Setup {
    /// Sets up a hand at these stakes. The stacks run clockwise from the button's left.
    pub fn new(stakes: &Stakes, stacks: impl IntoIterator<Item = Chips>) -> Self {
        let seat = |stack| SeatSetup { stack, ante: stakes.ante, ..SeatSetup::default() };
        let mut seats: Vec<SeatSetup> = stacks.into_iter().map(seat).collect();
        let blinds =
            [(stakes.small_blind, 0), (stakes.big_blind, stakes.big_blind_ante), (stakes.straddle, 0)];
        for (seat, (blind, ante)) in Self::posting_order(seats.len()).zip(blinds) {
            seats[seat].blind = blind;
            // Beside ordinary antes, which stay layered, a big-blind ante is paid like a fee: dead, and last.
            if stakes.ante > 0 {
                seats[seat].fee = ante;
            } else {
                seats[seat].ante = ante;
            }
        }
        Self {
            seats,
            min_bet: stakes.unit(),
            big_bet: stakes.unit().saturating_mul(2),
            dead_antes: stakes.big_blind_ante > 0 && stakes.ante == 0,
        }
    }

    /// Returns the seats, starting with the small blind. Heads-up, that is the button.
    pub fn posting_order(seats: usize) -> impl Iterator<Item = Seat> {
        (0..seats).map(move |place| if seats == 2 { 1 - place } else { place })
    }

    /// Returns whether the hand has a big blind, so that its seats are named for the blinds.
    pub fn has_blinds(&self) -> bool {
        // A bring-in is noted for every seat, and is less than a bet.
        let is_bring_in =
            self.seats.iter().all(|seat| seat.blind == self.seats[0].blind && seat.blind < self.min_bet);
        !is_bring_in && self.seats.iter().rev().skip(1).any(|seat| seat.blind > 0)
    }

    /// Returns who opens the first round: the seat after the largest blind, or left of the button without blinds.
    pub(crate) fn opener(&self) -> Seat {
        let blinds = Self::posting_order(self.seats.len()).filter(|&seat| self.seats[seat].blind > 0);
        blinds.max_by_key(|&seat| self.seats[seat].blind).map_or(0, |seat| (seat + 1) % self.seats.len())
    }

    pub(crate) fn check(&self, game: &Game) -> Result<(), SetupError> {
        let most = game.max_seats();
        let seats = self.seats.len();
        if !(2..=most).contains(&seats) {
            return Err(SetupError::Seats { family: game.family().name, most, seats });
        }
        for (seat, setup) in self.seats.iter().enumerate() {
            if !(1..=MAX_CHIPS).contains(&setup.stack) {
                return Err(SetupError::Stack { seat });
            }
            if [setup.ante, setup.blind, setup.posted, setup.fee]
                .iter()
                .any(|bet| !(0..=MAX_CHIPS).contains(bet))
            {
                return Err(SetupError::ForcedBet { seat });
            }
        }
        if [self.min_bet, self.big_bet].iter().any(|bet| !(1..=MAX_CHIPS).contains(bet)) {
            return Err(SetupError::BetSize);
        }
        Ok(())
    }
}
