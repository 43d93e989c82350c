//! Seven-card evaluation against the `pokers` crate. Both run the same loops, each on its own types.

use std::{array, hint::black_box, time::Instant};

use anyhow::{Result, ensure};
use felt_arena_engine::{Card, HighHand};
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::{arena::Arena, median, report::Line};

const SAMPLES: usize = 5;
const RANDOM_HANDS: usize = 1_000_000;
const PASSES: usize = 20;
const ALL_HANDS: usize = 133_784_560;

/// An `Evaluator` is a hand that grows by a card at a time, and can be ranked.
trait Evaluator: Copy {
    type Card: Copy;
    fn card(index: u8) -> Self::Card;
    fn empty() -> Self;
    fn add(self, card: Self::Card) -> Self;
    fn rank(self) -> u16;
}

impl Evaluator for HighHand {
    type Card = Card;

    fn card(index: u8) -> Card {
        Card::from_index(index).expect("a deck has 52 cards")
    }

    fn empty() -> Self {
        Self::EMPTY
    }

    fn add(self, card: Card) -> Self {
        self.with(card)
    }

    fn rank(self) -> u16 {
        self.strength().0
    }
}

impl Evaluator for pokers::Hand {
    type Card = u8;

    fn card(index: u8) -> u8 {
        index
    }

    fn empty() -> Self {
        Self::default()
    }

    fn add(self, card: u8) -> Self {
        self + pokers::CARDS[usize::from(card)]
    }

    fn rank(self) -> u16 {
        self.evaluate()
    }
}

pub fn seven_cards(_: &mut Arena) -> Result<Vec<Line>> {
    let ours = random_hands::<HighHand>();
    let theirs = random_hands::<pokers::Hand>();
    let agree = |(ours, theirs): (&[[Card; 7]], &[[u8; 7]])| {
        rank::<HighHand>(&ours[0]).cmp(&rank::<HighHand>(&ours[1]))
            == rank::<pokers::Hand>(&theirs[0]).cmp(&rank::<pokers::Hand>(&theirs[1]))
    };
    ensure!(ours.windows(2).zip(theirs.windows(2)).all(agree), "the evaluators disagree on which hand wins");
    Ok(vec![
        race(
            "random hands",
            RANDOM_HANDS * PASSES,
            || rank_each::<HighHand>(&ours),
            || rank_each::<pokers::Hand>(&theirs),
        ),
        race("all hands in order", ALL_HANDS, enumerate::<HighHand>, enumerate::<pokers::Hand>),
    ])
}

/// Times both evaluators. They take turns, so that a busy moment slows both.
fn race(subject: &str, hands: usize, ours: impl Fn() -> u64, theirs: impl Fn() -> u64) -> Line {
    let millions_per_second = |work: &dyn Fn() -> u64| {
        let start = Instant::now();
        black_box(work());
        hands as f64 / 1e6 / start.elapsed().as_secs_f64()
    };
    let samples: [_; SAMPLES] =
        array::from_fn(|_| (millions_per_second(&ours), millions_per_second(&theirs)));
    let ours = median(samples.map(|pair| pair.0));
    let theirs = median(samples.map(|pair| pair.1));
    Line::new(subject, ours / theirs, "× pokers")
        .detail(format!("{ours:.0} against {theirs:.0} M hands/s"))
        .at_least(1.0)
}

/// Returns the same hands for either evaluator.
fn random_hands<E: Evaluator>() -> Vec<[E::Card; 7]> {
    let mut rng = StdRng::seed_from_u64(42);
    let mut deck: [u8; 52] = array::from_fn(|index| index as u8);
    let mut deal = || {
        let (dealt, _) = deck.partial_shuffle(&mut rng, 7);
        array::from_fn(|place| E::card(dealt[place]))
    };
    (0..RANDOM_HANDS).map(|_| deal()).collect()
}

#[inline(always)]
fn rank<E: Evaluator>(cards: &[E::Card; 7]) -> u16 {
    cards.iter().fold(E::empty(), |hand, &card| hand.add(card)).rank()
}

fn rank_each<E: Evaluator>(hands: &[[E::Card; 7]]) -> u64 {
    (0..PASSES).map(|_| black_box(hands).iter().map(|cards| u64::from(rank::<E>(cards))).sum::<u64>()).sum()
}

/// Ranks every hand, adding the cards that hands share just once.
fn enumerate<E: Evaluator>() -> u64 {
    #[inline(always)]
    fn each<E: Evaluator>(hand: E, below: u8, next: impl Fn(E, u8) -> u64) -> u64 {
        (0..below.min(52)).map(|card| next(hand.add(E::card(card)), card)).sum()
    }
    let seventh = |hand: E, below| each(hand, below, |hand, _| u64::from(hand.rank()));
    let sixth = |hand, below| each(hand, below, seventh);
    let fifth = |hand, below| each(hand, below, sixth);
    let fourth = |hand, below| each(hand, below, fifth);
    let third = |hand, below| each(hand, below, fourth);
    let second = |hand, below| each(hand, below, third);
    each(black_box(E::empty()), 52, second)
}
