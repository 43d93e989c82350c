//! The report of one tournament or many.

use anyhow::Context;
use felt_arena_engine::Chips;
use felt_arena_referee::{
    plan::{MatchPlan, TournamentRef},
    record::{HandSource, RoomEvent},
    settings::{EventSettings, GameSettings, Prizes},
};
use felt_arena_scoring::{BotScore, Ratio, TournamentRecord, TournamentResult, TournamentScores};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable};
use itertools::Itertools;
use serde::Serialize;

use super::{FormatJson, FormatReport};
use crate::{
    Report,
    json::{BotJson, ChipTotal},
    text::{
        hand_context::table_heading,
        tables::{place_cell, table},
        words::{crash_labels, labels},
    },
};

impl FormatReport for TournamentScores {
    fn overview(&self, Report { scores, .. }: &Report) -> String {
        let hands = counted(scores.matches.iter().map(|played| played.hands).sum(), "hand");
        let at_once = scores.matches.iter().map(|played| played.tables).max().filter(|&most| most > 1);
        let at_once = at_once.map(|most| format!(", {} at once", grouped(most))).unwrap_or_default();
        format!("{}{at_once}, {hands}", counted(scores.matches.len() as u64, "tournament"))
    }

    /// Returns a section for each event: its places if it was played once, and otherwise each bot's averages.
    fn sections(&self, report: &Report) -> Vec<String> {
        let events = events(report);
        let scores = report.scores_by_bot();
        let sections = events.iter().zip(&self.events).enumerate().map(|(index, (event, records))| {
            let mut heading = match event.buy_in {
                0 => format!("{}: a freeroll", event.name),
                buy_in => format!("{}: buy-in {}", event.name, grouped(buy_in)),
            };
            if let Prizes::Tickets { to, count, .. } = event.prizes {
                let target = events.get(to).map_or("", |event| &event.name);
                heading += &format!(", {} to {target}", counted(count as u64, "ticket"));
            }
            let outcomes = self.results.iter().filter(|outcome| outcome.event == index).collect_vec();
            let table = if let [only] = outcomes[..] {
                let entrants = counted(only.places.len() as u64, "entrant");
                heading += &format!(", {entrants}, a pool of {}", grouped(only.pool));
                places_table(only, &scores)
            } else {
                heading +=
                    &format!(", played {}, with 95% intervals", counted(outcomes.len() as u64, "time"));
                averages_table(records, &scores)
            };
            format!("{}\n{table}", printable(&heading))
        });
        sections.collect()
    }

    fn describe_forfeit(&self, _: &Report, _: u64) -> String {
        "forfeited. It was blinded away, and ranks last.".to_owned()
    }

    fn json(&self, report: &Report) -> FormatJson {
        let events = events(report);
        let scores = report.scores_by_bot();
        let standings = self.overall.iter().map(|record| TournamentStandingJson {
            bot: BotJson::new(scores[record.bot]),
            record: RecordJson::new(record),
        });
        let event_standing = |record: &TournamentRecord| EventStandingJson {
            name: scores[record.bot].name.clone(),
            record: RecordJson::new(record),
        };
        let by_event = events.iter().zip(&self.events).map(|(event, records)| EventJson {
            name: event.name.clone(),
            buy_in: event.buy_in,
            standings: records.iter().map(event_standing).collect(),
        });
        let tournaments =
            self.results.iter().zip(&report.scores.matches).map(|(outcome, played)| TournamentJson {
                r#match: played.plan.number,
                event: events[outcome.event].name.clone(),
                repetition: outcome.repetition + 1,
                hands: played.hands,
                digest: played.digest.clone(),
                pool: outcome.pool,
                places: PlaceJson::list(report.run, outcome),
            });
        FormatJson::Tournaments(TournamentsJson {
            standings: standings.collect(),
            events: by_event.collect(),
            tournaments: tournaments.collect(),
        })
    }
}

pub(super) fn hand_heading(
    run: &RunReader,
    match_plan: &MatchPlan,
    hand: u64,
    table: u32,
) -> anyhow::Result<String> {
    let levels = run.room_events(match_plan)?.into_iter().filter_map(|(next_hand, event)| match event {
        RoomEvent::Level { level, .. } if next_hand <= hand => Some(level),
        _ => None,
    });
    let level = levels.fold(1, u32::max);
    let number = match_plan.number;
    let event = TournamentRef::find(&run.settings, number)
        .context("the store is damaged: a tournament has no event")?
        .event;
    let game = GameSettings { stack: event.stack, ..run.settings.game.at_stakes(&event.levels.nth(level).0) };
    let title = format!("Tournament {number} of {} ({})", run.matches.len(), printable(&event.name));
    Ok(format!("{title}, level {level}, {}", table_heading(hand, table, &game)))
}

fn events<'a>(report: &Report<'a>) -> &'a [EventSettings] {
    TournamentRef::find(&report.run.settings, 1).map_or(&[], |first| &first.all.events)
}

