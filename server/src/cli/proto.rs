use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_text::printable_path;

use crate::kit::Files;

/// Write the protocol's .proto files, for a bot in any language
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena proto")]
pub struct Args {
    /// The files go under arena/v1 in this folder. Nothing is ever overwritten
    #[arg(default_value = "proto")]
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> anyhow::Result<ExitCode> {
    let protos = Files::protos();
    protos.write_into(&dir)?;
    for path in protos.paths() {
        writeln!(io::stdout(), "{}", printable_path(&dir.join(path)))?;
    }
    Ok(ExitCode::SUCCESS)
}
