//! Asks a bot for its decisions in the caller's own process.

use std::sync::Arc;

use felt_arena_engine::{Action, Hand, Seat};

use super::{Error, invalid, judge::action_of, ruling, v1};
use crate::{Bot, MatchStart, Turn, session::answer_one};

/// A `LocalBot` is a bot that is asked with no referee. It is told of the start of its match and of its turns, and of
/// nothing else, so it must keep nothing between turns.
pub struct LocalBot {
    answer: Box<dyn FnMut(&mut Turn) -> v1::Reply + Send + Sync>,
    start: Arc<MatchStart>,
}

/// A `TurnContext` is what a referee adds to a turn, beyond the state of its hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct TurnContext {
    /// The index of the hand's game in a mixed game.
    pub game: u32,
    /// The seed of the turn's `rng`.
    pub random_seed: u64,
    /// The number, from 0 up to 1, that picks among the choices of a mixed strategy.
    pub mix_lot: f64,
}

impl LocalBot {
    /// Tells the bot that its match begins.
    pub fn new(mut bot: impl Bot + Send + Sync + 'static, start: v1::MatchStart) -> Self {
        let start = Arc::new(MatchStart::new(start));
        bot.on_match_start(&start);
        Self { answer: Box::new(move |turn| answer_one(&mut bot, turn)), start }
    }

    /// Returns what the bot does in a seat whose turn it is. It sees only what a referee would send it.
    pub fn act(&mut self, hand: &Hand, seat: Seat, context: TurnContext) -> Result<Action, Error> {
        let legal = hand.legal(seat).ok_or_else(|| invalid("it is not this seat's turn"))?;
        let TurnContext { game, random_seed, mix_lot } = context;
        let message = v1::Turn { game, random_seed, ..ruling::turn(hand, seat, legal) };
        let mut turn = Turn::in_match(&message, Arc::clone(&self.start)).expect("the hand has this seat");
        action_of(&(self.answer)(&mut turn), || mix_lot, hand, seat)
    }
}
