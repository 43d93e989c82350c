//! The `serve` key, and how `arena serve` reads the rest of the file.

use std::{
    mem::take,
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use felt_arena_referee::settings::{HostSettings, Network, RunKind, SandboxSettings};
use felt_arena_runner::{run::RunSetup, sandbox::real_path};
use felt_arena_text::quoted;

use super::{
    command::RunCommand,
    format::FormatKind,
    parse::*,
    scheduled_event::{self, ScheduledEvent, ScheduledEventKeys},
    top_level::SettingsInput,
};
use crate::contest::ContestTerms;

const DEFAULT_PORT: u16 = 7777;
const DEFAULT_GRACE: Duration = Duration::from_secs(30);
/// Hundreds of matches may be in play at once, and a bot that leaves loses what it has on the tables.
pub(super) const DEFAULT_TABLES: u32 = 128;
const DEFAULT_ROUNDS: u32 = 100;
const DEFAULT_CHALLENGES: u64 = 10;

/// These are the keys of a host.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ServeKeys {
    /// A port on loopback, or an address and a port. Port 0 is any free one.
    #[schemars(extend("default" = DEFAULT_PORT))]
    pub listen: Key<Text<Address>>,
    /// The files for TLS, which a host needs beyond loopback unless `behind_proxy` is set.
    tls: Key<TlsKeys>,
    /// Your word that a proxy of yours ends TLS, so that the host may listen beyond loopback without it.
    pub behind_proxy: Key<bool>,
    /// How long the seat of a bot that has lost its connection is held, in each match.
    #[schemars(extend("default" = Time::text(DEFAULT_GRACE)))]
    grace: Key<Time>,
    /// Whether everyone may see folded cards, notes and logs.
    publish: Key<bool>,
    /// Whether one owner's bots may meet.
    owners_share_tables: Key<bool>,
    /// The name of the contest, which heads the front page.
    title: Key<Text<Line>>,
    /// What the front page says of the contest. An empty line begins a new paragraph.
    about: Key<Paragraphs>,
    /// Whom visitors should ask, such as an e-mail address.
    contact: Key<Text<Line>>,
    /// Whether the holder of a token may hand in a bot of that name, for the host to build and launch.
    submissions: Key<bool>,
    /// Whether the packages that a hand-in asks for are downloaded.
    fetch_dependencies: Key<bool>,
    /// The time in UTC after which no team can hand in.
    freeze: Key<UtcTime>,
    /// How many unrated matches a team may ask for in 24 hours. Without it, 10 where there are `submissions`.
    challenges_per_day: Key<Number<u64, 0, 1000>>,
    /// Ladders, ring games and tournaments that are held at set times.
    events: Key<Vec<ScheduledEventKeys>>,
}

impl Section for ServeKeys {}

struct Line;

impl TextKind for Line {
    const MAX_CHARS: usize = 200;
    const EXAMPLE: &str = "Poker bots, spring term";
}

/// `Paragraphs` are text that may have several lines.
struct Paragraphs;

impl Setting for Paragraphs {
    type Value = String;

    fn read(raw: &Raw) -> Result<String> {
        let text = raw.text().filter(|text| text.chars().count() <= 10_000).map(str::to_owned);
        text.ok_or_else(|| raw.is_not("text of up to 10,000 characters", "Welcome."))
    }
}

/// A `UtcTime` is a date and a time in UTC.
struct UtcTime;

impl Setting for UtcTime {
    type Value = SystemTime;

