//! From a bot's settings to a [`Link`]: starts its process or waits for it, and checks its hello.

mod build;
mod cores;
mod fingerprint;
mod log;
pub(crate) mod process;
mod setup;
pub mod supervisor;

pub use build::{FailedBuilds, build, try_sandbox};
pub(crate) use cores::{Activity, CoreShare};
pub use fingerprint::VersionSource;
pub use setup::{BotLaunch, Env, LaunchSetup};

use std::{
    collections::HashMap,
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Context, anyhow};
use felt_arena_proto::{PROTOCOL_VERSION, v1::Hello};
use felt_arena_referee::settings::{BotCommand, BotSettings, GameSettings};
use felt_arena_text::{quoted, shell_line};
use tokio_util::task::TaskTracker;
use tonic::{Status, service::Routes};

use self::{
    cores::Cores,
    log::{Allowance, Log},
    process::Process,
};
use crate::{
    adapters,
    grpc::{
        Authenticator, ConnectionSlot, Link,
        lobby::{Lobby, Pass},
        service::RefereeService,
    },
};

/// Killing is quick. This only bounds the wait where the system has stalled.
const KILL_TIME: Duration = Duration::from_secs(5);

/// What outlasts a bot's processes.
#[derive(Clone)]
struct Kept {
    allowance: Allowance,
    /// A remote bot keeps one token for the whole run.
    pass: Option<Arc<Pass>>,
}

struct Entry<'a> {
    settings: &'a BotSettings,
    env: &'a Env,
    allowance: Allowance,
    /// For a bot of another arena, the command of its adapter, which the bot's own follows.
    adapter: Vec<OsString>,
}

pub struct Launcher {
    lobby: Lobby,
    /// By the bot's name.
    kept: Mutex<HashMap<String, Kept>>,
    processes: TaskTracker,
    cores: Arc<Cores>,
}

impl Launcher {
    /// `jobs` is how many cores its bots may fill.
    pub async fn open(jobs: usize) -> anyhow::Result<Self> {
        let (lobby, cores) = (Lobby::open().await?, Cores::new(jobs));
        Ok(Self { lobby, kept: Mutex::default(), processes: TaskTracker::new(), cores })
    }

    pub(crate) fn share_cores(&self) -> CoreShare {
        self.cores.share()
    }

    /// For a host's remote bot.
    pub fn new_door(&self, grace: Duration) -> ConnectionSlot {
        ConnectionSlot::new(Some(grace), self.lobby.stopwatch.clone())
    }

    /// The referee's services for another listener, where `doorman` knows the tokens.
    pub async fn routes(&self, doorman: Arc<dyn Authenticator>) -> anyhow::Result<Routes> {
        crate::grpc::lobby::routes(RefereeService::new(doorman, self.lobby.stopwatch.clone())).await
    }

    fn kept_for(&self, bot: &BotSettings) -> Kept {
        let new = || Kept {
            allowance: Allowance::default(),
            pass: (bot.run == BotCommand::Remote).then(|| Arc::new(self.lobby.new_pass())),
        };
        self.kept
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(bot.name.clone())
            .or_insert_with(new)
            .clone()
    }

    /// A new connection from this bot. Its output goes to the file `log`.
    pub async fn connect(
        &self,
        bot: &BotSettings,
        env: &Env,
        game: &GameSettings,
        log: Option<PathBuf>,
    ) -> anyhow::Result<Link> {
        let Kept { allowance, pass } = self.kept_for(bot);
        let (settings, adapter) = adapters::as_launched(bot, game)?;
        let entry = &Entry { settings: &settings, env, allowance, adapter };
        let name = quoted(&entry.settings.name);
        let mut link = match pass {
            Some(pass) => self.wait_for(entry, &pass).await,
            None => self.launch(entry, log).await,
        }
        .with_context(|| format!("bot {name} did not start"))?;

        if let Some(refusal) = refusal(link.hello(), game) {
            link.end(Some(Status::failed_precondition(&refusal)));
            link.close().await;
            return Err(anyhow!("bot {name} is refused: {refusal}"));
        }
        Ok(link)
    }

