//! The report of a ladder's sweeps: each value's rate, and its paired difference from the best.

use std::collections::BTreeMap;

use felt_arena_scoring::{Gap, Sweep, Variant};
use felt_arena_text::printable;
use itertools::{Itertools, chain};
use serde::Serialize;

use crate::{
    Report,
    json::EstimateJson,
    text::{
        tables::{interval, rate, rate_cells, table},
        words::rate_name,
    },
};

/// The variants of one entry with `params`.
#[derive(Clone, Debug, Serialize)]
pub struct SweepJson {
    pub name: String,
    /// The parameters whose values differ between the variants.
    pub varied: Vec<String>,
    pub best: Option<String>,
    pub values: Vec<VariantJson>,
}

/// One combination of values, with its result.
#[derive(Clone, Debug, Serialize)]
pub struct VariantJson {
    pub name: String,
    pub params: BTreeMap<String, String>,
    #[serde(flatten)]
    pub estimate: EstimateJson,
    /// Its rate less that of the best. It is 0 for the best, and `None` for a variant that forfeited.
    pub difference: Option<f64>,
    pub difference_ci95: Option<[f64; 2]>,
    pub forfeited: bool,
}

impl SweepJson {
    pub(super) fn new(Report { run, scores, .. }: &Report, sweep: &Sweep) -> Self {
        let value = |&Variant { standing, gap }: &Variant| {
            let score = &scores.standings[standing];
            VariantJson {
                name: score.name.clone(),
                params: run.settings.bots[score.bot].params.clone(),
                estimate: EstimateJson::new(&score.estimate),
                difference: if sweep.best == Some(standing) { Some(0.0) } else { gap.map(|gap| gap.per_100) },
                difference_ci95: gap.as_ref().and_then(Gap::ci95),
                forfeited: score.forfeited,
            }
        };
        let values = sweep.variants.iter().map(value).collect_vec();
        let is_varied = |name: &&String| !values.iter().map(|value| value.params.get(*name)).all_equal();
        Self {
            name: sweep.name.clone(),
            varied: values[0].params.keys().filter(is_varied).cloned().collect(),
            best: sweep.best.map(|best| scores.standings[best].name.clone()),
            values,
        }
    }
}

impl VariantJson {
    /// Returns in a few words how the variant compares with the best.
    pub fn verdict(&self, sweep: &SweepJson) -> &'static str {
        match self.difference_ci95 {
            _ if self.forfeited => "forfeited",
            _ if sweep.best.as_ref() == Some(&self.name) => "best",
            Some([_, high]) if high < 0.0 => "worse",
            _ => "may be as good",
        }
    }
}

pub(super) fn sweep_section(report: &Report, sweep: &Sweep) -> String {
    let json = SweepJson::new(report, sweep);
    let rows = json.values.iter().zip(&sweep.variants).map(|(value, variant)| {
        let params = json.varied.iter().map(|name| value.params.get(name).cloned().unwrap_or_default());
        let comparison = [
            variant.gap.map(|gap| rate(gap.per_100, 1)).unwrap_or_default(),
            value.difference_ci95.map(interval).unwrap_or_default(),
            value.verdict(&json).to_owned(),
        ];
        chain!(params, rate_cells(&report.scores.standings[variant.standing].estimate), comparison).collect()
    });
    let figures = [rate_name(&report.run.settings.game), "95% interval", "from the best", "95% interval", ""];
    let headings = chain(json.varied.iter().map(String::as_str), figures).collect_vec();
    let last = headings.len() - 1;
    let table = table(headings, rows, |column| column == last);
    format!("Each value of {}, and its paired difference from the best\n{table}", printable(&sweep.name))
}
