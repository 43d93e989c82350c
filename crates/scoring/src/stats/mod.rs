//! `arena stats`: where a bot wins and loses.

mod habits;
mod kept;

use std::collections::{BTreeMap, BTreeSet};

use felt_arena_engine::{Card, Cards, Chips, Rank, position_name};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{DecisionTimes, HandRecord, HandSource},
};
use serde::{Deserialize, Serialize};

use crate::{IncrementalScorer, luck::Outcome};

pub use habits::{Frequency, Habits};

/// By its own name, it would be taken to borrow from what it is read from.
type Position = &'static str;

/// The hands that a line adds up, in the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Group {
    All,
    /// Its place in the order SB, BB, UTG … BTN, and its name.
    Position(usize, #[serde(deserialize_with = "kept::position")] Position),
    /// By the bot's place in the settings.
    Opponent(usize),
    /// The last round in which the bot bet, checked or folded.
    Street(u8),
    Showdown(bool),
    /// In hold'em: the higher rank, the lower, and whether they are suited.
    StartingHand(#[serde(with = "kept::rank")] Rank, #[serde(with = "kept::rank")] Rank, bool),
}

impl Group {
    /// Taking out luck is unbiased only over hands that were chosen before any card was dealt.
    fn is_fixed_before_the_deal(self) -> bool {
        matches!(self, Self::All | Self::Position(..) | Self::Opponent(_))
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Line {
    pub hands: u64,
    /// Those in which the referee played for a bot that was gone.
    pub forfeited_hands: u64,
    pub chips: i128,
    /// How often it began with a fold, a check or call, and a bet or raise.
    pub first_actions: [u64; 3],
    /// These two are in big blinds, each hand's own.
    raw: f64,
    best: f64,
}

impl Line {
    /// With luck taken out where that can be done.
    pub fn per_100(&self) -> f64 {
        100.0 * self.best / self.hands.max(1) as f64
    }

    pub fn raw_per_100(&self) -> f64 {
        100.0 * self.raw / self.hands.max(1) as f64
    }
}

#[derive(Serialize, Deserialize)]
pub struct CostlyHand {
    pub match_number: u32,
    pub hand: u64,
    #[serde(deserialize_with = "kept::position")]
    pub position: Position,
    #[serde(with = "kept::text")]
    pub hole: Cards,
    pub chips: Chips,
    /// With luck taken out, in big blinds.
    pub corrected: f64,
    pub forfeited: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Stats {
    pub bot: usize,
    #[serde(with = "kept::lines")]
    pub lines: BTreeMap<Group, Line>,
    pub habits: Habits,
    pub times: DecisionTimes,
    /// The worst first.
    pub costliest: Vec<CostlyHand>,
    most_costliest: usize,
}

impl Stats {
    /// Before any hand. It will keep its `costliest` worst ones.
    pub fn new(bot: usize, costliest: usize) -> Self {
        Self { bot, most_costliest: costliest, ..Self::default() }
    }

    /// For each of `bots` that was dealt a hand of these matches, with its `costliest` worst hands.
    pub fn of(
        run: &dyn HandSource,
        matches: &[MatchPlan],
        bots: &BTreeSet<usize>,
        costliest: usize,
    ) -> anyhow::Result<Vec<Self>> {
        let mut all: BTreeMap<usize, Self> =
            bots.iter().map(|&bot| (bot, Self::new(bot, costliest))).collect();
        for match_plan in
            matches.iter().filter(|match_plan| match_plan.bots.iter().any(|bot| bots.contains(bot)))
        {
            let mut follower = IncrementalScorer::new(run, match_plan, 0);
            while follower.advance(run, match_plan, &mut all)? {}
            for (player, times) in run.decision_times(match_plan)? {
                all.entry(match_plan.bots[player]).and_modify(|stats| stats.times.merge(&times));
            }
        }
        Ok(all.into_values().filter(|stats| !stats.lines.is_empty()).collect())
    }

    pub(super) fn add(
        &mut self,
        (match_plan, number): (&MatchPlan, u64),
        hand: &HandRecord,
        seat: usize,
        outcome: Outcome,
    ) {
        let (course, seats, unit) =
            (self.habits.follow(hand, seat), hand.players.len(), hand.setup.min_bet.max(1) as f64);
        let position = position_name(seat, seats);
        let order = ["SB", "BB"].iter().position(|&name| name == position);
        let order = order
            .or(["LJ", "HJ", "CO", "BTN"].iter().position(|&name| name == position).map(|late| 100 + late));
        let opponents = hand
            .players
            .iter()
            .map(|&player| match_plan.bots[player as usize])
            .filter(|&bot| bot != self.bot);
        let groups = [
            Group::All,
            Group::Position(order.unwrap_or(seat), position),
            Group::Street(course.round),
            Group::Showdown(course.showdown),
        ];
        for group in
            groups.into_iter().chain(opponents.map(Group::Opponent)).chain(starting_hand(&course.hole))
        {
            let line = self.lines.entry(group).or_default();
            (line.hands, line.forfeited_hands) =
                (line.hands + 1, line.forfeited_hands + u64::from(hand.forfeited != 0));
            course.first_action.iter().for_each(|&action| line.first_actions[action] += 1);
            line.chips += i128::from(outcome.raw);
            line.raw += outcome.raw as f64 / unit;
            line.best +=
                if group.is_fixed_before_the_deal() { outcome.corrected } else { outcome.raw as f64 } / unit;
        }

        let corrected = outcome.corrected / unit;
        let place = self.costliest.partition_point(|worse| worse.corrected <= corrected);
        if corrected < 0.0 && place < self.most_costliest {
            let (hole, chips, forfeited) = (course.hole, outcome.raw, hand.forfeited != 0);
            self.costliest.insert(
                place,
                CostlyHand {
                    match_number: match_plan.number,
                    hand: number,
                    position,
                    hole,
                    chips,
                    corrected,
                    forfeited,
                },
            );
            self.costliest.truncate(self.most_costliest);
        }
    }
}

fn starting_hand(hole: &[Card]) -> Option<Group> {
    let &[one, other] = hole else { return None };

    Some(Group::StartingHand(one.max(other).rank(), one.min(other).rank(), one.suit() == other.suit()))
}
