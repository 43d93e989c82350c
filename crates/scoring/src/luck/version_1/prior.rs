//! The weights before any deal is seen: round numbers from how poker goes, for the fit to improve on.

use super::{
    fit::RidgeFit,
    terms::{FAMILIES, MIXES, ODD_SCALES, WEIGHTS},
};
use crate::luck::features::{GRADES, WIDTH};

/// How much betting is still to come after each family's cards, where the last round is 1.
const TO_COME: [f64; FAMILIES] = [2.0, 1.5, 1.25, 1.0, 0.75];

/// Returns a family's fit before any deal. `fixed_limit` says whether bets to come are of a set size, or grow
/// with the pot.
pub(super) fn prior(family: usize, fixed_limit: bool) -> RidgeFit {
    let mut weights = [0.0; WEIGHTS];
    let mut spread = [0.0; WEIGHTS];
    // The best hand does not always get to the showdown, so equity counts for less than its face value.
    weights[0] = 0.7;
    spread[0] = 0.3;

    let bets = &mut weights[1 + usize::from(fixed_limit && family != MIXES) * WIDTH..][..WIDTH];
    // More goes in the better both hands are, and without a limit far more when both are very good.
    bets[2] = 0.5;
    bets[3] = if fixed_limit { 0.5 } else { 1.5 };
    // A loser with a fair hand pays, and the hand that looks better wins some pots without a showdown.
    bets[GRADES + 1] = 0.2;
    bets[2 * GRADES] = 0.2;
    bets.iter_mut().for_each(|weight| *weight *= TO_COME[family]);

    if family == MIXES {
        // A raise is worth something to the better hand, since it is sometimes called.
        weights[1 + WIDTH] = 0.25;
    }

    // Rare features need large weights to matter. Bets of a set size leave less room for surprise.
    let by_grade = [1.0, 1.0, 2.0, 2.0, 0.5, 1.0];
    let by_game = if fixed_limit { 0.5 } else { 1.0 };
    for (at, spread) in spread[1..].iter_mut().enumerate() {
        let by_scale = if at / WIDTH < ODD_SCALES { 0.5 } else { 0.3 };
        *spread = TO_COME[family] * by_grade[at % GRADES] * by_game * by_scale;
    }
    RidgeFit::new(weights, spread)
}
