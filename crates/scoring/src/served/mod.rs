//! A host's ladder. Each match is scored once, when it closes, and the standings are built from those results.

mod field;

use std::collections::HashMap;

use anyhow::{Context, ensure};
use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandSource, ServedResult, WINDOW, fault_name},
};
use serde::{Deserialize, Serialize};

use crate::{
    Estimate, Rate,
    estimate::Samples,
    outcomes::{luck_of, read_window, window_cards},
    pass::MatchTotals,
};

/// One player's part in a closed match.
#[derive(Serialize, Deserialize)]
struct Part {
    bot: usize,
    pool: Pool,
    faults: u64,
    forfeited: bool,
}

/// Deals of one lineup, from any number of matches.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Pool {
    hands: u64,
    samples: Samples,
}

impl Pool {
    fn merge(&mut self, other: &Self) {
        self.hands = self.hands.saturating_add(other.hands);
        self.samples.merge(&other.samples);
    }
}

/// What the store keeps of a match whose play is over. In duplicate, only the deals that every leg has had count.
pub fn result_of(run: &dyn HandSource, match_plan: &MatchPlan) -> anyhow::Result<String> {
    Ok(serde_json::to_string(&parts_of(run, match_plan)?)?)
}

/// Whether a stored result has the match's bots, hands, chips, forfeits and rates.
pub fn agrees_with_hands(run: &dyn HandSource, match_plan: &MatchPlan, result: &str) -> anyhow::Result<bool> {
    let (stored, parts): (Vec<Part>, _) =
        (serde_json::from_str(result).unwrap_or_default(), parts_of(run, match_plan)?);
    let agree = |(one, other): (&Part, &Part)| {
        let [a, b] = [one, other].map(|part| Estimate::new(&[part.pool.samples], part.pool.hands, 100));
        // Another machine may round the last digits otherwise.
        let is_close = (a.per_100.unwrap_or(0.0) - b.per_100.unwrap_or(0.0)).abs() < 1e-3;
        (one.bot, one.forfeited, a.hands, a.chips) == (other.bot, other.forfeited, b.hands, b.chips)
            && is_close
    };
    Ok(stored.len() == parts.len() && stored.iter().zip(&parts).all(agree))
}

fn parts_of(run: &dyn HandSource, match_plan: &MatchPlan) -> anyhow::Result<Vec<Part>> {
    let (luck, deals) = (luck_of(run), run.deals_stored(match_plan)?);
    let mut corrector = luck.map(|luck| luck.corrector(match_plan.bots.len()));
    let pool = Pool { hands: deals * u64::from(match_plan.legs), ..Pool::default() };
    let mut parts: Vec<Part> =
        match_plan.bots.iter().map(|&bot| Part { bot, pool, faults: 0, forfeited: false }).collect();
    for window in 0..deals.div_ceil(WINDOW) {
        let mut cards = window_cards(luck, match_plan.first_deal, window);
        let luck = corrector.as_mut().map(|own| (own, &mut *cards));
        let outcomes = read_window(run, match_plan, window, &mut MatchTotals::default(), luck, |_, _| {})?;
        for deal in outcomes.iter().take((deals - window * WINDOW) as usize) {
            parts.iter_mut().zip(deal).for_each(|(part, &outcome)| part.pool.samples.add(outcome));
        }
    }
    run.faults(match_plan)?
        .iter()
        .filter(|kind| kind.code != fault_name(FaultCode::Repaired))
        .for_each(|kind| parts[kind.player].faults += kind.count);
    run.forfeits(match_plan)?.iter().for_each(|forfeit| parts[forfeit.player].forfeited = true);
    Ok(parts)
}

/// For each bot of a lineup: its matches that nobody else forfeited or that it forfeited itself, and the others.
type Meeting = Vec<[Pool; 2]>;

/// All that a bot has played, whether it counts for its rate or not.
#[derive(Clone, Copy, Default)]
pub struct Career {
    pub matches: u64,
    pub hands: u64,
    pub chips: i128,
    pub faults: u64,
    pub forfeits: u64,
}

