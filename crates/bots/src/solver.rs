//! The bot that plays a solved strategy: one from a user's file, or those of `builtin:solver`.

use std::io::{self, Write};

use felt_arena_engine::{Event, Game, Hand, Setup};
use felt_arena_sdk::{Action, Bot, Settings, Turn, internal::hand_of};
use felt_arena_solver::{BuiltInStrategy, MixedAction, Strategy, Table};
use itertools::Itertools;

const MAX_BATCH: u32 = 256;

/// What `builtin:solver` plays, for a message.
pub const SOLVER_GAMES: &str =
    "holdem, holdem-limit, acpc-limit, acpc-nolimit, mit, kuhn and leduc, heads-up";

/// Returns whether `builtin:solver` plays this game with this setup.
pub fn solver_plays(game: &Game, setup: &Setup) -> bool {
    Table::new("", *game, setup.clone()).is_ok_and(|table| BuiltInStrategy::find(&table).is_some())
}

/// Returns what `builtin:solver` would have done at each decision of a recorded hand whose cards are known, with the
/// index of its event. It returns `None` if the solver does not play the game.
pub fn solver_mixes(game: &Game, setup: &Setup, events: &[Event]) -> Option<Vec<(usize, MixedAction)>> {
    let strategy = BuiltInStrategy::find(&Table::new("", *game, setup.clone()).ok()?)?.strategy();
    let mut hand = Hand::new(*game, setup.clone()).ok()?;
    let mut mixes = Vec::new();
    for (index, event) in events.iter().enumerate() {
        let follows = match (*event, event.action()) {
            (Event::Dealt { seat, cards }, _) => hand.deal(seat, cards).is_ok(),
            (Event::Board(cards), _) => hand.deal_board(cards).is_ok(),
            (_, Some((seat, action))) => {
                let hole =
                    hand.players().get(seat).map(|player| player.hole()).filter(|hole| hole.unknown() == 0);
                mixes.extend(hole.and_then(|hole| strategy.mix(&hand, hole)).map(|mix| (index, mix)));
                hand.act(seat, action).is_ok()
            }
            _ => true,
        };
        if !follows {
            break;
        }
    }
    Some(mixes)
}

/// A `SolverBot` answers every turn with its strategy's mix. The default is `builtin:solver`.
#[derive(Default)]
pub struct SolverBot {
    own: Option<Strategy>,
}

impl SolverBot {
    pub fn new(strategy: Strategy) -> Self {
        Self { own: Some(strategy) }
    }

    /// Returns the mixes for turns that differ only in their hole cards.
    fn mixes(&self, turns: &[Turn]) -> Option<Vec<MixedAction>> {
        let hand = hand_of(&turns[0]).ok()?;
        let table = Table::new("", *hand.game(), hand.setup().clone()).ok()?;
        let strategy = match &self.own {
            Some(own) => Some(own).filter(|own| own.table().is_like(&table))?,
            None => BuiltInStrategy::find(&table)?.strategy(),
        };
        let mixes = strategy.mixes_for(&hand, &turns.iter().map(|turn| *turn.hole()).collect_vec());
        (mixes.len() == turns.len()).then_some(mixes)
    }
}

impl Bot for SolverBot {
    fn settings(&self) -> Settings<Self> {
        Settings::default().max_batch(MAX_BATCH).games(match self.own.as_ref().map(Strategy::table) {
            Some(table) if table.is_holdem() => vec!["holdem"],
            Some(table) => vec![table.name()],
            None => vec!["holdem", "kuhn", "leduc"],
        })
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        self.act_batch(std::slice::from_mut(turn)).remove(0)
    }

    fn act_batch(&mut self, turns: &mut [Turn]) -> Vec<Action> {
        let is_same_spot = |one: &Turn, next: &Turn| {
            one.board() == next.board()
                && one.history() == next.history()
                && one.seats() == next.seats()
                && one.big_blind() == next.big_blind()
        };
        let mut actions = Vec::with_capacity(turns.len());
        for alike in turns.chunk_by(is_same_spot) {
            let mixes = self.mixes(alike).unwrap_or_else(|| exit_without_strategy(&alike[0]));
            for (turn, mix) in alike.iter().zip(mixes) {
                let choices = mix.into_iter().map(|(action, share)| (sdk_action(turn, action), share));
                actions.push(turn.mix(choices));
            }
        }
        actions
    }
}

/// Ends the process, since any answer would be mistaken for the solver's. A run's settings refuse a game that has no
/// strategy, but a remote host may deal one.
fn exit_without_strategy(turn: &Turn) -> ! {
    let game = turn.rules().game();
    let seats = turn.seats().len();
    let _ = writeln!(io::stderr(), "error: the solver has no strategy for {game} with {seats} players");
    std::process::exit(1)
}

/// Returns a legal bet of the engine's as the SDK's answer.
pub fn sdk_action<M>(turn: &Turn<M>, action: felt_arena_engine::Action) -> Action {
    match action {
        felt_arena_engine::Action::Fold => turn.fold(),
        felt_arena_engine::Action::RaiseTo(total) => turn.raise_to(total),
        _ => turn.check_or_call(),
    }
}
