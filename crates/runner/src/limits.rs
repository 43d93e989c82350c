//! The limits on what a bot may send. `docs/reference/limits.md` lists every limit.

use std::time::Duration;

/// A message may have this many bytes. Two bytes can decode to dozens, so this bounds the memory that a bot can fill.
pub(crate) const REQUEST_BYTES: usize = 1 << 20;
/// A new stream must bring its hello within this time.
pub const HELLO_TIME: Duration = Duration::from_secs(10);
/// One TCP connection may have this many streams open.
pub const STREAMS_PER_CONNECTION: u32 = 64;
/// One stream may send this many bytes that have not been read yet.
pub const STREAM_WINDOW_BYTES: u32 = 256 << 10;
/// All streams of one TCP connection may send this many bytes that have not been read yet. The HTTP/2 library closes a
/// connection with more than one unread frame for each 512 bytes of this, and a bot may send a frame for each of 4,096
/// tables, and its spare messages.
pub const CONNECTION_WINDOW_BYTES: u32 = 3 << 20;
