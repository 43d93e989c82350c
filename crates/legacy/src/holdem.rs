//! The games that the old protocols can express. In these, with equal stacks, their betting rules are the house's.

use felt_arena_engine::{Betting, Chips};
use felt_arena_referee::settings::{FormatSettings, GameSettings};

pub const MAX_SEATS: usize = 10;

/// No-limit or fixed-limit hold'em with two blinds, and equal stacks that are reset for every hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holdem {
    pub seats: usize,
    pub small_blind: Chips,
    pub big_blind: Chips,
    pub stack: Chips,
    /// The most bets in a round of fixed-limit. 0 is no-limit.
    pub cap: u32,
}

/// Why a game is none of them.
#[derive(Debug)]
pub struct Misfit {
    /// It follows "cannot express".
    pub what: String,
    /// `None` if it takes another game.
    pub remedy: Option<&'static str>,
}

impl Holdem {
    pub fn of(game: &GameSettings, format: &FormatSettings) -> Result<Self, Misfit> {
        let (GameSettings { seats, stack, cap, .. }, [small_blind, big_blind]) = (game, game.blinds);
        let (what, remedy) = match game.game().betting() {
            _ if !format.rules().has_independent_hands() => {
                ("stacks that carry over".into(), Some("use `format: ladder`"))
            }
            _ if game.game().family().name != "holdem" => (game.preset.clone(), None),
            Betting::PotLimit | Betting::HalfPot => (format!("{} betting", game.betting), None),
            _ if game.ante + game.big_blind_ante > 0 => ("antes".into(), Some("play with blinds alone")),
            _ if game.straddle > 0 => ("a straddle".into(), Some("remove `straddle`")),
            _ if *seats > MAX_SEATS => (format!("more than {MAX_SEATS} seats"), Some("seat fewer")),
            _ if *stack <= big_blind => ("a blind that is all-in".into(), Some("raise `stack`")),
            _ => return Ok(Self { seats: *seats, small_blind, big_blind, stack: *stack, cap: *cap }),
        };
        Err(Misfit { what, remedy })
    }

    /// Whether a bot could tell the two apart. In fixed-limit, chips that can never be bet make no difference.
    pub fn plays_like(&self, other: &Self) -> bool {
        let in_play = |game: &Self| match game.cap {
            0 => *game,
            cap => Self { stack: game.stack.min(6 * Chips::from(cap) * game.big_blind), ..*game },
        };
        in_play(self) == in_play(other)
    }
}
