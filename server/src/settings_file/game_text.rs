//! Writes a game back as the keys that a settings file would have.

use felt_arena_engine::Preset;
use felt_arena_referee::settings::GameSettings;
use itertools::Itertools;

/// Returns the entries of `game` in which it differs from its preset, or `None` if it comes from a user's own file.
pub fn game_changes(game: &GameSettings) -> Option<Vec<String>> {
    let entries = |game: &GameSettings| {
        [
            format!("stack: {}", game.stack),
            format!("blinds: [{}]", game.blinds.iter().join(",")),
            format!("straddle: {}", game.straddle),
            format!("ante: {}", game.ante),
            format!("big_blind_ante: {}", game.big_blind_ante),
            format!("betting: {:?}", game.betting),
            format!("cap: {}", game.cap),
            format!("draws: [{}]", game.draws.iter().join(",")),
            format!("quads_scoop: {}", game.quads_scoop),
            format!("muck: {}", game.muck),
            format!("open_pair_doubles: {}", game.open_pair_doubles),
        ]
    };
    if game.each_game().iter().any(|own| own.rules.is_some()) {
        return None;
    }
    let mut preset = GameSettings::new(Preset::named(&game.preset)?, game.seats);
    // A game without a cap has other betting, which already says so.
    preset.cap = if game.cap == 0 { 0 } else { preset.cap };
    let unchanged = entries(&preset);
    let changes = entries(game).into_iter().filter(|entry| !unchanged.contains(entry));
    Some(changes.chain(dependent_amounts(game, &preset)).unique().collect())
}

/// Returns the entries of the amounts that follow the others unless they are given. If any amount is changed, these
/// are needed even where they equal the preset's.
fn dependent_amounts(game: &GameSettings, preset: &GameSettings) -> Vec<String> {
    if game.stakes() == preset.stakes() && game.sizes() == preset.sizes() {
        return Vec::new();
    }
    let amounts = [
        ("ante", game.ante, preset.ante),
        ("button_blind", game.button_blind, preset.button_blind),
        ("bring_in", game.bring_in, preset.bring_in),
        ("small_bet", game.small_bet, preset.small_bet),
        ("big_bet", game.big_bet, preset.big_bet),
    ];
    let in_use = amounts.into_iter().filter(|&(_, own, usual)| own > 0 || usual > 0);
    in_use.map(|(key, own, _)| format!("{key}: {own}")).collect()
}
