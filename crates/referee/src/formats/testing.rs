//! For the formats' tests: random games, and hands played with no bots.

use felt_arena_engine::{Action, Dealer, Declaration, Legal, Preset};
use rand::{RngExt, rngs::ChaCha8Rng};

use crate::{
    play::PlannedHand,
    settings::{BotSettings, GameSettings, Settings},
};

/// Games with blinds and with antes, each with the most seats that the tests give it.
const GAMES: [(&str, usize); 6] = [
    ("holdem", 9),
    ("holdem", 9),
    ("holdem", 3),
    ("holdem-limit", 9),
    ("kkamkkami-1", 6),
    ("badugi-hilo", 8),
];

/// Returns a preset, and seats for it.
pub fn any_game(rng: &mut ChaCha8Rng) -> (&'static str, usize) {
    let (preset, most) = GAMES[rng.random_range(0..GAMES.len())];
    (preset, rng.random_range(2..=most))
}

pub fn game(preset: &str, seats: usize) -> GameSettings {
    GameSettings::new(Preset::named(preset).unwrap(), seats)
}

pub fn bots(count: usize) -> Vec<BotSettings> {
    vec![BotSettings::builtin("call"); count]
}

/// With the chance `boldness` a player bets the most, or else calls. At 0 everyone checks or folds.
pub fn play(settings: &Settings, deal: &PlannedHand, boldness: f64, rng: &mut ChaCha8Rng) -> Dealer {
    let mut dealer =
        Dealer::new(settings.game.only_game().unwrap(), deal.setup.clone(), deal.seed.deck(deal.deal))
            .unwrap();
    loop {
        let Some((seat, legal)) = dealer.hand().turns().next() else { return dealer };
        let action = match legal {
            Legal::Bet { raise, .. } if rng.random_bool(boldness) => {
                raise.map_or(Action::CheckOrCall, |range| Action::RaiseTo(range.max))
            }
            Legal::Declare => Action::Declare(Declaration::ALL[rng.random_range(0..3)]),
            _ => legal.default_action(),
        };
        dealer.act(seat, action).unwrap();
    }
}

/// Returns the big blind among a hand's players, who are listed by seat.
pub fn big_blind(players: &[u32]) -> u32 {
    players[if players.len() == 2 { 0 } else { 1 }]
}

pub fn button(players: &[u32]) -> u32 {
    players[players.len() - 1]
}

/// Returns whether all these sit at the table in this order, clockwise from any of them.
pub fn keep_their_order(stayers: &[u32], players: &[u32]) -> bool {
    let from_first =
        players.iter().cycle().take(2 * players.len()).skip_while(|&player| *player != stayers[0]);
    from_first.take(players.len()).filter(|player| stayers.contains(player)).eq(stayers)
}
