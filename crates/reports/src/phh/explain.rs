//! Puts the engine's refusals in a player's words, with the hand's own names and amounts.

use felt_arena_engine::{
    Betting, Chips, IllegalAction, IllegalCards, Legal, Next, NoRaise, Seat, SetupError, Step,
};
use felt_arena_text::counted;
use itertools::Itertools;

use super::replay::HandChecker;

/// Returns PHH's name for the player in a seat: `p1` for seat 0.
pub fn player_name(seat: Seat) -> String {
    format!("p{}", seat + 1)
}

fn card_count(count: impl Into<usize>) -> String {
    counted(count.into() as u64, "card")
}

pub fn explain_setup(error: SetupError) -> String {
    match error {
        SetupError::Stack { seat } => {
            format!("`starting_stacks`: {} has no chips to play with", player_name(seat))
        }
        SetupError::BetSize => "`min_bet`, `small_bet` and `big_bet` must be above 0".into(),
        _ => error.to_string(),
    }
}

impl HandChecker {
    /// Says what the hand waits for.
    pub fn what_is_due(&self) -> String {
        if let Some(seat) = self.bring_in_due() {
            let name = player_name(seat);
            return format!("{name} must bring it in with `{name} pb`, or complete");
        }
        match self.hand.next() {
            Next::Deal { seat, cards } => {
                format!("{} is still to be dealt {}", player_name(seat), card_count(cards))
            }
            Next::Board { cards } => {
                let name = self.hand.game().round_name(self.hand.round());
                let street = if ["flop", "turn", "river"].contains(&&*name) { &name } else { "board" };
                format!("the {street} is still to be dealt ({})", card_count(cards))
            }
            Next::Turn { seat, legal } => {
                let choice = match legal {
                    Legal::Bet { to_call: 0, .. } => " to bet or check".into(),
                    Legal::Bet { to_call, .. } => format!(", with {} to call", self.unit.text(to_call)),
                    _ => format!(" to {}", self.kind_of_choice()),
                };
                format!("it is {}'s turn{choice}", player_name(seat))
            }
            Next::Declarations => {
                let names = self.hand.turns().map(|(seat, _)| player_name(seat)).join(", ");
                format!("the betting is over, and {names} must declare high, low or swing in `_declarations`")
            }
            Next::Showdown => "the betting is over, and only the showdown is left".into(),
            Next::Over => "the hand is over".into(),
        }
    }

    fn kind_of_choice(&self) -> &'static str {
        match self.hand.step() {
            Some(Step::Discard { .. }) => "discard",
            Some(Step::TurnUp(_)) => "turn cards up",
            _ => "draw",
        }
    }

    pub fn explain_action(&self, seat: Seat, error: IllegalAction) -> String {
        let player = &self.hand.players()[seat];
        let is_drawing = matches!(self.hand.next(), Next::Turn { legal: Legal::Draw { .. }, .. });
        let due = self.what_is_due();
        let mistake = match error {
            IllegalAction::OutOfTurn if player.is_all_in() && !is_drawing => {
                format!("is all-in and has no turn: {due}")
            }
            IllegalAction::OutOfTurn => format!("acts out of turn: {due}"),
            IllegalAction::WrongKind { due } if is_drawing && due != "draw" => format!("must {due}"),
            IllegalAction::WrongKind { .. } if is_drawing && self.kind_of_choice() != "draw" => {
                format!("must {} here with `sd`, not bet", self.kind_of_choice())
            }
            IllegalAction::WrongKind { .. } if is_drawing => "must draw or stand pat here, not bet".into(),
            IllegalAction::WrongKind { .. } => format!("cannot draw now: {due}"),
            IllegalAction::NoRaise(NoRaise::NotReopened) => {
                "may only call or fold: a short all-in, less than a full raise, does not reopen the betting"
                    .into()
            }
            IllegalAction::NoRaise(reason) => format!("may not raise: {reason}"),
            IllegalAction::RaiseTooSmall { to, min } => return self.explain_size(seat, to, min),
            IllegalAction::RaiseTooLarge { to, max } => return self.explain_size(seat, to, max),
            IllegalAction::TooManyDiscards { cards, most } => {
                format!("discards {}, and this draw allows at most {most}", card_count(cards))
            }
            IllegalAction::CardNotHeld(card) => {
                format!("discards {card}, which is not in the hand {}", player.hole())
            }
            IllegalAction::CardRepeated(card) => format!("discards {card} twice"),
            _ => return error.to_string(),
        };
        format!("{} {mistake}", player_name(seat))
    }

    /// Explains a bet or a raise that goes past `bound`, which is either the minimum or the maximum.
    fn explain_size(&self, seat: Seat, to: Chips, bound: Chips) -> String {
        let player = &self.hand.players()[seat];
        let is_all_in = bound == player.bet() + player.stack();
        let name = player_name(seat);
        let limit = self.unit.text(bound);
        let side = if to < bound { "below" } else { "above" };
        let rule = match self.hand.game().betting() {
            _ if is_all_in && to > bound => format!("more than {name}'s stack: all-in is {limit}"),
            _ if is_all_in => format!("below the minimum, which for {name} is all-in for {limit}"),
            Betting::FixedLimit { .. } => format!("{side} the fixed limit: it must be exactly {limit}"),
            _ if to < bound => format!("below the minimum of {limit}"),
            betting => format!("above the {} maximum of {limit}", betting.name()),
        };
        let is_bet =
            player.bet() == 0 && matches!(self.hand.legal(seat), Some(Legal::Bet { to_call: 0, .. }));
        format!("{} {} is {rule}", if is_bet { "a bet of" } else { "a raise to" }, self.unit.text(to))
    }

    /// Explains a wrong deal to a seat or, if there is no seat, to the board.
    pub fn explain_deal(&self, seat: Option<Seat>, error: IllegalCards) -> String {
        let target = seat.map_or("the board".into(), player_name);
        let family = self.hand.game().family();
        match error {
            IllegalCards::NotDue if seat.is_none() && family.has_draws() => {
                format!("{} has no board", family.name)
            }
            IllegalCards::AlreadyDealt(card) if !self.hand.deck().contains(card) => {
                format!("{card} is not in this game's deck")
            }
            IllegalCards::NotDue => format!("no cards are due to {target}: {}", self.what_is_due()),
            IllegalCards::WrongCount { cards, due } => {
                format!("{target} is dealt {}, and is due {due}", card_count(cards))
            }
            _ => error.to_string(),
        }
    }

    /// Explains a wrong show or muck.
    pub fn explain_show(&self, seat: Seat, error: IllegalCards) -> String {
        let hole = self.hand.players()[seat].hole();
        let mistake = match error {
            IllegalCards::NotDue if self.hand.betting_is_over() => "has mucked already".into(),
            IllegalCards::NotDue => {
                format!("may not show or muck before the betting is over: {}", self.what_is_due())
            }
            IllegalCards::WrongCount { cards, due } => {
                format!("shows {}, and holds {due}; write ?? for a card that stays hidden", card_count(cards))
            }
            IllegalCards::NotHeld(card) if !self.hand.deck().contains(card) => {
                format!("shows {card}, which is not in this game's deck")
            }
            IllegalCards::NotHeld(card) if hole.unknown() > 0 || hole.contains(&card) => {
                format!("shows {card}, which is already elsewhere")
            }
            IllegalCards::NotHeld(card) => format!("shows {card}, which is not in the hand {hole}"),
            _ => return error.to_string(),
        };
        format!("{} {mistake}", player_name(seat))
    }
}
