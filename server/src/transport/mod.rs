//! How bots are reached: the gRPC server, their processes and output, and the time that they are charged.

mod build;
mod cores;
mod door;
mod engine;
mod lane;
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
mod tether;

pub use build::build;
pub use cores::{Activity, CoreShare};
pub use door::{Door, Doorman, unknown_token};
pub use engine::EngineService;
pub use lane::Lane;
pub use launch::{Launcher, refusal};
pub use link::{Heard, Link};
pub use lobby::next_connection;
#[cfg(any(test, fuzzing))]
pub use memory::Line;
pub use process::Ending;
pub use service::Encoded;
