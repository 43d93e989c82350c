//! The list of matches, or of tournaments.

use crate::web::words::joined;
use askama::Template;
use felt_arena_referee::{plan::MatchPlan, record::HandSource, settings::FormatSettings};
use felt_arena_reports::{json::EstimateJson, rate_name};
use felt_arena_scoring::{Estimate, Outcome};
use felt_arena_text::{counted, grouped};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{bot, game, match_link, one_match};
use crate::web::{
    figures::{Key, Reading},
    reply::{Link, Page, Refusal},
    visit::{Answer, Visit},
    words::Signed,
};

const IN_A_PAGE: usize = 50;
/// A report's list has no second page.
const IN_A_REPORT: usize = 500;
const PLAYERS_SHOWN: usize = 6;

struct Entry {
    link: Link,
    state: &'static str,
    hands: u64,
    /// The best first, each with its rate or its prize.
    players: Vec<(Link, Signed)>,
    others: usize,
}

#[derive(Template)]
#[template(path = "matches.html")]
struct Body {
    figure: String,
    entries: Vec<Entry>,
    pages: Vec<Link>,
}

/// The way to the matches in which two bots met.
pub(super) fn between(visit: &Visit, bot: usize, opponent: usize) -> Option<String> {
    let matches = &visit.gate.run.matches;
    let mut met = matches
        .iter()
        .filter(|match_plan| match_plan.bots.contains(&bot) && match_plan.bots.contains(&opponent));
    let only = (matches.len() <= IN_A_REPORT).then(|| met.next().filter(|_| met.next().is_none())).flatten();
    match only {
        Some(only) => Some(visit.to_match(only.number)),
        None if visit.is_static => None,
        None => Some(visit.to(&format!("matches?bot={}&opponent={}", bot + 1, opponent + 1))),
    }
}

pub(super) fn answer(visit: &Visit) -> Result<Answer, Refusal> {
    let all = &visit.gate.run.matches;
    if let ([only], false, FormatSettings::Ring { .. }) = (&all[..], visit.wants_json, &visit.settings.format)
    {
        return one_match::answer(visit, only);
    }
    let query = visit.query(&["bot", "opponent", "page"])?;
    let bots = ["bot", "opponent"].iter().filter_map(|key| query.get(key));
    let bots: Vec<usize> = bots.map(|number| bot::numbered(visit, number)).try_collect()?;
    let mut found =
        all.iter().filter(|match_plan| bots.iter().all(|bot| match_plan.bots.contains(bot))).collect_vec();
    if visit.settings.kind.is_served() {
        found.reverse();
    }
    let size = if visit.is_static { IN_A_REPORT } else { IN_A_PAGE };
    let (page, pages) = (visit.number("page")?.unwrap_or(1) as usize, found.len().div_ceil(size).max(1));
    if !(1..=pages).contains(&page) {
        return Err(Refusal::not_found(format!("There is no page {page}. The list has {pages}.")));
    }
    let listed = found.iter().skip((page - 1) * size).take(size);
    if visit.wants_json {
        let matches: Vec<Value> = listed.map(|match_plan| summary(visit, match_plan)).try_collect()?;
        return Ok(json!({"count": found.len(), "page": page, "pages": pages, "matches": matches}).into());
    }

    let is_tournament = matches!(visit.settings.format, FormatSettings::Tournament { .. });
    let turns = [("← Previous", page - 1), ("Next →", page + 1)].into_iter();
    let turns = turns.filter(|(_, to)| (1..=pages).contains(to) && !visit.is_static);
    let body = Body {
        figure: if is_tournament { "prizes" } else { rate_name(&visit.settings.game) }.to_owned(),
        entries: listed.map(|match_plan| entry(visit, match_plan, is_tournament)).try_collect()?,
        pages: turns.map(|(text, to)| Link::new(text, query.clone().with("page", to).text())).collect(),
    };
    let (title, noun) = if is_tournament { ("Tournaments", "tournament") } else { ("Matches", "match") };
    let whose = bots.iter().map(|&bot| visit.name(bot)).join(" and ");
    let title = if bots.is_empty() { title.to_owned() } else { format!("{title} of {whose}") };
    let part = match (pages, visit.is_static) {
        (1, _) => String::new(),
        (_, true) => format!(", of which these are {size}"),
        (_, false) => format!(", page {page} of {pages}"),
    };
    let subtitle = format!("{} · {}{part}", game(visit), counted(found.len() as u64, noun));
    Ok(Page::new(title, subtitle, body.render()?).live(visit.is_live()).into())
}

fn reading(visit: &Visit, match_plan: &MatchPlan) -> anyhow::Result<Reading> {
    let kept =
        visit.gate.shown(match_plan).map(|_| visit.cache.get(Key::Reading(match_plan.number))).transpose()?;
    let mut reading: Reading = kept.flatten().unwrap_or_default();
    reading.estimates.resize(match_plan.bots.len(), Estimate::default());
    Ok(reading)
}

fn summary(visit: &Visit, match_plan: &MatchPlan) -> anyhow::Result<Value> {
    let Reading { deals, is_done, estimates } = reading(visit, match_plan)?;
    let bot = |(name, estimate)| joined([json!({"name": name}), json!(EstimateJson::new(estimate))]);
    Ok(json!({
        "match": match_plan.number,
        "finished": is_done,
        "hands": deals * u64::from(match_plan.legs),
        "bots": visit.gate.run.names(match_plan).into_iter().zip(&estimates).map(bot).collect::<Value>(),
    }))
}

fn entry(visit: &Visit, match_plan: &MatchPlan, is_tournament: bool) -> anyhow::Result<Entry> {
    let Reading { deals, is_done, estimates } = reading(visit, match_plan)?;
    let mut players =
        match_plan.bots.iter().copied().zip(estimates.iter().map(|own| own.per_100)).collect_vec();
    players.sort_by(|a, b| b.1.unwrap_or(0.0).total_cmp(&a.1.unwrap_or(0.0)));
    let mut players = players.into_iter().map(|(bot, rate)| (bot, Signed::rate(rate))).collect_vec();
    if is_tournament {
        let places = if is_done { Outcome::read(visit.gate.run, match_plan)?.places } else { Vec::new() };
        players = places.iter().map(|place| (place.bot, Signed::chips(place.prize))).collect();
    }
    Ok(Entry {
        link: match_link(visit, match_plan),
        state: if is_done { "" } else { "not finished" },
        hands: deals * u64::from(match_plan.legs),
        others: players.len().saturating_sub(PLAYERS_SHOWN),
        players: players
            .into_iter()
            .take(PLAYERS_SHOWN)
            .map(|(bot, figure)| (visit.bot(bot), figure))
            .collect(),
    })
}
