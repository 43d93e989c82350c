//! Reads each stored hand once, and keeps what the pages need of it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, VecDeque},
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use felt_arena_referee::{
    plan::{MatchPlan, TournamentRef},
    record::HandSource,
};
use felt_arena_reports::analysis::Stats;
use felt_arena_scoring::{Estimate, IncrementalScorer, Outcome, Scores, Served};
use felt_arena_store::{RunFolder, RunReader};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Figures, Key, Latest, Progress, Summary,
    cache::Claim,
    standings::{public_json, served_json},
};

/// This many matches are read abreast, so that the standings so far have something of each.
const ABREAST: usize = 32;
const COSTLIEST_HANDS: usize = 10;
/// A store that has not changed for this long is not being played into.
const QUIET: Duration = Duration::from_secs(5);

/// How far a match has been read.
#[derive(Default, Serialize, Deserialize)]
pub struct Reading {
    pub deals: u64,
    pub is_done: bool,
    /// By player.
    pub estimates: Vec<Estimate>,
}

/// What has changed since the last commit.
#[derive(Default)]
struct Unsaved {
    matches: BTreeSet<u32>,
    bots: BTreeSet<usize>,
}

pub(super) struct Clerk {
    run: RunReader,
    identity: String,
    claim: Option<Claim>,
    /// The store's, when it was last looked at.
    revision: Option<i64>,
    changed_at: Instant,
    readings: HashMap<u32, Reading>,
    followers: HashMap<u32, IncrementalScorer>,
    stats: BTreeMap<usize, Stats>,
    /// Matches with something to read, each with its stored deals and whether those are all.
    due: VecDeque<(u32, u64, bool)>,
    progress: Progress,
    summary: Option<Arc<Summary>>,
    /// At a host, with the closed matches and the bots' names that the standings are of.
    served: Option<(Served, usize, Vec<String>)>,
}

/// Figures hold for as long as this stays the same. Except at a host, another sitting may renumber the matches.
fn identity(run: &RunReader) -> anyhow::Result<String> {
    let sitting = (!run.settings.kind.is_served()).then(|| (run.settings.seed_hash(), run.invocation));
    Ok(format!("{:?} {sitting:?}", run.started()?))
}

impl Clerk {
    pub fn new(dir: &Path) -> anyhow::Result<Self> {
        let run = RunReader::open(dir)?;
        let identity = identity(&run)?;
        let claim = Claim::new(&run.dir, &identity).context("the figures can be kept nowhere")?;
        let kept: Option<Value> = claim.cache.get(Key::Standings)?;
        let (readings, followers, stats, due) = Default::default();
        Ok(Self {
            summary: kept.map(|json| Summary::new(&run, &json)).transpose()?,
            progress: claim.cache.get(Key::Progress)?.unwrap_or_default(),
            run,
            served: None,
            identity,
            claim: Some(claim),
            revision: None,
            changed_at: Instant::now(),
            readings,
            followers,
            stats,
            due,
        })
    }

    fn claim(&self) -> anyhow::Result<&Claim> {
        self.claim.as_ref().context("the figures are being worked out again")
    }

    pub fn has_nothing_to_show(&self) -> bool {
        self.summary.is_none()
    }

    pub fn run_is_finished(&self) -> bool {
        self.run.finished
    }

    /// Whether play is over, and the command that played it still needs the cores for its own report.
    pub fn is_being_scored(&self) -> bool {
        self.must_score() && RunFolder::is_claimed(&self.run.dir)
    }

    /// Whether there is more to do, and no play to leave room for.
    pub fn may_hurry(&self) -> bool {
        self.must_score() || !self.due.is_empty() && (self.run.finished || self.changed_at.elapsed() > QUIET)
    }

    /// Forgets what was not committed. The next [`work`](Self::work) goes on from the cache.
    pub fn start_over(&mut self) {
        self.claim = None;
    }

