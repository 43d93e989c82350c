//! `arena serve`. One loop owns the field, and starts a task for each match and event; the referee is the usual one.

mod events;
mod field;
mod gate;
mod ladder;
mod listener;
mod metrics;
mod results;
mod routes;
mod schedule;

use std::{
    collections::{HashMap, HashSet},
    io::{self, Write},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use felt_arena_referee::{
    plan::Plan,
    settings::{BotCommand, BotSettings, HostSettings, Settings, Start},
};
use felt_arena_runner::{
    grpc::Link,
    launcher::{self, Env, LaunchSetup, Launcher},
    run::RunSetup,
};
use felt_arena_scoring::Served;
use felt_arena_store::{RunFolder, RunReader, SharedReader, StoreHandle, WriterThread};
use felt_arena_text::InputError;
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::Mutex,
    task::{JoinHandle, JoinSet},
};

use self::{events::Due, field::Field, gate::Gate, ladder::Scorer, listener::Listener, metrics::Metrics};
use crate::{settings_file::Hosting, tokens::Tokens};

const PLAY_PATH: &str = "/arena.v1.Referee/Play";
/// How often doors, tokens and the calendar are looked at.
const TICK: Duration = Duration::from_millis(100);
/// How often the tables are looked at when nobody has come or finished.
const LULL: Duration = Duration::from_secs(1);

struct Host {
    folder: RunFolder,
    store: StoreHandle,
    /// The store is read by this loop, by the referees, and for scoring.
    run: RunReader,
    shelf: SharedReader,
    scorer: Scorer,
    served: Served,
    launcher: Arc<Launcher>,
    launch: Arc<LaunchSetup>,
    gate: Arc<Gate>,
    metrics: Metrics,
    field: Field,
    calendar: Vec<Due>,
    /// The start with which each event was last read.
    booked: HashMap<String, Start>,
    in_session: HashSet<String>,
    tables: JoinSet<anyhow::Result<Returned>>,
    /// The number of the last match.
    matches: u32,
    /// The pairs of bots that are in a match together.
    meeting: HashSet<[usize; 2]>,
    /// How many matches have a launched bot, and the most.
    launched: usize,
    jobs: usize,
}

/// What a match or an event gives back. Bots are by their places in its `settings`.
struct Returned {
    settings: Arc<Settings>,
    bots: Vec<usize>,
    links: Vec<(usize, Link)>,
    forfeited: Vec<usize>,
    no_show: Option<usize>,
    place: Place,
}

enum Place {
    Ladder {
        pairs: Vec<[usize; 2]>,
        is_launched: bool,
    },
    /// By its name in the file.
    Event(String),
}

/// A file that has been read, while its bots are being built.
type Reading = (Hosting, JoinHandle<Vec<BotSettings>>);

/// Serves until `stop`. `read` reads the file, at the start and at each SIGHUP.
pub async fn serve(
    folder: RunFolder,
    read: impl Fn() -> Result<Hosting, InputError>,
    jobs: usize,
    stop: impl Future,
) -> anyhow::Result<()> {
    let mut hangups = signal(SignalKind::hangup())?;
    let mut hosting = read()?;
    if !folder.is_new {
        hosting
            .setup
            .continue_run(&RunReader::open(&folder.dir)?.settings)
            .map_err(|cause| folder.refuse(&cause))?;
    }

    try_the_sandbox(&hosting.setup.settings).await?;
    let (socket, tls) =
        (listener::bind(hosting.listen)?, hosting.tls.as_ref().map(listener::acceptor).transpose()?);
    let address = format!("{}{}", if tls.is_some() { "https://" } else { "" }, socket.local_addr()?);

    let (writer, store) = WriterThread::start(&folder.dir, &hosting.setup.settings, &Plan::default())?;
    let mut host = Host::open(folder, store, jobs).await?;
    host.gate.follow(&hosting);
    let router = routes::router(&host.folder.dir, &host.launcher, &host.gate, &host.metrics).await?;
    let listener = Listener::start(socket, tls, router, &host.metrics);
    writeln!(io::stdout(), "{address}")?;
    tracing::info!(address, dir = %host.folder.dir.display(), "the host is open");

    let kept_going = async {
        let (mut reading, mut is_first, mut filled) = (Some(build(hosting)), true, Instant::now());
        let mut changed = filled;
        loop {
            let mut has_changed = tokio::select! {
                Some(returned) = host.tables.join_next() => host.take_back(returned??).map(|()| true)?,
                bots = async { (&mut reading.as_mut().expect("checked").1).await }, if reading.is_some() => {
                    host.follow(reading.take().expect("checked").0, bots?, std::mem::take(&mut is_first)).await.map(|()| true)?
                }
                _ = hangups.recv(), if reading.is_none() => {
                    reading = host.read_again(&read, &listener).inspect_err(|wrong| tracing::error!("the file is not taken: {wrong}")).ok();
                    false
                }
                () = host.gate.bell.notified() => false,
                () = tokio::time::sleep(TICK) => false,
            };
            has_changed |= host.look_around().await?;
            if !is_first {
                let registered = host.hold_events();
                changed = if has_changed { Instant::now() } else { changed };
                if changed.elapsed() < 2 * field::BREATHER || filled.elapsed() > LULL {
                    host.fill_tables(&registered).await?;
                    filled = Instant::now();
                }
            }
        }
    };
    let outcome: anyhow::Result<()> = tokio::select! { failed = kept_going => failed, _ = stop => Ok(()) };

    tracing::info!("the host is closing");
    host.tables.shutdown().await;
    let launcher = Arc::clone(&host.launcher);
    host.gate.let_go();
    drop(host);
    listener.close().await;
    if let Some(launcher) = Arc::into_inner(launcher) {
        launcher.close().await;
    }
    // If the writer failed, that is why play stopped.
    writer.close().and(outcome)
}

