//! Waits on the bots' streams around a referee.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use felt_arena_referee::{
    play::{JobOutcome, PlayError, Referee, Session},
    record::{ProcessExit, Recorder},
};
use futures_util::future::join_all;
use tokio::sync::Semaphore;

use super::pinning::Pinning;
use crate::{grpc::Link, launcher::CoreShare, referee_thread::RefereeThread, system};

/// A `Driver` holds a [`Referee`], and the link of each bot that it has seated.
pub(super) struct Driver<'a> {
    pub referee: Referee<'a>,
    /// The key of each link is its player.
    links: BTreeMap<u32, Link>,
    /// This referee's bots may fill these cores, which bounds how many slow bots think at once.
    pub cores: Option<CoreShare>,
    pinning: Option<Pinning>,
    started: Instant,
}

impl<'a> Driver<'a> {
    pub fn new(referee: Referee<'a>, links: Vec<(u32, Link)>) -> Self {
        // On a shared pool of threads, other work would be pinned along with the referee.
        let pinning = Pinning::for_job(referee.tables()).filter(|_| RefereeThread::is_current());
        let mut driver =
            Self { referee, links: BTreeMap::new(), cores: None, pinning, started: Instant::now() };
        for (player, link) in links {
            driver.seat(player, link);
        }
        driver
    }

    pub fn seat(&mut self, player: u32, mut link: Link) {
        link.take_seat(&mut self.referee, player);
        self.links.insert(player, link);
    }

    /// Ends the process of a bot that is to be started again, and returns how it ended.
    pub async fn shut_down(&mut self, player: u32) -> Option<ProcessExit> {
        if let Some(pinning) = &mut self.pinning {
            pinning.unpin();
        }
        self.links.get_mut(&player)?.shut_down().await
    }

    /// Puts a bot's new process in the place of the one that has been shut down, and returns the old link.
    pub fn restart(
        &mut self,
        player: u32,
        mut link: Link,
        exit: Option<ProcessExit>,
        recorder: &mut Recorder,
    ) -> Option<Link> {
        link.move_to_this_thread();
        self.referee.restart(player, link.hello(), exit, recorder);
        self.links.insert(player, link)
    }

    /// Keeps some time that has passed off the clock of a tournament's levels.
    pub fn leave_out(&mut self, time: Duration) {
        self.started += time;
    }

    /// Takes the referee's next step, and returns false once play is over.
    pub fn advance(&mut self, recorder: &mut Recorder) -> Result<bool, PlayError> {
        self.referee.advance(self.started.elapsed(), recorder)
    }

    /// Sends every bot what is due, and waits until all have answered or run out of time. If this is cancelled, the
    /// next call goes on where it stopped.
    pub async fn exchange(&mut self) {
        if let Some(pinning) = &mut self.pinning {
            pinning.begin_exchange();
        }
        let cores = self.cores.as_ref().map(|share| Semaphore::new(share.cores().min(self.links.len())));
        // The sessions and the links are both in the order of the players.
        let mut links = self.links.iter_mut();
        let exchanges = self.referee.busy_sessions().map(|session| {
            let (_, link) =
                links.find(|(player, _)| **player == session.player()).expect("every session has a link");
            exchange_on_a_core(link, session, cores.as_ref())
        });
        join_all(exchanges).await;
        if let Some(pinning) = &mut self.pinning {
            pinning.end_exchange(|| self.links.values().map(process_to_pin).collect());
        }
        // With every bot gone nothing above waits, and Ctrl-C must still be heard.
        tokio::task::coop::consume_budget().await;
    }

    /// Tells the bots that the match is over. Returns the outcome, and the link of each of its players.
    pub async fn finish(mut self) -> (JobOutcome, Vec<Link>) {
        self.cores = None;
        self.pinning = None;
        self.exchange().await;
        let mut outcome = self.referee.finish();
        for (link, player) in self.links.values_mut().zip(&mut outcome.players) {
            link.turn_ids = std::mem::take(&mut player.turn_ids);
        }
        (outcome, self.links.into_values().collect())
    }
}

/// Returns the id of the bot's process, unless the bot is remote or in a sandbox. A host's grades must not depend on
/// which bots shared a core.
fn process_to_pin(link: &Link) -> Option<u32> {
    link.process.as_ref().filter(|process| !process.is_in_sandbox()).map(|process| process.id)
}

/// Exchanges with one bot. If its clock would suffer from crowding, it first waits for one of the `cores`, which it
/// gives up as soon as its process is asleep.
async fn exchange_on_a_core(link: &mut Link, session: &mut Session, cores: Option<&Semaphore>) {
    let process_id = link.process.as_ref().map(|process| process.id);
    let Some((cores, process_id)) = cores.zip(process_id).filter(|_| session.needs_own_core()) else {
        return link.exchange(session).await;
    };
    // The clock of a bot that has its batch already is running, so its answers must be read at once.
    let core = if session.is_thinking() { cores.try_acquire().ok() } else { cores.acquire().await.ok() };
    let give_up_the_core = async {
        system::until_asleep(process_id).await;
        drop(core);
        std::future::pending().await
    };
    tokio::select! {
        biased;
        () = link.exchange(session) => {}
        never = give_up_the_core => never,
    }
}
