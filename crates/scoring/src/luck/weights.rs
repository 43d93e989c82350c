//! The trained weights, which say what terms are worth. `scripts/train-weights` writes their files.
//!
//! Stored runs are scored with these very numbers, so other weights need a new version of the luck correction.

use std::sync::OnceLock;

use felt_arena_engine::{Betting, Game};

use super::terms::{EQUITY, FAMILIES, SCALES, Term, VALUES};

/// `Weights` have a number for each scale with each value of a term.
pub type Weights = [[f32; VALUES]; SCALES];

/// A `ModelKind` is a kind of match for which weights are trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelKind {
    HeadsUpHoldem,
    /// Hold'em with three or more seats.
    TableHoldem,
    /// Hold'em against a solver, whose whole range is valued.
    SolverHoldem,
    AnyGame,
    /// A small game against a solver, whose values are exact and need no weights.
    SolverSmallGame,
}

/// A `Model` names one set of weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    pub kind: ModelKind,
    pub is_fixed_limit: bool,
}

/// `TrainedWeights` are the mean weights of a population of bots, and the main ways in which matches differ from them.
///
/// Each of those ways is a *direction*. A match's own weights are the mean plus a multiple of each direction.
pub struct TrainedWeights {
    /// The number of directions in which both players differ alike, as when both call too much.
    pub shared: usize,
    /// The number of directions in which they differ from each other, which change sign when they change seats.
    pub opposed: usize,
    /// Each family has its mean, its shared directions and its opposed ones, or nothing if it never occurs.
    pub families: [Vec<Weights>; FAMILIES],
}

macro_rules! files {
    ($name:literal) => {
        [
            include_bytes!(concat!("../../weights/", $name, ".weights")),
            include_bytes!(concat!("../../weights/", $name, "-limit.weights")),
        ]
    };
}

static FILES: [[&[u8]; 2]; 4] =
    [files!("heads-up-holdem"), files!("table-holdem"), files!("solver-holdem"), files!("any-game")];
static READ: [[OnceLock<TrainedWeights>; 2]; 5] = [const { [const { OnceLock::new() }; 2] }; _];

impl Model {
    pub fn of(game: &Game, seats: usize, has_solver: bool) -> Self {
        let kind = match (is_holdem(game), has_solver) {
            (true, true) => ModelKind::SolverHoldem,
            (false, true) => ModelKind::SolverSmallGame,
            (true, false) if seats == 2 => ModelKind::HeadsUpHoldem,
            (true, false) => ModelKind::TableHoldem,
            (false, false) => ModelKind::AnyGame,
        };
        Self { kind, is_fixed_limit: matches!(game.betting(), Betting::FixedLimit { .. }) }
    }

    pub fn weights(self) -> &'static TrainedWeights {
        let betting = usize::from(self.is_fixed_limit);
        READ[self.kind as usize][betting].get_or_init(|| match FILES.get(self.kind as usize) {
            Some(files) => {
                TrainedWeights::read(files[betting]).expect("the tests read every file of weights")
            }
            None => TrainedWeights::for_equities_alone(),
        })
    }
}

/// A game is of hold'em's family only with the full deck and every step of hold'em.
pub fn is_holdem(game: &Game) -> bool {
    game.family().name == "holdem"
}

impl TrainedWeights {
    fn for_equities_alone() -> Self {
        let mut weights = [[0.0; VALUES]; SCALES];
        weights[0][EQUITY] = 1.0;
        Self { shared: 0, opposed: 0, families: std::array::from_fn(|_| vec![weights]) }
    }

    /// Reads a Zstandard frame with a byte for each number of directions, a byte for each family that says whether it
    /// occurs, and then the weights as little-endian floats.
    fn read(file: &[u8]) -> Option<Self> {
        let bytes = zstd::decode_all(file).ok()?;
        let (&[shared, opposed], rest) = bytes.split_first_chunk()?;
        let (occurs, rest) = rest.split_first_chunk::<FAMILIES>()?;
        let mut numbers = rest.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        let families = occurs.map(|occurs| {
            let mut family = vec![[[0.0; VALUES]; SCALES]; usize::from(occurs * (1 + shared + opposed))];
            family
                .as_flattened_mut()
                .as_flattened_mut()
                .iter_mut()
                .zip(&mut numbers)
                .for_each(|(weight, number)| *weight = number);
            family
        });
        Some(Self { shared: shared.into(), opposed: opposed.into(), families })
    }

    /// Returns the file that holds these weights.
    #[cfg(feature = "training")]
    pub fn to_file(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = vec![self.shared as u8, self.opposed as u8];
        bytes.extend(self.families.iter().map(|family| u8::from(!family.is_empty())));
        // The last byte of a float is far below what training can tell, and would not compress.
        let rounded = |weight: &f32| ((weight.to_bits() + 0x80) & !0xff).to_le_bytes();
        bytes.extend(self.families.iter().flatten().flatten().flatten().flat_map(rounded));
        zstd::encode_all(&bytes[..], 19)
    }
}

/// Returns a term's worth in chips.
#[inline]
pub fn value(term: &Term, weights: &Weights) -> f64 {
    let mut lanes = [0.0; 8];
    let sums = scaled_sums(&term.scales, weights);
    for (sums, values) in sums.as_chunks::<8>().0.iter().zip(term.values.as_chunks::<8>().0) {
        (0..8).for_each(|at| lanes[at] += sums[at] * values[at]);
    }
    lanes.iter().sum::<f32>().into()
}

/// Adds up the rows of weights, each times its scale. If this is inlined, the compiler uses only half of each vector.
#[inline(never)]
fn scaled_sums(scales: &[f32; SCALES], weights: &Weights) -> [f32; VALUES] {
    let mut sums = [0.0; VALUES];
    for (&scale, row) in scales.iter().zip(weights) {
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += scale * weight);
    }
    sums
}
