//! Judges each hello at a host, and keeps a door for each token that has come.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

use felt_arena_proto::v1::Hello;
use felt_arena_referee::settings::GameSettings;
use felt_arena_runner::{
    grpc::{Authenticator, ConnectionSlot, unknown_token},
    launcher::{Launcher, refusal},
    run::RunSetup,
};
use felt_arena_text::printable;
use tokio::sync::Notify;
use tonic::Status;

use super::metrics::Metrics;
use crate::{
    limits,
    settings_file::Hosting,
    tokens::{Holder, Tokens},
};

pub(super) struct Gate {
    pub tokens: Arc<Tokens>,
    launcher: Weak<Launcher>,
    metrics: Metrics,
    state: Mutex<State>,
    /// Told of each bot that is let in.
    pub bell: Notify,
}

#[derive(Default)]
struct State {
    /// The ladder's, and then the events'.
    games: Vec<GameSettings>,
    /// Those of the launched bots, in lower case.
    taken_names: HashSet<String>,
    grace: Duration,
    visitors: BTreeMap<String, Visitor>,
    revision: i64,
}

struct Visitor {
    holder: Holder,
    door: ConnectionSlot,
    /// When the minute began, and the hellos in it.
    hellos: (Instant, u32),
}

impl Gate {
    pub fn new(tokens: Tokens, launcher: &Arc<Launcher>, metrics: &Metrics) -> Self {
        Self {
            tokens: Arc::new(tokens),
            launcher: Arc::downgrade(launcher),
            metrics: metrics.clone(),
            state: Mutex::default(),
            bell: Notify::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn follow(&self, Hosting { setup: RunSetup { settings, .. }, fixtures, .. }: &Hosting) {
        let mut state = self.state();
        state.games = [&settings.game]
            .into_iter()
            .chain(fixtures.iter().map(|fixture| &fixture.game))
            .cloned()
            .collect();
        state.taken_names = settings.bots.iter().map(|bot| bot.name.to_lowercase()).collect();
        state.grace = settings.kind.host().map(|host| host.grace).unwrap_or_default();
        state.revision = -1;
    }

    /// Turns out whoever's token is gone, and returns the other doors.
    pub fn doors(&self) -> anyhow::Result<Vec<(Holder, ConnectionSlot)>> {
        let (revision, mut state) = (self.tokens.revision()?, self.state());
        if std::mem::replace(&mut state.revision, revision) != revision {
            let hashes: HashSet<String> = self.tokens.list()?.into_iter().map(|holder| holder.hash).collect();
            let State { visitors, taken_names, .. } = &mut *state;
            let is_out = |name: &String, visitor: &mut Visitor| {
                !hashes.contains(&visitor.holder.hash) || taken_names.contains(&name.to_lowercase())
            };
            for (bot, visitor) in visitors.extract_if(.., is_out) {
                tracing::info!(bot, "a bot's token no longer holds");
                visitor.door.shut();
            }
        }
        Ok(state.visitors.values().map(|visitor| (visitor.holder.clone(), visitor.door.clone())).collect())
    }

    /// Ends the streams that wait at the doors.
    pub fn let_go(&self) {
        self.state().visitors.clear();
    }

    fn judge(&self, hello: &Hello) -> Result<ConnectionSlot, Status> {
        let unavailable = || Status::unavailable("the host cannot take bots just now; connect again");
        let holder =
            self.tokens.holder(&hello.token).map_err(|_| unavailable())?.ok_or_else(unknown_token)?;
        let mut state = self.state();
        if holder.is_host {
            return Err(Status::failed_precondition("this is a host's token, which seats no bot"));
        } else if state.taken_names.contains(&holder.name.to_lowercase()) {
            return Err(Status::failed_precondition(
                "the host launches a bot of this token's name; ask for a token with another",
            ));
        } else if hello.version.chars().count() > limits::VERSION_CHARS
            || printable(&hello.version) != hello.version
        {
            return Err(Status::invalid_argument(format!(
                "a version is one line of at most {} characters",
                limits::VERSION_CHARS
            )));
        } else if let Some(mut refusals) =
            state.games.iter().map(|game| refusal(hello, game)).collect::<Option<Vec<_>>>()
        {
            return Err(Status::failed_precondition(refusals.swap_remove(0)));
        }

        let door = self.launcher.upgrade().ok_or_else(unavailable)?.new_door(state.grace);
        let new = Visitor { holder: holder.clone(), door, hellos: (Instant::now(), 0) };
        if let Some(old) = state.visitors.get(&holder.name).filter(|old| old.holder.hash != holder.hash) {
            old.door.shut();
            state.visitors.remove(&holder.name);
        }
        let Visitor { door, hellos: (since, hellos), .. } = state.visitors.entry(holder.name).or_insert(new);
        if since.elapsed() > Duration::from_secs(60) {
            (*since, *hellos) = (Instant::now(), 0);
        }
        if *hellos == limits::HELLOS_PER_MINUTE {
            return Err(Status::resource_exhausted(format!(
                "a token may connect {hellos} times a minute; wait, and try again"
            )));
        }
        *hellos += 1;
        Ok(door.clone())
    }
}

impl Authenticator for Gate {
    fn door_for(&self, hello: &Hello) -> Result<ConnectionSlot, Status> {
        // Refusals are counted and not logged, so that nobody can fill the host's disk with them.
        self.judge(hello)
            .inspect(|_| self.bell.notify_one())
            .inspect_err(|status| self.metrics.refuse(&format!("{:?}", status.code())))
    }
}
