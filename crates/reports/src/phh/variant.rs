//! PHH's codes for games.

use std::sync::LazyLock;

use felt_arena_engine::{Betting, Game, Preset};

/// The code of every game that has none of its own. `_game` then names the family, or `_rules` has a game file.
pub const CUSTOM: &str = "custom";

/// A `Variant` is a standard code, with its game. A fixed-limit one has no cap.
pub struct Variant {
    pub code: &'static str,
    pub game: Game,
}

/// These are all the standard codes.
pub static VARIANTS: LazyLock<[Variant; 11]> = LazyLock::new(|| {
    const LIMIT: Betting = Betting::FixedLimit { cap: None };
    let game = |preset, betting| Preset::named(preset).expect("it is a preset").game().with_betting(betting);
    let single_draw = game("deuce-to-seven", Betting::NoLimit).with_draws(&[5]).expect("it is a draw game");
    [
        ("NT", game("holdem", Betting::NoLimit)),
        ("FT", game("holdem", LIMIT)),
        ("PO", game("omaha", Betting::PotLimit)),
        ("FB", game("badugi", LIMIT)),
        ("N2L1D", single_draw),
        ("F2L3D", game("deuce-to-seven", LIMIT)),
        ("NS", game("short-deck", Betting::NoLimit)),
        ("FO/8", game("omaha-hilo", LIMIT)),
        ("F7S", game("stud", LIMIT)),
        ("F7S/8", game("stud-hilo", LIMIT)),
        ("FR", game("razz", LIMIT)),
    ]
    .map(|(code, game)| Variant { code, game })
});

impl Variant {
    /// Returns the variant that fits a game. A game with a board may go by a code with looser limits, as pot-limit
    /// hold'em goes by `NT`, because its bets are legal there too.
    pub fn of(game: &Game) -> Option<&'static Self> {
        let fits = |code: Betting| match (game.betting(), code) {
            (Betting::HalfPot, Betting::PotLimit)
            | (Betting::HalfPot | Betting::PotLimit, Betting::NoLimit) => game.is_board_only(),
            (own, code) => own.name() == code.name(),
        };
        VARIANTS.iter().find(|Variant { game: standard, .. }| {
            fits(standard.betting())
                && standard.steps() == game.steps()
                && standard.showdown() == game.showdown()
                && standard.deck() == game.deck()
                && standard.max_seats() >= game.max_seats()
        })
    }
}
