//! Notices when a file repeats a heading.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    ops::Range,
};

/// The most headings that are remembered one by one.
const MAX_OTHERS: usize = 500_000;

/// `Headings` remembers the headings of one file. Those that count upward, as most do, take no memory.
#[derive(Debug, Default)]
pub struct Headings {
    /// The headings that have counted upward from the first number.
    consecutive: Range<u64>,
    /// The hashes of all other headings, since a heading may be long.
    others: HashSet<u64>,
    hasher: RandomState,
}

impl Headings {
    /// Adds a heading, and returns whether it is new.
    pub fn insert(&mut self, heading: &str) -> bool {
        let hash = self.hasher.hash_one(heading);
        if self.others.contains(&hash) {
            return false;
        }
        // `01` is a different key from `1`.
        match heading.parse::<u32>().ok().filter(|_| !heading.starts_with(['0', '+'])).map(u64::from) {
            Some(number) if self.consecutive.contains(&number) => return false,
            Some(number) if self.consecutive.is_empty() => self.consecutive = number..number + 1,
            Some(number) if number == self.consecutive.end => self.consecutive.end += 1,
            _ if self.others.len() < MAX_OTHERS => _ = self.others.insert(hash),
            _ => {}
        }
        true
    }
}