    fn read(raw: &Raw) -> Result<SystemTime> {
        let time = humantime::parse_rfc3339_weak(raw.text().unwrap_or_default().trim());
        time.map_err(|_| raw.is_not("a time in UTC", "2030-01-31T23:59:59Z"))
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct TlsKeys {
    /// A PEM file with the chain of certificates.
    certificate: Key<Text<PathName>>,
    /// A PEM file with the private key.
    key: Key<Text<PathName>>,
}

impl Section for TlsKeys {}

/// An `Address` is a port or a host and a port, which has not been looked up yet.
pub struct Address;

impl TextKind for Address {
    const MAX_CHARS: usize = 300;
    const EXAMPLE: &str = "0.0.0.0:7777";
}

/// `Tls` holds the paths of a host's PEM files.
#[derive(Clone, Debug)]
pub struct Tls {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

/// A `Hosting` is all that a file tells `arena serve`.
pub struct Hosting {
    /// The ladder, with the launched bots.
    pub setup: RunSetup,
    pub listen: SocketAddr,
    pub tls: Option<Tls>,
    pub is_behind_proxy: bool,
    pub events: Vec<ScheduledEvent>,
    pub terms: ContestTerms,
    /// The sandbox of the bots that are handed in.
    pub hand_in_sandbox: SandboxSettings,
}

impl Hosting {
    /// Keeps a file or folder, which need not exist yet, from every sandboxed bot.
    pub fn hide(&mut self, path: &Path) {
        self.setup.hide(path);
        self.hand_in_sandbox.hidden.push(real_path(path));
    }
}

impl SettingsInput {
    /// Resolves the file for a host. What is set in `flags` takes the place of the same keys under `serve`.
    pub fn resolve_hosting(mut self, flags: &ServeKeys) -> Result<Hosting> {
        let serve_key = take(&mut self.keys.serve);
        let no_keys = ServeKeys::default();
        let serve = serve_key.get()?.and_then(Option::as_ref).unwrap_or(&no_keys);
        let mut setup = self.resolve_served_ladder()?;
        setup.settings.kind = RunKind::Served(HostSettings {
            grace: serve.grace.value_or(DEFAULT_GRACE)?,
            publish: serve.publish.value_or(false)?,
            owners_share_tables: serve.owners_share_tables.value_or(false)?,
        });
        let tls =
            serve.tls.get_with_place()?.map(|(tls, place)| tls.resolve(place, &self.folder)).transpose()?;
        let listen_key = flags.listen.or(&serve.listen);
        let listen = look_up(listen_key)?;
        let is_behind_proxy = flags.behind_proxy.or(&serve.behind_proxy).value_or(false)?;
        if !listen.ip().is_loopback() && tls.is_none() && !is_behind_proxy {
            let cause = format!("at {listen} tokens and cards would cross the network in the clear");
            listen_key.forbid(
                cause,
                "set `tls` under `serve`, or pass --behind-proxy if a proxy of yours ends TLS",
            )?;
        }
        let terms = serve.terms(&setup)?;
        let events =
            scheduled_event::resolve(serve.events.get()?.map_or(&[], Vec::as_slice), &self, terms.freeze)?;
        let hand_in_sandbox = self.hand_in_sandbox(&setup)?;
        let mut hosting = Hosting { setup, listen, tls, is_behind_proxy, events, terms, hand_in_sandbox };
        if let Some(Tls { key, .. }) = hosting.tls.clone() {
            hosting.hide(&key);
        }
        Ok(hosting)
    }

    /// What teams hand in is always confined and never has the network, whatever the file grants its own bots.
    fn hand_in_sandbox(&self, setup: &RunSetup) -> Result<SandboxSettings> {
        let house_folders =
            setup.settings.bots.iter().filter(|bot| !bot.run.words().is_empty()).map(|bot| &bot.dir);
        let hidden = house_folders.chain(&self.file).map(|path| real_path(path)).collect();
        let limits = self.keys.sandbox.limits(&self.keys.sandbox, &self.folder)?;
        Ok(SandboxSettings { network: Network::Never, hidden, ..limits })
    }

    fn resolve_served_ladder(&mut self) -> Result<RunSetup> {
        let keys = &mut self.keys;
        if keys.play.format.value_or(FormatKind::Ladder)? != FormatKind::Ladder {
            let remedy = "move this format to a list under `serve: events:`";
            keys.play.format.forbid("the top level of a served file is its ladder", remedy)?;
        }
        for entry in keys.bots.get()?.into_iter().flatten().flatten() {
            if let Some(RunCommand::Remote) = entry.value.run.get()? {
                let remedy = "remove this entry, and call `arena token add NAME`";
                return entry.place.refuse("at a host, remote bots come with tokens", remedy);
            }
        }
        keys.opponents.forbid("at a host, every bot plays every other", "move these to `bots`")?;
        let ignored = [
            ignore(&mut keys.seed),
            ignore(&mut keys.strict),
            ignore(&mut keys.ladder.max_matches),
            ignore(&mut keys.ladder.ranking),
        ];
        if !keys.sandbox.sandbox.is_given() {
            keys.sandbox.sandbox.set(self.place.clone(), true);
        }
        let mut setup = self.resolve_any_field()?;
        setup.settings.tables = self.keys.tables.value_or(DEFAULT_TABLES)?;
        setup.settings.repetitions = self.keys.ladder.rounds.value_or(DEFAULT_ROUNDS)?;
        setup.warnings.extend(ignored.into_iter().flatten());
        Ok(setup)
    }
}

impl ServeKeys {
    fn terms(&self, setup: &RunSetup) -> Result<ContestTerms> {
        let submissions = self.submissions.value_or(false)?;
        let default_challenges = if submissions { DEFAULT_CHALLENGES } else { 0 };
        Ok(ContestTerms {
            title: self.title.value()?,
            about: self.about.value()?,
            contact: self.contact.value()?,
            submissions,
            fetch_dependencies: self.fetch_dependencies.value_or(false)?,
            freeze: self.freeze.value()?,
            challenges_per_day: self.challenges_per_day.value_or(default_challenges)?,
            house_bots: setup.settings.bots.iter().map(|bot| bot.name.clone()).collect(),
        })
    }
}

/// Unsets a key that a host has no use for, and returns a warning if it was set.
fn ignore<T: Setting>(key: &mut Key<T>) -> Option<String> {
    take(key)
        .place()
        .map(|place| place.error(format!("`{}` has no effect under `serve`", place.key), "remove it").0)
}

/// Returns the address at which to listen. A port alone is on loopback.
fn look_up(listen: &Key<Text<Address>>) -> Result<SocketAddr> {
    let Some((text, place)) = listen.get_with_place()? else {
        return Ok((Ipv4Addr::LOCALHOST, DEFAULT_PORT).into());
    };
    let text = text.trim();
    let on_loopback = text.parse().ok().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback.or_else(|| text.to_socket_addrs().ok()?.next()).ok_or_else(|| {
        let cause = format!("`listen` is {}, and must be a port, or an address and a port", quoted(text));
        place.error(cause, format!("for example, write `{}`", Address::EXAMPLE))
    })
}

impl TlsKeys {
    fn resolve(&self, place: &Place, folder: &Path) -> Result<Tls> {
        let find = |key: &Key<Text<PathName>>, name: &str| {
            let Some(path) = key.get()?.map(|path| folder.join(path)) else {
                return place.refuse(format!("`tls` has no `{name}`"), "give the paths of both PEM files");
            };
            if !path.is_file() {
                let cause = format!("there is no file {}", quoted(&path.to_string_lossy()));
                key.forbid(cause, "give its path from the folder of this file")?;
            }
            Ok(path)
        };
        Ok(Tls { certificate: find(&self.certificate, "certificate")?, key: find(&self.key, "key")? })
    }
}
