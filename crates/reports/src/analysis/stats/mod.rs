//! The statistics of `arena stats`: where a bot wins and loses.

mod habits;
mod serde_forms;

use std::{
    collections::{BTreeMap, BTreeSet},
    iter::repeat,
};

use felt_arena_engine::{Card, Cards, Chips, Rank};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{DecisionTimes, HandSource},
};
use felt_arena_scoring::{CostlyAction, CostlyDecision, IncrementalScorer, ScoredSeat, SeatObserver};
use felt_arena_text::grouped;
pub use habits::{Frequency, Habits};
use serde::{Deserialize, Serialize};
use serde_forms::rank;

/// A decision that probably cost less than this many big blinds is within the error of its estimate.
const LEAST_COST: f64 = 0.5;

/// The alias keeps serde from taking the name to be borrowed from the text that it reads.
type PositionName = &'static str;

/// A `HandGroup` names some of a bot's hands, which are added up together. Groups sort in the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HandGroup {
    All,
    /// The hands in a position, which is given by its place in the order SB, BB, UTG … BTN and by its name.
    Position(usize, #[serde(deserialize_with = "serde_forms::read_position")] PositionName),
    /// The hands against the bot with this index in the settings.
    Opponent(usize),
    /// The hands in which this was the last round in which the bot bet, checked or folded.
    Street(u8),
    Showdown(bool),
    /// The hands of hold'em with these hole cards: the higher rank, the lower, and whether they are suited.
    StartingHand(#[serde(with = "rank")] Rank, #[serde(with = "rank")] Rank, bool),
}

impl HandGroup {
    fn position(name: PositionName) -> Self {
        let early = || 2 + name.strip_prefix("UTG+").and_then(|after| after.parse().ok()).unwrap_or(0);
        let order = match name {
            "SB" => 0,
            "BB" => 1,
            _ => ["LJ", "HJ", "CO", "BTN"]
                .iter()
                .position(|&late| late == name)
                .map_or_else(early, |at| 100 + at),
        };
        Self::Position(order, name)
    }

    fn starting_hand(hole: &[Card]) -> Option<Self> {
        let &[one, other] = hole else { return None };
        Some(Self::StartingHand(one.max(other).rank(), one.min(other).rank(), one.suit() == other.suit()))
    }
}

/// `GroupTotals` add up the hands of one [`HandGroup`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct GroupTotals {
    pub hands: u64,
    /// The number of hands in which the referee played for a bot that had forfeited.
    pub forfeited_hands: u64,
    pub chips: i128,
    /// How often the bot began with a fold, with a check or call, and with a bet or raise.
    pub first_actions: [u64; 3],
    /// The winnings, each hand's in its own big blinds.
    raw: f64,
    /// The same winnings, with the luck taken out where that can be done.
    best: f64,
}

impl GroupTotals {
    /// Returns the win rate, with the luck taken out where that can be done.
    pub fn per_100(&self) -> f64 {
        100.0 * self.best / self.hands.max(1) as f64
    }

    pub fn raw_per_100(&self) -> f64 {
        100.0 * self.raw / self.hands.max(1) as f64
    }
}

/// A `CostlyHand` is one of the hands in which one decision probably cost a bot most.
#[derive(Serialize, Deserialize)]
pub struct CostlyHand {
    pub match_number: u32,
    pub hand: u64,
    #[serde(deserialize_with = "serde_forms::read_position")]
    pub position: PositionName,
    #[serde(with = "serde_forms::text")]
    pub hole: Cards,
    pub chips: Chips,
    pub decision: CostlyDecision,
    /// The name of the decision's betting round.
    pub street: String,
    /// What the decision probably cost, in big blinds.
    pub cost: f64,
    pub forfeited: bool,
}

impl CostlyHand {
    /// Says in a line why the hand is listed.
    pub fn reason(&self) -> String {
        let CostlyDecision { action, stake, share, break_even, .. } = self.decision;
        let verb = match action {
            CostlyAction::Fold => "folded to",
            CostlyAction::Call => "called",
            CostlyAction::Bet => "put in",
        };
        let [share, break_even] = [share, break_even].map(|share| (100.0 * share).round());
        let needs = if action == CostlyAction::Bet { "it needs, if called," } else { "a call needs" };
        format!(
            "{}: {verb} {} with about {share}% of the pot, where {needs} {break_even}%",
            self.street,
            grouped(stake)
        )
    }
}

