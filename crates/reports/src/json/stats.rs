//! The JSON of bots' statistics.

use felt_arena_engine::Chips;
use felt_arena_scoring::Method;
use itertools::Itertools;
use serde::Serialize;

use super::{ChipTotal, GameJson};
use crate::{
    analysis::{BotStats, GroupTotals, HandGroup},
    text::stats::{StatsReport, decision_times, milliseconds},
};

/// The output of `arena stats --json`.
#[derive(Clone, Debug, Serialize)]
pub struct StatsJson {
    pub unit: String,
    pub luck_correction: bool,
    pub bots: Vec<BotStatsJson>,
}

impl StatsJson {
    pub fn new(report: &StatsReport) -> Self {
        Self {
            unit: GameJson::new(&report.run.settings.game).unit,
            luck_correction: Method::corrects_luck(report.run),
            bots: report.stats.iter().map(|stats| BotStatsJson::new(report, stats)).collect(),
        }
    }
}

/// One bot's statistics.
#[derive(Clone, Debug, Serialize)]
pub struct BotStatsJson {
    pub name: String,
    /// The results of all its hands, if it has played any.
    #[serde(flatten)]
    pub overall: Option<ResultsJson>,
    /// The lists `by_position`, `by_opponent` and so on, each with its key. A list that would be empty is absent.
    #[serde(flatten, serialize_with = "super::as_object")]
    pub sections: Vec<(String, Vec<GroupJson>)>,
    pub vpip: Option<f64>,
    pub pfr: Option<f64>,
    pub three_bet: Option<f64>,
    pub aggression: Option<f64>,
    pub decision_ms: DecisionTimesJson,
    pub costliest_hands: Vec<CostlyHandJson>,
}

impl BotStatsJson {
    pub fn new(report: &StatsReport, stats: &BotStats) -> Self {
        let groups = stats.lines.iter().filter(|(group, _)| **group != HandGroup::All);
        let sections = groups.chunk_by(|(group, _)| report.label(**group).0);
        let sections = sections.into_iter().map(|(section, groups)| {
            let groups = groups.map(|(&group, line)| GroupJson::new(report, group, line));
            (format!("by_{section}"), groups.collect())
        });
        let costliest_hands = stats.costliest.iter().map(|hand| CostlyHandJson {
            r#match: hand.match_number,
            hand: hand.hand,
            position: hand.position,
            hole: hand.hole.to_string(),
            chips: hand.chips,
            bb: -hand.cost,
            decision: hand.decision.number,
            reason: hand.reason(),
            forfeited: hand.forfeited,
            command: Some(report.command(hand)),
        });
        let [mean, median, p99, max] = decision_times(stats).map(|(_, time)| time.map(milliseconds));
        Self {
            name: report.name(stats.bot).to_owned(),
            overall: stats.lines.get(&HandGroup::All).map(ResultsJson::new),
            sections: sections.collect(),
            vpip: stats.habits.vpip.share(),
            pfr: stats.habits.pfr.share(),
            three_bet: stats.habits.three_bet.share(),
            aggression: stats.habits.aggression.share(),
            decision_ms: DecisionTimesJson { mean, median, p99, max },
            costliest_hands: costliest_hands.collect(),
        }
    }
}

/// A bot's results over some of its hands.
#[derive(Clone, Debug, Serialize)]
pub struct ResultsJson {
    pub hands: u64,
    pub forfeited_hands: u64,
    pub chips: ChipTotal,
    pub bb_per_100: f64,
    pub raw_bb_per_100: f64,
}

impl ResultsJson {
    pub fn new(line: &GroupTotals) -> Self {
        Self {
            hands: line.hands,
            forfeited_hands: line.forfeited_hands,
            chips: ChipTotal(line.chips),
            bb_per_100: line.per_100(),
            raw_bb_per_100: line.raw_per_100(),
        }
    }
}

/// A bot's results in one group of its hands, such as those on the button.
#[derive(Clone, Debug, Serialize)]
pub struct GroupJson {
    pub name: String,
    #[serde(flatten)]
    pub results: ResultsJson,
    /// Only the group of a starting hand has this field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_action: Option<FirstActionJson>,
}

impl GroupJson {
    fn new(report: &StatsReport, group: HandGroup, line: &GroupTotals) -> Self {
        let [fold, call, raise] = line.first_actions;
        let first_action =
            matches!(group, HandGroup::StartingHand(..)).then_some(FirstActionJson { fold, call, raise });
        Self { name: report.label(group).1, results: ResultsJson::new(line), first_action }
    }
}

/// How often each action was a bot's first with a starting hand.
#[derive(Clone, Debug, Serialize)]
pub struct FirstActionJson {
    pub fold: u64,
    pub call: u64,
    pub raise: u64,
}

/// How long a bot's decisions took, in milliseconds.
#[derive(Clone, Debug, Serialize)]
pub struct DecisionTimesJson {
    pub mean: Option<f64>,
    pub median: Option<f64>,
    pub p99: Option<f64>,
    pub max: Option<f64>,
}

/// One of the hands that cost a bot the most.
#[derive(Clone, Debug, Serialize)]
pub struct CostlyHandJson {
    pub r#match: u32,
    pub hand: u64,
    pub position: &'static str,
    pub hole: String,
    pub chips: Chips,
    pub bb: f64,
    pub decision: usize,
    pub reason: String,
    pub forfeited: bool,
    /// The command that shows the hand. It names the run's folder, so a public page leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}
