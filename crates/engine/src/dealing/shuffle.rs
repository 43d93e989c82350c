//! A Fisher-Yates shuffle on ChaCha20's raw words. It is written here because a library's shuffle may change
//! between versions.

use rand::{Rng, SeedableRng, rngs::ChaCha20Rng};

pub(super) type Key = [u8; 32];

/// Shuffle number `nth` of a stream starts at block `nth` times this, far past what the one before can use.
const BLOCKS_PER_SHUFFLE: u64 = 1 << 16;

pub(super) fn shuffle<T>(items: &mut [T], key: &Key, stream: u64, nth: u64) {
    shuffle_first(items.len(), items, key, stream, nth);
}

/// Gives the first `count` places what a whole shuffle would.
#[inline]
pub(super) fn shuffle_first<T>(count: usize, items: &mut [T], key: &Key, stream: u64, nth: u64) {
    let mut words = ChaCha20Rng::from_seed(*key);
    words.set_stream(stream);
    if nth > 0 {
        words.set_block_pos(nth * BLOCKS_PER_SHUFFLE);
    }
    for place in 0..count.min(items.len().saturating_sub(1)) {
        let pick = below((items.len() - place) as u32, &mut words);
        items.swap(place, place + pick as usize);
    }
}

/// Returns a number below `bound`. It is exactly uniform, because the few words that would favour some results are
/// skipped.
pub(crate) fn below(bound: u32, words: &mut ChaCha20Rng) -> u32 {
    loop {
        let product = u64::from(words.next_u32()) * u64::from(bound);
        let low = product as u32;
        if low >= bound || low >= bound.wrapping_neg() % bound {
            return (product >> 32) as u32;
        }
    }
}
