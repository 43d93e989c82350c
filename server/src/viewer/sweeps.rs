//! What anyone may know of a sweep: the values that vary, which are in the bots' names too, and their results.

use std::collections::HashMap;

use felt_arena_reports::json::{SweepJson, VariantJson};
use serde::{Deserialize, Serialize};

use super::Measure;

#[derive(Serialize, Deserialize)]
pub struct SweepResults {
    pub name: String,
    /// The names of the parameters that vary.
    pub varied: Vec<String>,
    pub variants: Vec<VariantResults>,
}

#[derive(Serialize, Deserialize)]
pub struct VariantResults {
    /// The bot's index in the settings.
    pub bot: usize,
    /// The value of each parameter that varies.
    pub values: Vec<String>,
    pub rate: Measure,
    /// The rate less that of the best variant.
    pub difference: Measure,
    pub verdict: String,
}

impl SweepResults {
    /// `bots` has each bot's index by its name.
    pub(super) fn new(sweep: &SweepJson, bots: &HashMap<&String, usize>) -> Self {
        let variant = |value: &VariantJson| VariantResults {
            bot: bots[&value.name],
            values: sweep
                .varied
                .iter()
                .map(|name| value.params.get(name).cloned().unwrap_or_default())
                .collect(),
            rate: (&value.estimate).into(),
            difference: Measure { value: value.difference, ci95: value.difference_ci95 },
            verdict: value.verdict(sweep).to_owned(),
        };
        Self {
            name: sweep.name.clone(),
            varied: sweep.varied.clone(),
            variants: sweep.values.iter().map(variant).collect(),
        }
    }
}
