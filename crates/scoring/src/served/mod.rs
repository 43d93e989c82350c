//! A host's ladder. Each match is scored once, when it closes, and the standings are built from those results.

mod field;
mod result;

use std::collections::HashMap;

use anyhow::{Context, ensure};
use felt_arena_referee::{record::HandSource, settings::Settings};
use field::Lineup;
use itertools::Itertools;
use result::{PlayerResult, PooledDeals};
pub use result::{agrees_with_hands, served_result_json};

use crate::{Estimate, Rate, places::give_places};

/// A bot earns a place with this many hands in matches that it did not forfeit, or with one whole match if that is less.
const HANDS_FOR_A_PLACE: u64 = 1000;

/// One bot's results in one lineup.
#[derive(Clone, Copy, Default)]
struct LineupResults {
    /// The matches that nobody forfeited, or that this bot forfeited itself.
    counted: PooledDeals,
    /// The matches that only others forfeited. They count only while there is no interval without them.
    fallback: PooledDeals,
}

impl LineupResults {
    fn estimate(&self, unit: i64) -> Estimate {
        let counted = self.counted.estimate(unit);
        if counted.margin.is_some() { counted } else { self.counted.plus(&self.fallback).estimate(unit) }
    }
}

/// A `Career` is all that a bot has played at a host, whether it counts for its rate or not.
#[derive(Clone, Copy, Default)]
pub struct Career {
    pub matches: u64,
    pub hands: u64,
    /// The hands of the matches that it did not forfeit.
    hands_without_forfeit: u64,
    pub chips: i128,
    pub faults: u64,
    pub forfeits: u64,
    pub restarts: u64,
}

/// A `ServedStanding` is one bot's row in a host's standings.
pub struct ServedStanding {
    /// The bot's index in the settings.
    pub bot: usize,
    /// The bot's place, from 1. A superseded version has none, and nor has a bot with too few hands.
    pub place: Option<usize>,
    /// Whether the bot shares its place with another, because their intervals overlap.
    pub is_tied: bool,
    /// The bot's rates against the whole field. The `hands` and `chips` are those of its career.
    pub estimate: Estimate,
    pub career: Career,
    /// The number of current bots that it has met.
    pub opponents: usize,
}

/// A `ServedLadder` adds up the results of a host's closed matches.
#[derive(Default)]
pub struct ServedLadder {
    /// The results of each bot of a lineup, keyed by those bots in ascending order.
    lineups: HashMap<Vec<usize>, Vec<LineupResults>>,
    /// The number of hands in which two bots have sat together, keyed by the lower and the higher.
    shared_hands: HashMap<[usize; 2], u64>,
    careers: HashMap<usize, Career>,
    /// The sequence number of the last result that has been read.
    last_read: u64,
    unit: i64,
}

impl ServedLadder {
    pub fn of(run: &dyn HandSource) -> anyhow::Result<Self> {
        let mut ladder = Self::default();
        ladder.catch_up(run).map(|()| ladder)
    }

    /// Adds the matches that have closed since the last call.
    pub fn catch_up(&mut self, run: &dyn HandSource) -> anyhow::Result<()> {
        self.unit = run.settings().game.stakes().unit();
        for result in run.results_after(self.last_read)? {
            let damaged = || format!("the result of match {} is damaged", result.match_number);
            let mut players: Vec<PlayerResult> = serde_json::from_str(&result.json).with_context(damaged)?;
            ensure!(players.len() == run.settings().game.seats, damaged());
            players.sort_by_key(|player| player.bot);
            self.add(&players);
            self.last_read = result.sequence;
        }
        Ok(())
    }

    fn add(&mut self, players: &[PlayerResult]) {
        let bots = players.iter().map(|player| player.bot).collect();
        let lineup = self.lineups.entry(bots).or_insert_with(|| vec![Default::default(); players.len()]);
        for (at, (player, results)) in players.iter().zip(lineup).enumerate() {
            // Leaving must not erase a loss, nor favour whoever sat opposite.
            let counts = player.forfeited || !players.iter().any(|other| other.forfeited);
            let pooled = if counts { &mut results.counted } else { &mut results.fallback };
            *pooled = pooled.plus(&player.deals);
            let career = self.careers.entry(player.bot).or_default();
            career.matches += u64::from(player.deals.hands > 0);
            career.hands = career.hands.saturating_add(player.deals.hands);
            if !player.forfeited {
                career.hands_without_forfeit =
                    career.hands_without_forfeit.saturating_add(player.deals.hands);
            }
            career.chips = career.chips.saturating_add(player.deals.samples.chips);
            career.faults = career.faults.saturating_add(player.faults);
            career.restarts = career.restarts.saturating_add(player.restarts);
            career.forfeits += u64::from(player.forfeited);
            for other in &players[at + 1..] {
                let hands = self.shared_hands.entry([player.bot, other.bot]).or_default();
                *hands = hands.saturating_add(player.deals.hands);
            }
        }
    }

    pub fn career(&self, bot: usize) -> Career {
        self.careers.get(&bot).copied().unwrap_or_default()
    }

