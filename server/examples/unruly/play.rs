//! Chooses legal actions.

use felt_arena_proto::v1::{
    Action, CheckOrCall, Choice, Fold, LegalBet, Reply, Turn, action::Kind, turn::Legal,
};

use crate::Bot;

/// A `Style` is a way of choosing among the legal actions.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Style {
    /// Checks or calls, stands pat and declares high
    Call,
    /// Plays like `call`, but raises the minimum whenever it may
    Raise,
    /// Plays a bit of everything, by the turn's seed, and often to a showdown
    Mixed,
    /// Plays like `mixed`, but also depends on every result so far
    Learn,
    /// Plays like `mixed`, but also depends on the cards of the last hand that it began, whatever table that was at
    Muddled,
    /// Plays like `mixed`, but by random numbers of its own
    Fickle,
}

pub const CALL: Kind = Kind::CheckOrCall(CheckOrCall {});

pub fn reply(turn_id: u64, kind: Kind) -> Reply {
    Reply { turn_id, action: Some(Action { kind: Some(kind) }), ..Default::default() }
}

impl Bot {
    /// Returns a reply with the odds of `--mix`. An action that is not offered gives its odds to the call.
    fn mix(&self, turn: &Turn, bet: LegalBet) -> Reply {
        let fold = if bet.to_call > 0 { Kind::Fold(Fold {}) } else { CALL };
        let raise = if bet.min_raise_to > 0 { Kind::RaiseTo(bet.min_raise_to) } else { CALL };
        let choices =
            [fold, CALL, raise, Kind::RaiseTo(1)].into_iter().zip(&self.args.mix).map(|(kind, odds)| {
                Choice {
                    action: Some(Action { kind: Some(kind) }),
                    probability: odds / self.args.mix_copies as f64,
                }
            });
        Reply {
            turn_id: turn.id,
            mix: vec![Vec::from_iter(choices); self.args.mix_copies].concat(),
            ..Default::default()
        }
    }

    pub fn legal_reply(&self, turn: &Turn) -> Reply {
        let random = match self.args.play {
            Style::Call | Style::Raise => 0,
            Style::Mixed => turn.random_seed,
            Style::Learn => turn.random_seed ^ (self.won / 50) as u64,
            Style::Muddled => turn.random_seed ^ self.last_hole_checksum,
            Style::Fickle => rand::random(),
        };
        let kind = match turn.legal.unwrap() {
            Legal::Bet(bet) if !self.args.mix.is_empty() => return self.mix(turn, bet),
            Legal::Bet(bet) => match (random % 32, bet.min_raise_to > 0) {
                (_, true) if self.args.play == Style::Raise => Kind::RaiseTo(bet.min_raise_to),
                (1..=6, _) if bet.to_call > 0 => Kind::Fold(Fold {}),
                (7..=12, true) => Kind::RaiseTo(bet.min_raise_to),
                (13, true) => Kind::RaiseTo(bet.max_raise_to),
                _ => CALL,
            },
            Legal::Draw(draw) => {
                let cards = random % u64::from(draw.max_cards + 1);
                Kind::Discard(first_down_cards(turn, cards as u32))
            }
            Legal::Discard(discard) => Kind::Discard(first_down_cards(turn, discard.cards)),
            Legal::TurnUp(turn_up) => Kind::TurnUp(first_down_cards(turn, turn_up.cards)),
            Legal::Declare(_) => Kind::Declare(self.args.declare.unwrap_or(1 + (random % 3) as i32)),
        };
        Reply { note: self.args.note.replace("{hole}", &turn.hole), ..reply(turn.id, kind) }
    }
}

fn first_down_cards(turn: &Turn, count: u32) -> String {
    let up_cards = turn.up_cards.get(turn.seat as usize).map_or("", String::as_str);
    let cards = (0..turn.hole.len()).step_by(2).map(|at| &turn.hole[at..at + 2]);
    cards.filter(|card| !up_cards.contains(card)).take(count as usize).collect()
}