/// `BotStats` say where one bot wins and loses, and how it plays. The web pages cache them as JSON.
#[derive(Default, Serialize, Deserialize)]
pub struct BotStats {
    /// The bot's index in the settings.
    pub bot: usize,
    #[serde(with = "serde_forms::pairs")]
    pub lines: BTreeMap<HandGroup, GroupTotals>,
    pub habits: Habits,
    pub times: DecisionTimes,
    /// The costliest hands, the worst first.
    pub costliest: Vec<CostlyHand>,
    most_costliest: usize,
}

impl BotStats {
    /// Returns the statistics of a bot before any hand. They will keep its `costliest` worst hands.
    pub fn new(bot: usize, costliest: usize) -> Self {
        Self { bot, most_costliest: costliest, ..Self::default() }
    }

    /// Returns the statistics of each of `bots` that was dealt a hand of these matches.
    pub fn of(
        run: &dyn HandSource,
        matches: &[MatchPlan],
        bots: &BTreeSet<usize>,
        costliest: usize,
    ) -> anyhow::Result<Vec<Self>> {
        let mut all: BTreeMap<_, _> = bots.iter().map(|&bot| (bot, Self::new(bot, costliest))).collect();
        for match_plan in matches.iter().filter(|plan| plan.bots.iter().any(|bot| bots.contains(bot))) {
            let mut scorer = IncrementalScorer::new(run, match_plan, 0);
            while scorer.advance(run, match_plan, &mut all)? {}
            for (player, times) in run.decision_times(match_plan)? {
                all.entry(match_plan.bots[player]).and_modify(|stats| stats.times.merge(&times));
            }
        }
        Ok(all.into_values().filter(|stats| !stats.lines.is_empty()).collect())
    }
}

impl SeatObserver for BotStats {
    fn observe(
        &mut self,
        &ScoredSeat { match_plan, hand_number, game, hand, seat, winnings, unit }: &ScoredSeat,
    ) {
        let play = self.habits.add(hand, seat);
        let position = hand.position(seat);
        let forfeited = hand.forfeited != 0;
        let unit = unit as f64;
        let raw = winnings.raw as f64 / unit;
        let corrected = winnings.corrected / unit;

        // Taking out the luck is unbiased only over hands that were chosen before any card was dealt.
        let bots = hand.players.iter().map(|&player| match_plan.bots[player as usize]);
        let opponents = bots.filter(|&bot| bot != self.bot).map(HandGroup::Opponent);
        let before_deal = opponents.chain([HandGroup::All, HandGroup::position(position)]);
        let by_play = [HandGroup::Street(play.last_round), HandGroup::Showdown(play.showdown)];
        let after_deal = HandGroup::starting_hand(&play.hole).into_iter().chain(by_play);
        for (group, best) in before_deal.zip(repeat(corrected)).chain(after_deal.zip(repeat(raw))) {
            let totals = self.lines.entry(group).or_default();
            totals.hands += 1;
            totals.forfeited_hands += u64::from(forfeited);
            if let Some(action) = play.first_action {
                totals.first_actions[action] += 1;
            }
            totals.chips += i128::from(winnings.raw);
            totals.raw += raw;
            totals.best += best;
        }

        let last_listed = self.costliest.last().filter(|_| self.costliest.len() == self.most_costliest);
        let least = last_listed.map_or(LEAST_COST, |last| last.cost);
        if self.most_costliest > 0
            && let Some(decision) = CostlyDecision::find(game, hand, seat, least * unit)
        {
            let cost = decision.cost / unit;
            let place = self.costliest.partition_point(|worse| worse.cost >= cost);
            let costly = CostlyHand {
                match_number: match_plan.number,
                hand: hand_number,
                position,
                hole: play.hole,
                chips: winnings.raw,
                decision,
                street: game.round_name(decision.round),
                cost,
                forfeited,
            };
            self.costliest.insert(place, costly);
            self.costliest.truncate(self.most_costliest);
        }
    }
}
