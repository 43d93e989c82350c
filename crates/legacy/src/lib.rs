//! The text protocols of two other arenas, the ACPC and MIT Pokerbots, with no I/O.

pub mod acpc;
pub mod commands;
pub mod dialect;
pub mod game_file;
mod holdem;
pub mod mit;
mod protocol;

pub use holdem::Holdem;
pub use protocol::{MIT_HANDS, express};
