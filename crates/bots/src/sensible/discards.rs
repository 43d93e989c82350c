//! Chooses which cards to throw, by the rules of thumb of each game.

use std::cmp::Reverse;

use felt_arena_sdk::{Card, Cards, Category, Rank, Ranking};

/// Returns up to `most` cards to throw for this ranking. `is_last` says that no other draw follows.
pub fn choose(ranking: Ranking, hole: &Cards, most: usize, is_last: bool) -> Cards {
    let kept = match ranking {
        Ranking::AceToFive | Ranking::DeuceToSeven => keep_for_low(ranking, hole, is_last),
        Ranking::BadugiLow | Ranking::BadugiHigh => keep_for_badugi(ranking, hole, is_last),
        _ => keep_for_high(hole),
    };
    let mut spare: Vec<Card> = hole.iter().copied().filter(|card| !kept.contains(card)).collect();
    // Where not all may go, a low hand sheds its pairs before its high cards.
    let is_paired = |card: Card| {
        ranking != Ranking::High && hole.iter().any(|&other| other < card && other.rank() == card.rank())
    };
    spare.sort_by_key(|&card| Reverse((is_paired(card), badness(ranking, card))));
    spare.into_iter().take(most).collect()
}

/// Returns 0 for the best rank in this game, and 12 for the worst.
fn badness(ranking: Ranking, card: Card) -> u8 {
    let rank = card.rank() as u8;
    match ranking {
        Ranking::AceToFive | Ranking::BadugiLow => (rank + 1) % 13,
        Ranking::DeuceToSeven => rank,
        _ => 12 - rank,
    }
}

fn cards_where(hole: &Cards, keep: impl Fn(Card) -> bool) -> Cards {
    hole.iter().copied().filter(|&card| keep(card)).collect()
}

fn keep_for_high(hole: &Cards) -> Cards {
    let category = Category::of(Ranking::High.strength(hole, &[]));
    let count = |like: &dyn Fn(Card) -> bool| hole.iter().filter(|&&card| like(card)).count();
    match category {
        Category::HighCard => {}
        Category::Pair | Category::TwoPair | Category::ThreeOfAKind => {
            return cards_where(hole, |card| count(&|other| other.rank() == card.rank()) > 1);
        }
        _ => return *hole,
    }
    let four_flush = cards_where(hole, |card| count(&|other| other.suit() == card.suit()) == 4);
    let run_from =
        |low: Card| cards_where(hole, |card| card >= low && card.rank() as u8 <= low.rank() as u8 + 3);
    let runs = hole.iter().filter(|low| low.rank() < Rank::Jack).map(|&low| run_from(low));
    let mut draws = std::iter::once(four_flush).chain(runs);
    draws
        .find(|cards| cards.len() == 4)
        .unwrap_or_else(|| cards_where(hole, |card| card.rank() >= Rank::Queen))
}

fn keep_for_low(ranking: Ranking, hole: &Cards, is_last: bool) -> Cards {
    // The seventh best rank is a seven with aces low, and an eight without.
    let worst_to_draw_to = if is_last { 7 } else { 6 };
    let worst_to_stand_on = if is_last { 9 } else { 7 };
    let unpaired =
        cards_where(hole, |card| !hole.iter().any(|&other| other < card && other.rank() == card.rank()));
    let worst = hole.iter().map(|&card| badness(ranking, card)).max().unwrap_or(0);
    let is_spoilt = ranking == Ranking::DeuceToSeven && is_straight_or_flush(hole);
    if unpaired.len() == hole.len() && worst <= worst_to_stand_on && !is_spoilt {
        return *hole;
    }
    cards_where(&unpaired, |card| {
        badness(ranking, card) <= worst_to_draw_to && !(is_spoilt && badness(ranking, card) == worst)
    })
}

/// This also counts A-2-3-4-5, which is not a straight in deuce-to-seven, but whose ace is thrown in any case.
fn is_straight_or_flush(hole: &Cards) -> bool {
    let category = Category::of(Ranking::High.strength(hole, &[]));
    matches!(category, Category::Straight | Category::Flush | Category::StraightFlush)
}

fn keep_for_badugi(ranking: Ranking, hole: &Cards, is_last: bool) -> Cards {
    let worst_to_draw_to = if is_last { 9 } else { 7 };
    let worst_to_stand_on = if is_last { 12 } else { 10 };
    // A subset has one bit for each card of the hand.
    let mut best = 0;
    let mut best_value = 0;
    'subsets: for subset in 1..1u32 << hole.len() {
        let mut ranks_and_suits = 0u32;
        let mut worst = 0;
        let mut total = 0;
        for (_, &card) in hole.iter().enumerate().filter(|(place, _)| subset >> place & 1 == 1) {
            let marks = 1 << card.rank() as u32 | 1 << (16 + card.suit() as u32);
            if ranks_and_suits & marks != 0 {
                continue 'subsets;
            }
            ranks_and_suits |= marks;
            worst = worst.max(badness(ranking, card));
            total += u32::from(badness(ranking, card));
        }
        // More cards always count for more than better ones.
        let value = 100 * subset.count_ones() - total;
        let limit =
            if subset.count_ones() as usize == hole.len() { worst_to_stand_on } else { worst_to_draw_to };
        if worst <= limit && value > best_value {
            best = subset;
            best_value = value;
        }
    }
    hole.iter().enumerate().filter(|(place, _)| best >> place & 1 == 1).map(|(_, &card)| card).collect()
}

#[cfg(test)]
mod tests {
    use super::{Ranking::*, *};

    #[test]
    fn the_textbook_draws_are_made() {
        for (ranking, hole, most, is_last, thrown) in [
            (High, "9c9dKs4h2c", 5, true, "2c4hKs"),
            (High, "9c9dKs4h2c", 2, true, "2c4h"),
            (High, "9c7cKc4h2c", 5, true, "4h"),
            (High, "9c8dTs7h2c", 5, true, "2c"),
            (High, "9c8dTs7h6c", 5, true, ""),
            (High, "Ac8dTs4h2c", 5, true, "2c4h8dTs"),
            (AceToFive, "Ac2d3s4h5c", 5, true, ""),
            (AceToFive, "Ac2d2sKh5c", 5, true, "2sKh"),
            (AceToFive, "Ac2d3sTh5c", 5, true, ""),
            (AceToFive, "Ac2d3sTh5c", 5, false, "Th"),
            (DeuceToSeven, "Ac2d3s4h5c", 5, true, "Ac"),
            (DeuceToSeven, "6c2d3s4h5c", 5, true, "6c"),
            (DeuceToSeven, "7c2d3s4h5c", 5, false, ""),
            (BadugiLow, "Ac2d3s4s", 4, false, "4s"),
            (BadugiLow, "Ac2d3sKh", 4, false, "Kh"),
            (BadugiLow, "Ac2d3sKh", 4, true, ""),
            (BadugiHigh, "AcKd3sQd", 4, false, "3sQd"),
        ] {
            let chosen = choose(ranking, &hole.parse().unwrap(), most, is_last);
            assert_eq!(chosen.to_string(), thrown, "{hole} in {ranking:?}");
        }
    }
}
