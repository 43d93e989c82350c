//! Prepares a bot's own folder for the sandbox. The bot chooses what is in that folder, so none of it is trusted.

use std::{
    io,
    os::unix::fs::lchown,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use felt_arena_store::layout::{holds_a_run, holds_shards};
use felt_arena_text::printable_path;
use walkdir::{
    Metadata, WalkDir,
    os::unix::{FileTypeExt, MetadataExt},
};

use super::SandboxSpec;

/// Adds the runs, pipes and sockets in the bot's folder to the hidden paths. It fails if one of those cannot be hidden.
pub(super) fn hide_runs_and_pipes(spec: &mut SandboxSpec) -> anyhow::Result<()> {
    let Some(dir) = &spec.bot_folder else { return Ok(()) };
    let hidden = &mut spec.limits.hidden;
    let mut walk = WalkDir::new(dir).into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.context("the bot's folder cannot be read")?;
        let path = entry.path().to_owned();
        let kind = entry.file_type();
        if kind.is_dir() && (hidden.contains(&path) || holds_a_run(&path) || holds_shards(&path)) {
            hidden.push(path);
            walk.skip_current_dir();
        } else if kind.is_fifo() || kind.is_socket() {
            // These carry messages on a read-only mount too.
            hidden.push(path);
        }
    }
    // Where a build may be writing, what is shown could be swapped for a link to anything as it is mounted.
    if let Some(path) = hidden.iter().find(|path| *path == dir || (spec.has_build && path.starts_with(dir))) {
        bail!("{} cannot be hidden from the bot; keep it out of the bot's folder", printable_path(path));
    }
    Ok(())
}

/// A `BuildOwnership` makes the sandbox's user the owner of the bot's folder until it is dropped. When the runner is
/// root, a build could otherwise not write there.
pub(super) struct BuildOwnership {
    dir: PathBuf,
    /// The folder's metadata from before the build has the user and the group that get the files back.
    original: Metadata,
    build_user: u32,
}

impl BuildOwnership {
    /// Changes the folder's owner if the command is a build that runs as a user of its own.
    pub fn take_if_needed(spec: &SandboxSpec) -> anyhow::Result<Option<Self>> {
        let (Some(dir), Some(build_user), true) = (&spec.bot_folder, spec.user, spec.is_build()) else {
            return Ok(None);
        };
        let ownership = Self { dir: dir.clone(), original: walkdir::metadata(dir)?, build_user };
        // A file with a second name may be someone else's too. The build can still replace it.
        let owner = ownership.original.uid();
        let is_own = |file: &Metadata| file.uid() == owner && (file.is_dir() || file.nlink() == 1);
        change_owner(dir, is_own, build_user, build_user).context(
            "the build cannot be made the owner of the bot's folder; run arena as an ordinary user",
        )?;
        Ok(Some(ownership))
    }
}

impl Drop for BuildOwnership {
    fn drop(&mut self) {
        let belongs_to_build = |file: &Metadata| file.uid() == self.build_user;
        let _ = change_owner(&self.dir, belongs_to_build, self.original.uid(), self.original.gid());
    }
}

/// Changes the owner of the chosen files in a folder, which also clears their set-user-id bits. Nothing may be running
/// that can write there.
fn change_owner(dir: &Path, is_chosen: impl Fn(&Metadata) -> bool, user: u32, group: u32) -> io::Result<()> {
    let entries = WalkDir::new(dir).into_iter().flatten();
    let mut chosen = entries.filter(|entry| entry.metadata().is_ok_and(|file| is_chosen(&file)));
    chosen.try_for_each(|entry| lchown(entry.path(), Some(user), Some(group)))
}
