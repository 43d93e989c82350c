//! The sandbox's keys, and what each sandboxed bot must not see. The runner's `sandbox` enforces both.

use std::path::{Path, PathBuf};

use felt_arena_referee::settings::{BotCommand, BotSettings, Network, SandboxSettings};
use felt_arena_runner::sandbox::real_path;
use felt_arena_text::{quoted, whole_number};
use itertools::Itertools;

use super::{bots::ResolvedBot, command::default_name, parse::*};

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;
const DEFAULT_MAX_MEMORY_GIB: u64 = 2;
const DEFAULT_MAX_PROCESSES: u64 = 256;
const DEFAULT_MAX_DISK_GIB: u64 = 1;

/// These keys stand in a bot's entry, or at the top level for every bot that does not set them itself.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct SandboxKeys {
    /// Whether a launched bot and its build are confined. This is off by default, and on under `arena serve`.
    pub sandbox: Key<bool>,
    /// Whether a sandboxed bot, or only its build, may use the network.
    network: Key<Network>,
    /// The memory of all the processes in a sandbox.
    #[schemars(extend("default" = format!("{DEFAULT_MAX_MEMORY_GIB}GiB")))]
    max_memory: Key<Size<64>>,
    /// The most processes and threads in a sandbox.
    #[schemars(extend("default" = DEFAULT_MAX_PROCESSES))]
    max_processes: Key<Number<u64, 8, 100_000>>,
    /// The processor time of all the processes in a sandbox, as a share of one core.
    #[schemars(extend("default" = format!("{}%", SandboxSettings::DEFAULT_MAX_CPU)))]
    max_cpu: Key<CpuShare>,
    /// The most that a sandboxed bot may write.
    #[schemars(extend("default" = format!("{DEFAULT_MAX_DISK_GIB}GiB")))]
    max_disk: Key<Size<1>>,
    /// More files and folders that a sandboxed bot may read.
    readable: Key<Paths>,
}

impl Setting for Network {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        match bool::read(raw) {
            Ok(is_granted) => Ok(if is_granted { Self::Always } else { Self::Never }),
            Err(_) if raw.word() == "build" => Ok(Self::Build),
            Err(_) => Err(raw.is_not("true, false or build", "build")),
        }
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [bool::schema(generator), {"enum": ["build"]}]})
    }
}

/// A `Size` is written in MiB or GiB, and read as bytes.
struct Size<const MIN_MIB: u64>;

impl<const MIN_MIB: u64> Setting for Size<MIN_MIB> {
    type Value = u64;

    fn read(raw: &Raw) -> Result<u64> {
        let text = raw.text().unwrap_or_default().trim().to_lowercase();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = match unit {
            "m" | "mb" | "mib" => MIB,
            "g" | "gb" | "gib" => GIB,
            _ => 0,
        };
        let bytes = whole_number(number).and_then(|number| number.checked_mul(unit));
        bytes.filter(|bytes| (MIN_MIB * MIB..=4096 * GIB).contains(bytes)).ok_or_else(|| {
            raw.is_not(&format!("a whole number of MiB or GiB, from {MIN_MIB}MiB to 4096GiB"), "512MiB")
        })
    }
}

/// A `CpuShare` is written in percent of one core.
struct CpuShare;

impl Setting for CpuShare {
    type Value = u32;

    fn read(raw: &Raw) -> Result<u32> {
        let percent = raw
            .text()
            .and_then(|text| Number::<u32, 10, 100_000>::parse(text.trim().strip_suffix('%')?.trim()));
        percent.ok_or_else(|| raw.is_not("a share of one core, from 10% to 100,000%", "200%"))
    }
}

impl SandboxKeys {
    /// Returns the sandbox of the bot whose entry has these keys, if it has one.
    pub fn resolve(&self, top: &Self, is_remote: bool, folder: &Path) -> Result<Option<SandboxSettings>> {
        if is_remote && self.sandbox.value_or(false)? {
            self.sandbox.forbid("the referee does not start a remote bot", "remove `sandbox`")?;
        }
        if !top.sandbox.is_given() {
            self.refuse_idle_limits()?;
        }
        let limits = self.limits(top, folder)?;
        Ok((self.sandbox.or(&top.sandbox).value_or(false)? && !is_remote).then_some(limits))
    }

