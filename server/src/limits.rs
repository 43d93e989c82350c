//! What a bot or a visitor may ask of a host. `docs/reference/limits.md` lists every limit.

use std::time::Duration;

/// The most connections that are open at once.
pub const CONNECTIONS: usize = 4096;
/// The most connections from one address, which a whole class behind one router may share. Loopback has no such limit,
/// since a proxy connects from there.
pub const CONNECTIONS_PER_ADDRESS: usize = 512;
/// A connection with no bot on it is closed after this long without a request.
pub const IDLE_TIME: Duration = Duration::from_secs(30);
/// The most bytes in the headers of a request.
pub const HEADER_BYTES: usize = 16 << 10;
/// The most times that one token may connect in a minute.
pub const HELLOS_PER_MINUTE: u32 = 60;
/// The most versions that one remote bot may have.
pub const VERSIONS: usize = 200;
/// The most characters in the version that a bot states.
pub const VERSION_CHARS: usize = 40;
/// The most tokens that a host may have.
pub const TOKENS: usize = 2000;
/// The most items in a page from the results service.
pub const PAGE_SIZE: u32 = 1000;
