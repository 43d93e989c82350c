//! The pages for the host's own token: the queue, the teams, the broken bots, the grades and the report on collusion.

use std::collections::BTreeMap;

use askama::Template;
use felt_arena_reports::{
    describe_suspicion,
    json::{CollusionJson, HandIdJson},
};
use felt_arena_text::{counted, grouped};
use serde::Serialize;

use crate::contest::Upcoming;
use crate::viewer::{ContestGate, ShownHandIn, ShownProblem};
use crate::web::{Answer, Link, Moment, Page, PageContext, PageError, PageResult, Query, Reply, Signed};

const FLOWS_SHOWN: usize = 30;
const EVENTS_SHOWN: usize = 20;

#[derive(Template)]
#[template(path = "organiser.html")]
struct OrganiserBody<'a> {
    context: &'a PageContext<'a>,
    overview: Overview,
    takes_hand_ins: bool,
}

#[derive(Serialize)]
struct Overview {
    /// The hand-ins that have no verdict yet, the earliest first.
    queue: Vec<ShownHandIn>,
    problems: Vec<ShownProblem>,
    /// Each team, with the hand-in that plays for it.
    teams: BTreeMap<String, Option<ShownHandIn>>,
    upcoming: Vec<Upcoming>,
}

#[derive(Template)]
#[template(path = "collusion.html")]
struct CollusionBody<'a> {
    context: &'a PageContext<'a>,
    report: Option<&'a CollusionJson>,
}

impl CollusionBody<'_> {
    fn hand_link(&self, hand: &HandIdJson) -> Link {
        self.context.hand_link(hand.r#match, hand.hand)
    }
}

fn organisers_contest<'a>(context: &PageContext<'a>) -> PageResult<ContestGate<'a>> {
    Some(context.find_contest()?).filter(|contest| contest.is_organiser()).ok_or_else(for_the_host)
}

fn for_the_host() -> PageError {
    PageError::forbidden("This is for the host. Sign in with a token from `arena token add NAME --host`.")
}

pub fn answer(context: &PageContext) -> PageResult {
    let contest = organisers_contest(context)?;
    let mut teams: BTreeMap<_, _> = contest.teams()?.into_iter().map(|name| (name, None)).collect();
    teams
        .extend(contest.current_hand_ins()?.into_iter().map(|hand_in| (hand_in.team.clone(), Some(hand_in))));
    let mut queue = contest.hand_ins(usize::MAX, |hand_in| !hand_in.state.has_ended())?;
    queue.reverse();
    let overview = Overview { queue, problems: contest.problems()?, teams, upcoming: contest.upcoming()? };
    if context.wants_json {
        return Answer::json(&overview);
    }
    let takes_hand_ins = contest.terms()?.submissions && !context.gate.viewer.is_local();
    Page::new("Host", context.game_line(), OrganiserBody { context, overview, takes_hand_ins })
        .answer(context.is_live())
}

impl OrganiserBody<'_> {
    fn team_href(&self, name: &str) -> String {
        self.context.href("team") + &Query::default().with("name", name).text()
    }

    fn finished_events(&self) -> Vec<String> {
        let gate = &self.context.gate;
        let ladders = gate.event_names().into_iter().filter_map(|name| gate.event(&name).ok());
        ladders
            .filter(|event| event.finished && event.format == "ladder")
            .map(|event| event.name)
            .rev()
            .take(EVENTS_SHOWN)
            .collect()
    }
}

/// Answers with the standings of the host's ladder or of one of its events, as CSV with the roster's columns.
pub fn grades(context: &PageContext) -> PageResult {
    let event = context.inner_folder.and_then(|folder| folder.strip_prefix("events/"));
    let csv = context.find_contest()?.grades(event)?.ok_or_else(for_the_host)?;
    Ok(Answer::Complete(Reply::new("text/csv; charset=utf-8", csv)))
}

pub fn collusion(context: &PageContext) -> PageResult {
    let latest = context.find_contest()?.collusion().ok_or_else(for_the_host)?;
    let report = latest.outcome.transpose().map_err(anyhow::Error::msg)?;
    if context.wants_json {
        return Answer::json(&report.as_deref());
    }
    let subtitle = report
        .as_ref()
        .map(|report| format!("In the latest {} of the ladder", counted(report.hands, "hand")));
    let body = CollusionBody { context, report: report.as_deref() };
    Page::new("Collusion", subtitle.unwrap_or_default(), body).answer(latest.is_being_made)
}
