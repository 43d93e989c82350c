//! The games that the two protocols can express. With equal stacks, their betting rules agree with Felt Arena's.

use felt_arena_engine::{Betting, Chips};
use felt_arena_referee::settings::{FormatSettings, GameSettings};

use crate::Variant;

/// The ACPC's code has room for this many players.
pub(crate) const MAX_SEATS: usize = 10;

/// A `LegacyGame` is hold'em with two blinds, or Kuhn or Leduc with antes. It is no-limit or fixed-limit, and has equal
/// stacks that are reset for every hand. An amount that the game does not have is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LegacyGame {
    pub variant: Variant,
    pub seats: usize,
    pub small_blind: Chips,
    pub big_blind: Chips,
    pub ante: Chips,
    /// This is the bet of the first round of fixed-limit Kuhn or Leduc. The bets of hold'em follow from its big blind.
    pub small_bet: Chips,
    /// This is the bet of the second round of fixed-limit Leduc.
    pub big_bet: Chips,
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

impl LegacyGame {
    /// Returns a game of hold'em with this small blind and big blind.
    pub const fn holdem(seats: usize, [small_blind, big_blind]: [Chips; 2], stack: Chips, cap: u32) -> Self {
        let variant = Variant::Holdem;
        Self { variant, seats, small_blind, big_blind, ante: 0, small_bet: 0, big_bet: 0, stack, cap }
    }

    /// Returns the game that these settings describe, if it is such a game.
    pub fn from_settings(game: &GameSettings, format: &FormatSettings) -> Result<Self, UnsupportedGame> {
        let refuse = |what: &str, remedy| Err(UnsupportedGame { what: what.to_owned(), remedy });
        if !format.rules().has_independent_hands() {
            return refuse("stacks that carry over", Some("use `format: ladder`"));
        }
        let games = game.games();
        let [staked] = games.staked_games() else { return refuse("a mix of games", None) };
        let Some(variant) = Variant::of(&staked.game) else { return refuse(&game.preset, None) };

        let GameSettings { seats, stack, cap, ante, blinds: [small_blind, big_blind], .. } = *game;
        let [small_bet, big_bet] = match variant {
            Variant::Kuhn if cap > 0 => [staked.min_bet(), 0],
            Variant::Leduc if cap > 0 => [staked.min_bet(), staked.big_bet()],
            Variant::Holdem | Variant::Kuhn | Variant::Leduc => [0, 0],
        };
        let is_holdem = variant == Variant::Holdem;
        match staked.game.betting() {
            Betting::PotLimit | Betting::HalfPot => refuse(&format!("{} betting", game.betting), None),
            _ if is_holdem && ante + game.big_blind_ante > 0 => {
                refuse("antes in hold'em", Some("play with blinds alone"))
            }
            _ if !is_holdem && big_blind + game.button_blind > 0 => {
                refuse(&format!("blinds in {}", variant.title()), Some("play with antes alone"))
            }
            _ if game.straddle > 0 => refuse("a straddle", Some("remove `straddle`")),
            _ if is_holdem && [staked.min_bet(), staked.big_bet()] != [big_blind, 2 * big_blind] => {
                refuse("bets that do not follow from the big blind", Some("remove `small_bet` and `big_bet`"))
            }
            Betting::NoLimit if !is_holdem && staked.min_bet() != ante => {
                refuse("no-limit with a smallest bet above the ante", Some("set `small_bet` to the ante"))
            }
            _ if seats > MAX_SEATS => refuse(&format!("more than {MAX_SEATS} seats"), Some("seat fewer")),
            _ if stack <= big_blind => refuse("a blind that is all-in", Some("raise `stack`")),
            _ if stack <= ante => refuse("an ante that is all-in", Some("raise `stack`")),
            Betting::NoLimit | Betting::FixedLimit { .. } => {
                Ok(Self { variant, seats, small_blind, big_blind, ante, small_bet, big_bet, stack, cap })
            }
        }
    }

    /// Returns the size of a bet in each round of fixed-limit.
    pub(crate) fn bets(&self) -> Vec<Chips> {
        match self.variant {
            Variant::Holdem => [1, 1, 2, 2].map(|blinds| blinds * self.big_blind).to_vec(),
            Variant::Kuhn => vec![self.small_bet],
            Variant::Leduc => vec![self.small_bet, self.big_bet],
        }
    }

    /// Returns the most that a player can put into the pot, however large the stack. No-limit has no such amount.
    pub fn max_paid(&self) -> Option<Chips> {
        (self.cap > 0).then(|| self.ante + Chips::from(self.cap) * self.bets().iter().sum::<Chips>())
    }

    /// Returns whether the two games are the same to a bot. In fixed-limit, chips that can never be bet make no
    /// difference.
    pub fn plays_like(&self, other: &Self) -> bool {
        let without_spare_chips =
            |game: &Self| Self { stack: game.stack.min(game.max_paid().unwrap_or(game.stack)), ..*game };
        without_spare_chips(self) == without_spare_chips(other)
    }
}
