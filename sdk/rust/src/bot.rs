//! The traits that a bot implements, and the functions that play it.

use std::{
    io::{self, Write},
    sync::atomic::{AtomicUsize, Ordering},
};

use crate::{
    Action, Cards, Declaration, Fault, Finish, MatchEnd, MatchStart, Settings, TableMove, Turn,
    session::{self, Concurrent, Sequential},
};

/// Declares the methods that `Bot` and `AsyncBot` have in common.
macro_rules! settings_and_hooks {
    () => {
        /// Returns what the bot plays, and how. It is called once, before it connects.
        fn settings(&self) -> Settings<Self, M> {
            Settings::default()
        }

        /// Runs when a match begins. One process may play several.
        fn on_match_start(&mut self, _start: &MatchStart) {}

        /// Runs when the bot has done something wrong. By default it prints the first 20 faults to standard error.
        fn on_fault(&mut self, fault: &Fault) {
            print_fault(fault);
        }

        /// Runs in a tournament when the bot gets its first seat and whenever it is moved.
        fn on_table_move(&mut self, _moved: &TableMove) {}

        /// Runs in a tournament once the bot's place is certain.
        fn on_finish(&mut self, _finish: &Finish) {}

        /// Runs when a match is over.
        fn on_match_end(&mut self, _end: &MatchEnd) {}
    };
}

/// A `Bot` plays poker. Only [`act`](Self::act) is required. `M` is the type of [`Turn::memory`].
///
/// To get the results of hands, give a hook to [`Settings::on_result`]. To buy chips, sit out or leave in a
/// ring game, give one to [`Settings::between_hands`].
pub trait Bot<M = ()>: Sized {
    /// Answers a betting turn.
    fn act(&mut self, turn: &mut Turn<M>) -> Action;

    /// Answers many betting turns together, in their order. It is called in place of [`act`](Self::act) once
    /// [`Settings::max_batch`] is above 1.
    fn act_batch(&mut self, turns: &mut [Turn<M>]) -> Vec<Action> {
        turns.iter_mut().map(|turn| self.act(turn)).collect()
    }

    /// Returns the cards to throw, at most [`Turn::max_discards`]. By default the bot stands pat.
    fn draw(&mut self, _turn: &mut Turn<M>) -> Cards {
        Cards::NONE
    }

    /// Returns the side of the pot to play for. By default the bot declares high.
    fn declare(&mut self, _turn: &mut Turn<M>) -> Declaration {
        Declaration::High
    }

    /// Returns a [mix](Turn::mix) of draws, each with its probability. If it is empty, [`draw`](Self::draw) is
    /// called.
    fn draw_mix(&mut self, _turn: &mut Turn<M>) -> Vec<(Cards, f64)> {
        Vec::new()
    }

    /// Returns a [mix](Turn::mix) of declarations. If it is empty, [`declare`](Self::declare) is called.
    fn declare_mix(&mut self, _turn: &mut Turn<M>) -> Vec<(Declaration, f64)> {
        Vec::new()
    }

    /// Returns the cards to give up, where a game takes exactly [`Turn::cards_to_choose`] and deals none for them. By
    /// default they are the first that are face down.
    fn discard(&mut self, turn: &mut Turn<M>) -> Cards {
        turn.first_down_cards()
    }

    /// Returns the cards to turn up, which are exactly [`Turn::cards_to_choose`]. By default they are the first that
    /// are face down.
    fn turn_up(&mut self, turn: &mut Turn<M>) -> Cards {
        turn.first_down_cards()
    }

    /// Returns a [mix](Turn::mix) of discards. If it is empty, [`discard`](Self::discard) is called.
    fn discard_mix(&mut self, _turn: &mut Turn<M>) -> Vec<(Cards, f64)> {
        Vec::new()
    }

