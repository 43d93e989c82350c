//! One match: its results, its faults, its biggest pots, its bots' logs, and how to play it again.

mod json;

use std::{fs::File, io::Read};

use askama::Template;
use axum::http::StatusCode;
use felt_arena_reports::game_line;
use felt_arena_text::{grouped, printable};

use crate::viewer::{ListedMatch, MatchResults, VisibleMatch};
use crate::web::{Answer, Link, Page, PageContext, PageError, PageResult, Reply, Signed};

/// The most that is shown of each leg's log.
const LOG_BYTES: u64 = 1 << 20;

#[derive(Template)]
#[template(path = "match.html")]
struct MatchBody<'a> {
    context: &'a PageContext<'a>,
    visible: VisibleMatch<'a>,
    results: &'a MatchResults,
    is_done: bool,
    /// The HTML that the match's format adds.
    sections: String,
}

/// A `WithheldBody` stands in for a match or an event that the viewer may not see yet.
#[derive(Template)]
#[template(path = "withheld.html")]
pub struct WithheldBody {
    pub players: Vec<Link>,
    pub seed_hash: String,
}

pub fn answer(context: &PageContext, listed: ListedMatch) -> PageResult {
    let body = match listed.visible() {
        Some(visible) if context.wants_json => return json::visible(context, visible),
        None if context.wants_json => return json::withheld(listed),
        Some(visible) => body(context, visible, true)?,
        None => {
            let players = listed.bots.iter().map(|&bot| context.bot_link(bot)).collect();
            WithheldBody { players, seed_hash: listed.seed_hash() }.render()?
        }
    };
    let title = context.format.match_title(listed.number);
    let game = game_line(&context.gate.opening_game(listed.number));
    let page = match context.format.match_heading(listed) {
        Some(heading) => Page::new(heading, format!("{title} · {game}"), body),
        None => Page::new(title, game, body),
    };
    page.answer(!context.match_progress(listed)?.is_done)
}

/// Returns the HTML of a match. `stands_alone` is false when the standings are above it.
pub fn body(context: &PageContext, visible: VisibleMatch, stands_alone: bool) -> PageResult<String> {
    let results = &visible.results(context.series(visible)?)?;
    let sections = context.format.match_sections(context, visible, results, stands_alone)?;
    let is_done = context.match_progress(visible.listed)?.is_done;
    Ok(MatchBody { context, visible, results, is_done, sections }.render()?)
}

impl MatchBody<'_> {
    fn has_faults(&self) -> bool {
        !self.results.summary.forfeits.is_empty()
            || self.results.scores.iter().any(|score| !score.faults.is_empty())
    }

    /// Returns a link to the hand of a fault, if it has one and that hand has been read.
    fn fault_link(&self, hand: &Option<u64>) -> Option<Link> {
        let hand = hand.filter(|&hand| hand <= self.results.summary.hands)?;
        Some(self.context.hand_link(self.visible.plan.number, hand))
    }

    fn log_links(&self) -> Vec<Link> {
        let Self { context, visible, .. } = self;
        let path = |bot: usize| format!("matches/{}/logs/{}", visible.plan.number, bot + 1);
        let bots =
            visible.plan.bots.iter().filter(|&&bot| !context.is_static && !visible.log_files(bot).is_empty());
        bots.map(|&bot| context.link(context.bot_name(bot), &path(bot))).collect()
    }
}

/// Answers with what a bot printed in a match.
pub fn logs(context: &PageContext, number: &str, bot: &str) -> PageResult {
    let visible = context.find_visible_match(number)?;
    let bot = context.find_bot(bot)?;
    if !context.gate.shows_logs_of(bot) {
        return Err(PageError::forbidden(
            "A bot's output is for its owner and the host. Sign in with its token.",
        ));
    }
    let mut text = Vec::new();
    for (leg, path) in visible.log_files(bot) {
        text.extend(format!("== Leg {leg} ==\n").bytes());
        File::open(path)?.take(LOG_BYTES).read_to_end(&mut text)?;
    }
    if text.is_empty() {
        return Err(PageError::not_found("That bot printed nothing in this match."));
    }
    Ok(Answer::Complete(Reply::text(StatusCode::OK, text)))
}
