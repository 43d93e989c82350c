//! What a host's front page says around the standings: what the contest is, how it is played, and how to enter.

use std::time::{Duration, SystemTime};

use askama::Template;
use felt_arena_referee::settings::OnCrash;
use felt_arena_reports::game_in_words;
use felt_arena_text::counted;
use itertools::Itertools;

use crate::contest::{ContestTerms, Upcoming};
use crate::viewer::ShownProblem;
use crate::web::{Moment, PageContext, PageResult};

/// A `FrontPage` holds the HTML of the standings, with all that stands around it.
#[derive(Template)]
#[template(path = "front.html")]
pub struct FrontPage<'a> {
    context: &'a PageContext<'a>,
    pub terms: ContestTerms,
    next_event: Option<Upcoming>,
    problems: Vec<ShownProblem>,
    standings: String,
}

impl<'a> FrontPage<'a> {
    pub fn new(context: &'a PageContext, standings: String) -> PageResult<Self> {
        let mut page = Self {
            context,
            terms: ContestTerms::default(),
            next_event: None,
            problems: Vec::new(),
            standings,
        };
        if let Some(contest) = context.contest {
            page.terms = contest.terms()?;
            page.next_event = contest.upcoming()?.into_iter().next().filter(|_| context.is_live());
            page.problems = contest.problems()?;
        }
        Ok(page)
    }

    fn paragraphs(&self) -> impl Iterator<Item = &str> {
        self.terms.about.iter().flat_map(|about| about.split("\n\n"))
    }

    fn is_frozen(&self) -> bool {
        self.terms.is_frozen_at(SystemTime::now())
    }

    /// Returns the rules in paragraphs, each as its lines. The first line of the description is the page's subtitle.
    fn rules(&self) -> Vec<Vec<String>> {
        let text = game_in_words(self.context.gate.game);
        let lines = |paragraph: &str| paragraph.lines().map(|line| line.trim().to_owned()).collect_vec();
        text.split_once('\n').unwrap_or_default().1.split("\n\n").map(lines).collect()
    }

    fn clock(&self) -> String {
        let (clock, hands, on_crash) = self.context.gate.terms_of_play();
        let time = |time: Duration| humantime::format_duration(time);
        let decisions = clock.decision_time.map_or("Decisions have no time limit.".to_owned(), |limit| {
            format!(
                "A bot has {} for each decision, and a reserve of {}.",
                time(limit),
                time(clock.time_bank)
            )
        });
        let budget = clock
            .time_budget
            .map(|budget| format!(" It forfeits if it thinks for more than {} in a match.", time(budget)));
        let crash = match on_crash {
            OnCrash::Forfeit => "A bot that crashes forfeits its match.",
            OnCrash::Restart => {
                "A launched bot that crashes gives up its hands in play, and is started again."
            }
        };
        format!("A match has {}. {decisions}{} {crash}", counted(hands, "hand"), budget.unwrap_or_default())
    }
}