    /// Returns the number of hands in which two bots have sat together.
    pub fn shared_hands(&self, one: usize, other: usize) -> u64 {
        self.shared_hands.get(&[one.min(other), one.max(other)]).copied().unwrap_or(0)
    }

    /// Returns the variance of a heads-up pairing's mean result, in chips. It is infinite while it is not known.
    pub fn variance(&self, one: usize, other: usize) -> f64 {
        let variance = self.heads_up(one.min(other), one.max(other)).and_then(|results| {
            let all = results.counted.plus(&results.fallback);
            Some(all.samples.variance_of_sum()? / (all.hands as f64).powi(2))
        });
        variance.unwrap_or(f64::INFINITY)
    }

    /// Returns what a bot wins heads-up against another, if they have met.
    pub fn against(&self, bot: usize, opponent: usize) -> Option<Estimate> {
        Some(self.heads_up(bot, opponent)?.estimate(self.unit))
    }

    fn heads_up(&self, bot: usize, opponent: usize) -> Option<&LineupResults> {
        Some(&self.lineups.get(&[bot.min(opponent), bot.max(opponent)][..])?[usize::from(bot > opponent)])
    }

    /// Returns each lineup that counts, with each bot's estimate there.
    fn counted_lineups(&self, settings: &Settings) -> Vec<Vec<(usize, Estimate)>> {
        let owners_may_meet = settings.kind.host().is_some_and(|host| host.owners_share_tables);
        let is_fair = |lineup: &[usize]| {
            lineup.iter().all(|&bot| bot < settings.bots.len())
                && (owners_may_meet || !lineup.iter().map(|&bot| settings.bots[bot].owner()).all_equal())
        };
        let fair = self.lineups.iter().filter(|(lineup, _)| is_fair(lineup));
        let estimates = fair.sorted_by_key(|&(lineup, _)| lineup).map(|(lineup, results)| {
            lineup.iter().zip(results).map(|(&bot, own)| (bot, own.estimate(self.unit))).collect_vec()
        });
        estimates.filter(|lineup| lineup.iter().all(|(_, own)| own.margin.is_some())).collect()
    }

    /// Returns the bots with a place, the best first, then the other current ones, and then the superseded ones.
    pub fn standings(&self, run: &dyn HandSource) -> Vec<ServedStanding> {
        let settings @ Settings { bots, hands: match_hands, .. } = run.settings();
        let is_current = |bot: usize| bots[bot].retired_from.is_none();
        // The few hands of a bot that keeps crashing say little, and must not move the rates of the others.
        let is_in_field = |bot: usize| {
            is_current(bot) && self.career(bot).hands_without_forfeit >= HANDS_FOR_A_PLACE.min(*match_hands)
        };
        let (field, others): (Vec<_>, Vec<_>) = self
            .counted_lineups(settings)
            .into_iter()
            .partition(|lineup| lineup.iter().all(|&(bot, _)| is_in_field(bot)));
        let [corrected, raw, all_in] = Estimate::RATES.map(|rate_of| {
            let with_rates = |lineup: &Vec<(usize, Estimate)>| {
                let hands = lineup.iter().map(|(_, own)| own.hands).fold(*match_hands, u64::min);
                let seats = lineup.iter().map(|(bot, own)| (*bot, rate_of(own))).collect();
                Lineup { seats, weight: hands as f64 / *match_hands as f64 }
            };
            let [field, others] =
                [&field, &others].map(|lineups| lineups.iter().map(with_rates).collect_vec());
            let field = field::rates(&field, bots.len(), settings.game.seats);
            let others = field::means(&others, bots.len());
            (0..bots.len()).map(|bot| if is_in_field(bot) { field[bot] } else { others[bot] }).collect_vec()
        });

        let standing = |bot: usize| {
            let career @ Career { hands, chips, .. } = self.career(bot);
            let Rate { per_100, margin } = corrected[bot];
            let estimate = Estimate { hands, chips, per_100, margin, raw: raw[bot], all_in: all_in[bot] };
            let has_met = |&other: &usize| is_current(other) && self.shared_hands(bot, other) > 0;
            let opponents = (0..bots.len()).filter(has_met).count();
            ServedStanding { bot, place: None, is_tied: false, estimate, career, opponents }
        };
        let mut standings = (0..bots.len()).map(standing).collect_vec();
        let has_place = |own: &ServedStanding| is_in_field(own.bot) && own.estimate.per_100.is_some();
        let group = |own: &ServedStanding| (!has_place(own), !is_current(own.bot));
        standings.sort_by(|a, b| group(a).cmp(&group(b)).then(a.estimate.best_first(&b.estimate)));
        let ranked = standings.partition_point(has_place);
        let places = give_places(ranked, |[above, below]| {
            is_clearly_ahead(&standings[above].estimate, &standings[below].estimate)
        });
        for (standing, place) in standings.iter_mut().zip(places) {
            standing.place = Some(place.number);
            standing.is_tied = place.is_tied;
        }
        standings
    }
}

/// Returns whether one estimate's interval is all above another's.
fn is_clearly_ahead(one: &Estimate, other: &Estimate) -> bool {
    one.ci95().zip(other.ci95()).is_some_and(|([low, _], [_, high])| high < low)
}
