//! Ranks high hands of any size, from any deck, in any order of categories.

use std::fmt;

use super::Strength;
use crate::{CardSet, Rank, Suit};

/// A `Pattern` is a category of a [`HighOrder`]. A straight or a flush has its length, which may be less than the hand's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    HighCard,
    Pair,
    TwoPair,
    ThreeOfAKind,
    FullHouse,
    FourOfAKind,
    Straight(u8),
    Flush(u8),
    StraightFlush(u8),
}

use Pattern::*;

impl Pattern {
    /// Returns the categories of ordinary poker for a hand of this size, best first.
    pub fn ordinary(size: u8) -> [Self; 9] {
        [
            StraightFlush(size),
            FourOfAKind,
            FullHouse,
            Flush(size),
            Straight(size),
            ThreeOfAKind,
            TwoPair,
            Pair,
            HighCard,
        ]
    }

    /// Returns the number of cards that make the pattern.
    pub fn cards(self) -> u8 {
        match self {
            Straight(length) | Flush(length) | StraightFlush(length) => length,
            _ => self.groups().iter().sum(),
        }
    }

    /// Returns the sizes of its groups of one rank.
    fn groups(self) -> &'static [u8] {
        match self {
            Pair => &[2],
            TwoPair => &[2, 2],
            ThreeOfAKind => &[3],
            FullHouse => &[3, 2],
            FourOfAKind => &[4],
            HighCard | Straight(_) | Flush(_) | StraightFlush(_) => &[],
        }
    }

    pub fn is_straight_or_flush(self) -> bool {
        matches!(self, Straight(_) | Flush(_) | StraightFlush(_))
    }

    /// Returns whether every hand with this pattern also has the other.
    pub fn contains(self, other: Self) -> bool {
        match (self, other) {
            (Straight(own) | StraightFlush(own), Straight(length))
            | (Flush(own) | StraightFlush(own), Flush(length))
            | (StraightFlush(own), StraightFlush(length)) => own >= length,
            _ if other.is_straight_or_flush() => false,
            _ => {
                let own = self.groups();
                let other = other.groups();
                own.len() >= other.len() && own.iter().zip(other).all(|(own, other)| own >= other)
            }
        }
    }

    /// Returns the name that a game file has for the pattern, in a hand of this size.
    pub fn name(self, size: u8) -> String {
        let word = match self {
            HighCard => "high-card",
            Pair => "pair",
            TwoPair => "two-pair",
            ThreeOfAKind => "three-of-a-kind",
            FullHouse => "full-house",
            FourOfAKind => "four-of-a-kind",
            Straight(_) => "straight",
            Flush(_) => "flush",
            StraightFlush(_) => "straight-flush",
        };
        match self.is_straight_or_flush() && self.cards() != size {
            true => format!("{}-{word}", self.cards()),
            false => word.to_owned(),
        }
    }

    /// Returns how many ranks lead a hand of this pattern, and how many loose cards are compared after those.
    fn tie_breakers(self, size: u8) -> (usize, usize) {
        match self {
            Straight(_) | StraightFlush(_) => (1, 0),
            Flush(length) => (0, length.into()),
            _ => (self.groups().len(), (size - self.cards()).into()),
        }
    }

    /// Returns a bound on the number of hands of this pattern that do not tie.
    fn classes(self, size: u8) -> u16 {
        let (leading, loose) = self.tie_breakers(size);
        13u16.pow(leading as u32) * MULTISETS[loose][13]
    }
}

/// `MULTISETS[cards][ranks]` is the number of ways to pick that many cards from that many ranks, whatever their suits.
const MULTISETS: [[u16; 14]; 6] = {
    let mut ways = [[1; 14]; 6];
    let mut cards = 1;
    while cards < 6 {
        ways[cards][0] = 0;
        let mut ranks = 1;
        while ranks < 14 {
            ways[cards][ranks] = ways[cards][ranks - 1] + ways[cards - 1][ranks];
            ranks += 1;
        }
        cards += 1;
    }
    ways
};

/// A `HighOrder` gives a hand the best of its categories that the hand's cards contain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct HighOrder {
    pub size: u8,
    /// The best comes first, and [`HighCard`] fills the rest.
    patterns: [Pattern; Self::MAX_PATTERNS],
    /// The deck's ranks, as thirteen bits. A straight runs through these, and skips the others.
    deck_ranks: u16,
}

/// A `MadeHand` is the best hand among some cards.
#[derive(Clone, Copy)]
pub(crate) struct MadeHand {
    pub pattern: Pattern,
    /// The ranks that break a tie, in the order in which they count.
    pub ranks: [u8; 5],
}

impl HighOrder {
    pub const MAX_PATTERNS: usize = 12;
    pub const ALL_RANKS: u16 = 0x1fff;

    /// `patterns` must be fewer than [`Self::MAX_PATTERNS`] without the high card, and none larger than `size`.
    pub fn new(size: u8, patterns: impl IntoIterator<Item = Pattern>, deck_ranks: u16) -> Self {
        let mut patterns = patterns.into_iter();
        Self { size, patterns: std::array::from_fn(|_| patterns.next().unwrap_or(HighCard)), deck_ranks }
    }

