//! One viewer's access to one run: its settings, its bots and its events.

use felt_arena_referee::settings::{
    ClockSettings, FormatSettings, GameSettings, LadderRanking, OnCrash, RunKind, Settings,
};
use felt_arena_reports::method_line;
use felt_arena_store::{RunReader, event_dir};
use serde::Serialize;

use super::Viewer;

/// A `Gate` is a run as one viewer may see it. Its public fields are the settings that anyone may know.
pub struct Gate<'a> {
    pub viewer: &'a Viewer,
    pub game: &'a GameSettings,
    pub format: &'a FormatSettings,
    pub kind: &'a RunKind,
    pub ranking: LadderRanking,
    pub is_finished: bool,
    pub(super) run: &'a RunReader,
    /// Whether the host shows everyone what is otherwise for a bot's owner.
    is_published: bool,
}

/// A `ListedBot` is what anyone may know of a bot.
pub struct ListedBot<'a> {
    pub name: &'a str,
    /// The name that all the bot's versions share.
    pub entrant: &'a str,
    pub owner: &'a str,
    pub version: &'a str,
    /// Whether the bot's author named the version. Otherwise it is the start of a hash.
    pub has_named_version: bool,
    pub is_current: bool,
    pub is_opponent: bool,
}

/// A `ListedEvent` is what anyone may know of a host's event, even while it is played.
#[derive(Serialize)]
pub struct ListedEvent {
    pub name: String,
    pub format: &'static str,
    pub finished: bool,
    #[serde(skip)]
    pub preset: String,
    #[serde(skip)]
    pub players: Vec<String>,
    #[serde(skip)]
    pub seed_hash: String,
}

impl<'a> Gate<'a> {
    /// Opens a run to a viewer. `host` is the kind of the run itself or, for an event, of the run that holds it.
    pub fn new(run: &'a RunReader, viewer: &'a Viewer, host: &RunKind) -> Self {
        let Settings { game, format, kind, ranking, .. } = &run.settings;
        let is_published = host.host().is_some_and(|host| host.publish);
        Self { viewer, game, format, kind, ranking: *ranking, is_finished: run.finished, run, is_published }
    }

    /// Returns all the settings, with the bots' commands and folders, to a viewer who has the run's folder anyway.
    pub fn local_settings(&self) -> Option<&'a Settings> {
        self.viewer.is_local().then_some(&self.run.settings)
    }

    /// Returns the text of one of our own errors if the viewer may read it, since it may name a folder.
    pub fn error_detail<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.viewer.is_local().then_some(text)
    }

    fn owns(&self, bot: usize) -> bool {
        self.viewer.has_rights_of(self.bot(bot).owner)
    }

    /// Returns whether the viewer may see a bot's hidden cards, its notes and mixes, and the details of its faults.
    pub fn shows_secrets_of(&self, bot: usize) -> bool {
        self.is_published || self.owns(bot)
    }

    /// Returns whether the viewer may read what a bot printed. A persistent bot's log is never published, because
    /// its process goes on writing there about hands that may still be in play.
    pub fn shows_logs_of(&self, bot: usize) -> bool {
        self.owns(bot) || self.is_published && !self.run.settings.bots[bot].persistent
    }

    /// Returns the game with the stakes and the stack at which a match begins.
    pub fn opening_game(&self, match_number: u32) -> GameSettings {
        self.run.settings.opening_game(match_number)
    }

    /// Returns the sentence that says whether the run's rates are corrected for luck.
    pub fn method_line(&self) -> &'static str {
        method_line(self.run).trim_end()
    }

    /// Returns the version of `arena` that last played into the run.
    pub fn arena_version(&self) -> anyhow::Result<String> {
        self.run.arena_version()
    }

    /// Returns the bot with this index in the settings.
    pub fn bot(&self, bot: usize) -> ListedBot<'a> {
        let bot = &self.run.settings.bots[bot];
        ListedBot {
            name: &bot.name,
            entrant: bot.entrant(),
            owner: bot.owner(),
            version: bot.version(),
            has_named_version: bot.named_version().is_some(),
            is_current: bot.retired_from.is_none(),
            is_opponent: bot.is_opponent,
        }
    }

    pub fn bots(&self) -> impl ExactSizeIterator<Item = ListedBot<'a>> {
        (0..self.run.settings.bots.len()).map(|bot| self.bot(bot))
    }

    pub fn find_bot(&self, name: &str) -> Option<usize> {
        self.run.settings.find_bot("bot", name).ok()
    }

    /// Returns the clock, the length of a match and what a crash leads to, which every entrant must know.
    pub fn terms_of_play(&self) -> (ClockSettings, u64, OnCrash) {
        let settings = &self.run.settings;
        (settings.clock, settings.hands, settings.on_crash)
    }

    pub fn event_names(&self) -> Vec<String> {
        self.run.events()
    }

    /// Reads the event with one of the [`event_names`](Self::event_names).
    pub fn event(&self, name: &str) -> anyhow::Result<ListedEvent> {
        let RunReader { settings, finished, .. } = RunReader::open(&event_dir(&self.run.dir, name))?;
        Ok(ListedEvent {
            name: name.to_owned(),
            format: settings.format.rules().name(),
            finished,
            seed_hash: settings.seed_hash(),
            preset: settings.game.preset,
            players: settings.bots.into_iter().map(|bot| bot.name).collect(),
        })
    }
}
