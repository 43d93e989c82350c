//! How the `arena` program is started again, to run the built-in bots, the supervisors, the sandboxes and the adapters.
//!
//! Its file may be replaced or deleted during a run, as it is by `cargo install`. On Linux it is therefore started
//! through `/proc`, which leads to the file that was there at first. On other systems it is started by its path.

use std::{
    env,
    ffi::OsStr,
    fs::File,
    io,
    os::{fd::AsRawFd, unix::process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
};

use parking_lot::Mutex;

/// In every Linux process, this path leads to the program that the process runs.
pub(crate) const OWN_PROGRAM: &str = "/proc/self/exe";
const HAS_PROC: bool = cfg!(target_os = "linux");

/// The program that [`set_arena_program`] was given.
struct ChosenProgram {
    path: PathBuf,
    file: File,
}

static CHOSEN: Mutex<Option<ChosenProgram>> = Mutex::new(None);

/// Tells the runner where the `arena` program is, for the whole process. It fails if the path does not exist.
///
/// The default is the current executable, so every other program must call this before it builds or starts a bot. The
/// program must be of the same version as this crate, since the runner calls its hidden commands.
pub fn set_arena_program(path: &Path) -> io::Result<()> {
    // Bots start in folders of their own, and a sandbox shows the program under its real path alone.
    *CHOSEN.lock() = Some(ChosenProgram { path: path.canonicalize()?, file: File::open(path)? });
    Ok(())
}

/// Returns the path from which the `arena` program was started. Another file may be there by now, or none.
pub(crate) fn arena_path() -> io::Result<PathBuf> {
    if let Some(chosen) = &*CHOSEN.lock() {
        return Ok(chosen.path.clone());
    }
    let path = env::current_exe()?;
    // This is how Linux marks the path of a file that has been deleted or replaced.
    Ok(path.to_str().and_then(|path| path.strip_suffix(" (deleted)")).map(PathBuf::from).unwrap_or(path))
}

/// Returns a command with which the runner starts the `arena` program.
pub(crate) fn arena_command() -> io::Result<Command> {
    let path = arena_path()?;
    let program = match &*CHOSEN.lock() {
        _ if !HAS_PROC => path.clone(),
        Some(chosen) => path_to_open_file(&chosen.file),
        None => OWN_PROGRAM.into(),
    };
    let mut command = Command::new(program);
    command.arg0(path);
    Ok(command)
}

/// Returns the first word of a bot's command that runs the `arena` program. Only a process of that program may run the
/// command, as a supervisor and a sandbox's init do.
pub fn arena_word() -> io::Result<PathBuf> {
    if HAS_PROC { Ok(OWN_PROGRAM.into()) } else { arena_path() }
}

/// Returns the command with which a supervisor or init starts a bot's program. If that is the [`arena_word`], lists of
/// processes show it under the name that this process has.
pub(crate) fn command_for(program: &OsStr) -> Command {
    let mut command = Command::new(program);
    if program == OWN_PROGRAM
        && let Some(own_name) = env::args_os().next()
    {
        command.arg0(own_name);
    }
    command
}

/// Returns the path by which this process, or a child that inherits the file, reaches an open file.
pub(crate) fn path_to_open_file(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}
