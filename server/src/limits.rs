//! What a bot or a visitor may ask of a host. `docs/reference/limits.md` lists every limit.

use std::time::Duration;

/// The most connections that are open at once.
pub const CONNECTIONS: usize = 4096;
/// The most connections from one address, which a whole class behind one router may share. Neither loopback nor a host
/// behind a proxy has this limit, since a proxy connects for everyone.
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

/// The most bytes in a zip that is handed in, and in its files once they are unpacked.
pub const ARCHIVE_BYTES: u64 = 128 << 20;
pub const UNPACKED_BYTES: u64 = 256 << 20;
/// The most files in a hand-in, beside those that are left out.
pub const HAND_IN_FILES: usize = 5000;
/// The most bytes in the path of one of those files.
pub const PATH_BYTES: usize = 255;
/// The most hand-ins of one team in an hour, and the most that wait for their verdicts.
pub const HAND_INS_PER_HOUR: u64 = 30;
pub const WAITING_HAND_INS: u64 = 5;
/// The most zips that one token may send in a minute, with those that are refused at once.
pub const UPLOADS_PER_MINUTE: usize = 60;
/// The most bytes that the snapshots of one team may take together.
pub const SNAPSHOT_BYTES_PER_TEAM: u64 = 4 << 30;
/// The time in which a zip must have arrived.
pub const UPLOAD_TIME: Duration = Duration::from_secs(600);
/// The most time for each step in the review of a hand-in.
pub const STEP_TIME: Duration = Duration::from_secs(900);
/// The most hands in a challenge, and the most that each bot may think in it.
pub const CHALLENGE_HANDS: u64 = 2000;
pub const CHALLENGE_TIME_BUDGET: Duration = Duration::from_secs(600);
/// The hands that a report on collusion looks at, unless it is told otherwise.
pub const COLLUSION_HANDS: u64 = 200_000;
