//! Protocol 2.0.0 of the Annual Computer Poker Competition.

mod betting;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use felt_arena_engine::{Action, Chips};
use felt_arena_proto::v1::{EventKind, LegalBet, SeatResult};
use felt_arena_text::quoted;

use crate::{
    Holdem,
    dialect::{Answer, Dialect, Heard, News, leading_number},
};

pub use betting::Betting;

/// Whether a bot's first line is the one that it must be. Any version will do, as for the dealer.
pub fn is_greeting(line: &str) -> bool {
    line.starts_with("VERSION:")
}

/// What a reply asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Fold,
    Call,
    /// In no-limit, to this total for the whole hand.
    Raise(Option<Chips>),
    Unreadable,
}

/// `None` if the line does not echo the state.
pub fn parse_reply(line: &str, state: &str) -> Option<Wish> {
    let (_, rest) =
        line.split_at_checked(state.len()).filter(|(echo, _)| echo.eq_ignore_ascii_case(state))?;
    Some(match rest.as_bytes() {
        [b':', b'f' | b'F', ..] => Wish::Fold,
        [b':', b'c' | b'C' | b'k' | b'K', ..] => Wish::Call,
        [b':', b'r' | b'R' | b'b' | b'B', ..] => Wish::Raise(leading_number(&rest[2..]).map(|(to, _)| to)),
        _ => Wish::Unreadable,
    })
}

pub struct Acpc {
    game: Holdem,
    /// Our own count. The referee's numbers come again in each match of a stream.
    hands: u64,
    betting: Betting,
    /// The last line that was sent, without its ending.
    state: String,
}

impl Acpc {
    pub fn new(game: Holdem) -> Self {
        Self { game, hands: 0, betting: Betting::new(&game), state: String::new() }
    }

    fn write_state(&mut self, news: &News, ending: Option<&[SeatResult]>, out: &mut String) {
        let state = &mut self.state;
        state.clear();
        let _ = write!(state, "MATCHSTATE:{}:{}:{}:", news.seat, self.hands - 1, self.betting.text());
        for seat in 0..self.game.seats {
            let shown = ending.and_then(|seats| seats.get(seat)).map_or("", |result| &result.shown);
            state
                .extend([if seat > 0 { "|" } else { "" }, if seat == news.seat { news.hole } else { shown }]);
        }
        for round in 1..=self.betting.round() {
            state.extend(["/", &news.board_in(round)[news.board_in(round - 1).len()..]]);
        }
        out.extend([state, "\r\n"]);
    }

    /// The dealer moves a raise to the nearest legal size, and makes a call of whatever else is wrong.
    fn judge(&self, wish: Wish, legal: &LegalBet) -> Result<Answer, &'static str> {
        let before = self.betting.earlier_rounds();
        Ok(match wish {
            Wish::Call => Answer::sound(Action::CheckOrCall),
            Wish::Fold if legal.to_call == 0 => return Err("there is nothing to call"),
            Wish::Fold => Answer::sound(Action::Fold),
            Wish::Unreadable => return Err("it is no action"),
            Wish::Raise(_) if legal.min_raise_to == 0 => return Err("no raise is allowed"),
            Wish::Raise(_) if !self.betting.has_room_to_raise() => {
                return Err("the round has too many actions");
            }
            Wish::Raise(_) if self.game.cap > 0 => Answer::sound(Action::RaiseTo(legal.min_raise_to)),
            Wish::Raise(None) => return Err("it has no amount"),
            Wish::Raise(Some(total)) => {
                let to = total.saturating_sub(before).max(legal.min_raise_to).min(legal.max_raise_to);
                let repair = (before + to != total)
                    .then(|| format!("`r{total}` became `r{}`, the nearest legal raise", before + to));
                Answer { action: Action::RaiseTo(to), repair }
            }
        })
    }
}

impl Dialect for Acpc {
    /// A state follows the deal and every action, whoever is to act.
    fn tell(&mut self, news: &News, out: &mut String) -> bool {
        if news.is_new_hand {
            (self.hands, self.betting) = (self.hands + 1, Betting::new(&self.game));
            self.write_state(news, None, out);
        }
        for (index, event) in news.actions.iter().enumerate() {
            self.betting.add(match event.kind() {
                EventKind::Raise => Action::RaiseTo(event.amount),
                EventKind::Fold => Action::Fold,
                _ => Action::CheckOrCall,
            });
            if self.betting.is_too_long() {
                return false;
            }
            self.betting.reach(news.round_after(index));
            self.write_state(news, news.ending.filter(|_| index + 1 == news.actions.len()), out);
        }
        true
    }

    fn hear(&self, line: &str, legal: &LegalBet) -> Heard {
        match parse_reply(line, &self.state) {
            None if line.starts_with(['#', ';']) => Heard::Comment,
            None => Heard::Stray,
            Some(wish) => Heard::Answer(self.judge(wish, legal).unwrap_or_else(|why| {
                let said = quoted(line[self.state.len()..].trim_start_matches(':'));
                let played = if legal.to_call == 0 { "check" } else { "call" };
                Answer::repaired(Action::CheckOrCall, format!("{said} became a {played}: {why}"))
            })),
        }
    }
}
