//! Turns terms into chips, with the trained weights as a match's earlier deals have adapted them.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{
    terms::{EQUITY, FAMILIES, HandTerms},
    weights::{TrainedWeights, Weights, value},
};
use crate::{
    Winnings,
    least_squares::{self, dot, row_start},
};

/// How far a match is expected to be from the mean weights of a family, as a share of them.
const FAMILY_SPREAD: f64 = 0.12;
/// The directions were found in noisy matches, and so are too long. The variance of a direction's multiple is therefore
/// taken to be 1 divided by this.
const DIRECTION_RIDGE: f64 = 5.0;
/// An error counts for at most this many standard deviations, so that no one hand moves the weights far.
const LARGEST_ERROR: f64 = 3.0;
/// Payoffs have heavy tails, so a few rows understate the noise. At this many, it is taken to be double.
const FEW_ROWS: f64 = 100.0;
/// Trust starts as if this many deals had borne the weights out.
const PRIOR_TRUSTED_DEALS: f64 = 4.0;
/// The weights are first fitted after this many deals, and again whenever the match has grown by an eighth.
const FIRST_REFIT: u64 = 16;
/// Past each of these numbers of deals, the weights learn from only one deal in so many.
const THINNING: [(u64, u64); 2] = [(16_000, 16), (2000, 4)];

/// A `Learner` corrects the deals of one match that have the same model, in order.
///
/// Its *parameters* are a multiple of each family's mean, and a multiple of each direction. They start at 0, and are
/// fitted by a ridge regression in which each family of each deal is a row.
pub struct Learner {
    trained: &'static TrainedWeights,
    /// Only a match between two bots has opposed directions.
    is_between_two: bool,
    parameters: Vec<f64>,
    /// The weights of each family where player 0 is a term's first seat, and where it is not.
    weights: Vec<[Weights; 2]>,
    rows: [Rows; FAMILIES],
    results: BTreeMap<usize, Results>,
    trust: Trust,
    deals: u64,
    next_refit: u64,
}

/// `Rows` are the sums of one family's rows, whose noise is unlike that of any other.
#[derive(Default)]
struct Rows {
    products: Vec<f64>,
    moments: Vec<f64>,
    squared_errors: f64,
    count: f64,
}

/// `Results` are the number of one player's deals that were learned from, and their sums.
#[derive(Default)]
struct Results {
    count: f64,
    chips: f64,
    corrected: f64,
}

/// A `Trust` follows whether the terms have been helping, on deals that the weights had not seen.
#[derive(Default)]
struct Trust {
    /// The sum of the luck that was found, times the result's distance from its mean.
    agreement: f64,
    squared_luck: f64,
    squared_distances: f64,
    count: f64,
}

impl Trust {
    fn add(&mut self, luck: f64, distance: f64) {
        self.agreement += luck * distance;
        self.squared_luck += luck * luck;
        self.squared_distances += distance * distance;
        self.count += 1.0;
    }

    /// Returns the share of the luck that is taken out. It is 1 unless that would add more variance than it removes, as
    /// between bots whose results do not depend on their cards.
    fn share(&self) -> f64 {
        if self.squared_luck <= 0.0 {
            return 1.0;
        }
        let prior = PRIOR_TRUSTED_DEALS * self.squared_distances / self.count;
        ((2.0 * self.agreement + prior) / (self.squared_luck + prior)).clamp(0.0, 1.0)
    }
}

impl Learner {
    pub fn new(trained: &'static TrainedWeights, players: usize) -> Self {
        let mut learner = Self {
            trained,
            is_between_two: players == 2,
            parameters: vec![0.0; FAMILIES + trained.shared + trained.opposed],
            weights: vec![[[[0.0; _]; _]; 2]; FAMILIES],
            rows: Default::default(),
            results: BTreeMap::new(),
            trust: Trust::default(),
            deals: 0,
            next_refit: FIRST_REFIT,
        };
        learner.apply_parameters();
        learner
    }

    /// Returns the winnings of each seat of each hand of the next deal.
    pub fn correct(&mut self, deal: &[HandTerms]) -> Vec<Winnings> {
        let seats = || deal.iter().flat_map(|hand| &hand.seats);
        let mut luck = vec![0.0; seats().count()];
        for (hand, luck) in deal.iter().zip(luck.chunks_mut(deal[0].seats.len())) {
            for term in &hand.terms {
                let chips = value(term, &self.weights[term.family][usize::from(hand.side_of(term) < 0.0)]);
                luck[term.seats[0]] += chips;
                luck[term.seats[1]] -= chips;
            }
            for equity in &hand.equities {
                luck[equity.seat] += f64::from(self.weights[equity.family][0][0][EQUITY]) * equity.chips;
            }
        }
        let trust = self.trust.share();
        let winnings = seats().zip(&luck).map(|(seat, luck)| {
            let corrected = seat.before_weights() - trust * luck;
            Winnings {
                raw: seat.chips,
                all_in: seat.chips as f64 - seat.all_in,
                corrected,
                squares: corrected * corrected,
            }
        });
        let winnings = winnings.collect();
        self.learn(deal, &luck);
        winnings
    }

    fn learn(&mut self, deal: &[HandTerms], luck: &[f64]) {
        self.deals += 1;
        let thinning = THINNING.iter().find(|(from, _)| self.deals > *from).map_or(1, |&(_, one_in)| one_in);
        if self.deals.is_multiple_of(thinning) {
            // With two players, the second's rows would only mirror the first's.
            let players = deal[0].seats.iter().map(|seat| seat.player).sorted();
            let players = players.take(if self.is_between_two { 1 } else { usize::MAX }).collect_vec();
            let rows = self.rows_of(deal, &players);
            for (&player, rows) in players.iter().zip(rows.chunks(FAMILIES * self.parameters.len())) {
                self.add_rows(deal, luck, player, rows);
            }
        }
        if self.deals == self.next_refit {
            self.next_refit += self.next_refit / 8;
            self.refit();
        }
    }

