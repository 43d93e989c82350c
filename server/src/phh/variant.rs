//! PHH's codes for games.

use felt_arena_engine::{Betting, Game};

/// The code of every game that has none of its own. `_game` then names the family.
pub const CUSTOM: &str = "custom";

/// A standard code for a game that the engine plays.
pub struct Variant {
    pub code: &'static str,
    pub family: &'static str,
    pub draws: &'static [u8],
    pub betting: Betting,
}

const LIMIT: Betting = Betting::FixedLimit { cap: None };

pub static VARIANTS: [Variant; 5] = [
    Variant { code: "NT", family: "holdem", draws: &[], betting: Betting::NoLimit },
    Variant { code: "FT", family: "holdem", draws: &[], betting: LIMIT },
    Variant { code: "FB", family: "badugi", draws: &[4, 4, 4], betting: LIMIT },
    Variant { code: "N2L1D", family: "deuce-to-seven", draws: &[5], betting: Betting::NoLimit },
    Variant { code: "F2L3D", family: "deuce-to-seven", draws: &[5, 5, 5], betting: LIMIT },
];

/// The standard codes for games that it does not play.
pub static UNSUPPORTED: [(&str, &str); 6] = [
    ("NS", "no-limit short-deck hold'em"),
    ("PO", "pot-limit Omaha"),
    ("FO/8", "fixed-limit Omaha hi-lo"),
    ("F7S", "seven-card stud"),
    ("F7S/8", "seven-card stud hi-lo"),
    ("FR", "razz (stud low)"),
];

impl Variant {
    /// The code that fits a game. Pot-limit and half-pot hold'em go as `NT`: their bets are legal there too.
    pub fn of(game: &Game) -> Option<&'static Self> {
        let betting = match game.betting() {
            Betting::FixedLimit { .. } => LIMIT,
            _ if !game.family().has_draws() => Betting::NoLimit,
            betting => betting,
        };
        VARIANTS.iter().find(|variant| {
            (variant.family, variant.betting) == (game.family().name, betting)
                && game.draws().eq(variant.draws.iter().copied())
        })
    }
}
