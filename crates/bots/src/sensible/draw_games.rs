//! Estimates what a hand in a draw game is worth, and which side to play it for.

use felt_arena_sdk::{Card, CardSet, Cards, Declaration, Ranking, Showdown, Turn};
use rand::Rng as _;

use super::{Opponents, deck::UnseenCards, discards, percentiles::Percentiles};

/// Percentiles are measured among this many dealt hands.
const DEALT_HANDS: u64 = 4096;
/// This many outcomes of a draw are tried.
const SAMPLES: u32 = 16;
/// To declare for both sides, a hand needs this percentile on each.
const SWING_PERCENTILE: f64 = 0.99;

/// A `DrawEvaluator` judges hands in one draw game. It has one side, or high and then low.
pub struct DrawEvaluator(Vec<Side>);

/// A `Side` is one ranking by which a hand can win.
struct Side {
    ranking: Ranking,
    percentiles: Percentiles,
}

impl DrawEvaluator {
    pub fn new(showdown: Showdown) -> Self {
        Self(showdown.rankings().map(Side::new).collect())
    }

    /// Returns the share of the pot that the bot can expect.
    pub fn share(&self, turn: &Turn, opponents: &Opponents) -> f64 {
        self.plan(turn, opponents, turn.round()).1
    }

    pub fn discards(&self, turn: &Turn, opponents: &Opponents) -> Cards {
        // A draw belongs to the round that follows it.
        self.plan(turn, opponents, turn.round() - 1).0
    }

    pub fn declaration(&self, hole: &Cards) -> Declaration {
        let [high, low] = &self.0[..] else { return Declaration::High };
        match (high.percentile(hole), low.percentile(hole)) {
            (high, low) if high.min(low) > SWING_PERCENTILE => Declaration::Swing,
            (high, low) if low > high => Declaration::Low,
            _ => Declaration::High,
        }
    }

    /// Returns the cards to throw in the next draw for the more promising side, and the share to expect after it.
    fn plan(&self, turn: &Turn, opponents: &Opponents, draws_made: usize) -> (Cards, f64) {
        let to_come = &turn.rules().draws()[draws_made..];
        let plans = self.0.iter().map(|side| {
            let thrown = match to_come {
                [] => Cards::NONE,
                [most, later @ ..] => discards::choose(side.ranking, turn.hole(), *most, later.is_empty()),
            };
            (thrown, side.share_after(&thrown, turn, opponents))
        });
        plans.max_by(|one, other| one.1.total_cmp(&other.1)).expect("a game has a side")
    }
}

impl Side {
    fn new(ranking: Ranking) -> Self {
        let cards = if matches!(ranking, Ranking::BadugiLow | Ranking::BadugiHigh) { 4 } else { 5 };
        let mut deck = UnseenCards::without(CardSet::EMPTY);
        // Multiples of the golden ratio spread evenly over all words.
        let words = (0..DEALT_HANDS).map(|hand| hand.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let scores = words.map(|word| ranking.strength(deck.deal(cards, word), &[]).0);
        Self { ranking, percentiles: Percentiles::among(scores) }
    }

    fn percentile(&self, hand: &[Card]) -> f64 {
        self.percentiles.of(self.ranking.strength(hand, &[]).0)
    }

    /// Returns the mean share of the pot over a sample of the cards that could replace those `thrown`.
    fn share_after(&self, thrown: &Cards, turn: &Turn, opponents: &Opponents) -> f64 {
        if thrown.is_empty() {
            return opponents.share(self.percentile(turn.hole()));
        }
        let kept: Cards = turn.hole().iter().copied().filter(|card| !thrown.contains(card)).collect();
        let mut unseen = UnseenCards::without(turn.hole().iter().chain(turn.discards()).copied().collect());
        let shares = (0..SAMPLES).map(|_| {
            let mut hand = kept;
            for &card in unseen.deal(thrown.len(), turn.rng().next_u64()) {
                hand.push(card);
            }
            opponents.share(self.percentile(&hand))
        });
        shares.sum::<f64>() / f64::from(SAMPLES)
    }
}
