//! The one rule by which bots share a place.

/// A `Place` is a bot's place in some standings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The place, from 1. Bots that share a place have the best of their numbers.
    pub number: usize,
    pub is_tied: bool,
}

impl Place {
    /// Returns the place of the bot at this index of the standings, if it shares it with nobody.
    pub fn alone(index: usize) -> Self {
        Self { number: index + 1, is_tied: false }
    }
}

/// Gives out the places of `count` bots, which are in order from the best.
///
/// A bot shares the place of the group above it, unless a bot of that group `is_ahead` of it. A chain of close
/// neighbours thus does not tie its two ends. `is_ahead` is given two indexes, the lesser first.
pub(crate) fn give_places(count: usize, is_ahead: impl Fn([usize; 2]) -> bool) -> Vec<Place> {
    let mut places: Vec<Place> = (0..count).map(Place::alone).collect();
    for at in 1..count {
        let number = places[at - 1].number;
        if !(number - 1..at).any(|above| is_ahead([above, at])) {
            places[at - 1..=at].fill(Place { number, is_tied: true });
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;

    #[test]
    fn a_chain_of_close_neighbours_does_not_tie_its_ends() {
        let places = give_places(5, |[above, below]| below - above > 1);
        assert_eq!(places.iter().map(|place| place.number).collect_vec(), [1, 1, 3, 3, 5]);
        assert_eq!(places.iter().map(|place| place.is_tied).collect_vec(), [true, true, true, true, false]);
    }

    #[test]
    fn nobody_shares_a_place_with_a_better_bot_or_loses_one_without_cause() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..2000 {
            let count = rng.random_range(0..9);
            let clear = (0..count).array_combinations().filter(|_| rng.random_bool(0.25)).collect_vec();
            let places = give_places(count, |pair| clear.contains(&pair));
            assert!(clear.iter().all(|&[above, below]| places[above].number < places[below].number));
            for (at, place) in places.iter().enumerate() {
                let sharing = places.iter().positions(|other| other.number == place.number).collect_vec();
                assert_eq!(place.number, sharing[0] + 1);
                assert_eq!(place.is_tied, sharing.len() > 1);
                if at > 0 && at == sharing[0] {
                    let mut group_above = places[at - 1].number - 1..at;
                    assert!(group_above.any(|above| clear.contains(&[above, at])), "{clear:?}");
                }
            }
        }
    }
}
