//! What a report says of how its bots ran, as opposed to how they played. The same seed does not repeat any of it.

use felt_arena_store::RunReader;
use serde::Serialize;

use crate::warnings::{Warning, find_warnings};

/// `Conditions` are a run's warnings, and its bots' CPU times.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Conditions {
    pub warnings: Vec<Warning>,
    /// A remote bot has none, nor has one that played only in a store of format 1.
    pub cpu_times: Vec<CpuTime>,
}

/// A `CpuTime` is the user and system time of a launched bot's processes, and of all that they started.
#[derive(Clone, Debug, Serialize)]
pub struct CpuTime {
    pub name: String,
    pub seconds: f64,
}

impl Conditions {
    pub fn read(run: &RunReader) -> anyhow::Result<Self> {
        let cpu_times = run.usage_by_bot()?.into_iter().map(|(bot, usage)| CpuTime {
            name: run.settings.bots[bot].name.clone(),
            seconds: usage.cpu_time.as_millis() as f64 / 1000.0,
        });
        Ok(Self { warnings: find_warnings(run)?, cpu_times: cpu_times.collect() })
    }
}
