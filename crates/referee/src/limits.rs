//! What a bot may ask of the referee. `docs/reference/limits.md` lists every limit.

/// How far a bot's messages that answer nothing may outnumber its turns.
pub const SPARE_MESSAGES: u64 = 1000;
/// The most bytes of a repair that are kept.
pub(crate) const REPAIR_BYTES: usize = 200;
/// All the restarts of one bot give up at most one in this many of a leg's hands.
pub(crate) const HANDS_PER_GIVEN_UP_HAND: u64 = 50;
