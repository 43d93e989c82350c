//! The built-in bots. They use only the SDK's public API, and keep nothing between turns.

mod sensible;
mod simple;

use felt_arena_sdk::run;
use sensible::{Sensible, Style};

/// Each NAME that `builtin:NAME` takes is listed here, with the function that plays its bot.
static BUILTINS: [(&str, fn()); 6] = [
    ("call", || run(simple::Call)),
    ("fold", || run(simple::Fold)),
    ("raise", || run(simple::Raise)),
    ("random", || run(simple::Random)),
    ("tight", || run(Sensible::new(Style::TIGHT))),
    ("loose", || run(Sensible::new(Style::LOOSE))),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    BUILTINS.iter().map(|&(name, _)| name)
}

/// Returns the function that plays this bot at the referee in `ARENA_ADDRESS`.
pub fn named(name: &str) -> Option<fn()> {
    BUILTINS.iter().find_map(|&(known, play)| (known == name).then_some(play))
}
