//! Sorts hands into buckets. After the flop, a bucket is a kind of board, a level of strength and a kind of draw.

use felt_arena_engine::{Card, CardSet, HighHand, Rank, Strength};
use itertools::Itertools;

/// The cards on the board in each round.
pub const BOARD_CARDS: [usize; 4] = [0, 3, 4, 5];
const STARTING_HANDS: usize = 169;
/// These have an entry for each round. Before the flop, each starting hand is a bucket of its own.
const TEXTURES: [usize; 4] = [1, 18, 16, 36];
const LEVELS: [usize; 4] = [STARTING_HANDS, 16, 20, 32];
const DRAWS: [usize; 4] = [1, 4, 4, 1];

pub fn count(round: usize) -> usize {
    TEXTURES[round] * DRAWS[round] * LEVELS[round]
}

/// `Buckets` are those of the hands on one board.
pub struct Buckets {
    round: usize,
    board: HighHand,
    ranks: u16,
    suits: [u8; 4],
    texture: usize,
    /// The strength of every pair of hole cards, from the weakest up.
    strengths: Vec<Strength>,
}

impl Buckets {
    /// Returns the buckets of a round. Cards of `board` that come in later rounds are ignored.
    pub fn new(round: usize, board: &[Card]) -> Self {
        let board = &board[..BOARD_CARDS[round]];
        let shared = HighHand::of(board);
        let mut strengths = Vec::new();
        if round > 0 {
            let deck = (CardSet::FULL - board.iter().copied().collect()).iter().collect_vec();
            strengths.reserve(deck.len() * deck.len() / 2);
            for (index, &first) in deck.iter().enumerate() {
                let with_first = shared.with(first);
                strengths.extend(deck[..index].iter().map(|&second| with_first.with(second).strength()));
            }
            radsort::sort_by_key(&mut strengths, |strength| strength.0);
        }
        Self {
            round,
            board: shared,
            ranks: rank_bits(board),
            suits: suit_counts(board),
            texture: texture(board),
            strengths,
        }
    }

    pub fn of(&self, hole: [Card; 2]) -> usize {
        if self.round == 0 {
            return starting_hand(hole);
        }
        let draw = if DRAWS[self.round] > 1 { self.draw(hole) } else { 0 };
        (self.texture * DRAWS[self.round] + draw) * LEVELS[self.round] + self.level(hole)
    }

    /// Returns whether a hand's bucket follows from its ranks alone, as it does with no flush and no draw to one.
    pub fn goes_by_ranks(&self, [one, other]: [Card; 2]) -> bool {
        let on_board = |card: Card| self.suits[card.suit() as usize];
        match self.round {
            0 => false,
            _ if one.suit() == other.suit() => on_board(one) < self.round as u8,
            _ => on_board(one).max(on_board(other)) < 3,
        }
    }

    /// Level 0 is the nuts. The others go by the share of all hands that are better, and are finest near the top.
    fn level(&self, hole: [Card; 2]) -> usize {
        let own = self.board.with_all(&hole).strength();
        let all = self.strengths.len();
        let better = all - self.strengths.partition_point(|&other| other <= own);
        if better == 0 {
            return 0;
        }
        let not_worse = all - self.strengths.partition_point(|&other| other < own);
        let behind = (better + not_worse) as f32 / (2 * all) as f32;
        let levels = LEVELS[self.round];
        (1 + (behind.sqrt() * (levels - 1) as f32) as usize).min(levels - 1)
    }

    /// Returns 0 for no draw, 1 for a weak one, 2 for about eight outs, and 3 for more or for a high flush.
    fn draw(&self, hole: [Card; 2]) -> usize {
        let made = self.ranks | rank_bits(&hole);
        let completes = |rank: &u16| has_straight(made | 1 << rank) && !has_straight(self.ranks | 1 << rank);
        let straight_ranks = if has_straight(made) { 0 } else { (0..13).filter(completes).count() };
        let in_suit = |card: &Card| {
            self.suits[card.suit() as usize]
                + hole.iter().filter(|own| own.suit() == card.suit()).count() as u8
        };
        let flush_card = hole.iter().filter(|card| in_suit(card) == 4).map(|card| card.rank()).max();
        let is_suited = hole[0].suit() == hole[1].suit();
        match flush_card {
            Some(rank) if rank >= Rank::King || (is_suited && straight_ranks > 0) => 3,
            Some(rank) if is_suited || rank >= Rank::Nine => 2,
            _ if straight_ranks > 1 => 2,
            Some(_) => 1,
            None => {
                usize::from(straight_ranks == 1 || (self.round == 1 && is_suited && in_suit(&hole[0]) == 3))
            }
        }
    }
}

