//! Local best response in heads-up hold'em (Lisý and Bowling, 2017).
//!
//! It follows the opponent's range through the hand. At its turn, it weighs each action as if both players would check
//! or call from there on, except that the opponent may fold to a raise. What it wins is a lower bound on what a best
//! response would.

use std::collections::HashMap;

use felt_arena_engine::{Action, Card, CardSet, Cards, Chips, Hand, HighHand, Seed};
use itertools::Itertools;

use crate::{
    MixedAction, Opponent,
    public_hand::{self, Decision, after, earlier_turns},
};

/// Before the flop, equities are counted over this many random boards. Later they are exact.
const SAMPLED_BOARDS: u64 = 300;
/// Answers before the flop hold in many hands. Those for this many turns are kept.
const MAX_KEPT_TURNS: usize = 200;
/// A raise in an answer stands for the one that was played if their totals differ by at most this factor.
const SIMILAR_SIZE: f64 = 1.2;

/// A `LocalBestResponse` exploits an [`Opponent`] in heads-up hold'em, one decision at a time.
pub struct LocalBestResponse {
    first_round: u8,
    bets: Vec<f64>,
    /// The key is the actions so far, and the value has the answer for every pair of cards.
    before_the_flop: HashMap<Vec<Chips>, Vec<MixedAction>>,
}

/// A `Belief` is what is known of the opponent in one hand. Each hand starts with the default.
#[derive(Default)]
pub struct Belief {
    /// Each holding that is still possible, with its weight. It is empty until it is first needed.
    range: Vec<(Cards, f64)>,
    /// The number of the hand's actions that the range allows for.
    actions_read: usize,
    /// The range's answers to the raise that has just been made.
    next_answers: Option<Vec<MixedAction>>,
}

impl LocalBestResponse {
    /// It checks or calls before `first_round`, which counts from 0. From then on it also weighs folding, raising by
    /// each of the `bets` as a share of the pot, and the largest raise.
    pub fn new(first_round: u8, bets: Vec<f64>) -> Self {
        Self { first_round, bets, before_the_flop: HashMap::new() }
    }

    /// Returns the action of the seat to act, which holds `hole`.
    pub fn act<O: Opponent>(
        &mut self,
        belief: &mut Belief,
        hand: &Hand,
        hole: Cards,
        opponent: &mut O,
    ) -> Result<Action, O::Error> {
        let Some(decision) = Decision::of(hand).filter(|_| hand.round() >= self.first_round) else {
            return Ok(Action::CheckOrCall);
        };
        let public = self.follow_range(belief, hand, hole, opponent)?;
        let range = &belief.range;
        let equities = equities(hole, &hand.board(), range);
        let total_weight: f64 = range.iter().map(|(_, weight)| weight).sum();
        let pot = hand.pot() as f64;
        let to_call = decision.to_call as f64;
        // This is what an action wins, more than a fold would, if each holding folds to it with the given chance.
        let gain = |raise: f64, folds: &dyn Fn(usize) -> f64| {
            let of_holding = |(index, (&(_, weight), equity)): (usize, (&(Cards, f64), &f64))| {
                let called = equity * (pot + raise) - (1.0 - equity) * (to_call + raise);
                weight * (folds(index) * pot + (1.0 - folds(index)) * called)
            };
            range.iter().zip(&equities).enumerate().map(of_holding).sum::<f64>() / total_weight
        };

        let mut best = (gain(0.0, &|_| 0.0), Action::CheckOrCall, None);
        let totals = self.bets.iter().filter_map(|&share| decision.raise_by(share));
        for total in totals.chain(decision.raise.map(|range| range.max)).unique().collect_vec() {
            let raised = after(&public, Action::RaiseTo(total));
            let answers = self.ask(&raised, range, opponent)?;
            let folds = |index: usize| likelihood(&answers[index], |action| action == Action::Fold);
            let chips = gain(decision.raise_size(total) as f64, &folds);
            if chips > best.0 {
                best = (chips, Action::RaiseTo(total), Some(answers));
            }
        }
        let (chips, action, answers) = best;
        belief.next_answers = answers;
        Ok(if chips <= 0.0 && decision.to_call > 0 { Action::Fold } else { action })
    }

    /// Brings the range up to date, and returns the hand with no hole card known.
    fn follow_range<O: Opponent>(
        &mut self,
        belief: &mut Belief,
        hand: &Hand,
        hole: Cards,
        opponent: &mut O,
    ) -> Result<Hand, O::Error> {
        let seat_of = |hand: &Hand| Decision::of(hand).map(|decision| decision.seat);
        let mut unread = Vec::new();
        let mut count = 0;
        let public = earlier_turns(hand, |before, action| {
            count += 1;
            if count > belief.actions_read && seat_of(before) != seat_of(hand) {
                unread.push((before.clone(), action));
            }
        });
        belief.actions_read = count;
        let unseen = CardSet::FULL - hole.set() - hand.board().set();
        if let Some(((_, action), answers)) = unread.first().zip(belief.next_answers.take()) {
            narrow(&mut belief.range, &answers, *action);
            unread.remove(0);
        }
        belief.range.retain(|(cards, _)| (cards.set() - unseen).is_empty());
        // Sampled answers may also have ruled out all but holdings that the board has since taken.
        if belief.range.is_empty() {
            belief.range = pairs(unseen).map(|cards| (cards, 1.0)).collect();
        }
        for (before, action) in unread {
            let answers = self.ask(&before, &belief.range, opponent)?;
            narrow(&mut belief.range, &answers, action);
        }
        Ok(public)
    }

