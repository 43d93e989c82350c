//! Reads a match's deals in order, a window at a time, and takes the luck out of them.

use anyhow::Result;
use felt_arena_engine::MAX_SEATS;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{EncodedHand, HandRecord, HandSource, MatchDigest, WINDOW, Window},
};
use rayon::prelude::*;

use crate::{
    Winnings,
    luck::{Corrector, DealCards, Luck, LuckTerms, TermMaker},
};

/// The number of deals whose luck terms are made together.
const DEALS_PER_CHUNK: usize = 128;

/// The digest and the counts of the hands that have been read.
#[derive(Default)]
pub(crate) struct MatchTotals {
    pub digest: MatchDigest,
    pub hands: u64,
    pub decisions: u64,
    /// The number of hands in which the referee played for a bot that had forfeited.
    pub forfeited_hands: u64,
    /// The number of hands of the next deal, which are not counted above until every leg has played it.
    pub waiting_hands: u64,
    /// The index of the first deal that the match's solver did not play as its strategy says.
    pub solver_departure: Option<u64>,
}

/// What one seat won in one hand.
pub(crate) struct SeatResult {
    pub player: usize,
    pub winnings: Winnings,
}

/// One deal of a match, with a hand for each leg.
pub(crate) struct ScoredDeal<'a> {
    hands: Vec<EncodedHand<'a>>,
    /// The number of players in the match. In a ring game or a tournament, few of them are in any one hand.
    players: usize,
    /// The seats of the first hand, then those of the second, and so on.
    pub seats: Vec<SeatResult>,
}

impl ScoredDeal<'_> {
    /// Returns each player's winnings over all the deal's hands.
    pub fn by_player(&self) -> Vec<Winnings> {
        let mut sums = vec![Winnings::default(); self.players];
        for seat in &self.seats {
            sums[seat.player] += seat.winnings;
        }
        sums
    }

    pub fn read_hands(&self) -> Result<Vec<HandRecord>> {
        self.hands.iter().map(|hand| Ok(hand.read(self.players)?)).collect()
    }
}

/// A `MatchReader` walks through a match, and can go on when more of it is stored.
#[derive(Default)]
pub(crate) struct MatchReader {
    pub corrector: Option<Corrector>,
    /// Whether all the work stays on the calling thread, and so at that thread's priority.
    pub is_single_threaded: bool,
    /// The number of deals that have been read.
    pub deals: u64,
    pub totals: MatchTotals,
}

impl MatchReader {
    pub fn new(run: &dyn HandSource, luck: Option<&Luck>, match_plan: &MatchPlan) -> Self {
        Self { corrector: luck.map(|luck| luck.corrector(run, match_plan)), ..Self::default() }
    }

    /// Returns the stored hands of the window that has the next deal.
    pub fn next_window(&self, run: &dyn HandSource, match_plan: &MatchPlan) -> Result<Window> {
        run.window(match_plan, self.deals / WINDOW)
    }

    /// Returns the deals of the [next window](Self::next_window) that are new, and that all legs have played.
    ///
    /// `cards` starts empty. Matches on the same deals save most of their work by sharing it for a window.
    pub fn score<'a>(
        &mut self,
        window: &'a Window,
        match_plan: &MatchPlan,
        cards: &mut Vec<DealCards>,
    ) -> Result<Vec<ScoredDeal<'a>>> {
        let first_deal = match_plan.first_deal + self.deals;
        let mut deals = Vec::with_capacity(WINDOW as usize);
        let mut hands = Vec::new();
        window.for_each(|_, index, hand| {
            if index == self.deals {
                hands.push(hand);
            }
            if hands.len() == match_plan.legs as usize {
                deals.push(self.count(std::mem::take(&mut hands), match_plan.bots.len())?);
            }
            Ok(())
        })?;
        self.totals.waiting_hands = hands.len() as u64;
        self.correct(&mut deals, first_deal, cards)?;
        Ok(deals)
    }

    /// Adds a deal's hands to the totals, and returns the deal as the chips fell.
    fn count<'a>(&mut self, hands: Vec<EncodedHand<'a>>, players: usize) -> Result<ScoredDeal<'a>> {
        let mut seats = Vec::with_capacity(hands.len() * players.min(MAX_SEATS));
        for hand in &hands {
            let outline = hand.payoffs(players, |player, chips| {
                seats.push(SeatResult { player, winnings: Winnings::uncorrected(chips) });
            })?;
            self.totals.digest.add(hand);
            self.totals.hands += 1;
            self.totals.decisions += u64::from(outline.decisions);
            self.totals.forfeited_hands += u64::from(outline.forfeited != 0);
        }
        self.deals += 1;
        Ok(ScoredDeal { hands, players, seats })
    }

    /// Takes the luck out of the deals from number `first` on. The corrector learns, so it must see them in order.
    fn correct(&mut self, deals: &mut [ScoredDeal], first: u64, cards: &mut Vec<DealCards>) -> Result<()> {
        let Some(corrector) = &mut self.corrector else { return Ok(()) };
        let steady = deals.iter().take_while(|deal| corrector.leaves_alone(|| deal.by_player())).count();
        if cards.len() < deals.len() && steady < deals.len() {
            cards.resize_with(deals.len(), DealCards::default);
        }
        let deals = &mut deals[steady..];
        let cards = cards.get_mut(steady..).unwrap_or_default();
        let first = first + steady as u64;
        let is_parallel = !self.is_single_threaded;
        if corrector.has_solver() {
            // No deal of the window is corrected until the solver is known to have played them all by its strategy.
            let terms = terms_of(&corrector.maker, deals, first, cards, is_parallel)?;
            let Some(departure) = terms.iter().position(Option::is_none) else {
                correct_all(corrector, deals, terms);
                return Ok(());
            };
            self.totals.solver_departure = Some(self.deals - (deals.len() - departure) as u64);
            corrector.forget_solver();
        }
        // Inside the pool, no chunk has to wait for a thread to wake.
        let mut correct = || correct_in_chunks(corrector, deals, first, cards, is_parallel);
        if is_parallel { rayon::scope(|_| correct()) } else { correct() }
    }
}

