//! From a bot's settings to a [`Link`]: starts its process or waits for it, and checks its hello.

use std::{ffi::OsString, io::Write, path::PathBuf, time::Duration};

use anyhow::{Context, anyhow};
use felt_arena_proto::{PROTOCOL_VERSION, v1::Hello};
use tokio::sync::Mutex;
use tokio_util::task::TaskTracker;
use tonic::Status;

use super::{
    Ending, Link,
    lobby::{Door, Lobby},
    log::{Allowance, Log},
    process::Process,
};
use crate::{
    adapters,
    config::{BotSettings, Command, GameSettings, shell_line},
    input::{printable, quoted},
};

/// Killing is quick. This only bounds the wait where the system has stalled.
const KILL_TIME: Duration = Duration::from_secs(5);
const SHOWN_LINES: usize = 25;

struct Entry {
    settings: BotSettings,
    allowance: Allowance,
    /// A remote bot keeps one token for the whole run.
    door: Option<Mutex<Door>>,
}

pub struct Launcher {
    lobby: Lobby,
    bots: Vec<Entry>,
    /// The game's name and its family's, either of which a hello may list.
    game: [String; 2],
    processes: TaskTracker,
}

impl Launcher {
    pub async fn open(bots: &[BotSettings], game: &GameSettings) -> anyhow::Result<Self> {
        let lobby = Lobby::open().await?;
        let entry = |settings: &BotSettings| Entry {
            settings: settings.clone(),
            allowance: Allowance::default(),
            door: (settings.run == Command::Remote).then(|| Mutex::new(lobby.new_door())),
        };
        let bots = bots
            .iter()
            .map(|bot| Ok(entry(&*adapters::as_launched(bot, game)?)))
            .collect::<anyhow::Result<_>>()?;
        let game = [game.preset.clone(), game.game().family().name.to_owned()];
        Ok(Self { lobby, bots, game, processes: TaskTracker::new() })
    }

    /// A new connection from this bot. Its output goes to the file `log`.
    pub async fn connect(&self, bot: usize, log: Option<PathBuf>) -> anyhow::Result<Link> {
        let entry = &self.bots[bot];
        let name = quoted(&entry.settings.name);
        let mut link = match &entry.door {
            Some(door) => self.wait_for(entry, &mut *door.lock().await).await,
            None => self.launch(entry, log).await,
        }
        .with_context(|| format!("bot {name} did not start"))?;

        if let Some(refusal) = self.refusal(&link.hello) {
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
        drop(self.bots);
        self.lobby.close().await;
    }

    async fn within_startup_time<T>(
        &self,
        entry: &Entry,
        work: impl Future<Output = T>,
    ) -> Result<T, String> {
        let (stopwatch, limit) = (self.lobby.stopwatch(), entry.settings.startup_time);
        stopwatch.until(limit.map(|limit| stopwatch.now() + limit), work).await.ok_or_else(|| {
            let limit = humantime::format_duration(limit.unwrap_or_default());
            format!("said no hello within {limit}; if it needs longer, raise its `startup_time`")
        })
    }

    async fn wait_for(&self, entry: &Entry, door: &mut Door) -> anyhow::Result<Link> {
        let (name, address) = (quoted(&entry.settings.name), self.lobby.address);
        // On a terminal the progress bar may be on this line.
        let clear = if std::io::IsTerminal::is_terminal(&std::io::stderr()) { "\r\x1b[K" } else { "" };
        let variables = format!("ARENA_ADDRESS={address} ARENA_TOKEN={}", door.token);
        let _ = std::io::stderr()
            .write_all(format!("{clear}Waiting for {name}. Start it with:\n  {variables}\n").as_bytes());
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

    async fn launch(&self, entry: &Entry, log: Option<PathBuf>) -> anyhow::Result<Link> {
        let words: Vec<OsString> = match &entry.settings.run {
            Command::Builtin(name) => vec![std::env::current_exe()?.into(), "bot".into(), name.into()],
            Command::Program(words) => words.iter().map(OsString::from).collect(),
            Command::Remote => unreachable!("a remote bot has a door"),
            Command::Adapted(bot) => {
                bot.adapter.iter().cloned().chain(bot.words.iter().map(OsString::from)).collect()
            }
        };
        let mut door = self.lobby.new_door();
        let env = [("ARENA_ADDRESS", &*self.lobby.address.to_string()), ("ARENA_TOKEN", &*door.token)];
        let log = Log::new(log, entry.allowance.clone());
        let mut process = Process::start(&words, &entry.settings, &env, log, &self.processes)
            .context("the referee could not start a process")?;

        let arrival = async {
            tokio::select! {
                biased;
                link = door.arrival() => Ok(link),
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

    fn refusal(&self, hello: &Hello) -> Option<String> {
        if hello.protocol_version != PROTOCOL_VERSION {
            let version = hello.protocol_version;
            return Some(format!(
                "its hello has protocol_version {version}, and this referee speaks {PROTOCOL_VERSION}"
            ));
        }
        let unlisted = ["holdem".to_owned()];
        let games = if hello.games.is_empty() { &unlisted } else { &hello.games[..] };
        let plays =
            |game: &String| game == "*" || self.game.iter().any(|name| name.eq_ignore_ascii_case(game));
        (!games.iter().any(plays)).then(|| {
            let [game, _] = &self.game;
            format!(
                "it plays {}, not {game}; add {game} to the `games` of its hello",
                quoted(&games.join(", "))
            )
        })
    }
}

impl Ending {
    /// The end of the output, set off and safe to print.
    pub fn last_lines(&self) -> String {
        let lines: Vec<&str> = self.output.trim_end().lines().collect();
        if lines.is_empty() {
            return "  It printed nothing.".to_owned();
        }
        let shown = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(|line| {
            format!("\n  | {}", printable(&line.replace('\t', "    ").chars().take(400).collect::<String>()))
        });
        format!("  Its last output:{}", shown.collect::<String>())
    }
}
