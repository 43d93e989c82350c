//! How good a hold'em hand looks to its holder: roughly the share of other hands that it beats, from 0 to 1.
//!
//! It is asked for every card that could have come, so it must take nanoseconds. Being rough costs a little
//! variance, and never any bias.

use std::sync::{LazyLock, OnceLock};

use felt_arena_engine::{Card, CardSet, Category, HighHand, Rank, Suit};
use itertools::Itertools;

use crate::luck::features::{Features, Grades, powers};

pub type Hole = [Card; 2];

/// The strength of a draw that has come in.
const MADE_DRAW: f32 = 0.96;
/// The multisets of three, four and five ranks start at these rows.
const FIRST_ROWS: [usize; 4] = [0, 455, 2275, 8463];
const RANK_PAIRS: usize = 91;

/// A `HandStrength` says how good a hand looks, to a bot that counts what it beats and to one that goes by its name.
#[derive(Clone, Copy)]
pub struct HandStrength {
    pub strength: f32,
    /// This is 1 where the hole cards make a better kind of hand than the board alone, and 2 for a big hand.
    pub made: u8,
}

impl HandStrength {
    /// Returns the powers of the strength, then whether the hand is made, and whether it is big.
    #[inline]
    fn grades(self) -> Grades {
        let [first, third, eighth, highest] = powers(self.strength);
        [first, third, eighth, highest, f32::from(self.made.min(1)), f32::from(self.made / 2)]
    }
}

#[inline]
pub fn features_of(first: HandStrength, second: HandStrength, edge: f32) -> Features {
    Features::new(first.grades(), second.grades(), edge)
}

/// One board's ranks against each pair of ranks, with suits left out.
struct BoardRow {
    /// Each pair's strength in 65,535ths, with straight draws included, and its [`made`](HandStrength::made).
    strengths: [(u16, u8); RANK_PAIRS],
    /// The share of hands below a full house.
    below_full: f32,
}

/// A short match meets few boards, so each row is made when first asked for.
static ROWS: [OnceLock<Box<BoardRow>>; FIRST_ROWS[3]] = [const { OnceLock::new() }; _];

/// `MULTISETS[place][rank]` is what a rank in that place adds to the number of a sorted list of ranks.
const MULTISETS: [[usize; 13]; 5] = {
    let mut table = [[0; 13]; 5];
    let mut cell = 0;
    while cell < 5 * 13 {
        let place = cell / 13;
        let rank = cell % 13;
        if rank > 0 {
            table[place][rank] = table[place][rank - 1] + if place == 0 { 1 } else { table[place - 1][rank] };
        }
        cell += 1;
    }
    table
};

/// A `Board` is three to five community cards, prepared for judging hands quickly.
pub struct Board {
    row: &'static BoardRow,
    /// The ranks in each suit, as bits.
    suits: [u16; 4],
    counts: [u8; 4],
    /// The suit with the most cards.
    longest: usize,
    /// The chance that one out comes in, a little shy on the flop, where the turn may cost another bet.
    per_out: f32,
}

impl Board {
    #[inline]
    pub fn new(cards: &[Card]) -> Self {
        let mut suits = [0; 4];
        let mut counts = [0; 4];
        let mut number = FIRST_ROWS[cards.len() - 3];
        for card in cards {
            suits[card.suit() as usize] |= 1 << card.rank() as u16;
            counts[card.suit() as usize] += 1;
            number += MULTISETS[cards.iter().filter(|&other| other < card).count()][card.rank() as usize];
        }
        let per_out = [0.03, 0.018, 0.0][cards.len() - 3];
        let row = ROWS[number].get_or_init(|| Box::new(BoardRow::new(cards, per_out)));
        let longest = counts.iter().position(|&count| count >= 3).unwrap_or(0);
        Self { row, suits, counts, longest, per_out }
    }

