//! The replayer.

use crate::web::words::joined;
use askama::Template;
use felt_arena_engine::{Event, Seat, position_name};
use felt_arena_referee::record::{HandRecord, HandSource, deck_number, fault_name};
use felt_arena_reports::{Story, describe_action, game_line};
use felt_arena_text::{grouped, quoted};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{match_link, title};
use crate::web::{
    felt::Croupier,
    gate::Shown,
    replay::{Angle, Replay, step_ends},
    reply::{Link, Page, Refusal},
    visit::{Answer, Visit},
};

#[derive(Template)]
#[template(path = "hand.html")]
struct Body {
    views: Vec<Link>,
    legs: Vec<Link>,
    ways: Vec<Link>,
    replays: Vec<Replay>,
}

fn stored(visit: &Visit, shown: Shown, number: &str) -> Result<(u64, HandRecord), Refusal> {
    let hand = number.parse().unwrap_or(0);
    if let Some(record) = shown.hand(hand)? {
        return Ok((hand, record));
    }
    let hands = visit.gate.run.deals_stored(shown.match_plan)? * u64::from(shown.match_plan.legs);
    let (title, number) = (title(visit, shown.match_plan), quoted(number));
    Err(Refusal::not_found(format!(
        "{title} has no hand {number}. They count from 1, and it has {}.",
        grouped(hands)
    )))
}

/// `angle` is the rest of the path: nothing, `seats/N` or `beside/HAND`.
pub(super) fn answer(visit: &Visit, number: &str, hand: &str, angle: &[&str]) -> Result<Answer, Refusal> {
    let shown = visit.gate.open(number)?;
    let (match_plan, (hand, mut record)) = (shown.match_plan, stored(visit, shown, hand)?);
    let (game, names, seats) =
        (visit.settings.game.game(), visit.gate.run.names(match_plan), record.players.len());
    let (mut seat, mut beside) = (None, None);
    match *angle {
        [] => {}
        ["seats", number] => {
            let wrong = || {
                Refusal::not_found(format!(
                    "There is no seat {}. They run from 0 to {}.",
                    quoted(number),
                    seats - 1
                ))
            };
            let own = number.parse().ok().filter(|&seat: &Seat| seat < seats).ok_or_else(wrong)?;
            let player = record.players[own];
            (seat, record) = (Some(own), record.redact_for(&[player]));
        }
        ["beside", other] if !visit.wants_json => beside = Some(stored(visit, shown, other)?),
        _ => return Err(Refusal::not_found("A hand has the pages `seats/N` and `beside/HAND`.".to_owned())),
    }
    let story = |record| Story { game: &game, record, names: &names, rehearsed: &[] };
    let (leg, index) = match_plan.locate(hand);
    let deal = deck_number(match_plan.first_deal + index, record.redealt);
    if visit.wants_json {
        let place = json!({"match": match_plan.number, "hand": hand, "leg": leg, "deal": deal});
        return Ok(joined([place, figures(&story(&record))]).into());
    }

    // One player stays at the bottom from hand to hand. Beside another leg it is one seat, and so its cards.
    let nearest = seat.or(record.players.iter().position_min()).unwrap_or(0);
    let angle = Angle { nearest, odds: seat.is_none(), step: first_step(visit, &record)?, prefix: "" };
    let mut replays = vec![Replay::new(&story(&record), angle)];
    if let Some((other, record)) = &beside {
        let angle = Angle { nearest: nearest.min(record.players.len() - 1), prefix: "other-", ..angle };
        replays.push(Replay::new(&story(record), angle));
        for (replay, hand) in replays.iter_mut().zip([hand, *other]) {
            replay.heading = format!("Hand {}, leg {}", grouped(hand), match_plan.locate(hand).0);
        }
    }

    let to = |rest: String| visit.to(&format!("matches/{}/hands/{hand}{rest}", match_plan.number));
    let bot = |seat: Seat| match_plan.bots[record.players[seat] as usize];
    let known = (0..seats).filter(|&seat| visit.gate.knows(bot(seat))).collect_vec();
    let all = if known.len() == seats { "All cards" } else { "The table" };
    // A report would grow by a page for every seat and leg, so it has the two seats that mattered, and one leg.
    let extremes = [record.payoffs.iter().position_min(), record.payoffs.iter().position_max()];
    let known = known.into_iter().filter(|&own| !visit.is_static || extremes.contains(&Some(own)));
    let views = known
        .map(|own| Link::new(visit.name(bot(own)), to(format!("/seats/{own}"))).current(seat == Some(own)));
    let deals = visit.gate.run.deals_stored(match_plan)?;
    let legs = (1..=match_plan.legs).filter(|&other| other != leg && index < deals);
    let legs = legs.filter(|&other| !visit.is_static || other == leg % match_plan.legs + 1).map(|other| {
        let number = match_plan.hand_number(other, index);
        let is_current = beside.as_ref().is_some_and(|(beside, _)| *beside == number);
        let text = if match_plan.legs == 2 { "Other leg".to_owned() } else { format!("Leg {other}") };
        Link::new(text, to(if is_current { String::new() } else { format!("/beside/{number}") }))
            .current(is_current)
    });
    let turns = [("← Hand", hand - 1), ("Hand →", hand + 1)].into_iter();
    let turns = turns
        .filter(|&(_, other)| !visit.is_static && (1..=deals * u64::from(match_plan.legs)).contains(&other));
    let body = Body {
        views: [Link::new(all, to(String::new())).current(seat.is_none())].into_iter().chain(views).collect(),
        legs: legs.collect(),
        ways: [match_link(visit, match_plan)]
            .into_iter()
            .chain([Link::new("JSON", visit.to(&format!("api/matches/{}/hands/{hand}", match_plan.number)))])
            .chain(turns.map(|(text, other)| Link::new(text, visit.to_hand(match_plan.number, other))))
            .collect(),
        replays,
    };
    let place = match (match_plan.legs, record.round_of_hands) {
        (1, 0) => game_line(&visit.settings.game),
        (1, _) => format!("table {} · {}", record.table, visit.settings.game.preset),
        (legs, _) => {
            format!("deal {}, leg {leg} of {legs} · {}", grouped(deal), game_line(&visit.settings.game))
        }
    };
    Ok(Page::new(
        format!("Hand {}", grouped(hand)),
        format!("{} · {place}", title(visit, match_plan)),
        body.render()?,
    )
    .into())
}

