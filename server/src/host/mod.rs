//! The host, which `arena serve` runs. One loop owns the entrants, and starts a task for each match and event.
//!
//! This file starts and stops the host. The other modules each add one job to [`Host`], or serve its port.

mod authenticator;
mod challenges;
mod contest_updates;
mod entrants;
mod event_entrants;
mod event_schedule;
mod events;
mod fair_share;
mod ladder;
mod lineups;
mod listener;
mod main_loop;
mod matchmaking;
mod metrics;
mod play;
mod results;
mod review;
mod reviewers;
mod routes;
mod side_runs;
mod tls;

use std::{collections::HashMap, sync::Arc, time::SystemTime};

use felt_arena_referee::{
    plan::Plan,
    settings::{BotSettings, Settings},
};
use felt_arena_runner::launcher::{self, LaunchSetup, Launcher};
use felt_arena_scoring::ServedLadder;
use felt_arena_store::{RunFolder, RunReader, SharedReader, StoreHandle, WriterThread};
use felt_arena_text::InputError;
use tokio::{
    signal::unix::{SignalKind, signal},
    task::{self, JoinSet},
};

use self::{
    authenticator::TokenAuthenticator,
    entrants::Entrants,
    fair_share::FairShare,
    listener::Listener,
    metrics::Metrics,
    reviewers::{ReviewTerms, Reviewers},
};
use crate::{
    contest::{BotProblem, Contest},
    settings_file::Hosting,
    tokens::Tokens,
};

/// A `Host` is the state of the main loop.
struct Host {
    folder: RunFolder,
    store: StoreHandle,
    /// The main loop, the referees and the scoring of matches each read the store on a connection of their own.
    run: RunReader,
    referees_reader: SharedReader,
    scoring_reader: Arc<tokio::sync::Mutex<RunReader>>,
    /// The results of the ladder's closed matches.
    served: ServedLadder,
    launcher: Arc<Launcher>,
    launch: Arc<LaunchSetup>,
    authenticator: Arc<TokenAuthenticator>,
    metrics: Metrics,
    entrants: Entrants,
    fair_share: FairShare,
    contest: Arc<Contest>,
    reviewers: Arc<Reviewers>,
    /// Every hand-in that came before this time has its verdict, and is entered if it was accepted.
    reviewed_until: SystemTime,
    /// A later challenge waits for the next update, which enters any hand-in that was accepted before it was asked.
    last_ready_challenge: Option<u64>,
    /// The file's bots whose builds have failed.
    failed_builds: Vec<BotProblem>,
    schedule: event_schedule::EventSchedule,
    /// Each match or event is played by one of these tasks, and is in `in_play` under that task's id.
    tasks: JoinSet<anyhow::Result<play::PlayOutcome>>,
    in_play: HashMap<task::Id, play::InPlay>,
    last_match_number: u32,
    /// The most matches with a launched bot that are played at once.
    parallel_jobs: usize,
}

/// Serves until `stop` resolves. `read_file` reads the settings, at the start and at each SIGHUP. `announce` is given
/// the host's address once it listens.
pub async fn serve(
    folder: RunFolder,
    read_file: impl Fn() -> Result<Hosting, InputError>,
    parallel_jobs: usize,
    announce: impl FnOnce(&str),
    stop: impl Future,
) -> anyhow::Result<()> {
    let hangups = signal(SignalKind::hangup())?;
    let mut hosting = read_file()?;
    if !folder.is_new {
        let stored = RunReader::open(&folder.dir)?.settings;
        hosting.setup.continue_run(&stored).map_err(|cause| folder.refuse(&cause))?;
    }
    // Without this, a machine with no sandbox would look like one with many broken bots.
    task::block_in_place(|| try_sandbox(&hosting))?;
    let socket = listener::bind(hosting.listen)?;
    let tls = hosting.tls.as_ref().map(tls::acceptor).transpose()?;
    let address = format!("{}{}", if tls.is_some() { "https://" } else { "" }, socket.local_addr()?);

    let (writer, store) = WriterThread::start(&folder.dir, &hosting.setup.settings, &Plan::default())?;
    let mut host = Host::open(folder, store, &hosting, parallel_jobs).await?;
    host.authenticator.configure(&hosting);
    let router = routes::router(&host.contest, &host.launcher, &host.authenticator, &host.metrics).await?;
    let listener = Listener::start(socket, tls, hosting.is_behind_proxy, router, host.metrics.clone());
    announce(&address);
    tracing::info!(address, dir = %host.folder.dir.display(), "the host is open");

    let outcome = tokio::select! {
        failure = host.main_loop(hosting, read_file, hangups, &listener) => failure,
        _ = stop => Ok(()),
    };

    tracing::info!("the host is closing");
    host.tasks.shutdown().await;
    let launcher = Arc::clone(&host.launcher);
    host.authenticator.disconnect_all();
    drop(host);
    listener.close().await;
    if let Some(launcher) = Arc::into_inner(launcher) {
        launcher.close().await;
    }
    // If the writer failed, that is why play stopped.
    writer.close().and(outcome)
}

fn try_sandbox(hosting: &Hosting) -> anyhow::Result<()> {
    let handed_in =
        BotSettings { sandbox: Some(hosting.hand_in_sandbox.clone()), ..BotSettings::builtin("call") };
    let bots =
        hosting.setup.settings.bots.iter().cloned().chain(hosting.terms.submissions.then_some(handed_in));
    Ok(launcher::try_sandbox(&bots.collect::<Vec<_>>())?)
}

fn review_terms(hosting: &Hosting) -> ReviewTerms {
    ReviewTerms {
        ladder: Settings { bots: Vec::new(), ..hosting.setup.settings.clone() },
        sandbox: hosting.hand_in_sandbox.clone(),
        fetches_dependencies: hosting.terms.fetch_dependencies,
    }
}

impl Host {
    async fn open(
        folder: RunFolder,
        store: StoreHandle,
        hosting: &Hosting,
        parallel_jobs: usize,
    ) -> anyhow::Result<Self> {
        let contest = Arc::new(Contest::open(&folder.dir)?);
        contest.set_terms(&hosting.terms)?;
        let launcher = Arc::new(Launcher::open(parallel_jobs).await?);
        let metrics = Metrics::default();
        let run = RunReader::open(&folder.dir)?;
        Ok(Self {
            referees_reader: SharedReader::new(RunReader::open(&folder.dir)?),
            scoring_reader: Arc::new(RunReader::open(&folder.dir)?.into()),
            authenticator: Arc::new(TokenAuthenticator::new(Tokens::open(&folder.dir)?, &launcher, &metrics)),
            entrants: Entrants::new(run.settings.clone(), &store),
            fair_share: FairShare::new(),
            reviewers: Reviewers::start(&contest, review_terms(hosting), parallel_jobs)?,
            contest,
            reviewed_until: SystemTime::UNIX_EPOCH,
            last_ready_challenge: None,
            failed_builds: Vec::new(),
            last_match_number: run.matches.len() as u32,
            served: ServedLadder::default(),
            launch: Arc::default(),
            schedule: Default::default(),
            tasks: JoinSet::new(),
            in_play: HashMap::new(),
            folder,
            store,
            run,
            launcher,
            metrics,
            parallel_jobs,
        })
    }
}
