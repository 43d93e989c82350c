//! Plays a match or an event in a task of its own, for the length of which its bots are taken from the roster.

use std::{collections::HashMap, sync::Arc};

use felt_arena_referee::settings::Settings;
use felt_arena_runner::{grpc::Link, launcher::UnreadyBots, scheduler::HostedPlay};

use super::Host;

/// An `InPlay` is a match of the ladder, or an event, that is being played.
pub(super) struct InPlay {
    pub settings: Arc<Settings>,
    /// The bots that take part, by their indexes in `settings`.
    pub bots: Vec<usize>,
    /// The name of the event, as the file has it. A match of the ladder has none.
    pub event: Option<String>,
}

/// A `PlayOutcome` is what became of the bots of an [`InPlay`], by the same indexes.
pub(super) struct PlayOutcome {
    /// The links that stay open for the bots' next matches.
    links: HashMap<usize, Link>,
    forfeited: Vec<usize>,
    did_not_start: Vec<usize>,
}

impl Host {
    /// Starts the task. `finish` is told how play ended, stores what follows, and returns the bots that forfeited.
    pub(super) fn start_play<F: Future<Output = anyhow::Result<Vec<usize>>> + Send>(
        &mut self,
        play: HostedPlay,
        bots: Vec<usize>,
        event: Option<String>,
        finish: impl FnOnce(anyhow::Result<()>) -> F + Send + 'static,
    ) {
        let settings = Arc::clone(&play.settings);
        let stop_dealing = event.is_none().then_some(&play.stop_dealing);
        let link_of =
            |&bot: &usize| Some((bot, self.roster.start_playing(&settings.bots[bot], stop_dealing)?));
        let links = bots.iter().filter_map(link_of).collect();
        let launcher = Arc::clone(&self.launcher);
        let task = self.tasks.spawn(async move {
            // No card is dealt from a seed that a crash could lose.
            play.storage.store.flush().await?;
            let (result, links) = play.play(&launcher, links).await;
            let failure = result.as_ref().err().and_then(|error| error.downcast_ref::<UnreadyBots>());
            let did_not_start = failure.into_iter().flat_map(UnreadyBots::bots).collect();
            Ok(PlayOutcome {
                links: HashMap::from_iter(links),
                forfeited: finish(result).await?,
                did_not_start,
            })
        });
        self.in_play.insert(task.id(), InPlay { settings, bots, event });
    }

    /// Gives the bots of a task that has ended back to the roster, and reads its result.
    pub(super) fn finish_play(
        &mut self,
        task: tokio::task::Id,
        mut outcome: PlayOutcome,
    ) -> anyhow::Result<()> {
        let InPlay { settings, bots, .. } = self.in_play.remove(&task).expect("every task is listed");
        for bot in bots {
            if let Some(entrant) = self.roster.finish_playing(&settings.bots[bot], outcome.links.remove(&bot))
            {
                entrant.failed_to_start = outcome.did_not_start.contains(&bot);
                entrant.back_off_if(entrant.failed_to_start || outcome.forfeited.contains(&bot));
            }
        }
        self.served.catch_up(&self.run)
    }
}
