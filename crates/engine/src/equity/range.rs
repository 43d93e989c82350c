//! Reads ranges, which say what a player may hold.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::{Card, CardSet, Cards, Rank, Suit};

/// Smaller weights count as 0, so that the product of a full table's weights does not underflow.
const MIN_WEIGHT: f64 = 1e-9;

/// A `Range` is the set of hands that a player may hold, each with its weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// The hands of the range. `None` stands for any hand.
    pub(super) hands: Option<Vec<WeightedHand>>,
    pub(super) hole_cards: usize,
    /// How many hands the text named, repeats included.
    pub(super) named: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WeightedHand {
    pub cards: Cards,
    pub set: CardSet,
    pub weight: f64,
}

/// A `RangeError` says why some text cannot be read as a range. Its string is the entry at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RangeError {
    #[error(
        "{0:?} is not a hand; write {1} different cards, `random`, or a list as in `TT+, A2s+, 76s-54s, AsKd`"
    )]
    Entry(String, usize),
    #[error("{0:?} has no weight from 0 to 1; write it as in `AKo:0.5`")]
    Weight(String),
    #[error("a range has at most {} entries", Range::MAX_ENTRIES)]
    TooLong,
    #[error("the range is empty; write `random` for any cards")]
    Empty,
}

impl Range {
    /// The most entries in a range. It leaves room to list all 1,326 hands of hold'em.
    pub const MAX_ENTRIES: usize = 2_000;

    /// Returns the range that has just this hand, whose cards must differ.
    pub fn of(cards: Cards) -> Self {
        let only = WeightedHand { cards, set: cards.set(), weight: 1.0 };
        Self { hands: Some(vec![only]), hole_cards: cards.len(), named: 1 }
    }

    /// Returns the range's hands among these cards, each with its weight. They are in the order of their cards.
    pub fn hands_among(&self, cards: CardSet) -> Vec<(Cards, f64)> {
        let Some(hands) = &self.hands else {
            let any = cards.iter().combinations(self.hole_cards);
            return any.map(|hand| (hand.into_iter().collect(), 1.0)).collect();
        };
        let possible = hands.iter().filter(|hand| (hand.set - cards).is_empty());
        possible.map(|hand| (hand.cards, hand.weight)).sorted_by(|one, other| one.0.cmp(&other.0)).collect()
    }

    /// Returns whether the range is any hand at all.
    pub fn is_random(&self) -> bool {
        self.hands.is_none()
    }

    /// Reads `AsKd`, `random`, or a list such as `TT+, A2s+, KQo:0.5, 76s-54s`. Where entries overlap, the
    /// last one's weight counts.
    pub fn read(text: &str, hole_cards: u8) -> Result<Self, RangeError> {
        let hole_cards = usize::from(hole_cards);
        if text.trim().eq_ignore_ascii_case("random") {
            return Ok(Self { hands: None, hole_cards, named: 0 });
        }
        // In order, so that one range samples the same deals however it is spelled.
        let mut weights = BTreeMap::new();
        let mut named = 0;
        for (nth, entry) in text.split(',').map(str::trim).filter(|entry| !entry.is_empty()).enumerate() {
            if nth == Self::MAX_ENTRIES {
                return Err(RangeError::TooLong);
            }
            let shown = || entry.chars().take(40).collect::<String>();
            let (hands, weight) = entry.split_once(':').unwrap_or((entry, "1"));
            let weight = weight.trim().parse().ok().filter(|weight| (0.0..=1.0).contains(weight));
            let weight: f64 = weight.ok_or_else(|| RangeError::Weight(shown()))?;
            for set in hands_of(hands, hole_cards).ok_or_else(|| RangeError::Entry(shown(), hole_cards))? {
                weights.insert(set.bits(), (set, weight));
                named += 1;
            }
        }
        let holding =
            |(set, weight): (CardSet, f64)| WeightedHand { cards: set.iter().collect(), set, weight };
        let hands: Vec<_> =
            weights.into_values().filter(|&(_, weight)| weight >= MIN_WEIGHT).map(holding).collect();
        if hands.is_empty() {
            Err(RangeError::Empty)
        } else {
            Ok(Self { hands: Some(hands), hole_cards, named })
        }
    }
}

fn hands_of(entry: &str, hole_cards: usize) -> Option<Vec<CardSet>> {
    if let Ok(cards) = Card::read_all(entry) {
        let set: CardSet = cards.iter().copied().collect();
        return (cards.len() == hole_cards && set.len() == hole_cards).then(|| vec![set]);
    }
    let classes = classes_of(entry.trim()).filter(|_| hole_cards == 2)?;
    Some(classes.into_iter().flat_map(Class::hands).collect())
}

/// A `Class` is the two-card hands that differ only in their suits, such as `TT`, `AKs`, `AKo` or `AK`. Its ranks
/// are indexes into `Rank::ALL`.
#[derive(Clone, Copy)]
struct Class {
    high: usize,
    low: usize,
    suited: Option<bool>,
}

fn classes_of(entry: &str) -> Option<Vec<Class>> {
    let (bottom, top) = if let Some(first) = entry.strip_suffix('+') {
        let first = Class::read(first)?;
        let aces = Rank::Ace as usize;
        let (high, low) = if first.high == first.low { (aces, aces) } else { (first.high, first.high - 1) };
        (first, Class { high, low, ..first })
    } else {
        let (one, other) = entry.split_once('-').unwrap_or((entry, entry));
        let one = Class::read(one)?;
        let other = Class::read(other)?;
        if one.low <= other.low { (one, other) } else { (other, one) }
    };
    // Either the kicker climbs alone, or both cards climb together.
    let climb = usize::from(bottom.high != top.high);
    let class = |step| Class { high: bottom.high + climb * step, low: bottom.low + step, ..bottom };
    let steps = top.low - bottom.low;
    let is_a_run = class(steps).high == top.high
        && bottom.suited == top.suited
        && (bottom.high == bottom.low) == (top.high == top.low);
    is_a_run.then(|| (0..=steps).map(class).collect())
}

impl Class {
    fn read(text: &str) -> Option<Self> {
        let rank = |symbol: u8| {
            Rank::ALL.iter().position(|rank| rank.symbol() == char::from(symbol.to_ascii_uppercase()))
        };
        let (&[one, other], suits) = text.trim().as_bytes().split_first_chunk()?;
        let one = rank(one)?;
        let other = rank(other)?;
        let suited = match suits {
            [] => None,
            [b's' | b'S'] if one != other => Some(true),
            [b'o' | b'O'] if one != other => Some(false),
            _ => return None,
        };
        Some(Self { high: one.max(other), low: one.min(other), suited })
    }

    fn hands(self) -> impl Iterator<Item = CardSet> {
        let card = |rank: usize, suit: usize| CardSet::of(Card::new(Rank::ALL[rank], Suit::ALL[suit]));
        let fits = move |&(one, other): &(usize, usize)| {
            (self.high > self.low || one < other) && self.suited.is_none_or(|suited| suited == (one == other))
        };
        let suits = (0..16).map(|both| (both / 4, both % 4)).filter(fits);
        suits.map(move |(one, other)| card(self.high, one) | card(self.low, other))
    }
}
