use std::{
    io::{self, Write},
    os::unix::net::UnixListener,
    path::PathBuf,
    process::ExitCode,
    thread,
};

use felt_arena_referee::settings::BotCommand;
use felt_arena_runner::run::{Invocation, RunSetup};
use felt_arena_store::{RunFolder, RunReader};
use felt_arena_text::{InputError, counted, shell_line};

use super::{
    command_line,
    flags::Table,
    foreground::{Foreground, StoppedEarly},
    runtime,
    view::Port,
};
use crate::{
    settings_file::{self, Node},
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
    fn setup(&self, words: Vec<String>) -> anyhow::Result<RunSetup> {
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
        let mut setup = settings_file::read_setup(&root, &std::env::current_dir()?, Some(&seats))?;
        setup.settings.bots[0].run = BotCommand::Program(words);
        setup.settings.bots[0].persistent = true;
        Ok(setup)
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let private = tempfile::tempdir()?;
    let socket = private.path().join("seat");
    let words = [std::env::current_exe()?, SIT.into(), socket.clone()]
        .map(|word| word.to_string_lossy().into_owned());
    let mut setup = args.setup(words.into())?;
    let (mut foreground, loopback) = (Foreground::new(&setup, None)?, Loopback::bind(args.port.port)?);
    setup.build()?;
    let folder = RunFolder::claim(args.out.as_deref())?;
    if !folder.is_new {
        return Err(folder.refuse("it already holds a run, which is never overwritten").into());
    }

    let invocation = Invocation::in_folder(setup, folder, None)?;
    let settings = &invocation.setup.settings;
    let names = settings.bots.iter().map(|bot| bot.name.clone()).collect();
    let seat = Seat::new(settings.game.clone(), names, UnixListener::bind(&socket)?);
    let _ = writeln!(io::stderr(), "The seed's hash is {}. Take your seat at:", settings.seed_hash());
    let router = seat.clone().router();
    thread::spawn(move || loopback.serve(router));
    let played = foreground.play(&invocation, &invocation.plan());
    drop(foreground);
    let stays = played.is_ok() || seat.has_left();
    if let Err(error) = played
        && !StoppedEarly::is_interruption(&error)
    {
        return Err(error);
    }

    let waiter = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let interruption = waiter.block_on(async { runtime::interruption() })?;
    let run: Result<RunReader, InputError> = RunReader::open(&invocation.folder.dir);
    // The pages wait for a folder that is claimed.
    drop(invocation);
    if let Ok(run) = &run {
        let view = shell_line([&*command_line::program(), "view", &run.dir.to_string_lossy()]);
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
