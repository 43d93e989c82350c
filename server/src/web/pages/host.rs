//! What only a host has: its events, and the form for signing in.

use askama::Template;
use felt_arena_store::{RunReader, event_dir};
use felt_arena_text::{counted, printable, quoted};
use serde_json::{Value, json};

use super::{game, one_match::Withheld};
use crate::web::{
    reply::{Link, Page, Refusal},
    visit::{Answer, Visit},
};

const IN_A_PAGE: usize = 50;
/// An event's name ends with its start, as in `2026-12-25T06-00-00Z`.
const TIME_CHARS: usize = 20;

#[derive(Template)]
#[template(path = "events.html")]
struct Events {
    /// Each with what it is.
    events: Vec<(Link, String, bool)>,
    older: Option<String>,
}

#[derive(Template)]
#[template(path = "sign-in.html")]
struct SignIn {
    /// Whose cards the viewer sees, if signed in.
    whose: Option<String>,
    has_failed: bool,
}

pub(super) fn events(visit: &Visit) -> Result<Answer, Refusal> {
    let (host, page) = (visit.gate.run, visit.number("page")?.unwrap_or(1).max(1) as usize);
    let mut names = host.events();
    names.sort_by_cached_key(|name| {
        std::cmp::Reverse(name.get(name.len().saturating_sub(TIME_CHARS)..).map(str::to_owned))
    });
    let listed = names.iter().skip((page - 1).saturating_mul(IN_A_PAGE)).take(IN_A_PAGE);
    // One that is just beginning has no store to read yet.
    let listed = listed.filter_map(|name| Some((name, RunReader::open(&event_dir(&host.dir, name)).ok()?)));
    if visit.wants_json {
        let event = |(name, run): (_, RunReader)| json!({"name": name, "format": run.settings.format.rules().name(), "finished": run.finished});
        return Ok(json!({"count": names.len(), "events": listed.map(event).collect::<Value>()}).into());
    }
    let event = |(name, RunReader { settings, finished, .. }): (&String, _)| {
        let what = format!(
            "{} {}, {}",
            settings.game.preset,
            settings.format.rules().name(),
            counted(settings.bots.len() as u64, "bot")
        );
        (Link::new(printable(name), visit.to(&format!("events/{name}/"))), what, finished)
    };
    let has_older = names.len() > page.saturating_mul(IN_A_PAGE) && !visit.is_static;
    let body = Events {
        events: listed.map(event).collect(),
        older: has_older.then(|| format!("?page={}", page + 1)),
    };
    Ok(Page::new("Events", "Ring games and tournaments, the latest first", body.render()?).live(true).into())
}

/// An event that has no site of its own: there is none, or it is not finished.
pub(super) fn event(visit: &Visit, name: &str, rest: &[&str]) -> Result<Answer, Refusal> {
    let host = visit.gate.run;
    if !host.events().iter().any(|known| known == name) {
        return Err(Refusal::not_found(format!("There is no event {}.", quoted(name))));
    }
    if !rest.is_empty() || visit.wants_json {
        return Err(Refusal::forbidden("This event is not over. Its hands are shown once it is.".to_owned()));
    }
    let RunReader { settings, .. } = RunReader::open(&event_dir(&host.dir, name))?;
    let players = settings.bots.iter().map(|bot| Link::new(printable(&bot.name), String::new())).collect();
    let body = Withheld { players, seed_hash: settings.seed_hash() };
    Ok(Page::new(printable(name), &settings.game.preset, body.render()?).live(true).into())
}

pub(super) fn sign_in(visit: &Visit) -> Result<Answer, Refusal> {
    let whose = visit.gate.holder().map(|holder| match holder.is_host {
        true => "every bot".to_owned(),
        false => format!("the bots of {}", printable(&holder.owner)),
    });
    let title = if whose.is_some() { "Signed in" } else { "Sign in" };
    Ok(Page::new(
        title,
        game(visit),
        SignIn { whose, has_failed: visit.number("failed")?.is_some() }.render()?,
    )
    .into())
}
