//! What only a ring game or a tournament has: tables, stacks, levels, places and prizes.

use crate::web::words::joined;
use std::collections::BTreeSet;

use askama::Template;
use felt_arena_engine::{Chips, position_name};
use felt_arena_referee::{
    plan::TournamentRef,
    record::{HandRecord, HandSource, RoomEvent, WINDOW},
    settings::{EventSettings, FormatSettings},
};
use felt_arena_reports::json::PlaceJson;
use felt_arena_scoring::{MatchSeries, Outcome};
use felt_arena_text::{counted, grouped};
use itertools::Itertools;
use serde_json::{Value, json};

use super::Fact;
use crate::web::{
    chart::{Chart, Series},
    felt::{Chair, Felt},
    gate::Shown,
    reply::{Link, Refusal},
    visit::Visit,
};

/// A graph names this many lines, and draws this many.
const NAMED_LINES: usize = 8;
const MOST_LINES: usize = 60;

/// The tables after one round of hands.
struct Room {
    hand: u64,
    last_hand: u64,
    /// Each table's hand, with its number.
    tables: Vec<(u64, HandRecord)>,
}

/// A tournament's bulletins.
struct Event<'a> {
    settings: &'a EventSettings,
    outcome: Outcome,
    /// Each with the hand at which it began.
    levels: Vec<(u64, u32)>,
    /// The hand in which the last unpaid player went out.
    bubble_hand: Option<u64>,
    paid: usize,
}

struct Finisher {
    place: u32,
    bot: Link,
    prize: Chips,
    remark: &'static str,
}

#[derive(Template)]
#[template(path = "room.html")]
struct Body<'a> {
    visit: &'a Visit<'a>,
    number: u32,
    facts: Vec<Fact>,
    chart_title: String,
    chart: Chart,
    hand: u64,
    last_hand: u64,
    moments: Vec<Link>,
    stakes: String,
    tables: Vec<(Link, Felt)>,
    finishers: Vec<Finisher>,
    /// The prizes that are still to be won.
    prizes: Vec<(usize, Chips)>,
}

fn stack(record: &HandRecord, seat: usize) -> Chips {
    record.setup.seats[seat].stack.saturating_add(record.payoffs[seat])
}

impl Room {
    /// At the hand that the address names, or else at `usual`, or else at the last.
    fn read(visit: &Visit, shown: Shown, usual: Option<u64>) -> Result<Self, Refusal> {
        let last_hand = visit.gate.run.deals_stored(shown.match_plan)?;
        let hand = visit.number("hand")?.or(usual).unwrap_or(last_hand);
        if hand > last_hand || hand == 0 && last_hand > 0 {
            return Err(Refusal::not_found(format!(
                "There is no hand {hand}. They run from 1 to {last_hand}."
            )));
        }
        // A round has a hand for each table, and a table at least two players.
        let reach = shown.match_plan.bots.len() as u64 / 2;
        let (near, mut hands) = (hand.saturating_sub(reach).max(1)..=hand + reach, Vec::new());
        for window in (near.start() - 1) / WINDOW..=near.end() / WINDOW {
            shown.window(
                window,
                |number| near.contains(&number),
                |number, record| hands.push((number, record)),
            )?;
        }
        let round = hands.iter().find(|(number, _)| *number == hand).map(|(_, record)| record.round_of_hands);
        hands.retain(|(_, record)| Some(record.round_of_hands) == round);
        hands.sort_by_key(|(_, record)| record.table);
        Ok(Self { hand, last_hand, tables: hands })
    }
}

impl<'a> Event<'a> {
    fn read(visit: &'a Visit, Shown { match_plan, .. }: Shown) -> anyhow::Result<Option<Self>> {
        let Some(TournamentRef { event: settings, .. }) =
            TournamentRef::find(visit.settings, match_plan.number)
        else {
            return Ok(None);
        };
        let outcome = Outcome::read(visit.gate.run, match_plan)?;
        let paid = settings.prizes(outcome.entrants.max(1)).len();
        let (mut levels, mut bubble_hand) = (Vec::new(), None);
        for (next, bulletin) in visit.gate.run.room_events(match_plan)? {
            match bulletin {
                RoomEvent::Level { level, .. } => levels.push((next, level)),
                RoomEvent::Finished { prize: 0, ticket: false, place, .. } if place as usize <= paid + 1 => {
                    bubble_hand = Some(next.saturating_sub(1).max(1));
                }
                _ => {}
            }
        }
        Ok(Some(Self { settings, outcome, levels, bubble_hand, paid }))
    }

