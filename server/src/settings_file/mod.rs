//! Turns `arena.yaml` and the command line into a [`RunSetup`](felt_arena_runner::run::RunSetup), in two steps.
//!
//! **Parsing** looks at nothing but the text, and gives a [`SettingsInput`]. Each key is declared once, as a field of a
//! struct whose name ends in `Keys`. The field's type reads the value and gives its JSON Schema, and its doc comment is
//! the help for editors and flags. A flag then sets the same field.
//!
//! **Resolving** fills in the defaults, checks the keys against each other, and consults the machine: it finds folders,
//! reads game files, hashes bots and looks up addresses.
//!
//! To add a key, add its field, use it in the `resolve` beside it, and describe it in `docs/reference/settings.md`.

mod adapted;
mod bots;
mod command;
mod env;
mod event;
mod format;
mod game;
mod game_source;
mod game_text;
mod hosting;
mod levels;
mod named_bots;
mod neighbours;
mod own_commands;
mod params;
mod parse;
mod prizes;
mod sandbox;
mod scheduled_event;
mod schema;
mod solver;
mod top_level;
#[cfg(test)]
mod tournament_tests;

pub use bots::BotKeys;
pub use game_text::game_changes;
pub use hosting::{Hosting, ServeKeys, Tls};
pub use named_bots::is_plainly_a_command;
pub use own_commands::OwnCommands;
pub use parse::Place;
pub use scheduled_event::ScheduledEvent;
pub use schema::{help, schema};
pub use solver::{read_strategy, solver_table};
pub use top_level::{DEFAULT_FILE, SettingsInput, draw_seed, folder_of};

/// Reads settings from text, for the simulation and the fuzzers.
#[cfg(any(test, fuzzing))]
pub fn from_text(text: &str) -> felt_arena_referee::settings::Settings {
    let setup = SettingsInput::parse("settings", text).and_then(|input| input.resolve());
    setup.unwrap_or_else(|error| panic!("{error}\n{text}")).settings
}
