//! Finds each bot among the versions that a run has stored, so that its matches are kept only if they are its own.

use std::{collections::BTreeSet, fmt, path::Path};

use felt_arena_referee::settings::{BotSettings, Network, SandboxSettings, Sources, entry_hash_in};
use felt_arena_store::StoredVersion;
use felt_arena_text::quoted;

use super::{
    file_hash::{folder_stamp, short_hash},
    snapshot::{differences, name_files},
};
use crate::launcher::LaunchSetup;

/// A `VersionChange` says how a bot differs from the version that last played under its name.
#[derive(Debug)]
pub struct VersionChange {
    pub name: String,
    /// The files that differ. With none, the change is in the bot's entry.
    pub files: BTreeSet<String>,
}

impl fmt::Display for VersionChange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = if self.files.is_empty() { "its entry".to_owned() } else { name_files(&self.files) };
        write!(f, "{} has changed, in {place}", quoted(&self.name))
    }
}

/// Gives each bot that is one of the `stored` versions that version's fingerprint, and returns how the others differ.
/// The versions are in the order in which they last played.
pub(crate) fn recognise_versions(
    bots: &mut [BotSettings],
    launch: &LaunchSetup,
    stored: &[StoredVersion],
) -> Vec<VersionChange> {
    let mut changes = Vec::new();
    for bot in bots {
        let versions: Vec<&StoredVersion> =
            stored.iter().rev().filter(|version| version.name == bot.name).collect();
        let Some(latest) = versions.first() else { continue };
        let launch = launch.of(bot);
        let mut snapshot = launch.snapshot.lock();
        let files = match snapshot.as_mut().map(|snapshot| &mut snapshot.sources) {
            Some(now) => {
                if let Some(version) = versions.iter().find(|version| is_version(bot, now, version)) {
                    continue_version(bot, now, version);
                    continue;
                }
                // The fingerprint must differ even where only data has changed.
                bot.set_sources_hash(&short_hash(format!("{} {:?}", bot.fingerprint, now.writable)));
                latest.sources.as_ref().map_or_else(BTreeSet::new, |before| {
                    now.written = before
                        .written
                        .iter()
                        .filter(|&path| now.writable.contains_key(path))
                        .cloned()
                        .collect();
                    changes_of_version(bot, before, now)
                })
            }
            None if versions.iter().any(|version| version.fingerprint == bot.fingerprint) => continue,
            None => BTreeSet::new(),
        };
        changes.push(VersionChange { name: bot.name.clone(), files });
    }
    changes
}

fn is_version(bot: &BotSettings, now: &Sources, version: &StoredVersion) -> bool {
    let entry_hash = entry_hash_in(&bot.fingerprint);
    match &version.sources {
        Some(before) => {
            entry_hash_in(&version.fingerprint) == entry_hash
                && changes_of_version(bot, before, now).is_empty()
        }
        None => version.fingerprint == entry_hash || version.fingerprint == bot.fingerprint,
    }
}

/// Returns the files that differ, but for those that the bot may have written itself.
fn changes_of_version(bot: &BotSettings, before: &Sources, now: &Sources) -> BTreeSet<String> {
    let is_like_output = |path: &Path| {
        let mut written = before.written.iter().map(Path::new);
        written.any(|output| output.parent() == path.parent() && output.extension() == path.extension())
    };
    let may_be_output = |path: &String| {
        let is_new = before.hash_of(path).is_none();
        let is_writable = before.writable.contains_key(path) || (is_new && bot.sandbox.is_none());
        before.written.contains(path)
            || (is_writable && !before.is_settled)
            || (is_new && now.writable.contains_key(path) && is_like_output(Path::new(path)))
    };
    differences(bot, before, now).into_iter().filter(|path| !may_be_output(path)).collect()
}

/// Makes the bot go on as a stored version, and warns of each change that is let pass.
fn continue_version(bot: &mut BotSettings, now: &mut Sources, version: &StoredVersion) {
    bot.fingerprint.clone_from(&version.fingerprint);
    let name = quoted(&bot.name);
    let Some(before) = &version.sources else {
        let is_newer = |path: &&String| {
            let modified = bot.dir.join(path).metadata().and_then(|file| file.modified());
            modified.is_ok_and(|modified| modified > version.entered_by)
        };
        let newer: Vec<&String> = now.watched().into_iter().filter(is_newer).collect();
        if !newer.is_empty() {
            tracing::warn!(
                "the matches of {name} are kept, but they were stored without a record of {}, which may have changed \
                 since. If its play has changed, edit any of its code to have them played again",
                name_files(newer)
            );
        }
        return;
    };
    let outputs = differences(bot, before, now);
    let overwritten: Vec<&String> = outputs.iter().filter(|path| before.hash_of(path).is_some()).collect();
    if !overwritten.is_empty() && !bot.persistent {
        tracing::warn!(
            "the matches of {name} are kept although {} has changed, since the bot may have written that itself. If \
             it only reads it, name it under `files`",
            name_files(overwritten)
        );
    }
    now.written = &before.written | &outputs;
    now.folder_stamp.clone_from(&before.folder_stamp);
}

impl LaunchSetup {
    /// Notes the state of a sandboxed bot's whole folder, at a time when nobody else can know the run's seed.
    pub(crate) fn stamp_folder(&self, bot: &BotSettings) {
        if let Some(snapshot) = self.of(bot).snapshot.lock().as_mut().filter(|_| bot.sandbox.is_some()) {
            snapshot.sources.folder_stamp = Some(folder_stamp(&bot.dir));
        }
    }

    /// Returns whether a bot that is not trusted could have been told the seed since the run's first invocation.
    pub(crate) fn may_know_seed(&self, bot: &BotSettings) -> bool {
        let is_cut_off =
            |sandbox: &SandboxSettings| sandbox.network == Network::Never && sandbox.readable.is_empty();
        let is_untouched = || {
            let stamp = self.sources(bot).and_then(|sources| sources.folder_stamp);
            stamp.is_some_and(|stamp| stamp == folder_stamp(&bot.dir))
        };
        let cannot_have_learned = || bot.sandbox.as_ref().is_some_and(is_cut_off) && is_untouched();
        !bot.is_trusted() && !cannot_have_learned()
    }
}
