//! The routes. Each gives a page, or under `api/` the figures behind it.

mod bot;
mod hand;
mod hands;
mod host;
mod matches;
mod one_match;
mod room;
mod standings;
mod versions;

use felt_arena_referee::{
    plan::{MatchPlan, TournamentRef},
    settings::{FormatSettings, TournamentSettings},
};
use felt_arena_reports::game_line;
use felt_arena_text::{printable, quoted};

use super::{
    reply::{Link, Page, Refusal, Reply},
    visit::{Answer, Visit},
};

pub(super) fn route(visit: &Visit, parts: &[&str]) -> Result<Answer, Refusal> {
    let is_host = visit.settings.kind.is_served();
    match *parts {
        [] | ["standings"] => standings::answer(visit),
        ["matches"] => matches::answer(visit),
        ["matches", number] => one_match::answer(visit, visit.gate.numbered(number)?),
        ["matches", number, "logs", bot] if !visit.wants_json => one_match::logs(visit, number, bot),
        ["matches", number, "hands", hand, ref angle @ ..] => hand::answer(visit, number, hand, angle),
        ["bots", bot] => bot::answer(visit, bot::numbered(visit, bot)?),
        ["hands"] => hands::answer(visit),
        ["events"] if is_host => host::events(visit),
        ["events", name, ref rest @ ..] if is_host => host::event(visit, name, rest),
        ["sign-in"] if is_host && !visit.gate.is_local() && !visit.wants_json => host::sign_in(visit),
        _ => Err(Refusal::not_found(format!("There is no page {}.", quoted(&parts.join("/"))))),
    }
}

impl From<Page> for Answer {
    fn from(page: Page) -> Self {
        Self::Page(page)
    }
}

impl From<serde_json::Value> for Answer {
    fn from(json: serde_json::Value) -> Self {
        Self::Other(Reply::json(&json))
    }
}

/// A figure that stands alone, under its name.
struct Fact {
    name: &'static str,
    value: String,
    detail: String,
}

impl Fact {
    fn new(name: &'static str, value: impl ToString) -> Self {
        Self { name, value: value.to_string(), detail: String::new() }
    }

    fn with(self, detail: impl ToString) -> Self {
        Self { detail: detail.to_string(), ..self }
    }
}

fn game(visit: &Visit) -> String {
    game_line(&visit.settings.opening_game(1))
}

/// "Match 3", "Ring game", "main, tournament 12".
fn title(visit: &Visit, match_plan: &MatchPlan) -> String {
    match (&visit.settings.format, TournamentRef::find(visit.settings, match_plan.number)) {
        (FormatSettings::Tournament(TournamentSettings { repeat: 1, .. }), Some(edition)) => {
            printable(&edition.event.name)
        }
        (_, Some(edition)) => format!("{} #{}", printable(&edition.event.name), edition.repetition + 1),
        (FormatSettings::Ring { .. }, _) => "Ring game".to_owned(),
        _ => format!("Match {}", match_plan.number),
    }
}

fn match_link(visit: &Visit, match_plan: &MatchPlan) -> Link {
    Link::new(title(visit, match_plan), visit.to_match(match_plan.number))
}
