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