    fn level_at(&self, hand: u64) -> u32 {
        self.levels.iter().filter(|&&(first, _)| first <= hand).map(|&(_, level)| level).fold(1, u32::max)
    }

    fn stakes(&self, level: u32) -> String {
        let stakes = self.settings.levels.nth(level).0;
        let blinds = format!("{}/{}", grouped(stakes.small_blind), grouped(stakes.big_blind));
        let ante = format!("ante {}", grouped(stakes.ante + stakes.big_blind_ante));
        let parts = [(stakes.big_blind, blinds), (stakes.ante + stakes.big_blind_ante, ante)];
        parts.into_iter().filter(|(chips, _)| *chips > 0).map(|(_, text)| text).join(", ")
    }

    fn left(&self) -> usize {
        self.outcome.entrants.saturating_sub(self.outcome.places.len())
    }

    fn facts(&self, last_hand: u64) -> Vec<Fact> {
        let (level, left) = (self.level_at(last_hand), self.left());
        let money = self.settings.prizes(self.outcome.entrants.max(1)).iter().sum::<Chips>();
        let buy_in = match self.settings.buy_in {
            0 => "a freeroll".to_owned(),
            chips => format!("buy-in {}", grouped(chips)),
        };
        let bubble = match (left.saturating_sub(self.paid), self.bubble_hand) {
            (0, Some(hand)) => Fact::new("Bubble", format!("Hand {}", grouped(hand))),
            (0, None) => Fact::new("Bubble", "None"),
            (1, _) => Fact::new("Bubble", "Now"),
            (more, _) => Fact::new("Bubble", format!("{more} to go")),
        };
        vec![
            Fact::new(if left == 0 { "Last level" } else { "Level" }, level).with(self.stakes(level)),
            Fact::new("Entrants", grouped(self.outcome.entrants as u64)).with(match left {
                0 => counted(last_hand, "hand"),
                left => format!("{left} left"),
            }),
            Fact::new("Prize pool", grouped(money)).with(buy_in),
            bubble.with(format!("{} paid", counted(self.paid as u64, "place"))),
        ]
    }

    fn finishers(&self, visit: &Visit) -> Vec<Finisher> {
        let places = &self.outcome.places;
        let bubble = places.iter().find(|place| !place.in_the_money).filter(|_| self.bubble_hand.is_some());
        let bubble = bubble.map(|place| place.place);
        let finishers = places.iter().map(|place| Finisher {
            place: place.place,
            bot: visit.bot(place.bot),
            prize: place.prize,
            remark: match (place.won_ticket, place.had_ticket) {
                (true, _) => "wins a ticket",
                _ if !place.in_the_money && bubble == Some(place.place) => "the bubble",
                (_, true) => "came with a ticket",
                _ => "",
            },
        });
        finishers.collect()
    }
}

pub(super) fn figures(visit: &Visit, shown: Shown) -> Result<Value, Refusal> {
    if visit.settings.format == FormatSettings::Ladder {
        return Ok(Value::Null);
    }
    let (room, names) = (Room::read(visit, shown, None)?, visit.gate.run.names(shown.match_plan));
    let tables = room.tables.iter().map(|(hand, record)| {
        let seat = |(seat, &player): (usize, &u32)| json!({"name": names[player as usize], "stack": stack(record, seat)});
        json!({"table": record.table, "hand": hand, "seats": record.players.iter().enumerate().map(seat).collect::<Value>()})
    });
    let mut all = json!({"room": tables.collect::<Value>()});
    if let Some(event) = Event::read(visit, shown)? {
        let own = json!({
            "event": event.settings.name,
            "entrants": event.outcome.entrants,
            "level": event.level_at(room.hand),
            "bubble_hand": event.bubble_hand,
            "pool": event.outcome.pool,
            "places": PlaceJson::list(visit.gate.run, &event.outcome),
        });
        all = joined([all, own]);
    }
    Ok(all)
}