    fn ask<O: Opponent>(
        &mut self,
        hand: &Hand,
        range: &[(Cards, f64)],
        opponent: &mut O,
    ) -> Result<Vec<MixedAction>, O::Error> {
        let holes = range.iter().map(|&(cards, _)| cards);
        let total = |action| if let Action::RaiseTo(total) = action { total } else { 0 };
        let key = public_hand::actions(hand).map(total).collect_vec();
        let is_kept = self.before_the_flop.contains_key(&key);
        if hand.round() > 0 || (!is_kept && self.before_the_flop.len() >= MAX_KEPT_TURNS) {
            return opponent.mixes(hand, &holes.collect_vec());
        }
        if !is_kept {
            self.before_the_flop
                .insert(key.clone(), opponent.mixes(hand, &pairs(CardSet::FULL).collect_vec())?);
        }
        let all = &self.before_the_flop[&key];
        Ok(holes.map(|cards| all[index_of_pair(cards)].clone()).collect())
    }
}

/// Returns every two of these cards, with the higher first.
fn pairs(cards: CardSet) -> impl Iterator<Item = Cards> {
    let with_lower = move |high| cards.iter().take_while(move |&low| low != high).map(move |low| [high, low]);
    cards.iter().flat_map(with_lower).map(Cards::from_iter)
}

/// Returns a pair's place among the [`pairs`] of a full deck.
fn index_of_pair(cards: Cards) -> usize {
    let [high, low] = [cards[0], cards[1]].map(|card| usize::from(card.index()));
    high * (high - 1) / 2 + low
}

fn likelihood(mix: &MixedAction, is_wanted: impl Fn(Action) -> bool) -> f64 {
    mix.iter().filter(|&&(action, _)| is_wanted(action)).map(|(_, share)| share).sum()
}

/// Weighs each holding by its chance of the action that was played. A bot that picks its sizes at random may have
/// given no such raise, and then any raise counts. If nothing fits, nothing is learned.
fn narrow(range: &mut Vec<(Cards, f64)>, answers: &[MixedAction], played: Action) {
    for most_apart in [SIMILAR_SIZE, f64::INFINITY] {
        let fits = |action| match (action, played) {
            (Action::RaiseTo(one), Action::RaiseTo(other)) => {
                one.max(other) as f64 <= most_apart * one.min(other) as f64
            }
            _ => action == played,
        };
        let weighed =
            range.iter().zip(answers).map(|(&(cards, weight), mix)| (cards, weight * likelihood(mix, fits)));
        let narrowed = weighed.filter(|&(_, weight)| weight > 0.0).collect_vec();
        if !narrowed.is_empty() {
            *range = narrowed;
            return;
        }
    }
}

/// Returns the share of the pot that `hole` has against each holding of a range.
fn equities(hole: Cards, board: &Cards, range: &[(Cards, f64)]) -> Vec<f64> {
    let unseen = CardSet::FULL - hole.set() - board.set();
    let endings: Vec<Vec<Card>> = if board.is_empty() {
        let seed = Seed::new(hole.to_string());
        let deal = |number| {
            seed.deck(number).stub().iter().copied().filter(|&card| unseen.contains(card)).take(5).collect()
        };
        (1..=SAMPLED_BOARDS).map(deal).collect()
    } else {
        unseen.iter().combinations(5 - board.len()).collect()
    };
    let sets = range.iter().map(|(cards, _)| cards.set()).collect_vec();
    // A win is two halves of the pot.
    let mut halves_and_boards = vec![(0_u32, 0_u32); range.len()];
    for ending in endings {
        let shared = HighHand::of(board).with_all(&ending);
        let own = shared.with_all(&hole).strength();
        let taken: CardSet = ending.into_iter().collect();
        for (((cards, _), &set), (halves, boards)) in range.iter().zip(&sets).zip(&mut halves_and_boards) {
            if set - taken == set {
                let theirs = shared.with(cards[0]).with(cards[1]).strength();
                *halves += u32::from(own > theirs) + u32::from(own >= theirs);
                *boards += 1;
            }
        }
    }
    halves_and_boards
        .into_iter()
        .map(|(halves, boards)| f64::from(halves) / f64::from(2 * boards.max(1)))
        .collect()
}