fn places_table(outcome: &TournamentResult, scores: &[&BotScore]) -> String {
    let first_unpaid = outcome.places.iter().find(|place| !place.in_the_money);
    let bubble = first_unpaid.map(|place| place.place).filter(|&place| place > 1);
    let rows = outcome.places.iter().map(|place| {
        let remarks = labels([
            (place.won_ticket, "wins a ticket"),
            (!place.in_the_money && bubble == Some(place.place), "the bubble"),
            (place.had_ticket, "came with a ticket"),
            (scores[place.bot].restarts > 0, "restarted"),
            (scores[place.bot].forfeited, "forfeited"),
        ]);
        vec![place.place.to_string(), scores[place.bot].name.clone(), grouped(place.prize), remarks]
    });
    table(["place", "bot", "prize", ""], rows, |column| column % 2 == 1)
}

fn averages_table(records: &[TournamentRecord], scores: &[&BotScore]) -> String {
    let cells = |figure: Ratio, write: fn(f64) -> String| {
        let interval = figure.ci95.map(|[low, high]| format!("({} to {})", write(low), write(high)));
        [figure.value.map_or("-".to_owned(), write), interval.unwrap_or_default()]
    };
    let rows = records.iter().map(|record| {
        let score = scores[record.bot];
        let mut row = vec![place_cell(record.place.number, record.place.is_tied), score.name.clone()];
        row.extend(cells(record.average_place, |place| format!("{place:.2}")));
        row.extend(cells(record.in_the_money, |share| format!("{:.1}%", 100.0 * share)));
        row.extend(cells(record.roi, |share| format!("{:+.1}%", 100.0 * share)));
        row.extend([grouped(record.entries), crash_labels(score)]);
        row
    });
    let headings = ["#", "bot", "place", "", "in the money", "", "return", "", "entries", ""];
    table(headings, rows, |column| column % 2 == 1)
}

/// The results of a run of tournaments.
#[derive(Clone, Debug, Serialize)]
pub struct TournamentsJson {
    pub standings: Vec<TournamentStandingJson>,
    pub events: Vec<EventJson>,
    pub tournaments: Vec<TournamentJson>,
}

/// A bot's standing over all the tournaments of a run.
#[derive(Clone, Debug, Serialize)]
pub struct TournamentStandingJson {
    #[serde(flatten)]
    pub bot: BotJson,
    #[serde(flatten)]
    pub record: RecordJson,
}

/// The results of one event, over all its repetitions.
#[derive(Clone, Debug, Serialize)]
pub struct EventJson {
    pub name: String,
    pub buy_in: Chips,
    pub standings: Vec<EventStandingJson>,
}

/// A bot's standing in one event.
#[derive(Clone, Debug, Serialize)]
pub struct EventStandingJson {
    pub name: String,
    #[serde(flatten)]
    pub record: RecordJson,
}

/// What a bot paid and won in the tournaments that it entered, and how it placed.
#[derive(Clone, Debug, Serialize)]
pub struct RecordJson {
    pub place: usize,
    pub tied: bool,
    pub entries: u64,
    pub buy_ins_paid: ChipTotal,
    pub prizes: ChipTotal,
    pub average_place: Option<f64>,
    pub average_place_ci95: Option<[f64; 2]>,
    pub in_the_money: Option<f64>,
    pub in_the_money_ci95: Option<[f64; 2]>,
    pub roi: Option<f64>,
    pub roi_ci95: Option<[f64; 2]>,
}

impl RecordJson {
    fn new(record: &TournamentRecord) -> Self {
        Self {
            place: record.place.number,
            tied: record.place.is_tied,
            entries: record.entries,
            buy_ins_paid: ChipTotal(record.buy_ins),
            prizes: ChipTotal(record.prizes),
            average_place: record.average_place.value,
            average_place_ci95: record.average_place.ci95,
            in_the_money: record.in_the_money.value,
            in_the_money_ci95: record.in_the_money.ci95,
            roi: record.roi.value,
            roi_ci95: record.roi.ci95,
        }
    }
}

/// The results of one tournament.
#[derive(Clone, Debug, Serialize)]
pub struct TournamentJson {
    pub r#match: u32,
    pub event: String,
    pub repetition: u32,
    pub hands: u64,
    pub digest: String,
    pub pool: Chips,
    pub places: Vec<PlaceJson>,
}

/// Where a bot finished in one tournament.
#[derive(Clone, Debug, Serialize)]
pub struct PlaceJson {
    pub name: String,
    pub place: u32,
    pub prize: Chips,
    pub won_ticket: bool,
    pub had_ticket: bool,
}

impl PlaceJson {
    /// Returns all the places of a tournament.
    pub fn list(run: &RunReader, outcome: &TournamentResult) -> Vec<Self> {
        let places = outcome.places.iter().map(|place| Self {
            name: run.settings.bots[place.bot].name.clone(),
            place: place.place,
            prize: place.prize,
            won_ticket: place.won_ticket,
            had_ticket: place.had_ticket,
        });
        places.collect()
    }
}
