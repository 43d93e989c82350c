//! Finds the decision that probably cost a seat most in one hand.
//!
//! A decision is judged by the seat's share of the pot against the hands that its opponents' betting suggests, so the
//! cards that came later do not count. Where the opponents showed their cards, it must be a loss against those too.
//! Nothing is used that the seat did not see, so the result gives no hidden card away.

use felt_arena_engine::{Action, CardSet, Cards, Chips, Event, Game, Replay, Seat};
use felt_arena_referee::record::HandRecord;
use serde::{Deserialize, Serialize};

use crate::luck::{KnownCards, draw_card, expected_shares};

/// The opponents' cards are guessed this many times, and each guess is dealt out this many times.
const GUESSES: u64 = 24;
const SAMPLES: usize = 8;
/// An opponent's hand is the best of at most this many random ones.
const MOST_TRIES: usize = 8;

/// A `CostlyAction` is the kind of a [`CostlyDecision`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CostlyAction {
    Fold,
    Call,
    /// A bet or a raise that was not folded to.
    Bet,
}

/// A `CostlyDecision` is one that probably lost chips.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostlyDecision {
    /// The decision's number among all those of its hand, from 1.
    pub number: usize,
    pub round: u8,
    pub action: CostlyAction,
    /// The chips that it put in, or for a fold those that it would not.
    pub stake: Chips,
    /// The seat's probable share of the pot, and the share at which the stake breaks even.
    pub share: f64,
    pub break_even: f64,
    /// The chips that it probably lost. That is never more than the seat could lose in the hand.
    pub cost: f64,
}

impl CostlyDecision {
    /// Returns the costliest decision of a seat that lost chips in a hand, if that cost more than `least` chips.
    pub fn find(game: &Game, hand: &HandRecord, seat: Seat, mut least: f64) -> Option<Self> {
        if hand.payoffs[seat] >= 0 {
            return None;
        }
        let end = Replay::after(&hand.setup, &hand.events);
        let mut costliest = None;
        for (number, decision) in (1..).zip(hand.decisions()).filter(|(_, decision)| decision.seat == seat) {
            let table = Replay::after(&hand.setup, &hand.events[..decision.event]);
            let turn = Turn { game, hand, seat, event: decision.event, table, end: &end };
            if let Some(found) = turn.judge(number, decision.action, least) {
                least = found.cost;
                costliest = Some(found);
            }
        }
        costliest
    }
}

/// A `Turn` is the point of a recorded hand at which the seat made one decision.
struct Turn<'a> {
    game: &'a Game,
    hand: &'a HandRecord,
    seat: Seat,
    /// The index of the decision's event.
    event: usize,
    table: Replay,
    /// The table at the end of the hand.
    end: &'a Replay,
}

