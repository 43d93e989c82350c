//! The files by which a folder is known to hold a run or shards. Such a folder is no part of any bot.

use std::path::{Path, PathBuf};

/// The folder in which runs go by default.
pub const RUNS: &str = "runs";
pub const STORE: &str = "run.sqlite";
pub const PLAN: &str = "arena-plan.json";
pub const SHARD: &str = "arena-shard.json";

pub fn store_in(dir: &Path) -> PathBuf {
    dir.join(STORE)
}

pub fn holds_a_run(dir: &Path) -> bool {
    store_in(dir).is_file()
}

/// Returns whether this is the folder of a plan or of a shard.
pub fn holds_shards(dir: &Path) -> bool {
    [PLAN, SHARD].iter().any(|file| dir.join(file).is_file())
}
