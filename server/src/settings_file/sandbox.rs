//! The sandbox's keys, and what each sandboxed bot must not see. `transport::sandbox` enforces it.

use std::path::{Path, PathBuf};

use felt_arena_referee::settings::{BotCommand, BotSettings, Network, Sandbox};
use felt_arena_runner::sandbox::real_path;
use felt_arena_text::{InputError, quoted, whole_number};
use itertools::Itertools;

use super::{Node, command, node::Fields};

/// These may stand at the top level, for every bot that does not set them itself.
pub(super) const KEYS: &[&str] =
    &["sandbox", "network", "max_memory", "max_processes", "max_disk", "readable"];

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// An entry takes over the keys of the top level, `root`.
pub(super) fn read(
    fields: &mut Fields,
    root: &Fields,
    run: &BotCommand,
    home: &Path,
) -> Result<Option<Sandbox>, InputError> {
    if let Some(node) = fields.get("sandbox").filter(|_| *run == BotCommand::Remote)
        && node.switch()?
    {
        return Err(node.wrong("the referee does not start a remote bot", "remove `sandbox`"));
    }
    if root.get("sandbox").is_none() {
        refuse_idle_keys(fields)?;
    }
    fields.inherit(root, KEYS, &[]);
    let network = |node: &Node| match node.switch() {
        Ok(granted) => Ok(if granted { Network::Always } else { Network::Never }),
        Err(_) if node.word() == "build" => Ok(Network::Build),
        Err(_) => Err(node.is_not("true, false or build", "build")),
    };
    let sandbox = Sandbox {
        network: fields.read("network", network)?.unwrap_or(Network::Never),
        max_memory: fields.read("max_memory", |node| size(node, 64))?.unwrap_or(2 * GIB),
        max_processes: fields.read("max_processes", |node| node.number(8..=100_000))?.unwrap_or(256),
        max_disk: fields.read("max_disk", |node| size(node, 1))?.unwrap_or(GIB),
        readable: fields.read("readable", |node| paths(node, home))?.unwrap_or_default(),
        hidden: Vec::new(),
    };
    let is_on = fields.read("sandbox", Node::switch)? == Some(true) && *run != BotCommand::Remote;
    Ok(is_on.then_some(sandbox))
}

/// A limit that nothing holds must not pass for one.
pub(super) fn refuse_idle_keys(fields: &Fields) -> Result<(), InputError> {
    match KEYS.iter().find_map(|key| fields.get(key)).filter(|_| fields.get("sandbox").is_none()) {
        Some(node) => {
            Err(node.wrong(format!("`{}` holds only in a sandbox", node.key), "add `sandbox: true`"))
        }
        None => Ok(()),
    }
}

/// Hides these from the sandboxed bots, and each bot from the others, or refuses a layout in which that cannot be.
pub(super) fn keep_apart(
    entries: &[Node],
    bots: &mut [BotSettings],
    secrets: &[PathBuf],
) -> Result<(), InputError> {
    const REMEDY: &str = "move the bot to a folder of its own, and name that as its `dir`";
    let programs = bots.iter().filter(|bot| has_folder(bot));
    let folders: Vec<_> = programs
        .map(|bot| (real_path(&bot.dir), command::name(&bot.run, &bot.dir), bot.name.clone()))
        .unique_by(|(dir, script, _)| (dir.clone(), script.clone()))
        .collect();
    let secrets: Vec<_> = secrets.iter().map(|path| real_path(path)).unique().collect();
    for (entry, bot) in entries.iter().zip(bots) {
        let has_folder = has_folder(bot);
        let Some(sandbox) = &mut bot.sandbox else { continue };
        sandbox.hidden.clone_from(&secrets);
        if !has_folder {
            continue;
        }
        let (own, own_script) = (real_path(&bot.dir), command::name(&bot.run, &bot.dir));
        for (dir, script, name) in &folders {
            if *dir != own {
                sandbox.hidden.push(dir.clone());
            } else if *script != own_script {
                let cause = format!(
                    "this bot shares a folder with {}, so the sandbox cannot hide that one",
                    quoted(name)
                );
                return Err(entry.wrong(cause, REMEDY));
            }
        }
        if [Some("/tmp".into()), std::env::home_dir()]
            .iter()
            .flatten()
            .any(|wide| real_path(wide).starts_with(&own))
        {
            return Err(entry.wrong(format!("a sandboxed bot would see all of {}", shown(&own)), REMEDY));
        }
        if let Some(inside) = sandbox.hidden.iter().find(|path| bot.build.is_some() && path.starts_with(&own))
        {
            let cause =
                format!("a sandboxed build writes in its bot's folder, and this one holds {}", shown(inside));
            return Err(entry.at("build").wrong(cause, REMEDY));
        }
    }
    Ok(())
}

fn has_folder(bot: &BotSettings) -> bool {
    bot.build.is_some() || !matches!(bot.run, BotCommand::Builtin(_) | BotCommand::Remote)
}

fn shown(path: &Path) -> String {
    quoted(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// In bytes.
fn size(node: &Node, least_mib: u64) -> Result<u64, InputError> {
    let text = node.as_text().unwrap_or_default().trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit {
        "m" | "mb" | "mib" => MIB,
        "g" | "gb" | "gib" => GIB,
        _ => 0,
    };
    let bytes = whole_number(number.trim()).and_then(|number| number.checked_mul(unit));
    bytes.filter(|bytes| (least_mib * MIB..=4096 * GIB).contains(bytes)).ok_or_else(|| {
        node.is_not(&format!("a whole number of MiB or GiB, from {least_mib}MiB to 4096GiB"), "512MiB")
    })
}

fn paths(node: &Node, home: &Path) -> Result<Vec<PathBuf>, InputError> {
    let path = |item: &Node| {
        let name = item.line(4096, "[/opt/models]")?;
        home.join(&name).canonicalize().map_err(|error| {
            item.wrong(
                format!("{} cannot be read ({error})", quoted(&name)),
                "give its path from the folder of this file",
            )
        })
    };
    node.items().unwrap_or_else(|| vec![node.clone()]).iter().map(path).collect()
}
