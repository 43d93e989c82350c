//! A bot's files as they were when its fingerprint was taken, and the checks that they still are.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use felt_arena_referee::settings::{BotSettings, Sources};
use felt_arena_text::{InputError, listed, quoted};
use path_clean::PathClean;

use super::{
    entry_hash::entry_hash,
    file_hash::{FileHasher, Stamp, short_hash},
    search::find_files,
};
use crate::launcher::{BotLaunch, LaunchSetup};

/// A `Snapshot` holds the hashes of a bot's files.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub(super) sources: Sources,
    /// While these files and folders keep their stamps, no fixed file has changed and none has been added.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    is_partial: bool,
}

impl Snapshot {
    fn take(bot: &BotSettings, launch: &BotLaunch) -> Self {
        let found = find_files(bot, launch);
        let listed_files: Vec<PathBuf> =
            launch.version_source.files.iter().map(|(name, _)| Path::new(name).clean()).collect();
        // A sandboxed bot writes nothing in its folder. But `files` may name a folder that takes the user's output.
        let has_fixed_data =
            bot.sandbox.is_some() && (launch.version_source.has_own_folder || listed_files.is_empty());
        let mut snapshot =
            Self { sources: Sources::default(), stamps: Vec::new(), is_partial: found.is_partial };
        for folder in &found.folders {
            snapshot.add_stamp(bot.dir.join(folder));
        }
        let mut hasher = FileHasher::default();
        for (path, kind) in found.files {
            let is_fixed = kind.is_code() || has_fixed_data || listed_files.contains(&path);
            if is_fixed {
                snapshot.add_stamp(bot.dir.join(&path));
            }
            let hashes = if is_fixed { &mut snapshot.sources.fixed } else { &mut snapshot.sources.writable };
            if let Some(hash) = hasher.hash(&bot.dir.join(&path)) {
                hashes.insert(path.to_string_lossy().into_owned(), hash);
            }
        }
        snapshot
    }

    fn add_stamp(&mut self, path: PathBuf) {
        let stamp = Stamp::of(&path);
        self.stamps.push((path, stamp));
    }

    /// Returns the fixed files that are no longer as they were. Only a sandboxed bot cannot have added one itself.
    fn changed_fixed_files(&self, bot: &BotSettings, now: &Sources) -> Vec<String> {
        let is_fixed = |path: &String| {
            self.sources.fixed.contains_key(path) || (bot.sandbox.is_some() && now.fixed.contains_key(path))
        };
        let changed = differences(bot, &self.sources, now).into_iter();
        changed.filter(|path| is_fixed(path) && !self.sources.written.contains(path)).collect()
    }
}

/// Returns the paths at which the bot's files differ from what they were `before`.
pub(super) fn differences(bot: &BotSettings, before: &Sources, now: &Sources) -> BTreeSet<String> {
    let paths =
        [before, now].into_iter().flat_map(|sources| sources.fixed.keys().chain(sources.writable.keys()));
    let has_changed = |path: &&String| match now.hash_of(path) {
        Some(hash) => before.hash_of(path) != Some(hash),
        // A file may have come to belong to another bot, which changes nothing for this one.
        None => !bot.dir.join(path).exists(),
    };
    paths.filter(has_changed).cloned().collect()
}

/// Returns a list of paths for a message.
pub(super) fn name_files<'a>(paths: impl IntoIterator<Item = &'a String>) -> String {
    listed(paths.into_iter().map(|path| quoted(path)).collect(), 3)
}

impl LaunchSetup {
    /// Sets the bot's fingerprint. It is the bot's `version` and `params`, or else a hash of its entry and of its code.
    pub fn take_fingerprint(&self, bot: &mut BotSettings) -> Result<(), InputError> {
        let launch = self.of(bot);
        if let Some(version) = &launch.version_source.version {
            let params = bot.params.iter().map(|(name, value)| format!(" {name}={value}"));
            bot.fingerprint = format!("version {version}{}", params.collect::<String>());
            return Ok(());
        }
        bot.fingerprint = entry_hash(bot, launch)?;
        if bot.run.words().is_empty() || !self.0.contains_key(&bot.name) {
            return Ok(());
        }
        let snapshot = Snapshot::take(bot, launch);
        if snapshot.is_partial {
            tracing::warn!(
                "{} has too many files near it, and not all are watched; give it a `dir` of its own, or a `version`",
                quoted(&bot.name)
            );
        }
        // Data is left out, so that shards agree on a bot that writes files while they start.
        bot.set_sources_hash(&short_hash(format!("{} {:?}", bot.fingerprint, snapshot.sources.fixed)));
        *launch.snapshot.lock() = Some(snapshot);
        Ok(())
    }

    /// Returns the record of the bot's files, if any are watched.
    pub(crate) fn sources(&self, bot: &BotSettings) -> Option<Sources> {
        self.of(bot).snapshot.lock().as_ref().map(|snapshot| snapshot.sources.clone())
    }

    /// Fails if the bot's code is not what its fingerprint was taken of.
    pub(crate) fn check_unchanged(&self, bot: &BotSettings) -> anyhow::Result<()> {
        let launch = self.of(bot);
        let mut snapshot = launch.snapshot.lock();
        let Some(snapshot) = snapshot.as_mut() else { return Ok(()) };
        if snapshot.stamps.iter().all(|(path, stamp)| Stamp::of(path) == *stamp) {
            return Ok(());
        }
        let now = Snapshot::take(bot, launch);
        let changed = snapshot.changed_fixed_files(bot, &now.sources);
        anyhow::ensure!(
            changed.is_empty(),
            "bot {} has changed since play began, in {}, and would play under its old version; put that back, or \
             enter the new version: `arena run` plays it when it is started again, and a host after a SIGHUP",
            quoted(&bot.name),
            name_files(&changed)
        );
        snapshot.stamps = now.stamps;
        Ok(())
    }

    /// Notes which files have appeared or changed during play, and warns of those that the bot may have read.
    pub(crate) fn settle(&self, bot: &BotSettings, has_finished: bool) {
        let launch = self.of(bot);
        let mut snapshot = launch.snapshot.lock();
        let Some(snapshot) = snapshot.as_mut() else { return };
        let now = Snapshot::take(bot, launch).sources;
        let name = quoted(&bot.name);
        let changed_code = snapshot.changed_fixed_files(bot, &now);
        if has_finished && !changed_code.is_empty() {
            tracing::warn!(
                "{name} was changed in {} after its last process had started. The results are of the version before \
                 that, unless it loads files late",
                name_files(&changed_code)
            );
        }
        let sources = &mut snapshot.sources;
        let mut overwritten = Vec::new();
        for path in differences(bot, sources, &now).into_iter().filter(|path| !changed_code.contains(path)) {
            let existed = sources.writable.remove(&path).or(sources.fixed.remove(&path)).is_some();
            sources.writable.extend(now.hash_of(&path).map(|hash| (path.clone(), hash.clone())));
            if sources.written.insert(path.clone()) && existed && !bot.persistent {
                overwritten.push(path);
            }
        }
        sources.is_settled = true;
        if !overwritten.is_empty() {
            tracing::warn!(
                "{} changed while {name} played, and is taken to be its own output. If something else wrote it, the \
                 results mix two versions; name it under `files`, and play stops instead",
                name_files(&overwritten)
            );
        }
    }
}
