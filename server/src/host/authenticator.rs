//! Admits or refuses each hello at a host, and keeps a connection mailbox for each token that has been used.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use felt_arena_proto::v1::Hello;
use felt_arena_referee::settings::GameSettings;
use felt_arena_runner::grpc::{Authenticator, StreamMailbox, unknown_token};
use felt_arena_runner::launcher::{Launcher, why_hello_is_refused};
use felt_arena_text::printable;
use tonic::Status;

use super::metrics::Metrics;
use crate::limits::{HELLOS_PER_MINUTE, VERSION_CHARS};
use crate::settings_file::Hosting;
use crate::tokens::{TokenHolder, Tokens};

/// A `TokenAuthenticator` admits the remote bots that have one of the host's tokens.
pub(super) struct TokenAuthenticator {
    pub tokens: Arc<Tokens>,
    /// The main loop is woken through this for each bot that is admitted.
    pub bot_admitted: tokio::sync::Notify,
    launcher: Weak<Launcher>,
    metrics: Metrics,
    state: parking_lot::Mutex<AdmissionState>,
}

#[derive(Default)]
struct AdmissionState {
    /// The game of the ladder, and then those of the events. A bot must play at least one.
    games: Vec<GameSettings>,
    /// The names of the launched bots, in lower case.
    taken_names: HashSet<String>,
    grace: Duration,
    remote_bots: BTreeMap<String, RemoteBot>,
    /// The revision of the tokens that `remote_bots` was last checked against.
    checked_revision: Option<i64>,
}

/// A `RemoteBot` is a token with which a bot has been admitted.
#[derive(Clone)]
pub(super) struct RemoteBot {
    pub holder: TokenHolder,
    pub mailbox: StreamMailbox,
    /// The start of the minute in which `hellos` were counted.
    minute_start: Instant,
    hellos: u32,
}

impl TokenAuthenticator {
    pub fn new(tokens: Tokens, launcher: &Arc<Launcher>, metrics: &Metrics) -> Self {
        Self {
            tokens: Arc::new(tokens),
            bot_admitted: Default::default(),
            launcher: Arc::downgrade(launcher),
            metrics: metrics.clone(),
            state: Default::default(),
        }
    }

    /// Takes from a file what decides who is admitted.
    pub fn configure(&self, hosting: &Hosting) {
        let settings = &hosting.setup.settings;
        let mut state = self.state.lock();
        state.games = vec![settings.game.clone()];
        state.games.extend(hosting.events.iter().map(|event| event.game.clone()));
        state.taken_names.extend(settings.bots.iter().map(|bot| bot.name.to_lowercase()));
        state.grace = settings.kind.host().map(|host| host.grace).unwrap_or_default();
        state.checked_revision = None;
    }

    /// Takes the names of all the bots that the host launches, which no remote bot may have.
    pub fn reserve_names<'a>(&self, names: impl Iterator<Item = &'a String>) {
        let names = names.map(|name| name.to_lowercase()).collect();
        let mut state = self.state.lock();
        if state.taken_names != names {
            state.taken_names = names;
            state.checked_revision = None;
        }
    }

    /// Disconnects each bot whose token is revoked or whose name is taken, and returns the others by name.
    pub fn remote_bots(&self) -> anyhow::Result<BTreeMap<String, RemoteBot>> {
        let revision = self.tokens.revision()?;
        let AdmissionState { remote_bots, taken_names, checked_revision, .. } = &mut *self.state.lock();
        if checked_revision.replace(revision) != Some(revision) {
            let hashes: HashSet<String> = self.tokens.list()?.into_iter().map(|holder| holder.hash).collect();
            let is_invalid = |name: &String, bot: &mut RemoteBot| {
                !hashes.contains(&bot.holder.hash) || taken_names.contains(&name.to_lowercase())
            };
            for (name, bot) in remote_bots.extract_if(.., is_invalid) {
                tracing::info!(bot = name, "a bot's token no longer holds");
                bot.mailbox.revoke();
            }
        }
        Ok(remote_bots.clone())
    }

    /// Ends the streams that wait in the mailboxes.
    pub fn disconnect_all(&self) {
        self.state.lock().remote_bots.clear();
    }

    fn admit(&self, hello: &Hello) -> Result<StreamMailbox, Status> {
        let unavailable = || Status::unavailable("the host cannot take bots just now; connect again");
        let holder =
            self.tokens.holder(&hello.token).map_err(|_| unavailable())?.ok_or_else(unknown_token)?;
        let mut state = self.state.lock();
        state.check(&holder, hello)?;

        // The name may have been revoked and given a new token since the tokens were last checked.
        if let Some(old) = state.remote_bots.get(&holder.name).filter(|old| old.holder.hash != holder.hash) {
            old.mailbox.revoke();
            state.remote_bots.remove(&holder.name);
        }
        let mailbox = self.launcher.upgrade().ok_or_else(unavailable)?.new_mailbox(&holder.name, state.grace);
        let new = RemoteBot { holder, mailbox, minute_start: Instant::now(), hellos: 0 };
        let bot = state.remote_bots.entry(new.holder.name.clone()).or_insert(new);
        if bot.minute_start.elapsed() > Duration::from_secs(60) {
            bot.minute_start = Instant::now();
            bot.hellos = 0;
        }
        if bot.hellos == HELLOS_PER_MINUTE {
            let message =
                format!("a token may connect {HELLOS_PER_MINUTE} times a minute; wait, and try again");
            return Err(Status::resource_exhausted(message));
        }
        bot.hellos += 1;
        Ok(bot.mailbox.clone())
    }
}

impl AdmissionState {
    /// Checks that the holder of a valid token can be seated with this hello.
    fn check(&self, holder: &TokenHolder, hello: &Hello) -> Result<(), Status> {
        let reason = if holder.is_host {
            "this is a host's token, which seats no bot".to_owned()
        } else if !holder.has_seat {
            "this token is for reading and handing in, and seats no bot; use `arena submit`".to_owned()
        } else if self.taken_names.contains(&holder.name.to_lowercase()) {
            "the host launches a bot of this token's name; ask for a token with another".to_owned()
        } else if hello.version.chars().count() > VERSION_CHARS || printable(&hello.version) != hello.version
        {
            let reason = format!("a version is one line of at most {VERSION_CHARS} characters");
            return Err(Status::invalid_argument(reason));
        } else {
            let refusals: Option<Vec<_>> =
                self.games.iter().map(|game| why_hello_is_refused(hello, game)).collect();
            let Some(mut refusals) = refusals else { return Ok(()) };
            refusals.swap_remove(0)
        };
        Err(Status::failed_precondition(reason))
    }
}

impl Authenticator for TokenAuthenticator {
    fn mailbox_for(&self, hello: &Hello) -> Result<StreamMailbox, Status> {
        // Refusals are counted and not logged, so that nobody can fill the host's disk with them.
        self.admit(hello)
            .inspect(|_| self.bot_admitted.notify_one())
            .inspect_err(|status| self.metrics.count_refusal(&format!("{:?}", status.code())))
    }
}
