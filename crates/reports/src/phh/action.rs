//! One entry of `actions`, parsed but not yet judged.

use felt_arena_engine::{Cards, Seat};
use felt_arena_text::quoted;

use super::amount::Amount;

#[derive(Clone, Copy, Debug)]
pub enum Entry {
    Comment,
    Deal(Seat, Cards),
    Board(Cards),
    Fold(Seat),
    CheckOrCall(Seat),
    RaiseTo(Seat, Amount),
    Discard(Seat, Cards),
    /// Without cards, what was dealt.
    Show(Seat, Option<Cards>),
    Muck(Seat),
}

impl Entry {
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
            [_, "pb", ..] => return Err("only stud has a bring-in".into()),
            _ => {
                let forms = "`p1 f`, `p1 cc`, `p1 cbr 60`, `p1 sd 2c9d` and `p1 sm AcKd`";
                return Err(format!("a player's actions are like {forms}"));
            }
        })
    }

    /// The player who acts, or who is dealt to.
    pub fn seat(self) -> Option<Seat> {
        match self {
            Self::Comment | Self::Board(_) => None,
            Self::Deal(seat, _)
            | Self::Fold(seat)
            | Self::CheckOrCall(seat)
            | Self::RaiseTo(seat, _)
            | Self::Discard(seat, _)
            | Self::Show(seat, _)
            | Self::Muck(seat) => Some(seat),
        }
    }

    pub fn amount(self) -> Option<Amount> {
        if let Self::RaiseTo(_, amount) = self { Some(amount) } else { None }
    }
}
