//! The bots that a host knows: which version of each is current, and whether it is free to play.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use felt_arena_referee::settings::{BotCommand, BotSettings, GameSettings, Settings};
use felt_arena_runner::{
    grpc::{ConnectionSlot, Link},
    launcher::refusal,
};
use felt_arena_store::{StoreClosed, StoreHandle};
use tokio_util::sync::CancellationToken;

use crate::{limits, tokens::Holder};

/// A bot that fails rests for a second, and then twice as long each time, up to this.
const LONGEST_REST: Duration = Duration::from_secs(3600);

pub(super) const BREATHER: Duration = Duration::from_millis(200);

pub(super) struct Entrant {
    /// Its current version's place in the settings.
    pub bot: usize,
    /// Whether the file names it, or it has a token that has come.
    is_entered: bool,
    is_launched: bool,
    /// Of a remote or persistent bot, between matches.
    pub link: Option<Link>,
    /// A remote bot's last one, which says what it plays.
    hello: Option<felt_arena_proto::v1::Hello>,
    /// How many matches it is in, and the most.
    playing: usize,
    instances: usize,
    /// What cuts its match short, if it can be in only one.
    pub cut: Option<CancellationToken>,
    idle_since: Instant,
    /// Forfeits and failures to start, in a row.
    failures: u32,
    pub started_last_time: bool,
    /// A remote bot gets a moment after each match, in which it can hang up for free.
    is_free_from: Instant,
    rests_until: Instant,
}

impl Entrant {
    pub fn is_launched(&self) -> bool {
        self.is_launched
    }

    /// Whether it is there to play this game, now or when its match ends.
    pub fn is_there_for(&self, game: &GameSettings) -> bool {
        let is_there = self.is_launched || self.link.is_some() || self.playing > 0;
        self.is_entered
            && is_there
            && self.rests_until <= Instant::now()
            && self.hello.as_ref().is_none_or(|hello| refusal(hello, game).is_none())
    }

    /// Whether all that keeps it is a ladder's match that can be cut short, or the moment after one.
    pub fn is_nearly_free(&self) -> bool {
        self.cut.is_some() || self.is_free_from > Instant::now()
    }

    /// How long it has been free, if it is.
    pub fn idle(&self) -> Option<Duration> {
        (self.playing < self.instances && self.is_free_from <= Instant::now())
            .then(|| self.idle_since.elapsed())
    }
}

pub(super) struct Field {
    /// Its `bots` are every version that has come, under their own names.
    pub settings: Arc<Settings>,
    pub entrants: BTreeMap<String, Entrant>,
    store: StoreHandle,
}

impl Field {
    /// `settings` has the stored bots.
    pub fn new(mut settings: Settings, store: &StoreHandle) -> Self {
        settings
            .bots
            .iter_mut()
            .for_each(|bot| bot.name = bot.retired_from.take().unwrap_or(bot.name.clone()));
        Self { settings: Arc::new(settings), entrants: BTreeMap::new(), store: store.clone() }
    }

    /// Takes a file's settings, whose bots are now the launched ones.
    pub async fn follow(&mut self, mut file: Settings) -> Result<(), StoreClosed> {
        let launched = std::mem::replace(&mut file.bots, self.settings.bots.clone());
        self.settings = Arc::new(file);
        for (name, entrant) in &mut self.entrants {
            if entrant.is_launched && launched.iter().all(|bot| bot.name != *name) {
                (entrant.is_entered, entrant.link) = (false, None);
            }
        }
        for bot in launched {
            let entrant = self.enter(bot).await?;
            (entrant.failures, entrant.started_last_time, entrant.rests_until) = (0, true, Instant::now());
        }
        Ok(())
    }

