//! Reads each stored hand once, and keeps what the pages need of it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, VecDeque},
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use felt_arena_referee::{
    plan::{MatchPlan, TournamentRef},
    record::HandSource,
};
use felt_arena_reports::analysis::BotStats;
use felt_arena_scoring::{Estimate, IncrementalScorer, Scores, ServedLadder, TournamentResult};
use felt_arena_store::{RunFolder, RunReader};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Cache, CacheKey, Progress, Snapshot, WORK_SLICE, cache::LockedCache};
use crate::{
    viewer::{Standings, Viewer},
    web::kinds,
};

/// This many matches are read in turns, so that the standings so far have something of each.
const MATCHES_AT_ONCE: usize = 32;
const COSTLIEST_HANDS: usize = 10;
/// A store that has not changed for this long is taken to be no longer played into.
const IDLE_TIME: Duration = Duration::from_secs(5);

/// `MatchProgress` says how far a match has been read, and how its players stand there.
#[derive(Default, Serialize, Deserialize)]
pub struct MatchProgress {
    pub hands: u64,
    /// Whether the match is over, and all of it has been read.
    pub is_done: bool,
    /// The estimate of each player.
    pub estimates: Vec<Estimate>,
}

/// A `PendingMatch` is a match that has something left to read.
#[derive(Clone, Copy)]
struct PendingMatch {
    number: u32,
    stored_deals: u64,
    has_ended: bool,
}

/// An `Indexer` follows one run's store, and is the only writer of its cache.
pub struct Indexer {
    pub(super) run: RunReader,
    identity: String,
    /// The cache, which is given up after an error and then opened again.
    locked: Option<LockedCache>,
    /// The revision that the store had when it was last looked at.
    revision: Option<i64>,
    changed_at: Instant,
    matches: HashMap<u32, MatchProgress>,
    scorers: HashMap<u32, IncrementalScorer>,
    stats: BTreeMap<usize, BotStats>,
    pending: VecDeque<PendingMatch>,
    progress: Progress,
    standings: Option<Arc<Standings>>,
    /// The results of a served run's closed matches.
    served: ServedLadder,
    /// The number of closed matches, and the bots' names, for which a served run's standings were made.
    ranked_for: Option<(usize, Vec<String>)>,
}

/// Returns a text that stays the same for as long as the cached figures hold.
fn identity(run: &RunReader) -> anyhow::Result<String> {
    let may_renumber = kinds::rules_of(&run.settings.kind).may_renumber_matches();
    let invocation = may_renumber.then(|| (run.settings.seed_hash(), run.invocation));
    Ok(format!("{:?} {invocation:?}", run.started()?))
}

impl Indexer {
    pub(super) fn new(dir: &Path) -> anyhow::Result<Self> {
        let run = RunReader::open(dir)?;
        let identity = identity(&run)?;
        let locked = LockedCache::open(&run.dir, &identity).context("no folder can hold the figures")?;
        Ok(Self {
            standings: locked.cache.get(CacheKey::Standings)?.map(Arc::new),
            progress: locked.cache.get(CacheKey::Progress)?.unwrap_or_default(),
            run,
            identity,
            locked: Some(locked),
            revision: None,
            changed_at: Instant::now(),
            matches: HashMap::new(),
            scorers: HashMap::new(),
            stats: BTreeMap::new(),
            pending: VecDeque::new(),
            served: ServedLadder::default(),
            ranked_for: None,
        })
    }

    fn locked(&self) -> anyhow::Result<&LockedCache> {
        self.locked.as_ref().context("the figures are being worked out again")
    }

    /// Returns whether play is over, and the command that played it still needs the cores for its own report.
    pub(super) fn is_being_scored_elsewhere(&self) -> bool {
        self.must_score() && RunFolder::is_claimed(&self.run.dir)
    }

    /// Returns whether there is more to do, and no play to leave the cores to.
    pub(super) fn may_hurry(&self) -> bool {
        let is_idle = self.run.finished || self.changed_at.elapsed() > IDLE_TIME;
        self.must_score() || is_idle && !self.pending.is_empty()
    }

    /// Forgets what was not committed. The next [`read_for`](Self::read_for) goes on from the cache.
    pub(super) fn start_over(&mut self) {
        self.locked = None;
    }

