//! The entries of `bots`.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Duration,
};

use felt_arena_referee::settings::{BotCommand, BotOrigin, BotSettings, Build, Protocol};
use felt_arena_runner::{
    launcher::{BotLaunch, LaunchSetup},
    sandbox::real_path,
    sources::VersionSource,
};
use felt_arena_text::{grouped, quoted};
use itertools::Itertools;

use super::{
    adapted,
    command::{CommandLine, RunCommand, default_name, name_after},
    env::Variables,
    levels::LevelNumber,
    named_bots::NamedBot,
    params::Params,
    parse::*,
    sandbox::SandboxKeys,
};

pub const MAX_BOTS: u64 = 2000;
const DEFAULT_BUILD_TIME: Duration = Duration::from_secs(600);

/// These are the keys of one bot's entry.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BotKeys {
    /// The bot's name, which no other may have. Without it, the bot is named after its command.
    pub(super) name: Key<Text<Name>>,
    /// A command, a list of arguments, `builtin:NAME`, `acpc:COMMAND`, `mit:DIR`, or `remote`.
    pub(super) run: Key<RunCommand>,
    /// The folder in which the bot starts. Without it, the bot starts in this file's folder.
    pub(super) dir: Key<Text<PathName>>,
    /// The protocol of a bot of another arena, which an adapter then runs.
    protocol: Key<Word<Protocol>>,
    /// A command that is run in the bot's folder before play.
    pub(super) build: Key<CommandLine>,
    /// The time that `build` may take.
    #[schemars(extend("default" = Time::text(DEFAULT_BUILD_TIME)))]
    build_time: Key<TimeLimit>,
    /// Variables for the bot and its build. One with no value is passed on from the referee.
    env: Key<Variables>,
    /// Variables for the bot that are recorded. A list of values enters the bot once for each.
    params: Key<Params>,
    /// Your word that the bot remembers nothing, so that its process may play many legs.
    stateless: Key<bool>,
    /// Whether the bot learns across matches. It then has one process, no duplicate, and fresh deals.
    persistent: Key<bool>,
    /// Whether a run that is resumed asks the bot its stored turns again. If not, it is only told the hands' results.
    #[schemars(extend("default" = true))]
    ask_again: Key<bool>,
    /// The most processes of the bot that play at once.
    max_instances: Key<Number<usize, 1, 10_000>>,
    /// How long a bot may take to connect. A remote bot has no limit unless this is set.
    #[schemars(extend("default" = Time::text(BotSettings::DEFAULT_STARTUP_TIME)))]
    pub startup_time: Key<TimeLimit>,
    /// How long a bot may take to save its state and exit after its last match, before it is killed.
    #[schemars(extend("default" = Time::text(BotSettings::DEFAULT_SHUTDOWN_TIME)))]
    pub shutdown_time: Key<Time>,
    /// How many times the bot is entered.
    copies: Key<Number<usize, 1, MAX_BOTS>>,
    /// The chips with which the bot sits down in a ring game.
    pub(super) buy_in: Key<Stack>,
    /// The level at which the bot enters a tournament.
    pub(super) late_entry: Key<LevelNumber>,
    /// Any text. If it is given, it alone tells when the bot has changed.
    version: Key<Text<VersionText>>,
    /// Files and folders that tell when the bot has changed, beside those that are found by themselves.
    files: Key<Paths>,
    /// The bot's owner at a host. Without it, the bot is its own.
    owner: Key<Text<Name>>,
    #[serde(flatten)]
    sandbox: SandboxKeys,
    /// The bot of a settings file that a command's argument names, which takes the place of the other keys.
    #[serde(skip)]
    pub(super) named_bot: Option<Box<NamedBot>>,
}

impl Section for BotKeys {
    fn from_shorthand(raw: &Raw) -> Option<Self> {
        raw.text().map(|_| Self { run: Key::read_as("run", raw), ..Self::default() })
    }

    fn shorthand_schema(generator: &mut SchemaGenerator) -> Option<Schema> {
        Some(RunCommand::schema(generator))
    }
}

impl Item for BotKeys {
    const PLURAL: &str = "bots";
    const EXAMPLE: &str = "- {name: caller, run: builtin:call}";
}

struct VersionText;

impl TextKind for VersionText {
    const MAX_CHARS: usize = 200;
    const EXAMPLE: &str = "2";
}

/// A `ResolvedBot` is one bot of the run, with the entry that it comes from. An entry with `params` or `copies`
/// gives several.
#[derive(Clone)]
pub struct ResolvedBot<'a> {
    pub place: &'a Place,
    pub keys: &'a BotKeys,
    pub bot: BotSettings,
    pub launch: BotLaunch,
}

