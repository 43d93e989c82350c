//! What a viewer may see of a match: its players, its results, its hands and its bots' logs.

use std::path::PathBuf;

use felt_arena_referee::{
    plan::MatchPlan,
    record::{FaultCount, ForfeitRecord, HandRecord, HandSource, RestartRecord, RoomEvent},
};
use felt_arena_reports::{
    analysis::{Filter, FoundHand, Search},
    export::phh_of,
    json::{BotJson, ForfeitJson, FoundHandJson, KnownStrategyJson, MatchJson, PlaceJson, RestartJson},
    rerun_command, what_a_rerun_lacks,
};
use felt_arena_scoring::{BotScore, MatchSeries, TournamentResult};
use felt_arena_store::{log_path, restart_log_path};
use felt_arena_text::InputError;
use itertools::{Itertools, chain};

use super::{Gate, Redacted};
use crate::match_names;

/// A `ListedMatch` is what anyone may know of a match, even while it is played.
#[derive(Clone, Copy)]
pub struct ListedMatch<'a> {
    pub number: u32,
    /// For each player, the index of its bot in the settings.
    pub bots: &'a [usize],
    gate: &'a Gate<'a>,
    plan: &'a MatchPlan,
}

/// A `VisibleMatch` is a match whose seed, results and hands the viewer may see.
#[derive(Clone, Copy)]
pub struct VisibleMatch<'a> {
    pub listed: ListedMatch<'a>,
    pub plan: &'a MatchPlan,
    gate: &'a Gate<'a>,
}

/// `MatchResults` are a match's figures, as far as its hands have been read.
pub struct MatchResults {
    pub summary: MatchJson,
    /// The score of each player.
    pub scores: Vec<BotScore>,
    pub series: MatchSeries,
    pub is_corrected_for_luck: bool,
}

/// A `Rerun` is the command that plays a match again from its record, with what that cannot bring back.
pub struct Rerun {
    pub command: String,
    pub lacks: Vec<String>,
}

impl Gate<'_> {
    fn list<'a>(&'a self, plan: &'a MatchPlan) -> ListedMatch<'a> {
        ListedMatch { number: plan.number, bots: &plan.bots, gate: self, plan }
    }

    pub fn matches(&self) -> impl DoubleEndedIterator<Item = ListedMatch<'_>> + ExactSizeIterator {
        self.run.matches.iter().map(|plan| self.list(plan))
    }

    /// Returns the match with this number, which counts from 1.
    pub fn find_match(&self, number: usize) -> Option<ListedMatch<'_>> {
        Some(self.list(self.run.matches.get(number.checked_sub(1)?)?))
    }

    /// Returns the match that `--match` would take this text for.
    pub fn find_named_match(&self, which: &str) -> Option<ListedMatch<'_>> {
        Some(self.list(match_names::find_match(self.run, which)?))
    }

    /// Prepares a search. It can find only what is in the redacted hands that it is then given.
    pub fn search(&self, filter: &Filter) -> Result<Search, InputError> {
        Search::new(filter, self.run, |key| format!("`{key}`"))
    }

    pub fn found_json(&self, found: &FoundHand) -> FoundHandJson {
        FoundHandJson::new(self.run, found)
    }
}

impl<'a> ListedMatch<'a> {
    /// Returns the names of the players.
    pub fn names(self) -> Vec<&'a str> {
        self.gate.run.names(self.plan)
    }

    pub fn seed_hash(self) -> String {
        self.plan.seed_hash(&self.gate.run.settings)
    }

    /// Returns the rest of the match, if the viewer may see it.
    pub fn visible(self) -> Option<VisibleMatch<'a>> {
        let Self { gate, plan, .. } = self;
        gate.viewer.may_see_match(gate.run, plan).then_some(VisibleMatch { listed: self, plan, gate })
    }
}

