//! One bot: its name, how it is started, and what it may do.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use felt_arena_engine::Chips;
use serde::{Deserialize, Serialize};

/// One bot of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotSettings {
    pub name: String,
    /// A text that changes when the bot does. A bot with a `build` has none until it is built.
    pub fingerprint: String,
    /// The name of the bot's entry, if that has `copies`.
    pub copy_of: Option<String>,
    /// The name of the bot's entry, if that lists values in `params`.
    #[serde(default)]
    pub variant_of: Option<String>,
    /// The variables that the bot is given and that are recorded, unlike those of its `env`.
    #[serde(default)]
    pub params: BTreeMap<String, String>,
    /// Whether the bot is one of a ladder's `opponents`, against which the others are measured.
    #[serde(default)]
    pub is_opponent: bool,
    /// Where the bot's entry was written. A store of format 1 does not say.
    #[serde(default)]
    pub origin: Option<BotOrigin>,
    pub owner: Option<String>,
    /// At a host, the name that the bot had until a later version took it. The store works it out when it reads.
    #[serde(skip)]
    pub retired_from: Option<String>,
    pub run: BotCommand,
    /// The folder in which the bot starts.
    pub dir: PathBuf,
    pub build: Option<Build>,
    pub sandbox: Option<SandboxSettings>,
    /// Whether the bot remembers nothing between hands, so that one process may play many legs.
    pub stateless: bool,
    /// Whether the bot keeps one process for all its matches, and so may learn across them.
    pub persistent: bool,
    /// Whether a run that is resumed asks the bot its stored turns again. If not, it is only told the hands' results.
    #[serde(default = "default_ask_again")]
    pub ask_again: bool,
    /// The most processes of the bot that play at once. `None` is no limit.
    pub max_instances: Option<usize>,
    /// The time from the bot's launch to its hello. `None` is no limit.
    #[serde(with = "humantime_serde")]
    pub startup_time: Option<Duration>,
    /// The time that the bot has to exit by itself once its stream has ended.
    #[serde(with = "humantime_serde", default = "default_shutdown_time")]
    pub shutdown_time: Duration,
    /// The chips with which the bot sits down in a ring game, if they are not the game's stack.
    pub buy_in: Option<Chips>,
    /// The level at which the bot enters a tournament, if it is late.
    pub late_entry: Option<u32>,
}

fn default_ask_again() -> bool {
    true
}

fn default_shutdown_time() -> Duration {
    BotSettings::DEFAULT_SHUTDOWN_TIME
}

impl BotSettings {
    /// The hidden command of `arena` that plays a person's seat.
    pub const PERSON_COMMAND: &str = "sit";
    pub const DEFAULT_STARTUP_TIME: Duration = Duration::from_secs(30);
    pub const DEFAULT_SHUTDOWN_TIME: Duration = Duration::from_secs(2);

    /// Returns a bot with the defaults of `arena.yaml`, and no fingerprint yet.
    pub fn new(name: &str, run: BotCommand) -> Self {
        let is_remote = run == BotCommand::Remote;
        Self {
            name: name.to_owned(),
            fingerprint: String::new(),
            copy_of: None,
            variant_of: None,
            params: BTreeMap::new(),
            is_opponent: false,
            origin: None,
            owner: None,
            retired_from: None,
            stateless: matches!(run, BotCommand::Builtin(_) | BotCommand::Solver(_)),
            run,
            dir: PathBuf::new(),
            build: None,
            sandbox: None,
            persistent: false,
            ask_again: true,
            max_instances: is_remote.then_some(1),
            // A person may be slow to start a remote bot.
            startup_time: (!is_remote).then_some(Self::DEFAULT_STARTUP_TIME),
            shutdown_time: Self::DEFAULT_SHUTDOWN_TIME,
            buy_in: None,
            late_entry: None,
        }
    }

    /// Returns the built-in bot with this name.
    pub fn builtin(name: &str) -> Self {
        Self::new(name, BotCommand::Builtin(name.to_owned()))
    }

    /// Returns a bot that comes to a host with a token.
    pub fn hosted_remote(name: &str, owner: &str, version: &str) -> Self {
        let fingerprint = format!("version {version}");
        Self { owner: Some(owner.to_owned()), fingerprint, ..Self::new(name, BotCommand::Remote) }
    }

    /// Returns the name that all the bot's versions share.
    pub fn entrant(&self) -> &str {
        self.retired_from.as_deref().unwrap_or(&self.name)
    }

    /// Returns the name that all the bot's copies share, which is its own if it is no copy.
    pub fn original_name(&self) -> &str {
        self.copy_of.as_deref().unwrap_or(&self.name)
    }

    /// Returns the bot's owner. A bot that has none is its own.
    pub fn owner(&self) -> &str {
        self.owner.as_deref().unwrap_or(self.entrant())
    }

