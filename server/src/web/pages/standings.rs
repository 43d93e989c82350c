//! The standings, and the cross-table as a heat map.

use std::collections::HashMap;

use askama::Template;
use felt_arena_referee::settings::{BotSettings, FormatSettings, Ranking};
use felt_arena_reports::{method_line, percent, rate_name};
use felt_arena_text::{counted, grouped, printable};
use itertools::Itertools;

use super::{game, one_match};
use crate::web::{
    chart::{Bar, Scale, heat},
    figures::{MOST_IN_HEAT_MAP, Row},
    reply::{Link, Page, Refusal, Reply},
    visit::{Answer, Visit},
    words::{Signed, amount, share},
};

struct Entry<'a> {
    place: String,
    is_tied: bool,
    bot: Link,
    /// At a host, its version and its owner.
    tags: Vec<String>,
    row: &'a Row,
    figure: Signed,
    bar: Bar,
}

struct Cell {
    class: String,
    text: String,
    margin: String,
    href: Option<String>,
}

#[derive(Template)]
#[template(path = "standings.html")]
struct Body<'a> {
    visit: &'a Visit<'a>,
    format: &'static str,
    unit: &'static str,
    /// Each under its heading.
    tables: Vec<(String, Vec<Entry<'a>>)>,
    remarks: Vec<String>,
    heat_map: Vec<(Link, Vec<Option<Cell>>)>,
    /// A run's only match stands on the same page.
    only_match: String,
}

#[derive(Template)]
#[template(path = "empty.html")]
struct Empty {
    is_local: bool,
}

pub(super) fn answer(visit: &Visit) -> Result<Answer, Refusal> {
    if visit.wants_json {
        return Ok(Answer::Other(Reply::new("application/json", visit.figures.standings.json.clone())));
    }
    let (all, matches) = (&visit.figures.standings.table, &visit.gate.run.matches);
    if all.hands == 0 && visit.figures.progress.stored == 0 {
        let body = Empty { is_local: visit.gate.is_local() }.render()?;
        return Ok(Page::new("No hands yet", game(visit), body).live(true).into());
    }
    let is_tournament = matches!(visit.settings.format, FormatSettings::Tournament { .. });
    let tables = match &all.events[..] {
        [_] if matches.len() == 1 => Vec::new(),
        [] | [_] => vec![(String::new(), entries(visit, &all.standings, is_tournament))],
        events => events
            .iter()
            .map(|event| (printable(&event.name), entries(visit, &event.standings, true)))
            .collect(),
    };
    let only = matches
        .iter()
        .exactly_one()
        .ok()
        .filter(|_| !visit.settings.kind.is_served())
        .and_then(|match_plan| visit.gate.shown(match_plan));
    let body = Body {
        visit,
        format: if visit.settings.kind.is_served() { "served" } else { visit.settings.format.rules().name() },
        unit: if is_tournament { "return, %" } else { rate_name(&visit.settings.game) },
        only_match: only.map(|only| one_match::body(visit, only, false)).transpose()?.unwrap_or_default(),
        remarks: remarks(visit),
        heat_map: heat_map(visit),
        tables,
    };
    let subtitle = format!("{} · {}", game(visit), counted(all.hands, "hand"));
    Ok(Page::new("Standings", subtitle, body.render()?).live(visit.is_live()).into())
}

fn entries<'a>(visit: &Visit, rows: &'a [Row], by_return: bool) -> Vec<Entry<'a>> {
    let figure = |row: &Row| match by_return {
        true => (row.roi.map(|roi| 100.0 * roi), row.roi_ci95.map(|ends| ends.map(|end| 100.0 * end))),
        false => (row.bb_per_100, row.ci95),
    };
    let settings = |row: &Row| visit.settings.bots.get(visit.index_of(&row.name));
    let rows = rows.iter().filter(|row| settings(row).is_some_and(|bot| bot.retired_from.is_none()));
    let scale = Scale::of(rows.clone().map(figure));
    let tags = |bot: &BotSettings| {
        let tags =
            [bot.fingerprint.strip_prefix("version "), Some(bot.owner()).filter(|owner| *owner != bot.name)];
        tags.into_iter().flatten().filter(|tag| !tag.is_empty()).map(printable).collect()
    };
    let entry = |(nth, row): (usize, &'a Row)| Entry {
        place: place(visit, nth, row),
        is_tied: row.tied,
        bot: visit.bot(visit.index_of(&row.name)),
        tags: settings(row).filter(|_| visit.settings.kind.is_served()).map(tags).unwrap_or_default(),
        row,
        figure: Signed::rate(figure(row).0),
        bar: scale.bar(figure(row).0, figure(row).1),
    };
    (1..).zip(rows).map(entry).collect()
}

