//! Plays a match, a challenge or an event in a task of its own. Its bots count as playing until that task ends.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use felt_arena_referee::settings::Settings;
use felt_arena_runner::{
    grpc::Link,
    launcher::UnreadyBots,
    scheduler::{HostedExtent, HostedPlay},
};

use super::Host;

/// An `InPlay` is a match, a challenge or an event that is being played.
pub(super) struct InPlay {
    pub settings: Arc<Settings>,
    /// The bots that take part, by their indexes in `settings`.
    pub bots: Vec<usize>,
    pub kind: PlayKind,
    pub started: Instant,
    /// The time that each of the bots had taken at the host before this began.
    pub time_taken_before: Vec<Duration>,
}

/// A `PlayKind` says what an [`InPlay`] is.
#[derive(PartialEq, Eq)]
pub(super) enum PlayKind {
    /// It is a match of the host's ladder.
    Match,
    Challenge {
        number: u64,
    },
    /// It is the event that has this name in the file.
    Event {
        name: String,
        is_ladder: bool,
    },
}

impl InPlay {
    pub fn has_launched_bot(&self) -> bool {
        self.bots.iter().any(|&bot| !self.settings.bots[bot].is_remote())
    }
}

/// A `PlayOutcome` is what became of the bots of an [`InPlay`], by the same indexes.
pub(super) struct PlayOutcome {
    /// The links that stay open for the bots' next matches.
    links: HashMap<usize, Link>,
    forfeited: Vec<usize>,
    /// The bots that did not start, each with the cause.
    did_not_start: HashMap<usize, String>,
}

impl Host {
    /// Starts the task. `finish` is told how play ended, stores what follows, and returns the bots that forfeited.
    pub(super) fn start_play<F: Future<Output = anyhow::Result<Vec<usize>>> + Send>(
        &mut self,
        play: HostedPlay,
        bots: Vec<usize>,
        kind: PlayKind,
        finish: impl FnOnce(anyhow::Result<()>) -> F + Send + 'static,
    ) {
        let settings = Arc::clone(&play.settings);
        let stop_dealing = match &play.extent {
            HostedExtent::Match { stop_dealing } => Some(stop_dealing),
            HostedExtent::Event { .. } => None,
        };
        let link_of =
            |&bot: &usize| Some((bot, self.entrants.start_playing(&settings.bots[bot], stop_dealing)?));
        let links = bots.iter().filter_map(link_of).collect();
        let launcher = Arc::clone(&self.launcher);
        let time_taken_before =
            bots.iter().map(|&bot| launcher.time_taken(&settings.bots[bot].name)).collect();
        let players = bots.clone();
        let task = self.tasks.spawn(async move {
            // No card is dealt from a seed that a crash could lose.
            play.storage.store.flush().await?;
            let (result, links) = play.play(&launcher, links).await;
            let failure = result.as_ref().err().and_then(|error| error.downcast_ref::<UnreadyBots>());
            let did_not_start = players
                .into_iter()
                .filter_map(|bot| Some((bot, failure?.cause_of(bot)?.to_owned())))
                .collect();
            Ok(PlayOutcome {
                links: HashMap::from_iter(links),
                forfeited: finish(result).await?,
                did_not_start,
            })
        });
        self.in_play
            .insert(task.id(), InPlay { settings, bots, kind, started: Instant::now(), time_taken_before });
    }

    /// Frees the bots of a task that has ended, and reads its result.
    pub(super) fn finish_play(
        &mut self,
        task: tokio::task::Id,
        mut outcome: PlayOutcome,
    ) -> anyhow::Result<()> {
        let InPlay { settings, bots, kind, started, .. } =
            self.in_play.remove(&task).expect("every task is listed");
        if kind == PlayKind::Match && outcome.did_not_start.is_empty() {
            self.fair_share.note_match(started.elapsed());
        }
        for bot in bots {
            if let Some(entrant) =
                self.entrants.finish_playing(&settings.bots[bot], outcome.links.remove(&bot))
            {
                // In a challenge or a final, a failed start is a forfeit, so this outcome cannot show that a bot starts.
                if kind != PlayKind::Match && !outcome.did_not_start.contains_key(&bot) {
                    continue;
                }
                entrant.start_failure = outcome.did_not_start.remove(&bot);
                entrant.back_off_if(entrant.start_failure.is_some() || outcome.forfeited.contains(&bot));
            }
        }
        self.served.catch_up(&self.run)
    }
}
