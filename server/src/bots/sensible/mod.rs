//! `tight` and `loose`: one player in two styles.
//!
//! A hand is judged by its percentile, the share of random hands that it beats. The [`Field`] turns that into
//! a share of the pot, given how many opponents are in and how hard they have bet. The bot raises when that
//! is well above a fair share, and calls when it covers the pot odds.

mod board_games;
mod deck;
mod discards;
mod draw_games;
mod field;
mod percentiles;

use board_games::BoardGame;
use draw_games::DrawGame;
use felt_arena_sdk::{Action, Bot, Cards, Chips, Declaration, MatchStart, Turn};
use field::Field;

pub struct Style {
    /// The lead that a bet needs, from 0 (a fair share of the pot) to 1 (a hand that cannot lose).
    bet_lead: f64,
    /// The same for raising someone's bet.
    raise_lead: f64,
    /// What a call needs beyond the pot odds, in fair shares.
    call_margin: f64,
    /// How often a weak hand bets when nobody else has, against one opponent.
    bluffs: f64,
    /// A bet's size, as a part of the pot after calling.
    size: f64,
}

impl Style {
    pub const TIGHT: Self =
        Self { bet_lead: 0.2, raise_lead: 0.45, call_margin: 0.12, bluffs: 0.04, size: 0.7 };
    pub const LOOSE: Self =
        Self { bet_lead: 0.08, raise_lead: 0.35, call_margin: -0.08, bluffs: 0.12, size: 0.7 };
}

pub struct Sensible {
    style: Style,
    /// Tables that follow from the rules alone.
    game: Option<Game>,
}

enum Game {
    Board(BoardGame),
    Draw(DrawGame),
}

impl Sensible {
    pub fn new(style: Style) -> Self {
        Self { style, game: None }
    }

    fn game(&self) -> &Game {
        self.game.as_ref().expect("a match starts before its first turn")
    }
}

impl Bot for Sensible {
    fn on_match_start(&mut self, start: &MatchStart) {
        let showdown = start.rules().showdown().expect("the SDK knows every game of its own referee");
        self.game = Some(match start.rules().draws() {
            [] => Game::Board(BoardGame::new(showdown.ranking())),
            _ => Game::Draw(DrawGame::new(showdown)),
        });
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        let (style, field) = (&self.style, Field::read(turn));
        let share = match self.game() {
            Game::Board(game) => game.share(turn, &field),
            Game::Draw(game) => game.share(turn, &field),
        };

        let lead = (share - field.fair_share()) / (field.share(1.0) - field.fair_share());
        let for_value = lead > if field.has_raised { style.raise_lead } else { style.bet_lead };
        let bluffs = turn.to_call() == 0 && field.opponents == 1 && turn.rng().random() < style.bluffs;
        if for_value || bluffs {
            let raise = (turn.pot() + turn.to_call()) as f64 * style.size;
            turn.raise_clamped(turn.bet() + turn.to_call() + raise as Chips)
        } else if share >= field.pot_odds + style.call_margin * field.fair_share() {
            turn.check_or_call()
        } else {
            turn.fold()
        }
    }

    fn draw(&mut self, turn: &mut Turn) -> Cards {
        match self.game() {
            Game::Draw(game) => game.discards(turn, &Field::read(turn)),
            Game::Board(_) => Cards::NONE,
        }
    }

    fn declare(&mut self, turn: &mut Turn) -> Declaration {
        match self.game() {
            Game::Draw(game) => game.declaration(turn.hole()),
            Game::Board(_) => Declaration::High,
        }
    }
}