    pub fn latest(&self) -> anyhow::Result<Latest> {
        let figures = Figures {
            standings: self.summary.clone().context("there are no standings")?,
            progress: self.progress,
            publishes: self.run.settings.kind.host().is_some_and(|host| host.publish),
            readers: Mutex::new((RunReader::open(&self.run.dir)?, self.claim()?.reader()?)),
        };
        Ok(Latest { figures: Arc::new(figures), trouble: None })
    }

    fn is_provisional(&self) -> bool {
        self.summary.as_ref().is_none_or(|summary| summary.table.provisional)
    }

    fn must_score(&self) -> bool {
        self.claim.is_some() && self.run.finished && self.is_provisional()
    }

    /// Once the run is finished, scores it as its own report did. Returns whether it did so now.
    pub fn score(&mut self) -> anyhow::Result<bool> {
        let must_score = self.must_score();
        if must_score {
            self.keep_standings(&public_json(
                &self.run,
                &Scores::of(&self.run)?,
                json!({"provisional": false}),
            ))?;
        }
        Ok(must_score)
    }

    fn keep_standings(&mut self, json: &Value) -> anyhow::Result<()> {
        self.claim()?.cache.put(Key::Standings, json)?;
        self.summary = Some(Summary::new(&self.run, json)?);
        self.claim()?.cache.commit()
    }

    /// Reads for about this long, and returns whether anything is new.
    pub fn work(&mut self, time: Duration) -> anyhow::Result<bool> {
        if !self.look()? && self.due.is_empty() {
            return Ok(false);
        }
        let (start, mut unsaved) = (Instant::now(), Unsaved::default());
        let deals = |clerk: &Self, at: usize| {
            clerk.followers.get(&clerk.due[at].0).map_or(0, IncrementalScorer::deals)
        };
        while let Some(at) = (0..self.due.len().min(ABREAST)).min_by_key(|&at| deals(self, at)) {
            if !self.read_on(self.due[at], &mut unsaved)? {
                self.due.remove(at);
            }
            if start.elapsed() > time {
                break;
            }
        }
        for number in unsaved.matches {
            self.save(number)?;
        }
        let cache = &self.claim()?.cache;
        unsaved.bots.iter().try_for_each(|&bot| cache.put(Key::Stats(bot), &self.stats[&bot]))?;
        cache.put(Key::Progress, &self.progress)?;
        if self.run.settings.kind.is_served() {
            self.rank_served()?;
        } else if self.is_provisional() {
            self.keep_standings(&self.interim()?)?;
        }
        self.claim()?.cache.commit()?;
        Ok(true)
    }

    fn rank_served(&mut self) -> anyhow::Result<()> {
        let closed = self.run.matches.iter().filter(|match_plan| match_plan.is_closed).count();
        let names: Vec<String> = self.run.settings.bots.iter().map(|bot| bot.name.clone()).collect();
        if self.served.as_ref().is_some_and(|(_, before, called)| (*before, called) == (closed, &names)) {
            return Ok(());
        }
        let mut served = self.served.take().map(|(served, ..)| served).unwrap_or_default();
        served.catch_up(&self.run)?;
        self.keep_standings(&served_json(&self.run, &served, self.progress.stored))?;
        self.served = Some((served, closed, names));
        Ok(())
    }

    fn interim(&self) -> anyhow::Result<Value> {
        let begun = self
            .run
            .matches
            .iter()
            .filter_map(|match_plan| Some((match_plan, self.readings.get(&match_plan.number)?)));
        let so_far: Vec<_> = begun
            .filter(|(_, own)| own.deals > 0)
            .map(|(match_plan, own)| (match_plan, &own.estimates[..]))
            .collect();
        let scores = Scores::interim(&self.run, &so_far)?;
        let own = json!({"provisional": true, "hands": self.progress.read, "decisions": null, "digest": null, "method": null});
        Ok(public_json(&self.run, &scores, own))
    }

