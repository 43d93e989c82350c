//! Gives every combination of ranks a slot of its own in a small table.
//!
//! Each rank has a random key, and a hand's hash is the sum of its cards' keys, so adding a card is one
//! addition. The top bits of the hash pick a bucket; the bucket's shift, xored with the low bits, is the slot.

use std::cmp::Reverse;

use crate::score::Counts;

/// For each hash: the number of cards, the bits of a bucket's index, and the bits of a slot's index.
const SIZES: [(u8, u32, u32); 3] = [(5, 11, 13), (6, 12, 15), (7, 13, 16)];

pub struct PerfectHash {
    pub hands: Vec<Counts>,
    pub shifts: Vec<u16>,
    slots: Vec<usize>,
    slot_bits: u32,
}

impl PerfectHash {
    fn build(keys: &[u64; 13], (cards, bucket_bits, slot_bits): (u8, u32, u32)) -> Option<Self> {
        let mut hands = Vec::new();
        combinations(&mut [0; 13], 0, cards, &mut hands);

        let mut buckets = vec![Vec::<(usize, usize)>::new(); 1 << bucket_bits];
        for (hand, counts) in hands.iter().enumerate() {
            let hash = (0..13)
                .fold(0u64, |sum, rank| sum.wrapping_add(keys[rank].wrapping_mul(counts[rank].into())));
            let bucket = &mut buckets[(hash >> (64 - bucket_bits)) as usize];
            let low = hash as usize % (1 << slot_bits);
            if bucket.iter().any(|&(_, other)| other == low) {
                return None;
            }
            bucket.push((hand, low));
        }

        let mut fullest_first: Vec<usize> = (0..buckets.len()).collect();
        fullest_first.sort_by_key(|&bucket| Reverse(buckets[bucket].len()));
        let mut taken = vec![false; 1 << slot_bits];
        let mut shifts = vec![0; buckets.len()];
        let mut slots = vec![0; hands.len()];
        for bucket in fullest_first {
            let members = &buckets[bucket];
            let shift = (0..taken.len()).find(|shift| members.iter().all(|(_, low)| !taken[low ^ shift]))?;
            shifts[bucket] = shift as u16;
            for &(hand, low) in members {
                slots[hand] = low ^ shift;
                taken[low ^ shift] = true;
            }
        }
        Some(Self { hands, shifts, slots, slot_bits })
    }

    /// Returns each hand's strength, at its slot.
    pub fn table(&self, strength: impl Fn(&Counts) -> u16) -> Vec<u16> {
        let mut table = vec![0; 1 << self.slot_bits];
        for (hand, &slot) in self.hands.iter().zip(&self.slots) {
            table[slot] = strength(hand);
        }
        table
    }
}

fn combinations(counts: &mut Counts, rank: usize, cards: u8, found: &mut Vec<Counts>) {
    if cards == 0 {
        found.push(*counts);
    } else if rank < 13 {
        for count in (0..=cards.min(4)).rev() {
            counts[rank] = count;
            combinations(counts, rank + 1, cards - count, found);
        }
    }
}

/// Returns the ranks' keys, and the hashes for five, six and seven cards.
pub fn search() -> ([u64; 13], Vec<PerfectHash>) {
    let found = (0u64..).find_map(|attempt| {
        let mut state = attempt;
        let keys = [(); 13].map(|()| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            // Sixteen bits at each end. Between them the evaluator counts suits and cards.
            (state >> 32).rotate_right(16)
        });
        let hashes = SIZES.iter().map(|&size| PerfectHash::build(&keys, size)).collect::<Option<_>>()?;
        Some((keys, hashes))
    });
    found.expect("the search goes on until it succeeds")
}
