//! The protocol of the MIT Pokerbots engine, for plain heads-up no-limit.

#[cfg(test)]
mod tests;

use std::fmt::Write;

use felt_arena_engine::{Action, Chips};
use felt_arena_proto::v1::{EventKind, LegalBet};
use felt_arena_text::quoted;

use crate::{
    MIT_HANDS,
    dialect::{Answer, Dialect, Heard, News, leading_number},
};

const MATCH_SECONDS: f64 = 30.0;

/// The last packet. It alone gets no reply.
pub const QUIT: &str = "Q\n";

/// What a reply asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Fold,
    Call,
    Check,
    RaiseTo(Chips),
}

/// As for the engine, the first letter decides.
pub fn parse_reply(line: &str) -> Option<Wish> {
    match line.trim().split_at_checked(1)? {
        ("F", _) => Some(Wish::Fold),
        ("C", _) => Some(Wish::Call),
        ("K", _) => Some(Wish::Check),
        ("R", to) => leading_number(to).filter(|(_, rest)| rest.is_empty()).map(|(to, _)| Wish::RaiseTo(to)),
        _ => None,
    }
}

#[derive(Default)]
pub struct Mit {
    /// Those that have ended.
    hands: u64,
    round: u32,
}

impl Mit {
    /// Bots pace themselves by a clock that we do not keep. They are shown one that runs down evenly over the
    /// match that they expect, so that the same seed sends the same packets.
    fn open_packet(&self, out: &mut String) {
        let left = (MIT_HANDS - self.hands % MIT_HANDS) as f64 / MIT_HANDS as f64;
        let _ = write!(out, "T{:.3}", MATCH_SECONDS * left);
    }

    /// After an all-in the engine still has both players check on each street, the big blind first.
    fn idle_street(&self, is_big_blind: bool, out: &mut String) {
        out.push_str(if is_big_blind { "\n" } else { " K\n" });
        self.open_packet(out);
        out.push_str(if is_big_blind { " K K" } else { " K" });
    }
}

fn card_clause(letter: char, cards: &str, out: &mut String) {
    out.extend([' ', letter]);
    for (place, symbol) in cards.chars().enumerate() {
        out.extend((place > 0 && place % 2 == 0).then_some(',').into_iter().chain([symbol]));
    }
}

impl Dialect for Mit {
    /// A turn is one packet. An ending may be several, whose replies mean nothing.
    fn tell(&mut self, news: &News, out: &mut String) -> bool {
        let is_big_blind = news.seat == 0;
        self.open_packet(out);
        if news.is_new_hand {
            self.round = 0;
            out.push_str(if is_big_blind { " P1" } else { " P0" });
            card_clause('H', news.hole, out);
        }
        for (index, event) in news.actions.iter().enumerate() {
            let _ = match event.kind() {
                EventKind::Fold => write!(out, " F"),
                EventKind::Call => write!(out, " C"),
                EventKind::Raise => write!(out, " R{}", event.amount),
                _ => write!(out, " K"),
            };
            while self.round < news.round_after(index) {
                self.round += 1;
                card_clause('B', news.board_in(self.round), out);
                if news.ending.is_some() && index + 1 == news.actions.len() {
                    self.idle_street(is_big_blind, out);
                }
            }
        }
        if let Some([big_blind, button]) = news.ending {
            let (own, other) = if is_big_blind { (big_blind, button) } else { (button, big_blind) };
            if !other.shown.is_empty() {
                card_clause('O', &other.shown, out);
            }
            let _ = write!(out, " D{}", own.payoff);
            self.hands += 1;
        }
        out.push('\n');
        true
    }

    /// The engine clamps nothing: what is wrong becomes a check, or else a fold.
    fn hear(&self, line: &str, &LegalBet { to_call, min_raise_to, max_raise_to }: &LegalBet) -> Heard {
        let judged = match (parse_reply(line), to_call) {
            (Some(Wish::Fold | Wish::Call), 0) => Err("there is nothing to call".to_owned()),
            (Some(Wish::Check), 1..) => Err(format!("there is {to_call} to call")),
            (Some(Wish::Fold), _) => Ok(Action::Fold),
            (Some(Wish::Call | Wish::Check), _) => Ok(Action::CheckOrCall),
            (Some(Wish::RaiseTo(_)), _) if min_raise_to == 0 => Err("no raise is allowed".to_owned()),
            (Some(Wish::RaiseTo(to)), _) if (min_raise_to..=max_raise_to).contains(&to) => {
                Ok(Action::RaiseTo(to))
            }
            (Some(Wish::RaiseTo(_)), _) => {
                Err(format!("the legal raises are from {min_raise_to} to {max_raise_to}"))
            }
            (None, _) => Err("it is no action".to_owned()),
        };
        Heard::Answer(judged.map_or_else(
            |why| {
                let (action, name) =
                    if to_call == 0 { (Action::CheckOrCall, "check") } else { (Action::Fold, "fold") };
                Answer::repaired(action, format!("{} became a {name}: {why}", quoted(line)))
            },
            Answer::sound,
        ))
    }
}