    /// Returns the figures so far. It first reads for a while if there are none, or if they are of other bots and
    /// matches than the store now has.
    pub(super) fn snapshot(&mut self, was_claimed: bool) -> anyhow::Result<Arc<Snapshot>> {
        let run = RunReader::open(&self.run.dir)?;
        if self.standings.is_none() || identity(&run)? != self.identity {
            ensure!(self.read_for(WORK_SLICE)?, "the store was replaced while it was being read");
            return self.snapshot(was_claimed);
        }
        Ok(Arc::new(Snapshot {
            standings: self.standings.clone().unwrap_or_default(),
            progress: self.progress,
            kind: run.settings.kind.clone(),
            readers: Mutex::new((run, Cache::open(&self.locked()?.path)?)),
            error: Mutex::default(),
            was_claimed: was_claimed.into(),
        }))
    }

    fn is_provisional(&self) -> bool {
        self.standings.as_ref().is_none_or(|standings| standings.is_provisional)
    }

    fn must_score(&self) -> bool {
        self.locked.is_some() && self.run.finished && self.is_provisional()
    }

    /// Scores a finished run as its own report did, unless that has been done. Returns whether it scored the run.
    pub(super) fn score_if_finished(&mut self) -> anyhow::Result<bool> {
        let must_score = self.must_score();
        if must_score {
            self.save_standings(Standings::of_scores(&self.run, Scores::of(&self.run)?, None)?)?;
        }
        Ok(must_score)
    }

    /// Ranks the bots by the hands that have been read, unless the run has its final scores.
    pub fn rank_hands_so_far(&mut self) -> anyhow::Result<()> {
        if !self.is_provisional() {
            return Ok(());
        }
        let begun = self.run.matches.iter().filter_map(|match_plan| {
            let progress = self.matches.get(&match_plan.number).filter(|progress| progress.hands > 0)?;
            Some((match_plan, &progress.estimates[..]))
        });
        let scores = Scores::interim(&self.run, &begun.collect::<Vec<_>>())?;
        self.save_standings(Standings::of_scores(&self.run, scores, Some(self.progress.read))?)
    }

    /// Ranks a served run's bots by its closed matches, if those or the bots have changed.
    pub fn rank_closed_matches(&mut self) -> anyhow::Result<()> {
        let closed = self.run.matches.iter().filter(|match_plan| match_plan.is_closed).count();
        let state = Some((closed, self.run.settings.bots.iter().map(|bot| bot.name.clone()).collect()));
        if self.ranked_for != state {
            self.served.catch_up(&self.run)?;
            self.save_standings(Standings::of_served(&self.run, &self.served, self.progress.stored)?)?;
            self.ranked_for = state;
        }
        Ok(())
    }

    fn save_standings(&mut self, standings: Standings) -> anyhow::Result<()> {
        self.locked()?.cache.put(CacheKey::Standings, &standings)?;
        self.standings = Some(Arc::new(standings));
        self.locked()?.cache.commit()
    }

    /// Reads hands for about this long, and returns whether anything is new.
    pub(super) fn read_for(&mut self, time: Duration) -> anyhow::Result<bool> {
        if !self.find_pending()? && self.pending.is_empty() {
            return Ok(false);
        }
        let start = Instant::now();
        let mut changed_matches = BTreeSet::new();
        let mut changed_bots = BTreeSet::new();
        while let Some(at) = self.least_read_match() {
            let number = self.pending[at].number;
            changed_matches.insert(number);
            changed_bots.extend(self.run.matches[number as usize - 1].bots.iter().copied());
            if !self.read_window(self.pending[at])? {
                self.pending.remove(at);
            }
            if start.elapsed() > time {
                break;
            }
        }
        for number in changed_matches {
            self.save_match(number)?;
        }
        let cache = &self.locked()?.cache;
        for bot in changed_bots {
            cache.put(CacheKey::Stats(bot), &self.stats[&bot])?;
        }
        cache.put(CacheKey::Progress, &self.progress)?;
        kinds::rules_of(&self.run.settings.kind).update_standings(self)?;
        self.locked()?.cache.commit()?;
        Ok(true)
    }

    /// Returns the place in `pending` of the match whose turn it is.
    fn least_read_match(&self) -> Option<usize> {
        let deals_read =
            |at: &usize| self.scorers.get(&self.pending[*at].number).map_or(0, |own| own.deals());
        (0..self.pending.len().min(MATCHES_AT_ONCE)).min_by_key(deals_read)
    }