/// Returns every bot of these entries and opponents, each with a name of its own. `folder` is that of the file.
pub fn resolve<'a>(
    entries: &'a [Given<BotKeys>],
    opponents: &'a [Given<BotKeys>],
    top: &SandboxKeys,
    folder: &Path,
) -> Result<Vec<ResolvedBot<'a>>> {
    let mut entrants = Vec::new();
    for (index, Given { place, value: keys }) in entries.iter().chain(opponents).enumerate() {
        let mut entrant = keys.resolve(place, top, folder)?;
        entrant.bot.is_opponent = index >= entries.len();
        let variants = keys.params.get()?.unwrap_or(&Params::default()).variants(&entrant.bot);
        let copies = keys.copies.value_or(1)?;
        check_count(entrants.len() + variants.len() * copies, keys.copies.place_or(place))?;
        for (variant, number) in variants.iter().cartesian_product(1..=copies) {
            let mut bot = variant.clone();
            if copies > 1 {
                bot.copy_of = Some(variant.name.clone());
                bot.name += &format!("-{number}");
            }
            entrants.push(ResolvedBot { bot, ..entrant.clone() });
        }
    }
    make_names_unique(&mut entrants)?;
    Ok(entrants)
}

/// Records in each bot where its entry is. `file` is the settings file, if there is one.
pub fn note_origins(entrants: &mut [ResolvedBot], file: Option<&Path>) {
    for ResolvedBot { bot, launch, .. } in entrants {
        let passed_on = launch.env.0.iter().filter(|(_, value)| value.is_none());
        bot.origin.get_or_insert_with(|| BotOrigin {
            file: file.map(real_path),
            name: bot.name.clone(),
            variables: launch.env.0.keys().cloned().collect(),
            passed_on: passed_on.map(|(name, _)| name.clone()).collect(),
        });
    }
}

/// Refuses a field of more bots than any format allows.
pub fn check_count(bots: usize, place: &Place) -> Result<()> {
    if bots as u64 > MAX_BOTS {
        return place
            .refuse(format!("the field is past the limit of {} bots", grouped(MAX_BOTS)), "enter fewer");
    }
    Ok(())
}

/// Hashes the files of each entry that has no build to wait for, and returns what is needed to launch the bots.
pub fn take_fingerprints(entrants: &mut [ResolvedBot]) -> Result<LaunchSetup> {
    let mut launch = LaunchSetup::default();
    let are_copies = |one: &ResolvedBot, next: &ResolvedBot| {
        std::ptr::eq(one.keys, next.keys) && one.bot.params == next.bot.params
    };
    for copies in entrants.chunk_by_mut(are_copies) {
        // Copies share one record of their files.
        let shared = BotLaunch::new(copies[0].launch.env.clone(), copies[0].launch.version_source.clone());
        launch.0.extend(copies.iter().map(|copy| (copy.bot.name.clone(), shared.clone())));
        if let [first, others @ ..] = copies
            && first.bot.build.is_none()
        {
            launch.take_fingerprint(&mut first.bot)?;
            for other in others {
                other.bot.fingerprint.clone_from(&first.bot.fingerprint);
            }
        }
    }
    Ok(launch)
}

/// Names that differ only in case count as the same, since readers and some file systems would confuse them.
fn make_names_unique(entrants: &mut [ResolvedBot]) -> Result<()> {
    let mut taken = HashMap::new();
    for ResolvedBot { keys, bot, .. } in &*entrants {
        if let Some(place) = keys.name.place()
            && let Some(first) = taken.insert(bot.name.to_lowercase(), place)
        {
            let cause = format!("the name {} is used twice, first at {first}", quoted(&bot.name));
            return place.refuse(cause, "give each bot its own");
        }
    }
    for ResolvedBot { place, bot, .. } in entrants.iter_mut().filter(|entrant| !entrant.keys.name.is_given())
    {
        let stem = bot.name.clone();
        let mut number = 1;
        while taken.insert(bot.name.to_lowercase(), place).is_some() {
            number += 1;
            bot.name = format!("{stem}-{number}");
        }
    }
    Ok(())
}

impl BotKeys {
    /// Returns the entry of a bot that is given on the command line. `argument` says where.
    pub fn from_argument(argument: &str, run: &str) -> Self {
        Self { run: Key::parse(Place::new(argument, "run"), run), ..Self::default() }
    }

    /// Gives the bot a name that the command chooses.
    pub fn named(mut self, name: &str) -> Self {
        self.name.set(self.run.place().cloned().unwrap_or_default(), name.to_owned());
        self
    }

