//! The parts of a bot's score that several reports share.

use felt_arena_scoring::{BotScore, Estimate};
use serde::{Serialize, Serializer};

/// A sum of chips. It is written as an integer if it fits in 64 bits, and otherwise as a float.
#[derive(Clone, Copy, Debug)]
pub struct ChipTotal(pub i128);

impl Serialize for ChipTotal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match i64::try_from(self.0) {
            Ok(chips) => serializer.serialize_i64(chips),
            Err(_) => serializer.serialize_f64(self.0 as f64),
        }
    }
}

/// A bot's winnings, and its corrected, raw and all-in win rates with their 95% intervals.
#[derive(Clone, Debug, Serialize)]
pub struct EstimateJson {
    pub hands: u64,
    pub chips: ChipTotal,
    pub bb_per_100: Option<f64>,
    pub ci95: Option<[f64; 2]>,
    pub raw_bb_per_100: Option<f64>,
    pub raw_ci95: Option<[f64; 2]>,
    pub all_in_bb_per_100: Option<f64>,
    pub all_in_ci95: Option<[f64; 2]>,
}

impl EstimateJson {
    pub fn new(estimate: &Estimate) -> Self {
        Self {
            hands: estimate.hands,
            chips: ChipTotal(estimate.chips),
            bb_per_100: estimate.per_100,
            ci95: estimate.ci95(),
            raw_bb_per_100: estimate.raw.per_100,
            raw_ci95: estimate.raw.ci95(),
            all_in_bb_per_100: estimate.all_in.per_100,
            all_in_ci95: estimate.all_in.ci95(),
        }
    }
}

/// A bot's faults and repairs, whether it forfeited, and how often it was restarted.
#[derive(Clone, Debug, Serialize)]
pub struct ConductJson {
    pub faults: u64,
    /// The number of faults with each code. It is written as an object, in this order.
    #[serde(serialize_with = "super::as_object")]
    pub faults_by_code: Vec<(String, u64)>,
    pub repairs: u64,
    pub forfeited: bool,
    pub restarts: u64,
}

impl ConductJson {
    pub fn new(score: &BotScore) -> Self {
        Self {
            faults: score.fault_count(),
            faults_by_code: score.faults.iter().map(|kind| (kind.code.clone(), kind.count)).collect(),
            repairs: score.repairs.as_ref().map_or(0, |repairs| repairs.count),
            forfeited: score.forfeited,
            restarts: score.restarts,
        }
    }
}

/// A bot's score in a match or in a whole run.
#[derive(Clone, Debug, Serialize)]
pub struct BotJson {
    pub name: String,
    #[serde(flatten)]
    pub estimate: EstimateJson,
    #[serde(flatten)]
    pub conduct: ConductJson,
}

impl BotJson {
    pub fn new(score: &BotScore) -> Self {
        let estimate = EstimateJson::new(&score.estimate);
        Self { name: score.name.clone(), estimate, conduct: ConductJson::new(score) }
    }
}
