//! What a hand in a draw game is worth, and which side to play it for.

use felt_arena_sdk::{Card, CardSet, Cards, Declaration, Ranking, Showdown, Turn};
use rand::Rng as _;

use super::{Field, deck::Unseen, discards, percentiles::Percentiles};

/// The dealt hands that percentiles are measured among.
const DEALT_HANDS: u64 = 4096;
/// The ways for a draw to turn out that are tried.
const SAMPLES: u32 = 16;
/// The percentile that a swing needs both ways.
const SWING: f64 = 0.99;

/// One side, or high and then low.
pub struct DrawGame(Vec<Side>);

/// A way to win.
struct Side {
    ranking: Ranking,
    percentiles: Percentiles,
}

impl DrawGame {
    pub fn new(showdown: Showdown) -> Self {
        Self(showdown.rankings().map(Side::new).collect())
    }

    pub fn share(&self, turn: &Turn, field: &Field) -> f64 {
        self.plan(turn, field, turn.round()).1
    }

    pub fn discards(&self, turn: &Turn, field: &Field) -> Cards {
        // A draw belongs to the round that follows it.
        self.plan(turn, field, turn.round() - 1).0
    }

    pub fn declaration(&self, hole: &Cards) -> Declaration {
        let [high, low] = &self.0[..] else { return Declaration::High };
        match (high.percentile(hole), low.percentile(hole)) {
            (high, low) if high.min(low) > SWING => Declaration::Swing,
            (high, low) if low > high => Declaration::Low,
            _ => Declaration::High,
        }
    }

    /// The cards to throw in the next draw for the more promising side, and the share to expect after it.
    fn plan(&self, turn: &Turn, field: &Field, draws_made: usize) -> (Cards, f64) {
        let to_come = &turn.rules().draws()[draws_made..];
        let plans = self.0.iter().map(|side| {
            let thrown = match to_come {
                [] => Cards::NONE,
                [most, later @ ..] => discards::choose(side.ranking, turn.hole(), *most, later.is_empty()),
            };
            (thrown, side.share_after(&thrown, turn, field))
        });
        plans.max_by(|one, other| one.1.total_cmp(&other.1)).expect("a game has a side")
    }
}

impl Side {
    fn new(ranking: Ranking) -> Self {
        let cards = if matches!(ranking, Ranking::BadugiLow | Ranking::BadugiHigh) { 4 } else { 5 };
        let mut deck = Unseen::without(CardSet::EMPTY);
        // Multiples of the golden ratio spread evenly over all words.
        let words = (0..DEALT_HANDS).map(|hand| hand.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let scores = words.map(|word| ranking.strength(deck.deal(cards, word), &[]).0);
        Self { ranking, percentiles: Percentiles::among(scores) }
    }

    fn percentile(&self, hand: &[Card]) -> f64 {
        self.percentiles.of(self.ranking.strength(hand, &[]).0)
    }

    fn share_after(&self, thrown: &Cards, turn: &Turn, field: &Field) -> f64 {
        if thrown.is_empty() {
            return field.share(self.percentile(turn.hole()));
        }
        let kept: Cards = turn.hole().iter().copied().filter(|card| !thrown.contains(card)).collect();
        let mut unseen = Unseen::without(turn.hole().iter().chain(turn.discards()).copied().collect());
        let shares = (0..SAMPLES).map(|_| {
            let mut hand = kept;
            unseen.deal(thrown.len(), turn.rng().next_u64()).iter().for_each(|&card| hand.push(card));
            field.share(self.percentile(&hand))
        });
        shares.sum::<f64>() / f64::from(SAMPLES)
    }
}