    /// Finds what is due, if the store has changed. Returns whether it has.
    fn look(&mut self) -> anyhow::Result<bool> {
        let revision = Some(self.run.revision()?);
        if self.claim.is_some() && self.revision == revision {
            return Ok(false);
        }
        self.run.catch_up()?;
        if self.claim.is_none() || identity(&self.run)? != self.identity {
            self.claim = None;
            *self = Self::new(&self.run.dir)?;
            return self.look();
        }
        (self.revision, self.changed_at) = (revision, Instant::now());

        // A host's figures are public, so nothing of an open match may go into them.
        let is_public = |match_plan: &&MatchPlan| match_plan.is_closed || !self.run.settings.kind.is_served();
        let (mut due, mut progress) = (VecDeque::new(), Progress::default());
        for match_plan in self.run.matches.iter().filter(is_public) {
            if !self.readings.contains_key(&match_plan.number) {
                let kept = self.claim()?.cache.get(Key::Reading(match_plan.number))?;
                self.readings.insert(match_plan.number, kept.unwrap_or_default());
            }
            let Reading { deals, is_done, .. } = self.readings[&match_plan.number];
            let mut stored = deals;
            if !is_done {
                let is_whole = self.is_whole(match_plan)?;
                stored = self.run.deals_stored(match_plan)?;
                due.extend((is_whole || stored > deals).then_some((match_plan.number, stored, is_whole)));
            }
            progress.stored += stored * u64::from(match_plan.legs);
            progress.read += deals * u64::from(match_plan.legs);
        }
        (self.due, self.progress) = (due, progress);
        Ok(true)
    }

    fn is_whole(&self, match_plan: &MatchPlan) -> anyhow::Result<bool> {
        Ok(match TournamentRef::find(&self.run.settings, match_plan.number) {
            _ if self.run.finished || match_plan.is_closed => true,
            Some(TournamentRef { repetition: 1.., .. }) => Outcome::read(&self.run, match_plan)?.is_whole(),
            _ => self.run.has_ended(match_plan)?,
        })
    }

    /// Reads a window of a match, and returns whether it has more.
    fn read_on(
        &mut self,
        (number, stored, is_whole): (u32, u64, bool),
        unsaved: &mut Unsaved,
    ) -> anyhow::Result<bool> {
        let match_plan = &self.run.matches[number as usize - 1];
        for &bot in &match_plan.bots {
            if !self.stats.contains_key(&bot) {
                let kept = self.claim()?.cache.get(Key::Stats(bot))?;
                self.stats.insert(bot, kept.unwrap_or_else(|| Stats::new(bot, COSTLIEST_HANDS)));
            }
            unsaved.bots.insert(bot);
        }
        let counted = self.readings[&number].deals;
        let follower = self
            .followers
            .entry(number)
            .or_insert_with(|| IncrementalScorer::new(&self.run, match_plan, counted));
        if follower.deals() < stored {
            ensure!(
                follower.advance(&self.run, match_plan, &mut self.stats)?,
                "match {number} lacks hands: the store is damaged"
            );
        }
        let has_more = follower.deals() < stored;
        unsaved.matches.insert(number);
        if is_whole && !has_more {
            for (player, times) in self.run.decision_times(match_plan)? {
                self.stats.entry(match_plan.bots[player]).and_modify(|stats| stats.times.merge(&times));
            }
            self.readings.entry(number).or_default().is_done = true;
            self.save(number)?;
            self.followers.remove(&number);
            unsaved.matches.remove(&number);
        }
        Ok(has_more)
    }

    fn save(&mut self, number: u32) -> anyhow::Result<()> {
        let (follower, legs) = (&self.followers[&number], self.run.matches[number as usize - 1].legs);
        let Some(course) = follower.course(&self.run) else { return Ok(()) };
        let reading = self.readings.entry(number).or_default();
        self.progress.read += (follower.deals() - reading.deals) * u64::from(legs);
        (reading.deals, reading.estimates) = (follower.deals(), course.estimates.clone());
        let cache = &self.claim()?.cache;
        cache.put(Key::Reading(number), &self.readings[&number])?;
        cache.put(Key::Course(number), &course)
    }
}
