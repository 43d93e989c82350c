//! `arena roster`, which makes the teams of a course and their tokens.

use std::{collections::HashMap, io, path::PathBuf, process::ExitCode};

use anyhow::ensure;
use felt_arena_text::{InputError, counted, quoted, spreadsheet_text};

use super::serve::DEFAULT_HOST_DIR;
use crate::{
    contest::{Contest, RosterFile},
    tokens::{Role, Tokens},
};

/// Make a team for each name in a CSV file, and print its rows again with the new tokens, which are shown this once
#[derive(clap::Args)]
#[command(
    after_help = "A team that has a token keeps it.\n\nExample:\n  arena roster teams.csv > tokens.csv"
)]
pub struct Args {
    /// A row of headings, and a row for each team or for each of its members
    file: PathBuf,
    /// The heading of the teams' names [default: team, group, bot or name]
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
    /// Let each token also seat a remote bot
    #[arg(long)]
    seat: bool,
    /// The host's folder
    #[arg(long, value_name = "DIR", default_value = DEFAULT_HOST_DIR)]
    out: PathBuf,
}

pub fn run(Args { file, column, seat, out }: Args) -> anyhow::Result<ExitCode> {
    let roster = RosterFile::read(&file, column.as_deref())?;
    let tokens = Tokens::open(&out)?;
    let holders = tokens.list()?;
    let mut teams = roster.teams();
    let mut new_names = Vec::new();
    for team in &mut teams {
        match holders.iter().find(|holder| holder.name.to_lowercase() == team.name.to_lowercase()) {
            Some(holder) => {
                ensure!(
                    !holder.is_host,
                    InputError(format!(
                        "{} is the name of a host's token; rename the team",
                        quoted(&team.name)
                    ))
                );
                team.name.clone_from(&holder.name);
            }
            None => new_names.push(team.name.clone()),
        }
    }
    tokens.check_room_for(new_names.len())?;
    let kept = teams.len() - new_names.len();
    Contest::open(&out)?.add_teams(teams)?;

    let role = if seat { Role::Bot } else { Role::Team };
    let mut new_tokens = HashMap::new();
    for name in &new_names {
        new_tokens.insert(name.to_lowercase(), tokens.add(name, name, role)?);
    }
    let mut csv = csv::Writer::from_writer(io::stdout());
    csv.write_record(
        roster.headings.iter().map(|heading| spreadsheet_text(heading)).chain(["token".to_owned()]),
    )?;
    for (name, cells) in &roster.rows {
        let token = new_tokens.get(&name.to_lowercase()).cloned().unwrap_or_default();
        csv.write_record(cells.iter().map(|cell| spreadsheet_text(cell)).chain([token]))?;
    }
    csv.flush()?;
    tracing::info!("Made {}, and {kept} had one already.", counted(new_names.len() as u64, "token"));
    Ok(ExitCode::SUCCESS)
}
