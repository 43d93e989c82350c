//! What an old protocol has to provide.

use felt_arena_engine::{Action, Chips};
use felt_arena_proto::v1::{Event, LegalBet, SeatResult};

/// What has happened in a hand since the bot was last told.
pub struct News<'a> {
    pub is_new_hand: bool,
    pub seat: usize,
    pub hole: &'a str,
    /// All of it, old cards too.
    pub board: &'a str,
    /// Without the blinds.
    pub actions: &'a [Event],
    /// `None` if it is now the bot's turn.
    pub ending: Option<&'a [SeatResult]>,
}

/// Where each round's cards end in the text of a board.
const BOARD_ENDS: [usize; 4] = [0, 6, 8, 10];

impl News<'_> {
    /// The round that the cards have reached.
    pub fn round(&self) -> u32 {
        BOARD_ENDS.iter().rposition(|&end| end <= self.board.len()).unwrap_or(0) as u32
    }

    /// The round that is open once the action with this index is played.
    pub fn round_after(&self, index: usize) -> u32 {
        self.actions.get(index + 1).map_or(self.round(), |next| next.round)
    }

    pub fn board_in(&self, round: u32) -> &str {
        BOARD_ENDS.get(round as usize).and_then(|&end| self.board.get(..end)).unwrap_or(self.board)
    }
}

/// A legal action, and what was changed to make it one.
#[derive(Debug, PartialEq, Eq)]
pub struct Answer {
    pub action: Action,
    pub repair: Option<String>,
}

impl Answer {
    pub fn sound(action: Action) -> Self {
        Self { action, repair: None }
    }

    pub fn repaired(action: Action, repair: String) -> Self {
        Self { action, repair: Some(repair) }
    }
}

/// What to make of a line from the bot.
#[derive(Debug, PartialEq, Eq)]
pub enum Heard {
    Answer(Answer),
    Comment,
    /// It answers nothing that is asked.
    Stray,
}

pub trait Dialect {
    /// Appends the lines that tell the news. False if the hand has left the protocol's rules, so that the bot
    /// must hear no more of it.
    fn tell(&mut self, news: &News, out: &mut String) -> bool;

    /// Reads a line that came after the last turn was told.
    fn hear(&self, line: &str, legal: &LegalBet) -> Heard;
}

/// The whole number with which a text begins. One too large for chips is as large as they go.
pub fn leading_number(text: &str) -> Option<(Chips, &str)> {
    let text = text.trim_start();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = digits.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let size: Chips = digits[..digits.len() - rest.len()].parse().unwrap_or(Chips::MAX);
    (rest.len() < digits.len()).then_some((if text.starts_with('-') { -size } else { size }, rest))
}
