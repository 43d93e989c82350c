//! The JSON of a test of a new bot against an old one.

use felt_arena_scoring::{SequentialTest, StageResult};
use serde::Serialize;

use super::{ConductJson, ForfeitJson, OriginJson, RestartJson};
use crate::{Report, text::trial::verdict_name};

/// The output of `arena test --json`.
#[derive(Clone, Debug, Serialize)]
pub struct TrialJson {
    pub verdict: &'static str,
    #[serde(flatten)]
    pub last_stage: LookJson,
    pub raw_bb_per_100: f64,
    pub margin: f64,
    pub method: &'static str,
    pub digest: String,
    pub looks: Vec<LookJson>,
    pub bots: Vec<TrialBotJson>,
    pub forfeits: Vec<ForfeitJson>,
    pub restarts: Vec<RestartJson>,
    #[serde(flatten)]
    pub origin: OriginJson,
}

/// The new bot's lead after one stage of a test.
#[derive(Clone, Debug, Serialize)]
pub struct LookJson {
    pub hands: u64,
    pub bb_per_100: f64,
    pub ci95: [f64; 2],
}

/// A bot that played in a test.
#[derive(Clone, Debug, Serialize)]
pub struct TrialBotJson {
    pub name: String,
    #[serde(flatten)]
    pub conduct: ConductJson,
}

impl TrialJson {
    pub fn new(report: &Report, trial: &SequentialTest) -> Self {
        let look =
            |look: &StageResult| LookJson { hands: look.hands, bb_per_100: look.per_100, ci95: look.ci95 };
        let bots = report.scores_by_bot().into_iter();
        let bots =
            bots.map(|score| TrialBotJson { name: score.name.clone(), conduct: ConductJson::new(score) });
        Self {
            verdict: verdict_name(trial.verdict()),
            last_stage: look(&trial.last_stage()),
            raw_bb_per_100: trial.raw_per_100(),
            margin: trial.margin,
            method: trial.method(report.run).name(),
            digest: report.scores.digest.clone(),
            looks: trial.stages.iter().map(look).collect(),
            bots: bots.collect(),
            forfeits: ForfeitJson::list(report.run, &report.scores.matches),
            restarts: RestartJson::list(report.run, &report.scores.matches),
            origin: OriginJson::new(report),
        }
    }
}