    #[inline(always)]
    pub fn strength(&self, hole: Hole) -> HandStrength {
        let (by_rank, made) = self.row.strengths[rank_pair(hole[0].rank(), hole[1].rank())];
        let by_rank = f32::from(by_rank) / 65_535.0;
        let held = |suit: usize| hole.iter().filter(|card| card.suit() as usize == suit).count() as u8;
        let shared = self.counts[self.longest];
        let strength = match shared {
            ..3 => by_rank,
            _ if by_rank > self.row.below_full => return HandStrength { strength: by_rank, made },
            _ if shared + held(self.longest) >= 5 => {
                return HandStrength { strength: self.row.below_full * self.flush(hole), made: 2 };
            }
            3 => by_rank * 0.955,
            _ => by_rank * 0.64,
        };
        let draws = |card: Card| self.counts[card.suit() as usize] + held(card.suit() as usize) == 4;
        let outs = match (draws(hole[0]), draws(hole[1])) {
            (true, true) => 9.0,
            (false, false) => 0.0,
            _ => 6.0,
        };
        HandStrength { strength: with_draw(strength, outs * self.per_out), made }
    }

    /// Returns the share of hands without a higher flush.
    fn flush(&self, hole: Hole) -> f32 {
        let own = hole.iter().filter(|card| card.suit() as usize == self.longest);
        let own = own.fold(0u16, |ranks, card| ranks | 1 << card.rank() as u16);
        let unseen = 0x1fff & !(own | self.suits[self.longest]);
        let higher = (unseen >> (16 - own.leading_zeros())).count_ones() as f32;
        match self.counts[self.longest] {
            3 => 1.0 - higher * (15.0 - higher) / 1980.0,
            _ => (1.0 - higher / 45.0) * (1.0 - higher / 45.0),
        }
    }
}

impl BoardRow {
    fn new(cards: &[Card], per_out: f32) -> Self {
        // The suits are given in turn, so that no two more cards make a flush.
        let ranks = cards.iter().map(|card| card.rank()).sorted();
        let board = ranks.zip(Suit::ALL.into_iter().cycle()).map(|(rank, suit)| Card::new(rank, suit));
        let board = board.collect_vec();
        let shared = HighHand::of(&board);
        let taken: CardSet = board.iter().copied().collect();
        let shared_ranks = board.iter().fold(0, |ranks, card| ranks | 1 << card.rank() as u32);
        let in_each_suit = |rank| Suit::ALL.map(|suit| Card::new(rank, suit)).into_iter();
        let left =
            Rank::ALL.map(|rank| in_each_suit(rank).filter(|&card| !taken.contains(card)).collect_vec());

        let mut holes = Vec::with_capacity(RANK_PAIRS);
        for (high, highs) in left.iter().enumerate() {
            for (low, lows) in left[..=high].iter().enumerate() {
                let ways = highs.len() * lows.len();
                let ways = if high == low { (ways - highs.len()) / 2 } else { ways };
                if ways > 0 {
                    let hole = [highs[0], lows[lows.len() - 1]];
                    holes.push((shared.with_all(&hole).strength(), hole, ways as f32));
                }
            }
        }
        holes.sort_unstable_by_key(|&(strength, ..)| strength);

        // The worst hand has only what the board gives everyone.
        let given = Category::of(holes[0].0) as u8;
        let all: f32 = holes.iter().map(|&(.., ways)| ways).sum();
        let mut row = Self { strengths: [(0, 0); _], below_full: 0.0 };
        let mut below = 0.0;
        for tied in holes.chunk_by(|one, other| one.0 == other.0) {
            let ways: f32 = tied.iter().map(|&(.., ways)| ways).sum();
            let category = Category::of(tied[0].0);
            for &(_, [high, low], _) in tied {
                let own = shared_ranks | 1 << high.rank() as u32 | 1 << low.rank() as u32;
                let fills =
                    |rank: &u32| has_straight(own | 1 << rank) && !has_straight(shared_ranks | 1 << rank);
                let draws = per_out > 0.0 && category < Category::Straight;
                let outs = if draws { 4 * (0..13).filter(fills).count() } else { 0 };
                let strength = with_draw((below + ways / 2.0) / all, outs as f32 * per_out);
                let ranks = rank_pair(high.rank(), low.rank());
                row.strengths[ranks] = ((strength * 65_535.0) as u16, (category as u8 - given).min(2));
            }
            below += ways;
            if category < Category::FullHouse {
                row.below_full = below / all;
            }
        }
        row
    }
}

