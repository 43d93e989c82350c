//! What a viewer may see of a host's contest. A team's hand-ins, logs and challenges are for its owner and the host.

use std::time::SystemTime;

use felt_arena_store::{RunReader, event_dir};
use serde::{Deserialize, Serialize};

use super::{CollusionReports, Viewer, collusion::CollusionReport};
use crate::contest::{
    CalledOff, Challenge, Contest, ContestTerms, HandIn, ReviewStep, TaskState, Upcoming, standings_csv,
};

/// A `ContestGate` is a contest as one viewer may see it.
#[derive(Clone, Copy)]
pub struct ContestGate<'a> {
    contest: &'a Contest,
    collusion: &'a CollusionReports,
    viewer: &'a Viewer,
}

/// A `ShownHandIn` is a hand-in as its team sees it.
#[derive(Serialize, Deserialize)]
pub struct ShownHandIn {
    pub number: u64,
    pub team: String,
    /// The start of its snapshot's hash, which is the version under which it plays.
    pub snapshot: String,
    #[serde(with = "humantime_serde")]
    pub received: SystemTime,
    pub by_host: bool,
    pub state: TaskState,
    pub steps: Vec<ReviewStep>,
}

impl ShownHandIn {
    pub fn new(hand_in: &HandIn, steps: Vec<ReviewStep>) -> Self {
        let HandIn { number, received, by_host, state, .. } = *hand_in;
        Self {
            number,
            team: hand_in.team.clone(),
            snapshot: hand_in.version().to_owned(),
            received,
            by_host,
            state,
            steps,
        }
    }
}

/// A `ShownProblem` is a bot that cannot play. Only its owner and the host are given the `detail`.
#[derive(Serialize)]
pub struct ShownProblem {
    pub name: String,
    pub summary: String,
    pub detail: Option<String>,
}

impl<'a> ContestGate<'a> {
    pub fn new(contest: &'a Contest, collusion: &'a CollusionReports, viewer: &'a Viewer) -> Self {
        Self { contest, collusion, viewer }
    }

    pub fn is_organiser(self) -> bool {
        self.viewer.is_local() || self.viewer.holder().is_some_and(|holder| holder.is_host)
    }

    pub fn terms(self) -> anyhow::Result<ContestTerms> {
        self.contest.terms()
    }

    pub fn upcoming(self) -> anyhow::Result<Vec<Upcoming>> {
        self.contest.upcoming()
    }

    /// A reason may go on with a bot's command and output, so others than the host get only its start.
    pub fn called_off(self) -> anyhow::Result<Vec<CalledOff>> {
        let mut events = self.contest.called_off()?;
        for CalledOff { reason, .. } in events.iter_mut().filter(|_| !self.is_organiser()) {
            reason.truncate(reason.find([':', ';', '\n']).unwrap_or(reason.len()));
        }
        Ok(events)
    }

    pub fn winners(self, event: &str) -> anyhow::Result<Vec<String>> {
        Ok(self.contest.winners(event)?.unwrap_or_default())
    }

    pub fn problems(self) -> anyhow::Result<Vec<ShownProblem>> {
        let problems = self.contest.bot_problems()?.into_iter().map(|problem| ShownProblem {
            detail: self.viewer.has_rights_of(&problem.owner).then_some(problem.detail),
            name: problem.name,
            summary: problem.summary,
        });
        Ok(problems.collect())
    }

    /// Returns up to `most` of the viewer's hand-ins that are wanted, the latest first.
    pub fn hand_ins(
        self,
        most: usize,
        is_wanted: impl Fn(&HandIn) -> bool,
    ) -> anyhow::Result<Vec<ShownHandIn>> {
        let all = self.contest.hand_ins()?;
        let shown = all
            .iter()
            .rev()
            .filter(|hand_in| self.viewer.has_rights_of(&hand_in.owner) && is_wanted(hand_in));
        shown
            .take(most)
            .map(|hand_in| Ok(ShownHandIn::new(hand_in, self.contest.steps_of(hand_in)?)))
            .collect()
    }

    /// Returns the hand-in that plays for each of the viewer's teams, without its steps.
    pub fn current_hand_ins(self) -> anyhow::Result<Vec<ShownHandIn>> {
        let current = self
            .contest
            .current_hand_ins()?
            .into_iter()
            .filter(|hand_in| self.viewer.has_rights_of(&hand_in.owner));
        Ok(current.map(|hand_in| ShownHandIn::new(&hand_in, Vec::new())).collect())
    }

    /// Returns the viewer's challenges, the latest first.
    pub fn challenges(self) -> anyhow::Result<Vec<Challenge>> {
        Ok(self
            .contest
            .challenges()?
            .into_iter()
            .rev()
            .filter(|challenge| self.viewer.has_rights_of(&challenge.owner))
            .collect())
    }

    /// Returns the names on the roster to the host, and none to anyone else.
    pub fn teams(self) -> anyhow::Result<Vec<String>> {
        let teams = if self.is_organiser() { self.contest.teams()? } else { Vec::new() };
        Ok(teams.into_iter().map(|team| team.name).collect())
    }

    /// Returns the grades of the ladder or of a finished event as CSV, to the host alone.
    pub fn grades(self, event: Option<&str>) -> anyhow::Result<Option<Vec<u8>>> {
        let dir = event.map_or_else(|| self.contest.dir.clone(), |name| event_dir(&self.contest.dir, name));
        self.is_organiser()
            .then(|| standings_csv(&RunReader::open(&dir)?, Some(&self.contest.teams()?)))
            .transpose()
    }

    /// Returns the latest report on collusion in the ladder, to the host alone.
    pub fn collusion(self) -> Option<CollusionReport> {
        self.is_organiser().then(|| self.collusion.latest(&self.contest.dir))
    }
}
