//! What the cards say about two players' prospects against each other.
//!
//! Chips move when one hand is ahead, when the loser is good enough to pay, when both are strong, and when a
//! strong hand drives out a weak one. Bots differ in what they call strong, so each effect comes at several
//! grades of strength, and the fit picks the blend.

use std::array;

/// The number of measures of how strong a hand is.
pub const GRADES: usize = 6;
/// Each grade gives three features: both hands strong, the loser strong, and either strong.
pub const WIDTH: usize = 3 * GRADES;

/// `Grades` say in several ways, each from 0 to 1, how good a hand looks to its holder.
pub type Grades = [f32; GRADES];

/// `Features` describe two hands against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Features {
    /// These change sign when the two swap cards. The first is the edge itself.
    pub odd: [f32; WIDTH],
    /// These stay the same, so they are worth chips only where the players differ: in position, in who bet
    /// last, or in style.
    pub even: [f32; WIDTH],
}

impl Features {
    /// The `edge` is the first player's chance of the better hand at showdown, less the second's. Every feature
    /// is linear in it, so that a sampled edge gives unbiased features.
    #[inline]
    pub fn new(first: Grades, second: Grades, edge: f32) -> Self {
        let wins = 0.5 + edge / 2.0;
        let loses = 0.5 - edge / 2.0;
        let mut features = Self::default();
        for (grade, (first, second)) in first.into_iter().zip(second).enumerate() {
            features.odd[grade] = edge * first * second;
            features.odd[GRADES + grade] = wins * second - loses * first;
            features.odd[2 * GRADES + grade] = (first - second) / 2.0;
            features.even[grade] = first * second;
            features.even[GRADES + grade] = wins * second + loses * first;
            features.even[2 * GRADES + grade] = (first + second) / 2.0;
        }
        // The highest power of both at once is too rare to learn from.
        features.odd.copy_within(..3, 1);
        features.odd[0] = edge;
        features
    }

    /// Returns the features of the same two hands, with the other one first.
    pub fn swapped(&self) -> Self {
        Self { odd: self.odd.map(|feature| -feature), even: self.even }
    }

    /// Returns these features less the mean of all those that could have been, each in so many ways.
    pub fn less_mean(self, possible: impl IntoIterator<Item = (Self, f32)>) -> Self {
        let mut sum = Self::default();
        let mut count = 0.0;
        for (features, ways) in possible {
            sum = sum.plus(&features, ways);
            count += ways;
        }
        self.plus(&sum, -1.0 / count)
    }

    #[inline]
    pub fn plus(&self, other: &Self, times: f32) -> Self {
        Self {
            odd: array::from_fn(|at| self.odd[at] + times * other.odd[at]),
            even: array::from_fn(|at| self.even[at] + times * other.even[at]),
        }
    }
}

/// Returns four powers of the share of hands that a hand beats, which pick out about the top half, quarter, tenth and
/// thirtieth of hands.
#[inline]
pub fn powers(strength: f32) -> [f32; 4] {
    // High powers of less would be subnormal numbers, which are slow.
    let strength = strength.max(0.2);
    let square = strength * strength;
    let eighth = (square * square) * (square * square);
    [strength, square * strength, eighth, eighth * eighth * eighth]
}
