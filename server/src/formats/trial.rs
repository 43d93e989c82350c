//! For the formats' tests: settings from text, and hands played with no bots.

use std::path::Path;

use felt_arena_engine::{Action, Dealer, Declaration, Legal};
use rand::{RngExt, rngs::ChaCha8Rng};

use crate::{
    config::{self, Settings},
    referee::Deal,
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

/// A preset, and seats for it.
pub fn any_game(rng: &mut ChaCha8Rng) -> (&'static str, usize) {
    let (preset, most) = GAMES[rng.random_range(0..GAMES.len())];
    (preset, rng.random_range(2..=most))
}

#[track_caller]
pub fn settings(text: &str) -> Settings {
    let read = config::from_flag("test", text).and_then(|root| Settings::read(&root, Path::new("."), None));
    read.unwrap_or_else(|wrong| panic!("{wrong}\n{text}"))
}

/// With the chance `boldness` a player bets the most, or else calls. At 0 everyone checks or folds.
pub fn play(settings: &Settings, deal: &Deal, boldness: f64, rng: &mut ChaCha8Rng) -> Dealer {
    let mut dealer =
        Dealer::new(settings.game.game(), deal.setup.clone(), deal.seed.deck(deal.number)).unwrap();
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

/// Of a hand's players, by seat.
pub fn big_blind(players: &[u32]) -> u32 {
    players[if players.len() == 2 { 0 } else { 1 }]
}

pub fn button(players: &[u32]) -> u32 {
    players[players.len() - 1]
}

/// Whether all these sit at the table in this order, clockwise from any of them.
pub fn keep_their_order(stayers: &[u32], players: &[u32]) -> bool {
    let from_first =
        players.iter().cycle().take(2 * players.len()).skip_while(|&player| *player != stayers[0]);
    from_first.take(players.len()).filter(|player| stayers.contains(player)).eq(stayers)
}
