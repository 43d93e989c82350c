//! Works out a host's report on collusion when it is asked for, on one thread that leaves the cores to play.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use felt_arena_reports::json::CollusionJson;
use felt_arena_runner::system::lower_thread_priority;
use felt_arena_scoring::Collusion;
use felt_arena_store::RunReader;
use parking_lot::Mutex;

use crate::limits::COLLUSION_HANDS;

/// A report is made again if it is asked for this long after the last one.
const KEPT_FOR: Duration = Duration::from_secs(600);
const NICENESS: i32 = 10;

/// A `CollusionReport` is the latest report, or why that failed. It has neither until the first has been made.
#[derive(Clone, Default)]
pub struct CollusionReport {
    pub outcome: Option<Result<Arc<CollusionJson>, String>>,
    pub is_being_made: bool,
    made: Option<Instant>,
}

/// `CollusionReports` keep the latest report of one host.
#[derive(Default)]
pub struct CollusionReports(Arc<Mutex<CollusionReport>>);

impl CollusionReports {
    /// Returns what there is, and begins a new report if that is old.
    pub(super) fn latest(&self, dir: &Path) -> CollusionReport {
        let mut latest = self.0.lock();
        if !latest.is_being_made && latest.made.is_none_or(|made| made.elapsed() > KEPT_FOR) {
            latest.is_being_made = true;
            let shared = Arc::clone(&self.0);
            let dir = dir.to_owned();
            std::thread::spawn(move || {
                let outcome = Some(make(&dir).map(Arc::new).map_err(|error| format!("{error:#}")));
                *shared.lock() =
                    CollusionReport { outcome, is_being_made: false, made: Some(Instant::now()) };
            });
        }
        latest.clone()
    }
}

fn make(dir: &Path) -> anyhow::Result<CollusionJson> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(1).start_handler(|_| lower_thread_priority(NICENESS));
    pool.build()?.install(|| {
        let run = RunReader::open(dir)?;
        Ok(CollusionJson::new(&run.settings, &Collusion::of(&run, COLLUSION_HANDS)?))
    })
}
