//! Helpers for the files that several machines share.

use std::{fmt::Display, fs, io, path::Path};

use anyhow::Context;
use felt_arena_text::{InputError, printable_path};

/// Returns the error for a file or folder that the user has to mend.
pub fn path_error(path: &Path, problem: impl Display) -> InputError {
    InputError(format!("{}: {problem}", printable_path(path)))
}

/// Replaces a JSON file in one step, so that neither a kill nor a reader on another machine ever meets half of it.
pub fn write_json(path: &Path, value: &impl serde::Serialize) -> anyhow::Result<()> {
    let partial = path.with_extension("part");
    let written = fs::File::create(&partial).and_then(|mut file| {
        io::Write::write_all(&mut file, (serde_json::to_string_pretty(value)? + "\n").as_bytes())?;
        file.sync_all()?;
        fs::rename(&partial, path)
    });
    written.with_context(|| format!("cannot write {}", printable_path(path)))
}

/// Waits for the lock with this name in `dir`. The lock is held until the file is dropped.
pub fn lock(dir: &Path, name: &str) -> io::Result<fs::File> {
    fs::create_dir_all(dir)?;
    let file = fs::File::create(dir.join(name))?;
    file.lock().map(|()| file)
}
