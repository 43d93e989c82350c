//! The yearly variations on hold'em that change what an MIT bot is sent, or what it replies.

use crate::codec::leading_number;

/// A `Twist` is one year's variation. The bots of other years, and of the plain engine, play hold'em as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twist {
    ThreeBoards,
    Auction,
    /// This is the only twist whose bots can play plain hold'em.
    Bounty,
    Discard,
}

impl Twist {
    pub const ALL: [Self; 4] = [Self::ThreeBoards, Self::Auction, Self::Bounty, Self::Discard];

    /// This says what a bot of 2025 does not get here. It follows the bot's name.
    pub const BOUNTY_WARNING: &str = "was written for MIT Pokerbots 2025, whose bounty twist is not played. It is told \
        that its bounty is the 2, but no bounty is paid, so it may play some hands worse than it would there";

    pub fn year(self) -> u16 {
        match self {
            Self::ThreeBoards => 2021,
            Self::Auction => 2024,
            Self::Bounty => 2025,
            Self::Discard => 2026,
        }
    }

    /// Returns why a bot of this year cannot play, as a cause and a remedy. It is `None` if it can.
    pub fn refusal(self) -> Option<(String, &'static str)> {
        let rule = match self {
            Self::ThreeBoards => "six cards shared out over three boards",
            Self::Auction => "an auction for a third card",
            Self::Discard => "three hole cards and a discard",
            Self::Bounty => return None,
        };
        let cause = format!(
            "it was written for MIT Pokerbots {}, whose twist, {rule}, is not played here",
            self.year()
        );
        Some((cause, "move its strategy to the plain skeleton, or to that of 2020, 2022, 2023 or 2025"))
    }

    /// Returns the twist to which a reply belongs, if it is an action that hold'em does not have.
    pub(super) fn of_reply(line: &str) -> Option<Self> {
        let line = line.trim();
        let is_letter_and_number = |letter| {
            line.strip_prefix(letter).and_then(leading_number).is_some_and(|(_, rest)| rest.is_empty())
        };
        if line.starts_with('1') && line.contains(";2") {
            Some(Self::ThreeBoards)
        } else if is_letter_and_number('A') {
            Some(Self::Auction)
        } else {
            is_letter_and_number('D').then_some(Self::Discard)
        }
    }
}
