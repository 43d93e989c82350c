//! Turns a bot's settings into a [`Link`]: it starts the bot's process or waits for a remote bot, and checks its hello.

mod adapted;
mod build;
mod cores;
mod log;
pub(crate) mod no_proxy;
pub(crate) mod overload;
pub(crate) mod process;
mod scripts;
mod setup;
mod shutdown;
mod start_all;
pub mod supervisor;
mod time_taken;
pub(crate) mod usage;

use std::{
    collections::HashMap,
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::{Context, anyhow, bail};
pub use build::{FailedBuilds, build, run_build, try_sandbox};
pub(crate) use cores::CoreShare;
use felt_arena_engine::Step;
use felt_arena_proto::{EVERY_GAME, PROTOCOL_VERSION, v1::Hello};
use felt_arena_referee::settings::{BotCommand, BotSettings, GameSettings};
use felt_arena_text::{counted, quoted, shell_line};
use parking_lot::Mutex;
pub use setup::{BotLaunch, Env, LaunchSetup};
pub use start_all::UnreadyBots;
pub(crate) use start_all::{start_all, with_failed_starts};
pub(crate) use time_taken::TimeTaken;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;
use tonic::{Status, service::Routes};

use self::{
    log::{Log, LogQuota},
    overload::LoadWatch,
    process::Process,
    shutdown::Shutdown,
};
use crate::{
    arena_program::arena_word,
    grpc::{
        Authenticator, Link, StreamMailbox,
        local_server::{Credentials, LocalServer},
        referee_service,
    },
};

/// Killing is quick. This only bounds the wait where the system has stalled.
const KILL_TIME: Duration = Duration::from_secs(5);
/// If bots take longer than this to exit at the end, the user is told what is being waited for.
const QUIET_TIME: Duration = Duration::from_secs(1);

/// A `Launcher` starts bots, and has the server on the loopback address to which they connect.
pub struct Launcher {
    server: LocalServer,
    /// The key is the bot's name.
    launched_bots: Mutex<HashMap<String, LaunchedBot>>,
    /// A remote bot keeps one token for the whole run. The key is the bot's name.
    remote_credentials: Mutex<HashMap<String, Arc<Credentials>>>,
    processes: TaskTracker,
    pub(crate) cores: CoreShare,
}

/// A `LaunchedBot` is what all the processes of one bot share.
#[derive(Clone, Default)]
struct LaunchedBot {
    log_quota: LogQuota,
    /// At a host, the bot's shutdown time may change between its launches.
    longest_shutdown_time: Duration,
    has_warned_of_kill: Arc<AtomicBool>,
    time_taken: TimeTaken,
}

impl Launcher {
    /// Starts the server. The bots may fill this many `cores`.
    pub async fn open(cores: usize) -> anyhow::Result<Self> {
        Ok(Self {
            server: LocalServer::start().await?,
            launched_bots: Mutex::default(),
            remote_credentials: Mutex::default(),
            processes: TaskTracker::new(),
            cores: CoreShare::new(cores),
        })
    }

    /// Returns a mailbox for a host's remote bot, whose seat is held for `grace` if it loses its stream.
    pub fn new_mailbox(&self, name: &str, grace: Duration) -> StreamMailbox {
        let time_taken = self.launched_bots.lock().entry(name.to_owned()).or_default().time_taken.clone();
        StreamMailbox::new(Some(grace), self.server.stopwatch.clone()).of_bot(name, time_taken)
    }

    /// Returns how long play has waited for the bot with this name to start and to answer.
    pub fn time_taken(&self, name: &str) -> Duration {
        self.launched_bots.lock().get(name).map(|bot| bot.time_taken.total()).unwrap_or_default()
    }

    /// Returns a link whose stream has ended, so that a bot which did not start forfeits as one that crashed does.
    pub(crate) fn failed_link(&self, cause: String) -> Link {
        Link::failed(StreamMailbox::new(None, self.server.stopwatch.clone()), cause)
    }

    /// Returns the referee's services for another listener, whose tokens the `authenticator` knows.
    pub async fn routes(&self, authenticator: Arc<dyn Authenticator>) -> anyhow::Result<Routes> {
        referee_service::routes(authenticator, self.server.stopwatch.clone()).await
    }

    /// Returns a new link to the bot, which will play at up to `most_tables` at once. The output of its process goes to
    /// the file `log`.
    pub async fn connect(
        &self,
        bot: &BotSettings,
        env: &Env,
        game: &GameSettings,
        most_tables: u32,
        log: Option<PathBuf>,
    ) -> anyhow::Result<Link> {
        let env = &env.for_play(bot, most_tables);
        let connected = match &bot.run {
            BotCommand::Remote => self.wait_for_remote(bot).await,
            BotCommand::Builtin(name) => {
                self.launch(&[arena_word()?.into(), "bot".into(), name.into()], bot, env, log).await
            }
            BotCommand::Solver(file) => {
                self.launch(
                    &[arena_word()?.into(), "bot".into(), format!("solver:{file}").into()],
                    bot,
                    env,
                    log,
                )
                .await
            }
            BotCommand::Program(words) => self.launch(&os_words(words), bot, env, log).await,
            BotCommand::Adapted(adapted) => self.launch_adapted(bot, adapted, env, game, log).await,
        };
        let name = quoted(&bot.name);
        let mut link = connected.with_context(|| format!("bot {name} did not start"))?;
        if let Some(refusal) = why_hello_is_refused(link.hello(), game) {
            link.end(Some(Status::failed_precondition(&refusal)));
            link.close().await;
            bail!("bot {name} is refused: {refusal}");
        }
        Ok(link)
    }

    /// Waits until every process is gone, and stops the server. All links must have been dropped.
    pub async fn close(self) {
        self.processes.close();
        if timeout(QUIET_TIME, self.processes.wait()).await.is_err() {
            tracing::info!("Waiting for bots to save their state and exit. Ctrl-C stops them at once.");
            let shutdown_time = self.launched_bots.lock().values().map(|bot| bot.longest_shutdown_time).max();
            let _ = timeout(shutdown_time.unwrap_or_default() + KILL_TIME, self.processes.wait()).await;
        }
        drop(self.remote_credentials);
        self.server.close().await;
    }

    /// Tells the user how to start a remote bot, and waits for its hello.
    async fn wait_for_remote(&self, bot: &BotSettings) -> anyhow::Result<Link> {
        let issue = || Arc::new(self.server.issue_credentials());
        let credentials =
            self.remote_credentials.lock().entry(bot.name.clone()).or_insert_with(issue).clone();
        let Credentials { address, token, mailbox, .. } = &*credentials;
        let name = quoted(&bot.name);
        tracing::info!("Waiting for {name}. Start it with:\n  ARENA_ADDRESS={address} ARENA_TOKEN={token}");
        let hello = async {
            // A bot that connected early may have been stopped since, and that is not a forfeit.
            loop {
                let mut link = mailbox.wait_for_link().await;
                if link.is_open() {
                    return link;
                }
            }
        };
        self.within_startup_time(bot, hello).await.map_err(|failure| anyhow!("it {failure}"))
    }

    /// Runs the command in `words` as the bot, and waits for its hello.
    async fn launch(
        &self,
        words: &[OsString],
        bot: &BotSettings,
        env: &Env,
        log: Option<PathBuf>,
    ) -> anyhow::Result<Link> {
        let credentials = self.server.issue_credentials();
        let shared = self.note_launch(bot);
        let _wait = shared.time_taken.begin_wait();
        let log = Log::new(log, shared.log_quota);
        let mut process = Process::start(words, bot, env, Some(&credentials), log, &self.processes)
            .context("the referee could not start a process")?;
        let load = LoadWatch::from_launch(process.id);
        let hello = async {
            tokio::select! {
                biased;
                link = credentials.mailbox.wait_for_link() => Ok(link),
                ended = process.wait() => Err(ended.exit + " before it said hello"),
            }
        };
        let failure = match self.within_startup_time(bot, hello).await {
            Ok(Ok(mut link)) => {
                process.shutdown = Some(Shutdown::new(bot, shared.has_warned_of_kill));
                link.process = Some(process);
                link.time_taken = shared.time_taken;
                return Ok(link);
            }
            Ok(Err(exit)) => exit,
            Err(lateness) => match load.overload() {
                Some(overload) => format!(
                    "{lateness}\n  It was waiting for a core: the machine is overloaded, with a load of {} on {}.",
                    overload.load,
                    counted(overload.cores.into(), "core")
                ),
                None => lateness,
            },
        };
        let output = process.kill().await.last_lines();
        let own_words = own_words(bot);
        // A build that ends well may still have left its files under other names.
        let build_words = bot.build.iter().map(|build| &build.words[..]);
        let flaws = scripts::flaws(bot, [&own_words[..]].into_iter().chain(build_words));
        bail!("`{}` {failure}{flaws}\n{output}", shell_line(&own_words))
    }

    /// Returns what a new process of the bot shares with its others.
    fn note_launch(&self, bot: &BotSettings) -> LaunchedBot {
        let mut launched_bots = self.launched_bots.lock();
        let shared = launched_bots.entry(bot.name.clone()).or_default();
        shared.longest_shutdown_time = shared.longest_shutdown_time.max(bot.shutdown_time);
        shared.clone()
    }

    /// Waits for a bot's hello. The error is the end of a sentence about the bot.
    async fn within_startup_time<F: Future>(&self, bot: &BotSettings, hello: F) -> Result<F::Output, String> {
        let stopwatch = &self.server.stopwatch;
        let deadline = bot.startup_time.map(|limit| stopwatch.now() + limit);
        stopwatch.timeout_at(deadline, hello).await.ok_or_else(|| {
            let limit = humantime::format_duration(bot.startup_time.unwrap_or_default());
            format!("said no hello within {limit}; if it needs longer, raise its `startup_time`")
        })
    }
}

/// Returns the bot's command as its entry gives it, without the adapter that may run it.
fn own_words(bot: &BotSettings) -> Vec<String> {
    match &bot.run {
        BotCommand::Program(words) => words.clone(),
        BotCommand::Adapted(adapted) => adapted.words.clone(),
        BotCommand::Builtin(name) => vec![format!("builtin:{name}")],
        BotCommand::Solver(file) => vec![format!("solver:{file}")],
        BotCommand::Remote => Vec::new(),
    }
}

/// Converts the words of a command to the system's strings.
fn os_words(words: &[String]) -> Vec<OsString> {
    words.iter().map(OsString::from).collect()
}

/// Returns the reason why a bot with this hello cannot play the game, if there is one.
pub fn why_hello_is_refused(hello: &Hello, game: &GameSettings) -> Option<String> {
    if hello.protocol_version != PROTOCOL_VERSION {
        let version = hello.protocol_version;
        return Some(format!(
            "its hello has protocol_version {version}, and this referee speaks {PROTOCOL_VERSION}"
        ));
    }
    let default_games = ["holdem".to_owned()];
    let games = if hello.games.is_empty() { &default_games } else { &hello.games[..] };
    let name = &game.preset;
    let family = game.only_game().map(|game| game.family()).filter(|family| !family.is_none());
    let lists = |entry: &str| games.iter().any(|listed| listed.eq_ignore_ascii_case(entry));
    if lists(name) || lists(EVERY_GAME) || family.is_some_and(|family| lists(family.name)) {
        return None;
    }
    if lists("*") {
        return Some(format!(
            "it says that it plays `*`, but not that it understands {}, which {name} has; use a newer SDK, or add \
             {name} or `{EVERY_GAME}` to the `games` of its hello",
            what_needs_a_description(game)?
        ));
    }
    Some(format!(
        "it plays {}, not {name}; add {name} to the `games` of its hello",
        quoted(&games.join(", "))
    ))
}

/// Returns what a game's turns have that `*` does not promise to understand.
fn what_needs_a_description(game: &GameSettings) -> Option<&'static str> {
    let Some(game) = game.only_game() else { return Some("a mix of games") };
    let (_, before_last) = game.steps().split_last()?;
    if game.has_up_cards() {
        Some("up-cards")
    } else if game.steps().iter().any(|step| step.cards_given_up() > 0) {
        Some("discards without a draw")
    } else {
        before_last.contains(&Step::Declare).then_some("play after a declaration")
    }
}
