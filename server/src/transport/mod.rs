//! How bots are reached: the gRPC server, their processes and output, and the time that they are charged.

mod build;
mod cores;
mod door;
mod engine;
mod launch;
mod link;
mod lobby;
mod log;
#[cfg(any(test, fuzzing))]
mod memory;
pub mod minder;
mod process;
pub mod sandbox;
mod service;
mod stopwatch;

pub use build::build;
pub use cores::{Activity, CoreShare};
pub use door::{Door, Doorman, unknown_token};
pub use engine::EngineService;
pub use launch::{Launcher, refusal};
pub use link::{Heard, Link};
#[cfg(any(test, fuzzing))]
pub use memory::Line;
pub use process::Ending;
pub use service::Encoded;