impl Turn<'_> {
    fn judge(&self, number: usize, action: Action, least: f64) -> Option<CostlyDecision> {
        let own = &self.table.seats()[self.seat];
        let to_call = self.table.to_call(self.seat);
        let (action, stake) = match action {
            Action::Fold => (CostlyAction::Fold, to_call),
            Action::CheckOrCall => (CostlyAction::Call, to_call),
            // The part of a bet that nobody could call came back.
            Action::RaiseTo(to) => (
                CostlyAction::Bet,
                to.saturating_sub(own.bet).min(self.end.seats()[self.seat].put_in - own.put_in),
            ),
            Action::Discard(_) | Action::Declare(_) => return None,
        };
        // This is the pot that the seat can win, once everyone who is in has matched its bet.
        let total = own.put_in + stake;
        let seats = self.table.seats().iter();
        let pot: Chips = seats
            .map(|other| total.min(other.put_in + if other.has_folded() { 0 } else { other.stack }))
            .sum();
        let most = match action {
            CostlyAction::Fold => (pot - stake).min(own.put_in + own.stack),
            CostlyAction::Call | CostlyAction::Bet => stake,
        } as f64;
        if stake <= 0 || most <= least {
            return None;
        }
        let cost_at = |share: f64| {
            let gain = share * pot as f64 - stake as f64;
            if action == CostlyAction::Fold { gain } else { -gain }.min(most)
        };
        let shown = self.share_against_shown_cards();
        shown.is_none_or(|share| cost_at(share) > least).then_some(())?;
        let guessed = self.share_against_guessed_cards()?;
        let share = shown.filter(|&share| cost_at(share) < cost_at(guessed)).unwrap_or(guessed);
        let cost = cost_at(share);
        let break_even = stake as f64 / pot as f64;
        (cost > least).then_some(CostlyDecision {
            number,
            round: self.table.round(),
            action,
            stake,
            share,
            break_even,
            cost,
        })
    }

    fn known_cards(&self, are_shown: bool) -> Option<KnownCards> {
        let visible = |seat: Seat| {
            let hole = self.table.seats()[seat].hole;
            if seat == self.seat || are_shown { hole } else { hole.seen_by_others() }
        };
        KnownCards::at(self.game, &self.table, visible).filter(|known| known.missing() <= known.stub.len())
    }

    fn share_of(&self, seat: Seat, known: &KnownCards, samples: usize, key: u64) -> Option<f64> {
        let index = known.seats_in.iter().position(|other| other == seat)?;
        Some(expected_shares(self.game, known, samples, key)[index])
    }

    /// Returns `None` unless every opponent showed the very cards that it held at this turn.
    fn share_against_shown_cards(&self) -> Option<f64> {
        let showed_these = |seat: Seat| {
            let last = &self.end.seats()[seat];
            last.has_shown && (self.table.seats()[seat].hole.set() - last.hole.set()).is_empty()
        };
        self.table.seats_in().iter().all(|seat| seat == self.seat || showed_these(seat)).then_some(())?;
        self.share_of(self.seat, &self.known_cards(true)?, GUESSES as usize * SAMPLES, 0)
    }

    fn share_against_guessed_cards(&self) -> Option<f64> {
        let visible = self.known_cards(false)?;
        let mut sum = 0.0;
        for mut key in 0..GUESSES {
            let mut known = visible.clone();
            for opponent in visible.seats_in.iter().filter(|&seat| seat != self.seat) {
                let cards = self.guess(&visible, known.stub, opponent, &mut key)?;
                known.reveal(&[(Some(opponent), cards)]);
            }
            sum += self.share_of(self.seat, &known, SAMPLES, key)?;
        }
        Some(sum / GUESSES as f64)
    }

    /// Guesses an opponent's hidden cards as the best of several random sets. Its bets, calls and draws add sets.
    fn guess(&self, visible: &KnownCards, stub: CardSet, opponent: Seat, key: &mut u64) -> Option<Cards> {
        let weight = |event: &Event| match *event {
            Event::Raise { seat, .. } | Event::Discard { seat, .. } if seat == opponent => 2,
            Event::Call { seat, .. } if seat == opponent => 1,
            _ => 0,
        };
        let tries = (1 + self.hand.events[..self.event].iter().map(weight).sum::<usize>()).min(MOST_TRIES);
        // The opponent judges its cards without seeing the seat's.
        let mut its_view = visible.clone();
        its_view.holes[self.seat] = visible.holes[self.seat].seen_by_others();
        its_view.stub |= visible.holes[self.seat].down_cards().set();
        let mut best = (f64::MIN, Cards::NONE);
        for _ in 0..tries {
            let mut taken = CardSet::FULL - stub;
            let cards = (0..visible.holes[opponent].unknown()).map(|_| draw_card(&mut taken, key)).collect();
            let mut known = its_view.clone();
            known.reveal(&[(Some(opponent), cards)]);
            let share = if tries > 1 { self.share_of(opponent, &known, 2 * SAMPLES, *key)? } else { 0.0 };
            if share > best.0 {
                best = (share, cards);
            }
        }
        Some(best.1)
    }
}

#[cfg(test)]
mod tests {
    use felt_arena_engine::{Card, Hand, Next, Preset, Setup};

    use super::*;

    /// Seat 1 goes all-in before the flop, and seat 0 answers. `cards` are theirs and the board.
    fn answer_to_a_shove(cards: &str, answer: Action) -> Option<CostlyDecision> {
        let holdem = Preset::named("holdem").unwrap();
        let mut hand = Hand::new(holdem.game(), Setup::new(&holdem.stakes, [10_000; 2])).unwrap();
        let mut cards = Card::read_all(cards).unwrap().into_iter();
        while !hand.is_over() {
            match hand.next() {
                Next::Deal { seat, .. } => hand.deal(seat, cards.by_ref().take(2).collect()).unwrap(),
                Next::Board { cards: count } => {
                    hand.deal_board(cards.by_ref().take(count.into()).collect()).unwrap()
                }
                Next::Turn { seat, .. } => hand.act(seat, [answer, Action::RaiseTo(10_000)][seat]).unwrap(),
                _ => {
                    (0..2).for_each(|seat| hand.show(seat, hand.players()[seat].hole()).unwrap());
                    hand.settle().unwrap();
                }
            }
        }
        CostlyDecision::find(&holdem.game(), &HandRecord::of(&hand, vec![0, 1]), 0, 50.0)
    }

    #[test]
    fn a_bad_call_and_a_bad_fold_are_costly_within_the_stack() {
        let call = answer_to_a_shove("7c2dAsKs3h9dJcQd4s", Action::CheckOrCall).unwrap();
        assert!(call.action == CostlyAction::Call && (2000.0..6000.0).contains(&call.cost), "{call:?}");
        let fold = answer_to_a_shove("AcAdKsQs", Action::Fold).unwrap();
        assert!(fold.action == CostlyAction::Fold && (5000.0..=10_000.0).contains(&fold.cost), "{fold:?}");
    }

    #[test]
    fn a_bad_beat_a_cooler_and_a_hand_that_was_won_are_not() {
        for cards in ["AcAd7s2s7h7d3c9cJd", "KcKdAsAh2h7d3c9cJd", "7c2dAsKs7h7d3c9cJd"] {
            assert_eq!(answer_to_a_shove(cards, Action::CheckOrCall), None, "{cards}");
        }
    }
}
