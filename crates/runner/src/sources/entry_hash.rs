//! Hashes a bot's entry: its commands, the files that they name, its variables and its `files`.
//!
//! A store of format 1 has this hash as the bot's whole fingerprint, so what goes into it must never change.

use std::{fs::File, io, path::Path};

use digest_io::IoWrapper;
use felt_arena_referee::settings::{BotCommand, BotSettings};
use felt_arena_store::layout::{holds_a_run, holds_shards};
use felt_arena_text::{InputError, quoted};
use itertools::Itertools;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::launcher::BotLaunch;

/// The built-in bots keep their play from one release to the next, and so they keep this version too.
const BUILTIN_VERSION: &str = "0.1.0";

/// A `Hasher` takes both texts and whole files.
type Hasher = IoWrapper<Sha256>;

pub(super) fn entry_hash(bot: &BotSettings, launch: &BotLaunch) -> Result<String, InputError> {
    let mut hash = IoWrapper(Sha256::new());
    hash.0.update(serde_json::to_string(&bot.run).unwrap_or_default());
    if let BotCommand::Builtin(_) = bot.run {
        hash.0.update(BUILTIN_VERSION);
    }
    add_named_files(&mut hash, &bot.dir, bot.run.words());
    if let Some(build) = &bot.build {
        hash.0.update(serde_json::to_string(&build.words).unwrap_or_default());
        add_named_files(&mut hash, &bot.dir, &build.words);
    }
    for variable in &launch.env.0 {
        hash.0.update(serde_json::to_string(&variable).unwrap_or_default());
    }
    for param in &bot.params {
        hash.0.update(serde_json::to_string(&param).unwrap_or_default());
    }
    for (name, place) in &launch.version_source.files {
        add_tree(&mut hash, &bot.dir, name).map_err(|error| {
            let cause = format!("{} cannot be read ({error})", quoted(name));
            InputError(format!("{place}: {cause}; give its path from the bot's folder"))
        })?;
    }
    Ok(hex::encode(&hash.0.finalize()[..16]))
}

/// Returns the files that the words of a command name, as paths from the folder `dir` in which it runs.
pub fn named_files(dir: &Path, words: &[String]) -> Vec<String> {
    // A word may be a shell's whole line, or `--flag=file`.
    let parts = words.iter().flat_map(|word| shell_words::split(word).unwrap_or_default());
    let values = parts.flat_map(|part| [part.rsplit('=').next().unwrap_or_default().to_owned(), part]);
    words.iter().cloned().chain(values).unique().filter(|name| dir.join(name).is_file()).collect()
}

fn add_named_files(hash: &mut Hasher, dir: &Path, words: &[String]) {
    for name in named_files(dir, words) {
        // A file that cannot be read may still run, and its name is in the hash.
        let _ = add_file(hash, dir, Path::new(&name));
    }
}

/// Hashes the file with this name, or all the files in the folder with this name.
fn add_tree(hash: &mut Hasher, dir: &Path, name: &str) -> io::Result<()> {
    // What playing itself writes must not count as a change.
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_cache = name.starts_with('.') || name == "__pycache__";
        entry.depth() == 0 || !(is_cache || holds_a_run(entry.path()) || holds_shards(entry.path()))
    };
    for entry in WalkDir::new(dir.join(name)).sort_by_file_name().into_iter().filter_entry(is_source) {
        let path =
            entry.map_err(|error| error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))?.into_path();
        if path.is_file() {
            add_file(hash, dir, path.strip_prefix(dir).unwrap_or(&path))?;
        }
    }
    Ok(())
}

fn add_file(hash: &mut Hasher, dir: &Path, path: &Path) -> io::Result<()> {
    let length = io::copy(&mut File::open(dir.join(path))?, hash)?;
    hash.0.update(path.as_os_str().as_encoded_bytes());
    hash.0.update(length.to_le_bytes());
    Ok(())
}
