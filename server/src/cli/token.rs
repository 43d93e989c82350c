use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_reports::columns;
use felt_arena_text::{InputError, printable, printable_path};
use itertools::Itertools;
use serde::Serialize;

use super::serve::DEFAULT_HOST_DIR;
use crate::tokens::{TokenHolder, Tokens};

/// Say who may connect to `arena serve`. A change holds at once
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena token add mine --owner ann\n  arena token list\n  arena token revoke mine"
)]
pub struct Args {
    #[command(subcommand)]
    command: TokenCommand,
    /// The host's folder
    #[arg(long, global = true, value_name = "DIR", default_value = DEFAULT_HOST_DIR)]
    out: PathBuf,
}

#[derive(clap::Subcommand)]
enum TokenCommand {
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
        /// The name under which the token was added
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
    if !matches!(command, TokenCommand::Add { .. }) && !Tokens::exist_in(&out) {
        let remedy = "name the host's folder with --out";
        anyhow::bail!(InputError(format!("{}: there are no tokens here; {remedy}", printable_path(&out))));
    }
    let tokens = Tokens::open(&out)?;
    let text = match command {
        TokenCommand::Add { name, owner, host } => {
            tokens.add(&name, owner.as_ref().unwrap_or(&name), host)? + "\n"
        }
        TokenCommand::Revoke { name } => tokens.revoke(&name).map(|()| String::new())?,
        TokenCommand::List { json } => {
            let listed = tokens.list()?.into_iter().map(ListedToken::from).collect_vec();
            if json { serde_json::to_string_pretty(&listed)? + "\n" } else { table(listed) }
        }
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// A `ListedToken` is what `arena token list` says of one token.
#[derive(Serialize)]
struct ListedToken {
    name: String,
    owner: String,
    host: bool,
    added: String,
}

impl From<TokenHolder> for ListedToken {
    fn from(TokenHolder { name, owner, is_host, added, .. }: TokenHolder) -> Self {
        Self { name, owner, host: is_host, added }
    }
}

fn table(tokens: Vec<ListedToken>) -> String {
    let heading = ["name", "owner", "added"].map(str::to_owned).to_vec();
    let row = |ListedToken { name, owner, host, added }| {
        vec![name, if host { "(the host)".to_owned() } else { owner }, added]
    };
    columns([heading].into_iter().chain(tokens.into_iter().map(row)), |_| true)
}
