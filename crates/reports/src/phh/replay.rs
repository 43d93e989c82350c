//! Plays a parsed hand in the engine, and forgives the few oddities of real histories.

use felt_arena_engine::{Action, Cards, Chips, Event, Hand, IllegalAction, Legal, Next, NoRaise, Seat, Step};
use felt_arena_text::quoted;

use super::{
    Failure, Rake,
    action::PhhAction,
    amount::ChipUnit,
    explain::{explain_setup, player_name},
    parse::ParsedHand,
};

/// Plays a hand's actions and declarations, and compares the stacks and the winnings at the end. It stops at the
/// first mistake.
pub fn replay(parsed: ParsedHand, rake: Rake) -> Result<(), Failure> {
    let ParsedHand { game, setup, unit, actions, declarations, finishing_stacks, winnings } = parsed;
    let hand = Hand::new(game, setup).map_err(|error| Failure::new(None, explain_setup(error)))?;
    let mut checker =
        HandChecker { yet_to_act: vec![false; hand.players().len()], hand, unit, has_broken_off: false };
    let count = actions.len();
    for (number, entry) in (1..).zip(actions) {
        entry.action.and_then(|action| checker.play(action)).map_err(|reason| Failure {
            action: Some(format!("action {number} of {count} {}", quoted(entry.text))),
            ..Failure::new(entry.offset, reason)
        })?;
    }
    if let Some((field, declarations)) = declarations {
        for (seat, declaration) in declarations.into_iter().enumerate() {
            let Some(declaration) = declaration else { continue };
            checker.declare(seat, Action::Declare(declaration)).map_err(|reason| field.error(reason))?;
        }
    }
    if let Some((field, stacks)) = finishing_stacks {
        checker.compare_stacks(&stacks, rake).map_err(|reason| field.error(reason))?;
    }
    if let Some((field, winnings)) = winnings {
        checker.compare_winnings(&winnings).map_err(|reason| field.error(reason))?;
    }
    Ok(())
}

/// A `HandChecker` is a hand in the middle of its check. The errors of its methods are messages for the user.
pub struct HandChecker {
    pub hand: Hand,
    pub unit: ChipUnit,
    /// Whether the stacks have shown that the record ends before its showdown, so that no pot is paid.
    pub has_broken_off: bool,
    /// Whether each seat has yet to act on the latest cards. It is false for all while those are being dealt.
    yet_to_act: Vec<bool>,
}

impl HandChecker {
    fn play(&mut self, action: PhhAction) -> Result<(), String> {
        if let Some(seat) = action.seat().filter(|&seat| self.hand.players()[seat].has_folded()) {
            return Err(format!("{} has folded, and {}", player_name(seat), self.what_is_due()));
        }
        let round = self.hand.round();
        match action {
            PhhAction::Comment => {}
            PhhAction::Deal(seat, cards) => self.deal(seat, cards)?,
            PhhAction::Board(cards) => {
                self.hand.deal_board(cards).map_err(|error| self.explain_deal(None, error))?
            }
            PhhAction::Fold(seat) => {
                self.hand.concede(seat).map_err(|error| self.explain_action(seat, error))?
            }
            PhhAction::CheckOrCall(seat) if self.was_skipped(seat) => {}
            PhhAction::CheckOrCall(seat) => self.act(seat, Action::CheckOrCall)?,
            PhhAction::RaiseTo(seat, to) => {
                self.raise(seat, self.unit.chips(to).map_err(|error| error.to_string())?)?;
            }
            PhhAction::Discard(seat, cards) => self.act(seat, Action::Discard(cards))?,
            PhhAction::Show(seat, cards) => {
                let cards = cards.unwrap_or(self.hand.players()[seat].hole());
                self.hand.show(seat, cards).map_err(|error| self.explain_show(seat, error))?;
            }
            PhhAction::Muck(seat) => self.hand.muck(seat).map_err(|error| self.explain_show(seat, error))?,
        }

        match action {
            PhhAction::Deal(..) | PhhAction::Board(_) | PhhAction::Discard(..) => {
                let more_cards = matches!(
                    self.hand.next(),
                    Next::Deal { .. } | Next::Board { .. } | Next::Turn { legal: Legal::Draw { .. }, .. }
                );
                self.yet_to_act.fill(!more_cards || self.hand.round() > round);
            }
            PhhAction::CheckOrCall(seat) | PhhAction::RaiseTo(seat, _) => self.yet_to_act[seat] = false,
            _ => {}
        }
        Ok(())
    }

