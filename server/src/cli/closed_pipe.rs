//! Keeps a command's verdict when nobody reads its output.

use std::io;

/// Takes the outcome of printing, and lets it pass if the reader has closed the pipe, as `head` does. The command can
/// then go on to its exit code.
pub fn ignore_closed_pipe(printed: io::Result<()>) -> io::Result<()> {
    printed.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
