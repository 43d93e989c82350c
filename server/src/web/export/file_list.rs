//! The list that a report leaves in its folder, by which the next one knows its files from the user's.

use std::{
    collections::BTreeSet,
    fmt,
    path::{Component, Path, PathBuf},
};

use itertools::Itertools;
use sha2::{Digest, Sha256};

pub const NAME: &str = ".arena-report";
const HEADING: &str =
    "# `arena report` wrote these files. The next report replaces those that are unchanged.";

pub fn hash_of(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}

/// A `FileList` has paths in a site, each with the hash of what was written there. A path may have several hashes.
#[derive(Clone, Default)]
pub struct FileList(BTreeSet<(PathBuf, String)>);

impl FileList {
    /// Returns `None` if the text is not such a list, or if a path in it leads out of the site.
    pub fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        lines.next().filter(|&first| first == HEADING)?;
        let entry = |line: &str| {
            let (hash, path) = line.split_once("  ")?;
            let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            is_inside.then(|| (path.into(), hash.to_owned()))
        };
        lines.map(entry).collect::<Option<_>>().map(Self)
    }

    pub fn add(&mut self, path: impl Into<PathBuf>, hash: String) {
        self.0.insert((path.into(), hash));
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn retain(&mut self, keeps: impl Fn(&Path, &str) -> bool) {
        self.0.retain(|(path, hash)| keeps(path, hash));
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.range((path.to_owned(), String::new())..).next().is_some_and(|(found, _)| found == path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path()).dedup()
    }
}

impl fmt::Display for FileList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}")?;
        self.0.iter().try_for_each(|(path, hash)| writeln!(f, "{hash}  {}", path.display()))
    }
}
