//! The JSON of a test of a new bot against an old one.

use felt_arena_scoring::{SequentialTest, StageResult};
use serde::Serialize;

use super::{ConductJson, ForfeitJson, OriginJson, RestartJson};
use crate::{Report, text::sequential::verdict_name};

/// The output of `arena test --json`.
#[derive(Clone, Debug, Serialize)]
pub struct TestJson {
    pub verdict: &'static str,
    #[serde(flatten)]
    pub last_stage: StageJson,
    pub raw_bb_per_100: f64,
    pub margin: f64,
    pub method: &'static str,
    pub digest: String,
    pub looks: Vec<StageJson>,
    pub bots: Vec<TestedBotJson>,
    pub forfeits: Vec<ForfeitJson>,
    pub restarts: Vec<RestartJson>,
    #[serde(flatten)]
    pub origin: OriginJson,
}

/// The new bot's lead after one stage of a test.
#[derive(Clone, Debug, Serialize)]
pub struct StageJson {
    pub hands: u64,
    pub bb_per_100: f64,
    pub ci95: [f64; 2],
}

/// A bot that played in a test.
#[derive(Clone, Debug, Serialize)]
pub struct TestedBotJson {
    pub name: String,
    #[serde(flatten)]
    pub conduct: ConductJson,
}

impl TestJson {
    pub fn new(report: &Report, test: &SequentialTest) -> Self {
        let stage = |stage: &StageResult| StageJson {
            hands: stage.hands,
            bb_per_100: stage.per_100,
            ci95: stage.ci95,
        };
        let bots = report.scores_by_bot().into_iter();
        let bots =
            bots.map(|score| TestedBotJson { name: score.name.clone(), conduct: ConductJson::new(score) });
        Self {
            verdict: verdict_name(test.verdict()),
            last_stage: stage(&test.last_stage()),
            raw_bb_per_100: test.raw_per_100(),
            margin: test.margin,
            method: test.method(report.run).name(),
            digest: report.scores.digest.clone(),
            looks: test.stages.iter().map(stage).collect(),
            bots: bots.collect(),
            forfeits: ForfeitJson::list(report.run, &report.scores.matches),
            restarts: RestartJson::list(report.run, &report.scores.matches),
            origin: OriginJson::new(report),
        }
    }
}
