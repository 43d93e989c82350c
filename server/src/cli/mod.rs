//! The command line. Each command has a file with its arguments and a `run`.

mod bot;
mod verify;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{Parser, Subcommand};

use crate::input::WrongInput;

/// A referee for poker bots: seeded, reproducible matches over gRPC.
#[derive(Parser)]
#[command(name = "arena", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Verify(verify::Args),
    Bot(bot::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Verify(args) => verify::run(args),
        Command::Bot(args) => bot::run(args),
    };
    outcome.unwrap_or_else(|error| {
        // Whoever reads our output, such as `head`, has had enough.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::from(if error.is::<WrongInput>() { 2 } else { 1 })
    })
}
