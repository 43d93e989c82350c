//! The bots that a host knows: which version of each is current, and whether it is free to play.

use std::time::{Duration, Instant};
use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use felt_arena_referee::settings::{BotSettings, GameSettings, HostSettings, Settings};
use felt_arena_runner::{grpc::Link, launcher::why_hello_is_refused};
use felt_arena_store::{StoreClosed, StoreHandle};
use tokio_util::sync::CancellationToken;

use super::authenticator::RemoteBot;
use crate::limits::VERSIONS;

/// A bot that fails is left out for a second, and for twice as long after each further failure, up to this.
const LONGEST_BACKOFF: Duration = Duration::from_secs(3600);
/// A remote bot's author may mend it at any time, so it is tried again sooner.
const LONGEST_REMOTE_BACKOFF: Duration = Duration::from_secs(60);
/// After each match a remote bot has this long, in which it can disconnect without a forfeit.
pub(super) const PAUSE_AFTER_MATCH: Duration = Duration::from_millis(200);

/// An `Entrant` is the state of one name at the host, across all its versions.
#[derive(Default)]
pub(super) struct Entrant {
    /// The index of its current version in the settings.
    pub bot: usize,
    /// Whether the file names it, or it has connected with a token that is still valid.
    pub is_entered: bool,
    pub is_launched: bool,
    is_handed_in: bool,
    /// The link of a remote or persistent bot, between its matches.
    link: Option<Link>,
    /// The last hello of a remote bot, which says what games it plays.
    hello: Option<felt_arena_proto::v1::Hello>,
    /// The number of matches and events that it is playing.
    playing: usize,
    max_instances: Option<usize>,
    /// The token that ends its match on the ladder early, if it can be in only one match.
    pub stop_dealing: Option<CancellationToken>,
    /// The last time that it was first entered, connected, or began or ended a match.
    last_active: Option<Instant>,
    paused_until: Option<Instant>,
    /// The number of its forfeits and failures to start, in a row.
    failures: u32,
    /// Why it did not start, the last time that it was to play.
    pub start_failure: Option<String>,
    backs_off_until: Option<Instant>,
}

fn is_in_future(time: Option<Instant>) -> bool {
    time.is_some_and(|time| time > Instant::now())
}

impl Entrant {
    /// Returns whether the bot can play this game, now or when its match ends.
    pub fn is_available_for(&self, game: &GameSettings) -> bool {
        let is_present = self.is_launched || self.link.is_some() || self.playing > 0;
        let plays_game = self.hello.as_ref().is_none_or(|hello| why_hello_is_refused(hello, game).is_none());
        self.is_entered && is_present && plays_game
    }

    /// Returns whether the bot is kept off the ladder for a while, because it has failed.
    pub fn is_resting(&self) -> bool {
        is_in_future(self.backs_off_until)
    }

    fn forget_failures(&mut self) {
        self.failures = 0;
        self.start_failure = None;
        self.backs_off_until = None;
    }

    /// Returns whether all that keeps the bot is a match that can be ended early, or the pause after one.
    pub fn is_nearly_free(&self) -> bool {
        self.stop_dealing.is_some() || is_in_future(self.paused_until)
    }

    /// Returns how long the bot has been free to start a match, or `None` if it is not free.
    pub fn idle_time(&self) -> Option<Duration> {
        let has_room = self.max_instances.is_none_or(|most| self.playing < most);
        self.last_active.filter(|_| has_room && !is_in_future(self.paused_until)).map(|time| time.elapsed())
    }

    /// Keeps a bot that has failed out of play for a while, or else forgets its earlier failures.
    pub fn back_off_if(&mut self, has_failed: bool) {
        if has_failed {
            let longest = if self.is_launched { LONGEST_BACKOFF } else { LONGEST_REMOTE_BACKOFF };
            let backoff = Duration::from_secs(1 << self.failures.min(20)).min(longest);
            self.backs_off_until = Some(Instant::now() + backoff);
        }
        self.failures = if has_failed { self.failures + 1 } else { 0 };
    }
}

