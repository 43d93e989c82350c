//! Plays a plan with real bots: it launches them, connects them over gRPC, and waits on their streams around the
//! referee.
//!
//! | module | what it does |
//! |---|---|
//! | [`run`] | Plays one command's part of a run, or a test, into the run's folder. |
//! | [`scheduler`] | Decides which job is played when, and drives a referee for each. |
//! | [`launcher`] | Builds bots, starts their processes, and keeps their output. |
//! | [`sources`] | Finds and hashes the files that a bot is made of, to tell its versions apart. |
//! | [`grpc`] | Serves the streams on which bots play. |
//! | [`sandbox`] | Confines a bot that is not trusted. |
//! | [`adapters`] | Runs the bots of other arenas. |
//! | [`engine_service`] | Answers bots' questions about hands, equities and rules. |
//!
//! # Terms
//!
//! | term | what it means |
//! |---|---|
//! | invocation | One start of a program on a run. A run that is resumed or grows has several. |
//! | job | What one referee plays: a leg of a ladder's match, a ring game, or all the repetitions of an event. |
//! | launched bot | A bot whose process the runner starts. Someone else starts a *remote* bot. |
//! | hello | A bot's first message, with the token that says which bot it is. |
//! | mailbox | The place where a bot's newest stream waits until it is taken. Each token has one. |
//! | link | A connected bot: its stream, and its process if it was launched. |
//! | grace | The time for which a host holds the seat of a bot that has lost its stream. |
//! | supervisor | The small process above each launched bot, which kills all that the bot started. |
//! | scratch folder | The empty folder that each launched process gets for its own files. |
//! | adapter | The process that translates between the referee and a bot of another arena. |
//! | stand-in | A bot that is sent the stored hands of another, so that their answers can be compared. |
//!
//! # Example
//!
//! Every bot runs under a process of the `arena` program, so a program that embeds the runner first says where that
//! is, with [`set_arena_program`]. This one plays the match of
//! `arena match builtin:tight builtin:loose --hands 200 --seed 42` into a folder, and prints its digest. Run it with
//! `cargo run -p felt-arena-runner --example builtin_match -- ARENA FOLDER`.
//!
//! ```no_run
#![doc = include_str!("../examples/builtin_match.rs")]
//! ```

pub mod adapters;
mod arena_program;
pub mod engine_service;
pub mod grpc;
pub mod launcher;
pub mod limits;
mod referee_thread;
pub mod run;
pub mod sandbox;
pub mod scheduler;
pub mod sources;
pub mod system;

pub use arena_program::{arena_word, set_arena_program};