    /// Returns the version that the author gave, which may be empty, or else the start of the fingerprint.
    pub fn version(&self) -> &str {
        self.named_version().or(self.fingerprint.get(..8)).unwrap_or_default()
    }

    /// Returns the version that the author gave, if there is one.
    pub fn named_version(&self) -> Option<&str> {
        self.fingerprint.strip_prefix("version ")
    }

    /// Returns whether this is the seat of the person at `arena play`.
    pub fn is_person(&self) -> bool {
        self.persistent && matches!(self.run.words(), [_, command, _] if command == Self::PERSON_COMMAND)
    }

    /// Puts the hash of the bot's sources at the start of its fingerprint, before the hash of its entry.
    pub fn set_sources_hash(&mut self, hash: &str) {
        self.fingerprint = format!("{hash}+{}", entry_hash_in(&self.fingerprint));
    }

    /// Returns false for a bot that is remote or sandboxed, whose author must never know a card in advance.
    pub fn is_trusted(&self) -> bool {
        matches!(self.run, BotCommand::Builtin(_)) || (!self.is_remote() && self.sandbox.is_none())
    }

    /// Returns how many of the bot's processes may play at once. A bot that remembers has only one.
    pub fn most_at_once(&self) -> Option<usize> {
        if self.remembers() { Some(1) } else { self.max_instances }
    }

    pub fn is_remote(&self) -> bool {
        self.run == BotCommand::Remote
    }

    /// Returns whether the bot keeps the cards that it has seen, because its process is not started anew.
    pub fn remembers(&self) -> bool {
        self.persistent || self.is_remote()
    }
}

/// A `BotOrigin` says where to find the part of a bot's entry that is never stored, which is its `env`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotOrigin {
    /// The settings file. A bot that was given on the command line has none.
    pub file: Option<PathBuf>,
    /// The bot's name in that file.
    pub name: String,
    /// The names in its `env`.
    pub variables: Vec<String>,
    /// Those of the names whose values were passed on from the referee.
    pub passed_on: Vec<String>,
}

/// Returns a fingerprint without the hash of the bot's sources, as a store of format 1 has it.
pub fn entry_hash_in(fingerprint: &str) -> &str {
    match fingerprint.split_once('+') {
        Some((_, entry_hash)) if !fingerprint.starts_with("version ") => entry_hash,
        _ => fingerprint,
    }
}

/// How a bot is started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BotCommand {
    /// The `arena` program plays the built-in bot with this name.
    Builtin(String),
    /// Someone else starts the bot, and it connects.
    Remote,
    /// A program and its arguments, exactly as they are run.
    Program(Vec<String>),
    /// A bot of another arena, which an adapter runs.
    Adapted(AdaptedBot),
    /// The `arena` program plays the strategy in this file.
    Solver(String),
}

impl BotCommand {
    /// Returns the bot's own program and its arguments. A built-in or a remote bot has none, and a solver has its file.
    pub fn words(&self) -> &[String] {
        match self {
            Self::Builtin(_) | Self::Remote => &[],
            Self::Solver(file) => std::slice::from_ref(file),
            Self::Program(words) | Self::Adapted(AdaptedBot { words, .. }) => words,
        }
    }
}

/// A bot that speaks the protocol of another arena.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdaptedBot {
    pub protocol: Protocol,
    /// The bot's own command. Its adapter adds where to connect.
    pub words: Vec<String>,
    /// The DIR of `mit:DIR`, unless it is part of the bot's `dir` already.
    pub folder: Option<PathBuf>,
}

/// The protocol of another arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// The Annual Computer Poker Competition.
    Acpc,
    /// MIT Pokerbots.
    Mit,
}

impl Protocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Acpc => "acpc",
            Self::Mit => "mit",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Acpc, Self::Mit].into_iter().find(|protocol| protocol.name() == name)
    }
}

/// A command that is run in a bot's folder before play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    pub words: Vec<String>,
    /// How long the command may take. `None` is no limit.
    #[serde(with = "humantime_serde")]
    pub time: Option<Duration>,
}

/// The limits of a sandboxed bot. Its paths have no links in them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SandboxSettings {
    pub network: Network,
    /// The most bytes that the bot's processes may hold together.
    pub max_memory: u64,
    pub max_processes: u64,
    /// The most processor time that the bot's processes may use together, in percent of one core.
    #[serde(default = "default_max_cpu")]
    pub max_cpu: u32,
    /// The most bytes that the bot may write.
    pub max_disk: u64,
    /// What the bot may read, beside its own folder and the system's.
    pub readable: Vec<PathBuf>,
    /// What the bot must not see, wherever it lies.
    pub hidden: Vec<PathBuf>,
}

impl SandboxSettings {
    pub const DEFAULT_MAX_CPU: u32 = 100;
}

fn default_max_cpu() -> u32 {
    SandboxSettings::DEFAULT_MAX_CPU
}

/// When a sandboxed bot may use the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Network {
    Never,
    Build,
    Always,
}