fn with_draw(made: f32, comes_in: f32) -> f32 {
    made + comes_in * (MADE_DRAW - made).max(0.0)
}

fn rank_pair(one: Rank, other: Rank) -> usize {
    MULTISETS[1][one.max(other) as usize] + one.min(other) as usize
}

fn has_straight(ranks: u32) -> bool {
    let ranks = ranks << 1 | ranks >> Rank::Ace as u32;
    ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4 != 0
}

/// A `StartingHand` is two hole cards as players name them: `AKs`, `72o`, `99`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct StartingHand {
    high: u8,
    low: u8,
    suited: bool,
}

/// For each score, the share of starting hands below it.
static PERCENTILES: LazyLock<[f32; 128]> = LazyLock::new(|| {
    let mut counts = [0.0; 128];
    StartingHand::holes().for_each(|hole| counts[StartingHand::of(hole).score()] += 1.0 / 1326.0);
    std::array::from_fn(|score| counts[..score].iter().sum::<f32>() + counts[score] / 2.0)
});

impl StartingHand {
    pub const COUNT: usize = 169;

    pub fn of([one, other]: Hole) -> Self {
        let suited = one.suit() == other.suit();
        Self { high: one.max(other).rank() as u8, low: one.min(other).rank() as u8, suited }
    }

    /// Returns a number below [`COUNT`](Self::COUNT) that no other starting hand has.
    pub fn index(self) -> usize {
        usize::from(if self.suited { 13 * self.high + self.low } else { 13 * self.low + self.high })
    }

    /// Returns the hand that has this [`index`](Self::index).
    pub fn with_index(index: usize) -> Self {
        let row = (index / 13) as u8;
        let column = (index % 13) as u8;
        Self { high: row.max(column), low: row.min(column), suited: row > column }
    }

    pub fn holes() -> impl Iterator<Item = Hole> {
        Card::ALL.into_iter().array_combinations()
    }

    /// Returns a number that orders hands much as their equity against a random hand does.
    fn score(self) -> usize {
        usize::from(match self.high - self.low {
            0 => 42 + 5 * self.high,
            gap => 4 * self.high + 2 * self.low + 5 * u8::from(self.suited) + 4u8.saturating_sub(gap),
        })
    }

    /// A pair or two high cards count as made, and a high pair or the best aces as big.
    pub fn strength(self) -> HandStrength {
        let is_pair = self.high == self.low;
        let low = Rank::ALL[usize::from(self.low)];
        let is_big = is_pair && low >= Rank::Ten || self.high == Rank::Ace as u8 && low >= Rank::Queen;
        let made = u8::from(is_pair || low >= Rank::Ten) + u8::from(is_big);
        HandStrength { strength: PERCENTILES[self.score()], made }
    }

    /// Returns the chance of winning less that of losing, by the match-ups that every player knows.
    pub fn edge(self, other: Self) -> f32 {
        let order = |hand: Self| (hand.high == hand.low, hand.high, hand.low);
        if order(self) < order(other) {
            return -other.edge(self);
        }
        let by_rank = match (self.high == self.low, other.high == other.low) {
            _ if order(self) == order(other) => 0.0,
            (true, true) => 0.63,
            (true, false) if self.high < other.low => 0.08,
            (true, false) if self.high < other.high => 0.4,
            (true, false) => 0.7,
            _ if self.high == other.high || self.low == other.low || self.low == other.high => 0.42,
            _ if self.low > other.low => 0.3,
            _ => 0.16,
        };
        by_rank + 0.06 * (f32::from(self.suited) - f32::from(other.suited))
    }
}
