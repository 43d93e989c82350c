//! The protocols of other arenas, and the games that each can express.

use felt_arena_engine::Chips;
use felt_arena_referee::settings::{FormatSettings, GameSettings, Protocol};
use felt_arena_text::grouped;

use crate::holdem::{Holdem, Misfit};

/// These are compiled into every MIT bot. The stack was 200 in some years.
pub const MIT_HANDS: u64 = 1000;
const MIT_STACKS: [Chips; 2] = [400, 200];
const MIT_BLINDS: [Chips; 2] = [1, 2];

/// The game in this protocol's terms, or else a cause and a remedy.
pub fn express(
    protocol: Protocol,
    game: &GameSettings,
    format: &FormatSettings,
) -> Result<Holdem, (String, String)> {
    let (holdem, presets) = match protocol {
        Protocol::Acpc => (Holdem::of(game, format), "`acpc-nolimit` or `acpc-limit`"),
        Protocol::Mit => (Holdem::of(game, format).and_then(for_mit), "`mit`"),
    };
    holdem.map_err(|misfit| {
        let remedy = misfit.remedy.map_or_else(|| format!("set the game to {presets}"), str::to_owned);
        (format!("the {} protocol cannot express {}", protocol.name(), misfit.what), remedy)
    })
}

fn for_mit(game: Holdem) -> Result<Holdem, Misfit> {
    let (what, remedy) = match game {
        Holdem { seats: 3.., .. } => ("more than two seats".to_owned(), Some("play heads-up")),
        Holdem { cap: 1.., .. } => ("fixed-limit betting".to_owned(), None),
        _ if [game.small_blind, game.big_blind] != MIT_BLINDS => {
            (format!("blinds of {}/{}", grouped(game.small_blind), grouped(game.big_blind)), None)
        }
        _ if !MIT_STACKS.contains(&game.stack) => (format!("stacks of {}", grouped(game.stack)), None),
        _ => return Ok(game),
    };
    Err(Misfit { what, remedy })
}
