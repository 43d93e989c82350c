//! One match: its results, its faults, its biggest pots, its bots' logs, and how to play it again.

mod command;
mod json;

use std::{fs::File, io::Read};

use askama::Template;
use axum::http::StatusCode;
use felt_arena_reports::{game_line, json::RestartJson};
use felt_arena_text::{counted, grouped, printable};

use self::command::ShownCommand;
use crate::viewer::{ListedMatch, MatchResults, Redacted, VisibleMatch};
use crate::web::{Answer, Link, Page, PageContext, PageError, PageResult, Reply, Signed};

/// The most that is shown of each leg's log.
const LOG_BYTES: u64 = 1 << 20;

/// A `MatchPage` is all that the HTML and the JSON of a visible match are made from.
#[derive(Template)]
#[template(path = "match.html")]
pub struct MatchPage<'a> {
    pub context: &'a PageContext<'a>,
    pub visible: VisibleMatch<'a>,
    pub results: Redacted<MatchResults>,
    /// Whether the match has a page to itself. Otherwise the standings are above it.
    pub stands_alone: bool,
    is_done: bool,
    command: ShownCommand,
    arena_version: String,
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
        Some(visible) if context.wants_json => {
            return json::visible(&MatchPage::new(context, visible, true)?);
        }
        None if context.wants_json => return json::withheld(listed),
        Some(visible) => MatchPage::new(context, visible, true)?.html()?,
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

impl<'a> MatchPage<'a> {
    pub fn new(context: &'a PageContext, visible: VisibleMatch<'a>, stands_alone: bool) -> PageResult<Self> {
        let results = visible.results(context.series(visible)?)?;
        let is_done = context.match_progress(visible.listed)?.is_done;
        let command = ShownCommand::new(context, visible)?;
        let arena_version = context.gate.arena_version()?;
        Ok(Self { context, visible, results, stands_alone, is_done, command, arena_version })
    }

    /// Returns the sections of the match's format, followed by those that every match has.
    pub fn html(&self) -> PageResult<String> {
        Ok(self.context.format.match_sections(self)? + &self.render()?)
    }

    fn has_faults(&self) -> bool {
        self.results
            .scores
            .iter()
            .any(|score| score.forfeited || score.restarts > 0 || !score.faults.is_empty())
    }

    fn restart_heading(&self, RestartJson { crash, hands_given_up }: &RestartJson) -> String {
        let hands = counted(*hands_given_up as u64, "hand");
        format!("restarted in leg {}, and gave up {hands}: {}", crash.leg, crash.code)
    }

    fn restart_cause(&self, RestartJson { crash, .. }: &RestartJson) -> String {
        let exit = crash.exit.as_ref().map(|exit| format!(", and its process {exit}"));
        crash.detail.clone() + &exit.unwrap_or_default()
    }

    /// Returns a link to the hand of a fault, if it has one and that hand has been read.
    fn fault_link(&self, hand: &Option<u64>) -> Option<Link> {
        let hand = hand.filter(|&hand| hand <= self.results.summary.hands)?;
        Some(self.context.hand_link(self.visible.plan.number, hand))
    }

    /// Returns a link to one of the biggest pots. An abridged report has a page for only the first.
    fn pot_link(&self, hand: &u64, is_first: &bool) -> Link {
        if self.context.is_abridged() && !is_first {
            return Link::new(format!("Hand {}", grouped(*hand)), "");
        }
        self.context.hand_link(self.visible.plan.number, *hand)
    }

    fn log_links(&self) -> Vec<Link> {
        let Self { context, visible, .. } = self;
        let path = |bot: usize| format!("matches/{}/logs/{}", visible.plan.number, bot + 1);
        let has_logs = |&&bot: &&usize| !context.is_static && !visible.log_files(bot).is_empty();
        let bots = visible.plan.bots.iter().filter(has_logs);
        bots.map(|&bot| context.link(context.bot_name(bot), &path(bot))).collect()
    }
}

/// Answers with what a bot printed in a match.
pub fn logs(context: &PageContext, number: &str, bot: &str) -> PageResult {
    let visible = context.find_visible_match(number)?;
    let bot = context.find_bot(bot)?;
    if !context.gate.shows_logs_of(bot) {
        let text = "A bot's output is for its owner and the host. Sign in with its token.";
        return Err(PageError::forbidden(text));
    }
    let text = read_logs(visible, bot)?;
    if text.is_empty() {
        return Err(PageError::not_found(
            "There is no log of that bot in this match. A remote or silent bot leaves none, and a backup keeps none.",
        ));
    }
    Ok(Answer::Complete(Reply::text(StatusCode::OK, text)))
}

/// Returns all of a bot's logs in a match that the viewer may read.
pub(super) fn read_logs(visible: VisibleMatch, bot: usize) -> std::io::Result<Vec<u8>> {
    let mut text = Vec::new();
    for (leg, path) in visible.log_files(bot) {
        text.extend(format!("== Leg {leg} ==\n").bytes());
        File::open(path)?.take(LOG_BYTES).read_to_end(&mut text)?;
    }
    Ok(text)
}
