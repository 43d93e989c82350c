//! The routes. Each gives a page or, under `api/`, the figures behind it.

mod bot;
mod hand;
mod hands;
mod host;
mod matches;
mod one_match;
mod standings;
mod sweep;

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
        ["sign-in"] if is_host && is_html && !context.gate.viewer.is_local() => host::sign_in(context),
        _ => Err(PageError::not_found(format!("There is no page {}.", quoted(&context.segments.join("/"))))),
    }
}
