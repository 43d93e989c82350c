//! The list of hands, with the filters of `arena hands`.

use askama::Template;
use felt_arena_referee::record::WINDOW;
use felt_arena_reports::{
    analysis::{Filter, Found, Search},
    json::FoundHandJson,
};
use felt_arena_scoring::MatchSeries;
use felt_arena_text::{InputError, counted, grouped, quoted};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{game, title};
use crate::web::{
    figures::Key,
    reply::{Link, Page, Refusal},
    visit::{Answer, Query, Visit},
    words::{Faces, Signed},
};

const SWITCHES: [&str; 5] = ["worst", "best", "faults", "all_in", "showdown"];
const FIELDS: [&str; 8] = ["as", "position", "cards", "board", "note", "min_pot", "match", "from"];
const LISTED: usize = 50;
/// One request reads about this many seats' hands, which takes some tenths of a second.
const MOST_WORK: u64 = 400_000;
/// A report lists the biggest pots of this many matches, the last ones.
const MATCHES_IN_A_REPORT: usize = 100;

struct Entry {
    link: Link,
    place: String,
    name: String,
    found: Found,
}

#[derive(Template)]
#[template(path = "hands.html")]
struct Body<'a> {
    visit: &'a Visit<'a>,
    query: Query,
    entries: Vec<Entry>,
    searched: String,
    next: Option<String>,
}

impl Body<'_> {
    fn is_on(&self, key: &str) -> bool {
        self.query.get(key).and_then(switch) == Some(true)
    }
}

fn switch(text: &str) -> Option<bool> {
    match &*text.to_lowercase() {
        "true" | "on" | "1" => Some(true),
        "false" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// What one request came to.
#[derive(Default)]
struct Stretch {
    found: Vec<Found>,
    searched: u64,
    /// Where to go on, as `from` takes it.
    next: Option<String>,
}

pub(super) fn answer(visit: &Visit) -> Result<Answer, Refusal> {
    let query = visit.query(&[&SWITCHES[..], &FIELDS].concat())?;
    let Stretch { found, searched, next } =
        if visit.is_static { biggest(visit)? } else { search(visit, &query)? };
    if visit.wants_json {
        let hands = found.iter().map(|found| FoundHandJson::new(visit.gate.run, found)).collect_vec();
        return Ok(json!({"hands": hands, "searched": searched, "next": next}).into());
    }
    let entry = |found: Found| Entry {
        link: Link::new(grouped(found.hand), visit.to_hand(found.match_number, found.hand)),
        place: title(visit, &visit.gate.run.matches[found.match_number as usize - 1]),
        name: visit.name(found.bot),
        found,
    };
    let body = Body {
        visit,
        searched: counted(searched, "hand"),
        entries: found.into_iter().map(entry).collect(),
        next: next.map(|next| query.clone().with("from", next).text()),
        query,
    };
    Ok(Page::new(if visit.is_static { "The biggest pots" } else { "Hands" }, game(visit), body.render()?)
        .into())
}

fn filter(query: &Query) -> Result<Filter, Refusal> {
    let mut fields = Map::new();
    for (key, text) in &query.0 {
        let wrong = || Refusal::wrong(format!("`{key}` is `true` or `false`, not {}.", quoted(text)));
        let value =
            if SWITCHES.contains(&&**key) { switch(text).ok_or_else(wrong)?.into() } else { json!(text) };
        fields.insert(key.clone(), value);
    }
    let filter = Filter::deserialize(Value::Object(fields))?;
    if filter.worst && filter.best {
        return Err(Refusal::wrong("A list has one order: give `worst` or `best`.".to_owned()));
    }
    Ok(filter)
}

fn search(visit: &Visit, query: &Query) -> Result<Stretch, Refusal> {
    let (filter, run) = (filter(query)?, visit.gate.run);
    let search = Search::new(&filter, run, |key| format!("`{key}`"))
        .map_err(|InputError(text)| Refusal::wrong(text))?;
    let only = query.get("match").map(|number| visit.gate.open(number)).transpose()?;
    let from = query.get("from").map_or(Some((1, 1)), |text| {
        let (number, hand) = text.split_once('-')?;
        number.parse::<u32>().ok().zip(hand.parse().ok().filter(|hand| (1..1u64 << 53).contains(hand)))
    });
    let from =
        from.ok_or_else(|| Refusal::wrong("`from` is a match and a hand, such as `3-1025`.".to_owned()))?;

    let (mut stretch, mut work, is_ranked) = (Stretch::default(), 0, filter.worst || filter.best);
    let matches = only.map_or(&run.matches[..], |only| std::slice::from_ref(only.match_plan));
    let matches =
        matches.iter().filter(|match_plan| match_plan.number >= from.0 && search.may_be_in(match_plan));
    for shown in matches.filter_map(|match_plan| visit.gate.shown(match_plan)) {
        let (match_plan, first) =
            (shown.match_plan, if shown.match_plan.number == from.0 { from.1 } else { 1 });
        for window in match_plan.locate(first).1 / WINDOW.. {
            if work > MOST_WORK {
                stretch.next =
                    Some(format!("{}-{}", match_plan.number, match_plan.hand_number(1, window * WINDOW)));
                return Ok(stretch);
            }
            let hands = shown.window(
                window,
                |hand| hand >= first,
                |hand, record| {
                    if stretch.next.is_none() && !is_ranked && stretch.found.len() == LISTED {
                        stretch.next = Some(format!("{}-{hand}", match_plan.number));
                    } else if stretch.next.is_none() {
                        (stretch.searched, work) = (stretch.searched + 1, work + record.players.len() as u64);
                        stretch.found.extend(search.pick(match_plan, hand, &record));
                    }
                },
            )?;
            // A match with few hands still costs a look.
            work += 50;
            stretch.found.sort_by_key(|found| search.rank(found));
            stretch.found.truncate(LISTED);
            if stretch.next.is_some() {
                return Ok(stretch);
            }
            if hands < WINDOW {
                break;
            }
        }
    }
    Ok(stretch)
}

/// As their winners had them.
fn biggest(visit: &Visit) -> anyhow::Result<Stretch> {
    let (run, mut pots) = (visit.gate.run, Vec::new());
    for shown in run
        .matches
        .iter()
        .rev()
        .filter_map(|match_plan| visit.gate.shown(match_plan))
        .take(MATCHES_IN_A_REPORT)
    {
        let course: MatchSeries = visit.cache.get(Key::Course(shown.match_plan.number))?.unwrap_or_default();
        pots.extend(
            course.biggest.into_iter().enumerate().map(|(nth, big)| ((nth, -big.pot), shown, big.hand)),
        );
    }
    let (search, mut found) =
        (Search::new(&Filter { best: true, ..Filter::default() }, run, str::to_owned)?, Vec::new());
    for (_, shown, hand) in pots.into_iter().sorted_by_key(|&(order, ..)| order).take(LISTED) {
        found.extend(shown.hand(hand)?.and_then(|record| search.pick(shown.match_plan, hand, &record)));
    }
    found.sort_by_key(|found| -found.pot);
    Ok(Stretch { found, ..Stretch::default() })
}
