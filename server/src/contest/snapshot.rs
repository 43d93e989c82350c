//! The files of a hand-in, cleaned of what depends on the student's machine, and kept as a zip under their hash.

use std::{
    fs::{self, File, Permissions},
    io::{Cursor, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use felt_arena_text::quoted;
use itertools::Itertools;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{
    Refusal, SNAPSHOTS,
    archive::{self, Files, folders_above},
};

/// A zip may have lost its execute bits, so every file gets them. The sandbox's user must be able to read all.
const MODE: u32 = 0o755;
const UTF_8_BOM: &[u8] = b"\xef\xbb\xbf";

/// A `Snapshot` holds the files of a bot.
pub struct Snapshot {
    files: Files,
}

/// Returns the file of a snapshot in a host's folder.
pub(super) fn file_in(dir: &Path, hash: &str) -> PathBuf {
    dir.join(SNAPSHOTS).join(format!("{hash}.zip"))
}

impl Snapshot {
    pub(super) fn from_zip(zip: File) -> Result<Self, Refusal> {
        Self::cleaned(archive::read_zip(zip)?)
    }

    pub fn from_folder(dir: &Path) -> Result<Self, Refusal> {
        Self::cleaned(archive::read_folder(dir)?)
    }

    /// Reads the snapshot with this hash from a host's folder.
    pub fn load(dir: &Path, hash: &str) -> anyhow::Result<Self> {
        let snapshot = Self { files: archive::read_zip(File::open(file_in(dir, hash))?)? };
        anyhow::ensure!(
            snapshot.hash() == hash,
            "the snapshot {hash} has been changed; restore it from a backup"
        );
        Ok(snapshot)
    }

    fn cleaned(mut files: Files) -> Result<Self, Refusal> {
        if files.is_empty() {
            return Err(Refusal("there are no files in it; hand in the bot's folder".to_owned()));
        }
        if let Some(both) =
            files.keys().flat_map(|path| folders_above(path)).find(|folder| files.contains_key(*folder))
        {
            return Err(Refusal(format!("{} is both a file and a folder; rename one", quoted(both))));
        }
        while let Ok(Some(wrapper)) = files.keys().map(|path| folders_above(path).next()).all_equal_value() {
            let start = wrapper.len() + 1;
            files = files.into_iter().map(|(path, bytes)| (path[start..].to_owned(), bytes)).collect();
        }
        for (path, bytes) in &mut files {
            let text = bytes.strip_prefix(UTF_8_BOM).unwrap_or(bytes);
            // Neither a shell nor the kernel can read a script as Windows saves it.
            if let Ok(script) = str::from_utf8(text)
                && (path.ends_with(".sh") || script.starts_with("#!"))
            {
                *bytes = script.replace("\r\n", "\n").into();
            }
        }
        Ok(Self { files })
    }

    /// Returns a snapshot of these files alone.
    pub(super) fn of(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        Self { files: files.into_iter().collect() }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> + Clone {
        self.files.keys().map(String::as_str)
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// Returns a file as text. A byte order mark says how it is encoded, as after `pip freeze` in PowerShell.
    pub(super) fn text(&self, path: &str) -> Option<String> {
        Some(encoding_rs::UTF_8.decode(self.files.get(path)?).0.into_owned())
    }

    /// Returns the SHA-256 of the paths and the contents, in hex.
    pub(super) fn hash(&self) -> String {
        let mut hash = Sha256::new();
        for (path, bytes) in &self.files {
            hash.update(path);
            hash.update([0]);
            hash.update(Sha256::digest(bytes));
        }
        hex::encode(hash.finalize())
    }

    pub fn to_zip(&self) -> anyhow::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in &self.files {
            zip.start_file(path, SimpleFileOptions::default().compression_level(Some(2)))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// Keeps the snapshot in a host's folder, synced to disk. Returns its hash, and its size there.
    pub(super) fn save(&self, dir: &Path) -> anyhow::Result<(String, u64)> {
        let folder = dir.join(SNAPSHOTS);
        fs::create_dir_all(&folder)?;
        let zip = self.to_zip()?;
        let mut file = NamedTempFile::new_in(&folder)?;
        file.write_all(&zip)?;
        file.as_file().sync_all()?;
        let hash = self.hash();
        file.persist(file_in(dir, &hash))?;
        File::open(folder)?.sync_all()?;
        File::open(dir)?.sync_all()?;
        Ok((hash, zip.len() as u64))
    }

    /// Writes the files into a folder, in place of all that was there.
    pub fn unpack(&self, dir: &Path) -> anyhow::Result<()> {
        if dir.exists() {
            fs::remove_dir_all(dir)?;
        }
        let folders = self.paths().flat_map(folders_above).unique().map(|folder| dir.join(folder));
        for folder in [dir.to_owned()].into_iter().chain(folders) {
            fs::create_dir_all(&folder)?;
            fs::set_permissions(folder, Permissions::from_mode(MODE))?;
        }
        for (path, bytes) in &self.files {
            fs::write(dir.join(path), bytes)?;
            fs::set_permissions(dir.join(path), Permissions::from_mode(MODE))?;
        }
        Ok(())
    }
}
