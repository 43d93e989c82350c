//! How bots are reached: the gRPC server, their processes and output, and the time that they are charged.

mod build;
mod door;
mod engine;
mod launch;
mod link;
mod lobby;
mod log;
pub mod minder;
mod process;
pub mod sandbox;
mod service;
mod stopwatch;

pub use build::build;
pub use door::{Door, Doorman, unknown_token};
pub use engine::EngineService;
pub use launch::{Launcher, refusal};
pub use link::{Heard, Link};
pub use process::Ending;
pub use service::Encoded;
