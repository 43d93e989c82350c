//! A team's page: how its bot stands, what it has handed in, and its challenges.

use std::time::SystemTime;

use askama::Template;
use axum::http::StatusCode;
use felt_arena_text::{grouped, printable, quoted};
use itertools::Itertools;
use serde::Serialize;

use super::standings::place;
use crate::contest::{Challenge, ContestTerms, HandIn, TaskState};
use crate::viewer::{ShownHandIn, ShownProblem, StandingsRow};
use crate::web::{Answer, Bar, Fact, Moment, Page, PageContext, PageError, PageResult, Signed, chart};

const MOST_LISTED: usize = 30;

#[derive(Template)]
#[template(path = "team.html")]
struct TeamBody<'a> {
    context: &'a PageContext<'a>,
    terms: ContestTerms,
    record: TeamRecord,
    /// Whether the viewer is the team itself, and not the host.
    is_own: bool,
}

#[derive(Serialize)]
struct TeamRecord {
    name: String,
    /// The number of the hand-in that plays.
    playing: Option<u64>,
    problems: Vec<ShownProblem>,
    hand_ins: Vec<ShownHandIn>,
    challenges: Vec<Challenge>,
}

pub fn answer(context: &PageContext) -> PageResult {
    let contest = context.find_contest()?;
    let name = match context.gate.viewer.holder() {
        _ if contest.is_organiser() => context
            .request
            .query
            .get("name")
            .ok_or(PageError::not_found("The host's page lists the teams."))?,
        Some(holder) => &holder.name,
        None => {
            return Err(PageError {
                status: StatusCode::UNAUTHORIZED,
                text: "Sign in with your token to see your team.".to_owned(),
            });
        }
    };
    let record = TeamRecord {
        name: name.to_owned(),
        playing: contest
            .current_hand_ins()?
            .iter()
            .find(|current| current.team == name)
            .map(|current| current.number),
        problems: contest.problems()?.into_iter().filter(|problem| problem.name == name).collect(),
        hand_ins: contest.hand_ins(MOST_LISTED, |hand_in| hand_in.team == name)?,
        challenges: contest
            .challenges()?
            .into_iter()
            .filter(|challenge| challenge.team == name)
            .take(MOST_LISTED)
            .collect(),
    };
    if context.wants_json {
        return Answer::json(&record);
    }
    let body = TeamBody { context, terms: contest.terms()?, record, is_own: !contest.is_organiser() };
    Page::new(printable(name), context.game_line(), body).answer(context.is_live())
}

/// Answers with the JSON of one hand-in. Another team's gets the same error as one that does not exist.
pub fn hand_in(context: &PageContext, number: &str) -> PageResult {
    let is_wanted = |hand_in: &HandIn| hand_in.number.to_string() == number;
    let found = context.find_contest()?.hand_ins(1, is_wanted)?.pop();
    Answer::json(&found.ok_or(PageError::not_found(format!("You have no hand-in {}.", quoted(number))))?)
}

impl TeamBody<'_> {
    /// Returns the standing of each version of the team's bot, the earliest first.
    fn versions(&self) -> Vec<&StandingsRow> {
        let rows = self.context.standings.rows.iter();
        rows.filter(|row| self.context.gate.bot(row.bot).entrant == self.record.name)
            .sorted_by_key(|row| row.bot)
            .collect()
    }

    fn versions_with_bars(&self) -> Vec<(&StandingsRow, Bar)> {
        let rows = self.versions();
        let bars = Bar::column(rows.iter().map(|row| row.rate));
        rows.into_iter().zip(bars).collect()
    }

    fn current(&self) -> Option<&StandingsRow> {
        self.versions().into_iter().find(|row| self.context.gate.bot(row.bot).is_current)
    }

    fn facts(&self) -> Vec<Fact> {
        let Some(row) = self.current() else { return vec![Fact::new("Your bot", "None yet", "")] };
        let placed = self.context.standings.rows.iter().filter(|row| row.place.is_some()).count();
        vec![
            Fact::new(
                "Place",
                place(row),
                if row.place.is_some() { format!("of {placed}") } else { "too few hands".to_owned() },
            ),
            self.context.format.headline(self.context, row),
            Fact::new("Hands", grouped(row.hands), format!("against {} of the others", row.opponents)),
            Fact::new("Faults", grouped(row.faults), format!("forfeits: {}", row.forfeits)),
        ]
    }

    fn may_hand_in(&self) -> bool {
        self.is_own && self.terms.submissions && !self.terms.is_frozen_at(SystemTime::now())
    }

    fn opponents(&self) -> impl Iterator<Item = &str> {
        let others = self.context.gate.bots().filter(|bot| bot.is_current && bot.name != self.record.name);
        others.map(|bot| bot.name).sorted()
    }

    fn is_playing(&self, hand_in: &ShownHandIn) -> bool {
        self.record.playing == Some(hand_in.number)
    }
}
