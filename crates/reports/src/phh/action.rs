//! Parses one entry of a hand's `actions`.

use felt_arena_engine::{Cards, Seat};
use felt_arena_text::quoted;

use super::amount::Amount;

/// A `PhhAction` is an action as it is written. Whether it is legal is for the engine to say.
#[derive(Clone, Copy, Debug)]
pub enum PhhAction {
    Comment,
    Deal(Seat, Cards),
    /// A deal whose last card is `??`. In stud that is the up-card.
    DealEndingUnknown(Seat, Cards),
    BringIn(Seat),
    Board(Cards),
    Fold(Seat),
    CheckOrCall(Seat),
    RaiseTo(Seat, Amount),
    Discard(Seat, Cards),
    /// A show without cards shows those that were dealt.
    Show(Seat, Option<Cards>),
    Muck(Seat),
}

impl PhhAction {
    /// Parses an action of a hand with this many seats. The error is a message for the user.
    pub fn parse(text: &str, seats: usize) -> Result<Self, String> {
        let mut words = text.split_once('#').map_or(text, |(action, _)| action).split_whitespace();
        let seat = |word: &str| {
            let number = word.strip_prefix('p').and_then(|number| number.parse::<usize>().ok());
            let seat = number.filter(|number| (1..=seats).contains(number)).map(|number| number - 1);
            seat.ok_or_else(|| format!("{} is not a player: this hand has p1 to p{seats}", quoted(word)))
        };
        let cards =
            |word: &str| word.parse().map_err(|error| format!("cannot read {}: {error}", quoted(word)));
        let amount =
            |word| Amount::parse(word).map_err(|error| format!("cannot read {}: {error}", quoted(word)));

        let words: [&str; 5] = std::array::from_fn(|_| words.next().unwrap_or(""));
        Ok(match words {
            ["", ..] => Self::Comment,
            ["d", "dh", player, dealt, ""] if dealt.ends_with('?') => {
                Self::DealEndingUnknown(seat(player)?, cards(dealt)?)
            }
            ["d", "dh", player, dealt, ""] if !dealt.is_empty() => Self::Deal(seat(player)?, cards(dealt)?),
            ["d", "db", dealt, "", _] if !dealt.is_empty() => Self::Board(cards(dealt)?),
            ["d", ..] => return Err("the dealer's actions are like `d dh p1 AcKd` and `d db 2h7s9h`".into()),
            [player, "f", "", ..] => Self::Fold(seat(player)?),
            [player, "cc", "", ..] => Self::CheckOrCall(seat(player)?),
            [player, "cbr", to, "", _] if !to.is_empty() => Self::RaiseTo(seat(player)?, amount(to)?),
            [player, "sd", thrown, "", _] => Self::Discard(seat(player)?, cards(thrown)?),
            [player, "sm", "", ..] => Self::Muck(seat(player)?),
            [player, "sm", "-", "", _] => Self::Show(seat(player)?, None),
            [player, "sm", shown, "", _] => Self::Show(seat(player)?, Some(cards(shown)?)),
            [player, "pb", "", ..] => Self::BringIn(seat(player)?),
            _ => {
                let forms = "`p1 f`, `p1 cc`, `p1 cbr 60`, `p1 pb`, `p1 sd 2c9d` and `p1 sm AcKd`";
                return Err(format!("a player's actions are like {forms}"));
            }
        })
    }

    /// Returns the seat that acts, or that is dealt to.
    pub fn seat(self) -> Option<Seat> {
        match self {
            Self::Comment | Self::Board(_) => None,
            Self::Deal(seat, _)
            | Self::DealEndingUnknown(seat, _)
            | Self::BringIn(seat)
            | Self::Fold(seat)
            | Self::CheckOrCall(seat)
            | Self::RaiseTo(seat, _)
            | Self::Discard(seat, _)
            | Self::Show(seat, _)
            | Self::Muck(seat) => Some(seat),
        }
    }

    /// Returns the amount of a bet or a raise.
    pub fn amount(self) -> Option<Amount> {
        if let Self::RaiseTo(_, amount) = self { Some(amount) } else { None }
    }
}
