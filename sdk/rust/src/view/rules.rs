//! The rules of a match's game.

use felt_arena_engine::Family;
use felt_arena_proto::v1;

use crate::{Chips, Scoop, Showdown};

/// `Rules` describe the game and the stakes. A forced bet that the game lacks is 0. In a tournament the stakes are
/// those of the first level.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    rules: v1::Rules,
    draws: Vec<usize>,
    showdown: Option<Showdown>,
}

/// `Betting` is a betting structure, which limits how much may be bet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Betting {
    /// Up to the whole stack.
    NoLimit,
    /// Up to the pot after calling.
    PotLimit,
    /// Up to half of the pot after calling.
    HalfPot,
    /// Bets of a fixed size.
    FixedLimit,
    /// A structure that is newer than this SDK.
    Unknown,
}

impl Rules {
    pub(crate) fn new(rules: v1::Rules) -> Self {
        let mut showdown = Family::named(&rules.family).map(|family| family.showdown);
        if let Some(Showdown::Declared { scoop, .. }) = &mut showdown
            && rules.quads_scoop
        {
            *scoop = Some(Scoop::Quads);
        }
        Self { draws: rules.draws.iter().map(|&cards| cards as usize).collect(), showdown, rules }
    }

    pub(crate) fn to_message(&self) -> v1::Rules {
        self.rules.clone()
    }

    /// Returns the game, as in `arena.yaml`: `holdem-limit`, `kkamkkami-2`.
    pub fn game(&self) -> &str {
        &self.rules.game
    }

    /// Returns the family, which fixes the cards dealt and how hands rank: `holdem`, `kkamkkami`.
    pub fn family(&self) -> &str {
        &self.rules.family
    }

    /// Returns the rankings that decide a pot. It is `None` for a family that is newer than this SDK.
    pub fn showdown(&self) -> Option<Showdown> {
        self.showdown
    }

    /// Returns how much may be bet.
    pub fn betting(&self) -> Betting {
        match self.rules.betting() {
            v1::Betting::NoLimit => Betting::NoLimit,
            v1::Betting::PotLimit => Betting::PotLimit,
            v1::Betting::HalfPot => Betting::HalfPot,
            v1::Betting::FixedLimit => Betting::FixedLimit,
            v1::Betting::Unspecified => Betting::Unknown,
        }
    }

    /// Returns the seats at a table. In ring games and tournaments some may be empty: see
    /// [`Turn::seats`](crate::Turn::seats).
    pub fn seats(&self) -> usize {
        self.rules.seats as usize
    }

    /// Returns the chips with which each player starts each hand of a ladder, or a tournament. In a ring game, the
    /// bot's usual buy-in.
    pub fn stack(&self) -> Chips {
        self.rules.stack
    }

    /// Returns the small blind.
    pub fn small_blind(&self) -> Chips {
        self.rules.small_blind
    }

    /// Returns the big blind.
    pub fn big_blind(&self) -> Chips {
        self.rules.big_blind
    }

    /// Returns the straddle, which is a live third blind.
    pub fn straddle(&self) -> Chips {
        self.rules.straddle
    }

    /// Returns what every player pays before each hand.
    pub fn ante(&self) -> Chips {
        self.rules.ante
    }

    /// Returns what the big blind pays for the whole table.
    pub fn big_blind_ante(&self) -> Chips {
        self.rules.big_blind_ante
    }

    /// Returns the smallest bet. In fixed-limit it is doubled in the second half of the rounds.
    pub fn min_bet(&self) -> Chips {
        self.rules.min_bet
    }

    /// Returns the most bets in a round of fixed-limit, or 0 in other games.
    pub fn cap(&self) -> usize {
        self.rules.cap as usize
    }

    /// Returns the most cards that may be thrown in each draw.
    pub fn draws(&self) -> &[usize] {
        &self.draws
    }

    /// Returns whether a hand that cannot win stays hidden at showdown.
    pub fn muck(&self) -> bool {
        self.rules.muck
    }

    /// Returns whether four of a kind or better gives the whole pot to the best high hand.
    pub fn quads_scoop(&self) -> bool {
        self.rules.quads_scoop
    }
}
