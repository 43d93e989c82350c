//! The `bots` key.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Duration,
};

use felt_arena_referee::settings::{BotCommand, BotSettings};
use felt_arena_runner::launcher::{BotLaunch, LaunchSetup};
use felt_arena_text::{InputError, grouped, quoted};

use super::{
    Node, build,
    command::{self, name_after},
    env,
    node::Fields,
    sandbox, version,
};

pub(super) const KEYS: &[&str] = &[
    "name",
    "run",
    "dir",
    "protocol",
    "build",
    "build_time",
    "env",
    "stateless",
    "persistent",
    "max_instances",
    "startup_time",
    "copies",
    "buy_in",
    "late_entry",
    "version",
    "files",
    "owner",
];

pub(super) fn all_keys() -> Vec<&'static str> {
    [KEYS, sandbox::KEYS].concat()
}

pub(super) const MAX_BOTS: usize = 2000;
const MAX_NAME_CHARS: usize = 64;
const DEFAULT_STARTUP_TIME: Duration = Duration::from_secs(30);

/// Every bot, copies too, and beside them the entry of each. `home` is the folder of the file.
pub(super) fn read(
    node: &Node,
    root: &Fields,
    home: &Path,
) -> Result<(Vec<Node>, Vec<BotSettings>, LaunchSetup), InputError> {
    let listed =
        node.items().ok_or_else(|| node.is_not("a list of bots", "- {name: caller, run: builtin:call}"))?;
    let (mut entries, mut bots, mut launches) = (Vec::new(), Vec::new(), Vec::new());
    for entry in listed {
        let (bot, launch, named_at, copies) = entry_of(&entry, root, home)?;
        if bots.len() + copies > MAX_BOTS {
            let cause = format!("the field is past the limit of {} bots", grouped(MAX_BOTS as u64));
            return Err(entry.at("copies").wrong(cause, "enter fewer"));
        }
        for copy in 1..=copies {
            let mut bot = bot.clone();
            if copies > 1 {
                bot.copy_of = Some(bot.name.clone());
                bot.name += &format!("-{copy}");
            }
            bots.push((bot, named_at.clone()));
            entries.push(entry.clone());
            launches.push(launch.clone());
        }
    }

    // Names that differ only in case would be confused by readers, and by some file systems.
    let mut taken = HashMap::new();
    for (bot, named_at) in &bots {
        if let Some(here) = named_at
            && let Some(first) = taken.insert(bot.name.to_lowercase(), here.place.clone())
        {
            let cause = format!("the name {} is used twice, first at {first}", quoted(&bot.name));
            return Err(here.wrong(cause, "give each bot its own"));
        }
    }
    for (bot, _) in bots.iter_mut().filter(|(_, named_at)| named_at.is_none()) {
        let stem = bot.name.clone();
        let mut copy = 1;
        while taken.insert(bot.name.to_lowercase(), node.place.clone()).is_some() {
            copy += 1;
            bot.name = format!("{stem}-{copy}");
        }
    }
    let launch = LaunchSetup(bots.iter().map(|(bot, _)| bot.name.clone()).zip(launches).collect());
    Ok((entries, bots.into_iter().map(|(bot, _)| bot).collect(), launch))
}

/// A bot, its `name` if it has one, and its copies. An entry may be just what `run` would be.
pub(super) fn entry_of(
    entry: &Node,
    root: &Fields,
    home: &Path,
) -> Result<(BotSettings, BotLaunch, Option<Node>, usize), InputError> {
    let mut map = entry.clone();
    if entry.as_text().is_some() {
        map = Node::map(&entry.place);
        map.set("run", entry.clone());
    }
    let mut fields =
        map.fields(&all_keys(), &[(super::settings::KEYS, "to the top level: it is the same for all bots")])?;
    let mut dir = fields.read("dir", |dir| folder(dir, home))?.unwrap_or_else(|| home.to_owned());
    let (run, usual_build) = super::adapted::read_run(entry, &fields, &mut dir)?;
    if let Some(node) = fields.get("build").or(fields.get("env")).filter(|_| run == BotCommand::Remote) {
        return Err(node.wrong("the referee does not start a remote bot", format!("remove `{}`", node.key)));
    }
    let build = build::read(&fields, &dir, usual_build)?;
    // The files in a command come and go with its build, and a name must stay.
    let usual_name = || if build.is_some() { name_after(&dir) } else { command::name(&run, &dir) };
    let name = fields.read("name", |name| name.line(MAX_NAME_CHARS, "mine"))?.unwrap_or_else(usual_name);

    let persistent = fields.read("persistent", Node::switch)?.unwrap_or(false);
    let stateless = fields
        .read("stateless", Node::switch)?
        .unwrap_or(matches!(run, BotCommand::Builtin(_)) && !persistent);
    if persistent && stateless {
        return Err(entry.wrong("a bot cannot be both `persistent` and `stateless`", "keep one"));
    }
    let sandbox = sandbox::read(&mut fields, root, &run, home)?;
    // Only a new sandbox is sure to be empty.
    let stateless = stateless && (sandbox.is_none() || matches!(run, BotCommand::Builtin(_)));
    let only_one = persistent || run == BotCommand::Remote;
    let max_instances = fields.read("max_instances", |node| match node.number(1..=10_000)? {
        2.. if only_one => {
            Err(node.wrong("a persistent or remote bot has one instance", "remove `max_instances`"))
        }
        most => Ok(most),
    })?;
    // A person may be slow to start a remote bot.
    let usual_startup_time = (run != BotCommand::Remote).then_some(DEFAULT_STARTUP_TIME);
    let startup_time = fields.read("startup_time", Node::time_limit)?.unwrap_or(usual_startup_time);
    let max_instances = if only_one { Some(1) } else { max_instances };
    let buy_in = fields.read("buy_in", |chips| chips.number(1..=super::game::MAX_CHIPS))?;
    let late_entry = fields.read("late_entry", |level| level.number(1..=1000))?;
    let copies = fields.read("copies", |copies| copies.number(1..=MAX_BOTS as u64))?.unwrap_or(1);
    let version_source = version::read(&fields)?;
    let launch = BotLaunch { env: fields.read("env", env::read)?.unwrap_or_default(), version_source };
    let mut bot = BotSettings {
        name,
        fingerprint: String::new(),
        build,
        sandbox,
        copy_of: None,
        owner: fields.read("owner", |owner| owner.line(MAX_NAME_CHARS, "ann"))?,
        retired_from: None,
        run,
        dir,
        stateless,
        persistent,
        max_instances,
        startup_time,
        buy_in,
        late_entry,
    };
    if bot.build.is_none() {
        LaunchSetup([(bot.name.clone(), launch.clone())].into()).take_fingerprint(&mut bot)?;
    }
    Ok((bot, launch, fields.get("name").cloned(), copies))
}

fn folder(node: &Node, home: &Path) -> Result<PathBuf, InputError> {
    let dir = home.join(node.line(4096, "bots/mine")?);
    if !dir.is_dir() {
        let cause = format!("there is no folder {}", quoted(&dir.to_string_lossy()));
        return Err(node.wrong(cause, "give `dir` from the folder of this file"));
    }
    Ok(dir)
}
