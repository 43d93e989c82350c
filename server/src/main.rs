//! `arena`, the Felt Arena referee. `docs/architecture.md` has the map.

mod bots;
mod cli;
mod input;
mod phh;

fn main() -> std::process::ExitCode {
    cli::main()
}
