//! Names a hand as players would. The layout of a score is described in `build/score.rs`.

use super::{
    Category,
    high_order::{MadeHand, Pattern},
};
use crate::Rank;

const WORDS: [&str; 13] = [
    "deuce", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace",
];

const BADUGI_SIZES: [&str; 4] = ["one card", "two-base", "base", "made"];

fn singular(rank: Rank) -> &'static str {
    WORDS[rank as usize]
}

fn plural(rank: Rank) -> String {
    if rank == Rank::Six { "sixes".to_owned() } else { format!("{}s", singular(rank)) }
}

fn dashed(ranks: &[Rank]) -> String {
    ranks.iter().map(|rank| rank.symbol().to_string()).collect::<Vec<_>>().join("-")
}

/// Returns the rank at this place from the bottom.
fn nth_lowest(place: usize, aces_low: bool) -> Rank {
    Rank::ALL[if aces_low { (place + 12) % 13 } else { place }]
}

fn ranks_of(score: u32, aces_low: bool) -> [Rank; 5] {
    [16, 12, 8, 4, 0].map(|shift| nth_lowest(score as usize >> shift & 15, aces_low))
}

fn made_hand(category: Category, ranks: [Rank; 5]) -> String {
    let top = ranks[0];
    match category {
        Category::HighCard => format!("{} high", singular(top)),
        Category::Pair => format!("pair of {}", plural(top)),
        Category::TwoPair => format!("two pair, {} and {}", plural(top), plural(ranks[2])),
        Category::ThreeOfAKind => format!("three {}", plural(top)),
        Category::Straight => format!("straight, {} high", singular(top)),
        Category::Flush => format!("flush, {} high", singular(top)),
        Category::FullHouse => format!("full house, {} full of {}", plural(top), plural(ranks[3])),
        Category::FourOfAKind => format!("four {}", plural(top)),
        Category::StraightFlush if top == Rank::Ace => "royal flush".to_owned(),
        Category::StraightFlush => format!("straight flush, {} high", singular(top)),
    }
}

fn low(score: u32, aces_low: bool) -> String {
    let ranks = ranks_of(score, aces_low);
    match Category::of_score(score) {
        Category::HighCard => format!("{} low", dashed(&ranks[..2])),
        category => made_hand(category, ranks),
    }
}

pub(super) fn high(score: u32) -> String {
    made_hand(Category::of_score(score), ranks_of(score, false))
}

pub(super) fn described_high(MadeHand { pattern, ranks }: MadeHand, size: u8) -> String {
    let [top, second, ..] = ranks.map(|rank| Rank::ALL[usize::from(rank)]);
    let category = match pattern {
        Pattern::HighCard => Category::HighCard,
        Pattern::Pair => Category::Pair,
        Pattern::TwoPair => Category::TwoPair,
        Pattern::ThreeOfAKind => Category::ThreeOfAKind,
        Pattern::FullHouse => Category::FullHouse,
        Pattern::FourOfAKind => Category::FourOfAKind,
        _ if pattern.cards() < size => return format!("{}, {} high", pattern.name(size), singular(top)),
        Pattern::Straight(_) => Category::Straight,
        Pattern::Flush(_) => Category::Flush,
        Pattern::StraightFlush(_) => Category::StraightFlush,
    };
    made_hand(category, [top, top, second, second, second])
}

pub(super) fn ace_to_five(score: u32) -> String {
    low(score, true)
}

pub(super) fn deuce_to_seven(score: u32) -> String {
    low(score, false)
}

/// Returns the cards that play, in the order that they are compared.
pub(super) fn badugi(playing: u16, low: bool) -> String {
    let rising = (0..13).map(|place| nth_lowest(place, low));
    let mut ranks: Vec<Rank> = rising.filter(|&rank| playing >> rank as u16 & 1 == 1).collect();
    if low {
        ranks.reverse();
    }
    match dashed(&ranks).as_str() {
        "4-3-2-A" | "J-Q-K-A" => "golf".to_owned(),
        cards => format!("{} {cards}", BADUGI_SIZES[ranks.len() - 1]),
    }
}

pub(super) fn badugi_aces_high(playing: u16) -> String {
    let ranks: Vec<Rank> =
        Rank::ALL.into_iter().rev().filter(|&rank| playing >> rank as u16 & 1 == 1).collect();
    format!("{} {}", BADUGI_SIZES[ranks.len() - 1], dashed(&ranks))
}
