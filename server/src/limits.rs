//! What a bot or a visitor may ask of the referee. `docs/hosting.md` lists these, with the limits on users' files.

use std::time::Duration;

/// Two bytes of a message can decode to dozens, so this is what bounds a bot's hold on our memory.
pub const REQUEST_BYTES: usize = 1 << 20;
/// How far a bot's messages that answer nothing may outnumber its turns.
pub const SPARE_MESSAGES: u64 = 1000;
/// The most of a note or a repair that is kept.
pub const NOTE_BYTES: usize = 200;
pub const HELLO_TIME: Duration = Duration::from_secs(10);
pub const STREAMS_PER_CONNECTION: u32 = 64;
/// What one stream may send that we have not read yet.
pub const STREAM_WINDOW_BYTES: u32 = 256 << 10;
/// The same for a connection. The HTTP/2 library hangs up on more than one unread frame for each 512 bytes of this,
/// and a bot may send a frame for each of 4,096 tables, and its spare messages.
pub const CONNECTION_WINDOW_BYTES: u32 = 3 << 20;

// The rest hold at a host.

pub const CONNECTIONS: usize = 4096;
/// A class behind one router has one address. Loopback, where a proxy is, has no such limit.
pub const CONNECTIONS_PER_ADDRESS: usize = 512;
/// A connection with no bot on it is closed after this long without a request.
pub const IDLE_TIME: Duration = Duration::from_secs(30);
pub const HEADER_BYTES: usize = 16 << 10;
/// For each token.
pub const HELLOS_PER_MINUTE: u32 = 60;
pub const VERSIONS: usize = 200;
pub const VERSION_CHARS: usize = 40;
pub const TOKENS: usize = 2000;
/// A leg deals no more hands after this, so that a slow bot holds nobody for long.
pub const LEG_TIME: Duration = Duration::from_secs(300);
/// Of the results service.
pub const PAGE_SIZE: u32 = 1000;
