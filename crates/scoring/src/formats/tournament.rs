//! The scores of tournaments: places and prizes, and what they say of each bot over many repetitions.

use anyhow::{Context, Result, ensure};
use felt_arena_engine::Chips;
use felt_arena_referee::{
    plan::{MatchPlan, TournamentRef},
    record::{HandSource, RoomEvent},
    settings::{EventSettings, TournamentSettings},
};

use super::{FormatScores, FormatScoring, SampleUnit};
use crate::{
    BotScore, Place, Z_95,
    estimate::t_95,
    live::{BegunMatch, pool_by_player},
    places::give_places,
    scores::RunScorer,
};

const Z_SQUARED: f64 = Z_95 * Z_95;

impl FormatScoring for TournamentSettings {
    /// A tournament is scored by places, not by chips.
    fn sample_unit(&self) -> Option<SampleUnit> {
        None
    }

    fn score(&self, scorer: &mut RunScorer) -> Result<FormatScores> {
        scorer.add_all_matches(|_| {})?;
        let tournaments = TournamentScores::read(scorer, &self.events)?;
        let is_whole = tournaments.results.len() == scorer.run.matches().len();
        ensure!(is_whole, "a tournament's places and prizes do not add up: the store is damaged");
        Ok(FormatScores::Tournaments(tournaments))
    }

    fn score_so_far(&self, scorer: &mut RunScorer, begun: &[BegunMatch]) -> Result<FormatScores> {
        pool_by_player(begun, &mut scorer.standings);
        TournamentScores::read(scorer, &self.events).map(FormatScores::Tournaments)
    }
}

/// `TournamentScores` have the result of every tournament that is over, and each bot's record in them.
pub struct TournamentScores {
    /// The results, in the order of the run's matches.
    pub results: Vec<TournamentResult>,
    /// For each event, the records of the bots that entered it, the best first.
    pub events: Vec<Vec<TournamentRecord>>,
    /// The records of all bots over all events, the best first.
    pub overall: Vec<TournamentRecord>,
}

impl TournamentScores {
    /// Reads the tournaments that are over, and puts the standings in the order of the overall records.
    fn read(RunScorer { run, standings, .. }: &mut RunScorer, events: &[EventSettings]) -> Result<Self> {
        let mut results = Vec::new();
        for match_plan in run.matches() {
            results.extend(Some(TournamentResult::read(*run, match_plan)?).filter(|own| own.is_whole()));
        }
        let of_event = |event| {
            let records = records(results.iter().filter(|result| result.event == event), events, standings);
            records.into_iter().filter(|record| record.entries > 0).collect()
        };
        let by_event = (0..events.len()).map(of_event).collect();
        let overall = records(results.iter(), events, standings);
        *standings = overall.iter().map(|record| standings[record.bot].clone()).collect();
        Ok(Self { results, events: by_event, overall })
    }
}

/// A `Finish` says how one bot ended one tournament.
pub struct Finish {
    /// The bot's index in the settings.
    pub bot: usize,
    /// The bot's place, from 1.
    pub place: u32,
    pub prize: Chips,
    pub won_ticket: bool,
    /// Whether the bot entered with a ticket that it had won.
    pub had_ticket: bool,
    pub in_the_money: bool,
}

/// A `TournamentResult` has the places and prizes of one tournament, as far as it has been played.
pub struct TournamentResult {
    /// The event's index in the settings.
    pub event: usize,
    /// Which repetition of the event this is, from 0.
    pub repetition: u32,
    pub entrants: usize,
    /// The prize pool.
    pub pool: Chips,
    /// The bots that have finished, the best first.
    pub places: Vec<Finish>,
}

impl TournamentResult {
    pub fn read(run: &dyn HandSource, match_plan: &MatchPlan) -> Result<Self> {
        let TournamentRef { event_index, repetition, .. } =
            TournamentRef::find(run.settings(), match_plan.number)
                .context("the store is damaged: a match belongs to no event")?;
        let mut entered_with_ticket = vec![None; run.settings().bots.len()];
        let mut pool = 0;
        let mut places = Vec::new();
        for (_, event) in run.room_events(match_plan)? {
            match event {
                RoomEvent::Entered { player, ticket } => entered_with_ticket[player as usize] = Some(ticket),
                RoomEvent::RegistrationClosed { pool: chips } => pool = chips,
                RoomEvent::Finished { player, place, prize, ticket: won_ticket } => {
                    let bot = player as usize;
                    let had_ticket = entered_with_ticket[bot] == Some(true);
                    let in_the_money = prize > 0 || won_ticket;
                    places.push(Finish { bot, place, prize, won_ticket, had_ticket, in_the_money });
                }
                _ => {}
            }
        }
        places.sort_by_key(|finish| finish.place);
        let entrants = entered_with_ticket.iter().flatten().count();
        Ok(Self { event: event_index, repetition, entrants, pool, places })
    }

