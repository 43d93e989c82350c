//! How the seats of a hand stand, on average over the ways to deal it out.

use std::sync::Arc;

use felt_arena_engine::{Game, Seat, Strength};
use itertools::Itertools;

use super::{
    completion::Completion,
    ranker::{PercentileCache, Percentiles, Ranker, add_shares, texture},
};
use crate::luck::{
    features::{Features, GRADES, powers},
    known_cards::KnownCards,
    sampling::each_run,
};

/// The most seats whose pairs have features.
pub const MOST_SEATS_PAIRED: usize = 6;
/// The number of ways that are sampled, and the number where ranking is slow, as in Omaha. Their noise is a few
/// hundredths of the variance that the terms take out.
const SAMPLES: usize = 128;
const SLOW_SAMPLES: usize = 64;

/// An `Outlook` is a mean over samples. All its figures are linear in them, so none is biased by their number.
pub struct Outlook {
    /// Each pair has the lower seat first.
    pairs: Vec<([Seat; 2], Features)>,
    /// The share of the pot of each seat that is in, if there are more than two.
    pub shares: Vec<f64>,
}

/// A `Grader` says how good one seat's hand looks.
struct Grader {
    /// These are for the cards in play, if there are enough of them to make a hand and more will come.
    present: Option<(Ranker, Arc<Percentiles>)>,
    /// The percentile of the cards in play, once it has been found, if all are known.
    fixed: Option<f32>,
    last: Arc<Percentiles>,
}

impl Outlook {
    pub fn new(game: &Game, percentiles: &PercentileCache, known: &KnownCards, key: u64) -> Self {
        let mut completion = Completion::new(game, known);
        let count = completion.seats.len();
        let paired = if count <= MOST_SEATS_PAIRED { count } else { 0 };
        let mut graders =
            (0..paired).map(|index| Grader::new(game, percentiles, &completion, index)).collect_vec();
        let pairs = (0..paired).array_combinations::<2>().collect_vec();
        let mut sums = vec![Features::default(); pairs.len()];
        let mut shares = vec![0.0; if count > 2 { count } else { 0 }];
        let mut strengths = vec![[Strength::NONE; 2]; count];
        let mut grades = vec![[0.0; GRADES]; paired];

        let samples = if completion.ranker.is_quick() { SAMPLES } else { SLOW_SAMPLES };
        let runs = each_run(known.stub, completion.length(), samples, key, |run| {
            completion.fill(run);
            let Completion { holes, board, ranker, .. } = &completion;
            let textures = [texture(board.in_play()), texture(board.all())];
            for (strengths, hole) in strengths.iter_mut().zip(holes) {
                *strengths = ranker.strengths(hole.all(), board.all());
            }
            for (index, grader) in graders.iter_mut().enumerate() {
                let last = grader.last.of(strengths[index], textures[1]);
                let [first, third, eighth, highest] =
                    powers(grader.present(&completion, index, textures[0]).unwrap_or(last));
                let [_, last_third, last_eighth, _] = powers(last);
                grades[index] = [first, third, eighth, highest, last_third, last_eighth];
            }
            for (sum, &[first, second]) in sums.iter_mut().zip(&pairs) {
                let edge = 2.0 * Strength::heads_up_share(strengths[first], strengths[second]) as f32 - 1.0;
                *sum = sum.plus(&Features::new(grades[first], grades[second], edge), 1.0);
            }
            if count > 2 {
                add_shares(&strengths, &mut shares);
            }
        });
        let seats = pairs.into_iter().map(|pair| pair.map(|index| completion.seats[index]));
        let means = sums.iter().map(|sum| Features::default().plus(sum, 1.0 / runs as f32));
        Self {
            pairs: seats.zip(means).collect(),
            shares: shares.iter().map(|sum| sum / runs as f64).collect(),
        }
    }

    pub fn features(&self, [first, second]: [Seat; 2]) -> Features {
        let found = self.pairs.iter().find(|(seats, _)| *seats == [first.min(second), first.max(second)]);
        let features = found.map(|&(_, features)| features).unwrap_or_default();
        if first < second { features } else { features.swapped() }
    }
}

impl Grader {
    fn new(game: &Game, percentiles: &PercentileCache, completion: &Completion, index: usize) -> Self {
        let [present, last] = completion.shapes(index);
        let present = (present != last && Ranker::can_rank(game, present)).then(|| {
            let ranker = Ranker::new(game, [present].into_iter());
            (ranker, percentiles.get(&ranker, present))
        });
        Self { present, fixed: None, last: percentiles.get(&completion.ranker, last) }
    }

    #[inline]
    fn present(&mut self, completion: &Completion, index: usize, texture: usize) -> Option<f32> {
        let (ranker, percentiles) = self.present.as_ref()?;
        let hole = &completion.holes[index];
        let percentile = self.fixed.unwrap_or_else(|| {
            percentiles.of(ranker.strengths(hole.in_play(), completion.board.in_play()), texture)
        });
        self.fixed = (hole.is_known() && completion.board.is_known()).then_some(percentile);
        Some(percentile)
    }
}
