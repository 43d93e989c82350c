//! Which cards to throw, by the rules of thumb of each game.

use std::cmp::Reverse;

use felt_arena_sdk::{Card, Cards, Category, Rank, Ranking};

/// The cards to throw for this ranking, at most `most`. `last` says that no other draw follows.
pub fn choose(ranking: Ranking, hole: &Cards, most: usize, last: bool) -> Cards {
    let kept = match ranking {
        Ranking::AceToFive | Ranking::DeuceToSeven => keep_for_low(ranking, hole, last),
        Ranking::BadugiLow | Ranking::BadugiHigh => keep_for_badugi(ranking, hole, last),
        _ => keep_for_high(hole),
    };
    let mut spare: Vec<Card> = hole.iter().copied().filter(|card| !kept.contains(card)).collect();
    // Where not all may go, a low hand sheds its pairs before its high cards.
    let is_paired =
        |card: Card| ranking != Ranking::High && hole.iter().any(|&it| it < card && it.rank() == card.rank());
    spare.sort_by_key(|&card| Reverse((is_paired(card), badness(ranking, card))));
    spare.into_iter().take(most).collect()
}

/// 0 for the rank that this game likes best, 12 for the worst.
fn badness(ranking: Ranking, card: Card) -> u8 {
    let rank = card.rank() as u8;
    match ranking {
        Ranking::AceToFive | Ranking::BadugiLow => (rank + 1) % 13,
        Ranking::DeuceToSeven => rank,
        _ => 12 - rank,
    }
}

fn those(hole: &Cards, keep: impl Fn(Card) -> bool) -> Cards {
    hole.iter().copied().filter(|&card| keep(card)).collect()
}

fn keep_for_high(hole: &Cards) -> Cards {
    let category = Category::of(Ranking::High.strength(hole, &[]));
    let count = |like: &dyn Fn(Card) -> bool| hole.iter().filter(|&&card| like(card)).count();
    match category {
        Category::HighCard => {}
        Category::Pair | Category::TwoPair | Category::ThreeOfAKind => {
            return those(hole, |card| count(&|other| other.rank() == card.rank()) > 1);
        }
        _ => return *hole,
    }
    let four_flush = those(hole, |card| count(&|other| other.suit() == card.suit()) == 4);
    let run_from = |low: Card| those(hole, |card| card >= low && card.rank() as u8 <= low.rank() as u8 + 3);
    let runs = hole.iter().filter(|low| low.rank() < Rank::Jack).map(|&low| run_from(low));
    let mut draws = std::iter::once(four_flush).chain(runs);
    draws.find(|cards| cards.len() == 4).unwrap_or_else(|| those(hole, |card| card.rank() >= Rank::Queen))
}

fn keep_for_low(ranking: Ranking, hole: &Cards, last: bool) -> Cards {
    // The seventh best rank is a seven with aces low, and an eight without.
    let (draw_to, stand_on) = if last { (7, 9) } else { (6, 7) };
    let unpaired = those(hole, |card| !hole.iter().any(|&other| other < card && other.rank() == card.rank()));
    let worst = hole.iter().map(|&card| badness(ranking, card)).max().unwrap_or(0);
    let is_spoilt = ranking == Ranking::DeuceToSeven && is_straight_or_flush(hole);
    if unpaired.len() == hole.len() && worst <= stand_on && !is_spoilt {
        return *hole;
    }
    those(&unpaired, |card| {
        badness(ranking, card) <= draw_to && !(is_spoilt && badness(ranking, card) == worst)
    })
}

/// A-2-3-4-5 is none in deuce-to-seven, but its ace goes in any case.
fn is_straight_or_flush(hole: &Cards) -> bool {
    let category = Category::of(Ranking::High.strength(hole, &[]));
    matches!(category, Category::Straight | Category::Flush | Category::StraightFlush)
}

fn keep_for_badugi(ranking: Ranking, hole: &Cards, last: bool) -> Cards {
    let (draw_to, stand_on) = if last { (9, 12) } else { (7, 10) };
    let (mut best, mut best_value) = (0, 0);
    'subsets: for subset in 1..1u32 << hole.len() {
        let (mut ranks_and_suits, mut worst, mut total) = (0u32, 0, 0);
        for (_, &card) in hole.iter().enumerate().filter(|(place, _)| subset >> place & 1 == 1) {
            let marks = 1 << card.rank() as u32 | 1 << (16 + card.suit() as u32);
            if ranks_and_suits & marks != 0 {
                continue 'subsets;
            }
            ranks_and_suits |= marks;
            worst = worst.max(badness(ranking, card));
            total += u32::from(badness(ranking, card));
        }
        // More cards first, then better ones.
        let value = 100 * subset.count_ones() - total;
        let limit = if subset.count_ones() as usize == hole.len() { stand_on } else { draw_to };
        if worst <= limit && value > best_value {
            (best, best_value) = (subset, value);
        }
    }
    hole.iter().enumerate().filter(|(place, _)| best >> place & 1 == 1).map(|(_, &card)| card).collect()
}

#[cfg(test)]
mod tests {
    use super::{Ranking::*, *};

    #[test]
    fn the_textbook_draws_are_made() {
        for (ranking, hole, most, last, thrown) in [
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
            let chosen = choose(ranking, &hole.parse().unwrap(), most, last);
            assert_eq!(chosen.to_string(), thrown, "{hole} in {ranking:?}");
        }
    }
}