/// Without this, a machine with no sandbox would look like one with many broken bots.
async fn try_the_sandbox(settings: &Settings) -> anyhow::Result<()> {
    let Some(bot) = settings.bots.iter().find(|bot| bot.sandbox.is_some()) else { return Ok(()) };
    let probe = BotSettings {
        name: "call".to_owned(),
        run: BotCommand::Builtin("call".to_owned()),
        build: None,
        ..bot.clone()
    };
    let launcher = Launcher::open(1).await?;
    let outcome = async {
        anyhow::Ok(launcher.connect(&probe, &Env::default(), &settings.game, None).await?.close().await)
    }
    .await;
    launcher.close().await;
    outcome.map(drop).context(
        "no bot can be run in the sandbox here; mend that, or set `sandbox: false` if you trust them all",
    )
}

/// A bot whose build fails is left out, and the others play.
fn build(mut hosting: Hosting) -> Reading {
    let mut bots = std::mem::take(&mut hosting.setup.settings.bots);
    hosting.setup.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let launch = hosting.setup.launch.clone();
    let built = tokio::task::spawn_blocking(move || {
        for (bot, why) in
            launcher::build(&mut bots, &launch).err().into_iter().flat_map(|failed| failed.0).rev()
        {
            tracing::error!("{why}");
            bots.remove(bot);
        }
        bots
    });
    (hosting, built)
}

impl Host {
    async fn open(folder: RunFolder, store: StoreHandle, jobs: usize) -> anyhow::Result<Self> {
        let (launcher, metrics, run) =
            (Arc::new(Launcher::open(jobs).await?), Metrics::default(), RunReader::open(&folder.dir)?);
        let (calendar, booked, in_session, tables, meeting, served) = Default::default();
        Ok(Self {
            shelf: SharedReader::new(RunReader::open(&folder.dir)?),
            scorer: Scorer(Arc::new(Mutex::new(RunReader::open(&folder.dir)?))),
            gate: Arc::new(Gate::new(Tokens::open(&folder.dir)?, &launcher, &metrics)),
            field: Field::new(run.settings.clone(), &store),
            matches: run.matches.len() as u32,
            launch: Arc::default(),
            launched: 0,
            folder,
            store,
            run,
            served,
            launcher,
            metrics,
            calendar,
            booked,
            in_session,
            tables,
            meeting,
            jobs,
        })
    }

    fn terms(&self) -> &HostSettings {
        self.field.settings.kind.host().expect("these are a host's settings")
    }

    fn keeps_owners_apart(&self, seats: usize) -> bool {
        seats > 2 && !self.terms().owners_share_tables
    }

    /// The address stays as it was at the start.
    fn read_again(
        &self,
        read: impl Fn() -> Result<Hosting, InputError>,
        listener: &Listener,
    ) -> anyhow::Result<Reading> {
        let mut hosting = read()?;
        hosting.setup.continue_run(&self.field.settings).map_err(anyhow::Error::msg)?;

        if let Some(tls) = &hosting.tls {
            listener.renew(listener::acceptor(tls)?);
        }
        self.gate.follow(&hosting);
        Ok(build(hosting))
    }

    async fn follow(
        &mut self,
        Hosting { setup: RunSetup { settings, launch, .. }, fixtures, .. }: Hosting,
        bots: Vec<BotSettings>,
        is_first: bool,
    ) -> anyhow::Result<()> {
        tracing::info!(bots = bots.len(), events = fixtures.len(), "the file is read");
        if !is_first {
            let amended = settings.clone();
            self.store.write(move |writer| writer.amend_settings(&amended)).await?;
        }
        self.launch = Arc::new(launch);
        self.field.follow(Settings { bots, ..settings }).await?;
        self.book(fixtures);
        if is_first {
            self.recall_events();
            self.reopen().await?;
        }
        Ok(())
    }

    /// Returns whether a bot has come.
    async fn look_around(&mut self) -> anyhow::Result<bool> {
        let doors = self.gate.doors()?;
        self.metrics.bots_connected.set(doors.iter().filter(|(_, door)| door.is_connected()).count() as i64);
        self.metrics.in_play.set(self.tables.len() as i64);
        self.metrics.hands.inc_by(self.store.hands() - self.metrics.hands.get());
        Ok(self.field.look_at(doors).await?)
    }

    fn take_back(
        &mut self,
        Returned { settings, bots, mut links, forfeited, no_show, place }: Returned,
    ) -> anyhow::Result<()> {
        for bot in bots {
            let link = links.iter().position(|&(own, _)| own == bot).map(|at| links.swap_remove(at).1);
            self.field.welcome_back(
                &settings.bots[bot],
                link,
                [forfeited.contains(&bot), no_show != Some(bot)],
            );
        }
        match place {
            Place::Ladder { pairs, is_launched } => {
                pairs.iter().for_each(|pair| _ = self.meeting.remove(pair));
                self.launched -= usize::from(is_launched);
            }
            Place::Event(name) => drop(self.in_session.remove(&name)),
        }
        self.served.catch_up(&self.run)
    }
}