    fn act(&mut self, seat: Seat, action: Action) -> Result<(), String> {
        self.hand.act(seat, action).map_err(|error| self.explain_action(seat, error))
    }

    /// Deals cards to a seat. The first cards may be listed in any order, but replacements go out in turn.
    fn deal(&mut self, seat: Seat, cards: Cards) -> Result<(), String> {
        match self.hand.next() {
            Next::Deal { seat: first, .. } if seat != first && self.hand.round() > 0 => {
                Err(format!("{} is not the next to get cards: {}", player_name(seat), self.what_is_due()))
            }
            _ => self.hand.deal(seat, cards).map_err(|error| self.explain_deal(Some(seat), error)),
        }
    }

    /// Returns whether the round skipped this player, who had nobody left to bet against. Some histories have a
    /// check there.
    fn was_skipped(&self, seat: Seat) -> bool {
        self.yet_to_act[seat] && !self.hand.players()[seat].is_all_in() && self.hand.betting_is_over()
    }

    /// Bets or raises. A raise that nobody could call counts as a call, if the player has the chips for it.
    fn raise(&mut self, seat: Seat, to: Chips) -> Result<(), String> {
        let Some(Legal::Bet { to_call, raise: Err(NoRaise::NobodyCanCall) }) = self.hand.legal(seat) else {
            return self.act(seat, Action::RaiseTo(to));
        };
        let player = &self.hand.players()[seat];
        let max = player.bet() + player.stack();
        if to > max {
            Err(self.explain_action(seat, IllegalAction::RaiseTooLarge { to, max }))
        } else {
            self.act(
                seat,
                if to > player.bet() + to_call { Action::CheckOrCall } else { Action::RaiseTo(to) },
            )
        }
    }

    fn declare(&mut self, seat: Seat, declaration: Action) -> Result<(), String> {
        let game = self.hand.game();
        if !game.steps().contains(&Step::Declare) {
            Err(format!("nobody declares in {}; remove the field", game.family().name))
        } else if self.hand.players()[seat].has_folded() {
            Err(format!("{} has folded, and cannot declare; write '' there", player_name(seat)))
        } else if self.hand.next() == Next::Declarations {
            self.act(seat, declaration)
        } else {
            // The hand, or its record, ends before the declarations are asked for.
            Ok(())
        }
    }

    /// Returns the chips that have gone to each seat so far.
    pub fn receipts(&self) -> Vec<Receipts> {
        let mut receipts = vec![Receipts::default(); self.hand.players().len()];
        let events = self.hand.events();
        for event in events {
            match *event {
                Event::Returned { seat, chips } => receipts[seat].returned += chips,
                Event::Win { seat, pot, chips, .. } => {
                    let is_another_winner = |other: &Event| matches!(*other, Event::Win { seat: winner, pot: won, .. } if won == pot && winner != seat);
                    receipts[seat].won += chips;
                    receipts[seat].shared_pots += Chips::from(events.iter().any(is_another_winner));
                }
                _ => {}
            }
        }
        receipts
    }
}

/// `Receipts` are the chips that one seat got back in a hand.
#[derive(Clone, Copy, Default)]
pub struct Receipts {
    /// The chips that it won from the pots.
    pub won: Chips,
    /// The part of its bets that nobody called.
    pub returned: Chips,
    /// The number of pots that it shared with others.
    pub shared_pots: Chips,
}
