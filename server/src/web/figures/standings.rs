//! The standings, read back from the JSON that `arena run --json` prints, so that the two cannot differ.

use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::{
    reports::{Report, json},
    scoring::Scores,
    store::Run,
};

/// The same for every viewer, so it holds no secret. Each match has its own route.
pub(super) fn public_json(run: &Run, scores: &Scores, own: Value) -> Value {
    let mut all = json::joined([json::whole_run(&Report { run, scores, program: "", rerun: "" }), own]);
    if let Value::Object(fields) = &mut all {
        fields.retain(|key, _| {
            !["matches", "tournaments", "forfeits", "dir", "seed", "command"].contains(&&**key)
        });
    }
    all["finished"] = json!(run.finished);
    all
}

/// Past 64 bits they are written as floats.
fn chips<'de, D: Deserializer<'de>>(from: D) -> Result<i128, D::Error> {
    f64::deserialize(from).map(|chips| chips as i128)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Standings {
    pub provisional: bool,
    pub hands: u64,
    pub standings: Vec<Row>,
    pub cross_table: Vec<Pairing>,
    pub cycles: Vec<Vec<String>>,
    pub events: Vec<Event>,
}

/// Each format has some of these.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Row {
    pub name: String,
    pub hands: u64,
    #[serde(deserialize_with = "chips")]
    pub chips: i128,
    pub bb_per_100: Option<f64>,
    pub ci95: Option<[f64; 2]>,
    pub raw_bb_per_100: Option<f64>,
    pub faults: u64,
    pub forfeited: bool,
    pub place: Option<usize>,
    pub tied: bool,
    pub chance_better_than_next: Option<f64>,
    pub buy_ins: u64,
    pub entries: u64,
    #[serde(deserialize_with = "chips")]
    pub prizes: i128,
    pub average_place: Option<f64>,
    pub in_the_money: Option<f64>,
    pub roi: Option<f64>,
    pub roi_ci95: Option<[f64; 2]>,
}

#[derive(Deserialize)]
pub struct Pairing {
    pub name: String,
    pub opponent: String,
    pub hands: u64,
    pub bb_per_100: Option<f64>,
    pub ci95: Option<[f64; 2]>,
    #[serde(default)]
    pub forfeited: bool,
}

#[derive(Deserialize)]
pub struct Event {
    pub name: String,
    pub standings: Vec<Row>,
}
