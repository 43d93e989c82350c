//! The routes. Each gives a page or, under `api/`, the figures behind it.

mod bot;
mod challenge;
mod front;
mod hand;
mod hands;
mod host;
mod matches;
mod one_match;
mod organiser;
mod standings;
mod sweep;
mod team;

pub use bot::ResultRow;
use felt_arena_text::quoted;
pub use one_match::MatchPage;

use super::{PageContext, PageError, PageResult};

pub fn route(context: &PageContext) -> PageResult {
    let is_host = context.kind.has_host_pages();
    let is_html = !context.wants_json;
    match context.segments[..] {
        [] | ["standings"] => standings::answer(context),
        ["matches"] => matches::answer(context),
        ["matches", number] => one_match::answer(context, context.find_match(number)?),
        ["matches", number, "logs", bot] if is_html => one_match::logs(context, number, bot),
        ["matches", number, "hands", hand, ref rest @ ..] => hand::answer(context, number, hand, rest),
        ["bots", bot] => bot::answer(context, context.find_bot(bot)?),
        ["hands"] => hands::answer(context),
        ["events"] if is_host => host::events(context),
        ["events", name, ref rest @ ..] if is_host => host::withheld_event(context, name, rest),
        ["team"] if is_host => team::answer(context),
        ["hand-ins", number] if is_host && !is_html => team::hand_in(context, number),
        ["challenges", number, ..] if is_host => challenge::status(context, number),
        ["hands.phhs"] if challenge::is_inside(context) => challenge::hands(context),
        ["log.txt"] if challenge::is_inside(context) => challenge::log(context),
        ["host"] if is_host => organiser::answer(context),
        ["collusion"] if is_host => organiser::collusion(context),
        ["grades.csv"] if is_html => organiser::grades(context),
        ["sign-in"] if is_host && is_html && !context.gate.viewer.is_local() => host::sign_in(context),
        _ => Err(PageError::not_found(format!("There is no page {}.", quoted(&context.segments.join("/"))))),
    }
}