    /// Makes this the current version of its name. One that has played before gets its record back.
    async fn enter(&mut self, settings: BotSettings) -> Result<&mut Entrant, StoreClosed> {
        let known =
            self.settings.bots.iter().position(|known| {
                (&known.name, &known.fingerprint) == (&settings.name, &settings.fingerprint)
            });
        let bot = known.unwrap_or(self.settings.bots.len());
        let is_current = self.entrants.get(&settings.name).is_some_and(|entrant| entrant.bot == bot);
        if !is_current || self.settings.bots[bot] != settings {
            tracing::info!(bot = settings.name, version = settings.version(), "a bot is entered");
            let entered = settings.clone();
            self.store.write(move |writer| writer.enter_bot(bot, &entered)).await?;
            let bots = &mut Arc::make_mut(&mut self.settings).bots;
            bots.splice(bot..bots.len().min(bot + 1), [settings.clone()]);
        }
        let (now, (link, hello, playing, cut, failures)) = (Instant::now(), Default::default());
        let new = Entrant {
            bot,
            is_entered: true,
            is_launched: true,
            link,
            hello,
            playing,
            instances: 1,
            cut,
            idle_since: now,
            failures,
            started_last_time: true,
            is_free_from: now,
            rests_until: now,
        };
        let entrant = self.entrants.entry(settings.name).or_insert(new);
        (entrant.bot, entrant.is_entered, entrant.is_launched) =
            (bot, true, settings.run != BotCommand::Remote);
        entrant.instances = settings.max_instances.unwrap_or(usize::MAX);
        if !is_current {
            (entrant.link, entrant.hello) = (None, None);
        }
        Ok(entrant)
    }

    /// Sees who has come through the doors, and who has gone. Returns whether anyone came.
    pub async fn look_at(&mut self, doors: Vec<(Holder, ConnectionSlot)>) -> Result<bool, StoreClosed> {
        let mut anyone_came = false;
        for (name, entrant) in self.entrants.iter_mut().filter(|(_, entrant)| !entrant.is_launched) {
            entrant.is_entered = doors.binary_search_by(|(holder, _)| holder.name.cmp(name)).is_ok();
            if entrant.link.take_if(|link| !entrant.is_entered || !link.is_open()).is_some() {
                tracing::info!(bot = name, "a bot has left");
            }
        }
        for (Holder { name, owner, .. }, door) in doors {
            // In mid-match, the referee hears its return.
            let is_playing = self.entrants.get(&name).is_some_and(|entrant| entrant.playing > 0);
            let Some(mut link) = (!is_playing).then(|| door.newcomer()).flatten() else { continue };
            let bot = BotSettings::visitor(&name, &owner, &link.hello().version);
            if self
                .settings
                .bots
                .iter()
                .filter(|other| other.name == name && other.fingerprint != bot.fingerprint)
                .count()
                >= limits::VERSIONS
            {
                link.turn_away(&format!(
                    "a bot has at most {} versions; connect as one of those",
                    limits::VERSIONS
                ));
                continue;
            }
            if let Some(old) = self.entrants.get_mut(&name).and_then(|entrant| entrant.link.take()) {
                old.make_way();
            }
            tracing::info!(bot = name, "a bot has come");
            let entrant = self.enter(bot).await?;
            (entrant.hello, entrant.link, entrant.idle_since, anyone_came) =
                (Some(link.hello().clone()), Some(link), Instant::now(), true);
        }
        Ok(anyone_came)
    }

    pub fn settings_of(&self, entrant: &Entrant) -> &BotSettings {
        &self.settings.bots[entrant.bot]
    }

    /// The bot goes to a table, with its link if it has one.
    pub fn send_off(&mut self, name: &str, cut: Option<&CancellationToken>) -> Option<Link> {
        let entrant = self.entrants.get_mut(name)?;
        (entrant.playing, entrant.idle_since) = (entrant.playing + 1, Instant::now());
        entrant.cut = cut.filter(|_| entrant.instances == 1).cloned();
        entrant.link.take()
    }

    /// The bot is back from the table, in the version that went.
    pub fn welcome_back(
        &mut self,
        went: &BotSettings,
        link: Option<Link>,
        [has_forfeited, has_started]: [bool; 2],
    ) {
        let Some(entrant) = self.entrants.get_mut(&went.name) else { return };
        (entrant.playing, entrant.cut, entrant.idle_since) = (entrant.playing - 1, None, Instant::now());
        if self.settings.bots[entrant.bot].fingerprint != went.fingerprint {
            return;
        }
        entrant.link = link.filter(|_| entrant.is_entered);
        let has_failed = has_forfeited || !has_started;
        entrant.started_last_time = has_started;
        entrant.is_free_from = Instant::now() + if entrant.is_launched { Duration::ZERO } else { BREATHER };
        entrant.failures = if has_failed { entrant.failures + 1 } else { 0 };
        // A remote bot's author mends it when they like, so its rest stays short.
        let longest = if entrant.is_launched { LONGEST_REST } else { LONGEST_REST / 60 };
        if has_failed {
            entrant.rests_until =
                Instant::now() + Duration::from_secs(1 << (entrant.failures - 1).min(20)).min(longest);
        }
    }
}
