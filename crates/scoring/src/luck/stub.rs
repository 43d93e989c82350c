//! The cards that could have come, and seeded samples of them.

use felt_arena_engine::{Card, CardSet, Cards};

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
            let place = (u128::from(split_mix(&mut key)) * (last as u128 + 1)) >> 64;
            ring.swap(last, place as usize);
        }
        ring.copy_within(..size, size);
        (0..size / stride).for_each(|run| each(&ring[run * stride..][..length]));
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
