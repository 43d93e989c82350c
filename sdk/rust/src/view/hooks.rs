//! The values that a bot's hooks receive: the start and end of a match, and faults.

use std::{fmt, time::Duration};

use felt_arena_proto::v1;

use super::{BuyIn, Rules};
use crate::Chips;

/// The most of a note that is kept by a referee that names no limit.
const DEFAULT_NOTE_BYTES: usize = 200;

/// A `Format` is a kind of match. It decides who sits where, and with what stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The same players in every hand, with stacks reset each time.
    Ladder,
    /// A cash game: stacks carry over, and players come and go.
    Ring,
    /// A contest for places, at rising blinds. One match may hold many tournaments, side by side.
    Tournament,
    /// A format that is newer than this SDK.
    Unknown,
}

/// A `MatchStart` describes a match that begins. In duplicate play each seat rotation is a match of its own.
#[derive(Clone, Debug)]
pub struct MatchStart {
    rules: Rules,
    clock: v1::Clock,
    start: v1::MatchStart,
}

impl MatchStart {
    pub(crate) fn new(mut start: v1::MatchStart) -> Self {
        let rules = Rules::new(start.rules.take().unwrap_or_default());
        Self { rules, clock: start.clock.unwrap_or_default(), start }
    }

    /// Returns the game and the stakes.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Returns what kind of match this is.
    pub fn format(&self) -> Format {
        match self.start.format() {
            v1::Format::Ladder => Format::Ladder,
            v1::Format::Ring => Format::Ring,
            v1::Format::Tournament => Format::Tournament,
            v1::Format::Unspecified => Format::Unknown,
        }
    }

    /// Returns the limits on buying chips. It is `None` outside a ring game.
    pub fn buy_in(&self) -> Option<BuyIn> {
        self.start.buy_in.map(BuyIn)
    }

    /// Returns the hands that will be dealt: in a ring game the most, at all tables together; in a tournament 0.
    pub fn hands(&self) -> u64 {
        self.start.hands
    }

    /// Returns the most hands in play at once.
    pub fn tables(&self) -> usize {
        self.start.tables as usize
    }

    /// Returns the bot's id, as in [`Seat::player`](crate::Seat::player).
    pub fn player(&self) -> usize {
        self.start.player as usize
    }

    /// Returns the time for one decision. It is `None` if the clock is off.
    pub fn decision_time(&self) -> Option<Duration> {
        (self.clock.decision_ms > 0).then(|| Duration::from_millis(self.clock.decision_ms))
    }

    /// Returns the reserve of time for the whole match.
    pub fn time_bank(&self) -> Duration {
        Duration::from_millis(self.clock.time_bank_ms)
    }

    /// Returns the bot's `max_batch` or `max_in_flight`, as the host granted it.
    pub fn max_batch(&self) -> usize {
        self.clock.max_batch.max(1) as usize
    }

    /// Returns a SHA-256 commitment to the seed, in hex.
    pub fn seed_hash(&self) -> &str {
        &self.start.seed_hash
    }

    /// Returns an opaque id for this player, which stays the same through the whole run. It is `None` for the bot
    /// itself, and unless the settings have `opponent_ids: true` and the bot is persistent.
    pub fn opponent_id(&self, player: usize) -> Option<&str> {
        let id = self.start.opponent_ids.get(player).map(String::as_str);
        id.filter(|id| !id.is_empty() && player != self.player())
    }

    /// Returns how many bytes of a [note](crate::Turn::note) are kept.
    pub fn max_note_bytes(&self) -> usize {
        match self.start.max_note_bytes {
            0 => DEFAULT_NOTE_BYTES,
            bytes => bytes as usize,
        }
    }
}

/// A `MatchEnd` holds the totals of a match.
#[derive(Clone, Debug)]
pub struct MatchEnd {
    pub(crate) hands: u64,
    pub(crate) chips: Vec<Chips>,
}

impl MatchEnd {
    /// Returns the hands that were played.
    pub fn hands(&self) -> u64 {
        self.hands
    }

    /// Returns each player's net chips, by player id. The bot's own is at [`MatchStart::player`].
    pub fn chips(&self) -> &[Chips] {
        &self.chips
    }
}

/// A `Fault` is something that the bot did wrong. If it cost a turn, the referee played the default action.
#[derive(Clone, Debug)]
pub struct Fault {
    fault: v1::Fault,
    code: String,
}

impl Fault {
    pub(crate) fn new(fault: v1::Fault) -> Self {
        let code = match fault.code() {
            v1::FaultCode::Unspecified => "unknown".to_owned(),
            code => code.as_str_name().trim_start_matches("FAULT_CODE_").to_lowercase(),
        };
        Self { fault, code }
    }

    /// Returns the stable name of what went wrong, as in reports: `timeout`, `raise_too_small`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Returns a description for people to read. Its wording may change.
    pub fn detail(&self) -> &str {
        &self.fault.detail
    }

    /// Returns the hand, if the fault concerns one.
    pub fn hand(&self) -> Option<u64> {
        (self.fault.hand > 0).then_some(self.fault.hand)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("fault")?;
        if let Some(hand) = self.hand() {
            write!(f, " in hand {hand}")?;
        }
        write!(f, ": {}: {}", self.code, self.detail())
    }
}
