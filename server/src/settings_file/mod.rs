//! From `arena.yaml` and the command line to [`Settings`]. Both become one tree of [`Node`]s, each of which
//! knows its place, so one set of checks serves both. `docs/settings.md` lists the keys.

mod adapted;
mod bots;
mod build;
mod command;
mod env;
mod event;
mod fixture;
mod format;
mod game;
mod hosting;
mod levels;
mod node;
mod prizes;
mod sandbox;
mod scalar;
mod schema;
mod settings;
#[cfg(test)]
mod tournament_tests;
mod version;
mod yaml;

pub use fixture::ScheduledEvent;
pub use game::read_game;
pub use hosting::{Hosting, Tls};
pub use node::Node;
pub use schema::schema;
pub use settings::read_setup;
pub use yaml::{from_file, from_flag};

/// Reads settings from text, for the simulation and the fuzzers.
#[cfg(any(test, fuzzing))]
pub fn from_text(text: &str) -> felt_arena_referee::settings::Settings {
    let read =
        from_flag("settings", text).and_then(|root| read_setup(&root, std::path::Path::new("."), None));
    read.unwrap_or_else(|error| panic!("{error}\n{text}")).settings
}
