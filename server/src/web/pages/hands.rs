//! The list of hands, with the filters of `arena hands`.

use askama::Template;
use axum::http::StatusCode;
use felt_arena_referee::record::{HandRecord, WINDOW};
use felt_arena_reports::{
    analysis::{Filter, FoundHand},
    json::FoundHandJson,
};
use felt_arena_text::{InputError, counted, grouped};
use itertools::Itertools;
use serde::Serialize;

use crate::viewer::{ListedMatch, VisibleMatch};
use crate::web::{
    Answer, CardRow, Page, PageContext, PageError, PageResult, Query, Signed, markup::Sentence,
};

const SWITCHES: [&str; 5] = ["worst", "best", "faults", "all_in", "showdown"];
const FIELDS: [&str; 8] = ["as", "position", "cards", "board", "note", "min_pot", "match", "from"];
const MOST_LISTED: usize = 50;
/// One request looks at about this many seats, which takes some tenths of a second.
const MOST_WORK: u64 = 400_000;
/// Opening a window counts as looking at this many seats, so that matches with few hands have a cost too.
const WINDOW_WORK: u64 = 50;
/// An exported site lists the biggest pots of this many matches, the last ones.
const STATIC_MATCHES: usize = 100;

#[derive(Template)]
#[template(path = "hands.html")]
struct HandListBody<'a> {
    context: &'a PageContext<'a>,
    query: Query,
    results: SearchResults,
    /// What is wrong with the filters, if anything. The form stays, so that it can be mended.
    mistake: Option<Sentence>,
}

/// `SearchResults` are what one request has found.
#[derive(Default)]
struct SearchResults {
    /// Each hand that was found, with the index of its game in a mix.
    found: Vec<(FoundHand, u8)>,
    /// The number of hands that were looked at.
    searched: u64,
    /// The value of `from` that goes on with the search.
    next: Option<String>,
}

#[derive(Serialize)]
struct SearchResultsJson {
    hands: Vec<FoundHandJson>,
    searched: u64,
    next: Option<String>,
}

impl HandListBody<'_> {
    fn is_on(&self, key: &str) -> bool {
        self.query.switch(key).unwrap_or(false)
    }

    /// Returns the name of the game with this index in a mix.
    fn game_name(&self, index: &u8) -> &str {
        self.context.gate.game.mix.get(usize::from(*index)).map_or("", |own| &own.preset)
    }

    /// Returns whether the list has a column for the board. Stud has one only where a hand ended with a shared card.
    fn has_boards(&self) -> bool {
        self.context.gate.game.games().iter().any(|game| game.board_cards() > 0)
            || self.results.found.iter().any(|(found, _)| !found.board.is_empty())
    }
}

pub fn answer(context: &PageContext) -> PageResult {
    let mut query = context.request.query.filters(&[&SWITCHES[..], &FIELDS].concat())?;
    // After `arena play`, the hands are the person's, until the form has been sent with another choice.
    let person =
        context.gate.local_settings().and_then(|settings| settings.bots.iter().find(|bot| bot.is_person()));
    if let Some(person) = person.filter(|_| context.request.query.get("as").is_none() && !context.wants_json)
    {
        query = query.with("as", &person.name);
    }
    let results = if context.is_static { Ok(biggest_pots(context)?) } else { search(context, &query) };
    if context.wants_json {
        let results = results?;
        let hands = results.found.iter().map(|(found, _)| context.gate.found_json(found)).collect();
        return Answer::json(&SearchResultsJson { hands, searched: results.searched, next: results.next });
    }
    let (results, mistake) = match results {
        Err(error) if error.status.is_client_error() => (SearchResults::default(), Some(error)),
        results => (results?, None),
    };
    let status = mistake.as_ref().map_or(StatusCode::OK, |error| error.status);
    let title = if context.is_static { "The biggest pots" } else { "Hands" };
    let body = HandListBody { context, query, results, mistake: mistake.map(|error| Sentence(error.text)) };
    Page { status, ..Page::new(title, context.game_line(), body) }.answer(false)
}

/// Finds a match by its number or, as the command line does, by the names of its bots or of its event.
fn find_match<'a>(context: &'a PageContext, which: &str) -> PageResult<VisibleMatch<'a>> {
    let number = context.gate.find_named_match(which).map(|listed| listed.number.to_string());
    context.find_visible_match(number.as_deref().unwrap_or(which))
}

