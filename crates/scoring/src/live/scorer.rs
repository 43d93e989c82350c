//! Works out a match's figures as its hands arrive.

use std::collections::BTreeMap;

use felt_arena_engine::{Chips, Game, Seat};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};

use super::{BigPot, Checkpoint, MatchSeries, Point, series::keep_if_big};
use crate::{
    Estimate, Winnings,
    deals::{MatchReader, ScoredDeal, SeatResult},
    estimate::{Samples, t_95},
    formats::{SampleUnit, luck_of, scoring_of},
    stretches::Stretches,
};

/// A graph has between half this many checkpoints and this many.
const MAX_CHECKPOINTS: usize = 240;
/// With very many players, a graph has fewer checkpoints, so that all have about this many points together.
const MAX_POINTS: usize = 20_000;

/// A `ScoredSeat` is one seat of a hand, with what it won.
pub struct ScoredSeat<'a> {
    pub match_plan: &'a MatchPlan,
    /// The hand's number in its match, from 1.
    pub hand_number: u64,
    pub game: &'a Game,
    pub hand: &'a HandRecord,
    pub seat: Seat,
    pub winnings: Winnings,
    /// The big blind or the ante in which the winnings are counted.
    pub unit: Chips,
}

/// A `SeatObserver` is shown every hand of one bot as it is scored, so that it needs no luck correction of its own.
pub trait SeatObserver {
    fn observe(&mut self, scored: &ScoredSeat);
}

/// An `IncrementalScorer` reads one match, a window at a time, and can go on when more of it is stored.
///
/// It works on the calling thread alone, so that it can be kept from taking cores from the play.
#[derive(Default)]
pub struct IncrementalScorer {
    reader: MatchReader,
    sample_unit: Option<SampleUnit>,
    /// The number of deals that the observers had seen at the start.
    observed: u64,
    deals: u64,
    hands: u64,
    players: Vec<PlayerProgress>,
    checkpoints: Vec<Checkpoint>,
    /// How often every other checkpoint has been dropped, which doubles the number of deals between two.
    thinnings: u32,
    biggest: Vec<BigPot>,
}

#[derive(Clone, Default)]
struct PlayerProgress {
    hands: u64,
    winnings: Winnings,
    stack: Option<Chips>,
    /// The winnings on each deal, where a deal is a sample.
    samples: Samples,
    /// The winnings in each stretch, where a stretch is a sample.
    stretches: Option<Stretches>,
}

impl IncrementalScorer {
    /// Begins at the first deal. The observers have seen the first `observed` deals already, and are not shown them
    /// again. They must still be read, because the luck correction learns from them.
    pub fn new(run: &dyn HandSource, match_plan: &MatchPlan, observed: u64) -> Self {
        let reader = MatchReader {
            is_single_threaded: true,
            ..MatchReader::new(run, luck_of(run).as_ref(), match_plan)
        };
        let players = vec![PlayerProgress::default(); match_plan.bots.len()];
        Self { reader, sample_unit: scoring_of(run).sample_unit(), observed, players, ..Self::default() }
    }

    /// Tells the scorer that all its match is stored, so that its last figures will be those of the report.
    ///
    /// Where a ring game's stretches end depends on how many hands each bot has played in all. So a scorer that
    /// began before the game closed goes back to the first deal. Its observers are shown no hand twice.
    pub fn note_end(&mut self, run: &dyn HandSource, match_plan: &MatchPlan) -> anyhow::Result<()> {
        let totals = run.totals(match_plan)?;
        let mut cuts = self.players.iter().zip(totals).map(|(own, totals)| (&own.stretches, totals.hands));
        if cuts.any(|(stretches, hands)| stretches.as_ref().is_some_and(|own| !own.are_cut_for(hands))) {
            *self = Self::new(run, match_plan, self.observed.max(self.deals));
        }
        Ok(())
    }

    /// Returns the number of deals that have been read.
    pub fn deals(&self) -> u64 {
        self.deals
    }

