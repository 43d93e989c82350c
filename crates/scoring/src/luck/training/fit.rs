//! Fits the mean weights by least squares, and finds the directions as the principal components of how each match
//! departs from them.

use itertools::Itertools;
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use rayon::prelude::*;

use super::{TrainingMatch, variance};
use crate::luck::{
    terms::{EQUITY, FAMILIES, HandTerms, SCALES, VALUES},
    weights::{TrainedWeights, Weights, value},
};

const WEIGHTS: usize = SCALES * VALUES;
/// Many features nearly repeat each other, so each weight's sum of squares is raised by this share.
const RIDGE: f64 = 1e-3;
/// The families are fitted in turn with the others held still, this many times.
const PASSES: usize = 3;

/// A `FamilyFit` is the fit of one family's weights.
struct FamilyFit {
    /// The weights that ever multiply anything.
    used: Vec<usize>,
    /// The mean products of what they multiply, for a hand.
    products: Cholesky<f64, Dyn>,
    /// The typical pot, by which the importance of rows has shrunk those products.
    pot: f64,
}

/// Returns weights for these matches, with this many shared and opposed directions.
pub fn train(matches: &[TrainingMatch], shared: usize, opposed: usize) -> TrainedWeights {
    let families: Vec<_> = (0..FAMILIES).map(|family| FamilyFit::new(matches, family)).collect();
    let mut means = vec![[[0.0; VALUES]; SCALES]; FAMILIES];
    let gradients_at =
        |means: &[Weights]| -> Vec<_> { matches.par_iter().map(|own| own.gradients(means)).collect() };
    for _ in 0..PASSES {
        let gradients = gradients_at(&means);
        for (index, family) in families.iter().enumerate() {
            let Some(family) = family else { continue };
            let mean: DVector<f64> = gradients.iter().map(|own| family.pick(&own[index][0])).sum();
            family.add_to(&mut means[index], &family.products.solve(&(mean / matches.len() as f64)));
        }
    }

    let gradients = gradients_at(&means);
    let mut trained = std::array::from_fn(|index| families[index].iter().map(|_| means[index]).collect_vec());
    for (kind, count) in [shared, opposed].into_iter().enumerate() {
        let used =
            || families.iter().enumerate().filter_map(|(index, family)| Some((index, family.as_ref()?)));
        // In these coordinates, a step's squared length is the variance that it takes out.
        let departures = gradients.iter().map(|own| {
            let parts = used().map(|(index, family)| family.whiten(&own[index][kind]));
            DVector::from_vec(parts.flat_map(|part| part.as_slice().to_vec()).collect())
        });
        for direction in principal_components(DMatrix::from_columns(&departures.collect_vec()), count) {
            let mut start = 0;
            for (index, family) in used() {
                let part = direction.rows(start, family.used.len()) / family.pot.sqrt();
                let step =
                    family.products.l().tr_solve_lower_triangular(&part).expect("the ridge keeps it regular");
                family.add_to(trained[index].push_mut([[0.0; VALUES]; SCALES]), &step);
                start += family.used.len();
            }
        }
    }
    TrainedWeights { shared, opposed, families: trained }
}

/// Returns the main directions of the columns, each as long as the columns' standard deviation along it.
fn principal_components(mut columns: DMatrix<f64>, count: usize) -> Vec<DVector<f64>> {
    // A few matches with hardly any variance would otherwise decide the directions alone.
    let lengths = columns.column_iter().map(|column| column.norm()).sorted_by(f64::total_cmp).collect_vec();
    let longest = 1.5 * lengths[lengths.len() / 2];
    for mut column in columns.column_iter_mut() {
        column *= (longest / column.norm()).min(1.0);
    }
    let eigen = (columns.transpose() * &columns).symmetric_eigen();
    let order =
        (0..columns.ncols()).sorted_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let scale = (columns.ncols() as f64).sqrt();
    order.take(count).map(|index| &columns * eigen.eigenvectors.column(index) / scale).collect()
}

impl FamilyFit {
    /// Returns `None` if no match has an event of the family.
    fn new(matches: &[TrainingMatch], family: usize) -> Option<Self> {
        let sums = matches.par_iter().map(|own| own.products(family));
        let (products, pots) = sums.reduce_with(|one, other| (one.0 + other.0, one.1 + other.1))?;
        let used = (0..WEIGHTS).filter(|&at| products[(at, at)] > 0.0).collect_vec();
        if used.is_empty() {
            return None;
        }
        let pot = pots / products.trace();
        let mut products = products.select_rows(&used).select_columns(&used) / matches.len() as f64;
        let typical = products.diagonal().mean();
        products
            .set_diagonal(&products.diagonal().map(|squares| squares + RIDGE * (squares + 0.01 * typical)));
        Some(Self { used, products: products.cholesky()?, pot })
    }

    fn pick(&self, all: &[f64]) -> DVector<f64> {
        DVector::from_iterator(self.used.len(), self.used.iter().map(|&at| all[at]))
    }

    fn whiten(&self, gradient: &[f64]) -> DVector<f64> {
        let lower = self.products.l_dirty();
        lower.solve_lower_triangular(&self.pick(gradient)).expect("the ridge keeps it regular")
            * self.pot.sqrt()
    }

