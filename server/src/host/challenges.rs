//! Plays the unrated matches that teams have asked for.

use std::{fs, path::Path, sync::Arc};

use anyhow::{Context, ensure};
use felt_arena_referee::settings::BotSettings;
use felt_arena_reports::{rate, rate_name};
use felt_arena_runner::scheduler::HostedExtent;
use felt_arena_scoring::Scores;
use felt_arena_store::RunReader;
use felt_arena_text::{counted, printable, quoted};

use super::{
    Host,
    matchmaking::Precedence,
    play::{InPlay, PlayKind},
    side_runs::{open_run, unrated_match},
};
use crate::{
    contest::{Challenge, TaskState},
    limits::{CHALLENGE_HANDS, CHALLENGE_TIME_BUDGET},
};

impl Host {
    /// Starts the challenges that there is room for. They may have half the jobs, and an owner has one at a time.
    pub(super) fn start_challenges(&mut self) -> anyhow::Result<()> {
        // One that was in play when the host stopped is unfinished too, and is played again from the start.
        for challenge in self.contest.unfinished_challenges()? {
            let in_play =
                || self.in_play.values().filter(|play| matches!(play.kind, PlayKind::Challenge { .. }));
            if in_play().count() >= self.parallel_jobs.div_ceil(2)
                || self.launches_left(Precedence::WithinShare) == 0
                || Some(challenge.number) > self.last_ready_challenge
            {
                break;
            }
            let is_owners = |play: &InPlay| {
                play.kind == PlayKind::Challenge { number: challenge.number }
                    || play.settings.bots[0].owner() == challenge.owner
            };
            if !in_play().any(is_owners)
                && let Err(error) = self.start_challenge(&challenge)
            {
                let outcome = format!("It was not played: {error:#}.");
                self.contest.save_challenge(&Challenge { state: TaskState::Failed, outcome, ..challenge })?;
            }
        }
        Ok(())
    }

    /// Returns the two bots of a challenge, or `None` while one of them is busy.
    fn bots_of(&self, challenge: &Challenge) -> anyhow::Result<Option<Vec<BotSettings>>> {
        ensure!(challenge.team != challenge.opponent, "a bot cannot play itself");
        let mut bots = Vec::new();
        for name in [&challenge.team, &challenge.opponent] {
            let available = self.entrants.available(name, &self.entrants.settings.game);
            let (entrant, bot) =
                available.with_context(|| format!("{} is not at the host now", quoted(name)))?;
            bots.push(entrant.idle_time().map(|_| bot.clone()));
        }
        Ok(bots.into_iter().collect())
    }

    fn start_challenge(&mut self, challenge: &Challenge) -> anyhow::Result<()> {
        let Some(bots) = self.bots_of(challenge)? else { return Ok(()) };
        let mut settings = unrated_match(&self.entrants.settings, bots, CHALLENGE_HANDS);
        let budget = settings.clock.time_budget.get_or_insert(CHALLENGE_TIME_BUDGET);
        *budget = CHALLENGE_TIME_BUDGET.min(*budget);
        let number = challenge.number;
        let dir = self.contest.challenge_dir(number);
        let _ = fs::remove_dir_all(&dir);
        let extent = HostedExtent::Event { parallel_jobs: 1 };
        let (writing, play) = open_run(&dir, settings, Arc::clone(&self.launch), extent)?;
        let challenge = Challenge { state: TaskState::Running, ..challenge.clone() };
        self.contest.save_challenge(&challenge)?;
        tracing::info!(number, team = challenge.team, opponent = challenge.opponent, "a challenge begins");

        let contest = Arc::clone(&self.contest);
        self.start_play(play, vec![0, 1], PlayKind::Challenge { number }, move |result| async move {
            let finish = move || {
                let (state, outcome) =
                    match writing.writer.close().and(result).and_then(|()| describe_result(&dir)) {
                        Ok(outcome) => (TaskState::Succeeded, outcome),
                        Err(error) => {
                            tracing::warn!(number, "a challenge was cut short: {error:#}");
                            (TaskState::Failed, "It was cut short. The host's log has the cause.".to_owned())
                        }
                    };
                contest.save_challenge(&Challenge { state, outcome, ..challenge })
            };
            tokio::task::spawn_blocking(finish).await??;
            Ok(Vec::new())
        });
        Ok(())
    }
}

/// Returns the challenger's result in a sentence.
fn describe_result(dir: &Path) -> anyhow::Result<String> {
    let run = RunReader::open(dir)?;
    let scores = Scores::of(&run)?.standings;
    let own = scores.iter().find(|score| score.bot == 0).context("the challenger has no score")?;
    let margin = own.estimate.margin.map(|margin| format!(" ±{margin:.1}")).unwrap_or_default();
    let figure = rate(own.estimate.per_100.unwrap_or(0.0), 1);
    let hands = counted(own.estimate.hands, "hand");
    let mut text =
        format!("{} made {figure}{margin} {} in {hands}.", own.name, rate_name(&run.settings.game));
    for forfeiter in scores.iter().filter(|score| score.forfeited) {
        text += &format!(" {} forfeited.", forfeiter.name);
    }
    Ok(printable(&text))
}
