use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// The source of a simulation's choices: a seed's bytes, or a fuzzer's. Once they are spent every roll is 0, the
/// plainest choice.
#[derive(Clone, Default)]
pub struct Dice(std::vec::IntoIter<u8>);

impl Dice {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Vec::from(bytes).into_iter())
    }

    pub fn seeded(seed: u64) -> Self {
        Self::of(&ChaCha8Rng::seed_from_u64(seed).random::<[u8; 512]>())
    }

    pub fn roll(&mut self, sides: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % sides
    }

    pub fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.roll(among.len())].clone()
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        let length = self.roll(64);
        self.0.by_ref().take(length).collect()
    }

    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    /// Returns a number that is close to `usual`, or to an end of the range.
    pub fn near(&mut self, usual: i64) -> i64 {
        self.pick(&[usual, usual, 0, i64::MAX]).wrapping_add(self.pick(&[0, 0, 0, 0, 1, -1, 2, -2, 100]))
    }
}