    fn add_to(&self, weights: &mut Weights, step: &DVector<f64>) {
        self.used.iter().zip(step).for_each(|(&at, step)| weights.as_flattened_mut()[at] += *step as f32);
    }
}

impl TrainingMatch {
    /// Returns each hand with each seat that gives it rows. With two seats, one would only mirror the other.
    fn seats(&self) -> impl Iterator<Item = (&HandTerms, usize)> {
        self.deals.iter().flatten().flat_map(move |hand| {
            let has_rows = move |&seat: &usize| self.players > 2 || hand.seats[seat].player == 0;
            (0..hand.seats.len()).filter(has_rows).map(move |seat| (hand, seat))
        })
    }

    /// Returns what makes every match count the same, however wild it is. A big blind is 100 chips in training.
    fn importance(&self) -> f64 {
        let results = self.seats().map(|(hand, seat)| hand.seats[seat].before_weights()).collect_vec();
        1.0 / (variance(&results) + 500.0 * 500.0)
    }

    /// Returns the mean products of a family's rows, and the sum of their squares without the importance of the pot.
    fn products(&self, family: usize) -> (DMatrix<f64>, f64) {
        let seats = self.seats().collect_vec();
        let mut rows = Vec::new();
        let mut squares = 0.0;
        for &(hand, seat) in seats.iter().filter(|(hand, _)| hand.pots[family] > 0.0) {
            let [row, _] = rows_of(hand, seat, family);
            squares += row.iter().map(|&chips| f64::from(chips * chips)).sum::<f64>();
            rows.extend(row.map(|chips| chips / hand.pots[family].sqrt()));
        }
        let rows = DMatrix::from_vec(WEIGHTS, rows.len() / WEIGHTS, rows);
        let scale = self.importance() / seats.len() as f64;
        ((&rows * rows.transpose()).cast() * scale, squares * scale)
    }

    /// Returns the mean product of each family's rows with what the `means` leave unexplained. The second of each two is
    /// for the opposed directions.
    fn gradients(&self, means: &[Weights]) -> Vec<[Vec<f64>; 2]> {
        let errors =
            self.seats().map(|(hand, seat)| hand.seats[seat].before_weights() - luck_of(hand, seat, means));
        let errors = errors.collect_vec();
        let by_player =
            self.seats().map(|(hand, seat)| hand.seats[seat].player).zip(&errors).into_group_map();
        let mean_of =
            |player| by_player[&player].iter().copied().sum::<f64>() / by_player[&player].len() as f64;
        let player_means = (0..by_player.len()).map(mean_of).collect_vec();
        let scale = self.importance() / errors.len() as f64;

        let mut gradients = vec![[vec![0.0; WEIGHTS], vec![0.0; WEIGHTS]]; FAMILIES];
        for ((hand, seat), error) in self.seats().zip(errors) {
            for family in (0..FAMILIES).filter(|&family| hand.pots[family] > 0.0) {
                let times =
                    scale * (error - player_means[hand.seats[seat].player]) / f64::from(hand.pots[family]);
                let kinds = if self.players == 2 { 2 } else { 1 };
                for (sums, row) in gradients[family].iter_mut().zip(rows_of(hand, seat, family)).take(kinds) {
                    sums.iter_mut().zip(row).for_each(|(sum, chips)| *sum += times * f64::from(chips));
                }
            }
        }
        gradients
    }
}

/// Returns 1 if a term is a seat's gain, -1 if it is its loss, and otherwise 0.
fn sign_for(seats: [usize; 2], seat: usize) -> f32 {
    f32::from(seats[0] == seat) - f32::from(seats[1] == seat)
}

fn luck_of(hand: &HandTerms, seat: usize, means: &[Weights]) -> f64 {
    let terms = hand.terms.iter().filter(|term| term.seats.contains(&seat));
    let terms = terms.map(|term| f64::from(sign_for(term.seats, seat)) * value(term, &means[term.family]));
    let equities = hand.equities.iter().filter(|equity| equity.seat == seat);
    terms.chain(equities.map(|equity| equity.chips * f64::from(means[equity.family][0][EQUITY]))).sum()
}

/// Returns what each of a family's weights multiplies for one seat: as it is, and with the sign of the players' sides.
fn rows_of(hand: &HandTerms, seat: usize, family: usize) -> [[f32; WEIGHTS]; 2] {
    let mut rows = [[0.0; WEIGHTS]; 2];
    for term in hand.terms.iter().filter(|term| term.family == family && term.seats.contains(&seat)) {
        for (row, side) in rows.iter_mut().zip([1.0, hand.side_of(term)]) {
            for (sums, scale) in row.chunks_mut(VALUES).zip(term.scales) {
                let times = side * sign_for(term.seats, seat) * scale;
                sums.iter_mut().zip(term.values).for_each(|(sum, value)| *sum += times * value);
            }
        }
    }
    let equities = hand.equities.iter().filter(|equity| equity.family == family && equity.seat == seat);
    rows[0][EQUITY] += equities.map(|equity| equity.chips as f32).sum::<f32>();
    rows
}
