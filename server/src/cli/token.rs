use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_reports::columns;
use felt_arena_text::{InputError, printable, printable_path};
use itertools::Itertools;
use serde::Serialize;

use super::{host_client::HostClient, serve::DEFAULT_HOST_DIR};
use crate::tokens::{Role, TokenHolder, Tokens, read_name};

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
        #[arg(value_parser = read_name)]
        name: String,
        /// Whose bot it is. An owner sees all its bots' cards [default: the name]
        #[arg(long, value_parser = read_name)]
        owner: Option<String>,
        /// Make it a token of the host's, which sees everything and seats no bot
        #[arg(long, conflicts_with = "owner")]
        host: bool,
        /// Make it a token for reading and handing in, which seats no bot
        #[arg(long, conflicts_with = "host")]
        no_seat: bool,
    },
    /// Print a new token in place of ARENA_TOKEN, from the host at ARENA_ADDRESS. The old one stops working
    #[command(after_help = "Example:\n  arena token replace")]
    Replace,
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

pub fn run(Args { command, out }: Args) -> anyhow::Result<ExitCode> {
    let existing = || {
        let missing =
            format!("{}: there are no tokens here; name the host's folder with --out", printable_path(&out));
        anyhow::ensure!(Tokens::exist_in(&out), InputError(missing));
        Tokens::open(&out)
    };
    let text = match command {
        TokenCommand::Add { name, owner, host, no_seat } => {
            let role = match (host, no_seat) {
                (true, _) => Role::Host,
                (false, true) => Role::Team,
                (false, false) => Role::Bot,
            };
            Tokens::open(&out)?.add(&name, owner.as_ref().unwrap_or(&name), role)? + "\n"
        }
        TokenCommand::Replace => {
            let answer: serde_json::Value =
                HostClient::from_environment()?.post("api/token", &[], Vec::new())?;
            printable(answer["token"].as_str().unwrap_or_default()) + "\n"
        }
        TokenCommand::Revoke { name } => existing()?.revoke(&name).map(|()| String::new())?,
        TokenCommand::List { json } => {
            let listed = existing()?.list()?.into_iter().map(ListedToken::from).collect_vec();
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
    has_seat: bool,
}

impl From<TokenHolder> for ListedToken {
    fn from(TokenHolder { name, owner, is_host, has_seat, added, .. }: TokenHolder) -> Self {
        Self { name, owner, host: is_host, added, has_seat }
    }
}

fn table(tokens: Vec<ListedToken>) -> String {
    let heading = ["name", "owner", "added"].map(str::to_owned).to_vec();
    let row = |ListedToken { name, owner, host, added, has_seat }| {
        let owner = if has_seat { owner } else { format!("{owner} (no seat)") };
        vec![name, if host { "(the host)".to_owned() } else { owner }, added]
    };
    columns([heading].into_iter().chain(tokens.into_iter().map(row)), |_| true)
}
