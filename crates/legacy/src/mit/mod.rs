//! The protocol of the MIT Pokerbots engine, for plain heads-up no-limit hold'em.

pub mod probe;
pub mod skeleton;
#[cfg(test)]
mod tests;
mod twist;

use std::fmt::Write;

use felt_arena_engine::{Action, Chips};
use felt_arena_proto::v1::{EventKind, LegalBet, SeatResult};
use felt_arena_referee::settings::{FormatSettings, GameSettings};
use felt_arena_text::{grouped, quoted};
pub use twist::Twist;

use crate::{
    Answer, Codec, HandUpdate, LegacyGame, ParsedLine, ParsedReply, UnsupportedGame, Variant,
    codec::leading_number,
};

/// MIT's skeletons are compiled for a match of this many hands.
const MIT_HANDS: u64 = 1000;
/// Every MIT bot is compiled for one of these stacks, depending on its year.
const STACKS: [Chips; 2] = [400, 200];
/// An MIT bot expects this much time for its whole match.
const MATCH_SECONDS: f64 = 30.0;
/// A bot of 2025 expects this much.
const BOUNTY_MATCH_SECONDS: f64 = 60.0;
/// A bot of 2025 needs a real rank as its bounty. Both players have this one, which is in the fewest hands worth
/// playing.
const BOUNTY_RANK: char = '2';

/// This packet ends the match. It is the only one that gets no reply.
pub const QUIT: &str = "Q\n";

/// Returns the game if MIT's bots can play it.
pub(crate) fn game_of(
    settings: &GameSettings,
    format: &FormatSettings,
) -> Result<LegacyGame, UnsupportedGame> {
    // This comes first, since no change of the stakes would help.
    if settings.only_game().is_some_and(|rules| Variant::of(&rules) != Some(Variant::Holdem)) {
        return Err(UnsupportedGame { what: settings.preset.clone(), remedy: None });
    }
    let game = LegacyGame::from_settings(settings, format)?;
    let (what, remedy) = match game {
        LegacyGame { seats: 3.., .. } => ("more than two seats".to_owned(), Some("play heads-up")),
        LegacyGame { cap: 1.., .. } => ("fixed-limit betting".to_owned(), None),
        _ if game.small_blind != 1 || game.big_blind != 2 => {
            (format!("blinds of {}/{}", grouped(game.small_blind), grouped(game.big_blind)), None)
        }
        _ if !STACKS.contains(&game.stack) => (format!("stacks of {}", grouped(game.stack)), None),
        _ => return Ok(game),
    };
    Err(UnsupportedGame { what, remedy })
}

/// Reads a bot's reply. The first letter decides, as it does for the dealer.
pub fn parse_reply(line: &str) -> ParsedReply {
    let Some((letter, rest)) = line.trim().split_at_checked(1) else { return ParsedReply::Unreadable };
    match (letter, leading_number(rest)) {
        ("F", _) => ParsedReply::Fold,
        ("C", _) => ParsedReply::Call,
        ("K", _) => ParsedReply::Check,
        ("R", Some((to, ""))) => ParsedReply::Raise(Some(to)),
        _ => ParsedReply::Unreadable,
    }
}

/// An `MitCodec` speaks to one bot as MIT's dealer does.
#[derive(Default)]
pub(crate) struct MitCodec {
    /// Whether the bot is of 2025, and so begins a hand at its bounty and ends it at the bounties that were hit.
    has_bounties: bool,
    hands_ended: u64,
    /// The bot has been told the board of this betting round.
    round: u32,
}

impl MitCodec {
    pub fn new(twist: Option<Twist>) -> Self {
        Self { has_bounties: twist == Some(Twist::Bounty), ..Self::default() }
    }

    /// Begins a packet with the bot's time.
    ///
    /// Bots pace themselves by a clock that we do not keep. They are shown one that runs down evenly over the match
    /// that they expect, so that the same seed sends the same packets.
    fn begin_packet(&self, out: &mut String) {
        let share_left = (MIT_HANDS - self.hands_ended % MIT_HANDS) as f64 / MIT_HANDS as f64;
        let seconds = if self.has_bounties { BOUNTY_MATCH_SECONDS } else { MATCH_SECONDS };
        let _ = write!(out, "T{:.3}", seconds * share_left);
    }

    /// Appends a betting round after an all-in, in which the dealer still has both players check, the big blind first.
    fn write_checked_round(&self, is_big_blind: bool, out: &mut String) {
        out.push_str(if is_big_blind { "\n" } else { " K\n" });
        self.begin_packet(out);
        out.push_str(if is_big_blind { " K K" } else { " K" });
    }
}

