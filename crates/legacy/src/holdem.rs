//! The games that the two protocols can express. With equal stacks, their betting rules agree with Felt Arena's.

use felt_arena_engine::{Betting, Chips};
use felt_arena_referee::settings::{FormatSettings, GameSettings};

/// The ACPC's code has room for this many players.
pub(crate) const MAX_SEATS: usize = 10;

/// A `Holdem` is a game of no-limit or fixed-limit hold'em with two blinds, and equal stacks that are reset for every
/// hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Holdem {
    pub seats: usize,
    pub small_blind: Chips,
    pub big_blind: Chips,
    pub stack: Chips,
    /// A betting round of fixed-limit has at most this many bets. 0 means no-limit.
    pub cap: u32,
}

/// An `UnsupportedGame` says why a protocol cannot express a game.
#[derive(Debug)]
pub struct UnsupportedGame {
    /// This names what the protocol lacks, in words that follow "cannot express".
    pub what: String,
    /// The remedy is `None` if only another game will do.
    pub remedy: Option<&'static str>,
}

impl Holdem {
    /// Returns the game that these settings describe, if it is such a game.
    pub fn from_settings(game: &GameSettings, format: &FormatSettings) -> Result<Self, UnsupportedGame> {
        let GameSettings { seats, stack, cap, blinds: [small_blind, big_blind], .. } = *game;
        let (what, remedy) = match game.game().betting() {
            _ if !format.rules().has_independent_hands() => {
                ("stacks that carry over".into(), Some("use `format: ladder`"))
            }
            _ if game.game().family().name != "holdem" => (game.preset.clone(), None),
            Betting::PotLimit | Betting::HalfPot => (format!("{} betting", game.betting), None),
            _ if game.ante + game.big_blind_ante > 0 => ("antes".into(), Some("play with blinds alone")),
            _ if game.straddle > 0 => ("a straddle".into(), Some("remove `straddle`")),
            _ if seats > MAX_SEATS => (format!("more than {MAX_SEATS} seats"), Some("seat fewer")),
            _ if stack <= big_blind => ("a blind that is all-in".into(), Some("raise `stack`")),
            _ => return Ok(Self { seats, small_blind, big_blind, stack, cap }),
        };
        Err(UnsupportedGame { what, remedy })
    }

    /// Returns whether the two games are the same to a bot. In fixed-limit, chips that can never be bet make no
    /// difference.
    pub fn plays_like(&self, other: &Self) -> bool {
        let without_spare_chips = |game: &Self| match game.cap {
            0 => *game,
            cap => Self { stack: game.stack.min(6 * Chips::from(cap) * game.big_blind), ..*game },
        };
        without_spare_chips(self) == without_spare_chips(other)
    }
}
