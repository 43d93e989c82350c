//! The random numbers of a turn.

use std::{cell::Cell, convert::Infallible};

use rand::rand_core::{TryRng, utils};

/// An `Rng` gives the random numbers of one turn. It comes from [`Turn::rng`](crate::Turn::rng).
///
/// It is SplitMix64, started at the turn's seed, and gives the same numbers in every SDK, in every version
/// and on every platform. It also works with the `rand` crate, whose own methods make no such promise.
#[derive(Clone, Copy, Debug)]
pub struct Rng<'turn>(pub(crate) &'turn Cell<u64>);

impl Rng<'_> {
    /// Returns a number from 0 up to, but not including, 1.
    #[inline]
    pub fn random(self) -> f64 {
        fraction(self.next())
    }

    /// Returns a whole number from 0 up to, but not including, `bound`, of the same type.
    ///
    /// # Panics
    /// Unless `bound` is from 1 to `u64::MAX`.
    #[inline]
    #[track_caller]
    pub fn below<N: TryInto<u64> + TryFrom<u64>>(self, bound: N) -> N {
        let bound =
            bound.try_into().ok().filter(|&bound| bound > 0).expect("`below` needs a bound of 1 or more");
        let drawn = (u128::from(self.next()) * u128::from(bound)) >> 64;
        N::try_from(drawn as u64).ok().expect("a number below the bound fits the bound's type")
    }

    #[inline]
    fn next(self) -> u64 {
        let state = self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15);
        self.0.set(state);
        scramble(state)
    }
}

/// Returns the word that SplitMix64 makes of a state. Each bit of it depends on every bit of the state.
#[inline]
pub(crate) fn scramble(state: u64) -> u64 {
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// Returns the high bits of a word as a number from 0 up to, but not including, 1.
#[inline]
pub(crate) fn fraction(word: u64) -> f64 {
    (word >> 11) as f64 / (1u64 << 53) as f64
}

impl TryRng for Rng<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.next() >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.next())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_splitmix64() {
        let state = Cell::new(1_234_567);
        let words = [(); 3].map(|()| rand::Rng::next_u64(&mut Rng(&state)));
        assert_eq!(words, [6457827717110365317, 3203168211198807973, 9817491932198370423]);
    }

    #[test]
    fn each_number_takes_the_high_bits_of_one_word() {
        let state = Cell::new(1_234_567);
        let rng = Rng(&state);
        assert_eq!(rng.random(), (6457827717110365317u64 >> 11) as f64 * 2f64.powi(-53));
        assert_eq!(rng.below(1000usize), 173);
        assert_eq!(rng.below(1000i64), 532);
    }

    #[test]
    #[should_panic = "a bound of 1 or more"]
    fn nothing_is_below_zero() {
        Rng(&Cell::new(1)).below(0);
    }
}