    /// Returns a [mix](Turn::mix) of cards to turn up. If it is empty, [`turn_up`](Self::turn_up) is called.
    fn turn_up_mix(&mut self, _turn: &mut Turn<M>) -> Vec<(Cards, f64)> {
        Vec::new()
    }

    settings_and_hooks!();
}

/// An `AsyncBot` is a [`Bot`] that waits on something, such as a language model. Up to [`Settings::max_in_flight`]
/// turns are open at once, so they share `&self`. They all run on one thread, in a Tokio runtime.
#[expect(async_fn_in_trait, reason = "the futures stay on one thread, so they need not be `Send`")]
pub trait AsyncBot<M = ()>: Sized {
    /// Answers a betting turn.
    async fn act(&self, turn: &mut Turn<M>) -> Action;

    /// Returns the cards to throw, at most [`Turn::max_discards`]. By default the bot stands pat.
    async fn draw(&self, _turn: &mut Turn<M>) -> Cards {
        Cards::NONE
    }

    /// Returns the side of the pot to play for. By default the bot declares high.
    async fn declare(&self, _turn: &mut Turn<M>) -> Declaration {
        Declaration::High
    }

    /// Returns a [mix](Turn::mix) of draws, each with its probability. If it is empty, [`draw`](Self::draw) is
    /// called.
    async fn draw_mix(&self, _turn: &mut Turn<M>) -> Vec<(Cards, f64)> {
        Vec::new()
    }

    /// Returns a [mix](Turn::mix) of declarations. If it is empty, [`declare`](Self::declare) is called.
    async fn declare_mix(&self, _turn: &mut Turn<M>) -> Vec<(Declaration, f64)> {
        Vec::new()
    }

    /// Returns the cards to give up, where a game takes exactly [`Turn::cards_to_choose`] and deals none for them. By
    /// default they are the first that are face down.
    async fn discard(&self, turn: &mut Turn<M>) -> Cards {
        turn.first_down_cards()
    }

    /// Returns the cards to turn up, which are exactly [`Turn::cards_to_choose`]. By default they are the first that
    /// are face down.
    async fn turn_up(&self, turn: &mut Turn<M>) -> Cards {
        turn.first_down_cards()
    }

    /// Returns a [mix](Turn::mix) of discards. If it is empty, [`discard`](Self::discard) is called.
    async fn discard_mix(&self, _turn: &mut Turn<M>) -> Vec<(Cards, f64)> {
        Vec::new()
    }

    /// Returns a [mix](Turn::mix) of cards to turn up. If it is empty, [`turn_up`](Self::turn_up) is called.
    async fn turn_up_mix(&self, _turn: &mut Turn<M>) -> Vec<(Cards, f64)> {
        Vec::new()
    }

    settings_and_hooks!();
}

/// Plays `bot` at the referee in `ARENA_ADDRESS`, and returns when that has no more matches for it.
///
/// If the bot cannot join, panics, forfeits or loses the referee, the reason is printed to standard error and
/// the process exits with 1. At a host that holds a lost bot's seat, it first tries to come back.
pub fn run<M: Default>(bot: impl Bot<M>) {
    session::play::<_, _, Sequential>(bot.settings(), bot);
}

/// Plays an [`AsyncBot`] as [`run`] plays a [`Bot`]. It starts a runtime of its own, so call it from a plain `fn
/// main`.
pub fn run_async<M: Default>(bot: impl AsyncBot<M>) {
    session::play::<_, _, Concurrent>(bot.settings(), bot);
}

fn print_fault(fault: &Fault) {
    const MAX_PRINTED: usize = 20;
    static SEEN: AtomicUsize = AtomicUsize::new(0);
    let _ = match SEEN.fetch_add(1, Ordering::Relaxed) {
        ..MAX_PRINTED => writeln!(io::stderr(), "{fault}"),
        MAX_PRINTED => writeln!(io::stderr(), "more faults follow; only the first {MAX_PRINTED} are printed"),
        _ => Ok(()),
    };
}
