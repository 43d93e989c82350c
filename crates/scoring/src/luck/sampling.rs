//! The cards that could have come, and seeded samples of them.

use felt_arena_engine::{Card, CardSet, Cards};
use itertools::Itertools;

/// Cards that can come in no more ways than this are counted, and not sampled. That makes small games exact.
const MOST_WAYS_COUNTED: usize = 256;

/// Returns the cards that have not been `seen`. Folded hands are on record, so they are left out. Burnt cards are
/// not, so they stay in.
pub(super) fn stub(seen: impl IntoIterator<Item = Card>) -> Vec<Card> {
    let mut stub = Vec::with_capacity(Card::ALL.len());
    stub.extend((CardSet::FULL - seen.into_iter().collect()).iter());
    stub
}

/// `EquivalentCards` are of one rank and of suits that do not matter, so that one can stand for all.
pub(super) struct EquivalentCards(Cards);

impl EquivalentCards {
    /// Divides the `stub`, which is in order, into groups. `matters` says for each suit whether it does.
    pub fn among(stub: &[Card], matters: [bool; 4]) -> impl Iterator<Item = Self> {
        let matters = move |card: &Card| matters[card.suit() as usize];
        let ranks = stub.chunk_by(|one, other| one.rank() == other.rank());
        let together =
            ranks.map(move |rank| rank.iter().copied().filter(|card| !matters(card)).collect::<Cards>());
        let apart = stub.iter().copied().filter(matters).map(|card| Cards::from_iter([card]));
        together.filter(|cards| !cards.is_empty()).chain(apart).map(Self)
    }

    pub fn cards(&self) -> &[Card] {
        &self.0
    }

    pub fn ways(&self) -> i32 {
        self.0.len() as i32
    }
}

/// Calls `each` with at least `count` runs of `length` cards, every one of them a fair draw from the stub.
///
/// They are cut from whole shuffles, `stride` cards apart, so that each card comes about as often as any
/// other. That leaves far less noise than separate draws would.
pub(super) fn sample(
    stub: &[Card],
    mut key: u64,
    count: usize,
    length: usize,
    stride: usize,
    mut each: impl FnMut(&[Card]),
) {
    let size = stub.len();
    let mut ring = stub.repeat(2);
    for _ in 0..count.div_ceil(size / stride) {
        for last in (1..size).rev() {
            ring.swap(last, below(last + 1, &mut key));
        }
        ring.copy_within(..size, size);
        (0..size / stride).for_each(|run| each(&ring[run * stride..][..length]));
    }
}

/// Calls `each` with runs of `length` cards from the stub, all equally likely: with every run if there are few, and
/// otherwise with about this many `samples`. Returns the number of runs.
pub(super) fn each_run(
    stub: CardSet,
    length: usize,
    samples: usize,
    key: u64,
    mut each: impl FnMut(&[Card]),
) -> usize {
    let stub = stub.iter().collect_vec();
    let ways = (0..length).fold(1, |ways: usize, taken| ways.saturating_mul(stub.len() - taken));
    let mut count = 0;
    let mut counted = |run: &[Card]| {
        count += 1;
        each(run);
    };
    match length {
        0 => counted(&[]),
        1 => stub.chunks(1).for_each(counted),
        _ if ways <= MOST_WAYS_COUNTED => {
            stub.iter().copied().permutations(length).for_each(|run| counted(&run))
        }
        _ => sample(&stub, key, samples, length, 1 + stub.len() / samples.min(32), counted),
    }
    count
}

/// Returns a random number below `limit`.
pub(super) fn below(limit: usize, key: &mut u64) -> usize {
    ((u128::from(split_mix(key)) * limit as u128) >> 64) as usize
}

/// Returns a random card that is not `taken`, and adds it to those. At least one card must be left.
#[inline]
pub(crate) fn draw_card(taken: &mut CardSet, key: &mut u64) -> Card {
    loop {
        let card = Card::ALL[below(Card::ALL.len(), key)];
        if !taken.contains(card) {
            *taken |= CardSet::of(card);
            return card;
        }
    }
}

/// Returns the next number of SplitMix64. It is written out because a library's small generators change between
/// versions.
pub(super) fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