    /// Returns the limits that these keys give, whether or not `sandbox` is on.
    pub fn limits(&self, top: &Self, folder: &Path) -> Result<SandboxSettings> {
        let readable = self.readable.or(&top.readable).get()?.into_iter().flatten().map(
            |Given { place, value: name }| {
                folder.join(name).canonicalize().map_err(|error| {
                    let cause = format!("{} cannot be read ({error})", quoted(name));
                    place.error(cause, "give its path from the folder of this file")
                })
            },
        );
        Ok(SandboxSettings {
            network: self.network.or(&top.network).value_or(Network::Never)?,
            max_memory: self.max_memory.or(&top.max_memory).value_or(DEFAULT_MAX_MEMORY_GIB * GIB)?,
            max_processes: self.max_processes.or(&top.max_processes).value_or(DEFAULT_MAX_PROCESSES)?,
            max_cpu: self.max_cpu.or(&top.max_cpu).value_or(SandboxSettings::DEFAULT_MAX_CPU)?,
            max_disk: self.max_disk.or(&top.max_disk).value_or(DEFAULT_MAX_DISK_GIB * GIB)?,
            readable: readable.try_collect()?,
            hidden: Vec::new(),
        })
    }

    /// Refuses a limit with no `sandbox` beside it, so that nobody relies on a limit that nothing enforces.
    pub fn refuse_idle_limits(&self) -> Result<()> {
        match given_keys(self).next().filter(|_| !self.sandbox.is_given()) {
            Some(place) => {
                place.refuse(format!("`{}` holds only in a sandbox", place.key), "add `sandbox: true`")
            }
            None => Ok(()),
        }
    }
}

/// Hides the secrets from the sandboxed bots, and each bot from the others. Refuses a layout in which that cannot be.
pub fn keep_apart(entrants: &mut [ResolvedBot], secrets: impl Iterator<Item = PathBuf>) -> Result<()> {
    const REMEDY: &str = "move the bot to a folder of its own, and name that as its `dir`";
    let programs = entrants.iter().map(|entrant| &entrant.bot).filter(|bot| has_folder(bot));
    let folders = programs
        .map(|bot| (real_path(&bot.dir), default_name(&bot.run, &bot.dir), bot.name.clone()))
        .unique_by(|(dir, script, _)| (dir.clone(), script.clone()))
        .collect_vec();
    let secrets = secrets.map(|path| real_path(&path)).unique().collect_vec();
    for ResolvedBot { place, keys, bot, .. } in entrants {
        let has_folder = has_folder(bot);
        let Some(sandbox) = &mut bot.sandbox else { continue };
        sandbox.hidden.extend_from_slice(&secrets);
        if !has_folder {
            continue;
        }
        let own_dir = real_path(&bot.dir);
        let own_script = default_name(&bot.run, &bot.dir);
        for (dir, script, name) in &folders {
            if *dir != own_dir {
                sandbox.hidden.push(dir.clone());
            } else if *script != own_script {
                let cause = format!(
                    "this bot shares a folder with {}, so the sandbox cannot hide that one",
                    quoted(name)
                );
                return place.refuse(cause, REMEDY);
            }
        }
        let shared_folders = [Some("/tmp".into()), std::env::home_dir()];
        if shared_folders.iter().flatten().any(|shared| real_path(shared).starts_with(&own_dir)) {
            return place
                .refuse(format!("a sandboxed bot would see all of {}", quoted_name(&own_dir)), REMEDY);
        }
        if let Some(inside) =
            sandbox.hidden.iter().find(|path| bot.build.is_some() && path.starts_with(&own_dir))
        {
            let cause = format!(
                "a sandboxed build writes in its bot's folder, and this one holds {}",
                quoted_name(inside)
            );
            return keys.build.place_or(place).refuse(cause, REMEDY);
        }
    }
    Ok(())
}

fn has_folder(bot: &BotSettings) -> bool {
    bot.build.is_some() || !matches!(bot.run, BotCommand::Builtin(_) | BotCommand::Remote)
}

fn quoted_name(path: &Path) -> String {
    quoted(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}
