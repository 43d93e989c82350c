//! Puts the engine's refusals in a player's words, with the hand's own names and amounts.

use std::fmt;

use felt_arena_engine::{
    Betting, Chips, Hand, IllegalAction, IllegalCards, Legal, Next, NoRaise, Seat, SetupError,
};
use itertools::Itertools;

use super::amount::Unit;

/// A seat as PHH calls it.
pub struct Name(pub Seat);

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p{}", self.0 + 1)
    }
}

fn cards(count: impl Into<usize>) -> String {
    match count.into() {
        1 => "1 card".into(),
        count => format!("{count} cards"),
    }
}

/// A hand that has just refused something.
pub struct Explainer<'a> {
    pub hand: &'a Hand,
    pub unit: Unit,
}

impl Explainer<'_> {
    pub fn setup(error: SetupError) -> String {
        match error {
            SetupError::Stack { seat } => {
                format!("`starting_stacks`: {} has no chips to play with", Name(seat))
            }
            SetupError::BetSize => "`min_bet`, `small_bet` and `big_bet` must be above 0".into(),
            _ => error.to_string(),
        }
    }

    /// What the hand waits for.
    pub fn due(&self) -> String {
        match self.hand.next() {
            Next::Deal { seat, cards: owed } => {
                format!("{} is still to be dealt {}", Name(seat), cards(owed))
            }
            Next::Board { cards: owed } => {
                let street = ["flop", "turn", "river"].get(usize::from(self.hand.round()) - 1);
                format!("the {} is still to be dealt ({})", street.unwrap_or(&"board"), cards(owed))
            }
            Next::Turn { seat, legal: Legal::Bet { to_call: 0, .. } } => {
                format!("it is {}'s turn to bet or check", Name(seat))
            }
            Next::Turn { seat, legal: Legal::Bet { to_call, .. } } => {
                format!("it is {}'s turn, with {} to call", Name(seat), self.unit.text(to_call))
            }
            Next::Turn { seat, .. } => format!("it is {}'s turn to draw", Name(seat)),
            Next::Declarations => format!(
                "the betting is over, and {} must declare high, low or swing in `_declarations`",
                self.hand.turns().map(|(seat, _)| Name(seat)).join(", ")
            ),
            Next::Showdown => "the betting is over, and only the showdown is left".into(),
            Next::Over => "the hand is over".into(),
        }
    }

    pub fn action(&self, seat: Seat, error: IllegalAction) -> String {
        let (name, player) = (Name(seat), &self.hand.players()[seat]);
        let is_drawing = matches!(self.hand.next(), Next::Turn { legal: Legal::Draw { .. }, .. });
        match error {
            IllegalAction::OutOfTurn if player.is_all_in() && !is_drawing => {
                format!("{name} is all-in and has no turn: {}", self.due())
            }
            IllegalAction::OutOfTurn => format!("{name} acts out of turn: {}", self.due()),
            IllegalAction::WrongKind { .. } if is_drawing => {
                format!("{name} must draw or stand pat here, not bet")
            }
            IllegalAction::WrongKind { .. } => format!("{name} cannot draw now: {}", self.due()),
            IllegalAction::NoRaise(NoRaise::NotReopened) => format!(
                "{name} may only call or fold: a short all-in, less than a full raise, does not reopen the betting"
            ),
            IllegalAction::NoRaise(reason) => format!("{name} may not raise: {reason}"),
            IllegalAction::RaiseTooSmall { to, min } => self.wrong_size(seat, to, min),
            IllegalAction::RaiseTooLarge { to, max } => self.wrong_size(seat, to, max),
            IllegalAction::TooManyDiscards { cards: thrown, most } => {
                format!("{name} discards {}, and this draw allows at most {most}", cards(thrown))
            }
            IllegalAction::CardNotHeld(card) => {
                format!("{name} discards {card}, which is not in the hand {}", player.hole())
            }
            IllegalAction::CardRepeated(card) => format!("{name} discards {card} twice"),
            _ => error.to_string(),
        }
    }

    fn wrong_size(&self, seat: Seat, to: Chips, bound: Chips) -> String {
        let player = &self.hand.players()[seat];
        let (all_in, betting) = (player.bet() + player.stack(), self.hand.game().betting());
        let is_opening =
            player.bet() == 0 && matches!(self.hand.legal(seat), Some(Legal::Bet { to_call: 0, .. }));
        let kind = if is_opening { "a bet of" } else { "a raise to" };
        let (side, limit) = if to < bound { ("below", "minimum") } else { ("above", "maximum") };
        let (name, to_text, bound_text) = (Name(seat), self.unit.text(to), self.unit.text(bound));
        let rule = match betting {
            _ if bound == all_in && to > bound => {
                format!("is more than {name}'s stack: all-in is {bound_text}")
            }
            _ if bound == all_in => {
                format!("is below the minimum, which for {name} is all-in for {bound_text}")
            }
            Betting::FixedLimit { .. } => {
                format!("is {side} the fixed limit: it must be exactly {bound_text}")
            }
            _ if to < bound => format!("is {side} the {limit} of {bound_text}"),
            _ => format!("is {side} the {} {limit} of {bound_text}", betting.name()),
        };
        format!("{kind} {to_text} {rule}")
    }

    /// Cards for a seat, or else for the board.
    pub fn deal(&self, seat: Option<Seat>, error: IllegalCards) -> String {
        let target = seat.map_or("the board".into(), |seat| Name(seat).to_string());
        match error {
            IllegalCards::NotDue if seat.is_none() && self.hand.game().family().has_draws() => {
                format!("{} has no board", self.hand.game().family().name)
            }
            IllegalCards::NotDue => format!("no cards are due to {target}: {}", self.due()),
            IllegalCards::WrongCount { cards: dealt, due } => {
                format!("{target} is dealt {}, and is due {due}", cards(dealt))
            }
            _ => error.to_string(),
        }
    }

    /// A show or a muck.
    pub fn show(&self, seat: Seat, error: IllegalCards) -> String {
        let (name, hole) = (Name(seat), self.hand.players()[seat].hole());
        match error {
            IllegalCards::NotDue if self.hand.betting_is_over() => format!("{name} has mucked already"),
            IllegalCards::NotDue => {
                format!("{name} may not show or muck before the betting is over: {}", self.due())
            }
            IllegalCards::WrongCount { cards: shown, due } => {
                format!(
                    "{name} shows {}, and holds {due}; write ?? for a card that stays hidden",
                    cards(shown)
                )
            }
            IllegalCards::NotHeld(card) if hole.unknown() > 0 || hole.contains(&card) => {
                format!("{name} shows {card}, which is already elsewhere")
            }
            IllegalCards::NotHeld(card) => format!("{name} shows {card}, which is not in the hand {hole}"),
            _ => error.to_string(),
        }
    }
}
