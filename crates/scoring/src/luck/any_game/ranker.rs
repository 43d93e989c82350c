//! Ranks hands of any size in any game, and says how good they look.

use std::{collections::HashMap, sync::Arc};

use felt_arena_engine::{Card, CardSet, Game, Rank, Ranking, Strength};
use parking_lot::Mutex;

use crate::luck::sampling::each_run;

/// Percentiles are measured among this many hands, and among more where there is a board, whose kinds divide them.
const HANDS: usize = 3000;
const HANDS_WITH_BOARD: usize = 12_000;
const TEXTURES: usize = 18;

/// `Strengths` are those of a hand for the whole pot or its high half, and for the low half if there is one.
pub type Strengths = [Strength; 2];

/// A `Shape` is the number of a seat's own cards and of the board's.
pub type Shape = (usize, usize);

/// A `Ranker` compares hands of one shape.
#[derive(Clone, Copy)]
pub struct Ranker([Option<Ranking>; 2]);

impl Ranker {
    /// Returns a ranker for these shapes. Only a described ranking takes any number of cards, but the others are quicker.
    pub fn new(game: &Game, shapes: impl Iterator<Item = Shape> + Clone) -> Self {
        let mut rankings = game.showdown().rankings().map(|ranking| {
            let takes_all = shapes.clone().all(|(own, board)| ranking.takes(own, board));
            if takes_all { ranking } else { Ranking::Described(ranking.rule()) }
        });
        Self([rankings.next(), rankings.next()])
    }

    /// Returns whether a shape has enough cards for a hand in each of the game's rankings.
    pub fn can_rank(game: &Game, (own, board): Shape) -> bool {
        game.showdown().rankings().all(|ranking| Ranking::Described(ranking.rule()).takes(own, board))
    }

    /// Returns whether a hand takes one look-up or a few, where others take dozens.
    pub fn is_quick(&self) -> bool {
        self.0.iter().flatten().all(|ranking| ranking.rule().hole_cards().is_none())
    }

    #[inline]
    pub fn strengths(&self, hole: &[Card], board: &[Card]) -> Strengths {
        match &self.0 {
            [Some(high), Some(low)] => [high.strength(hole, board), low.strength(hole, board)],
            [Some(only), None] => [only.strength(hole, board), Strength::NONE],
            [None, _] => unreachable!("a game has a ranking"),
        }
    }

    /// Returns for each ranking whether it is described, since a described one numbers its hands in another way.
    fn kinds(&self) -> [bool; 2] {
        self.0.map(|ranking| matches!(ranking, Some(Ranking::Described(_))))
    }
}

/// Adds each hand's share of one pot to `shares`. A half for which no hand qualifies goes with the other.
pub fn add_shares(hands: &[Strengths], shares: &mut [f64]) {
    if let ([first, second], [firsts, seconds]) = (hands, &mut *shares) {
        let share = Strength::heads_up_share(*first, *second);
        *firsts += share;
        *seconds += 1.0 - share;
        return;
    }
    let best = [0, 1].map(|half| hands.iter().map(|hand| hand[half]).max().unwrap_or(Strength::NONE));
    let halves: &[usize] = match best {
        [_, Strength::NONE] => &[0],
        [Strength::NONE, _] => &[1],
        _ => &[0, 1],
    };
    for &half in halves {
        let winners = hands.iter().filter(|hand| hand[half] == best[half]).count();
        for (share, _) in shares.iter_mut().zip(hands).filter(|(_, hand)| hand[half] == best[half]) {
            *share += 1.0 / (halves.len() * winners) as f64;
        }
    }
}

/// `Percentiles` give the share of random hands of one shape that a hand beats, on boards of each kind.
pub struct Percentiles {
    /// For each kind of board and each half of the pot, this has the percentile of each strength, in 65,535ths.
    tables: Vec<[Vec<u16>; 2]>,
}

impl Percentiles {
    fn new(ranker: &Ranker, deck: CardSet, (own, board): Shape) -> Self {
        let mut found = vec![[Vec::new(), Vec::new()]; TEXTURES];
        let hands = if board < 3 { HANDS } else { HANDS_WITH_BOARD };
        each_run(deck, own + board, hands, 0, |cards| {
            let (hole, board) = cards.split_at(own);
            for (list, strength) in found[texture(board)].iter_mut().zip(ranker.strengths(hole, board)) {
                list.push(strength.0);
            }
        });
        Self { tables: found.into_iter().map(|halves| halves.map(table_of)).collect() }
    }

    /// Returns a hand's percentile in the half of the pot in which it is better.
    #[inline]
    pub fn of(&self, strengths: Strengths, texture: usize) -> f32 {
        let in_half = |half: usize| match strengths[half] {
            Strength::NONE => 0,
            Strength(strength) => {
                self.tables[texture][half].get(usize::from(strength)).copied().unwrap_or(u16::MAX)
            }
        };
        f32::from(in_half(0).max(in_half(1))) / f32::from(u16::MAX)
    }
}

fn table_of(strengths: Vec<u16>) -> Vec<u16> {
    let mut counts = vec![0; strengths.iter().max().map_or(0, |&best| usize::from(best) + 1)];
    strengths.iter().for_each(|&strength| counts[usize::from(strength)] += 1);
    let mut below = 0;
    let percentile = |count: usize| {
        below += count;
        (usize::from(u16::MAX) * (2 * below - count) / (2 * strengths.len())) as u16
    };
    counts.into_iter().map(percentile).collect()
}

/// Returns the kind of a board, by whether it allows flushes, full houses and straights.
#[inline]
pub fn texture(board: &[Card]) -> usize {
    if board.len() < 3 {
        return 0;
    }
    let mut suits = [0; 4];
    board.iter().for_each(|card| suits[card.suit() as usize] += 1);
    let ranks = board.iter().fold(0u32, |ranks, card| ranks | 2 << card.rank() as u32);
    let repeats = board.len() - ranks.count_ones() as usize;
    let ranks = ranks | ranks >> (Rank::Ace as u32 + 1);
    // The set bits of this number are those of the five-bit numbers with three bits or more.
    let allows_straight = (0..10).any(|lowest| 0xfee8_e880_u32 >> (ranks >> lowest & 31) & 1 == 1);
    let flush = suits.into_iter().max().unwrap_or(0).clamp(2, 4) - 2;
    (flush * 3 + repeats.min(2)) * 2 + usize::from(allows_straight)
}

/// A `PercentileCache` makes the percentiles of one game when they are first asked for.
pub struct PercentileCache {
    deck: CardSet,
    made: Mutex<HashMap<PercentileKey, Arc<Percentiles>>>,
}

type PercentileKey = (Shape, [bool; 2]);

impl PercentileCache {
    pub fn new(game: &Game) -> Self {
        Self { deck: game.deck().cards(game.max_seats()), made: Mutex::default() }
    }

    pub fn get(&self, ranker: &Ranker, shape: Shape) -> Arc<Percentiles> {
        let mut made = self.made.lock();
        let percentiles = made.entry((shape, ranker.kinds()));
        Arc::clone(percentiles.or_insert_with(|| Arc::new(Percentiles::new(ranker, self.deck, shape))))
    }
}
