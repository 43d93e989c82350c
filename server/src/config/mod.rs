//! From `arena.yaml` and the command line to [`Settings`]. Both become one tree of [`Node`]s, each of which
//! knows its place, so one set of checks serves both. `docs/settings.md` lists the keys.

mod adapted;
mod bots;
mod build;
mod command;
mod env;
mod event;
mod fingerprint;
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
mod yaml;

#[cfg(any(test, fuzzing))]
pub use adapted::commands;
pub use adapted::{Adapted, Holdem, MIT_HANDS, Protocol, game_file};
pub use build::Build;
pub use command::{Command, shell_line};
pub use env::Env;
pub use event::{EventSettings, Start};
pub use fixture::Fixture;
pub use format::Format;
pub use game::GameSettings;
pub use hosting::{HostSettings, Hosting, Tls};
pub use levels::Length;
pub use node::Node;
pub use prizes::{Prizes, divide};
pub use sandbox::{Network, Sandbox, real_path};
pub use schema::schema;
pub use settings::{BotSettings, ClockSettings, Ranking, Settings};
pub use yaml::{from_file, from_flag};