/// Corrects deals in order. Making their terms is most of the work and needs no other deal, so the terms of the next
/// chunk can be made on all cores while one chunk is corrected.
fn correct_in_chunks(
    corrector: &mut Corrector,
    deals: &mut [ScoredDeal],
    first: u64,
    cards: &mut [DealCards],
    is_parallel: bool,
) -> Result<()> {
    let maker = corrector.maker.clone();
    let mut ready: (&mut [ScoredDeal], _) = (&mut [], Vec::new());
    let chunks = deals.chunks_mut(DEALS_PER_CHUNK).zip(cards.chunks_mut(DEALS_PER_CHUNK));
    for ((chunk, cards), first) in chunks.zip((first..).step_by(DEALS_PER_CHUNK)) {
        let correct = || correct_all(corrector, ready.0, ready.1);
        let mut make_terms = || terms_of(&maker, chunk, first, cards, is_parallel);
        let ((), terms) =
            if is_parallel { rayon::join(correct, make_terms) } else { (correct(), make_terms()) };
        ready = (chunk, terms?);
    }
    correct_all(corrector, ready.0, ready.1);
    Ok(())
}

fn terms_of(
    maker: &TermMaker,
    deals: &[ScoredDeal],
    first: u64,
    cards: &mut [DealCards],
    is_parallel: bool,
) -> Result<Vec<Option<LuckTerms>>> {
    let terms = |(index, (deal, cards)): (usize, (&ScoredDeal, &mut DealCards))| {
        Ok(maker.terms(first + index as u64, &deal.read_hands()?, cards))
    };
    if is_parallel {
        deals.par_iter().zip(cards).enumerate().map(terms).collect()
    } else {
        deals.iter().zip(cards).enumerate().map(terms).collect()
    }
}

fn correct_all(corrector: &mut Corrector, deals: &mut [ScoredDeal], terms: Vec<Option<LuckTerms>>) {
    for (deal, terms) in deals.iter_mut().zip(terms.iter().flatten()) {
        for (seat, winnings) in deal.seats.iter_mut().zip(corrector.correct(terms)) {
            seat.winnings = winnings;
        }
    }
}

/// Calls `each` with every deal of a match that all legs have played.
pub(crate) fn read_match(
    run: &dyn HandSource,
    match_plan: &MatchPlan,
    luck: Option<&Luck>,
    mut each: impl FnMut(&ScoredDeal),
) -> Result<MatchTotals> {
    try_read_match(run, match_plan, luck, |deal| {
        each(deal);
        Ok(())
    })
}

/// Does what [`read_match`] does, and stops at the first error that `each` returns.
pub(crate) fn try_read_match(
    run: &dyn HandSource,
    match_plan: &MatchPlan,
    luck: Option<&Luck>,
    mut each: impl FnMut(&ScoredDeal) -> Result<()>,
) -> Result<MatchTotals> {
    let mut reader = MatchReader::new(run, luck, match_plan);
    loop {
        let window = reader.next_window(run, match_plan)?;
        let deals = reader.score(&window, match_plan, &mut Vec::new())?;
        deals.iter().try_for_each(&mut each)?;
        if deals.len() < WINDOW as usize {
            return Ok(reader.totals);
        }
    }
}
