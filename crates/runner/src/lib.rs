//! Plays a plan with real bots: it launches them, connects them over gRPC, and waits on their streams around the
//! referee.
//!
//! | module | what it does |
//! |---|---|
//! | [`run`] | Plays one command's part of a run, or a test, into the run's folder. |
//! | [`scheduler`] | Decides which job is played when, and drives a referee for each. |
//! | [`launcher`] | Builds bots, starts their processes, and keeps their output. |
//! | [`grpc`] | Serves the streams on which bots play. |
//! | [`sandbox`] | Confines a bot that is not trusted. |
//! | [`adapters`] | Runs the bots of other arenas. |
//! | [`engine_service`] | Answers bots' questions about hands, equities and rules. |

pub mod adapters;
pub mod engine_service;
pub mod grpc;
pub mod launcher;
pub mod limits;
mod referee_thread;
pub mod run;
pub mod sandbox;
pub mod scheduler;
pub mod system;
