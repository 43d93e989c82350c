//! The standings, read back from the JSON that `arena run --json` prints, so that the two cannot differ.

use crate::web::words::joined;
use felt_arena_reports::{Report, json};
use felt_arena_scoring::{Scores, Served};
use felt_arena_store::RunReader;
use itertools::Itertools;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

/// Past this a heat map cannot be read. Each bot's page has its whole row.
pub const MOST_IN_HEAT_MAP: usize = 20;

/// The same for every viewer, so it holds no secret. Each match has its own route.
pub(super) fn public_json(run: &RunReader, scores: &Scores, own: Value) -> Value {
    let mut all = joined([json!(json::whole_run(&Report { run, scores, program: "", rerun: "" })), own]);
    if let Value::Object(fields) = &mut all {
        fields.retain(|key, _| {
            !["matches", "tournaments", "forfeits", "dir", "seed", "command"].contains(&&**key)
        });
    }
    all["finished"] = json!(run.finished);
    all
}

/// A host's cross-table is of the first bots, and heads-up only.
pub(super) fn served_json(run: &RunReader, served: &Served, hands: u64) -> Value {
    let (standings, bots) = (served.standings(run), &run.settings.bots);
    let first = standings.iter().filter(|one| one.place.is_some()).take(MOST_IN_HEAT_MAP).map(|one| one.bot);
    let pairing = |(bot, opponent): (usize, usize)| {
        let names = json!({"name": bots[bot].name, "opponent": bots[opponent].name});
        Some(joined([names, json!(json::EstimateJson::new(&served.against(bot, opponent)?))]))
    };
    let cross_table: Value = first.clone().cartesian_product(first).filter_map(pairing).collect();
    let own = json!({"hands": hands, "cross_table": cross_table, "finished": false, "provisional": false});
    let mut all = joined([json!(json::ServedJson::new(run, &standings)), own]);
    // They have their own route.
    all.as_object_mut().map(|fields| fields.shift_remove("events"));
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
    pub forfeits: u64,
    pub opponents: u64,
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
