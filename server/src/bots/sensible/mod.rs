//! The bots `tight` and `loose`, which are one player in two styles.
//!
//! A hand is judged by its percentile, the share of random hands that it beats. [`Opponents`] turns that into
//! a share of the pot, given how many opponents are in and how hard they have bet. The bot raises when that
//! is well above a fair share, and calls when it covers the pot odds.

mod board_games;
mod deck;
mod discards;
mod draw_games;
mod opponents;
mod percentiles;

use board_games::BoardEvaluator;
use draw_games::DrawEvaluator;
use felt_arena_sdk::{Action, Bot, Cards, Chips, Declaration, MatchStart, Turn};
use opponents::Opponents;

/// A `Style` says how readily a [`Sensible`] bot puts chips in.
pub struct Style {
    /// The lead that a bet needs, from 0 (a fair share of the pot) to 1 (a hand that cannot lose).
    bet_lead: f64,
    /// The lead that a raise of someone's bet needs.
    raise_lead: f64,
    /// The share that a call needs beyond the pot odds, in fair shares.
    call_margin: f64,
    /// The chance that a weak hand bets when nobody else has, against one opponent.
    bluff_chance: f64,
    /// The size of a bet, as a part of the pot after calling.
    bet_size: f64,
}

impl Style {
    pub const TIGHT: Self =
        Self { bet_lead: 0.2, raise_lead: 0.45, call_margin: 0.12, bluff_chance: 0.04, bet_size: 0.7 };
    pub const LOOSE: Self =
        Self { bet_lead: 0.08, raise_lead: 0.35, call_margin: -0.08, bluff_chance: 0.12, bet_size: 0.7 };
}

/// A `Sensible` bot bets by the share of the pot that it expects.
pub struct Sensible {
    style: Style,
    /// The evaluator is made when a match starts, and follows from its rules alone.
    evaluator: Option<Evaluator>,
}

/// An `Evaluator` says what a hand is worth in one game.
enum Evaluator {
    Board(BoardEvaluator),
    Draw(DrawEvaluator),
}

impl Sensible {
    pub fn new(style: Style) -> Self {
        Self { style, evaluator: None }
    }

    fn evaluator(&self) -> &Evaluator {
        self.evaluator.as_ref().expect("a match starts before its first turn")
    }
}

impl Bot for Sensible {
    fn on_match_start(&mut self, start: &MatchStart) {
        let showdown = start.rules().showdown().expect("the SDK knows every game of its own referee");
        self.evaluator = Some(match start.rules().draws() {
            [] => Evaluator::Board(BoardEvaluator::new(showdown.ranking())),
            _ => Evaluator::Draw(DrawEvaluator::new(showdown)),
        });
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        let style = &self.style;
        let opponents = Opponents::read(turn);
        let share = match self.evaluator() {
            Evaluator::Board(evaluator) => evaluator.share(turn, &opponents),
            Evaluator::Draw(evaluator) => evaluator.share(turn, &opponents),
        };

        let lead = (share - opponents.fair_share()) / (opponents.share(1.0) - opponents.fair_share());
        let for_value = lead > if opponents.has_raised { style.raise_lead } else { style.bet_lead };
        let bluffs = turn.to_call() == 0 && opponents.count == 1 && turn.rng().random() < style.bluff_chance;
        if for_value || bluffs {
            let raise = (turn.pot() + turn.to_call()) as f64 * style.bet_size;
            turn.raise_clamped(turn.bet() + turn.to_call() + raise as Chips)
        } else if share >= opponents.pot_odds + style.call_margin * opponents.fair_share() {
            turn.check_or_call()
        } else {
            turn.fold()
        }
    }

    fn draw(&mut self, turn: &mut Turn) -> Cards {
        match self.evaluator() {
            Evaluator::Draw(evaluator) => evaluator.discards(turn, &Opponents::read(turn)),
            Evaluator::Board(_) => Cards::NONE,
        }
    }

    fn declare(&mut self, turn: &mut Turn) -> Declaration {
        match self.evaluator() {
            Evaluator::Draw(evaluator) => evaluator.declaration(turn.hole()),
            Evaluator::Board(_) => Declaration::High,
        }
    }
}
