//! Figures that take a pass over the hands. One thread works them out and keeps them, and requests only read.

mod cache;
mod clerk;
mod standings;

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    thread,
    time::{Duration, Instant},
};

use axum::body::Bytes;
use clerk::Clerk;
use felt_arena_runner::system;
use felt_arena_store::RunReader;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use cache::{Cache, Key};
pub use clerk::Reading;
pub use standings::{MOST_IN_HEAT_MAP, Row, Standings};

/// How long the clerk works before it shows what it has.
const SHIFT: Duration = Duration::from_millis(250);
/// While play goes on, it rests three times as long as it worked, within these bounds.
const REST: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(60)];
const REST_AFTER_TROUBLE: Duration = Duration::from_secs(5);
const NICENESS: i32 = 10;

/// When the figures are worked out.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Before anything is shown, and then no more.
    AllAtOnce,
    /// By a thread that follows the run, and gives way until that is finished.
    Alone,
    /// The same, but it always gives way.
    BesidePlay,
}

/// In hands.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub stored: u64,
    pub read: u64,
}

/// A run and its figures, as of one moment.
pub struct Figures {
    pub standings: Arc<Summary>,
    pub progress: Progress,
    /// As a host's settings have it.
    pub publishes: bool,
    readers: Mutex<(RunReader, Cache)>,
}

pub struct Summary {
    pub table: Standings,
    pub json: Bytes,
    /// Each bot's place in the settings, by its name.
    pub bots: HashMap<String, usize>,
}

impl Summary {
    fn new(run: &RunReader, json: &Value) -> anyhow::Result<Arc<Self>> {
        let bots = run.settings.bots.iter().map(|bot| bot.name.clone()).zip(0..).collect();
        Ok(Arc::new(Self { table: Standings::deserialize(json)?, json: json.to_string().into(), bots }))
    }
}

impl Figures {
    /// Requests take turns, so however many there are they leave play all cores but one.
    pub fn readers(&self) -> MutexGuard<'_, (RunReader, Cache)> {
        self.readers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The newest figures, and why there are none newer if something is wrong.
#[derive(Clone)]
pub struct Latest {
    pub figures: Arc<Figures>,
    pub trouble: Option<String>,
}

pub struct Desk {
    latest: Mutex<Latest>,
    /// Where nothing follows the run, the cache must still outlast its readers.
    _clerk: Option<Mutex<Clerk>>,
}

impl Desk {
    /// A thread that follows the run ends with this.
    pub fn open(dir: &Path, pace: Pace) -> anyhow::Result<Arc<Self>> {
        let mut clerk = Clerk::new(dir)?;
        if pace == Pace::AllAtOnce {
            clerk.work(Duration::MAX)?;
            clerk.score()?;
            return Ok(Arc::new(Self {
                latest: Mutex::new(clerk.latest()?),
                _clerk: Some(Mutex::new(clerk)),
            }));
        }
        if clerk.has_nothing_to_show() {
            clerk.work(SHIFT)?;
        }
        let desk = Arc::new(Self { latest: Mutex::new(clerk.latest()?), _clerk: None });
        let watched = Arc::downgrade(&desk);
        thread::Builder::new().name("figures".into()).spawn(move || follow(clerk, &watched, pace))?;
        Ok(desk)
    }

    pub fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn follow(mut clerk: Clerk, desk: &Weak<Desk>, pace: Pace) {
    let mut is_nice = false;
    while let Some(desk) = desk.upgrade() {
        if pace == Pace::Alone && clerk.is_being_scored() {
            drop(desk);
            thread::sleep(REST[0]);
            continue;
        }
        if !is_nice && (pace == Pace::BesidePlay || !clerk.run_is_finished()) {
            system::give_way(NICENESS);
            is_nice = true;
        }
        let start = Instant::now();
        let mut shift = || {
            if clerk.score()? || clerk.work(SHIFT)? {
                let latest = clerk.latest()?;
                // The old ones are dropped outside the lock.
                let _old = std::mem::replace(&mut *desk.latest(), latest);
            }
            anyhow::Ok(())
        };
        let rest = match shift() {
            Ok(()) if clerk.may_hurry() => Duration::ZERO,
            Ok(()) => (3 * start.elapsed()).clamp(REST[0], REST[1]),
            Err(error) => {
                desk.latest().trouble = Some(format!("{error:#}"));
                clerk.start_over();
                REST_AFTER_TROUBLE
            }
        };
        drop(desk);
        thread::sleep(rest);
    }
}