    /// Finds what is left to read, if the store has changed. Returns whether it has.
    fn find_pending(&mut self) -> anyhow::Result<bool> {
        let revision = Some(self.run.revision()?);
        if self.locked.is_some() && self.revision == revision {
            return Ok(false);
        }
        self.run.catch_up()?;
        if self.locked.is_none() || identity(&self.run)? != self.identity {
            self.start_over();
            *self = Self::new(&self.run.dir)?;
            return self.find_pending();
        }
        self.revision = revision;
        self.changed_at = Instant::now();
        self.pending.clear();
        self.progress = Progress::default();
        // All viewers share the figures, so no match may go into them that any of the viewers may not see.
        let audience = Viewer::audience_of(&self.run.settings.kind);
        for match_plan in self.run.matches.iter().filter(|plan| audience.may_see_match(&self.run, plan)) {
            let number = match_plan.number;
            if !self.matches.contains_key(&number) {
                let cached = self.locked()?.cache.get(CacheKey::MatchProgress(number))?;
                self.matches.insert(number, cached.unwrap_or_default());
            }
            let MatchProgress { hands: read, is_done, .. } = self.matches[&number];
            let mut stored = read;
            if !is_done {
                let has_ended = self.has_ended(match_plan)?;
                let stored_deals = self.run.deals_stored(match_plan)?;
                stored = stored_deals * u64::from(match_plan.legs);
                if has_ended && let Some(scorer) = self.scorers.get_mut(&number) {
                    scorer.note_end(&self.run, match_plan)?;
                }
                if has_ended || stored > read {
                    self.pending.push_back(PendingMatch { number, stored_deals, has_ended });
                }
            }
            self.progress.stored += stored;
            self.progress.read += read;
        }
        Ok(true)
    }

    fn has_ended(&self, match_plan: &MatchPlan) -> anyhow::Result<bool> {
        Ok(match TournamentRef::find(&self.run.settings, match_plan.number) {
            _ if self.run.finished || match_plan.is_closed => true,
            // The store marks the end of an event's first repetition alone.
            Some(TournamentRef { repetition: 1.., .. }) => {
                TournamentResult::read(&self.run, match_plan)?.is_whole()
            }
            _ => self.run.has_ended(match_plan)?,
        })
    }

    /// Reads one window of a match, and returns whether more of it is stored.
    fn read_window(&mut self, pending: PendingMatch) -> anyhow::Result<bool> {
        let PendingMatch { number, stored_deals, has_ended } = pending;
        let match_plan = &self.run.matches[number as usize - 1];
        for &bot in &match_plan.bots {
            if !self.stats.contains_key(&bot) {
                let cached = self.locked()?.cache.get(CacheKey::Stats(bot))?;
                self.stats.insert(bot, cached.unwrap_or_else(|| BotStats::new(bot, COSTLIEST_HANDS)));
            }
        }
        let counted_deals = self.matches[&number].hands / u64::from(match_plan.legs);
        let new_scorer = || IncrementalScorer::new(&self.run, match_plan, counted_deals);
        let scorer = self.scorers.entry(number).or_insert_with(new_scorer);
        if scorer.deals() < stored_deals {
            let has_advanced = scorer.advance(&self.run, match_plan, &mut self.stats)?;
            ensure!(has_advanced, "match {number} lacks hands: the store is damaged");
        }
        let has_more = scorer.deals() < stored_deals;
        if has_ended && !has_more {
            for (player, times) in self.run.decision_times(match_plan)? {
                self.stats.entry(match_plan.bots[player]).and_modify(|stats| stats.times.merge(&times));
            }
            self.matches.entry(number).or_default().is_done = true;
            self.save_match(number)?;
            self.scorers.remove(&number);
        }
        Ok(has_more)
    }

    /// Puts what a match's scorer has into the cache. A match that is done has no scorer, and was saved when it ended.
    fn save_match(&mut self, number: u32) -> anyhow::Result<()> {
        let scorer = self.scorers.get(&number);
        let Some(series) = scorer.and_then(|scorer| scorer.series(&self.run)) else { return Ok(()) };
        let progress = self.matches.entry(number).or_default();
        self.progress.read += series.hands - progress.hands;
        progress.hands = series.hands;
        progress.estimates = series.estimates.clone();
        let cache = &self.locked()?.cache;
        cache.put(CacheKey::MatchProgress(number), &self.matches[&number])?;
        cache.put(CacheKey::Series(number), &series)
    }
}
