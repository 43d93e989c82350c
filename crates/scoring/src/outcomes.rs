//! From a window of stored hands to each deal's outcomes, on all cores.

use std::{num::NonZeroUsize, thread};

use felt_arena_engine::Chips;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{EncodedHand, HandSource, WINDOW},
    settings::FormatSettings,
};

use crate::{
    luck::{Corrector, DealCards, Luck, Outcome, Terms},
    pass::MatchTotals,
};

/// A thread is not worth starting for fewer deals.
const MIN_SHARE: usize = 64;

/// `None` where the run's results stand as they are. A tournament is scored by places, not by chips.
pub(super) fn luck_of(run: &dyn HandSource) -> Option<Luck> {
    let settings = run.settings();
    let applies = settings.luck_correction && !matches!(settings.format, FormatSettings::Tournament { .. });
    applies.then(|| Luck::new(&settings.game.game(), &settings.seed))?
}

/// For the deals of a window, in all matches that start at `first_deal`.
pub(super) fn window_cards(luck: Option<Luck>, first_deal: u64, window: u64) -> Vec<DealCards> {
    let deals = (first_deal + window * WINDOW..).take(WINDOW as usize);
    deals.filter_map(|deal| Some(luck?.cards(deal))).collect()
}

/// The outcomes of each stored deal of a window, by player. `seated` is told each player of each hand, after
/// the deal's place in the window.
pub(super) fn read_window(
    run: &dyn HandSource,
    match_plan: &MatchPlan,
    window: u64,
    totals: &mut MatchTotals,
    luck: Option<(&mut Corrector, &mut [DealCards])>,
    mut seated: impl FnMut(usize, usize),
) -> anyhow::Result<Vec<Vec<Outcome>>> {
    let (stored, mut deals) = (run.window(match_plan, window)?, Vec::with_capacity(WINDOW as usize));
    stored.for_each(|_, index, hand| {
        let at = (index % WINDOW) as usize;
        if at == deals.len() {
            deals.push(StoredDeal {
                hands: Vec::with_capacity(match_plan.legs as usize),
                chips: vec![0; match_plan.bots.len()],
            });
        }
        let outline = hand.payoffs(match_plan.bots.len(), |player, payoff| {
            deals[at].chips[player] += payoff;
            seated(at, player);
        })?;
        deals[at].hands.push(hand);
        totals.count(&hand, outline);
        Ok(())
    })?;
    match luck {
        Some((corrector, cards)) => corrected(&deals, cards, corrector),
        None => Ok(deals.iter().map(StoredDeal::uncorrected).collect()),
    }
}

/// One deal of a match.
struct StoredDeal<'a> {
    hands: Vec<EncodedHand<'a>>,
    /// By player, over all the hands.
    chips: Vec<Chips>,
}

impl StoredDeal<'_> {
    fn uncorrected(&self) -> Vec<Outcome> {
        self.chips.iter().map(|&chips| Outcome::uncorrected(chips)).collect()
    }

    fn terms(&self, cards: &mut DealCards) -> anyhow::Result<Terms> {
        let hands =
            self.hands.iter().map(|hand| hand.read(self.chips.len())).collect::<Result<Vec<_>, _>>()?;
        Ok(Terms::of(&hands, cards))
    }
}

/// Each deal's outcomes, by player. `cards` has an entry for each deal.
fn corrected(
    deals: &[StoredDeal],
    cards: &mut [DealCards],
    corrector: &mut Corrector,
) -> anyhow::Result<Vec<Vec<Outcome>>> {
    let steady = deals.iter().take_while(|deal| corrector.passes_over(&deal.chips));
    let mut outcomes: Vec<_> = steady.map(StoredDeal::uncorrected).collect();
    let (deals, cards) = (&deals[outcomes.len()..], &mut cards[outcomes.len()..]);

    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let share = deals.len().div_ceil(cores).max(MIN_SHARE);
    let work = |(deals, cards): (&[StoredDeal], &mut [DealCards])| -> anyhow::Result<Vec<Terms>> {
        deals.iter().zip(cards).map(|(deal, cards)| deal.terms(cards)).collect()
    };
    thread::scope(|scope| {
        let mut shares = deals.chunks(share).zip(cards.chunks_mut(share));
        let own = shares.next();
        let others: Vec<_> = shares.map(|share| scope.spawn(move || work(share))).collect();
        let others = others.into_iter().map(|other| other.join().expect("making terms does not panic"));
        for terms in own.map(work).into_iter().chain(others) {
            outcomes.extend(terms?.iter().map(|terms| corrector.correct(terms)));
        }
        Ok(outcomes)
    })
}