/// `Entrants` have an [`Entrant`] for each name, and record each new version in the store.
pub(super) struct Entrants {
    /// The settings in force. Their `bots` are all the versions that were ever entered, each under its entrant's name.
    pub settings: Arc<Settings>,
    pub by_name: BTreeMap<String, Entrant>,
    /// The index of the version that was entered last, by name. Unlike `by_name`, this outlasts a restart.
    latest: HashMap<String, usize>,
    store: StoreHandle,
}

impl Entrants {
    /// Begins with the versions in the `stored` settings, none of which is entered.
    pub fn new(mut stored: Settings, store: &StoreHandle) -> Self {
        let current = stored.bots.iter().enumerate().filter(|(_, bot)| bot.retired_from.is_none());
        let latest = current.map(|(index, bot)| (bot.name.clone(), index)).collect();
        for bot in &mut stored.bots {
            bot.name = bot.retired_from.take().unwrap_or(bot.name.clone());
        }
        Self { settings: Arc::new(stored), by_name: BTreeMap::new(), latest, store: store.clone() }
    }

    pub fn host_settings(&self) -> &HostSettings {
        self.settings.kind.host().expect("a host has served settings")
    }

    /// Returns whether one owner's bots must not meet.
    pub fn keeps_owners_apart(&self) -> bool {
        !self.host_settings().owners_share_tables
    }

    /// Takes a file's settings. Its bots take the place of the launched ones, and their failures are forgotten.
    pub async fn apply_file(&mut self, mut file: Settings) -> Result<(), StoreClosed> {
        let launched = std::mem::replace(&mut file.bots, self.settings.bots.clone());
        self.settings = Arc::new(file);
        for (name, entrant) in &mut self.by_name {
            if entrant.is_launched && !entrant.is_handed_in && launched.iter().all(|bot| bot.name != *name) {
                entrant.is_entered = false;
                entrant.link = None;
            }
        }
        for bot in launched {
            // The host's own bots have nothing to gain, so an earlier version gets its record back.
            let known = self
                .latest_if_same(&bot)
                .or_else(|| self.settings.bots.iter().position(|known| is_same_version(known, &bot)));
            self.enter(bot, known).await?.forget_failures();
        }
        Ok(())
    }

    /// Takes these as all the bots that are handed in. Returns whether any is new.
    pub async fn apply_hand_ins(&mut self, bots: Vec<BotSettings>) -> Result<bool, StoreClosed> {
        for (name, entrant) in self.by_name.iter_mut().filter(|(_, entrant)| entrant.is_handed_in) {
            entrant.is_entered &= bots.iter().any(|bot| bot.name == *name);
        }
        let mut is_any_new = false;
        for bot in bots {
            let is_entered = |entrant: &Entrant| entrant.is_entered && self.settings.bots[entrant.bot] == bot;
            if !self.by_name.get(&bot.name).is_some_and(is_entered) {
                let known = self.latest_if_same(&bot);
                let entrant = self.enter(bot, known).await?;
                entrant.is_handed_in = true;
                entrant.forget_failures();
                is_any_new = true;
            }
        }
        Ok(is_any_new)
    }

    /// Returns the record that a team's bot goes on with. Only its latest version has one, since a team could otherwise
    /// try many versions of the same code, and go back to the luckiest.
    fn latest_if_same(&self, bot: &BotSettings) -> Option<usize> {
        self.latest
            .get(&bot.name)
            .copied()
            .filter(|&latest| is_same_version(&self.settings.bots[latest], bot))
    }

    /// Makes this the current version of its name, with the `known` record or else with a new one.
    async fn enter(&mut self, bot: BotSettings, known: Option<usize>) -> Result<&mut Entrant, StoreClosed> {
        let index = known.unwrap_or(self.settings.bots.len());
        let is_current = self.by_name.get(&bot.name).is_some_and(|entrant| entrant.bot == index);
        self.latest.insert(bot.name.clone(), index);
        let entrant = self.by_name.entry(bot.name.clone()).or_default();
        entrant.is_handed_in = false;
        entrant.bot = index;
        entrant.is_entered = true;
        entrant.is_launched = !bot.is_remote();
        entrant.max_instances = bot.max_instances;
        entrant.last_active.get_or_insert_with(Instant::now);
        if !is_current {
            entrant.link = None;
            entrant.hello = None;
        }
        if !is_current || self.settings.bots[index] != bot {
            tracing::info!(bot = bot.name, version = bot.version(), "a bot is entered");
            let bots = &mut Arc::make_mut(&mut self.settings).bots;
            bots.splice(index..bots.len().min(index + 1), [bot.clone()]);
            self.store.write(move |writer| writer.enter_bot(index, &bot)).await?;
        }
        Ok(entrant)
    }

