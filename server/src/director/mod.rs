//! Runs a plan: finds the bots, has the referee play them, and sees them off.

mod booking;
mod ladder;
mod rehearsal;
mod room;
mod roster;
mod schedule;
mod stint;

use std::{path::Path, sync::Arc};

pub use booking::Booking;
pub use rehearsal::{Focus, Rehearsal};
pub use roster::NoShow;
pub use stint::Stopped;
use tokio::task::JoinSet;

use self::roster::Roster;
use crate::{
    config::{Format, Settings},
    plan::{LegId, Plan},
    store::{Shelf, Store},
    transport::{Lane, Launcher},
};

/// A ladder's task ends with its leg, and the place of the lane that it had.
type Tasks = JoinSet<anyhow::Result<Option<(LegId, usize)>>>;

struct Director {
    settings: Arc<Settings>,
    plan: Plan,
    roster: Roster,
    store: Store,
    /// The same run, to read.
    shelf: Shelf,
    jobs: usize,
}

/// Plays what the store lacks of the plan, `jobs` legs at a time, unless `stop` comes first. Either way no bot's
/// process is left when it returns.
pub async fn direct(
    settings: &Settings,
    plan: &Plan,
    (logs, store, shelf): (&Path, Store, Shelf),
    jobs: usize,
    stop: impl Future<Output = anyhow::Error>,
) -> anyhow::Result<()> {
    let (launcher, settings) = (Arc::new(Launcher::open(jobs).await?), Arc::new(settings.clone()));
    let roster = Roster::new(&launcher, &settings, logs);
    let director = Arc::new(Director { settings, plan: plan.clone(), roster, store, shelf, jobs });
    let (mut tasks, mut lanes) = (JoinSet::new(), Vec::new());
    let played = async {
        director.play_all(&mut tasks, &mut lanes).await?;
        director.store.finish().await?;
        director.roster.send_home().await;
        Ok(())
    };
    let outcome = tokio::select! {
        outcome = played => outcome,
        reason = stop => Err(reason),
    };
    tasks.shutdown().await;
    drop(director);
    Arc::into_inner(launcher).expect("every task has ended").close().await;
    outcome
}

/// The most bots that are running at one time.
pub fn most_bots_at_once(settings: &Settings, jobs: usize) -> usize {
    match settings.format {
        Format::Ladder => {
            let kept = settings.bots.iter().filter(|bot| bot.remembers()).count()
                + settings.bots.len().min(roster::MAX_IDLE);
            // A lane takes about as many files as a bot.
            kept.saturating_add(jobs.saturating_mul(settings.game.seats + 1))
        }
        _ => settings.bots.len(),
    }
}

impl Director {
    async fn play_all(self: &Arc<Self>, tasks: &mut Tasks, lanes: &mut Vec<Lane>) -> anyhow::Result<()> {
        if self.settings.format == Format::Ladder {
            return self.play_ladder(tasks, lanes).await;
        }
        let (director, lane) = (Arc::clone(self), lanes.push_mut(Lane::open().await?));
        tasks.spawn_on(async move { director.play_room().await.map(|()| None) }, &lane.handle);
        tasks.join_next().await.transpose()?.transpose().map(drop)
    }
}
