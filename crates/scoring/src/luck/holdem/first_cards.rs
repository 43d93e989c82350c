//! What a seat's hole cards did for it: their features, less the exact mean over all that it could have been dealt.

use std::{
    array,
    sync::{LazyLock, OnceLock},
};

use felt_arena_engine::{Card, CardSet, Rank, Suit};

use super::{
    matchup::starting_features,
    strength::{Hole, StartingHand},
};
use crate::luck::features::Features;

/// `ByStartingHand` has the features of each starting hand, by its index.
type ByStartingHand = [Features; StartingHand::COUNT];

/// The features against a hand that is not known, and against each one that is.
static AGAINST_ANY: LazyLock<Box<ByStartingHand>> = LazyLock::new(|| {
    by_starting_hand(|own| {
        mean_over(CardSet::FULL, &by_starting_hand(|other| starting_features([own, other])))
    })
});
static AGAINST_EACH: [OnceLock<Box<ByStartingHand>>; StartingHand::COUNT] = [const { OnceLock::new() }; _];
/// The means where no other cards are known, and where only the opponent's are. Heads-up there are no other cases.
static FIRST_MEAN: LazyLock<Features> = LazyLock::new(|| mean_over(CardSet::FULL, against(None)));
static SECOND_MEANS: [OnceLock<Features>; StartingHand::COUNT] = [const { OnceLock::new() }; _];

/// `FirstCards` are a cache of one deal's other means, each with its opponent and its stub.
#[derive(Default)]
pub(super) struct FirstCards(Vec<(Option<Hole>, CardSet, Features)>);

impl FirstCards {
    pub fn change(&mut self, hole: Hole, opponent: Option<Hole>, stub: CardSet) -> Features {
        let find_mean = || mean_over(stub, against(opponent));
        let mean = match (opponent, CardSet::FULL.len() - stub.len()) {
            (None, 0) => *FIRST_MEAN,
            (Some(other), 2) => *SECOND_MEANS[StartingHand::of(other).index()].get_or_init(find_mean),
            _ => match self.0.iter().find(|known| (known.0, known.1) == (opponent, stub)) {
                Some(known) => known.2,
                None => self.0.push_mut((opponent, stub, find_mean())).2,
            },
        };
        features(StartingHand::of(hole), opponent).plus(&mean, -1.0)
    }
}

pub(super) fn features(own: StartingHand, opponent: Option<Hole>) -> Features {
    against(opponent)[own.index()]
}

fn against(opponent: Option<Hole>) -> &'static ByStartingHand {
    let Some(other) = opponent.map(StartingHand::of) else { return &AGAINST_ANY };
    AGAINST_EACH[other.index()].get_or_init(|| by_starting_hand(|own| starting_features([own, other])))
}

fn by_starting_hand(features_of: impl Fn(StartingHand) -> Features) -> Box<ByStartingHand> {
    Box::new(array::from_fn(|index| features_of(StartingHand::with_index(index))))
}

/// Returns the mean over every two cards of the stub. It does not depend on the names of the suits.
fn mean_over(stub: CardSet, features: &ByStartingHand) -> Features {
    let mut suits = [0u8; 13];
    stub.iter().for_each(|card| suits[card.rank() as usize] |= 1 << card.suit() as u8);
    let all_ways = (stub.len() * (stub.len() - 1) / 2) as f32;
    let mut mean = Features::default();
    for (high, highs) in suits.into_iter().enumerate() {
        for (low, lows) in suits.into_iter().enumerate().take(high + 1) {
            let suited = (highs & lows).count_ones();
            let offsuit = highs.count_ones() * lows.count_ones() - suited;
            let kinds = if high == low { [offsuit / 2, 0] } else { [offsuit, suited] };
            for (ways, suit) in kinds.into_iter().zip([Suit::Hearts, Suit::Spades]).filter(|kind| kind.0 > 0)
            {
                let hole = [Card::new(Rank::ALL[high], Suit::Spades), Card::new(Rank::ALL[low], suit)];
                mean = mean.plus(&features[StartingHand::of(hole).index()], ways as f32 / all_ways);
            }
        }
    }
    mean
}
