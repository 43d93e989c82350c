//! The `arena` program from end to end, with real processes and real gRPC.
//!
//! Most tests seat `examples/unruly`. A plain `cargo test` builds it; `--test arena` alone does not.

mod clock;
mod common;
mod damage;
mod faults;
mod forfeits;
mod games;
mod processes;
mod record;
mod remote;
mod scores;
mod secrecy;
mod seeds;
mod settings;
mod starting;
mod wrong_files;
