//! The pages that only a host has: its events, and the form for signing in.

use std::cmp::Reverse;

use askama::Template;
use felt_arena_text::{counted, printable, quoted};
use serde::Serialize;

use super::one_match::WithheldBody;
use crate::web::{Answer, Link, Moment, Page, PageContext, PageError, PageResult};
use crate::{
    contest::{CalledOff, Upcoming},
    tokens::TokenHolder,
    viewer::ListedEvent,
};

const PAGE_SIZE: usize = 50;
/// An event's name ends with its start in this many characters, as in `2026-12-25T06-00-00Z`.
const TIME_CHARS: usize = 20;

#[derive(Template)]
#[template(path = "events.html")]
struct EventListBody<'a> {
    context: &'a PageContext<'a>,
    list: EventList,
    older_page: Option<usize>,
}

#[derive(Serialize)]
struct EventList {
    count: usize,
    events: Vec<HeldEvent>,
    upcoming: Vec<Upcoming>,
    called_off: Vec<CalledOff>,
}

#[derive(Serialize)]
struct HeldEvent {
    #[serde(flatten)]
    event: ListedEvent,
    /// The bots that took first place. There are none until the event has been scored.
    winners: Vec<String>,
}

#[derive(Template)]
#[template(path = "sign-in.html")]
struct SignInBody<'a> {
    holder: Option<&'a TokenHolder>,
    has_failed: bool,
    /// The page from which the viewer has come, from the site's top.
    next: &'a str,
}

pub fn events(context: &PageContext) -> PageResult {
    let page = context.request.query.number("page")?.unwrap_or(1).max(1) as usize;
    let mut names = context.gate.event_names();
    names.sort_by_cached_key(|name| {
        Reverse(name.get(name.len().saturating_sub(TIME_CHARS)..).map(str::to_owned))
    });
    let on_page = names.iter().skip((page - 1).saturating_mul(PAGE_SIZE)).take(PAGE_SIZE);
    // An event that is just beginning has no store to read yet.
    let held = on_page.filter_map(|name| context.gate.event(name).ok());
    let events = held.map(|event| HeldEvent { event, winners: Vec::new() }).collect();
    let mut list = EventList { count: names.len(), events, upcoming: Vec::new(), called_off: Vec::new() };
    if let Some(contest) = context.contest {
        for held in &mut list.events {
            held.winners = contest.winners(&held.event.name)?;
        }
        list.called_off = contest.called_off()?;
        // What a host that has stopped last announced will not take place.
        if context.is_being_played {
            list.upcoming = contest.upcoming()?;
        }
    }
    if context.wants_json {
        return Answer::json(&list);
    }
    let has_older = names.len() > page.saturating_mul(PAGE_SIZE) && !context.is_static;
    let body = EventListBody { context, list, older_page: has_older.then(|| page + 1) };
    Page::new("Events", "Ladders, ring games and tournaments at set times", body).answer(context.is_live())
}

/// Answers for an event that has no site of its own, because it does not exist or is not finished.
pub fn withheld_event(context: &PageContext, name: &str, rest: &[&str]) -> PageResult {
    if !context.gate.event_names().iter().any(|known| known == name) {
        return Err(PageError::not_found(format!("There is no event {}.", quoted(name))));
    }
    if !rest.is_empty() || context.wants_json {
        return Err(PageError::forbidden("This event is not over. Its hands are shown once it is."));
    }
    let ListedEvent { preset, players, seed_hash, .. } = context.gate.event(name)?;
    let players = players.iter().map(|name| Link::new(printable(name), "")).collect();
    Page::new(printable(name), preset, WithheldBody { players, seed_hash }).answer(true)
}

pub fn sign_in(context: &PageContext) -> PageResult {
    let holder = context.gate.viewer.holder();
    let query = &context.request.query;
    let body = SignInBody {
        holder,
        has_failed: query.number("failed")?.is_some(),
        next: query.get("next").unwrap_or_default(),
    };
    Page::new(if holder.is_some() { "Signed in" } else { "Sign in" }, context.game_line(), body).answer(false)
}
