//! A match's figures so far, worked out as its hands arrive.

use std::collections::BTreeMap;

use felt_arena_engine::{Chips, Event};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{EncodedHand, HandRecord, HandSource, WINDOW},
    settings::FormatSettings,
};
use serde::{Deserialize, Serialize};

use crate::{
    BotScore, Estimate, MatchScore, Method, Stats,
    estimate::Samples,
    luck::{Corrector, Luck, Outcome, Terms},
    outcomes::luck_of,
    pass::MatchTotals,
};

/// A graph has between half this many points and this many, and fewer with very many players.
const MOST_MARKS: usize = 240;
const MOST_POINTS: usize = 20_000;
const BIGGEST_POTS: usize = 6;
/// A ring game's hands depend on each other, so a sample is a stretch of this many marks.
const MARKS_IN_STRETCH: usize = 8;

/// Where the players stood after some hands.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    pub hands: u64,
    /// By player.
    pub points: Vec<Point>,
}

/// In chips.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Point {
    pub chips: Chips,
    pub corrected: f32,
    /// The standard error of `corrected`. Only a ladder's matches have one.
    pub error: f32,
    /// After its last hand. `None` before its first.
    pub stack: Option<Chips>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BigPot {
    pub hand: u64,
    pub pot: Chips,
    /// The player who won most, and what it won.
    pub winner: usize,
    pub chips: Chips,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MatchSeries {
    pub hands: u64,
    pub decisions: u64,
    pub forfeited_hands: u64,
    pub digest: String,
    /// By player.
    pub estimates: Vec<Estimate>,
    pub marks: Vec<Mark>,
    /// The biggest first.
    pub biggest: Vec<BigPot>,
}

impl MatchSeries {
    pub fn score(&self, run: &dyn HandSource, match_plan: &MatchPlan) -> anyhow::Result<MatchScore> {
        let mut bots: Vec<BotScore> = match_plan.bots.iter().map(|&bot| BotScore::blank(run, bot)).collect();
        bots.iter_mut().zip(&self.estimates).for_each(|(bot, &estimate)| bot.estimate = estimate);
        let forfeits = run.forfeits(match_plan)?;
        forfeits.iter().for_each(|forfeit| bots[forfeit.player].forfeited = true);
        run.faults(match_plan)?.iter().for_each(|faults| bots[faults.player].add_faults(faults));
        Ok(MatchScore {
            plan: match_plan.clone(),
            method: Method::of(run, match_plan),
            hands: self.hands,
            decisions: self.decisions,
            forfeited_hands: self.forfeited_hands,
            tables: run.tables(match_plan)?,
            digest: self.digest.clone(),
            bots,
            forfeits,
        })
    }
}

#[derive(Clone, Default)]
struct Player {
    hands: u64,
    sum: Outcome,
    stack: Option<Chips>,
    /// In a ladder, of its deals.
    samples: Samples,
}

/// Reads one match, a window at a time, and can go on when more of it is stored.
pub struct IncrementalScorer {
    luck: Option<(Luck, Corrector)>,
    deals: u64,
    /// The deals that are in the bots' [`Stats`] already. A corrector learns, so it must see them again.
    counted: u64,
    totals: MatchTotals,
    players: Vec<Player>,
    /// Each with the players' sums, for a ring game's stretches.
    marks: Vec<(Mark, Vec<Outcome>)>,
    deals_between_marks: u64,
    biggest: Vec<BigPot>,
}

impl IncrementalScorer {
    pub fn new(run: &dyn HandSource, match_plan: &MatchPlan, counted: u64) -> Self {
        Self {
            luck: luck_of(run).map(|luck| (luck, luck.corrector(match_plan.bots.len()))),
            deals: 0,
            counted,
            totals: MatchTotals::default(),
            players: vec![Player::default(); match_plan.bots.len()],
            marks: Vec::new(),
            deals_between_marks: 1,
            biggest: Vec::new(),
        }
    }

    pub fn deals(&self) -> u64 {
        self.deals
    }

    /// Reads on to the end of a window, and returns whether there was more. Only deals that every leg has played
    /// count. They are added to those of `stats` that are there.
    pub fn advance(
        &mut self,
        run: &dyn HandSource,
        match_plan: &MatchPlan,
        stats: &mut BTreeMap<usize, Stats>,
    ) -> anyhow::Result<bool> {
        let (before, window, mut deal) =
            (self.deals, run.window(match_plan, self.deals / WINDOW)?, Vec::new());
        window.for_each(|_, index, hand| {
            if index == self.deals {
                deal.push(hand);
            }
            if deal.len() == match_plan.legs as usize {
                self.add(match_plan, run.settings().format == FormatSettings::Ladder, &deal, stats)?;
                deal.clear();
            }
            Ok(())
        })?;
        Ok(self.deals > before)
    }

    fn add(
        &mut self,
        match_plan: &MatchPlan,
        is_sample: bool,
        deal: &[EncodedHand],
        stats: &mut BTreeMap<usize, Stats>,
    ) -> anyhow::Result<()> {
        let (mut hands, mut chips) = (Vec::with_capacity(deal.len()), vec![0; match_plan.bots.len()]);
        for hand in deal {
            let outline = hand.payoffs(chips.len(), |player, payoff| chips[player] += payoff)?;
            self.totals.count(&hand, outline);
            hands.push(hand.read(chips.len())?);
        }
        let (mut outcomes, mut by_hand) = (None, Vec::new());
        if let Some((luck, corrector)) = &mut self.luck
            && !corrector.passes_over(&chips)
        {
            outcomes = Some(
                corrector.correct(&Terms::of(&hands, &mut luck.cards(match_plan.first_deal + self.deals))),
            );
            by_hand.extend(corrector.last_hands());
        }
        for (leg, hand) in hands.iter().enumerate() {
            let number = match_plan.hand_number(leg as u32 + 1, self.deals);
            for (seat, (&player, &payoff)) in hand.players.iter().zip(&hand.payoffs).enumerate() {
                let outcome =
                    by_hand.get(leg).map_or(Outcome::uncorrected(payoff), |all| all[player as usize]);
                let own = &mut self.players[player as usize];
                own.hands += 1;
                own.sum += outcome;
                own.stack = Some(hand.setup.seats[seat].stack.saturating_add(payoff));
                if let Some(stats) = stats.get_mut(&match_plan.bots[player as usize])
                    && self.deals >= self.counted
                {
                    stats.add((match_plan, number), hand, seat, outcome);
                }
            }
            keep_if_big(&mut self.biggest, number, hand);
        }
        if is_sample {
            let outcomes = outcomes.unwrap_or_else(|| chips.into_iter().map(Outcome::uncorrected).collect());
            self.players.iter_mut().zip(outcomes).for_each(|(own, outcome)| own.samples.add(outcome));
        }

        self.deals += 1;
        if self.deals.is_multiple_of(self.deals_between_marks) {
            self.marks.push((self.mark(), self.players.iter().map(|own| own.sum).collect()));
        }
        if self.marks.len() == (MOST_POINTS / self.players.len()).clamp(32, MOST_MARKS) / 2 * 2 {
            self.marks = std::mem::take(&mut self.marks).into_iter().skip(1).step_by(2).collect();
            self.deals_between_marks *= 2;
        }
        Ok(())
    }

    fn mark(&self) -> Mark {
        let point = |own: &Player| Point {
            chips: own.sum.raw,
            corrected: own.sum.corrected as f32,
            error: own.samples.error() as f32,
            stack: own.stack,
        };
        Mark { hands: self.totals.hands, points: self.players.iter().map(point).collect() }
    }

    /// `None` until it is past what was counted before.
    pub fn course(&self, run: &dyn HandSource) -> Option<MatchSeries> {
        let unit = run.settings().game.stakes().unit();
        let estimate = |(player, own): (usize, &Player)| match run.settings().format {
            FormatSettings::Ladder => Estimate::new(&[own.samples], own.hands, unit),
            FormatSettings::Ring { .. } => Estimate::new(&[self.stretches(player)], own.hands, unit),
            _ => Estimate { hands: own.hands, chips: own.sum.raw.into(), ..Estimate::default() },
        };
        let mut marks: Vec<Mark> = self.marks.iter().map(|(mark, _)| mark.clone()).collect();
        marks.extend((!self.deals.is_multiple_of(self.deals_between_marks)).then(|| self.mark()));
        (self.deals >= self.counted).then(|| MatchSeries {
            hands: self.totals.hands,
            decisions: self.totals.decisions,
            forfeited_hands: self.totals.forfeited_hands,
            digest: self.totals.digest.to_hex(),
            estimates: self.players.iter().enumerate().map(estimate).collect(),
            marks,
            biggest: self.biggest.clone(),
        })
    }

    /// The last one runs to the present.
    fn stretches(&self, player: usize) -> Samples {
        let mut ends: Vec<Outcome> =
            self.marks.chunks_exact(MARKS_IN_STRETCH).map(|marks| marks[marks.len() - 1].1[player]).collect();
        ends.pop();
        let (mut samples, mut start) = (Samples::default(), Outcome::default());
        for end in ends.into_iter().chain([self.players[player].sum]) {
            samples.add(Outcome {
                raw: end.raw.saturating_sub(start.raw),
                all_in: end.all_in - start.all_in,
                corrected: end.corrected - start.corrected,
            });
            start = end;
        }
        samples
    }
}

fn keep_if_big(biggest: &mut Vec<BigPot>, hand: u64, record: &HandRecord) {
    let wins = record.events.iter().rev().map_while(|event| match event {
        Event::Win { chips, .. } => Some(*chips),
        _ => None,
    });
    let pot = wins.fold(0, Chips::saturating_add);
    let place = biggest.partition_point(|other| other.pot >= pot);
    if place < BIGGEST_POTS
        && let Some((&chips, &winner)) = record.payoffs.iter().zip(&record.players).max()
    {
        biggest.insert(place, BigPot { hand, pot, winner: winner as usize, chips });
        biggest.truncate(BIGGEST_POTS);
    }
}
