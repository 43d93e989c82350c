use std::{
    collections::HashSet,
    io::{self, Write},
    os::unix::net::UnixListener,
    path::{Path, PathBuf},
    process::ExitCode,
    thread,
    time::Duration,
};

use felt_arena_referee::settings::{BotCommand, BotSettings};
use felt_arena_runner::run::{Invocation, RunSetup};
use felt_arena_store::{RunFolder, RunReader};
use felt_arena_text::{counted, shell_line};

use super::{
    command_line,
    flags::{KEY_HELP, Table, listed_bots},
    foreground::{Foreground, StoppedEarly},
    runtime,
    view::Port,
};
use crate::{
    settings_file::BotKeys,
    web::{self, Loopback, PersonSeat, Site},
};

const INCIDENT_INTERVAL: Duration = Duration::from_millis(500);

/// Play against your bot yourself, in the browser. You may leave at any time
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena play 'python3 bot.py'\n  arena play builtin:tight builtin:loose --game badugi"
)]
pub struct Args {
    /// One for each other seat: a name in arena.yaml, builtin:NAME, a command in quotes, or `remote`
    #[arg(value_name = "BOT", required = true, num_args = 1..)]
    bots: Vec<String>,
    #[command(flatten)]
    table: Table,
    #[arg(long, help = KEY_HELP, value_name = "N", allow_negative_numbers = true)]
    hands: Option<String>,
    #[arg(long, help = KEY_HELP, allow_hyphen_values = true)]
    seed: Option<String>,
    /// A new folder for the record [default: one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    port: Port,
}

/// Play a person's seat, with the actions that `arena play` sends through this socket
#[derive(clap::Args)]
pub struct SitArgs {
    socket: PathBuf,
}

pub fn sit(SitArgs { socket }: SitArgs) -> anyhow::Result<ExitCode> {
    web::sit(&socket)?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// Returns the setup of a match whose first player is the person, who plays through the command `words`.
    fn setup(&self, words: Vec<String>) -> anyhow::Result<RunSetup> {
        const COMMAND: &str = "arena play";
        // Like a remote bot, a person has one instance and any time to sit down.
        let person = BotKeys::from_argument(COMMAND, "remote").named("human");
        let bots = [person].into_iter().chain(listed_bots(&self.bots));
        let mut input = self.table.input(COMMAND, self.bots.len() + 1, bots)?;
        input.keys.play.hands.set_from_flag("--hands", &self.hands);
        input.keys.seed.set_from_flag("--seed", &self.seed);
        let mut setup = input.resolve()?;
        setup.settings.duplicate = Some(false);
        setup.settings.clock.decision_time = None;
        setup.settings.bots[0].run = BotCommand::Program(words);
        setup.settings.bots[0].persistent = true;
        Ok(setup)
    }
}

/// Prints each bot's faults and crashes as they are stored, until the process ends.
fn warn_of_incidents(dir: &Path) {
    let mut told = HashSet::new();
    loop {
        thread::sleep(INCIDENT_INTERVAL);
        for incident in web::incidents(dir).into_iter().filter(|incident| told.insert(incident.clone())) {
            tracing::warn!("{incident}");
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let private = tempfile::tempdir()?;
    let socket = private.path().join("seat");
    let words = [std::env::current_exe()?, BotSettings::PERSON_COMMAND.into(), socket.clone()]
        .map(|word| word.to_string_lossy().into_owned());
    let mut setup = args.setup(words.into())?;
    let mut foreground = Foreground::new(&setup, None)?;
    let loopback = Loopback::bind(args.port.port)?;
    setup.build()?;
    let folder = RunFolder::claim(args.out.as_deref())?;
    if !folder.is_new {
        return Err(folder.refuse("it already holds a run, which is never overwritten").into());
    }

    let invocation = Invocation::in_folder(setup, folder, None)?;
    let settings = &invocation.setup.settings;
    let names = settings.bots.iter().map(|bot| bot.name.clone()).collect();
    let dir = invocation.folder.dir.clone();
    let seat = PersonSeat::new(settings.game.clone(), names, dir.clone(), UnixListener::bind(&socket)?);
    tracing::info!("The seed's hash is {}. Take your seat at:", settings.seed_hash());
    let router = seat.clone().router();
    // The listener below keeps Ctrl-C from ending the process, so play must be listening before it.
    foreground.listen_for_interruption()?;
    writeln!(io::stdout(), "{}", loopback.url()?)?;
    thread::spawn(move || warn_of_incidents(&dir));
    thread::spawn(move || loopback.serve(router));
    let waiter = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    // This catches a Ctrl-C that comes just as the last hand ends, when play no longer handles one.
    let mut interruption = waiter.block_on(async { runtime::interruption() })?;
    let played = foreground.play(&invocation, &invocation.plan());
    drop(foreground);
    let keeps_serving = played.is_ok() || seat.has_left();
    if let Err(error) = played
        && !StoppedEarly::is_interruption(&error)
    {
        return Err(StoppedEarly::without_advice(error));
    }

    if seat.has_left() {
        // Leaving stops play with a signal, which must not end the pages too.
        interruption = waiter.block_on(async { runtime::interruption() })?;
    }
    let run = RunReader::open(&invocation.folder.dir);
    // The pages cannot show the run while its folder is claimed.
    drop(invocation);
    if let Ok(run) = &run {
        let view = shell_line([&*command_line::program(), "view", &run.dir.to_string_lossy()]);
        let hands = counted(run.hands_stored(&run.matches[0])?, "hand");
        tracing::info!("Kept {hands}. To see them again:\n  {view}");
    }
    if keeps_serving {
        seat.close(run.ok().map(|run| Site::local(&run.dir)).transpose()?);
        tracing::info!("Play is over. The pages stay up until Ctrl-C.");
        waiter.block_on(interruption);
    }
    Ok(ExitCode::SUCCESS)
}
