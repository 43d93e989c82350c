//! The built-in bots. They use only the SDK's public API, and keep nothing between turns.

mod sensible;
mod simple;

use sensible::{Sensible, Style};

/// A bot that `builtin:NAME` seats.
struct Builtin {
    name: &'static str,
    run: fn(),
}

static BUILTINS: [Builtin; 6] = {
    use felt_arena_sdk::run;
    [
        Builtin { name: "call", run: || run(simple::Call) },
        Builtin { name: "fold", run: || run(simple::Fold) },
        Builtin { name: "raise", run: || run(simple::Raise) },
        Builtin { name: "random", run: || run(simple::Random) },
        Builtin { name: "tight", run: || run(Sensible::new(Style::TIGHT)) },
        Builtin { name: "loose", run: || run(Sensible::new(Style::LOOSE)) },
    ]
};

pub fn names() -> impl Iterator<Item = &'static str> {
    BUILTINS.iter().map(|bot| bot.name)
}

/// The function that plays this bot at the referee in `ARENA_ADDRESS`.
pub fn named(name: &str) -> Option<fn()> {
    BUILTINS.iter().find(|bot| bot.name == name).map(|bot| bot.run)
}