/// Appends a clause such as ` HAh,Kd`.
fn write_cards(clause_letter: char, cards: &str, out: &mut String) {
    out.extend([' ', clause_letter]);
    for (index, symbol) in cards.chars().enumerate() {
        out.extend((index > 0 && index % 2 == 0).then_some(',').into_iter().chain([symbol]));
    }
}

/// Appends the clause that says who hit the bounty, by the cards that the bot has seen. The loser's part is masked.
///
/// No bounty is paid. The hits are true all the same, since a bot may work out the other's rank from them.
fn write_bounty_hits(update: &HandUpdate, own: &SeatResult, opponent: &SeatResult, out: &mut String) {
    let hit = |result: &SeatResult, hole: &str| match result.payoff {
        ..0 => '#',
        _ if hole.contains(BOUNTY_RANK) || update.board.contains(BOUNTY_RANK) => '1',
        _ => '0',
    };
    out.extend([' ', 'Y', hit(own, update.hole), hit(opponent, &opponent.shown)]);
}

impl Codec for MitCodec {
    /// Appends one packet for a turn. The end of a hand may take several, whose replies mean nothing.
    fn encode(&mut self, update: &HandUpdate, out: &mut String) -> bool {
        let is_big_blind = update.seat == 0;
        self.begin_packet(out);
        if update.is_new_hand {
            self.round = 0;
            out.push_str(if is_big_blind { " P1" } else { " P0" });
            write_cards('H', update.hole, out);
            if self.has_bounties {
                out.extend([' ', 'G', BOUNTY_RANK]);
            }
        }
        for (index, event) in update.actions.iter().enumerate() {
            let _ = match event.kind() {
                EventKind::Fold => write!(out, " F"),
                EventKind::Call => write!(out, " C"),
                EventKind::Raise => write!(out, " R{}", event.amount),
                _ => write!(out, " K"),
            };
            while self.round < update.round_after(Variant::Holdem, index) {
                self.round += 1;
                write_cards('B', update.board_in(Variant::Holdem, self.round), out);
                if update.results.is_some() && index + 1 == update.actions.len() {
                    self.write_checked_round(is_big_blind, out);
                }
            }
        }
        if let Some([big_blind, button]) = update.results {
            let (own, opponent) = if is_big_blind { (big_blind, button) } else { (button, big_blind) };
            if !opponent.shown.is_empty() {
                write_cards('O', &opponent.shown, out);
            }
            let _ = write!(out, " D{}", own.payoff);
            if self.has_bounties {
                write_bounty_hits(update, own, opponent, out);
            }
            self.hands_ended += 1;
        }
        out.push('\n');
        true
    }

    /// Reads a line as the dealer does. It changes the size of no raise: an illegal reply becomes a check, or else a
    /// fold.
    fn decode(&self, line: &str, legal: &LegalBet) -> ParsedLine {
        ParsedLine::Answer(match legal_action(line, legal) {
            Ok(action) => Answer { action, repair: None },
            Err(cause) => {
                let (action, played) =
                    if legal.to_call == 0 { (Action::CheckOrCall, "check") } else { (Action::Fold, "fold") };
                Answer { action, repair: Some(format!("{} became a {played}: {cause}", quoted(line))) }
            }
        })
    }
}

/// Returns the action that a reply names, or the reason why it is illegal.
fn legal_action(line: &str, legal: &LegalBet) -> Result<Action, String> {
    let LegalBet { to_call, min_raise_to: min, max_raise_to: max } = *legal;
    match parse_reply(line) {
        ParsedReply::Fold | ParsedReply::Call if to_call == 0 => Err("there is nothing to call".to_owned()),
        ParsedReply::Check if to_call > 0 => Err(format!("there is {to_call} to call")),
        ParsedReply::Fold => Ok(Action::Fold),
        ParsedReply::Call | ParsedReply::Check => Ok(Action::CheckOrCall),
        ParsedReply::Raise(_) if min == 0 => Err("no raise is allowed".to_owned()),
        ParsedReply::Raise(Some(to)) if (min..=max).contains(&to) => Ok(Action::RaiseTo(to)),
        ParsedReply::Raise(_) => Err(format!("the legal raises are from {min} to {max}")),
        ParsedReply::Unreadable => Err(match Twist::of_reply(line) {
            Some(twist) => format!("it is an action of MIT's twist of {}, which is not played", twist.year()),
            None => "it is not an action".to_owned(),
        }),
    }
}