fn starting_hand([one, other]: [Card; 2]) -> usize {
    let low = one.rank().min(other.rank()) as usize;
    let high = one.rank().max(other.rank()) as usize;
    if one.suit() == other.suit() { high * 13 + low } else { low * 13 + high }
}

/// Returns the kind of a board, by its suits, its pairs, and its straights or its highest card.
fn texture(board: &[Card]) -> usize {
    let most_of_a_suit = |cards: &[Card]| usize::from(suit_counts(cards).into_iter().max().unwrap_or(0));
    let suited = most_of_a_suit(board);
    let ranks = rank_bits(board);
    let repeats = board.len() - ranks.count_ones() as usize;
    let connected = most_in_one_straight(ranks) as usize;
    match board.len() {
        3 => {
            let top = board.iter().map(|card| card.rank()).max();
            let height = usize::from(top >= Some(Rank::Jack)) + usize::from(top == Some(Rank::Ace));
            ((suited - 1) * 2 + repeats.min(1)) * 3 + height
        }
        4 => ((suited - 1) * 2 + repeats.min(1)) * 2 + usize::from(connected >= 3),
        5 => {
            let flush = match suited {
                ..3 => 0,
                3 if most_of_a_suit(&board[..4]) < 3 => 1,
                3 => 2,
                _ => 3,
            };
            (flush * 3 + repeats.min(2)) * 3 + connected.clamp(2, 4) - 2
        }
        _ => 0,
    }
}

fn rank_bits(cards: &[Card]) -> u16 {
    cards.iter().fold(0, |bits, card| bits | 1 << card.rank() as u16)
}

fn suit_counts(cards: &[Card]) -> [u8; 4] {
    let mut counts = [0; 4];
    cards.iter().for_each(|card| counts[card.suit() as usize] += 1);
    counts
}

fn with_low_ace(ranks: u16) -> u16 {
    ranks << 1 | ranks >> Rank::Ace as u16
}

/// Returns the most of these ranks that are in any one straight.
fn most_in_one_straight(ranks: u16) -> u32 {
    (0..10).map(|lowest| (with_low_ace(ranks) >> lowest & 0b11111).count_ones()).max().unwrap_or(0)
}

fn has_straight(ranks: u16) -> bool {
    (0..5).fold(u16::MAX, |runs, above| runs & with_low_ace(ranks) >> above) != 0
}

#[cfg(test)]
mod tests {
    use felt_arena_engine::Seed;

    use super::*;

    fn bucket(hole: &str, board: &str) -> usize {
        let hole = Card::read_all(hole).unwrap();
        let board = Card::read_all(board).unwrap();
        Buckets::new(board.len() - 2, &board).of([hole[0], hole[1]])
    }

    #[test]
    fn a_draw_is_apart_from_a_hand_that_is_as_weak_now() {
        let draws = ["6c5d", "6h5h", "JcTd", "QcTd", "Ah5h"]
            .map(|hole| bucket(hole, "Kh9h2sQs") / LEVELS[2] % DRAWS[2]);
        assert_eq!(draws, [0, 2, 0, 1, 3]);
    }

    #[test]
    fn only_a_hand_that_nothing_beats_has_the_first_level() {
        let levels = [("AhQh", "Kh9h2h3s7c"), ("AhJh", "Kh9h2h3s7c"), ("2c3d", "AhKhQhJhTh")];
        assert_eq!(
            levels.map(|(hole, board)| bucket(hole, board).is_multiple_of(LEVELS[3])),
            [true, false, true]
        );
    }

    #[test]
    fn a_bucket_is_in_range_and_does_not_depend_on_the_names_of_the_suits() {
        let seed = Seed::new("buckets");
        for deal in 1..500 {
            let cards = seed.deck(deal).stub()[..7].to_vec();
            let renamed = cards.iter().map(|card| Card::ALL[usize::from(card.index() ^ 3)]).collect_vec();
            for round in 0..4 {
                let of = |cards: &[Card]| Buckets::new(round, cards).of([cards[5], cards[6]]);
                assert!(of(&cards) < count(round));
                assert_eq!(of(&cards), of(&renamed));
            }
        }
    }
}