    /// Reads on to the end of a window, and returns whether there was more. Only the deals that every leg has played
    /// count. The `observers` are keyed by their bot's index in the settings.
    pub fn advance(
        &mut self,
        run: &dyn HandSource,
        match_plan: &MatchPlan,
        observers: &mut BTreeMap<usize, impl SeatObserver>,
    ) -> anyhow::Result<bool> {
        if self.deals == 0 && self.sample_unit == Some(SampleUnit::Stretch) {
            for (own, totals) in self.players.iter_mut().zip(run.totals(match_plan)?) {
                own.stretches = Some(Stretches::new(totals.hands));
            }
        }
        let games = run.settings().game.games();
        let window = self.reader.next_window(run, match_plan)?;
        let deals = self.reader.score(&window, match_plan, &mut Vec::new())?;
        for deal in &deals {
            let mut results = deal.seats.iter();
            for hand in &deal.read_hands()? {
                self.hands += 1;
                let hand_number = self.hands;
                keep_if_big(&mut self.biggest, hand_number, hand);
                for (seat, &SeatResult { player, winnings, .. }) in (0..hand.players.len()).zip(&mut results)
                {
                    let own = &mut self.players[player];
                    own.hands += 1;
                    own.winnings += winnings;
                    if let Some(stretches) = &mut own.stretches {
                        stretches.add(winnings);
                    }
                    own.stack = Some(hand.setup.seats[seat].stack.saturating_add(winnings.raw));
                    if let Some(observer) = observers.get_mut(&match_plan.bots[player])
                        && self.deals >= self.observed
                    {
                        let unit = games.unit_of(hand);
                        observer.observe(&ScoredSeat {
                            match_plan,
                            hand_number,
                            game: games.of(hand),
                            hand,
                            seat,
                            winnings,
                            unit,
                        });
                    }
                }
            }
            self.end_deal(deal);
        }
        Ok(!deals.is_empty())
    }

    fn end_deal(&mut self, deal: &ScoredDeal) {
        if self.sample_unit == Some(SampleUnit::Deal) {
            self.players.iter_mut().zip(deal.by_player()).for_each(|(own, deal)| own.samples.add(deal));
        }
        self.deals += 1;
        if self.is_at_checkpoint() {
            self.checkpoints.push(self.checkpoint());
        }
        if self.checkpoints.len() == (MAX_POINTS / self.players.len()).clamp(32, MAX_CHECKPOINTS) / 2 * 2 {
            self.checkpoints = self.checkpoints.drain(..).skip(1).step_by(2).collect();
            self.thinnings += 1;
        }
    }

    /// Returns the match's figures so far, or `None` until it has caught up with what the observers have seen.
    pub fn series(&self, run: &dyn HandSource) -> Option<MatchSeries> {
        let unit = run.settings().game.stakes().unit();
        let latest = (!self.is_at_checkpoint()).then(|| self.checkpoint());
        (self.deals >= self.observed).then(|| MatchSeries {
            hands: self.hands,
            decisions: self.reader.totals.decisions,
            forfeited_hands: self.reader.totals.forfeited_hands,
            solver_departure: self.reader.totals.solver_departure,
            digest: self.reader.totals.digest.to_hex(),
            estimates: (0..self.players.len()).map(|player| self.estimate(player, unit)).collect(),
            checkpoints: self.checkpoints.iter().cloned().chain(latest).collect(),
            biggest_pots: self.biggest.clone(),
        })
    }

    fn is_at_checkpoint(&self) -> bool {
        self.deals.is_multiple_of(1 << self.thinnings)
    }

    fn checkpoint(&self) -> Checkpoint {
        let has_margins = self.sample_unit == Some(SampleUnit::Deal);
        let t = has_margins.then(|| t_95(self.deals.saturating_sub(1))).flatten();
        let point = |&PlayerProgress { winnings, stack, samples, .. }: &PlayerProgress| {
            let margin = t.zip(samples.variance_of_sum()).map_or(0.0, |(t, variance)| t * variance.sqrt());
            Point { chips: winnings.raw, corrected: winnings.corrected, margin, stack }
        };
        Checkpoint { hands: self.hands, points: self.players.iter().map(point).collect() }
    }

    fn estimate(&self, player: usize, unit: i64) -> Estimate {
        let PlayerProgress { hands, winnings, samples, ref stretches, .. } = self.players[player];
        match self.sample_unit {
            Some(SampleUnit::Deal) => Estimate::new(&[samples], hands, unit),
            Some(SampleUnit::Stretch) => {
                Estimate::new(stretches.as_ref().map(Stretches::samples).as_slice(), hands, unit)
            }
            None => Estimate { hands, chips: winnings.raw.into(), ..Estimate::default() },
        }
    }
}
