//! A run on many machines: its work is split into shards, which share nothing until they are merged.

mod charter;
mod label;
mod merge;
pub mod slurm;
mod split;

use std::{fs, io::Write, path::Path};

use anyhow::Context;
use felt_arena_text::{InputError, printable};
use itertools::Itertools;

pub use charter::{Charter, Filed};
pub use label::{Label, State, note_progress, progress_of};
pub use merge::merge;
pub use split::{MAX_SHARDS, Split};

pub fn wrong(path: &Path, what: impl std::fmt::Display) -> InputError {
    InputError(format!("{}: {what}", shown(path)))
}

pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// "1-3,7", from numbers in order.
pub fn ranges(numbers: impl IntoIterator<Item = u32>) -> String {
    let joined = numbers
        .into_iter()
        .map(|number| (number, number))
        .coalesce(|a, b| if a.1 + 1 == b.0 { Ok((a.0, b.1)) } else { Err((a, b)) });
    joined
        .map(|(first, last)| if first == last { first.to_string() } else { format!("{first}-{last}") })
        .join(",")
}

/// Neither a kill nor a reader on another machine ever meets half of it.
fn replace(path: &Path, text: &str) -> anyhow::Result<()> {
    let part = path.with_extension("part");
    let written = fs::File::create(&part).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(&part, path)
    });
    written.with_context(|| format!("cannot write {}", shown(path)))
}
