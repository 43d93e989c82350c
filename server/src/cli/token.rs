use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_reports::columns;
use felt_arena_text::{InputError, printable};
use serde_json::{Value, json};

use super::serve::USUAL_DIR;
use crate::tokens::{Holder, Tokens};

/// Say who may connect to `arena serve`. A change holds at once
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena token add mine --owner ann\n  arena token list\n  arena token revoke mine"
)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// The host's folder
    #[arg(long, global = true, value_name = "DIR", default_value = USUAL_DIR)]
    out: PathBuf,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a new token for the bot with this name. It is shown this once
    #[command(after_help = "Example:\n  arena token add mine --owner ann")]
    Add {
        /// The name under which it plays
        #[arg(value_parser = name)]
        name: String,
        /// Whose bot it is. An owner sees all its bots' cards [default: the name]
        #[arg(long, value_parser = name)]
        owner: Option<String>,
        /// Make it a token of the host's, which sees everything and seats no bot
        #[arg(long, conflicts_with = "owner")]
        host: bool,
    },
    /// List who has one
    #[command(after_help = "Example:\n  arena token list")]
    List {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Take a name's token away, and turn its bot out. Its record stays
    #[command(after_help = "Example:\n  arena token revoke mine")]
    Revoke {
        /// As it was added
        name: String,
    },
}

fn name(text: &str) -> Result<String, &'static str> {
    let is_name =
        (1..=64).contains(&text.trim().chars().count()) && printable(text) == text && !text.contains('@');
    is_name
        .then(|| text.trim().to_owned())
        .ok_or("give 1 to 64 characters, with no `@` and no control characters")
}

pub fn run(Args { command, out }: Args) -> anyhow::Result<ExitCode> {
    if !matches!(command, Command::Add { .. }) && !Tokens::exist_in(&out) {
        return Err(InputError(format!(
            "{}: there are no tokens here; name the host's folder with --out",
            printable(&out.to_string_lossy())
        ))
        .into());
    }
    let tokens = Tokens::open(&out)?;
    let text = match command {
        Command::Add { name, owner, host } => {
            tokens.add(&name, owner.as_ref().unwrap_or(&name), host)? + "\n"
        }
        Command::Revoke { name } => tokens.revoke(&name).map(|()| String::new())?,
        Command::List { json: true } => {
            let holder = |Holder { name, owner, is_host, added, .. }| json!({"name": name, "owner": owner, "host": is_host, "added": added});
            format!("{:#}\n", tokens.list()?.into_iter().map(holder).collect::<Value>())
        }
        Command::List { json: false } => {
            let row = |Holder { name, owner, is_host, added, .. }| {
                vec![name, if is_host { "(the host)".to_owned() } else { owner }, added]
            };
            columns(
                [["name", "owner", "added"].map(str::to_owned).to_vec()]
                    .into_iter()
                    .chain(tokens.list()?.into_iter().map(row)),
                |_| true,
            )
        }
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