impl<'a> VisibleMatch<'a> {
    /// Returns the seed that dealt the match. A served run's own seed deals no cards, so it is never returned.
    pub fn seed(self) -> &'a str {
        self.plan.seed.as_ref().unwrap_or(&self.gate.run.settings.seed)
    }

    /// Returns how to play the match again, to a viewer who has the run's folder. Nothing can play a person's seat.
    pub fn rerun(self, has_absolute_path: bool) -> anyhow::Result<Option<Rerun>> {
        let run = self.gate.run;
        if !self.gate.viewer.is_local() || run.settings.bots.iter().any(|bot| bot.is_person()) {
            return Ok(None);
        }
        let dir = if has_absolute_path { std::path::absolute(&run.dir)? } else { run.dir.clone() };
        let command = rerun_command("arena", &dir, Some(self.plan.number));
        Ok(Some(Rerun { command, lacks: what_a_rerun_lacks(run, std::slice::from_ref(self.plan))? }))
    }

    /// Returns the number of deals that every leg has stored.
    pub fn deals_stored(self) -> anyhow::Result<u64> {
        self.gate.run.deals_stored(self.plan)
    }

    pub fn hands_stored(self) -> anyhow::Result<u64> {
        self.gate.run.hands_stored(self.plan)
    }

    /// Returns the chips that each player won.
    pub fn chips(self) -> anyhow::Result<Vec<i64>> {
        Ok(self.gate.run.totals(self.plan)?.iter().map(|totals| totals.chips).collect())
    }

    /// Returns the player of each forfeit.
    pub fn forfeiting_players(self) -> anyhow::Result<Vec<u32>> {
        Ok(self.gate.run.forfeits(self.plan)?.iter().map(|forfeit| forfeit.player as u32).collect())
    }

    pub fn room_events(self) -> anyhow::Result<Vec<(u64, RoomEvent)>> {
        self.gate.run.room_events(self.plan)
    }

    pub fn tournament_outcome(self) -> anyhow::Result<TournamentResult> {
        TournamentResult::read(self.gate.run, self.plan)
    }

    pub fn places_json(self, outcome: &TournamentResult) -> Vec<PlaceJson> {
        PlaceJson::list(self.gate.run, outcome)
    }

    /// Scores the match from its series.
    pub fn results(self, series: MatchSeries) -> anyhow::Result<Redacted<MatchResults>> {
        let score = series.score(self.gate.run, self.plan)?;
        let known_strategy = KnownStrategyJson::of(self.gate.run, &score);
        let redact =
            |bot: BotScore| if self.gate.shows_secrets_of(bot.bot) { bot } else { public_score(bot) };
        let scores = score.bots.into_iter().map(redact).collect_vec();
        let summary = MatchJson {
            r#match: self.plan.number,
            hands: score.hands,
            decisions: score.decisions,
            digest: score.digest,
            method: score.method.name(),
            known_strategy,
            bots: scores.iter().map(BotJson::new).collect(),
            tables: score.tables,
            duplicate: self.plan.legs > 1,
            first_deal: self.plan.first_deal,
            forfeits: score.forfeits.into_iter().map(|forfeit| self.forfeit_json(forfeit)).collect(),
            forfeited_hands: score.forfeited_hands,
            restarts: score.restarts.into_iter().map(|restart| self.restart_json(restart)).collect(),
        };
        let is_corrected_for_luck = score.method.luck_correction;
        Ok(Redacted(MatchResults { summary, scores, series, is_corrected_for_luck }))
    }

    fn restart_json(self, restart: RestartRecord) -> RestartJson {
        RestartJson { hands_given_up: restart.given_up.len(), crash: self.forfeit_json(restart.crash) }
    }

    fn forfeit_json(self, forfeit: ForfeitRecord) -> ForfeitJson {
        let bot = self.plan.bots[forfeit.player];
        let shows_secrets = self.gate.shows_secrets_of(bot);
        ForfeitJson {
            name: self.gate.bot(bot).name.to_owned(),
            r#match: self.plan.number,
            leg: forfeit.leg.leg,
            hand: forfeit.hand,
            code: forfeit.code,
            detail: if shows_secrets { forfeit.detail } else { String::new() },
            exit: forfeit.exit.filter(|_| shows_secrets),
            output: forfeit.output.filter(|_| shows_secrets),
        }
    }

    /// Returns the players whose hidden cards the viewer may see.
    fn open_players(self) -> Vec<u32> {
        let open = self.plan.bots.iter().positions(|&bot| self.gate.shows_secrets_of(bot));
        open.map(|player| player as u32).collect()
    }

    /// Returns the hand with this number, which counts from 1.
    pub fn hand(self, number: u64) -> anyhow::Result<Option<HandRecord>> {
        let is_possible = (1..1 << 53).contains(&number);
        let record = if is_possible { self.gate.run.hand(self.plan, number)? } else { None };
        Ok(record.map(|record| record.redact_for(&self.open_players())))
    }

    /// Calls `each` with the number and the record of every hand in a window whose number `is_wanted`. Returns how
    /// many hands the window has in all.
    pub fn read_window(
        self,
        window: u64,
        is_wanted: impl Fn(u64) -> bool,
        mut each: impl FnMut(u64, HandRecord),
    ) -> anyhow::Result<u64> {
        let open_players = self.open_players();
        let mut count = 0;
        self.gate.run.window(self.plan, window)?.for_each(|leg, index, hand| {
            let number = self.plan.hand_number(leg, index);
            count += 1;
            if is_wanted(number) {
                each(number, hand.read(self.plan.bots.len())?.redact_for(&open_players));
            }
            Ok(())
        })?;
        Ok(count)
    }

    /// Writes one of the match's redacted hands as PHH.
    pub fn phh(self, number: u64, record: &HandRecord) -> String {
        phh_of(self.gate.run, self.plan, number, record)
    }

    /// Returns the logs of a bot that the viewer may read, each with its leg.
    pub fn log_files(self, bot: usize) -> Vec<(u32, PathBuf)> {
        let entrant = self.gate.bot(bot).entrant;
        let folders = self.gate.run.logs().filter(|_| self.gate.shows_logs_of(bot));
        let restarts = 1..=self.gate.run.settings.restart_limit();
        let mut files = Vec::new();
        for (folder, leg) in folders.cartesian_product(1..=self.plan.legs) {
            let first = log_path(&folder, bot, entrant, self.plan.leg(leg));
            let later = restarts.clone().map(|restart| restart_log_path(&first, restart));
            files.extend(chain([first.clone()], later).filter(|path| path.is_file()).map(|path| (leg, path)));
        }
        files
    }
}

/// Returns a score whose faults are only counted. A fault's detail may name a card, or a bet that was never made.
pub(super) fn public_score(score: BotScore) -> BotScore {
    let counted = |FaultCount { match_number, player, code, count, hand, .. }| {
        let detail = String::new();
        FaultCount { match_number, player, code, count, hand, detail }
    };
    let BotScore { bot, name, estimate, faults, repairs, forfeited, restarts } = score;
    let faults = faults.into_iter().map(counted).collect();
    BotScore { bot, name, estimate, faults, repairs: repairs.map(counted), forfeited, restarts }
}