fn first_step(visit: &Visit, record: &HandRecord) -> Result<usize, Refusal> {
    let Some(number) = visit.number("decision")? else {
        return Ok(visit.number("step")?.unwrap_or(0) as usize);
    };
    let decision = (number as usize)
        .checked_sub(1)
        .and_then(|index| record.decisions().nth(index))
        .ok_or_else(|| {
            Refusal::not_found(format!(
                "There is no decision {number}. They run from 1 to {}.",
                record.decisions().count()
            ))
        })?;
    Ok(step_ends(record).partition_point(|&end| end <= decision.event))
}

fn figures(story: &Story) -> Value {
    let (record, mut croupier, mut decisions) = (story.record, Croupier::new(story), 0);
    let seat = |(seat, &player): (Seat, &u32)| {
        json!({
            "name": story.names[player as usize],
            "position": position_name(seat, record.players.len()),
            "stack": record.setup.seats[seat].stack,
            "chips": record.payoffs[seat],
        })
    };
    let event = |(at, &event): (usize, &Event)| {
        let mut fields = event_fields(event);
        if event.action().is_some() {
            decisions += 1;
            let choices = record.mix_at(at).map(|mix| {
                mix.choices
                    .iter()
                    .map(|choice| json!({"action": describe_action(choice.action), "probability": choice.probability}))
                    .collect_vec()
            });
            let faults = record
                .faults_at(at)
                .map(|found| json!({"code": fault_name(found.fault.code), "detail": found.fault.detail}));
            let felt = croupier.felt(0, None, true);
            let replies = json!({
                "decision": decisions,
                "equities": felt.chairs.iter().map(|chair| chair.equity).collect::<Value>(),
                "note": record.note_at(at),
                "mix": choices,
                "faults": faults.collect::<Value>(),
            });
            fields = joined([fields, replies]);
        }
        croupier.follow(event);
        fields
    };
    json!({
        "table": record.table,
        "seats": record.players.iter().enumerate().map(seat).collect::<Value>(),
        "events": record.events.iter().enumerate().map(event).collect::<Value>(),
    })
}

fn event_fields(event: Event) -> Value {
    let with_chips = |kind, seat, chips| json!({"kind": kind, "seat": seat, "chips": chips});
    let with_cards = |kind, seat, cards: felt_arena_engine::Cards| json!({"kind": kind, "seat": seat, "cards": cards.to_string()});
    match event {
        Event::Ante { seat, chips } => with_chips("ante", seat, chips),
        Event::Blind { seat, chips } => with_chips("blind", seat, chips),
        Event::Call { seat, chips } => with_chips("call", seat, chips),
        Event::Returned { seat, chips } => with_chips("returned", seat, chips),
        Event::Raise { seat, to } => json!({"kind": "raise", "seat": seat, "to": to}),
        Event::Dealt { seat, cards } => with_cards("dealt", seat, cards),
        Event::Discard { seat, cards } => with_cards("discard", seat, cards),
        Event::Show { seat, cards } => with_cards("show", seat, cards),
        Event::Fold { seat } => json!({"kind": "fold", "seat": seat}),
        Event::Check { seat } => json!({"kind": "check", "seat": seat}),
        Event::Muck { seat } => json!({"kind": "muck", "seat": seat}),
        Event::Declare { seat, declaration } => {
            json!({"kind": "declare", "seat": seat, "declaration": declaration.name()})
        }
        Event::Win { seat, pot, share, chips } => {
            json!({"kind": "win", "seat": seat, "pot": pot, "share": format!("{share:?}").to_lowercase(), "chips": chips})
        }
        Event::Round(round) => json!({"kind": "round", "round": round}),
        Event::Board(cards) => json!({"kind": "board", "cards": cards.to_string()}),
    }
}
