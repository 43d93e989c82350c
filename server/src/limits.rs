//! What a bot or a visitor may ask of a host. `docs/reference/limits.md` lists every limit.

use std::time::Duration;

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
/// Of the results service.
pub const PAGE_SIZE: u32 = 1000;
