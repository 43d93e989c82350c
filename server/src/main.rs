//! `arena`, the Felt Arena referee. `docs/internals/architecture.md` has the map.

#![cfg_attr(fuzzing, no_main, allow(unused))]

mod check;
mod cli;
mod cluster;
mod contest;
mod exploit;
#[cfg(any(test, fuzzing))]
#[path = "../../fuzz/mod.rs"]
mod fuzz;
mod host;
mod kit;
mod limits;
mod match_names;
mod settings_file;
#[cfg(any(test, fuzzing))]
mod simulation;
mod tokens;
mod viewer;
mod web;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    felt_arena_runner::system::name_process_after_its_program();
    cli::main()
}