    /// Returns whether every entrant has its place, and the pool is paid.
    pub fn is_whole(&self) -> bool {
        let paid: i128 = self.places.iter().map(|finish| i128::from(finish.prize)).sum();
        paid == self.pool.into() && self.places.len() == self.entrants && self.entrants > 0
    }
}

/// A `TournamentRecord` says how a bot did in some tournaments.
pub struct TournamentRecord {
    /// The bot's index in the settings.
    pub bot: usize,
    /// The bot's place among the records, which it shares with bots whose results are the same.
    pub place: Place,
    pub entries: u64,
    /// The sum of the buy-ins. A ticket counts at the buy-in that it pays, both here and among the prizes.
    pub buy_ins: i128,
    pub prizes: i128,
    pub average_place: Ratio,
    pub in_the_money: Ratio,
    /// The prizes less the buy-ins, as a share of the buy-ins.
    pub roi: Ratio,
}

/// A bot's totals in one repetition. Tickets tie its events together, so a repetition is one sample.
#[derive(Clone, Copy, Default)]
struct RepetitionTotals {
    entries: u32,
    places: u32,
    cashes: u32,
    buy_ins: i128,
    prizes: i128,
    /// The sum of the worst places that the bot could have had.
    last_places: u32,
    /// The sum of the best prizes that it could have won.
    first_prizes: i128,
}

impl TournamentRecord {
    fn new(bot: usize, mut samples: Vec<RepetitionTotals>) -> Self {
        samples.retain(|own| own.entries > 0);
        let per_entry = |count: fn(&RepetitionTotals) -> u32| {
            Ratio::of(samples.iter().map(|own| (count(own).into(), own.entries.into())))
        };
        let roi = |prizes: fn(&RepetitionTotals) -> i128| {
            Ratio::of(samples.iter().map(|own| ((prizes(own) - own.buy_ins) as f64, own.buy_ins as f64)))
        };
        let worst_place = per_entry(|own| own.last_places).value;
        Self {
            bot,
            place: Place::default(),
            entries: samples.iter().map(|own| u64::from(own.entries)).sum(),
            buy_ins: samples.iter().map(|own| own.buy_ins).sum(),
            prizes: samples.iter().map(|own| own.prizes).sum(),
            average_place: per_entry(|own| own.places).within(1.0, worst_place, samples.len()),
            in_the_money: per_entry(|own| own.cashes).with_wilsons_interval(samples.len()),
            roi: roi(|own| own.prizes).within(-1.0, roi(|own| own.first_prizes).value, samples.len()),
        }
    }
}

/// Returns every bot's record, the best first: by what was won for each entry, then by average place. A bot that
/// forfeited is last.
fn records<'a>(
    results: impl Iterator<Item = &'a TournamentResult>,
    events: &[EventSettings],
    scores: &[BotScore],
) -> Vec<TournamentRecord> {
    let mut by_bot = vec![Vec::new(); scores.len()];
    for result in results {
        let repetition = result.repetition as usize;
        for finish in &result.places {
            let samples = &mut by_bot[finish.bot];
            samples.resize(samples.len().max(repetition + 1), RepetitionTotals::default());
            let totals = &mut samples[repetition];
            totals.entries += 1;
            totals.places = totals.places.saturating_add(finish.place);
            totals.cashes += u32::from(finish.in_the_money);
            totals.buy_ins += i128::from(events[result.event].buy_in);
            totals.prizes += i128::from(finish.prize);
            totals.last_places += result.places.len() as u32;
            totals.first_prizes += i128::from(result.places[0].prize);
        }
    }
    let mut records: Vec<_> = (0..).zip(by_bot).map(|(bot, own)| TournamentRecord::new(bot, own)).collect();
    let profit = |own: &TournamentRecord| (own.prizes - own.buy_ins) as f64 / own.entries.max(1) as f64;
    let place = |own: &TournamentRecord| own.average_place.value.unwrap_or(f64::INFINITY);
    let last = |own: &TournamentRecord| (scores[own.bot].forfeited, own.entries == 0);
    records.sort_by(|a, b| {
        last(a).cmp(&last(b)).then(profit(b).total_cmp(&profit(a))).then(place(a).total_cmp(&place(b)))
    });
    // Players who go out together share a place and its prizes, but one may get an odd chip.
    let places = give_places(records.len(), |pair| {
        let [one, other] = pair.map(|at| &records[at]);
        last(one) != last(other) || place(one) != place(other) || profit(one) - profit(other) > 1.0
    });
    records.iter_mut().zip(places).for_each(|(record, place)| record.place = place);
    records
}

