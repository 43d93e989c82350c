//! Compares the bots that one entry's `params` have given with the best of them.

use felt_arena_referee::settings::Settings;
use itertools::Itertools;

use super::Gap;
use crate::BotScore;

/// A `Sweep` holds the variants of one entry. Each bot goes by its index in the standings.
pub struct Sweep {
    /// The entry's name.
    pub name: String,
    /// The variant with the highest rate, unless all have forfeited or have no hands.
    pub best: Option<usize>,
    /// The variants, in the order of their values in the settings.
    pub variants: Vec<Variant>,
}

/// A `Variant` is a bot with one combination of its entry's values.
pub struct Variant {
    pub standing: usize,
    /// How far its rate is above that of the best, deal by deal, which is never above zero. The best has no gap, nor
    /// has a variant that forfeited.
    pub gap: Option<Gap>,
}

/// Returns the sweep of each entry that has several variants. `gap` is asked about two indexes of the standings.
pub(super) fn sweeps(
    settings: &Settings,
    standings: &[BotScore],
    gap: impl Fn([usize; 2]) -> Option<Gap>,
) -> Vec<Sweep> {
    let entry_of = |&standing: &usize| {
        let bot = &settings.bots[standings[standing].bot];
        bot.variant_of.as_ref().filter(|_| !bot.is_opponent)
    };
    let is_rated =
        |&standing: &usize| !standings[standing].forfeited && standings[standing].estimate.hands > 0;
    let in_order = (0..standings.len()).sorted_by_key(|&standing| standings[standing].bot).collect_vec();
    let entries = in_order.chunk_by(|one, next| entry_of(one) == entry_of(next));
    let sweep = |members: &[usize]| {
        let name = entry_of(&members[0]).filter(|_| members.len() > 1)?.clone();
        let rated = members.iter().copied().filter(is_rated);
        let best =
            rated.min_by(|&one, &other| standings[one].estimate.best_first(&standings[other].estimate));
        let variant = |&standing: &usize| {
            let best = best.filter(|&best| best != standing && is_rated(&standing));
            Variant { standing, gap: best.and_then(|best| gap([standing, best])) }
        };
        Some(Sweep { name, best, variants: members.iter().map(variant).collect() })
    };
    entries.filter_map(sweep).collect()
}
