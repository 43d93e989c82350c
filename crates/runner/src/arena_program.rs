//! The path of the `arena` program, which runs the built-in bots, the supervisors, the sandboxes and the adapters.

use std::{
    io,
    path::{Path, PathBuf},
};

static CHOSEN_PATH: parking_lot::Mutex<Option<PathBuf>> = parking_lot::Mutex::new(None);

/// Tells the runner where the `arena` program is, for the whole process. It fails if the path does not exist.
///
/// The default is the current executable, so every other program must call this before it builds or starts a bot. The
/// program must be of the same version as this crate, since the runner calls its hidden commands.
pub fn set_arena_program(path: &Path) -> io::Result<()> {
    // Bots start in folders of their own, and a sandbox shows the program under its real path alone.
    *CHOSEN_PATH.lock() = Some(path.canonicalize()?);
    Ok(())
}

/// Returns the path of the `arena` program.
pub(crate) fn arena_program() -> io::Result<PathBuf> {
    CHOSEN_PATH.lock().clone().map_or_else(std::env::current_exe, Ok)
}
