//! The host's loop, which takes in what has changed, and then starts whatever can be played.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use felt_arena_referee::settings::Settings;
use felt_arena_runner::run::RunSetup;
use felt_arena_text::InputError;
use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::signal::unix::Signal;

use super::{
    Host,
    contest_updates::{problem_of, record_winners},
    entrants::PAUSE_AFTER_MATCH,
    listener::Listener,
    review_terms, tls,
};
use crate::{contest::BotProblem, settings_file::Hosting};

/// The connections, the tokens and the times of events are checked this often.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// New matches are looked for this often while no bot connects and nothing ends.
const IDLE_MATCHMAKING_INTERVAL: Duration = Duration::from_secs(1);
/// Hand-ins are entered, and the pages are told of events and broken bots, this often.
const CONTEST_INTERVAL: Duration = Duration::from_millis(500);

impl Host {
    /// Runs until something fails. Bots may connect while the file's bots are first built, but nothing is played.
    pub(super) async fn main_loop(
        &mut self,
        hosting: Hosting,
        read_file: impl Fn() -> Result<Hosting, InputError>,
        mut hangups: Signal,
        listener: &Listener,
    ) -> anyhow::Result<()> {
        let mut builds = FuturesUnordered::from_iter([build_bots(hosting)]);
        let mut has_begun = false;
        let mut last_change = Instant::now();
        let mut last_matchmaking = Instant::now();
        let mut last_contest_update = Instant::now();
        loop {
            tokio::select! {
                Some(ended) = self.tasks.join_next_with_id() => {
                    let (task, outcome) = ended?;
                    self.finish_play(task, outcome?)?;
                    last_change = Instant::now();
                }
                Some(built) = builds.next() => {
                    let hosting;
                    (hosting, self.failed_builds) = built?;
                    self.apply_file(hosting, !has_begun).await?;
                    has_begun = true;
                    last_change = Instant::now();
                }
                _ = hangups.recv(), if builds.is_empty() => match self.reload(&read_file, listener) {
                    Ok(hosting) => builds.push(build_bots(hosting)),
                    Err(error) => tracing::error!("the file is not taken: {error}"),
                },
                () = self.authenticator.bot_admitted.notified() => {}
                () = tokio::time::sleep(POLL_INTERVAL) => {}
            }
            let remote_bots = self.authenticator.remote_bots()?;
            let connected = remote_bots.values().filter(|bot| bot.mailbox.is_connected()).count();
            self.metrics.bots_connected.set(connected as i64);
            self.metrics.in_play.set(self.tasks.len() as i64);
            self.metrics.hands.inc_by(self.store.hands() - self.metrics.hands.get());
            if self.entrants.update_remote_bots(remote_bots).await? {
                last_change = Instant::now();
            }
            if has_begun {
                if last_contest_update.elapsed() > CONTEST_INTERVAL {
                    last_contest_update = Instant::now();
                    if self.update_contest().await? {
                        last_change = Instant::now();
                    }
                }
                let registered = self.start_due_events()?;
                // A remote bot becomes free a little after the change that ended its match.
                let has_changed = last_change.elapsed() < 2 * PAUSE_AFTER_MATCH;
                if has_changed || last_matchmaking.elapsed() > IDLE_MATCHMAKING_INTERVAL {
                    self.start_challenges()?;
                    self.start_matches(&registered).await?;
                    last_matchmaking = Instant::now();
                }
            }
        }
    }

    /// Reads the file again, and applies what need not wait for its bots to be built. The address stays as it is.
    fn reload(
        &self,
        read_file: impl Fn() -> Result<Hosting, InputError>,
        listener: &Listener,
    ) -> anyhow::Result<Hosting> {
        let mut hosting = read_file()?;
        hosting.setup.continue_run(&self.entrants.settings).map_err(anyhow::Error::msg)?;
        if let Some(files) = &hosting.tls {
            listener.renew_certificate(tls::acceptor(files)?);
        }
        self.authenticator.configure(&hosting);
        Ok(hosting)
    }

    /// Applies a file whose bots are built. The first one also resumes what was in play when the host last stopped.
    async fn apply_file(&mut self, mut hosting: Hosting, is_first: bool) -> anyhow::Result<()> {
        self.contest.set_terms(&hosting.terms)?;
        *self.reviewers.terms.lock() = review_terms(&hosting);
        self.store.flush().await?;
        for change in hosting.setup.recognise_versions(&self.run)? {
            tracing::info!("{change}, and is a new version");
        }
        hosting.setup.store_sources(&self.store).await?;
        hosting.setup.store_strategies(&self.store).await?;
        let RunSetup { settings, launch, .. } = hosting.setup;
        tracing::info!(bots = settings.bots.len(), events = hosting.events.len(), "the file is read");
        if !is_first {
            // The store keeps a host's bots apart from its settings.
            let amended = Settings { bots: Vec::new(), ..settings.clone() };
            self.store.write(move |writer| writer.amend_settings(&amended)).await?;
        }
        self.launch = launch.into();
        self.entrants.apply_file(settings).await?;
        let held = self.run.events();
        self.schedule.apply_file(hosting.events, &held, &self.contest)?;
        if is_first {
            self.schedule.add_interrupted(&self.run, self.entrants.host_settings().grace);
        }
        self.update_contest().await?;
        if is_first {
            self.resume_matches().await?;
            let contest = Arc::clone(&self.contest);
            thread::spawn(move || record_winners(&contest, &held));
        }
        self.log_longest_times()
    }
}

/// Builds a file's bots. One whose build fails is left out, and the others play.
async fn build_bots(mut hosting: Hosting) -> anyhow::Result<(Hosting, Vec<BotProblem>)> {
    hosting.setup.log_warnings();
    let mut setup = hosting.setup;
    let built = tokio::task::spawn_blocking(move || {
        let mut problems = Vec::new();
        for (bot, reason) in setup.build().err().into_iter().flat_map(|failures| failures.0).rev() {
            tracing::error!("{reason}");
            problems.push(problem_of(&setup.settings.bots.remove(bot), "was not built", &reason));
        }
        (setup, problems)
    });
    let (setup, problems) = built.await?;
    hosting.setup = setup;
    Ok((hosting, problems))
}
