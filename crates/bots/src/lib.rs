//! The built-in bots of Felt Arena. They use only the SDK's public API, and keep nothing between turns.
//!
//! A [`Builtin`] plays at a referee, as `builtin:NAME` does, or in the caller's own process.
//!
//! ```
//! use felt_arena_bots::Builtin;
//!
//! let names: Vec<&str> = Builtin::names().collect();
//! assert!(names.contains(&"tight"));
//! let _bot = Builtin::named("tight").unwrap().in_process(Default::default());
//! ```

mod sensible;
mod simple;
mod solver;

use felt_arena_sdk::{engine::v1, internal::LocalBot, run};
use sensible::{Sensible, Style};
pub use solver::{SOLVER_GAMES, SolverBot, sdk_action, solver_mixes, solver_plays};

/// A `Builtin` is one of the bots that `builtin:NAME` stands for.
pub struct Builtin {
    name: &'static str,
    play: fn(),
    in_process: fn(v1::MatchStart) -> LocalBot,
}

/// Makes a [`Builtin`] from its name and an expression that makes the bot.
macro_rules! builtin {
    ($name:literal, $bot:expr) => {
        Builtin { name: $name, play: || run($bot), in_process: |start| LocalBot::new($bot, start) }
    };
}

static BUILTINS: [Builtin; 7] = [
    builtin!("call", simple::Call),
    builtin!("fold", simple::Fold),
    builtin!("raise", simple::Raise),
    builtin!("random", simple::Random),
    builtin!("tight", Sensible::new(Style::TIGHT)),
    builtin!("loose", Sensible::new(Style::LOOSE)),
    builtin!("solver", SolverBot::default()),
];

impl Builtin {
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILTINS.iter().map(|builtin| builtin.name)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Plays at the referee in `ARENA_ADDRESS`.
    pub fn play(&self) {
        (self.play)();
    }

    /// Returns the bot, ready for the hands of the match that begins with `start`.
    pub fn in_process(&self, start: v1::MatchStart) -> LocalBot {
        (self.in_process)(start)
    }
}
