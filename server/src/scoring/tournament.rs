//! Places and prizes, and what they say of each bot over many tournaments.

use anyhow::ensure;
use felt_arena_engine::Chips;

use super::{BotScore, estimate::quantile};
use crate::{
    config::EventSettings,
    formats::{Edition, Match},
    store::{Note, Run},
};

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
    pub(super) fn of(run: &Run, events: &[EventSettings], scores: &[BotScore]) -> anyhow::Result<Self> {
        let outcome = |of: &Match| {
            let edition = Edition::of(&run.settings, of.number);
            let edition =
                edition.ok_or_else(|| anyhow::anyhow!("the store is damaged: a match is of no event"))?;
            Outcome::read(edition, &run.notes(of)?, scores.len())
        };
        let outcomes = run.matches.iter().map(outcome).collect::<anyhow::Result<Vec<_>>>()?;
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
    fn read(edition: Edition, notes: &[(u64, Note)], bots: usize) -> anyhow::Result<Self> {
        let mut outcome =
            Self { event: edition.event_index, repetition: edition.repetition, pool: 0, places: Vec::new() };
        let mut entries = vec![None; bots];
        for &(_, note) in notes {
            match note {
                Note::Entered { player, ticket } => entries[player as usize] = Some(ticket),
                Note::RegistrationClosed { pool } => outcome.pool = pool,
                Note::Finished { player, place, prize, ticket } => {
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
        let paid: i128 = outcome.places.iter().map(|place| i128::from(place.prize)).sum();
        let is_whole =
            paid == outcome.pool.into() && outcome.places.len() == entries.iter().flatten().count();
        ensure!(is_whole, "a tournament's places and prizes do not add up: the store is damaged");
        Ok(outcome)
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
        }
    }
    let record = |(bot, mut samples): (usize, Vec<Sums>)| {
        samples.retain(|sums| sums.entries > 0);
        let ratio_of = |parts: fn(&Sums) -> (f64, f64)| ratio(&samples.iter().map(parts).collect::<Vec<_>>());
        let cashes = ratio_of(|sums| (sums.cashes.into(), sums.entries.into()));
        let within = |figure: Figure, least: f64| Figure {
            ci95: figure.ci95.map(|[low, high]| [low.max(least), high]),
            ..figure
        };
        Record {
            bot,
            entries: samples.iter().map(|sums| u64::from(sums.entries)).sum(),
            buy_ins: samples.iter().map(|sums| sums.buy_ins).sum(),
            prizes: samples.iter().map(|sums| sums.prizes).sum(),
            average_place: within(ratio_of(|sums| (sums.places.into(), sums.entries.into())), 1.0),
            in_the_money: Figure {
                ci95: cashes.ci95.and(cashes.value).map(|rate| wilson(rate, samples.len())),
                ..cashes
            },
            roi: within(ratio_of(|sums| ((sums.prizes - sums.buy_ins) as f64, sums.buy_ins as f64)), -1.0),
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
    let weight = 1.959_964_f64.powi(2) / trials as f64;
    let (middle, margin) =
        (rate + weight / 2.0, (weight * rate * (1.0 - rate) + weight * weight / 4.0).sqrt());
    [
        ((middle - margin) / (1.0 + weight)).clamp(0.0, rate),
        ((middle + margin) / (1.0 + weight)).clamp(rate, 1.0),
    ]
}
