//! Tells one version of a bot from the next, so that no result is credited to code that did not play.
//!
//! `search` finds the files that a bot is made of, and a [`Snapshot`] holds their hashes. With the `entry_hash` they
//! give the bot's fingerprint. `versions` compares a snapshot with those that a run has stored.
//! `docs/experiments/versions.md` tells users what is watched.

mod entry_hash;
mod file_hash;
mod file_kind;
mod listing;
mod mentions;
mod search;
mod snapshot;
mod versions;

use std::path::PathBuf;

pub use entry_hash::named_files;
pub(crate) use snapshot::Snapshot;
pub use versions::VersionChange;
pub(crate) use versions::recognise_versions;

/// A `VersionSource` is what tells when a bot has changed, beside its commands and its variables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VersionSource {
    /// If the bot's entry gives a version, nothing else goes into the fingerprint.
    pub version: Option<String>,
    /// These files and folders are watched. Each name comes with its place in the settings file.
    pub files: Vec<(String, String)>,
    /// Whether the bot has its folder to itself, so that all in it is the bot's.
    pub has_own_folder: bool,
    /// The real paths of the other bots' folders and scripts, and of the settings file.
    pub foreign: Vec<PathBuf>,
}
