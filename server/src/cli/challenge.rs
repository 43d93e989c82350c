//! `arena challenge`, which asks a host for an unrated match and fetches its hands.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, ensure};
use felt_arena_text::{printable, printable_path};

use super::{flags::check_out_is_new, host_client::HostClient};
use crate::contest::{Challenge, TaskState};

/// Ask the host at ARENA_ADDRESS for an unrated match against any bot, and save its hands and your bot's log
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena challenge tight")]
pub struct Args {
    /// The opponent's name in the host's standings
    opponent: String,
    /// A new folder for hands.phhs and log.txt [default: challenge-NUMBER]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(Args { opponent, out }: Args) -> anyhow::Result<ExitCode> {
    out.as_deref().map(check_out_is_new).transpose()?;
    let host = HostClient::from_environment()?;
    let Challenge { number, .. } = host.post("api/challenges", &[("opponent", &opponent)], Vec::new())?;
    tracing::info!("Waiting for challenge {number}.");
    let played =
        host.poll(&format!("api/challenges/{number}"), |challenge: &Challenge| challenge.state.has_ended())?;
    let outcome = printable(&played.outcome);
    ensure!(played.state == TaskState::Succeeded, outcome);

    let hands = host.get(&format!("challenges/{number}/hands.phhs"))?;
    let log = host.get(&format!("challenges/{number}/log.txt"))?;
    let out = out.unwrap_or_else(|| unused_folder(&format!("challenge-{number}")));
    let save = || {
        fs::create_dir_all(&out)?;
        fs::write(out.join("hands.phhs"), hands)?;
        fs::write(out.join("log.txt"), log)
    };
    let folder = printable_path(&out);
    save().with_context(|| format!("cannot write in {folder}"))?;
    let page = printable(&host.front_page);
    writeln!(
        io::stdout(),
        "{outcome}\nIts hands and your bot's log are in {folder}, and at {page}challenges/{number}/"
    )?;
    Ok(ExitCode::SUCCESS)
}

/// Returns the name, with a number after it if it is taken, as by a challenge on another host.
fn unused_folder(name: &str) -> PathBuf {
    let mut folder = PathBuf::from(name);
    let mut copy = 1;
    while folder.exists() {
        copy += 1;
        folder = format!("{name}-{copy}").into();
    }
    folder
}
