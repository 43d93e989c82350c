//! What the two protocols have in common: what a bot is told, and what is made of its lines.

use felt_arena_engine::{Action, Chips};
use felt_arena_proto::v1::{Event, EventKind, HandResult, LegalBet, SeatResult, Turn};

use crate::Variant;

/// A `Codec` writes and reads the lines of one protocol, for one bot that plays one hand at a time.
pub trait Codec {
    /// Appends the lines that tell the bot of the update. It returns false if the hand has left the protocol's rules,
    /// and then the bot must be told no more of it.
    fn encode(&mut self, update: &HandUpdate, out: &mut String) -> bool;

    /// Reads a line, without its ending, that the bot has sent since its last turn was encoded.
    fn decode(&self, line: &str, legal: &LegalBet) -> ParsedLine;
}

/// A `HandUpdate` is what has happened in a hand since the bot was last told of it.
///
/// One that is made from a turn or a result has the whole hand, for a bot that has been told nothing of it yet.
#[derive(Clone, Copy)]
pub struct HandUpdate<'a> {
    pub is_new_hand: bool,
    /// This is the bot's own seat.
    pub seat: usize,
    pub hole: &'a str,
    /// This is the whole board, with the cards that the bot knows already.
    pub board: &'a str,
    /// These are the new actions. Antes and blinds are not among them.
    pub actions: &'a [Event],
    /// This is the result of each seat if the hand is over, and `None` if it is the bot's turn.
    pub results: Option<&'a [SeatResult]>,
}

impl<'a> From<&'a Turn> for HandUpdate<'a> {
    fn from(Turn { seat, hole, board, history, .. }: &'a Turn) -> Self {
        let actions = after_forced_bets(history);
        Self { is_new_hand: true, seat: *seat as usize, hole, board, actions, results: None }
    }
}

impl<'a> From<&'a HandResult> for HandUpdate<'a> {
    fn from(HandResult { seat, hole, board, history, seats, .. }: &'a HandResult) -> Self {
        let actions = after_forced_bets(history);
        Self { is_new_hand: true, seat: *seat as usize, hole, board, actions, results: Some(seats) }
    }
}

fn after_forced_bets(history: &[Event]) -> &[Event] {
    let is_forced = |event: &&Event| matches!(event.kind(), EventKind::Ante | EventKind::Blind);
    &history[history.iter().take_while(is_forced).count()..]
}

/// Returns the length of the board's text in each betting round.
fn board_lengths(variant: Variant) -> impl Iterator<Item = usize> {
    variant.board_cards().iter().scan(0, |length, cards| {
        *length += 2 * cards;
        Some(*length)
    })
}

impl HandUpdate<'_> {
    /// Returns the betting round that is open once the action with this index is played.
    pub(crate) fn round_after(&self, variant: Variant, index: usize) -> u32 {
        let board_round = board_lengths(variant).skip(1).filter(|&length| length <= self.board.len()).count();
        self.actions.get(index + 1).map_or(board_round as u32, |next| next.round)
    }

    /// Returns the board as it was in this betting round.
    pub(crate) fn board_in(&self, variant: Variant, round: u32) -> &str {
        let length = board_lengths(variant).nth(round as usize);
        length.and_then(|length| self.board.get(..length)).unwrap_or(self.board)
    }
}

/// A `ParsedReply` is the action that a bot's reply names, whether it is legal or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParsedReply {
    Fold,
    /// Only MIT's protocol tells a check from a call.
    Check,
    Call,
    /// The amount is a total: for the whole hand in the ACPC's protocol, and for the betting round in MIT's. An ACPC
    /// reply may have none.
    Raise(Option<Chips>),
    Unreadable,
}

/// An `Answer` is a legal action for a turn.
#[derive(Debug, PartialEq, Eq)]
pub struct Answer {
    pub action: Action,
    /// This says what was changed to make the bot's reply legal, if anything was.
    pub repair: Option<String>,
}

/// A `ParsedLine` is what a line from a bot turns out to be.
#[derive(Debug, PartialEq, Eq)]
pub enum ParsedLine {
    Answer(Answer),
    Comment,
    /// The line answers no turn that is open.
    Unsolicited,
}

/// Returns the whole number with which a text begins, and the rest. A number too large for chips becomes the largest.
pub(crate) fn leading_number(text: &str) -> Option<(Chips, &str)> {
    let text = text.trim_start();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = digits.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let size: Chips = digits[..digits.len() - rest.len()].parse().unwrap_or(Chips::MAX);
    (rest.len() < digits.len()).then_some((if text.starts_with('-') { -size } else { size }, rest))
}
