use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap_complete::Shell;

/// Print a script that completes arena's commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  arena completions bash > ~/.local/share/bash-completion/completions/arena"
)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> anyhow::Result<ExitCode> {
    // The script is written to memory first, since the library panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::public_commands(), "arena", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
