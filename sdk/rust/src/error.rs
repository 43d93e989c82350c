//! The errors that end a bot's process.

use tonic::{Code, Status};

/// A `RunError` says why a bot stops early.
#[doc(hidden)]
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(
        "{0} is not set; let the referee start this bot, as in `arena match ./my-bot builtin:call`, or run \
         `arena match remote builtin:call` and set the variables that it prints"
    )]
    Unset(&'static str),
    #[error("ARENA_ADDRESS is {0:?}; it must be host:port, as in 127.0.0.1:7000, or https://host:port")]
    Address(String),
    #[error("no referee answers at {address} ({cause}); check that it is running, and check ARENA_ADDRESS")]
    Unreachable { address: String, cause: String },
    #[error("cannot trust {address} ({cause}); if the host gave you a PEM file, name it in ARENA_CA")]
    Untrusted { address: String, cause: String },
    #[error("ARENA_CA names {path:?}, which {problem}")]
    Roots { path: String, problem: String },
    #[error("the referee refused this bot: {0}")]
    Busy(String),
    #[error("the referee refused this bot: {0}")]
    Refused(String),
    #[error("this bot has forfeited: {0}")]
    Forfeited(String),
    #[error("lost the referee: {0}")]
    Lost(String),
    #[error("the referee sent a message that this SDK cannot read")]
    Unreadable,
    #[error("a bot cannot be run inside a Tokio runtime; call `run` or `run_async` from a plain `fn main`")]
    InsideRuntime,
    #[error("cannot start the bot: {0}")]
    Start(#[from] std::io::Error),
    #[error("{0}")]
    Panicked(String),
}

impl From<Status> for RunError {
    fn from(status: Status) -> Self {
        let reason = status.message().to_owned();
        match status.code() {
            Code::Unavailable | Code::Unknown | Code::Internal | Code::Cancelled => {
                Self::Lost(root_cause(&status, reason))
            }
            Code::ResourceExhausted | Code::DeadlineExceeded => Self::Busy(reason),
            Code::Aborted => Self::Forfeited(reason),
            _ => Self::Refused(reason),
        }
    }
}

impl From<prost::DecodeError> for RunError {
    fn from(_: prost::DecodeError) -> Self {
        Self::Unreadable
    }
}

/// Returns the innermost cause of `error`, because the outer layers of a network error only say "transport error".
pub(crate) fn root_cause(error: &dyn std::error::Error, otherwise: String) -> String {
    error.source().map_or(otherwise, |source| root_cause(source, source.to_string()))
}
