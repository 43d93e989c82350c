//! Places and prizes, and what they say of each bot over many tournaments.

use anyhow::{Context, ensure};
use felt_arena_engine::Chips;
use felt_arena_referee::{
    plan::{MatchPlan, TournamentRef},
    record::{HandSource, RoomEvent},
    settings::EventSettings,
};

use crate::{BotScore, Z_95, estimate::quantile};

const Z_SQUARED: f64 = Z_95 * Z_95;

pub struct Place {
    pub bot: usize,
    pub place: u32,
    pub prize: Chips,
    pub won_ticket: bool,
    pub had_ticket: bool,
    pub in_the_money: bool,
}

/// One tournament.
pub struct Outcome {
    /// These two count from 0.
    pub event: usize,
    pub repetition: u32,
    pub entrants: usize,
    pub pool: Chips,
    /// Best first.
    pub places: Vec<Place>,
}

/// A figure, with its 95% interval if there are two tournaments to go by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figure {
    pub value: Option<f64>,
    pub ci95: Option<[f64; 2]>,
}

impl Figure {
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
}

/// How a bot did in some tournaments.
pub struct Record {
    pub bot: usize,
    pub entries: u64,
    /// A ticket counts at the buy-in that it pays, both when it is won and when it is used.
    pub buy_ins: i128,
    pub prizes: i128,
    pub average_place: Figure,
    pub in_the_money: Figure,
    /// Prizes less buy-ins, as a share of the buy-ins.
    pub roi: Figure,
}

pub struct Tournaments {
    /// In the order of the run's matches.
    pub outcomes: Vec<Outcome>,
    /// Of those who entered each event, and of all bots over all events, best first.
    pub events: Vec<Vec<Record>>,
    pub overall: Vec<Record>,
}

impl Tournaments {
    pub(super) fn of(
        run: &dyn HandSource,
        events: &[EventSettings],
        scores: &[BotScore],
    ) -> anyhow::Result<Self> {
        let tournaments = Self::so_far(run, events, scores)?;
        let is_whole = tournaments.outcomes.len() == run.matches().len();
        ensure!(is_whole, "a tournament's places and prizes do not add up: the store is damaged");
        Ok(tournaments)
    }

    /// Of those that are over.
    pub(super) fn so_far(
        run: &dyn HandSource,
        events: &[EventSettings],
        scores: &[BotScore],
    ) -> anyhow::Result<Self> {
        let mut outcomes = Vec::new();
        for match_plan in run.matches() {
            outcomes.extend(Some(Outcome::read(run, match_plan)?).filter(Outcome::is_whole));
        }
        let of_event = |event| {
            let mut records =
                records(outcomes.iter().filter(|outcome| outcome.event == event), events, scores);
            records.retain(|record| record.entries > 0);
            records
        };
        Ok(Self {
            events: (0..events.len()).map(of_event).collect(),
            overall: records(outcomes.iter(), events, scores),
            outcomes,
        })
    }
}

impl Outcome {
    pub fn read(run: &dyn HandSource, match_plan: &MatchPlan) -> anyhow::Result<Self> {
        let TournamentRef { event_index: event, repetition, .. } =
            TournamentRef::find(run.settings(), match_plan.number)
                .context("the store is damaged: a match is of no event")?;
        let mut outcome = Self { event, repetition, entrants: 0, pool: 0, places: Vec::new() };
        let mut entries = vec![None; run.settings().bots.len()];
        for (_, bulletin) in run.room_events(match_plan)? {
            match bulletin {
                RoomEvent::Entered { player, ticket } => entries[player as usize] = Some(ticket),
                RoomEvent::RegistrationClosed { pool } => outcome.pool = pool,
                RoomEvent::Finished { player, place, prize, ticket } => {
                    let (bot, in_the_money) = (player as usize, prize > 0 || ticket);
                    let had_ticket = entries[bot] == Some(true);
                    outcome.places.push(Place {
                        bot,
                        place,
                        prize,
                        won_ticket: ticket,
                        had_ticket,
                        in_the_money,
                    });
                }
                _ => {}
            }
        }
        outcome.places.sort_by_key(|place| place.place);
        outcome.entrants = entries.iter().flatten().count();
        Ok(outcome)
    }

    /// Whether every entrant has its place, and the pool is paid.
    pub fn is_whole(&self) -> bool {
        let paid: i128 = self.places.iter().map(|place| i128::from(place.prize)).sum();
        paid == self.pool.into() && self.places.len() == self.entrants && self.entrants > 0
    }
}

/// A bot's sums in one repetition. Tickets tie its events together, so it is one sample.
#[derive(Clone, Copy, Default)]
struct Sums {
    entries: u32,
    places: u32,
    cashes: u32,
    buy_ins: i128,
    prizes: i128,
    /// The worst and the best that it could have had.
    last_places: u32,
    first_prizes: i128,
}