    fn resolve<'a>(&'a self, place: &'a Place, top: &SandboxKeys, folder: &Path) -> Result<ResolvedBot<'a>> {
        if let Some(NamedBot { mut bot, launch }) = self.named_bot.as_deref().cloned() {
            bot.name = self.name.value_or(bot.name)?;
            bot.startup_time = self.startup_time.value_or(bot.startup_time)?;
            bot.shutdown_time = self.shutdown_time.value_or(bot.shutdown_time)?;
            return Ok(ResolvedBot { place, keys: self, bot, launch });
        }
        let mut dir = folder.to_owned();
        dir.extend(self.dir.get()?);
        if !dir.is_dir() {
            let cause = format!("there is no folder {}", quoted(&dir.to_string_lossy()));
            self.dir.forbid(cause, "give `dir` from the folder of this file")?;
        }
        let run = self.command(place, &mut dir)?;
        if run == BotCommand::Remote {
            self.build.forbid("the referee does not start a remote bot", "remove `build`")?;
            self.env.forbid("the referee does not start a remote bot", "remove `env`")?;
            self.params.forbid("the referee does not start a remote bot", "remove `params`")?;
        }
        let build = self.build(adapted::default_build(&run, place, &dir)?, &dir)?;
        // The files in a command come and go with its build, and a name must stay.
        let name =
            self.name.value_or(if build.is_some() { name_after(&dir) } else { default_name(&run, &dir) })?;
        let mut bot = BotSettings { dir, build, ..BotSettings::new(&name, run) };

        bot.persistent = self.persistent.value_or(false)?;
        bot.stateless = self.stateless.value_or(bot.stateless && !bot.persistent)?;
        if bot.persistent && bot.stateless {
            return place.refuse("a bot cannot be both `persistent` and `stateless`", "keep one");
        }
        bot.sandbox = self.sandbox.resolve(top, bot.is_remote(), folder)?;
        // Only a new sandbox is sure to be empty.
        bot.stateless &= bot.sandbox.is_none() || matches!(bot.run, BotCommand::Builtin(_));
        bot.max_instances = self.max_instances.value()?;
        if bot.remembers() && bot.max_instances.replace(1).is_some_and(|most| most > 1) {
            self.max_instances
                .forbid("a persistent or remote bot has one instance", "remove `max_instances`")?;
        }
        bot.startup_time = self.startup_time.value_or(bot.startup_time)?;
        bot.shutdown_time = self.shutdown_time.value_or(bot.shutdown_time)?;
        bot.ask_again = self.ask_again.value_or(bot.ask_again)?;
        bot.buy_in = self.buy_in.value()?;
        bot.late_entry = self.late_entry.value()?;
        bot.owner = self.owner.value()?;

        let env = self.env.get()?.map(Variables::resolve).transpose()?.unwrap_or_default();
        if let Some(params) = self.params.get()? {
            params.refuse_any_of(env.0.keys())?;
        }
        let launch = BotLaunch::new(env, self.version_source()?);
        Ok(ResolvedBot { place, keys: self, bot, launch })
    }

    /// Returns how the bot is started. `mit:DIR` also moves `dir` into that folder.
    fn command(&self, entry: &Place, dir: &mut PathBuf) -> Result<BotCommand> {
        let place = self.run.place_or(entry);
        match (self.protocol.value()?, self.run.get()?) {
            (Some(Protocol::Mit), None) => adapted::mit_command(place, dir),
            (_, None) => place.refuse("this bot has no `run`", "add `run: python3 bot.py` or the like"),
            (None, Some(RunCommand::Builtin(name))) => Ok(BotCommand::Builtin((*name).to_owned())),
            (None, Some(RunCommand::Solver(file))) => Ok(BotCommand::Solver(file.clone())),
            (None, Some(RunCommand::Remote)) => Ok(BotCommand::Remote),
            (None, Some(RunCommand::Program(command))) => {
                command.resolve(place, dir, "python3 bot.py").map(BotCommand::Program)
            }
            (Some(protocol), Some(RunCommand::Program(command))) => {
                adapted::command(protocol, command, place, dir)
            }
            (None | Some(Protocol::Acpc), Some(RunCommand::Acpc(command))) => {
                adapted::command(Protocol::Acpc, command, place, dir)
            }
            (None | Some(Protocol::Mit), Some(RunCommand::Mit(folder))) => {
                dir.push(folder);
                adapted::mit_command(place, dir)
            }
            (Some(protocol), Some(_)) => place.refuse(
                format!("this `run` gives no command for an {} bot", protocol.name()),
                "remove `protocol`",
            ),
        }
    }

    /// Returns the bot's build. `default_words` hold where there is no `build`, and may be empty.
    fn build(&self, default_words: Vec<String>, dir: &Path) -> Result<Option<Build>> {
        let words = match self.build.get_with_place()? {
            Some((build, place)) => build.resolve(place, dir, "make")?,
            None => default_words,
        };
        if words.is_empty() {
            self.build_time.forbid("this bot has no `build`", "add one, or remove `build_time`")?;
            return Ok(None);
        }
        Ok(Some(Build { words, time: self.build_time.value_or(Some(DEFAULT_BUILD_TIME))? }))
    }

    fn version_source(&self) -> Result<VersionSource> {
        let version = self.version.value()?;
        if version.is_some() {
            self.files
                .forbid("`version` alone says when this bot has changed", "keep `version` or `files`")?;
        }
        let files = self.files.get()?.into_iter().flatten();
        Ok(VersionSource {
            version,
            files: files.map(|file| (file.value.clone(), file.place.to_string())).collect(),
            ..VersionSource::default()
        })
    }
}
