//! Keeps the host in step with its contest: it enters what has been accepted, and tells the pages what it knows.

use std::{collections::BTreeMap, time::SystemTime};

use felt_arena_referee::settings::BotSettings;
use felt_arena_scoring::Scores;
use felt_arena_store::{RunReader, event_dir};
use itertools::chain;

use super::{Host, event_schedule::EventSource};
use crate::{
    contest::{BotProblem, Contest, DID_NOT_START},
    viewer::Standings,
};

impl Host {
    /// Returns whether a new bot has been entered.
    pub(super) async fn update_contest(&mut self) -> anyhow::Result<bool> {
        // The time is read first, so that every hand-in that was accepted before it is entered below.
        let is_rebuilding = self.reviewers.is_rebuilding();
        self.reviewed_until =
            if is_rebuilding { SystemTime::UNIX_EPOCH } else { self.contest.reviewed_until()? };
        let challenges = self.contest.unfinished_challenges()?;
        self.last_ready_challenge = challenges.iter().map(|challenge| challenge.number).max();
        let sandbox = self.reviewers.terms.lock().sandbox.clone();
        let hand_ins = self.contest.current_hand_ins()?;
        let mut bots = Vec::new();
        let mut problems = self.failed_builds.clone();
        for hand_in in &hand_ins {
            match self.contest.recipe_of(&hand_in.snapshot) {
                Some(recipe) => bots.push(self.contest.bot_of(hand_in, &recipe, &sandbox)),
                None => problems.push(BotProblem {
                    name: hand_in.team.clone(),
                    owner: hand_in.owner.clone(),
                    summary: if is_rebuilding { "is being built again" } else { "could not be built again" }
                        .to_owned(),
                    detail: "Its build was missing when the host started. The host's log has any failure."
                        .to_owned(),
                }),
            }
        }
        let house_bots = self.contest.terms()?.house_bots;
        self.authenticator.reserve_names(chain(&house_bots, hand_ins.iter().map(|hand_in| &hand_in.team)));
        let is_any_new = self.entrants.apply_hand_ins(bots).await?;

        *self.reviewers.folders_in_use.lock() = Some(self.bots_in_use().map(|bot| bot.dir.clone()).collect());
        self.publish_problems(problems)?;
        self.contest.set_upcoming(&self.announcements()?)?;
        Ok(is_any_new)
    }

    fn bots_in_use(&self) -> impl Iterator<Item = &BotSettings> {
        let entered = self.entrants.by_name.values().map(|entrant| &self.entrants.settings.bots[entrant.bot]);
        let playing =
            self.in_play.values().flat_map(|play| play.bots.iter().map(|&bot| &play.settings.bots[bot]));
        let interrupted = self.schedule.upcoming.iter().flat_map(|event| match &event.source {
            EventSource::Interrupted(stored) => &stored.bots[..],
            EventSource::Scheduled(_) => &[],
        });
        chain!(entered, playing, interrupted)
    }

    fn publish_problems(&self, unbuilt: Vec<BotProblem>) -> anyhow::Result<()> {
        let not_starting = self.entrants.by_name.values().filter_map(|entrant| {
            let cause = entrant
                .start_failure
                .as_ref()
                .filter(|_| entrant.is_available_for(&self.entrants.settings.game))?;
            Some(problem_of(&self.entrants.settings.bots[entrant.bot], DID_NOT_START, cause))
        });
        let by_name: BTreeMap<_, _> =
            chain(not_starting, unbuilt).map(|problem| (problem.name.clone(), problem)).collect();
        self.contest.set_bot_problems(&by_name)
    }
}

pub(super) fn problem_of(bot: &BotSettings, summary: &str, detail: &str) -> BotProblem {
    BotProblem {
        name: bot.name.clone(),
        owner: bot.owner().to_owned(),
        summary: summary.to_owned(),
        detail: detail.to_owned(),
    }
}

/// Scores each of these events that is finished and has no winners on record. This blocks for as long as that takes.
pub(super) fn record_winners(contest: &Contest, events: &[String]) {
    let record = |event: &String| {
        if contest.winners(event)?.is_none()
            && let Some(run) =
                RunReader::open(&event_dir(&contest.dir, event)).ok().filter(|run| run.finished)
        {
            let rows = Standings::of_scores(&run, Scores::of(&run)?, None)?.rows;
            let first = rows.iter().filter(|row| row.place == Some(1));
            contest.set_winners(
                event,
                &first.map(|row| run.settings.bots[row.bot].name.clone()).collect::<Vec<_>>(),
            )?;
        }
        anyhow::Ok(())
    };
    for event in events {
        if let Err(error) = record(event) {
            tracing::warn!(event, "an event cannot be scored: {error:#}");
        }
    }
}
