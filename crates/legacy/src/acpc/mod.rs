//! Protocol 2.0.0 of the Annual Computer Poker Competition.

mod betting;
#[cfg(test)]
mod tests;

use std::fmt::Write;

pub use betting::Betting;
use felt_arena_engine::Action;
use felt_arena_proto::v1::{EventKind, LegalBet, SeatResult};
use felt_arena_text::quoted;

use crate::{Answer, Codec, HandUpdate, LegacyGame, ParsedLine, ParsedReply, codec::leading_number};

/// Returns whether this may be a bot's first line. Any version will do, as it does for the dealer.
pub fn is_greeting(line: &str) -> bool {
    line.starts_with("VERSION:")
}

/// Reads a bot's reply to this state. It returns `None` if the line does not begin by repeating the state.
pub fn parse_reply(line: &str, state: &str) -> Option<ParsedReply> {
    let (_, rest) =
        line.split_at_checked(state.len()).filter(|(echo, _)| echo.eq_ignore_ascii_case(state))?;
    let amount = || leading_number(&rest[2..]).map(|(total, _)| total);
    Some(match rest.as_bytes() {
        [b':', b'f' | b'F', ..] => ParsedReply::Fold,
        [b':', b'c' | b'C' | b'k' | b'K', ..] => ParsedReply::Call,
        [b':', b'r' | b'R' | b'b' | b'B', ..] => ParsedReply::Raise(amount()),
        _ => ParsedReply::Unreadable,
    })
}

/// An `AcpcCodec` speaks to one bot as the ACPC's dealer does.
pub(crate) struct AcpcCodec {
    game: LegacyGame,
    /// The codec numbers the hands itself, since the referee's numbers start again in each match of a stream.
    hands_begun: u64,
    betting: Betting,
    /// This is the last line that was sent, without its ending.
    state: String,
}

impl AcpcCodec {
    pub fn new(game: LegacyGame) -> Self {
        Self { game, hands_begun: 0, betting: Betting::new(&game), state: String::new() }
    }

    /// Appends the state of the hand after the betting so far. With `results` it has the cards that were shown.
    fn write_state(&mut self, update: &HandUpdate, results: Option<&[SeatResult]>, out: &mut String) {
        let state = &mut self.state;
        state.clear();
        let _ = write!(state, "MATCHSTATE:{}:{}:{}:", update.seat, self.hands_begun - 1, self.betting.text());
        for seat in 0..self.game.seats {
            let shown = results.and_then(|results| results.get(seat)).map_or("", |result| &result.shown);
            let cards = if seat == update.seat { update.hole } else { shown };
            state.extend([if seat > 0 { "|" } else { "" }, cards]);
        }
        let board_in = |round| update.board_in(self.game.variant, round);
        for round in 1..=self.betting.round {
            state.extend(["/", &board_in(round)[board_in(round - 1).len()..]]);
        }
        out.extend([state, "\r\n"]);
    }

    /// Returns the answer for a reply, in which a raise has moved to the nearest legal size, as the dealer moves it.
    /// If anything else is wrong with the reply, the error says what.
    fn answer_for(&self, reply: ParsedReply, legal: &LegalBet) -> Result<Answer, &'static str> {
        let unrepaired = |action| Ok(Answer { action, repair: None });
        match reply {
            ParsedReply::Check | ParsedReply::Call => unrepaired(Action::CheckOrCall),
            ParsedReply::Fold if legal.to_call == 0 => Err("there is nothing to call"),
            ParsedReply::Fold => unrepaired(Action::Fold),
            ParsedReply::Unreadable => Err("it is not an action"),
            ParsedReply::Raise(_) if legal.min_raise_to == 0 => Err("no raise is allowed"),
            ParsedReply::Raise(_) if !self.betting.has_room_to_raise() => {
                Err("the round has too many actions")
            }
            ParsedReply::Raise(_) if self.game.cap > 0 => unrepaired(Action::RaiseTo(legal.min_raise_to)),
            ParsedReply::Raise(None) => Err("it has no amount"),
            ParsedReply::Raise(Some(total)) => {
                let paid = self.betting.paid_earlier;
                let to = total.saturating_sub(paid).max(legal.min_raise_to).min(legal.max_raise_to);
                let repair = (paid + to != total)
                    .then(|| format!("`r{total}` became `r{}`, the nearest legal raise", paid + to));
                Ok(Answer { action: Action::RaiseTo(to), repair })
            }
        }
    }
}

impl Codec for AcpcCodec {
    /// Appends a state after the deal and after every action, whoever is to act.
    fn encode(&mut self, update: &HandUpdate, out: &mut String) -> bool {
        if update.is_new_hand {
            self.hands_begun += 1;
            self.betting = Betting::new(&self.game);
            self.write_state(update, None, out);
        }
        for (index, event) in update.actions.iter().enumerate() {
            self.betting.add(match event.kind() {
                EventKind::Raise => Action::RaiseTo(event.amount),
                EventKind::Fold => Action::Fold,
                _ => Action::CheckOrCall,
            });
            if self.betting.is_too_long() {
                return false;
            }
            self.betting.open_rounds_up_to(update.round_after(self.game.variant, index));
            self.write_state(update, update.results.filter(|_| index + 1 == update.actions.len()), out);
        }
        true
    }

    /// Reads a line as the dealer does, which makes a check or a call of a reply that is illegal.
    fn decode(&self, line: &str, legal: &LegalBet) -> ParsedLine {
        match parse_reply(line, &self.state) {
            None if line.starts_with(['#', ';']) => ParsedLine::Comment,
            None => ParsedLine::Unsolicited,
            Some(reply) => ParsedLine::Answer(self.answer_for(reply, legal).unwrap_or_else(|cause| {
                let said = quoted(line[self.state.len()..].trim_start_matches(':'));
                let played = if legal.to_call == 0 { "check" } else { "call" };
                Answer {
                    action: Action::CheckOrCall,
                    repair: Some(format!("{said} became a {played}: {cause}")),
                }
            })),
        }
    }
}