/// Best first: by what was won for each entry, then by average place. A bot that forfeited is last.
fn records<'a>(
    outcomes: impl Iterator<Item = &'a Outcome>,
    events: &[EventSettings],
    scores: &[BotScore],
) -> Vec<Record> {
    let mut by_bot = vec![Vec::<Sums>::new(); scores.len()];
    for outcome in outcomes {
        for place in &outcome.places {
            let (samples, repetition) = (&mut by_bot[place.bot], outcome.repetition as usize);
            samples.resize(samples.len().max(repetition + 1), Sums::default());
            let sums = &mut samples[repetition];
            sums.entries += 1;
            sums.places = sums.places.saturating_add(place.place);
            sums.cashes += u32::from(place.in_the_money);
            sums.buy_ins += i128::from(events[outcome.event].buy_in);
            sums.prizes += i128::from(place.prize);
            sums.last_places += outcome.places.len() as u32;
            sums.first_prizes += i128::from(outcome.places[0].prize);
        }
    }
    let record = |(bot, mut samples): (usize, Vec<Sums>)| {
        samples.retain(|sums| sums.entries > 0);
        let ratio_of = |parts: fn(&Sums) -> (f64, f64)| ratio(&samples.iter().map(parts).collect::<Vec<_>>());
        let cashes = ratio_of(|sums| (sums.cashes.into(), sums.entries.into()));
        let places = ratio_of(|sums| (sums.places.into(), sums.entries.into()));
        let worst_place = ratio_of(|sums| (sums.last_places.into(), sums.entries.into())).value;
        let roi = ratio_of(|sums| ((sums.prizes - sums.buy_ins) as f64, sums.buy_ins as f64));
        let best_roi =
            ratio_of(|sums| ((sums.first_prizes - sums.buy_ins) as f64, sums.buy_ins as f64)).value;
        Record {
            bot,
            entries: samples.iter().map(|sums| u64::from(sums.entries)).sum(),
            buy_ins: samples.iter().map(|sums| sums.buy_ins).sum(),
            prizes: samples.iter().map(|sums| sums.prizes).sum(),
            average_place: places.within(1.0, worst_place, samples.len()),
            in_the_money: Figure {
                ci95: cashes.ci95.and(cashes.value).map(|rate| wilson(rate, samples.len())),
                ..cashes
            },
            roi: roi.within(-1.0, best_roi, samples.len()),
        }
    };
    let mut records: Vec<Record> = by_bot.into_iter().enumerate().map(record).collect();
    let profit = |record: &Record| (record.prizes - record.buy_ins) as f64 / record.entries.max(1) as f64;
    let place = |record: &Record| record.average_place.value.unwrap_or(f64::INFINITY);
    let last = |record: &Record| (scores[record.bot].forfeited, record.entries == 0);
    records.sort_by(|a, b| {
        last(a).cmp(&last(b)).then(profit(b).total_cmp(&profit(a))).then(place(a).total_cmp(&place(b)))
    });
    records
}

/// The ratio of two sums over independent samples, with Student's interval on its residuals.
fn ratio(samples: &[(f64, f64)]) -> Figure {
    let (above, below) =
        samples.iter().fold((0.0, 0.0), |(above, below), (top, bottom)| (above + top, below + bottom));
    if below == 0.0 {
        return Figure::default();
    }
    let (value, count): (f64, f64) = (above / below, samples.len() as f64);
    let squares: f64 = samples.iter().map(|(top, bottom)| (top - value * bottom).powi(2)).sum();
    let margin =
        quantile(samples.len() as u64 - 1).map(|t| t * (squares * count / (count - 1.0)).sqrt() / below);
    Figure { value: Some(value), ci95: margin.map(|margin| [value - margin, value + margin]) }
}

/// Wilson's interval, which does not shrink to nothing for a bot that never cashed, or always did.
fn wilson(rate: f64, trials: usize) -> [f64; 2] {
    let weight = Z_SQUARED / trials as f64;
    let (middle, margin) =
        (rate + weight / 2.0, (weight * rate * (1.0 - rate) + weight * weight / 4.0).sqrt());
    [
        ((middle - margin) / (1.0 + weight)).clamp(0.0, rate),
        ((middle + margin) / (1.0 + weight)).clamp(rate, 1.0),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a buy-in of 100, where the winner takes 600.
    fn roi(wins: usize, tournaments: usize) -> [f64; 2] {
        let sample = |nth| (if nth < wins { 500.0 } else { -100.0 }, 100.0);
        let figure = ratio(&(0..tournaments).map(sample).collect::<Vec<_>>());
        figure.within(-1.0, Some(5.0), tournaments).ci95.unwrap().map(|end| (end * 1000.0).round() / 1000.0)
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
            let (mut likelihood, mut covered) = (f64::powi(1.0 - chance, 100), 0.0);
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
