use std::{
    io::{self, Write},
    os::unix::net::UnixListener,
    path::PathBuf,
    process::ExitCode,
    thread,
};

use super::{invocation, play::Table, runtime, sitting::Sitting, view::Port};
use crate::{
    config::{Command, Node, Settings, shell_line},
    input::WrongInput,
    plan::Plan,
    reports::counted,
    store::{Folder, Run},
    transport,
    web::{self, Loopback, Seat, Site},
};

pub const SIT: &str = "sit";

/// Play against your bot yourself, in the browser
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena play 'python3 bot.py'\n  arena play builtin:tight builtin:loose --game badugi"
)]
pub struct Args {
    /// One for each other seat: builtin:NAME, a command in quotes, or `remote`
    #[arg(value_name = "BOT", required = true, num_args = 1..)]
    bots: Vec<String>,
    #[command(flatten)]
    table: Table,
    /// The most hands; you may leave at any time [default: 10000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    hands: Option<String>,
    /// Any text or number; it fixes the cards [default: 256 random bits]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// A new folder for the record [default: one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    port: Port,
}

/// The person's bot, which `arena play` launches.
#[derive(clap::Args)]
pub struct SitArgs {
    socket: PathBuf,
}

pub fn sit(SitArgs { socket }: SitArgs) -> anyhow::Result<ExitCode> {
    web::sit(&socket)?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// The person comes first, and plays by the command `words`.
    fn settings(&self, words: Vec<String>) -> anyhow::Result<Settings> {
        const PLACE: &str = "arena play";
        let (person, off) = ("remote".to_owned(), |word: &str| Some(word.to_owned()));
        let bots = self.bots.iter().zip(1..).map(|(bot, nth)| (format!("bot {nth}"), None, bot));
        let mut root =
            self.table.root(PLACE, [(PLACE.to_owned(), Some("human"), &person)].into_iter().chain(bots))?;
        root.set_from_flags([
            ("hands", &self.hands),
            ("seed", &self.seed),
            ("duplicate", &off("false")),
            ("decision_time", &off("off")),
        ]);
        let seats = Node::text(PLACE, (self.bots.len() + 1).to_string());
        let mut settings = Settings::read(&root, &std::env::current_dir()?, Some(&seats))?;
        (settings.bots[0].run, settings.bots[0].persistent) = (Command::Program(words), true);
        Ok(settings)
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let private = tempfile::tempdir()?;
    let socket = private.path().join("seat");
    let words = [std::env::current_exe()?, SIT.into(), socket.clone()]
        .map(|word| word.to_string_lossy().into_owned());
    let mut settings = args.settings(words.into())?;
    let (mut sitting, loopback) = (Sitting::new(&settings, None)?, Loopback::bind(args.port.port)?);
    transport::build(&mut settings.bots)?;
    let folder = Folder::claim(args.out.as_deref())?;
    if !folder.is_new {
        return Err(folder.refuse("it already holds a run, which is never overwritten").into());
    }

    let names = settings.bots.iter().map(|bot| bot.name.clone()).collect();
    let seat = Seat::new(settings.game.clone(), names, UnixListener::bind(&socket)?);
    let _ = writeln!(io::stderr(), "The seed's hash is {}. Take your seat at:", settings.seed_hash());
    let router = seat.clone().router();
    thread::spawn(move || loopback.serve(router));
    let played = sitting.play(&settings, &Plan::of(&settings, &[]), &folder, &folder.logs(1));
    drop(sitting);
    let stays = played.is_ok() || seat.has_left();
    if let Err(error) = played
        && !runtime::is_interruption(&error)
    {
        return Err(error);
    }

    let waiter = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let interruption = waiter.block_on(async { runtime::interruption() })?;
    let run: Result<Run, WrongInput> = Run::open(&folder.dir);
    // The pages wait for a folder that is claimed.
    drop(folder);
    if let Ok(run) = &run {
        let view = shell_line([&*invocation::program(), "view", &run.dir.to_string_lossy()]);
        let hands = counted(run.hands_stored(&run.matches[0])?, "hand");
        let _ = writeln!(io::stderr(), "Kept {hands}. To see them again:\n  {view}");
    }
    if stays {
        seat.close(run.ok().map(|run| Site::local(&run.dir)).transpose()?);
        let _ = writeln!(io::stderr(), "Play is over. The pages stay up until Ctrl-C.");
        waiter.block_on(interruption);
    }
    Ok(ExitCode::SUCCESS)
}
