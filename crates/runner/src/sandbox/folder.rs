//! What must be seen to in a bot's own folder, whose contents are the bot's to choose.

use std::{
    io,
    os::unix::fs::lchown,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use felt_arena_store::layout::{holds_a_run, holds_shards};
use felt_arena_text::printable;
use walkdir::{
    Metadata, WalkDir,
    os::unix::{FileTypeExt, MetadataExt},
};

use super::Orders;

/// Hides the earlier runs in it, and refuses what cannot be hidden.
pub(super) fn inspect(orders: &mut Orders) -> anyhow::Result<()> {
    let Some(dir) = &orders.folder else { return Ok(()) };
    let (hidden, shown) = (&mut orders.limits.hidden, |path: &Path| printable(&path.to_string_lossy()));
    let mut walk = WalkDir::new(dir).into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.context("the bot's folder cannot be read")?;
        let (path, kind) = (entry.path(), entry.file_type());
        if kind.is_dir()
            && (hidden.iter().any(|hidden| hidden == path) || holds_a_run(path) || holds_shards(path))
        {
            hidden.push(path.to_owned());
            walk.skip_current_dir();
        } else if kind.is_fifo() || kind.is_socket() {
            // These carry messages on a read-only mount too.
            hidden.push(path.to_owned());
        }
    }
    // Where a build may be writing, what is shown could be swapped for a link to anything as it is mounted.
    match hidden.iter().find(|path| *path == dir || (orders.has_build && path.starts_with(dir))) {
        Some(path) => bail!("{} cannot be hidden from the bot; keep it out of the bot's folder", shown(path)),
        None => Ok(()),
    }
}

/// While this lives, root's folder belongs to the user that builds in it.
pub(super) struct Loan {
    dir: PathBuf,
    owner: [u32; 2],
    borrower: u32,
}

impl Loan {
    pub fn for_build(orders: &Orders) -> anyhow::Result<Option<Self>> {
        let (Some(dir), Some(borrower), true) = (&orders.folder, orders.user, orders.is_build()) else {
            return Ok(None);
        };
        let folder = walkdir::metadata(dir)?;
        let loan = Self { dir: dir.clone(), owner: [folder.uid(), folder.gid()], borrower };
        // A file with a second name may be someone else's too. The build can still replace it.
        let is_own = |file: &Metadata| file.uid() == folder.uid() && (file.is_dir() || file.nlink() == 1);
        hand_over(dir, is_own, [borrower; 2])
            .context("the folder cannot be lent to its build; run arena as an ordinary user")?;
        Ok(Some(loan))
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let _ = hand_over(&self.dir, |file| file.uid() == self.borrower, self.owner);
    }
}

/// Nothing may be running that can write there. A change of owner clears the set-user-id bit.
fn hand_over(dir: &Path, which: impl Fn(&Metadata) -> bool, [user, group]: [u32; 2]) -> io::Result<()> {
    let entries = WalkDir::new(dir).into_iter().flatten();
    let mut chosen = entries.filter(|entry| entry.metadata().is_ok_and(|file| which(&file)));
    chosen.try_for_each(|entry| lchown(entry.path(), Some(user), Some(group)))
}
