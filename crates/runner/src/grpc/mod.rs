//! The gRPC streams on which bots play, and the time that they are charged.

mod affinity;
mod connection_slot;
mod link;
pub(crate) mod lobby;
pub(crate) mod service;
pub(crate) mod stopwatch;

pub use connection_slot::{Authenticator, ConnectionSlot, unknown_token};
pub use link::Link;
pub use lobby::next_connection;
