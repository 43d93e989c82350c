//! What tells one version of a bot from the next, so that a ladder that grows knows which to play again.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::{Command, node::Fields};
use crate::input::{WrongInput, quoted};

/// Its `version`, or else a hash of its command, the files that this names, and those under `files`.
pub(super) fn fingerprint(fields: &Fields, run: &Command, dir: &Path) -> Result<String, WrongInput> {
    if let Some(version) = fields.get("version") {
        if let Some(files) = fields.get("files") {
            return Err(
                files.wrong("`version` alone says when this bot has changed", "keep `version` or `files`")
            );
        }
        return Ok(format!("version {}", version.line(200, "2")?));
    }
    let mut hash = Sha256::new();
    hash.update(serde_json::to_string(run).unwrap_or_default());
    match run {
        Command::Builtin(_) => hash.update(env!("CARGO_PKG_VERSION")),
        Command::Remote => {}
        Command::Program(words) => {
            // A word may be a shell's whole line, or `--flag=file`.
            let parts = words.iter().flat_map(|word| shell_words::split(word).unwrap_or_default());
            let values =
                parts.flat_map(|part| [part.rsplit('=').next().unwrap_or_default().to_owned(), part]);
            let named = itertools::Itertools::unique(words.iter().cloned().chain(values));
            // One that cannot be read may still run, and its name is in the hash.
            named
                .filter(|word| dir.join(word).is_file())
                .for_each(|word| drop(add_file(&mut hash, dir, word.into())));
        }
    }
    if let Some(files) = fields.get("files") {
        let items = files.items().or_else(|| files.as_text().map(|_| vec![files.clone()]));
        for item in items.ok_or_else(|| files.is_not("a list of files and folders", "[model.bin, src]"))? {
            let name = item.line(4096, "model.bin")?;
            add_all(&mut hash, dir, &name).map_err(|error| {
                item.wrong(
                    format!("{} cannot be read ({error})", quoted(&name)),
                    "give its path from the bot's folder",
                )
            })?;
        }
    }
    Ok(hex::encode(&hash.finalize()[..16]))
}

fn add_all(hash: &mut Sha256, dir: &Path, name: &str) -> io::Result<()> {
    // What playing itself writes must not count as a change.
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.') || name == "__pycache__" || crate::store::holds_a_run(entry.path()))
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

fn add_file(hash: &mut Sha256, dir: &Path, path: PathBuf) -> io::Result<()> {
    let length = io::copy(&mut File::open(dir.join(&path))?, hash)?;
    hash.update(path.as_os_str().as_encoded_bytes());
    hash.update(length.to_le_bytes());
    Ok(())
}
