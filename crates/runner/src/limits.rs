//! What a bot may ask of its stream. `docs/reference/limits.md` lists every limit.

use std::time::Duration;

/// Two bytes of a message can decode to dozens, so this is what bounds a bot's hold on our memory.
pub const REQUEST_BYTES: usize = 1 << 20;
pub const HELLO_TIME: Duration = Duration::from_secs(10);
pub const STREAMS_PER_CONNECTION: u32 = 64;
/// What one stream may send that we have not read yet.
pub const STREAM_WINDOW_BYTES: u32 = 256 << 10;
/// The same for a connection. The HTTP/2 library hangs up on more than one unread frame for each 512 bytes of this,
/// and a bot may send a frame for each of 4,096 tables, and its spare messages.
pub const CONNECTION_WINDOW_BYTES: u32 = 3 << 20;