/// Of the `nth` row, from 1. At a host a bot has none until it has a rate, nor after a new version has come.
pub(super) fn place(visit: &Visit, nth: usize, row: &Row) -> String {
    let place = row.place.or((!visit.settings.kind.is_served()).then_some(nth));
    place.map_or("–".to_owned(), |place| format!("{}{place}", if row.tied { "=" } else { "" }))
}

fn remarks(visit: &Visit) -> Vec<String> {
    let all = &visit.figures.standings.table;
    let remarks = [
        (
            all.standings.iter().any(|row| row.tied),
            "Bots that share a place, marked =, cannot be told apart yet",
        ),
        (
            visit.settings.ranking == Ranking::RunOff && !all.provisional,
            "The order is by instant run-off; the rates are against all",
        ),
        (all.provisional, "Until all is played and scored, these figures are provisional"),
        (
            visit.settings.kind.is_served(),
            "A rate is against the whole field, whoever the bot has met so far",
        ),
        (true, method_line(visit.gate.run).trim_end()),
    ];
    let remarks = remarks.into_iter().filter(|(holds, text)| *holds && !text.is_empty());
    let cycles = all.cycles.iter().map(|cycle| {
        printable(&format!(
            "A cycle, which no order can show: {}.",
            cycle.iter().chain(cycle.first()).join(" beats ")
        ))
    });
    remarks.map(|(_, text)| format!("{text}.")).chain(cycles).collect()
}

fn heat_map(visit: &Visit) -> Vec<(Link, Vec<Option<Cell>>)> {
    let (all, matches) = (&visit.figures.standings.table, &visit.gate.run.matches);
    let names = all
        .standings
        .iter()
        .filter(|row| row.place.is_some())
        .take(MOST_IN_HEAT_MAP)
        .map(|row| row.name.as_str())
        .collect_vec();
    if names.len() < 3 || matches.len() < 2 || all.cross_table.is_empty() {
        return Vec::new();
    }
    // The cross-table is in the order of the standings.
    let pairings = all.cross_table.iter().take_while(|pairing| names.contains(&&*pairing.name));
    let pairings: HashMap<_, _> =
        pairings.map(|pairing| ((&*pairing.name, &*pairing.opponent), pairing)).collect();
    let pairs =
        || names.iter().cartesian_product(&names).filter_map(|(&one, &other)| pairings.get(&(one, other)));
    let most = pairs().filter_map(|pairing| pairing.bb_per_100).fold(0.0, f64::max);
    let cell = |one: &str, other: &str| {
        let pairing = pairings.get(&(one, other))?;
        let (rate, [bot, opponent]) = (pairing.bb_per_100?, [one, other].map(|name| visit.index_of(name)));
        let is_clear = pairing.ci95.is_some_and(|[low, high]| low > 0.0 || high < 0.0);
        let margin = pairing.ci95.map(|[_, high]| format!("±{}", grouped((high - rate).round() as i128)));
        Some(Cell {
            class: if is_clear { heat(rate, most) } else { "heat unclear".to_owned() },
            text: amount(rate, usize::from(rate.abs() < 10.0)) + if pairing.forfeited { "*" } else { "" },
            margin: margin.unwrap_or_default(),
            href: super::matches::between(visit, bot, opponent),
        })
    };
    let row = |name: &&str| {
        (visit.bot(visit.index_of(name)), names.iter().map(|other| cell(name, other)).collect())
    };
    names.iter().map(row).collect()
}
