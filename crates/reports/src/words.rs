//! The phrases that reports share.

use felt_arena_engine::{Card, Game};
use felt_arena_referee::settings::GameSettings;
use felt_arena_text::grouped;
use itertools::Itertools;

/// "+1,200", "0", "-50".
pub(super) fn signed(chips: impl Into<i128>) -> String {
    let chips = chips.into();
    format!("{}{}", if chips > 0 { "+" } else { "" }, grouped(chips))
}

/// "As Kd".
pub(super) fn spaced(cards: &[Card]) -> String {
    cards.iter().join(" ")
}

/// "Pre-flop", "Flop"; "Before the draw", "Draw 1".
pub fn street_name(game: &Game, round: u8) -> String {
    match (game.family().has_draws(), round) {
        (true, 0) => "Before the draw".to_owned(),
        (true, _) => format!("Draw {round}"),
        (false, _) => ["Pre-flop", "Flop", "Turn", "River"][usize::from(round.min(3))].to_owned(),
    }
}

/// The name of a win rate: "bb/100", or "antes/100" in a game without blinds.
pub fn rate_name(game: &GameSettings) -> &'static str {
    if game.blinds[1] > 0 { "bb/100" } else { "antes/100" }
}

/// "holdem: no-limit, 2 seats, blinds 50/100, stacks 10,000".
pub fn game_line(game: &GameSettings) -> String {
    let [small, big] = game.blinds;
    let parts = [
        Some(game.betting.clone()),
        (game.cap > 0).then(|| format!("cap {}", game.cap)),
        (!game.draws.is_empty()).then(|| format!("draws {}", game.draws.iter().join("-"))),
        Some(format!("{} seats", game.seats)),
        (big > 0).then(|| format!("blinds {}/{}", grouped(small), grouped(big))),
        (game.straddle > 0).then(|| format!("straddle {}", grouped(game.straddle))),
        (game.ante > 0).then(|| format!("ante {}", grouped(game.ante))),
        (game.big_blind_ante > 0).then(|| format!("big-blind ante {}", grouped(game.big_blind_ante))),
        Some(format!("stacks {}", grouped(game.stack))),
        game.quads_scoop.then(|| "quads scoop".to_owned()),
        game.muck.then(|| "losers muck".to_owned()),
    ];
    format!("{}: {}", game.preset, parts.into_iter().flatten().join(", "))
}