pub struct Standing {
    /// By its place in the settings.
    pub bot: usize,
    /// From 1. `None` for a superseded version, and for a bot with no rate yet.
    pub place: Option<usize>,
    /// Whether its interval overlaps that of the bot whose place it shares.
    pub is_tied: bool,
    /// Its `hands` and `chips` are its career's.
    pub estimate: Estimate,
    pub career: Career,
    /// How many of the current bots it has met.
    pub opponents: usize,
}

#[derive(Default)]
pub struct Served {
    /// By their bots, in ascending order.
    meetings: HashMap<Vec<usize>, Meeting>,
    /// The hands at which two bots have sat together, by the lower and the higher.
    shared_hands: HashMap<[usize; 2], u64>,
    careers: HashMap<usize, Career>,
    /// The place of the last result that has been read.
    read: u64,
    unit: i64,
}

impl Served {
    pub fn of(run: &dyn HandSource) -> anyhow::Result<Self> {
        let mut served = Self::default();
        served.catch_up(run).map(|()| served)
    }

    /// Takes in the matches that have closed since the last call.
    pub fn catch_up(&mut self, run: &dyn HandSource) -> anyhow::Result<()> {
        self.unit = run.settings().game.stakes().unit();
        for ServedResult { sequence: place, match_number: number, json: result } in
            run.results_after(self.read)?
        {
            let damaged = || format!("the result of match {number} is damaged");
            let mut parts: Vec<Part> = serde_json::from_str(&result).with_context(damaged)?;
            ensure!(parts.len() == run.settings().game.seats, damaged());
            parts.sort_by_key(|part| part.bot);
            self.add(&parts);
            self.read = place;
        }
        Ok(())
    }

    fn add(&mut self, parts: &[Part]) {
        let bots: Vec<usize> = parts.iter().map(|part| part.bot).collect();
        let meeting =
            self.meetings.entry(bots.clone()).or_insert_with(|| vec![Default::default(); parts.len()]);
        for (at, (part, pools)) in parts.iter().zip(meeting).enumerate() {
            // Leaving must not erase a loss, nor favour whoever sat opposite.
            pools[usize::from(!part.forfeited && parts.iter().any(|other| other.forfeited))]
                .merge(&part.pool);
            let career = self.careers.entry(part.bot).or_default();
            career.matches += u64::from(part.pool.hands > 0);
            career.hands = career.hands.saturating_add(part.pool.hands);
            career.chips = career.chips.saturating_add(Estimate::new(&[part.pool.samples], 0, 1).chips);
            career.faults = career.faults.saturating_add(part.faults);
            career.forfeits += u64::from(part.forfeited);
            for &other in &bots[at + 1..] {
                let hands = self.shared_hands.entry([part.bot, other]).or_default();
                *hands = hands.saturating_add(part.pool.hands);
            }
        }
    }

    pub fn career(&self, bot: usize) -> Career {
        self.careers.get(&bot).copied().unwrap_or_default()
    }

    pub fn shared_hands(&self, one: usize, other: usize) -> u64 {
        self.shared_hands.get(&[one.min(other), one.max(other)]).copied().unwrap_or(0)
    }

    /// What counts of a bot's hands in one lineup. Matches that another forfeited do only while there are no others.
    fn estimate(&self, [own, spare]: &[Pool; 2]) -> Estimate {
        let estimate = |pool: &Pool| Estimate::new(&[pool.samples], pool.hands, self.unit);
        Some(estimate(own)).filter(|own| own.margin.is_some()).unwrap_or_else(|| {
            let mut all = *own;
            all.merge(spare);
            estimate(&all)
        })
    }

    /// Heads-up, the variance of a pairing's mean result, in chips. Infinite while it is not known.
    pub fn doubt(&self, one: usize, other: usize) -> f64 {
        let Some(meeting) = self.meetings.get(&[one.min(other), one.max(other)][..]) else {
            return f64::INFINITY;
        };
        let [mut pool, spare] = meeting[0];
        pool.merge(&spare);
        pool.samples
            .variance_of_sum()
            .map_or(f64::INFINITY, |variance| variance / (pool.hands as f64).powi(2))
    }

