//! The piece of a run that one referee plays.

use std::{borrow::Borrow, collections::BTreeSet, ops::Range, sync::Arc};

use super::{AfterReplay, ReplayingFormat, Resent, tournament::recorded_view};
use crate::{
    limits::HANDS_PER_GIVEN_UP_HAND,
    plan::{LegId, MatchPlan, TournamentRef},
    play::{HandLocation, JobConfig, PlannedHand, Referee, TournamentView},
    record::{HandRecord, HandSource, StoredPlay},
    settings::Settings,
};

/// What one [`Referee`] plays: a ladder's leg, a ring game, or all the repetitions of a tournament event.
pub struct Job<'a> {
    pub settings: &'a Settings,
    /// The job's match, or the first tournament of its event.
    pub match_plan: &'a MatchPlan,
    /// The records that belong to the whole job are stored under this leg.
    pub first_leg: LegId,
    /// For each of the job's matches, the players who hold a ticket to it.
    pub(super) ticket_holders: Vec<BTreeSet<u32>>,
    /// The indexes of the hands to play, if the job is a ladder's leg. A shard or a host may play fewer than all.
    pub range: Range<u64>,
    /// Whether a ladder's leg deals no more hands once a bot has forfeited.
    pub ends_at_forfeit: bool,
}

impl<'a> Job<'a> {
    /// Returns the job that begins with this leg. Earlier events must be in `run`, since their tickets lead here.
    pub fn new(
        settings: &'a Settings,
        match_plan: &'a MatchPlan,
        leg: u32,
        run: &dyn HandSource,
    ) -> anyhow::Result<Self> {
        let ticket_holders = match TournamentRef::find(settings, match_plan.number) {
            Some(tournament) => tournament.ticket_holders(run)?,
            None => vec![BTreeSet::new()],
        };
        let first_leg = match_plan.leg(leg);
        Ok(Self {
            settings,
            match_plan,
            first_leg,
            ticket_holders,
            range: 0..match_plan.deals,
            ends_at_forfeit: false,
        })
    }

    /// Returns the match and the leg with which each job of these matches begins, in the order of play.
    pub fn starts_in<'m>(
        settings: &Settings,
        matches: &'m [MatchPlan],
    ) -> impl Iterator<Item = (&'m MatchPlan, u32)> {
        let begins_a_job = |match_plan: &&MatchPlan| {
            TournamentRef::find(settings, match_plan.number)
                .is_none_or(|tournament| tournament.repetition == 0)
        };
        matches.iter().filter(begins_a_job).flat_map(|first| (1..=first.legs).map(move |leg| (first, leg)))
    }

    /// Returns the numbers of the job's matches.
    pub fn match_numbers(&self) -> Range<u32> {
        self.match_plan.number..self.match_plan.number + self.ticket_holders.len() as u32
    }

    /// Returns whether any of these matches, which are in order, is part of the job.
    pub fn holds_any(&self, matches: &[impl Borrow<MatchPlan>]) -> bool {
        let next =
            matches.get(matches.partition_point(|other| other.borrow().number < self.match_plan.number));
        next.is_some_and(|next| self.match_numbers().contains(&next.borrow().number))
    }

    /// Returns the players who take part, each with the index of its bot in the settings.
    pub fn field(&self) -> Vec<(u32, usize)> {
        let tournament = TournamentRef::find(self.settings, self.match_plan.number);
        let holders: BTreeSet<&u32> = self.ticket_holders.iter().flatten().collect();
        let is_in = |(player, bot): &(u32, usize)| {
            tournament.is_none_or(|tournament| {
                tournament.event.bots.binary_search(bot).is_ok() || holders.contains(player)
            })
        };
        (0..).zip(self.match_plan.bots.iter().copied()).filter(is_in).collect()
    }

    /// Returns the job's configuration. A resumed job keeps its stored number of tables.
    pub fn config(&self, stored: &StoredPlay) -> JobConfig {
        JobConfig::new(self.settings, self.match_plan, stored.tables.unwrap_or_else(|| self.most_tables()))
    }

    /// Returns the most tables at which the job may begin.
    ///
    /// A crash gives up the hand at every table, and the default action loses less than a very bad bot does. A leg with
    /// restarts therefore gets so few tables that nearly all its hands are the bot's own, however often that crashes.
    fn most_tables(&self) -> u32 {
        let rules = self.settings.format.rules();
        let most_tables = self.settings.most_tables();
        let restarts = u64::from(self.settings.restart_limit());
        let has_launched_bot = self.match_plan.bots.iter().any(|&bot| !self.settings.bots[bot].is_remote());
        if restarts == 0 || !has_launched_bot || !rules.has_independent_hands() {
            return most_tables;
        }
        let hands = self.range.end - self.range.start;
        (hands / (HANDS_PER_GIVEN_UP_HAND * restarts)).min(most_tables.into()) as u32
    }

    /// Returns a referee that plays the job from its start, with the whole field seated as
    /// [local players](Referee::seat_local).
    pub fn local_referee(&self) -> Referee<'a> {
        let nothing_stored = StoredPlay::new(|_, _| Ok(Vec::new()));
        let config = self.config(&nothing_stored);
        let after_replay = AfterReplay::Play { redealt: 0 };
        let format = ReplayingFormat::new(self, &config, nothing_stored, |_| Resent::Nothing, after_replay);
        let mut referee = Referee::new(config, Box::new(format));
        for (player, _) in self.field() {
            referee.seat_local(player);
        }
        referee
    }

    /// Returns whether the job depends on the time of day.
    pub(super) fn is_live(&self) -> bool {
        let tournament = TournamentRef::find(self.settings, self.match_plan.number);
        tournament.is_some_and(|tournament| tournament.event.is_live(&self.settings.bots))
    }
}

/// Plans a recorded hand again, so that it can be dealt by itself. `hand` is its number in the match.
pub fn deal_again(
    run: &dyn HandSource,
    match_plan: &MatchPlan,
    hand: u64,
    record: &HandRecord,
) -> anyhow::Result<PlannedHand> {
    let (leg, index) = match_plan.locate(hand);
    let HandRecord { table, round_of_hands, redealt, .. } = *record;
    Ok(PlannedHand {
        location: HandLocation { leg: match_plan.leg(leg), hand, index, round_of_hands, table, slot: 0 },
        seed: Arc::new(match_plan.seed(run.settings())),
        deal: match_plan.first_deal + index,
        players: record.players.clone(),
        setup: record.setup.clone(),
        tournament: recorded_view(run, match_plan, hand, record)?
            .map(|view| Arc::new(TournamentView::new(&view))),
        redealt,
        script: None,
        given_up: Vec::new(),
    })
}