    /// Returns the order that a game file gets if it lists none. Hands of under five cards have no straights or flushes.
    pub fn usual(size: u8, deck_ranks: u16) -> Self {
        let counts =
            |pattern: &Pattern| pattern.cards() <= size && (size == 5 || !pattern.is_straight_or_flush());
        Self::new(size, Pattern::ordinary(size).into_iter().filter(counts), deck_ranks)
    }

    /// Returns the categories, from the best down to the high card.
    pub fn patterns(&self) -> &[Pattern] {
        let last = self.patterns.iter().position(|&pattern| pattern == HighCard);
        &self.patterns[..=last.expect("there is room for the high card")]
    }

    pub fn best(&self, cards: CardSet) -> MadeHand {
        let suits = Suit::ALL.map(|suit| cards.ranks_in(suit) as u16);
        let counts = RankCounts::of(suits);
        let made = |&pattern: &Pattern| Some(MadeHand { pattern, ranks: self.find(pattern, suits, counts)? });
        self.patterns.iter().find_map(made).expect("any cards make a high card")
    }

    pub fn strength(&self, MadeHand { pattern, ranks }: MadeHand) -> Strength {
        let worse = self.patterns().iter().rev().take_while(|&&other| other != pattern);
        let below: u16 = worse.map(|other| other.classes(self.size)).sum();
        let (leading, loose) = pattern.tie_breakers(self.size);
        let lead = ranks[..leading].iter().fold(0, |number, &rank| number * 13 + u16::from(rank));
        let rest = (0..loose).map(|nth| MULTISETS[loose - nth][usize::from(ranks[leading + nth])]);
        Strength(1 + below + lead * MULTISETS[loose][13] + rest.sum::<u16>())
    }

    /// Returns the tie-breaking ranks of the best hand with this pattern, if the cards hold one.
    fn find(&self, pattern: Pattern, suits: [u16; 4], counts: RankCounts) -> Option<[u8; 5]> {
        let led_by = |top: u8| [top, 0, 0, 0, 0];
        match pattern {
            Straight(length) => self.top_of_straight(counts.0[0], length).map(led_by),
            StraightFlush(length) => {
                suits.into_iter().filter_map(|ranks| self.top_of_straight(ranks, length)).max().map(led_by)
            }
            Flush(length) => {
                let long_enough = suits.into_iter().filter(|ranks| ranks.count_ones() >= length.into());
                long_enough.filter_map(|ranks| RankCounts([ranks, 0, 0, 0]).take(&[], length)).max()
            }
            _ => counts.take(pattern.groups(), self.size - pattern.cards()),
        }
    }

    /// Returns the top rank of the highest straight among the `held` ranks. The ace also counts below the deck's
    /// lowest rank.
    fn top_of_straight(&self, held: u16, length: u8) -> Option<u8> {
        if held.count_ones() < length.into() {
            return None;
        }
        let has_low_ace = held >> Rank::Ace as u8 == 1 && self.deck_ranks.count_ones() > length.into();
        let mut run = u8::from(has_low_ace);
        let mut top = None;
        for rank in (0..13).filter(|rank| self.deck_ranks >> rank & 1 == 1) {
            run = (run + 1) * (held >> rank & 1) as u8;
            if run >= length {
                top = Some(rank);
            }
        }
        top
    }
}

impl fmt::Debug for HighOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cards in {:?}", self.size, self.patterns())
    }
}

/// `RankCounts` are the ranks that are held at least once, twice, three times and four times, each as thirteen bits.
#[derive(Clone, Copy)]
struct RankCounts([u16; 4]);

impl RankCounts {
    fn of([clubs, diamonds, hearts, spades]: [u16; 4]) -> Self {
        let minor = clubs | diamonds;
        let major = hearts | spades;
        let both_minor = clubs & diamonds;
        let both_major = hearts & spades;
        let thrice = both_minor & major | both_major & minor;
        Self([minor | major, both_minor | both_major | minor & major, thrice, both_minor & both_major])
    }

    /// Returns the highest ranks for groups of these sizes, and then for this many loose cards.
    fn take(mut self, groups: &[u8], loose: u8) -> Option<[u8; 5]> {
        let mut ranks = [0; 5];
        let mut grouped = 0;
        for (slot, &size) in ranks.iter_mut().zip(groups) {
            *slot = (self.0[usize::from(size) - 1] & !grouped).checked_ilog2()? as u8;
            grouped |= 1 << *slot;
            (0..size).for_each(|_| self.remove(*slot));
        }
        for slot in &mut ranks[groups.len()..][..loose.into()] {
            let Some(rank) = self.0[0].checked_ilog2() else { break };
            *slot = rank as u8;
            self.remove(*slot);
        }
        Some(ranks)
    }

    fn remove(&mut self, rank: u8) {
        let [once, twice, thrice, four_times] = self.0;
        let bit = 1 << rank;
        let lower = |own: u16, next: u16| own & !bit | next & bit;
        self.0 = [lower(once, twice), lower(twice, thrice), lower(thrice, four_times), four_times & !bit];
    }
}
