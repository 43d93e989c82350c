//! What tells one version of a bot from the next, so that a ladder that grows knows which to play again.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use digest_io::IoWrapper;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::{BotSettings, Command, node::Fields};
use crate::{
    input::{WrongInput, quoted},
    layout::{holds_a_run, holds_shards},
};

type Hasher = IoWrapper<Sha256>;

/// What an entry says of when its bot has changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Watched {
    version: Option<String>,
    /// Each with its place in the settings.
    files: Vec<(String, String)>,
}

impl Watched {
    pub(super) fn read(fields: &Fields) -> Result<Self, WrongInput> {
        let version = fields.read("version", |version| version.line(200, "2"))?;
        let Some(files) = fields.get("files") else { return Ok(Self { version, files: Vec::new() }) };
        if version.is_some() {
            return Err(
                files.wrong("`version` alone says when this bot has changed", "keep `version` or `files`")
            );
        }
        let items = files.items().or_else(|| files.as_text().map(|_| vec![files.clone()]));
        let items = items.ok_or_else(|| files.is_not("a list of files and folders", "[model.bin, src]"))?;
        let files = items.iter().map(|item| Ok((item.line(4096, "model.bin")?, item.place.to_string())));
        Ok(Self { version, files: files.collect::<Result<_, _>>()? })
    }
}

impl BotSettings {
    /// Its `version`, or else a hash of its commands, the files that they name, its `env` and its `files`.
    pub fn take_fingerprint(&mut self) -> Result<(), WrongInput> {
        if let Some(version) = &self.watched.version {
            self.fingerprint = format!("version {version}");
            return Ok(());
        }
        let mut hash = IoWrapper(Sha256::new());
        hash.0.update(serde_json::to_string(&self.run).unwrap_or_default());
        match &self.run {
            Command::Builtin(_) => hash.0.update(env!("CARGO_PKG_VERSION")),
            Command::Remote => {}
            Command::Adapted(adapted) => add_named(&mut hash, &self.dir, &adapted.words),
            Command::Program(words) => add_named(&mut hash, &self.dir, words),
        }
        if let Some(build) = &self.build {
            hash.0.update(serde_json::to_string(&build.words).unwrap_or_default());
            add_named(&mut hash, &self.dir, &build.words);
        }
        for variable in &self.env.0 {
            hash.0.update(serde_json::to_string(&variable).unwrap_or_default());
        }
        for (name, place) in &self.watched.files {
            add_all(&mut hash, &self.dir, name).map_err(|error| {
                let name = quoted(name);
                WrongInput(format!(
                    "{place}: {name} cannot be read ({error}); give its path from the bot's folder"
                ))
            })?;
        }
        self.fingerprint = hex::encode(&hash.0.finalize()[..16]);
        Ok(())
    }
}

fn add_named(hash: &mut Hasher, dir: &Path, words: &[String]) {
    // A word may be a shell's whole line, or `--flag=file`.
    let parts = words.iter().flat_map(|word| shell_words::split(word).unwrap_or_default());
    let values = parts.flat_map(|part| [part.rsplit('=').next().unwrap_or_default().to_owned(), part]);
    let named = itertools::Itertools::unique(words.iter().cloned().chain(values));
    // One that cannot be read may still run, and its name is in the hash.
    named.filter(|word| dir.join(word).is_file()).for_each(|word| drop(add_file(hash, dir, word.into())));
}

fn add_all(hash: &mut Hasher, dir: &Path, name: &str) -> io::Result<()> {
    // What playing itself writes must not count as a change.
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.')
                || name == "__pycache__"
                || holds_a_run(entry.path())
                || holds_shards(entry.path()))
    };
    for entry in WalkDir::new(dir.join(name)).sort_by_file_name().into_iter().filter_entry(is_source) {
        let path =
            entry.map_err(|error| error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))?.into_path();
        if path.is_file() {
            add_file(hash, dir, path.strip_prefix(dir).unwrap_or(&path).to_owned())?;
        }
    }
    Ok(())
}

fn add_file(hash: &mut Hasher, dir: &Path, path: PathBuf) -> io::Result<()> {
    let length = io::copy(&mut File::open(dir.join(&path))?, hash)?;
    hash.0.update(path.as_os_str().as_encoded_bytes());
    hash.0.update(length.to_le_bytes());
    Ok(())
}
