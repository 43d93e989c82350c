//! `arena submit`, which hands in a bot and waits for the verdict.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use felt_arena_text::{InputError, printable, printable_path};

use super::host_client::HostClient;
use crate::{
    contest::{ReviewStep, Snapshot, TaskState, check_zip_size},
    viewer::ShownHandIn,
};

/// Hand in a bot to the host at ARENA_ADDRESS, with ARENA_TOKEN. Exits with 0 if it is accepted, and 1 if not
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena submit my-bot\n  arena submit my-bot.zip --team ann")]
pub struct Args {
    /// The bot's folder, or a zip of it
    #[arg(value_name = "DIR_OR_ZIP")]
    path: PathBuf,
    /// With a host's token, the team for which it is handed in
    #[arg(long)]
    team: Option<String>,
    /// Return as soon as the host has it, without waiting for the verdict
    #[arg(long)]
    no_wait: bool,
}

pub fn run(Args { path, team, no_wait }: Args) -> anyhow::Result<ExitCode> {
    let host = HostClient::from_environment()?;
    let fields = Vec::from_iter(team.as_deref().map(|team| ("team", team)));
    let sent = zip_of(&path).and_then(|zip| host.post::<ShownHandIn>("api/hand-ins", &fields, zip));
    let ShownHandIn { number, team, snapshot, .. } =
        sent.with_context(|| format!("{} is not handed in", printable_path(&path)))?;
    say(&format!("Hand-in {number} of {team} has arrived, as snapshot {snapshot}."));
    if no_wait {
        return Ok(ExitCode::SUCCESS);
    }

    let mut steps_shown = 0;
    let verdict = host.poll(&format!("api/hand-ins/{number}"), |hand_in: &ShownHandIn| {
        for step in hand_in.steps.iter().skip(steps_shown).filter(|step| step.state.has_ended()) {
            say_step(step);
            steps_shown += 1;
        }
        hand_in.state.has_ended()
    });
    let is_accepted = verdict.context("the hand-in stands, but its verdict is not known yet")?.state
        == TaskState::Succeeded;
    say(if is_accepted { "Accepted." } else { "Refused. Whatever was accepted before still plays." });
    Ok(ExitCode::from(u8::from(!is_accepted)))
}

fn zip_of(path: &Path) -> anyhow::Result<Vec<u8>> {
    let unreadable =
        |error| InputError(format!("it cannot be read ({error}); give the bot's folder, or a zip of it"));
    if path.is_dir() {
        let zip = Snapshot::from_folder(path)?.to_zip()?;
        check_zip_size(zip.len() as u64)?;
        return Ok(zip);
    }
    check_zip_size(fs::metadata(path).map_err(unreadable)?.len())?;
    Ok(fs::read(path).map_err(unreadable)?)
}

fn say_step(ReviewStep { name, state, seconds, log }: &ReviewStep) {
    let mark = if *state == TaskState::Succeeded { "ok" } else { "FAIL" };
    say(&format!("{mark:<4}  {name} ({seconds:.1} s)"));
    log.lines().for_each(|line| say(&format!("      {line}")));
}

/// Prints a line. A closed pipe is ignored, so that the exit code still gives the verdict.
fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{}", printable(line));
}