    /// Waits until every process is gone. All links must have been dropped.
    pub async fn close(self) {
        self.processes.close();
        let _ = tokio::time::timeout(KILL_TIME, self.processes.wait()).await;
        drop(self.kept);
        self.lobby.close().await;
    }

    async fn within_startup_time<T>(
        &self,
        entry: &Entry<'_>,
        work: impl Future<Output = T>,
    ) -> Result<T, String> {
        let (stopwatch, limit) = (&self.lobby.stopwatch, entry.settings.startup_time);
        stopwatch.until(limit.map(|limit| stopwatch.now() + limit), work).await.ok_or_else(|| {
            let limit = humantime::format_duration(limit.unwrap_or_default());
            format!("said no hello within {limit}; if it needs longer, raise its `startup_time`")
        })
    }

    async fn wait_for(&self, entry: &Entry<'_>, Pass { token, door, .. }: &Pass) -> anyhow::Result<Link> {
        let (name, address) = (quoted(&entry.settings.name), self.lobby.address);
        tracing::info!("Waiting for {name}. Start it with:\n  ARENA_ADDRESS={address} ARENA_TOKEN={token}");
        let arrival = async {
            // One that came early may have been stopped since, and that is no forfeit.
            loop {
                let mut link = door.arrival().await;
                if link.is_open() {
                    return link;
                }
            }
        };
        self.within_startup_time(entry, arrival).await.map_err(|late| anyhow!("it {late}"))
    }

    async fn launch(&self, entry: &Entry<'_>, log: Option<PathBuf>) -> anyhow::Result<Link> {
        let words: Vec<OsString> = match &entry.settings.run {
            BotCommand::Builtin(name) => vec![std::env::current_exe()?.into(), "bot".into(), name.into()],
            BotCommand::Program(words) => words.iter().map(OsString::from).collect(),
            BotCommand::Remote => unreachable!("a remote bot has a door"),
            BotCommand::Adapted(bot) => {
                entry.adapter.iter().cloned().chain(bot.words.iter().map(OsString::from)).collect()
            }
        };
        let pass = self.lobby.new_pass();
        let env = [("ARENA_ADDRESS", &*self.lobby.address.to_string()), ("ARENA_TOKEN", &*pass.token)];
        let log = Log::new(log, entry.allowance.clone());
        let mut process = Process::start(&words, entry.settings, entry.env, &env, log, &self.processes)
            .context("the referee could not start a process")?;

        let arrival = async {
            tokio::select! {
                biased;
                link = pass.door.arrival() => Ok(link),
                ending = process.ending() => Err(ending.exit + " before it said hello"),
            }
        };
        match self.within_startup_time(entry, arrival).await.flatten() {
            Ok(mut link) => {
                link.process = Some(process);
                Ok(link)
            }
            Err(what) => {
                process.kill();
                let command = shell_line(words.iter().map(|word| word.to_string_lossy()));
                Err(anyhow!("`{command}` {what}\n{}", process.ending().await.last_lines()))
            }
        }
    }
}

/// Why a bot with this hello cannot play the game.
pub fn refusal(hello: &Hello, game: &GameSettings) -> Option<String> {
    if hello.protocol_version != PROTOCOL_VERSION {
        let version = hello.protocol_version;
        return Some(format!(
            "its hello has protocol_version {version}, and this referee speaks {PROTOCOL_VERSION}"
        ));
    }
    let unlisted = ["holdem".to_owned()];
    let games = if hello.games.is_empty() { &unlisted } else { &hello.games[..] };
    let (game, family) = (&game.preset, game.game().family().name);
    let plays = |listed: &String| ["*", game, family].iter().any(|name| name.eq_ignore_ascii_case(listed));
    (!games.iter().any(plays)).then(|| {
        format!("it plays {}, not {game}; add {game} to the `games` of its hello", quoted(&games.join(", ")))
    })
}
