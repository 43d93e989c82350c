//! The first step of a sandbox's process 1, which then becomes init.
//!
//! Bubblewrap starts it from a file that the outer process holds open, so that it is the runner's own version of
//! `arena`, whatever has become of its path. A bot could reach that file through `/proc`, on a mount that is not
//! read-only. This step therefore starts the same program again from a file that the bot cannot harm.

use std::{
    convert::Infallible,
    fs::File,
    io,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::Path,
    process::Command,
};

use rustix::fs::{MemfdFlags, memfd_create};

use super::COMMAND;
use crate::arena_program::{OWN_PROGRAM, path_to_open_file};

/// Replaces this process with init. `shown_path` is where the sandbox shows the `arena` program, read-only.
pub(super) fn become_init(shown_path: &Path) -> io::Result<Infallible> {
    let mut own = File::open(OWN_PROGRAM)?;
    let program = match File::open(shown_path) {
        Ok(shown) if is_same_file(&shown, &own)? => shown,
        _ => {
            let mut copy = File::from(memfd_create("arena", MemfdFlags::CLOEXEC)?);
            io::copy(&mut own, &mut copy)?;
            copy
        }
    };
    Err(Command::new(path_to_open_file(&program)).arg0(shown_path).args([COMMAND, "--inside"]).exec())
}

fn is_same_file(one: &File, other: &File) -> io::Result<bool> {
    let one = one.metadata()?;
    let other = other.metadata()?;
    Ok(one.dev() == other.dev() && one.ino() == other.ino())
}
