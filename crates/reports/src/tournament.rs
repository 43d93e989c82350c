//! The report of one tournament or many.

use felt_arena_referee::settings::{EventSettings, FormatSettings, Prizes, TournamentSettings};
use felt_arena_scoring::{BotScore, Figure, Outcome, Record, Tournaments};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable};
use serde_json::{Value, json};

use crate::{
    Report,
    json::{bot, chips, joined},
    tables::columns,
};

fn events<'a>(report: &Report<'a>) -> &'a [EventSettings] {
    if let FormatSettings::Tournament(TournamentSettings { events, .. }) = &report.run.settings.format {
        events
    } else {
        &[]
    }
}

/// By the bot's place in the settings.
fn scores_by_bot<'a>(report: &Report<'a>) -> Vec<&'a BotScore> {
    let mut scores: Vec<&BotScore> = report.scores.standings.iter().collect();
    scores.sort_by_key(|score| score.bot);
    scores
}

pub(super) fn terms(Report { scores, .. }: &Report) -> String {
    let hands = counted(scores.matches.iter().map(|played| played.hands).sum(), "hand");
    let at_once = scores.matches.iter().map(|played| played.tables).max().filter(|&most| most > 1);
    let at_once = at_once.map(|most| format!(", {} at once", grouped(most))).unwrap_or_default();
    format!("{}{at_once}, {hands}", counted(scores.matches.len() as u64, "tournament"))
}

/// One for each event: its places if it was played once, and otherwise each bot's figures.
pub(super) fn sections(report: &Report, tournaments: &Tournaments) -> Vec<String> {
    let (events, scores) = (events(report), scores_by_bot(report));
    let section = |(index, (event, records)): (usize, (&EventSettings, &Vec<Record>))| {
        let outcomes: Vec<&Outcome> =
            tournaments.outcomes.iter().filter(|outcome| outcome.event == index).collect();
        let mut facts = vec![if event.buy_in == 0 {
            "a freeroll".to_owned()
        } else {
            format!("buy-in {}", grouped(event.buy_in))
        }];
        if let Prizes::Tickets { to, count, .. } = event.prizes {
            facts.push(format!(
                "{} to {}",
                counted(count as u64, "ticket"),
                events.get(to).map_or("", |event| &event.name)
            ));
        }
        let table = match outcomes[..] {
            [only] => {
                facts.extend([
                    counted(only.places.len() as u64, "entrant"),
                    format!("a pool of {}", grouped(only.pool)),
                ]);
                places(only, &scores)
            }
            _ => {
                facts.push(format!("played {}, with 95% intervals", counted(outcomes.len() as u64, "time")));
                figures(records, &scores)
            }
        };
        format!("{}\n{table}", printable(&format!("{}: {}", event.name, facts.join(", "))))
    };
    events.iter().zip(&tournaments.events).enumerate().map(section).collect()
}

fn places(outcome: &Outcome, scores: &[&BotScore]) -> String {
    let bubble = outcome
        .places
        .iter()
        .find(|place| !place.in_the_money)
        .map(|place| place.place)
        .filter(|&place| place > 1);
    let rows = outcome.places.iter().map(|place| {
        let remarks = [
            (place.won_ticket, "wins a ticket"),
            (!place.in_the_money && bubble == Some(place.place), "the bubble"),
            (place.had_ticket, "came with a ticket"),
            (scores[place.bot].forfeited, "forfeited"),
        ];
        let remarks: Vec<&str> =
            remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect();
        vec![
            place.place.to_string(),
            scores[place.bot].name.clone(),
            grouped(place.prize),
            remarks.join(", "),
        ]
    });
    columns([["place", "bot", "prize", ""].map(str::to_owned).to_vec()].into_iter().chain(rows), |column| {
        column % 2 == 1
    })
}

fn figures(records: &[Record], scores: &[&BotScore]) -> String {
    let cells = |figure: Figure, word: fn(f64) -> String| {
        let interval = figure.ci95.map(|[low, high]| format!("({} to {})", word(low), word(high)));
        [figure.value.map_or("-".to_owned(), word), interval.unwrap_or_default()]
    };
    let rows = (1..).zip(records).map(|(rank, record): (usize, _)| {
        let score = scores[record.bot];
        [
            [rank.to_string(), score.name.clone()],
            cells(record.average_place, |place| format!("{place:.2}")),
            cells(record.in_the_money, |rate| format!("{:.1}%", 100.0 * rate)),
            cells(record.roi, |rate| format!("{:+.1}%", 100.0 * rate)),
            [grouped(record.entries), if score.forfeited { "forfeited" } else { "" }.to_owned()],
        ]
        .concat()
    });
    let head = ["#", "bot", "place", "", "in the money", "", "return", "", "entries", ""]
        .map(str::to_owned)
        .to_vec();
    columns([head].into_iter().chain(rows), |column| column % 2 == 1)
}

fn record_fields(record: &Record) -> Value {
    json!({
        "entries": record.entries,
        "buy_ins_paid": chips(record.buy_ins),
        "prizes": chips(record.prizes),
        "average_place": record.average_place.value,
        "average_place_ci95": record.average_place.ci95,
        "in_the_money": record.in_the_money.value,
        "in_the_money_ci95": record.in_the_money.ci95,
        "roi": record.roi.value,
        "roi_ci95": record.roi.ci95,
    })
}

pub fn places_json(run: &RunReader, outcome: &Outcome) -> Value {
    let places = outcome.places.iter().map(|place| {
        json!({
            "name": run.settings.bots[place.bot].name,
            "place": place.place,
            "prize": place.prize,
            "won_ticket": place.won_ticket,
            "had_ticket": place.had_ticket,
        })
    });
    places.collect()
}

pub(super) fn json(report: &Report, tournaments: &Tournaments) -> Value {
    let (events, scores) = (events(report), scores_by_bot(report));
    let standings =
        tournaments.overall.iter().map(|record| joined([bot(scores[record.bot]), record_fields(record)]));
    let by_event = events.iter().zip(&tournaments.events).map(|(event, records)| {
        let standings = records
            .iter()
            .map(|record| joined([json!({"name": scores[record.bot].name}), record_fields(record)]));
        json!({"name": event.name, "buy_in": event.buy_in, "standings": standings.collect::<Value>()})
    });
    let each = tournaments.outcomes.iter().zip(&report.scores.matches).map(|(outcome, played)| {
        json!({
            "match": played.plan.number,
            "event": events[outcome.event].name,
            "repetition": outcome.repetition + 1,
            "hands": played.hands,
            "digest": played.digest,
            "pool": outcome.pool,
            "places": places_json(report.run, outcome),
        })
    });
    json!({"standings": standings.collect::<Value>(), "events": by_event.collect::<Value>(), "tournaments": each.collect::<Value>()})
}
