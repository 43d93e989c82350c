//! Feeds a record to the engine, and forgives the few oddities of real logs.

use felt_arena_engine::{Action, Cards, Chips, Hand, IllegalAction, Legal, Next, NoRaise, Seat, Step};
use felt_arena_text::quoted;

use super::{
    Failure,
    action::Entry,
    amount::Unit,
    explain::{Explainer, Name},
    record::{Record, UNKNOWN_STACK},
};

pub fn replay(record: Record) -> Result<(), Failure> {
    let Record { game, setup, unit, actions, declarations, finishing_stacks } = record;
    let hand = Hand::new(game, setup).map_err(|error| Failure::new(None, Explainer::setup(error)))?;
    let mut table = Table { yet_to_act: vec![false; hand.players().len()], hand, unit };
    let count = actions.len();
    for (number, line) in (1..).zip(actions) {
        line.entry.and_then(|entry| table.play(entry)).map_err(|reason| Failure {
            action: Some(format!("action {number} of {count} {}", quoted(line.text))),
            ..Failure::new(line.offset, reason)
        })?;
    }
    if let Some((field, declarations)) = declarations {
        for (seat, declaration) in declarations.into_iter().enumerate() {
            let Some(declaration) = declaration else { continue };
            table.declare(seat, Action::Declare(declaration)).map_err(|reason| field.wrong(reason))?;
        }
    }
    match finishing_stacks {
        Some((field, stacks)) => table.finish(&stacks).map_err(|reason| field.wrong(reason)),
        None => Ok(()),
    }
}

struct Table {
    hand: Hand,
    unit: Unit,
    /// Who has not acted in the betting round of the latest cards. Nobody, while those are being dealt.
    yet_to_act: Vec<bool>,
}

impl Table {
    fn explain(&self) -> Explainer<'_> {
        Explainer { hand: &self.hand, unit: self.unit }
    }

    fn play(&mut self, entry: Entry) -> Result<(), String> {
        if let Some(seat) = entry.seat().filter(|&seat| self.hand.players()[seat].has_folded()) {
            return Err(format!("{} has folded, and {}", Name(seat), self.explain().due()));
        }
        let round = self.hand.round();
        match entry {
            Entry::Comment => {}
            Entry::Deal(seat, cards) => self.deal(seat, cards)?,
            Entry::Board(cards) => {
                self.hand.deal_board(cards).map_err(|error| self.explain().deal(None, error))?
            }
            Entry::Fold(seat) => {
                self.hand.concede(seat).map_err(|error| self.explain().action(seat, error))?
            }
            Entry::CheckOrCall(seat) if self.is_idle(seat) => {}
            Entry::CheckOrCall(seat) => self.act(seat, Action::CheckOrCall)?,
            Entry::RaiseTo(seat, to) => {
                self.raise(seat, self.unit.chips(to).map_err(|error| error.to_string())?)?;
            }
            Entry::Discard(seat, cards) => self.act(seat, Action::Discard(cards))?,
            Entry::Show(seat, cards) => {
                let cards = cards.unwrap_or(self.hand.players()[seat].hole());
                self.hand.show(seat, cards).map_err(|error| self.explain().show(seat, error))?;
            }
            Entry::Muck(seat) => self.hand.muck(seat).map_err(|error| self.explain().show(seat, error))?,
        }

        match entry {
            Entry::Deal(..) | Entry::Board(_) | Entry::Discard(..) => {
                let more_cards = matches!(
                    self.hand.next(),
                    Next::Deal { .. } | Next::Board { .. } | Next::Turn { legal: Legal::Draw { .. }, .. }
                );
                self.yet_to_act.fill(!more_cards || self.hand.round() > round);
            }
            Entry::CheckOrCall(seat) | Entry::RaiseTo(seat, _) => self.yet_to_act[seat] = false,
            _ => {}
        }
        Ok(())
    }

    fn act(&mut self, seat: Seat, action: Action) -> Result<(), String> {
        self.hand.act(seat, action).map_err(|error| self.explain().action(seat, error))
    }

    /// The first cards may be listed in any order, but replacements go out in turn.
    fn deal(&mut self, seat: Seat, cards: Cards) -> Result<(), String> {
        match self.hand.next() {
            Next::Deal { seat: first, .. } if seat != first && self.hand.round() > 0 => {
                Err(format!("{} is not the next to get cards: {}", Name(seat), self.explain().due()))
            }
            _ => self.hand.deal(seat, cards).map_err(|error| self.explain().deal(Some(seat), error)),
        }
    }

    /// Whether the round passed this player by, with nobody left to bet against. Some logs have a check there.
    fn is_idle(&self, seat: Seat) -> bool {
        self.yet_to_act[seat] && !self.hand.players()[seat].is_all_in() && self.hand.betting_is_over()
    }

    /// A raise that nobody could call counts as a call, if the player has the chips for it.
    fn raise(&mut self, seat: Seat, to: Chips) -> Result<(), String> {
        let Some(Legal::Bet { to_call, raise: Err(NoRaise::NobodyCanCall) }) = self.hand.legal(seat) else {
            return self.act(seat, Action::RaiseTo(to));
        };
        let player = &self.hand.players()[seat];
        let (bet, max) = (player.bet() + to_call, player.bet() + player.stack());
        if to > max {
            Err(self.explain().action(seat, IllegalAction::RaiseTooLarge { to, max }))
        } else {
            self.act(seat, if to > bet { Action::CheckOrCall } else { Action::RaiseTo(to) })
        }
    }

    fn declare(&mut self, seat: Seat, declaration: Action) -> Result<(), String> {
        let game = self.hand.game();
        if !game.steps().contains(&Step::Declare) {
            Err(format!("nobody declares in {}; remove the field", game.family().name))
        } else if self.hand.players()[seat].has_folded() {
            Err(format!("{} has folded, and cannot declare; write '' there", Name(seat)))
        } else if self.hand.next() == Next::Declarations {
            self.act(seat, declaration)
        } else {
            // The hand, or its record, ends before the declarations are asked for.
            Ok(())
        }
    }

    fn finish(&mut self, written: &[Option<Chips>]) -> Result<(), String> {
        if self.hand.next() == Next::Showdown {
            self.hand.settle().map_err(|error| format!("they cannot be checked, since {error}"))?;
        }
        if !self.hand.is_over() {
            return Err(format!("they are given, but the hand is not over: {}", self.explain().due()));
        }
        let mut wrong = Vec::new();
        for (seat, (player, &written)) in self.hand.players().iter().zip(written).enumerate() {
            match written {
                Some(stack) if stack == player.stack() => {}
                None if self.hand.setup().seats[seat].stack == UNKNOWN_STACK => {}
                _ => wrong.push(format!(
                    "{} ends with {}, not {}",
                    Name(seat),
                    self.unit.text(player.stack()),
                    written.map_or("inf".into(), |stack| self.unit.text(stack))
                )),
            }
        }
        if wrong.is_empty() { Ok(()) } else { Err(format!("by the rules {}", wrong.join("; "))) }
    }
}