    /// Returns what each parameter multiplies, for each of these players and each family.
    fn rows_of(&self, deal: &[HandTerms], players: &[usize]) -> Vec<f64> {
        let width = self.parameters.len();
        let mut rows = vec![0.0; players.len() * FAMILIES * width];
        let mut add = |player: usize, family: usize, parameter: usize, chips: f64| {
            if let Some(index) = players.iter().position(|&other| other == player) {
                rows[(index * FAMILIES + family) * width + parameter] += chips;
            }
        };
        for hand in deal {
            for term in &hand.terms {
                let side = if self.is_between_two { hand.side_of(term) } else { 0.0 };
                for (parameter, times, weights) in self.parts_of(term.family, side) {
                    let chips = times * value(term, weights);
                    add(hand.seats[term.seats[0]].player, term.family, parameter, chips);
                    add(hand.seats[term.seats[1]].player, term.family, parameter, -chips);
                }
            }
            for equity in &hand.equities {
                for (parameter, times, weights) in self.parts_of(equity.family, 0.0) {
                    let chips = times * f64::from(weights[0][EQUITY]) * equity.chips;
                    add(hand.seats[equity.seat].player, equity.family, parameter, chips);
                }
            }
        }
        rows
    }

    /// Returns each parameter that bears on a family, with the factor and the weights that it multiplies. With a `side`
    /// of 0, the opposed directions are left out.
    fn parts_of(
        &self,
        family: usize,
        side: f32,
    ) -> impl Iterator<Item = (usize, f64, &'static Weights)> + use<> {
        let shared = self.trained.shared;
        let parts =
            self.trained.families[family].iter().enumerate().map(move |(index, weights)| match index {
                0 => (family, FAMILY_SPREAD, weights),
                _ if index <= shared => (FAMILIES + index - 1, 1.0, weights),
                _ => (FAMILIES + index - 1, f64::from(side), weights),
            });
        parts.filter(|&(_, times, _)| times != 0.0)
    }

    fn add_rows(&mut self, deal: &[HandTerms], luck: &[f64], player: usize, rows: &[f64]) {
        let seats =
            deal.iter().flat_map(|hand| &hand.seats).zip(luck).filter(|(seat, _)| seat.player == player);
        let (chips, luck) =
            seats.fold((0.0, 0.0), |sums, (seat, luck)| (sums.0 + seat.before_weights(), sums.1 + luck));
        let results = self.results.entry(player).or_default();
        results.corrected += chips - self.trust.share() * luck;
        if results.count > 0.0 {
            self.trust.add(luck, chips - results.chips / results.count);
        }
        results.chips += chips;
        results.count += 1.0;
        let error = chips - luck - results.corrected / results.count;

        let width = self.parameters.len();
        for (family, (sums, row)) in self.rows.iter_mut().zip(rows.chunks(width)).enumerate() {
            if row.iter().all(|&chips| chips == 0.0) {
                continue;
            }
            // Large pots are much noisier than small ones, and would otherwise decide the weights alone.
            let importance =
                1.0 / f64::from(deal.iter().map(|hand| hand.pots[family]).fold(1.0, f32::max)).sqrt();
            let noise = (sums.squared_errors + importance * error * error) / (sums.count + 1.0);
            let limit = LARGEST_ERROR * (noise / importance).sqrt();
            let target = error.clamp(-limit, limit) + dot(row, &self.parameters);
            sums.products.resize(row_start(width), 0.0);
            sums.moments.resize(width, 0.0);
            for (at, &chips) in row.iter().enumerate().filter(|&(_, &chips)| chips != 0.0) {
                let products = &mut sums.products[row_start(at)..row_start(at + 1)];
                products.iter_mut().zip(row).for_each(|(sum, other)| *sum += importance * chips * other);
                sums.moments[at] += importance * chips * target;
            }
            sums.squared_errors += importance * error * error;
            sums.count += 1.0;
        }
    }

    fn refit(&mut self) {
        let width = self.parameters.len();
        let mut products = vec![0.0; row_start(width)];
        let mut moments = vec![0.0; width];
        for rows in self.rows.iter().filter(|rows| rows.squared_errors > 0.0) {
            let noise = rows.squared_errors / rows.count * (1.0 + FEW_ROWS / rows.count);
            products.iter_mut().zip(&rows.products).for_each(|(sum, more)| *sum += more / noise);
            moments.iter_mut().zip(&rows.moments).for_each(|(sum, more)| *sum += more / noise);
        }
        if let Some(parameters) =
            least_squares::solve(
                products,
                moments,
                |row, _| if row < FAMILIES { 1.0 } else { DIRECTION_RIDGE },
            )
        {
            self.parameters = parameters;
            self.apply_parameters();
        }
    }

    fn apply_parameters(&mut self) {
        for (family, (index, side)) in (0..FAMILIES).cartesian_product([1.0, -1.0].into_iter().enumerate()) {
            let Some(&(mut weights)) = self.trained.families[family].first() else { continue };
            for (parameter, times, part) in self.parts_of(family, side) {
                let times = (times * self.parameters[parameter]) as f32;
                let pairs = weights.as_flattened_mut().iter_mut().zip(part.as_flattened());
                pairs.for_each(|(weight, part)| *weight += times * part);
            }
            self.weights[family][index] = weights;
        }
    }
}
