use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    ops::Range,
};

/// The most headings remembered one by one.
const MAX_OTHERS: usize = 500_000;

/// The headings seen in one file. Those that count upward, as most do, take no memory.
#[derive(Debug, Default)]
pub struct Headings {
    run: Range<u64>,
    /// Hashes, since a heading may be long.
    others: HashSet<u64>,
    hasher: RandomState,
}

impl Headings {
    /// Whether the heading is new.
    pub fn insert(&mut self, heading: &str) -> bool {
        let hash = self.hasher.hash_one(heading);
        if self.others.contains(&hash) {
            return false;
        }
        // `01` is another key than `1`.
        match heading.parse::<u32>().ok().filter(|_| !heading.starts_with(['0', '+'])).map(u64::from) {
            Some(number) if self.run.contains(&number) => return false,
            Some(number) if self.run.is_empty() => self.run = number..number + 1,
            Some(number) if number == self.run.end => self.run.end += 1,
            _ if self.others.len() < MAX_OTHERS => _ = self.others.insert(hash),
            _ => {}
        }
        true
    }
}
