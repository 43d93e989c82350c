//! `arena`, the Felt Arena referee. `docs/architecture.md` has the map.

#![cfg_attr(fuzzing, no_main, allow(unused))]

mod adapters;
mod audit;
mod bots;
mod check;
mod cli;
mod cluster;
mod config;
mod director;
mod formats;
#[cfg(any(test, fuzzing))]
#[path = "../../fuzz/mod.rs"]
mod fuzz;
mod host;
mod input;
mod kit;
mod layout;
mod limits;
mod phh;
mod plan;
mod referee;
mod reports;
mod scoring;
#[cfg(any(test, fuzzing))]
mod simulation;
mod store;
mod system;
mod tokens;
mod transport;
mod web;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
