//! The gRPC streams on which bots play, and the time that they are charged.
//!
//! A bot opens a stream and sends its hello. An [`Authenticator`] finds the [`StreamMailbox`] that belongs to the
//! hello's token, and the stream waits there until it is taken as a [`Link`], which plays jobs.

mod affinity;
pub(crate) mod bytes_service;
mod connection;
mod link;
pub(crate) mod local_server;
mod mailbox;
pub(crate) mod referee_service;
pub(crate) mod stopwatch;

pub use link::Link;
pub use local_server::next_connection;
pub use mailbox::{Authenticator, StreamMailbox, unknown_token};
