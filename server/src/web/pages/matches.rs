//! The list of matches, or of tournaments.

use askama::Template;
use felt_arena_reports::json::EstimateJson;
use felt_arena_text::{counted, grouped};
use itertools::Itertools;
use serde::Serialize;

use super::one_match;
use crate::viewer::ListedMatch;
use crate::web::{
    Answer, Link, Page, PageContext, PageError, PageResult, Signed, index::MatchProgress,
    links::ABRIDGED_MATCHES,
};

const PAGE_SIZE: usize = 50;
/// An exported list has no second page, so its first is longer.
const STATIC_PAGE_SIZE: usize = 500;
const PLAYERS_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "matches.html")]
struct MatchListBody<'a> {
    context: &'a PageContext<'a>,
    rows: Vec<MatchListRow>,
    page_links: Vec<Link>,
}

struct MatchListRow {
    link: Link,
    progress: MatchProgress,
    /// The bots with their results, the best first.
    bots: Vec<(usize, Signed)>,
}

#[derive(Serialize)]
struct MatchListJson<'a> {
    count: usize,
    page: usize,
    pages: usize,
    matches: Vec<ListedMatchJson<'a>>,
}

#[derive(Serialize)]
struct ListedMatchJson<'a> {
    r#match: u32,
    finished: bool,
    hands: u64,
    bots: Vec<ListedPlayerJson<'a>>,
}

#[derive(Serialize)]
struct ListedPlayerJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    estimate: EstimateJson,
}

pub fn answer(context: &PageContext) -> PageResult {
    if context.format.is_one_match() && !context.wants_json {
        return one_match::answer(context, context.find_match("1")?);
    }
    let query = context.request.query.filters(&["bot", "opponent", "page"])?;
    let bots = ["bot", "opponent"].iter().filter_map(|key| query.get(key));
    let bots: Vec<usize> = bots.map(|bot| context.find_bot(bot)).try_collect()?;
    let has_bots = |listed: &ListedMatch| bots.iter().all(|bot| listed.bots.contains(bot));
    let mut found = context.gate.matches().filter(has_bots).collect_vec();
    if context.kind.lists_newest_first() && !context.is_abridged() {
        found.reverse();
    }
    let size = if context.is_static { STATIC_PAGE_SIZE } else { PAGE_SIZE };
    let page = context.request.query.number("page")?.unwrap_or(1) as usize;
    let pages = found.len().div_ceil(size).max(1);
    if !(1..=pages).contains(&page) {
        return Err(PageError::not_found(format!("There is no page {page}. The list has {pages}.")));
    }
    let on_page = found.iter().copied().skip((page - 1) * size).take(size);
    if context.wants_json {
        let matches = on_page.map(|listed| row_json(context, listed)).try_collect()?;
        return Answer::json(&MatchListJson { count: found.len(), page, pages, matches });
    }

    let rows = on_page.map(|listed| row(context, listed)).try_collect()?;
    let neighbours = [("← Previous", page - 1), ("Next →", page + 1)].into_iter();
    let neighbours = neighbours.filter(|(_, to)| (1..=pages).contains(to) && !context.is_static);
    let page_links =
        neighbours.map(|(text, to)| Link::new(text, query.clone().with("page", to).text())).collect();
    let words = context.words();
    let names = bots.iter().map(|&bot| context.bot_name(bot)).join(" and ");
    let whose = if bots.is_empty() { names } else { format!(" of {names}") };
    let title = words.list_title.to_owned() + &whose;
    let part = match pages {
        _ if context.is_abridged() => {
            format!(", of which the first {ABRIDGED_MATCHES} have pages in this report")
        }
        1 => String::new(),
        _ if context.is_static => format!(", of which these are {size}"),
        _ => format!(", page {page} of {pages}"),
    };
    let subtitle =
        format!("{} · {}{part}", context.game_line(), counted(found.len() as u64, words.match_noun));
    Page::new(title, subtitle, MatchListBody { context, rows, page_links }).answer(context.is_live())
}

fn row(context: &PageContext, listed: ListedMatch) -> PageResult<MatchListRow> {
    let progress = context.match_progress(listed)?;
    let bots = context.format.ranked_bots(listed, &progress)?;
    Ok(MatchListRow { link: context.match_link(listed), progress, bots })
}

fn row_json<'a>(context: &PageContext, listed: ListedMatch<'a>) -> anyhow::Result<ListedMatchJson<'a>> {
    let MatchProgress { hands, is_done, estimates } = context.match_progress(listed)?;
    let players = listed.names().into_iter().zip(estimates.iter().map(EstimateJson::new));
    let bots = players.map(|(name, estimate)| ListedPlayerJson { name, estimate }).collect();
    Ok(ListedMatchJson { r#match: listed.number, finished: is_done, hands, bots })
}
