//! The plain files beside a shard's store. Other machines read these, and leave the store alone until it is complete.

use std::{fs, io, path::Path};

use digest_io::IoWrapper;
use felt_arena_store::layout::{SHARD, store_in};
use sha2::{Digest, Sha256};

use super::{files::write_json, spec::ShardSpec};

const PROGRESS_FILE: &str = "progress";

/// A `ShardManifest` is what `arena-shard.json` holds. It says which shard of which run a folder has.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct ShardManifest {
    /// The shard's number, from 1.
    pub shard: u32,
    /// The hash of the shard's number, spec and store. Only a shard that has been played to its end has one.
    #[serde(rename = "seal")]
    pub checksum: Option<String>,
    /// The command that plays the whole run on one machine.
    pub command: String,
    #[serde(rename = "charter")]
    pub spec: ShardSpec,
}

/// A `ShardState` says how a shard's store compares with its checksum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShardState {
    Unfinished,
    Complete,
    Damaged,
}

impl ShardManifest {
    /// Returns the manifest in a folder, or `None` if it is missing or damaged.
    pub fn read(dir: &Path) -> Option<Self> {
        let path = Some(dir.join(SHARD)).filter(|path| path.is_file())?;
        let manifest: Self = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        (manifest.spec.is_valid() && (1..=manifest.spec.shards).contains(&manifest.shard)).then_some(manifest)
    }

    pub fn write(&self, dir: &Path) -> anyhow::Result<()> {
        write_json(&dir.join(SHARD), self)
    }

    /// Records that the shard has been played to its end. Its store must be closed.
    pub fn mark_complete(&mut self, dir: &Path) -> anyhow::Result<()> {
        self.checksum = Some(self.compute_checksum(dir)?);
        let _ = fs::remove_file(dir.join(PROGRESS_FILE));
        self.write(dir)
    }

    /// Returns the state of the shard, for which it reads the whole store.
    pub fn state(&self, dir: &Path) -> ShardState {
        match self.checksum {
            None => ShardState::Unfinished,
            Some(_) if self.compute_checksum(dir).ok() == self.checksum => ShardState::Complete,
            Some(_) => ShardState::Damaged,
        }
    }

    fn compute_checksum(&self, dir: &Path) -> io::Result<String> {
        let mut hash = IoWrapper(Sha256::new_with_prefix(format!("{} {} ", self.shard, self.spec.id())));
        let path = Some(store_in(dir)).filter(|path| path.is_file()).ok_or(io::ErrorKind::NotFound)?;
        io::copy(&mut io::BufReader::with_capacity(1 << 20, fs::File::open(path)?), &mut hash)?;
        Ok(hex::encode(hash.0.finalize()))
    }
}

/// Writes down how many hands the shard in `dir` has played. The number is only displayed, so a failure is ignored.
pub fn write_progress(dir: &Path, hands: u64) {
    let _ = fs::write(dir.join(PROGRESS_FILE), format!("{hands}\n"));
}

/// Returns the number of hands that an unfinished shard last wrote down.
pub fn read_progress(dir: &Path) -> u64 {
    fs::read_to_string(dir.join(PROGRESS_FILE)).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0)
}