    /// Notes which remote bots have left, and enters those that have connected. Returns whether any has connected.
    pub async fn update_remote_bots(
        &mut self,
        remote: BTreeMap<String, RemoteBot>,
    ) -> Result<bool, StoreClosed> {
        for (name, entrant) in self.by_name.iter_mut().filter(|(_, entrant)| !entrant.is_launched) {
            entrant.is_entered = remote.contains_key(name);
            if entrant.link.take_if(|link| !entrant.is_entered || !link.is_open()).is_some() {
                tracing::info!(bot = name, "a bot has left");
            }
        }
        let mut has_any_connected = false;
        for (name, RemoteBot { holder, mailbox, .. }) in remote {
            // The connection of a bot that comes back in mid-match is left to its referee.
            let is_playing = self.by_name.get(&name).is_some_and(|entrant| entrant.playing > 0);
            let Some(mut link) = (!is_playing).then(|| mailbox.take_link()).flatten() else { continue };
            let bot = BotSettings::hosted_remote(&name, &holder.owner, &link.hello().version);
            let versions = self.settings.bots.iter().filter(|known| known.name == name);
            let known = self.latest_if_same(&bot);
            if known.is_none() && versions.count() >= VERSIONS {
                link.end_over_limit(&format!(
                    "a bot has at most {VERSIONS} versions; connect as the last of those"
                ));
                continue;
            }
            if let Some(old_link) = self.by_name.get_mut(&name).and_then(|entrant| entrant.link.take()) {
                old_link.end_as_replaced();
            }
            tracing::info!(bot = name, "a bot has come");
            let entrant = self.enter(bot, known).await?;
            entrant.hello = Some(link.hello().clone());
            entrant.link = Some(link);
            entrant.last_active = Some(Instant::now());
            has_any_connected = true;
        }
        Ok(has_any_connected)
    }

    /// Returns the current version of the bot with this name, with its entrant, if it can play a game.
    pub fn available(&self, name: &str, game: &GameSettings) -> Option<(&Entrant, &BotSettings)> {
        let entrant = self.by_name.get(name).filter(|entrant| entrant.is_available_for(game))?;
        Some((entrant, &self.settings.bots[entrant.bot]))
    }

    /// Notes that a bot begins a match or an event, and returns its link if it has one.
    pub fn start_playing(
        &mut self,
        bot: &BotSettings,
        stop_dealing: Option<&CancellationToken>,
    ) -> Option<Link> {
        let entrant = self.by_name.get_mut(&bot.name)?;
        entrant.playing += 1;
        entrant.last_active = Some(Instant::now());
        entrant.stop_dealing = stop_dealing.filter(|_| entrant.max_instances == Some(1)).cloned();
        entrant.link.take()
    }

    /// Notes that a bot has ended a match or an event. Returns its entrant, unless another version has become current.
    pub fn finish_playing(&mut self, bot: &BotSettings, link: Option<Link>) -> Option<&mut Entrant> {
        let entrant = self.by_name.get_mut(&bot.name)?;
        entrant.playing -= 1;
        entrant.last_active = Some(Instant::now());
        entrant.stop_dealing = None;
        if !is_same_version(&self.settings.bots[entrant.bot], bot) {
            return None;
        }
        entrant.link = link.filter(|_| entrant.is_entered);
        entrant.paused_until = (!entrant.is_launched).then(|| Instant::now() + PAUSE_AFTER_MATCH);
        Some(entrant)
    }
}

pub(super) fn is_same_version(one: &BotSettings, other: &BotSettings) -> bool {
    one.name == other.name && one.fingerprint == other.fingerprint
}
