//! The JSON that commands print, as types. `docs/reference/json.md` describes the fields.
//!
//! Programs rely on the name and the order of every field. A field marked `flatten` adds its own fields to the
//! object that holds it.

mod collusion;
mod differences;
mod hands;
mod restart;
mod run;
mod score;
mod sequential;
mod served;
mod stats;

pub use collusion::{ChipFlowJson, CollusionJson, HandIdJson, SuspicionJson};
pub use differences::{ComparedChoiceJson, DifferenceJson, DifferencesJson};
pub use hands::{FoundHandJson, HandListJson};
pub use restart::RestartJson;
pub use run::{
    ForfeitJson, GameJson, KnownStrategyJson, MatchJson, OneMatchJson, OriginJson, RunJson, one_match,
    whole_run,
};
pub use score::{BotJson, ChipTotal, ConductJson, EstimateJson};
pub use sequential::{StageJson, TestJson, TestedBotJson};
use serde::{Serialize, Serializer};
pub use served::{ServedJson, ServedStandingJson};
pub use stats::{
    BotStatsJson, CostlyHandJson, DecisionTimesJson, FirstActionJson, GroupJson, ResultsJson, StatsJson,
};

pub use crate::formats::{FormatJson, ladder::*, ring::*, sweep::*, tournament::*};

/// Returns a value as `--json` prints it: indented, and with a newline at the end.
pub fn pretty(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// Writes keys and their values as an object, in the order given.
fn as_object<S: Serializer>(entries: &[(String, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
}
