//! The record of the files that one version of a bot was made of.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// The hash of each file, by its path from the bot's folder.
pub type FileHashes = BTreeMap<String, String>;

/// `Sources` are the files that were watched for one version of a bot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    /// The files that must not change during play: code, what `files` names, and all of a sandboxed bot's.
    pub fixed: FileHashes,
    /// The other files, which the bot may write itself.
    pub writable: FileHashes,
    /// The files that have appeared or changed during play. They are taken to be the bot's output.
    pub written: BTreeSet<String>,
    /// Whether the files were looked at again when play ended, so that `written` is complete.
    pub is_settled: bool,
    /// Of a sandboxed bot in a run's first invocation, a hash that changes when anything in its folder is touched.
    pub folder_stamp: Option<String>,
}

impl Sources {
    /// Returns the paths whose changes make a new version, in order.
    pub fn watched(&self) -> Vec<&String> {
        let paths: BTreeSet<&String> = self.fixed.keys().chain(self.writable.keys()).collect();
        paths.into_iter().filter(|&path| !self.written.contains(path)).collect()
    }

    pub fn hash_of(&self, path: &str) -> Option<&String> {
        self.fixed.get(path).or(self.writable.get(path))
    }
}
