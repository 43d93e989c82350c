//! PHH's codes for games.

use felt_arena_engine::{Betting, Game};

/// The code of every game that has none of its own. `_game` then names the family.
pub const CUSTOM: &str = "custom";

/// A `Variant` is a standard code for a game that the engine plays.
pub struct Variant {
    pub code: &'static str,
    pub family: &'static str,
    pub draws: &'static [u8],
    pub betting: Betting,
}

const LIMIT: Betting = Betting::FixedLimit { cap: None };

/// The standard codes for the games that the engine plays.
pub static VARIANTS: [Variant; 6] = [
    Variant { code: "NT", family: "holdem", draws: &[], betting: Betting::NoLimit },
    Variant { code: "FT", family: "holdem", draws: &[], betting: LIMIT },
    Variant { code: "PO", family: "omaha", draws: &[], betting: Betting::PotLimit },
    Variant { code: "FB", family: "badugi", draws: &[4, 4, 4], betting: LIMIT },
    Variant { code: "N2L1D", family: "deuce-to-seven", draws: &[5], betting: Betting::NoLimit },
    Variant { code: "F2L3D", family: "deuce-to-seven", draws: &[5, 5, 5], betting: LIMIT },
];

/// The standard codes for games that the engine does not play, each with the name of its game.
pub static UNSUPPORTED: [(&str, &str); 5] = [
    ("NS", "no-limit short-deck hold'em"),
    ("FO/8", "fixed-limit Omaha hi-lo"),
    ("F7S", "seven-card stud"),
    ("F7S/8", "seven-card stud hi-lo"),
    ("FR", "razz (stud low)"),
];

impl Variant {
    /// Returns the variant that fits a game. A game with a board may go by a code with looser limits, as pot-limit
    /// hold'em goes by `NT`, because its bets are legal there too.
    pub fn of(game: &Game) -> Option<&'static Self> {
        let fits = |code: Betting| match (game.betting(), code) {
            (Betting::HalfPot, Betting::PotLimit)
            | (Betting::HalfPot | Betting::PotLimit, Betting::NoLimit) => !game.family().has_draws(),
            (own, code) => own.name() == code.name(),
        };
        VARIANTS.iter().find(|variant| {
            variant.family == game.family().name
                && fits(variant.betting)
                && game.draws().eq(variant.draws.iter().copied())
        })
    }
}