fn read_filter(query: &Query) -> PageResult<Filter> {
    let text = |key| query.get(key).map(str::to_owned);
    let filter = Filter {
        bot: text("as"),
        worst: query.switch("worst")?,
        best: query.switch("best")?,
        faults: query.switch("faults")?,
        all_in: query.switch("all_in")?,
        showdown: query.switch("showdown")?,
        position: text("position"),
        cards: text("cards"),
        board: text("board"),
        note: text("note"),
        min_pot: text("min_pot"),
    };
    if filter.worst && filter.best {
        return Err(PageError::bad_request("A list has one order: give `worst` or `best`."));
    }
    Ok(filter)
}

/// Reads the value of `from`, which is the number of a match and the number of a hand in it.
fn read_start(text: &str) -> Option<(u32, u64)> {
    let (number, hand) = text.split_once('-')?;
    number.parse().ok().zip(hand.parse().ok().filter(|hand| (1..1 << 53).contains(hand)))
}

fn search(context: &PageContext, query: &Query) -> PageResult<SearchResults> {
    let filter = read_filter(query)?;
    let search = context.gate.search(&filter).map_err(|InputError(text)| PageError::bad_request(text))?;
    let only = query.get("match").map(|which| find_match(context, which)).transpose()?;
    let refusal = PageError::bad_request("`from` is a match and a hand, such as `3-1025`.");
    let (first_match, first_hand) = read_start(query.get("from").unwrap_or("1-1")).ok_or(refusal)?;

    let is_ranked = filter.worst || filter.best;
    let mut results = SearchResults::default();
    let mut work = 0;
    let is_wanted = |number| number >= first_match && only.is_none_or(|only| only.plan.number == number);
    let matches = context.gate.matches().filter(|listed| is_wanted(listed.number));
    for visible in matches.filter_map(ListedMatch::visible).filter(|visible| search.may_be_in(visible.plan)) {
        let plan = visible.plan;
        let first = if plan.number == first_match { first_hand } else { 1 };
        for window in plan.locate(first).1 / WINDOW.. {
            if work > MOST_WORK {
                results.next = Some(format!("{}-{}", plan.number, plan.hand_number(1, window * WINDOW)));
                return Ok(results);
            }
            let look_at = |hand, record: HandRecord| {
                if !is_ranked && results.found.len() == MOST_LISTED {
                    results.next.get_or_insert_with(|| format!("{}-{hand}", plan.number));
                } else {
                    results.searched += 1;
                    work += record.players.len() as u64;
                    results.found.extend(search.pick(plan, hand, &record).map(|found| (found, record.game)));
                }
            };
            let hands = visible.read_window(window, |hand| hand >= first, look_at)?;
            work += WINDOW_WORK;
            results.found.sort_by_key(|(found, _)| search.sort_key(found));
            results.found.truncate(MOST_LISTED);
            if results.next.is_some() {
                return Ok(results);
            } else if hands < WINDOW {
                break;
            }
        }
    }
    Ok(results)
}

/// Returns the biggest pots, each from its winner's seat. Every match's biggest is taken before any match's second.
fn biggest_pots(context: &PageContext) -> anyhow::Result<SearchResults> {
    let mut pots = Vec::new();
    for visible in context.gate.matches().rev().filter_map(ListedMatch::visible).take(STATIC_MATCHES) {
        let biggest = context.series(visible)?.biggest_pots;
        pots.extend(biggest.into_iter().zip(0..).map(|(big, rank)| (visible, big, rank)));
    }
    let search = context.gate.search(&Filter { best: true, ..Filter::default() })?;
    let mut found = Vec::new();
    for (visible, big, _) in pots.iter().sorted_by_key(|(_, big, rank)| (*rank, -big.pot)).take(MOST_LISTED) {
        let Some(record) = visible.hand(big.hand)? else { continue };
        found.extend(search.pick(visible.plan, big.hand, &record).map(|found| (found, record.game)));
    }
    found.sort_by_key(|(found, _)| -found.pot);
    Ok(SearchResults { found, ..SearchResults::default() })
}
