//! The plain files beside a shard's store. Other machines read these, and leave the store alone until it is sealed.

use std::{fs, io, path::Path};

use digest_io::IoWrapper;
use felt_arena_store::layout::{SHARD, store_in};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Charter, replace};

const PROGRESS: &str = "progress";

#[derive(Serialize, Deserialize)]
pub struct Label {
    /// From 1.
    pub shard: u32,
    /// Once all is played, a hash of the store and of what it is a shard of.
    seal: Option<String>,
    /// What plays the whole run on one machine.
    pub command: String,
    pub charter: Charter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Unfinished,
    Whole,
    Damaged,
}

impl Label {
    pub fn new(shard: u32, charter: Charter, command: String) -> Self {
        Self { shard, seal: None, command, charter }
    }

    /// `None` if there is none that can be read.
    pub fn read(dir: &Path) -> Option<Self> {
        let path = Some(dir.join(SHARD)).filter(|path| path.is_file())?;
        let label: Self = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        (label.charter.is_sound() && (1..=label.charter.shards).contains(&label.shard)).then_some(label)
    }

    pub fn write(&self, dir: &Path) -> anyhow::Result<()> {
        replace(&dir.join(SHARD), &format!("{:#}\n", json!(self)))
    }

    /// The store must be closed.
    pub fn seal(&mut self, dir: &Path) -> anyhow::Result<()> {
        self.seal = Some(self.hash(dir)?);
        let _ = fs::remove_file(dir.join(PROGRESS));
        self.write(dir)
    }

    pub fn is_sealed(&self) -> bool {
        self.seal.is_some()
    }

    /// It reads the whole store.
    pub fn state(&self, dir: &Path) -> State {
        match &self.seal {
            None => State::Unfinished,
            Some(seal) if self.hash(dir).is_ok_and(|hash| hash == *seal) => State::Whole,
            Some(_) => State::Damaged,
        }
    }

    fn hash(&self, dir: &Path) -> io::Result<String> {
        let mut hash = IoWrapper(Sha256::new_with_prefix(format!("{} {} ", self.shard, self.charter.id())));
        let path = Some(store_in(dir)).filter(|path| path.is_file()).ok_or(io::ErrorKind::NotFound)?;
        io::copy(&mut io::BufReader::with_capacity(1 << 20, fs::File::open(path)?), &mut hash)?;
        Ok(hex::encode(hash.0.finalize()))
    }
}

/// It is only for show, so a failure stops nothing.
pub fn note_progress(dir: &Path, hands: u64) {
    let _ = fs::write(dir.join(PROGRESS), format!("{hands}\n"));
}

/// The hands that an unfinished shard had when it last said.
pub fn progress_of(dir: &Path) -> u64 {
    fs::read_to_string(dir.join(PROGRESS)).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0)
}
