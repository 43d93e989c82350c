//! Puts a site into the user's folder. It replaces and removes only what an earlier report wrote, and follows no link.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use felt_arena_text::{InputError, printable_path};
use itertools::Itertools;

use super::{
    file_list::{self, FileList, hash_of},
    unlisted,
};
use crate::web::assets;

/// A refusal names at most this many files.
const FILES_NAMED: usize = 5;

/// A `SiteFolder` is a folder that is new, empty, or holds an earlier report.
pub struct SiteFolder<'a> {
    root: &'a Path,
}

impl<'a> SiteFolder<'a> {
    pub fn open(root: &'a Path) -> Result<Self, InputError> {
        let holds_a_site = [file_list::NAME, assets::STYLE_PATH].iter().any(|name| root.join(name).is_file());
        let is_free = !root.exists() || fs::read_dir(root).is_ok_and(|mut files| files.next().is_none());
        if !holds_a_site && !is_free {
            let place = printable_path(root);
            return Err(InputError(format!("--out: {place} holds other things; give a new or empty folder")));
        }
        Ok(Self { root })
    }

    /// Replaces the earlier report with the `new` files, which are in the folder `source`. Nothing is changed if
    /// anything of the user's is in their way.
    pub fn replace_site(&self, source: &Path, new: &FileList) -> anyhow::Result<()> {
        let listed = self.read_list()?;
        let mut own = listed.clone().unwrap_or_else(|| unlisted::find_files(self.root));
        own.extend(new);
        own.retain(|path, hash| self.hash_of_plain_file(path).is_some_and(|found| found == hash));
        let obstacles = new.paths().filter(|path| !own.has(path)).filter_map(|path| self.obstacle(path));
        self.refuse(&obstacles.unique().collect_vec())?;

        let cannot_write = || format!("cannot write in {}", printable_path(self.root));
        self.write(source, &own, new).with_context(cannot_write)?;
        let changed = listed.iter().flat_map(FileList::paths).filter(|path| !own.has(path) && !new.has(path));
        for path in changed.filter(|path| self.hash_of_plain_file(path).is_some()) {
            let path = printable_path(&self.root.join(path));
            tracing::warn!("{path} is from an earlier report, and is kept because it has been changed");
        }
        Ok(())
    }

    /// Returns the list that the last report left, if there is one.
    fn read_list(&self) -> anyhow::Result<Option<FileList>> {
        let name = Path::new(file_list::NAME);
        let Some(obstacle) = self.obstacle(name) else { return Ok(None) };
        let text = self.is_plain_file(name).then(|| fs::read_to_string(self.root.join(name)).ok()).flatten();
        let list = text.and_then(|text| FileList::parse(&text));
        if list.is_none() {
            self.refuse(&[obstacle])?;
        }
        Ok(list)
    }

    /// Returns the first thing on the way to a path that is not a real folder, or else whatever is at the path.
    fn obstacle(&self, path: &Path) -> Option<PathBuf> {
        let mut walked = PathBuf::new();
        for part in path.components() {
            walked.push(part);
            if !self.root.join(&walked).symlink_metadata().ok()?.is_dir() {
                break;
            }
        }
        Some(walked)
    }

    /// Returns whether there is a file at this path, with no link on the way to it.
    fn is_plain_file(&self, path: &Path) -> bool {
        self.obstacle(path).is_some_and(|obstacle| obstacle == path)
            && self.root.join(path).symlink_metadata().is_ok_and(|found| found.is_file())
    }

    fn hash_of_plain_file(&self, path: &Path) -> Option<String> {
        self.is_plain_file(path).then(|| Some(hash_of(&fs::read(self.root.join(path)).ok()?)))?
    }

    fn refuse(&self, obstacles: &[PathBuf]) -> anyhow::Result<()> {
        if obstacles.is_empty() {
            return Ok(());
        }
        let mut message =
            "--out: nothing was written, because the report would have to replace these:".to_owned();
        for path in obstacles.iter().take(FILES_NAMED).map(|path| self.root.join(path)) {
            let cause = if path.is_symlink() { "is a link" } else { "is not as a report left it" };
            message += &format!("\n  {} {cause}", printable_path(&path));
        }
        if obstacles.len() > FILES_NAMED {
            message += &format!("\n  and {} more", obstacles.len() - FILES_NAMED);
        }
        bail!(InputError(message + "\nMove them away, or give another folder"))
    }

    fn write(&self, source: &Path, own: &FileList, new: &FileList) -> io::Result<()> {
        // While files change, the list has both the old and the new, so a report that is stopped can be made again.
        let mut both = own.clone();
        both.extend(new);
        fs::create_dir_all(self.root)?;
        self.write_list(&both)?;
        for path in own.paths() {
            fs::remove_file(self.root.join(path))?;
            let folders = path.ancestors().skip(1).filter(|folder| *folder != Path::new(""));
            // A folder that holds anything else stays, and so do those above it.
            let _ = folders.map(|folder| self.root.join(folder)).try_for_each(fs::remove_dir);
        }
        for path in new.paths() {
            let target = self.root.join(path);
            fs::create_dir_all(target.parent().unwrap_or(self.root))?;
            let copied = io::copy(&mut File::open(source.join(path))?, &mut File::create_new(&target)?);
            copied.inspect_err(|_| drop(fs::remove_file(&target)))?;
        }
        self.write_list(new)
    }

    /// Replaces the list in one step, since half a list would make the other files the user's.
    fn write_list(&self, list: &FileList) -> io::Result<()> {
        let mut file = tempfile::Builder::new().make_in(self.root, |path| File::create_new(path))?;
        io::Write::write_all(&mut file, list.to_string().as_bytes())?;
        file.persist(self.root.join(file_list::NAME))?;
        Ok(())
    }
}
