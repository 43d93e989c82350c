//! `arena field`, which writes a host's hand-ins out as an ordinary ladder.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::SystemTime,
};

use anyhow::{Context, ensure};
use felt_arena_store::RunReader;
use felt_arena_text::{InputError, counted, printable_path};

use super::{flags::check_out_is_new, serve::DEFAULT_HOST_DIR};
use crate::contest::{Contest, write_field};

/// Write the bots that teams have handed in, with an arena.yaml that plays them all, for a final on other machines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena field runs/served --out final")]
pub struct Args {
    /// The host's folder
    #[arg(default_value = DEFAULT_HOST_DIR)]
    dir: PathBuf,
    /// A folder that is not there yet
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Args { dir, out }: Args) -> anyhow::Result<ExitCode> {
    let run = RunReader::open(&dir)?;
    check_out_is_new(&out)?;
    let none = || {
        InputError(format!(
            "{}: no hand-in has been accepted there; name the host's folder",
            printable_path(&dir)
        ))
    };
    let contest = Contest::find(&run.dir)?.ok_or_else(none)?;
    ensure!(!contest.current_hand_ins()?.is_empty(), none());
    if !contest.terms()?.is_frozen_at(SystemTime::now()) {
        tracing::warn!("hand-ins are not frozen, so the field may still change");
    }
    let unfinished = contest.hand_ins()?.iter().filter(|hand_in| !hand_in.state.has_ended()).count();
    if unfinished > 0 {
        tracing::warn!("the field lacks {} with no verdict yet", counted(unfinished as u64, "hand-in"));
    }
    let name = printable_path(&out);
    let written = write_field(&contest, &run.settings, &out).inspect_err(|_| drop(fs::remove_dir_all(&out)));
    let bots = counted(written.with_context(|| format!("cannot write {name}"))? as u64, "bot");
    writeln!(io::stdout(), "Wrote {bots} into {name}. Play them with `arena run` in that folder.")?;
    Ok(ExitCode::SUCCESS)
}
