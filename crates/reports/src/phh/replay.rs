//! Plays a parsed hand in the engine, and forgives the few oddities of real histories.

use felt_arena_engine::{
    Action, Cards, Chips, Declaration, Event, Game, Hand, IllegalAction, Legal, Next, NoRaise, Seat, Step,
};
use felt_arena_text::quoted;

use super::{
    Failure, Rake,
    action::PhhAction,
    amount::ChipUnit,
    explain::{explain_setup, player_name},
    parse::{ActionEntry, ParsedHand},
};

/// Plays a hand's actions and declarations, and compares the stacks and the winnings at the end. It stops at the
/// first mistake.
pub fn replay(parsed: ParsedHand, rake: Rake) -> Result<(), Failure> {
    let ParsedHand { game, setup, unit, actions, declarations, finishing_stacks, winnings } = parsed;
    let hand = Hand::new(game, setup).map_err(|error| Failure::new(None, explain_setup(error)))?;
    let mut checker = HandChecker {
        yet_to_act: vec![false; hand.players().len()],
        hand,
        unit,
        has_broken_off: false,
        declarations: Vec::new(),
        is_brought_in: false,
    };
    if let Some((_, declarations)) = &declarations {
        checker.declarations.clone_from(declarations);
    }
    let count = actions.len();
    // The forced bets alone may have ended the first round.
    checker.declare_in_mid_hand().map_err(|reason| Failure::new(None, reason))?;
    let mut next_bettors = next_bettors(&game, &actions).into_iter();
    for (number, entry) in (1..).zip(actions) {
        if let Some(seat) = next_bettors.next().flatten() {
            checker.hand.suggest_opener(seat);
        }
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

/// Returns who is the next to bet after each action. Only a game with up-cards needs to know.
fn next_bettors(game: &Game, actions: &[ActionEntry]) -> Vec<Option<Seat>> {
    if !game.has_up_cards() {
        return Vec::new();
    }
    let mut next = None;
    let backward = actions.iter().rev().map(|entry| {
        let after = next;
        if let Ok(
            PhhAction::BringIn(seat)
            | PhhAction::Fold(seat)
            | PhhAction::CheckOrCall(seat)
            | PhhAction::RaiseTo(seat, _),
        ) = entry.action
        {
            next = Some(seat);
        }
        after
    });
    let mut bettors: Vec<_> = backward.collect();
    bettors.reverse();
    bettors
}

/// A `HandChecker` is a hand in the middle of its check. The errors of its methods are messages for the user.
pub struct HandChecker {
    pub hand: Hand,
    pub unit: ChipUnit,
    /// Whether the stacks have shown that the record ends before its showdown, so that no pot is paid.
    pub has_broken_off: bool,
    /// Whether each seat has yet to act on the latest cards. It is false for all while those are being dealt.
    yet_to_act: Vec<bool>,
    /// What each seat declares, for a game that goes on after the declarations.
    declarations: Vec<Option<Declaration>>,
    /// Whether the history has posted or completed the bring-in.
    is_brought_in: bool,
}

impl HandChecker {
    fn play(&mut self, action: PhhAction) -> Result<(), String> {
        if let Some(seat) = action.seat().filter(|&seat| self.hand.players()[seat].has_folded()) {
            return Err(format!("{} has folded, and {}", player_name(seat), self.what_is_due()));
        }
        self.check_bring_in(action)?;
        let round = self.hand.round();
        match action {
            PhhAction::Comment => {}
            PhhAction::DealEndingUnknown(seat, cards) if self.is_stud_deal(seat, cards) => {
                // The known cards come first, so that none is taken for an up-card.
                self.deal(seat, cards.iter().copied().collect())?;
                let mut unknown = Cards::NONE;
                (0..cards.unknown()).for_each(|_| unknown.push_unknown());
                self.deal(seat, unknown)?;
            }
            PhhAction::Deal(seat, cards) | PhhAction::DealEndingUnknown(seat, cards) => {
                self.deal(seat, cards)?
            }
            // The hand has posted it already. Unless that was the player's last chip, the bet now stays there.
            PhhAction::BringIn(seat) if self.hand.round() == 0 && self.hand.legal(seat).is_some() => {
                self.act(seat, Action::CheckOrCall)?
            }
            PhhAction::BringIn(_) => {}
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

        self.declare_in_mid_hand()?;
        match action {
            PhhAction::Deal(..)
            | PhhAction::DealEndingUnknown(..)
            | PhhAction::Board(_)
            | PhhAction::Discard(..) => {
                let more_cards = matches!(
                    self.hand.next(),
                    Next::Deal { .. } | Next::Board { .. } | Next::Turn { legal: Legal::Draw { .. }, .. }
                );
                self.yet_to_act.fill(!more_cards || self.hand.round() > round);
            }
            PhhAction::CheckOrCall(seat) | PhhAction::RaiseTo(seat, _) | PhhAction::BringIn(seat) => {
                self.yet_to_act[seat] = false
            }
            _ => {}
        }
        Ok(())
    }

    /// Checks that the bring-in is posted or completed once, by the right player, before any other action.
    fn check_bring_in(&mut self, action: PhhAction) -> Result<(), String> {
        match (self.bring_in_due(), action) {
            (Some(due), PhhAction::BringIn(seat) | PhhAction::RaiseTo(seat, _)) if seat == due => {
                self.is_brought_in = true
            }
            (_, PhhAction::Comment) => {}
            (Some(_), _) => return Err(format!("{}, and may neither check nor fold", self.what_is_due())),
            (None, PhhAction::BringIn(_)) if !self.hand.game().has_bring_in() => {
                return Err("only stud has a bring-in".into());
            }
            (None, PhhAction::BringIn(_)) => {
                return Err(format!("no bring-in is due: {}", self.what_is_due()));
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// Returns the seat whose bring-in the history has yet to give.
    pub fn bring_in_due(&self) -> Option<Seat> {
        if self.is_brought_in || !self.hand.game().has_bring_in() {
            return None;
        }
        self.hand.events().iter().find(|event| matches!(event, Event::Blind { .. }))?.seat()
    }

    /// Returns whether some of these cards are known, and the seat is owed them all in a deal that has up-cards.
    fn is_stud_deal(&self, seat: Seat, cards: Cards) -> bool {
        let has_up_cards = self.hand.step().is_some_and(|step| step.new_up_cards() > 0);
        has_up_cards && !cards.is_empty() && cards.count() <= self.hand.players()[seat].owed().into()
    }

    /// Plays the declarations once they are due, if more actions follow them. They have no place among the actions.
    fn declare_in_mid_hand(&mut self) -> Result<(), String> {
        if self.hand.next() != Next::Declarations || self.hand.later_steps().is_empty() {
            return Ok(());
        }
        for (seat, declaration) in self.declarations.clone().into_iter().enumerate() {
            if let Some(declaration) = declaration {
                self.declare(seat, Action::Declare(declaration))?;
            }
        }
        Ok(())
    }

    fn act(&mut self, seat: Seat, action: Action) -> Result<(), String> {
        self.hand.act(seat, action).map_err(|error| self.explain_action(seat, error))
    }

    /// Deals cards to a seat. The seats may be listed in any order, but in a draw they are served in turn.
    fn deal(&mut self, seat: Seat, cards: Cards) -> Result<(), String> {
        match self.hand.next() {
            Next::Deal { seat: first, .. }
                if seat != first && matches!(self.hand.step(), Some(Step::Draw(_))) =>
            {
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
        } else if self.hand.players()[seat].declaration().is_some() {
            Ok(())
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
