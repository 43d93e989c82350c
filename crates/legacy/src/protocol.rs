//! Chooses between the two protocols.

use felt_arena_referee::settings::{FormatSettings, GameSettings, Protocol};

use crate::{Codec, LegacyGame, acpc::AcpcCodec, mit};

/// Returns a codec for one bot that plays this game. Only an MIT bot may have a twist.
pub fn new_codec(protocol: Protocol, twist: Option<mit::Twist>, game: LegacyGame) -> Box<dyn Codec> {
    match protocol {
        Protocol::Acpc => Box::new(AcpcCodec::new(game)),
        Protocol::Mit => Box::new(mit::MitCodec::new(twist)),
    }
}

/// Returns the game as this protocol's bots play it. If they cannot, the error is the cause and then the remedy.
pub fn game_for_protocol(
    protocol: Protocol,
    game: &GameSettings,
    format: &FormatSettings,
) -> Result<LegacyGame, (String, String)> {
    let (expressed, presets) = match protocol {
        Protocol::Acpc => {
            (LegacyGame::from_settings(game, format), "`acpc-nolimit`, `acpc-limit`, `kuhn` or `leduc`")
        }
        Protocol::Mit => (mit::game_of(game, format), "`mit`"),
    };
    expressed.map_err(|unsupported| {
        let remedy = unsupported.remedy.map_or_else(|| format!("set the game to {presets}"), str::to_owned);
        (format!("the {} protocol cannot express {}", protocol.name(), unsupported.what), remedy)
    })
}
