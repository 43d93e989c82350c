//! All that a route has to make its answer from.

use std::cell::RefCell;

use felt_arena_reports::{analysis::BotStats, game_line, rate_name};
use felt_arena_scoring::{Estimate, MatchSeries};
use felt_arena_text::{printable, quoted};

use super::{
    PageError, PageResult, SiteRequest,
    formats::{self, FormatPages, FormatWords},
    index::{Cache, CacheKey, MatchProgress, Progress, Snapshot},
    kinds::{self, KindRules},
};
use crate::viewer::{ContestGate, Gate, ListedMatch, Redacted, ShownProblem, Standings, VisibleMatch};

/// A `PageContext` is one request, with the run as its viewer may see it. It gives no way around the gate.
pub struct PageContext<'a> {
    pub gate: Gate<'a>,
    /// The contest of the host whose site this is.
    pub contest: Option<ContestGate<'a>>,
    pub format: &'a dyn FormatPages,
    pub kind: &'static dyn KindRules,
    pub standings: &'a Standings,
    pub progress: Progress,
    /// Whether a command is still playing into the run.
    pub is_being_played: bool,
    pub request: &'a SiteRequest,
    /// The run's folder within its host's, such as `events/NAME`, if it is an event or a challenge.
    pub inner_folder: Option<&'a str>,
    /// The segments of the path within the run's own pages, without `api`.
    pub segments: Vec<&'a str>,
    pub wants_json: bool,
    /// Whether the page is written to a file, where nothing can be searched for or refreshed.
    pub is_static: bool,
    /// The paths that a static page has linked to.
    pub linked_paths: RefCell<Vec<String>>,
    cache: &'a Cache,
}

impl<'a> PageContext<'a> {
    pub fn new(
        gate: Gate<'a>,
        contest: Option<ContestGate<'a>>,
        snapshot: &'a Snapshot,
        cache: &'a Cache,
        request: &'a SiteRequest,
        inner_folder: Option<&'a str>,
    ) -> Self {
        let prefix_length = inner_folder.map_or(0, |folder| folder.len() + 1);
        let path = request.path.get(prefix_length..).unwrap_or_default();
        Self {
            format: formats::pages_of(gate.format),
            kind: kinds::rules_of(gate.kind),
            is_being_played: !gate.is_finished && snapshot.was_claimed(),
            gate,
            standings: &snapshot.standings,
            progress: snapshot.progress,
            request,
            contest,
            inner_folder,
            segments: path.strip_prefix("api/").unwrap_or(path).split_terminator('/').collect(),
            wants_json: path.starts_with("api/"),
            is_static: request.is_static,
            linked_paths: RefCell::default(),
            cache,
        }
    }

    /// Returns whether the run's figures may still change.
    pub fn is_live(&self) -> bool {
        let is_being_scored = self.gate.is_finished && self.standings.is_provisional;
        self.is_being_played || is_being_scored || self.progress.read < self.progress.stored
    }

    /// Returns the host's contest, for a page that is about it.
    pub fn find_contest(&self) -> PageResult<ContestGate<'a>> {
        self.contest.ok_or(PageError::not_found(
            "This folder has no teams, since it has not been served by this version.",
        ))
    }

    /// Returns the bots that cannot play, if this is the page of a host's ladder.
    pub fn bot_problems(&self) -> anyhow::Result<Vec<ShownProblem>> {
        self.contest.filter(|_| self.inner_folder.is_none()).map_or(Ok(Vec::new()), ContestGate::problems)
    }

    /// Returns whether a bot belongs to the team that is signed in.
    pub fn is_own_bot(&self, bot: usize) -> bool {
        self.gate
            .viewer
            .holder()
            .is_some_and(|holder| !holder.is_host && holder.owner == self.gate.bot(bot).owner)
    }

    /// Returns the game with which the run begins, in words.
    pub fn game_line(&self) -> String {
        game_line(&self.gate.opening_game(1))
    }

    /// Returns the unit of win rates, such as `bb/100`.
    pub fn rate_name(&self) -> &'static str {
        rate_name(self.gate.game)
    }

    pub fn words(&self) -> FormatWords {
        self.format.words(self.rate_name())
    }

    pub fn bot_name(&self, bot: usize) -> String {
        printable(self.gate.bot(bot).name)
    }

    /// Finds the bot that an address names, by its number from 1 or else by its name.
    pub fn find_bot(&self, text: &str) -> PageResult<usize> {
        let count = self.gate.bots().len();
        let numbered = text.parse().ok().filter(|number| (1..=count).contains(number));
        let error = format!("There is no bot {}. They count from 1, and there are {count}.", quoted(text));
        numbered.map(|number| number - 1).or(self.gate.find_bot(text)).ok_or(PageError::not_found(error))
    }

    pub fn find_match(&self, text: &str) -> PageResult<ListedMatch<'_>> {
        let count = self.gate.matches().len();
        let error = format!("There is no match {}. They count from 1, and there are {count}.", quoted(text));
        text.parse().ok().and_then(|number| self.gate.find_match(number)).ok_or(PageError::not_found(error))
    }

    pub fn find_visible_match(&self, text: &str) -> PageResult<VisibleMatch<'_>> {
        let error = format!("Match {text} is not over. Its hands are shown once nothing can use its deals.");
        self.find_match(text)?.visible().ok_or(PageError::forbidden(error))
    }

    /// Returns how far a match has been indexed. One that the viewer may not see seems not to have begun.
    pub fn match_progress(&self, listed: ListedMatch) -> anyhow::Result<MatchProgress> {
        let mut progress: MatchProgress = match listed.visible() {
            Some(_) => self.cache.get(CacheKey::MatchProgress(listed.number))?.unwrap_or_default(),
            None => MatchProgress::default(),
        };
        progress.estimates.resize(listed.bots.len(), Estimate::default());
        Ok(progress)
    }

    pub fn series(&self, visible: VisibleMatch) -> anyhow::Result<MatchSeries> {
        Ok(self.cache.get(CacheKey::Series(visible.plan.number))?.unwrap_or_default())
    }

    pub fn stats(&self, bot: usize) -> anyhow::Result<Redacted<BotStats>> {
        Ok(self.gate.stats(self.cache.get(CacheKey::Stats(bot))?.unwrap_or_else(|| BotStats::new(bot, 0))))
    }
}
