//! AIVAT (Burch and others, 2018), for a match in which one of two players is a solver, whose strategy is known.
//!
//! The solver's own cards are never looked at. It holds its whole range, which its actions and the other cards narrow.
//! The chance events are the opponent's cards, the board and the solver's picks, and the hand ends in the range's mean
//! result.

mod holdem;
mod range;

use std::{borrow::Cow, sync::Arc};

use felt_arena_engine::{Action, Event, Game, Hand, Seat, Setup};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
    settings::BotCommand,
};
use felt_arena_solver::{BuiltInStrategy, HoleBuckets, Strategy, Table};
use sha2::{Digest, Sha256};

use super::terms::{Family, HandTerms};

/// A recorded probability may differ by this much from the strategy's, which is worked out with fewer digits.
const TOLERANCE: f64 = 1e-4;

/// A `Solver` is a player of a match whose strategy is known.
#[derive(Clone)]
pub struct Solver {
    pub player: usize,
    /// The strategy of a `solver:FILE`. The built-in solver picks one for each hand, by the depth of the stacks.
    own: Option<Arc<Strategy>>,
}

/// Returns the first of a match's two players that is a solver, with the bytes of the strategy with which it begins.
pub fn solver_in(run: &dyn HandSource, match_plan: &MatchPlan) -> Option<(usize, Cow<'static, [u8]>)> {
    let settings = run.settings();
    let [_, _] = match_plan.bots[..] else { return None };
    let file_of = |bot: usize| match &settings.bots[bot].run {
        BotCommand::Builtin(name) if name == "solver" => {
            let game = &settings.game;
            let setup = Setup::new(&game.stakes(), [game.stack; 2]);
            let (rules, setup) = game.description().deal(0, setup);
            Some(BuiltInStrategy::find(&Table::new("", rules, setup).ok()?)?.file().into())
        }
        BotCommand::Solver(_) => Some(run.strategy_file(bot).ok()??.into()),
        _ => None,
    };
    match_plan.bots.iter().enumerate().find_map(|(player, &bot)| Some((player, file_of(bot)?)))
}

/// Returns the start of the SHA-256 of a strategy's file, by which reports name that strategy.
pub fn version_of(file: &[u8]) -> String {
    hex::encode(&Sha256::digest(file)[..4])
}

impl Solver {
    /// Returns the match's solver. One whose file is damaged has the built-in strategy, from which its play then departs.
    pub fn of(run: &dyn HandSource, match_plan: &MatchPlan) -> Option<Self> {
        let (player, file) = solver_in(run, match_plan)?;
        let has_own = matches!(run.settings().bots[match_plan.bots[player]].run, BotCommand::Solver(_));
        Some(Self { player, own: has_own.then(|| Strategy::read(&*file).ok().map(Arc::new)).flatten() })
    }

    #[cfg(any(test, feature = "training"))]
    pub fn built_in(player: usize) -> Self {
        Self { player, own: None }
    }

    /// Adds a hand's luck to its `terms`, which have that of an all-in pot already. Returns `None` if the solver's
    /// recorded play is not what its strategy gives.
    pub fn add_terms(
        &self,
        game: &Game,
        record: &HandRecord,
        buckets: &mut HoleBuckets,
        key: u64,
        terms: &mut HandTerms,
    ) -> Option<()> {
        let seat = record.players.iter().position(|&player| player as usize == self.player)?;
        let table = Table::new("", *game, record.setup.clone()).ok()?;
        let strategy = match &self.own {
            Some(own) => Some(&**own).filter(|own| own.table().is_like(&table))?,
            None => BuiltInStrategy::find(&table)?.strategy(),
        };
        let hand = Hand::new(*game, record.setup.clone()).ok()?;
        let own_cards = if table.is_holdem() {
            holdem::add_terms(strategy, hand, record, seat, buckets, key, terms)?
        } else {
            add_small_game_terms(strategy, hand, record, seat, terms)?
        };
        // The range's result takes the place of the all-in value too.
        let exact = own_cards - terms.seats[seat].all_in;
        terms.seats[seat].exact = exact;
        terms.seats[1 - seat].exact = -exact;
        Some(())
    }
}

/// Adds the terms of a small game, whose values are those of the strategy against itself. Returns the luck of the
/// solver's own cards.
fn add_small_game_terms(
    strategy: &Strategy,
    mut hand: Hand,
    record: &HandRecord,
    seat: Seat,
    terms: &mut HandTerms,
) -> Option<f64> {
    for (index, event) in record.events.iter().enumerate() {
        if event.action().is_some_and(|(actor, _)| actor == seat) {
            let mix = strategy.mix(&hand, hand.players()[seat].hole())?;
            is_recorded(record, index, mix.into_iter()).then_some(())?;
        }
        play(&mut hand, event)?;
    }
    let luck = strategy.luck_in(&record.setup, &record.events, seat)?;
    for (family, chips) in [(Family::PublicCards(1), luck.cards), (Family::Pick(1), luck.actions)] {
        terms.note_pot(family, 1.0);
        terms.move_equity(family, [0, 1], chips);
    }
    Some(if seat == 0 { luck.own_cards } else { -luck.own_cards })
}

/// Plays a recorded event, or returns `None` if the rules do not allow it.
fn play(hand: &mut Hand, event: &Event) -> Option<()> {
    match (*event, event.action()) {
        (Event::Dealt { seat, cards }, _) if cards.unknown() == 0 => hand.deal(seat, cards).ok(),
        (Event::Board(cards), _) if cards.unknown() == 0 => hand.deal_board(cards).ok(),
        (Event::Dealt { .. } | Event::Board(_), _) => None,
        (_, Some((seat, action))) => hand.act(seat, action).ok(),
        _ => Some(()),
    }
}

/// Returns whether the decision at this event was made with the `expected` mix.
fn is_recorded(record: &HandRecord, event: usize, mut expected: impl Iterator<Item = (Action, f64)>) -> bool {
    let played = record.events[event].action().map(|(_, action)| action);
    let recorded = |action: Action| match record.mix_at(event) {
        Some(mix) => {
            mix.choices.iter().filter(|choice| choice.action == action).map(|choice| choice.probability).sum()
        }
        None => f64::from(played == Some(action)),
    };
    expected.all(|(action, probability)| (recorded(action) - probability).abs() < TOLERANCE)
}
