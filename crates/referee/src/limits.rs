//! What a bot may ask of the referee. `docs/reference/limits.md` lists every limit.

/// How far a bot's messages that answer nothing may outnumber its turns.
pub const SPARE_MESSAGES: u64 = 1000;
/// The most bytes of a note or a repair that are kept.
pub(crate) const NOTE_BYTES: usize = 200;
