//! The JSON of the decisions in which a bot differs from the record.

use felt_arena_referee::play::ComparedChoice;
use serde::Serialize;

use crate::{
    Differences, describe_action,
    text::{differences::BotExits, story::describe_answer},
};

/// The output of `arena replay --bot BOT --json`.
#[derive(Clone, Debug, Serialize)]
pub struct DifferencesJson {
    pub decisions: u64,
    pub differing: u64,
    pub differences: Vec<DifferenceJson>,
    pub forfeited: bool,
}

/// One decision in which a bot differs from the record.
#[derive(Clone, Debug, Serialize)]
pub struct DifferenceJson {
    pub r#match: u32,
    pub hand: u64,
    pub decision: usize,
    pub recorded: String,
    pub now: String,
    /// It is left out unless the recorded answer or the new one is a mixed strategy.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mix: Vec<ComparedChoiceJson>,
    pub note: String,
}

/// The probability of one action in the recorded answer and in the new one.
#[derive(Clone, Debug, Serialize)]
pub struct ComparedChoiceJson {
    pub action: String,
    pub recorded: f64,
    pub now: f64,
}

impl ComparedChoiceJson {
    fn new(&ComparedChoice { action, recorded, now }: &ComparedChoice) -> Self {
        Self { action: describe_action(action), recorded, now }
    }
}

impl DifferencesJson {
    pub fn new(found: &Differences, exits: &BotExits) -> Self {
        let differences = found.listed.iter().map(|turn| DifferenceJson {
            r#match: turn.location.leg.match_number,
            hand: turn.location.hand,
            decision: turn.number,
            recorded: describe_action(turn.recorded.action),
            now: describe_answer(turn),
            mix: turn.mix.iter().map(ComparedChoiceJson::new).collect(),
            note: turn.note.clone(),
        });
        Self {
            decisions: found.decisions,
            differing: found.differing,
            differences: differences.collect(),
            forfeited: exits.values().any(|outcome| outcome.forfeit.is_some()),
        }
    }
}