/// A `Ratio` is one sum divided by another, with its 95% interval if there are two samples to go by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ratio {
    pub value: Option<f64>,
    pub ci95: Option<[f64; 2]>,
}

impl Ratio {
    /// Takes the numerator and the denominator of each independent sample. The interval is Student's, on the residuals.
    fn of(samples: impl ExactSizeIterator<Item = (f64, f64)> + Clone) -> Self {
        let denominator: f64 = samples.clone().map(|(_, below)| below).sum();
        if denominator == 0.0 {
            return Self::default();
        }
        let value = samples.clone().map(|(above, _)| above).sum::<f64>() / denominator;
        let count = samples.len() as f64;
        let squares: f64 = samples.map(|(above, below)| (above - value * below).powi(2)).sum();
        let margin =
            t_95(count as u64 - 1).map(|t| t * (squares * count / (count - 1.0)).sqrt() / denominator);
        Self { value: Some(value), ci95: margin.map(|margin| [value - margin, value + margin]) }
    }

    /// Fits the interval to what is possible. A result that never came up may still have the chance that Wilson
    /// allows it, so the interval reaches at least that part of the way to either end.
    fn within(self, least: f64, most: Option<f64>, samples: usize) -> Self {
        let unseen = Z_SQUARED / (samples as f64 + Z_SQUARED);
        let ci95 = self.ci95.zip(self.value.zip(most)).map(|([low, high], (value, most))| {
            let toward = |end: f64| value + unseen * (end - value);
            [low.min(toward(least)).max(least), high.max(toward(most)).min(most)]
        });
        Self { ci95, ..self }
    }

    /// Gives a share Wilson's interval, which does not shrink to nothing for a bot that never cashed, or always did.
    fn with_wilsons_interval(self, samples: usize) -> Self {
        let weight = Z_SQUARED / samples as f64;
        let ci95 = self.ci95.and(self.value).map(|share| {
            let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
            let end = |margin: f64| (share + weight / 2.0 + margin) / (1.0 + weight);
            [end(-margin).clamp(0.0, share), end(margin).clamp(share, 1.0)]
        });
        Self { ci95, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the interval of the return on a buy-in of 100, where the winner takes 600.
    fn roi(wins: usize, tournaments: usize) -> [f64; 2] {
        let sample = |nth| (if nth < wins { 500.0 } else { -100.0 }, 100.0);
        let ratio = Ratio::of((0..tournaments).map(sample));
        ratio.within(-1.0, Some(5.0), tournaments).ci95.unwrap().map(|end| (end * 1000.0).round() / 1000.0)
    }

    #[test]
    fn what_never_happened_is_not_ruled_out() {
        // No win in 100 leaves a chance of up to 3.7%.
        assert_eq!(roi(0, 100), [-1.0, -0.778]);
        assert_eq!(roi(100, 100), [4.778, 5.0]);
        assert_eq!(roi(1, 2), [-1.0, 5.0]);
    }

    #[test]
    fn with_many_cashes_the_interval_is_students() {
        // A mean of 0.2, a standard error of 0.07593, and t = 1.9623.
        assert_eq!(roi(200, 1000), [0.051, 0.349]);
    }

    #[test]
    fn the_interval_keeps_near_its_level_however_rare_a_win_is() {
        for chance in [0.002, 0.01, 0.03, 0.1, 1.0 / 6.0, 0.5] {
            let mut likelihood = f64::powi(1.0 - chance, 100);
            let mut covered = 0.0;
            for wins in 0..=100 {
                let [low, high] = roi(wins, 100);
                covered += if (low..=high).contains(&(6.0 * chance - 1.0)) { likelihood } else { 0.0 };
                likelihood *= (100 - wins) as f64 / (wins + 1) as f64 * chance / (1.0 - chance);
            }
            // Counts are whole, so no interval holds its level exactly.
            assert!(covered > 0.925, "{covered} at a chance of {chance}");
        }
    }
}
