//! The bots `tight` and `loose`, which are one player in two styles.
//!
//! A hand is judged by its percentile, the share of random hands that it beats. [`Opponents`] turns that into
//! a share of the pot, given how many opponents are in and how hard they have bet. The bot raises when that
//! is well above a fair share, and calls when it covers the pot odds.

mod board_games;
mod deck;
mod described_games;
mod discards;
mod draw_games;
mod opponents;
mod percentiles;

use board_games::BoardEvaluator;
use described_games::Simulation;
use draw_games::DrawEvaluator;
use felt_arena_sdk::{Action, Bot, Cards, Chips, Declaration, MatchStart, Rules, Turn};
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
    /// Each game of the match has an evaluator, which follows from its rules alone. It comes with the game's text.
    evaluators: Vec<(String, Evaluator)>,
}

/// An `Evaluator` says what a hand is worth in one game.
enum Evaluator {
    Board(BoardEvaluator),
    Draw(DrawEvaluator),
    Described(Box<Simulation>),
}

impl Evaluator {
    fn new(rules: &Rules) -> Self {
        let game = rules.description().expect("the SDK knows every game of its own referee");
        match game.family() {
            family if family.is_none() => Self::Described(Box::new(Simulation::new(*game))),
            family if family.has_draws() => Self::Draw(DrawEvaluator::new(game.showdown())),
            _ => Self::Board(BoardEvaluator::new(game.showdown().ranking())),
        }
    }
}

impl Sensible {
    pub fn new(style: Style) -> Self {
        Self { style, evaluators: Vec::new() }
    }

    fn evaluator(&self, turn: &Turn) -> &Evaluator {
        let is_this_game =
            |(file, _): &&(String, Evaluator)| self.evaluators.len() == 1 || file == turn.rules().game_file();
        &self.evaluators.iter().find(is_this_game).expect("a match starts before its first turn").1
    }
}

impl Bot for Sensible {
    fn on_match_start(&mut self, start: &MatchStart) {
        let rules = start.rules();
        let games = if rules.mix().is_empty() { std::slice::from_ref(rules) } else { rules.mix() };
        self.evaluators =
            games.iter().map(|rules| (rules.game_file().to_owned(), Evaluator::new(rules))).collect();
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        let style = &self.style;
        let opponents = Opponents::read(turn);
        let share = match self.evaluator(turn) {
            Evaluator::Board(evaluator) => evaluator.share(turn, &opponents),
            Evaluator::Draw(evaluator) => evaluator.share(turn, &opponents),
            Evaluator::Described(simulation) => simulation.share(turn, &opponents),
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
        match self.evaluator(turn) {
            Evaluator::Draw(evaluator) => evaluator.discards(turn, &Opponents::read(turn)),
            Evaluator::Described(simulation) => simulation.best_to_throw(turn, 0..=turn.max_discards()),
            Evaluator::Board(_) => Cards::NONE,
        }
    }

    fn discard(&mut self, turn: &mut Turn) -> Cards {
        match self.evaluator(turn) {
            Evaluator::Described(simulation) => {
                simulation.best_to_throw(turn, turn.cards_to_choose()..=turn.cards_to_choose())
            }
            Evaluator::Board(_) | Evaluator::Draw(_) => Cards::NONE,
        }
    }

    fn declare(&mut self, turn: &mut Turn) -> Declaration {
        match self.evaluator(turn) {
            Evaluator::Draw(evaluator) => evaluator.declaration(turn.hole()),
            Evaluator::Described(simulation) => simulation.declaration(turn),
            Evaluator::Board(_) => Declaration::High,
        }
    }
}