    /// Heads-up, what a bot wins against another.
    pub fn against(&self, bot: usize, opponent: usize) -> Option<Estimate> {
        let meeting = self.meetings.get(&[bot.min(opponent), bot.max(opponent)][..])?;
        Some(self.estimate(&meeting[usize::from(bot > opponent)]))
    }

    /// The current versions, best first, and then the superseded ones.
    pub fn standings(&self, run: &dyn HandSource) -> Vec<Standing> {
        let (bots, seats) = (&run.settings().bots, run.settings().game.seats);
        let is_current = |bot: &usize| bots.get(*bot).is_some_and(|bot| bot.retired_from.is_none());
        let mut lineups: Vec<(&Vec<usize>, Vec<Estimate>)> = self
            .meetings
            .iter()
            .filter(|(lineup, _)| lineup.iter().all(|&bot| bot < bots.len()))
            .map(|(lineup, meeting)| {
                (lineup, meeting.iter().map(|pools| self.estimate(pools)).collect::<Vec<_>>())
            })
            .filter(|(_, estimates)| estimates.iter().all(|estimate| estimate.margin.is_some()))
            .collect();
        lineups.sort_by_key(|&(lineup, _)| lineup);
        let rates = |kind: fn(&Estimate) -> Rate| {
            let of_kind = |(lineup, estimates): &(&'_ Vec<usize>, Vec<Estimate>)| {
                lineup.iter().copied().zip(estimates.iter().map(kind)).collect()
            };
            let (current, past): (Vec<field::Lineup>, Vec<field::Lineup>) = lineups
                .iter()
                .map(of_kind)
                .partition(|lineup: &field::Lineup| lineup.iter().all(|(bot, _)| is_current(bot)));
            let (rates, past) = (field::rates(&current, bots.len(), seats), field::means(&past, bots.len()));
            (0..bots.len())
                .map(|bot| if is_current(&bot) { rates[bot] } else { past[bot] })
                .collect::<Vec<_>>()
        };
        let (best, raw, all_in) = (
            rates(|all| Rate { per_100: all.per_100, margin: all.margin }),
            rates(|all| all.raw),
            rates(|all| all.all_in),
        );

        let standing = |bot: usize| {
            let (career @ Career { hands, chips, .. }, Rate { per_100, margin }) =
                (self.career(bot), best[bot]);
            let estimate = Estimate { hands, chips, per_100, margin, raw: raw[bot], all_in: all_in[bot] };
            let opponents = (0..bots.len())
                .filter(|other| is_current(other) && self.shared_hands(bot, *other) > 0)
                .count();
            Standing { bot, place: None, is_tied: false, estimate, career, opponents }
        };
        let mut standings: Vec<Standing> = (0..bots.len()).map(standing).collect();
        let rate = |standing: &Standing| standing.estimate.per_100.unwrap_or(f64::NEG_INFINITY);
        standings
            .sort_by(|a, b| is_current(&b.bot).cmp(&is_current(&a.bot)).then(rate(b).total_cmp(&rate(a))));
        let ranked = standings
            .iter()
            .take_while(|standing| is_current(&standing.bot) && standing.estimate.per_100.is_some())
            .count();
        give_places(&mut standings[..ranked]);
        standings
    }
}

/// Whoever cannot be told from the first of a group shares its place.
fn give_places(standings: &mut [Standing]) {
    let mut leader = 0;
    for at in 0..standings.len() {
        let intervals = standings[leader].estimate.ci95().zip(standings[at].estimate.ci95());
        if intervals.is_some_and(|([low, _], [_, high])| high < low) {
            leader = at;
        } else if at > leader {
            (standings[leader].is_tied, standings[at].is_tied) = (true, true);
        }
        standings[at].place = Some(leader + 1);
    }
}