pub(super) fn body(visit: &Visit, shown: Shown, course: &MatchSeries) -> Result<String, Refusal> {
    let (match_plan, event) = (shown.match_plan, Event::read(visit, shown)?);
    let bubble = event.as_ref().and_then(|event| event.bubble_hand);
    let room =
        Room::read(visit, shown, bubble.filter(|_| event.as_ref().is_some_and(|event| event.left() == 0)))?;
    let table = |(hand, record): &(u64, HandRecord)| {
        let chair = |(seat, &player): (usize, &u32)| Chair {
            name: visit.name(match_plan.bots[player as usize]),
            position: position_name(seat, record.players.len()),
            stack: stack(record, seat),
            payoff: Some(record.payoffs[seat]),
            ..Chair::default()
        };
        let felt = Felt {
            chairs: record.players.iter().enumerate().map(chair).collect(),
            nearest: record.players.iter().position_min().unwrap_or(0),
            legend: format!("Table {}", record.table),
            ..Felt::default()
        };
        (Link::new(format!("Replay hand {}", grouped(*hand)), visit.to_hand(match_plan.number, *hand)), felt)
    };
    let seated: usize = room.tables.iter().map(|(_, record)| record.players.len()).sum();
    let chips =
        room.tables.iter().flat_map(|(_, record)| &record.setup.seats).map(|seat| i128::from(seat.stack));
    let ring_facts = vec![
        Fact::new("Hands", grouped(room.last_hand)),
        Fact::new("Tables", room.tables.len()),
        Fact::new("Seated", seated).with(format!("of {}", counted(match_plan.bots.len() as u64, "bot"))),
        Fact::new("On the tables", grouped(chips.sum::<i128>())),
    ];
    let moments = [("First hand", Some(1)), ("The bubble", bubble), ("Last hand", Some(room.last_hand))];
    let moment = |(text, hand): (&str, Option<u64>)| {
        let href = visit.to(&format!("matches/{}?hand={}#tables", match_plan.number, hand?));
        Some(Link::new(text, href).current(hand == Some(room.hand)))
    };
    let unit = visit.settings.game.unit_name();
    let body = Body {
        visit,
        number: match_plan.number,
        facts: event.as_ref().map_or(ring_facts, |event| event.facts(room.last_hand)),
        chart_title: if event.is_some() { "Chip counts".to_owned() } else { format!("Winnings, in {unit}s") },
        chart: chart(visit, shown, course, event.as_ref()),
        hand: room.hand,
        last_hand: room.last_hand,
        moments: moments.into_iter().filter(|_| !visit.is_static).filter_map(moment).collect(),
        stakes: event
            .iter()
            .map(|event| (event, event.level_at(room.hand)))
            .map(|(event, level)| format!(" · level {level}, {}", event.stakes(level)))
            .collect(),
        tables: room.tables.iter().map(table).collect(),
        finishers: event.iter().flat_map(|event| event.finishers(visit)).collect(),
        prizes: event
            .iter()
            .flat_map(|event| (1..=event.left()).zip(event.settings.prizes(event.outcome.entrants.max(1))))
            .collect(),
    };
    Ok(body.render()?)
}

fn chart(
    visit: &Visit,
    Shown { match_plan, .. }: Shown,
    course: &MatchSeries,
    event: Option<&Event>,
) -> Chart {
    let unit = visit.settings.game.stakes().unit() as f64;
    let line = |player: usize| {
        let mut points = course.marks.iter().map(|mark| (mark.hands as f64, mark.points[player]));
        if event.is_none() {
            return [[0.0; 2]]
                .into_iter()
                .chain(points.map(|(x, own)| [x, own.chips as f64 / unit]))
                .collect_vec();
        }
        let stacks = points.by_ref().filter_map(|(x, own)| Some([x, own.stack? as f64]));
        stacks.take_while_inclusive(|point| point[1] > 0.0).collect()
    };
    // Whoever lasted longest comes first, and then whoever has most.
    let end = |points: &[[f64; 2]]| points.last().map_or((0, 0), |&[x, y]| (-x as i64, -y as i64));
    let lines = (0..match_plan.bots.len())
        .map(|player| (player, line(player)))
        .filter(|(_, points)| !points.is_empty());
    let lines = lines.sorted_by_key(|(_, points)| end(points)).take(MOST_LINES).collect_vec();
    // In a tournament those who are out would all have their names in one corner.
    let named: BTreeSet<usize> = match lines.len() {
        count if event.is_none() && count > NAMED_LINES => {
            (0..NAMED_LINES / 2).flat_map(|nth| [nth, count - 1 - nth]).collect()
        }
        count => (0..count.min(NAMED_LINES)).collect(),
    };
    let series = lines.into_iter().enumerate().map(|(nth, (player, points))| {
        match named.iter().position(|&at| at == nth) {
            Some(colour) => {
                Series { label: visit.name(match_plan.bots[player]), class: format!("line{colour}"), points }
            }
            None => Series { label: String::new(), class: "faint".to_owned(), points },
        }
    });
    let markers = event.and_then(|event| event.bubble_hand).map(|hand| (hand as f64, "bubble".to_owned()));
    let description = format!("Each player's chips over {}", counted(course.hands, "hand"));
    Chart::new(description, series.rev().collect(), markers.as_slice())
}
