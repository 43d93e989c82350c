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
pub use cache::{Cache, Key};
use clerk::Clerk;
pub use clerk::Reading;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use standings::{Row, Standings};

use super::gate::Rules;
use crate::store::Run;

/// How long the clerk works before it shows what it has.
const SHIFT: Duration = Duration::from_millis(250);
/// While play goes on, it rests three times as long as it worked, within these bounds.
const REST: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(10)];
const NICENESS: i32 = 10;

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
    readers: Mutex<(Run, Cache)>,
}

pub struct Summary {
    pub table: Standings,
    pub json: Bytes,
    /// Each bot's place in the settings, by its name.
    pub bots: HashMap<String, usize>,
}

impl Summary {
    fn new(run: &Run, json: &Value) -> anyhow::Result<Arc<Self>> {
        let bots = run.settings.bots.iter().map(|bot| bot.name.clone()).zip(0..).collect();
        Ok(Arc::new(Self { table: Standings::deserialize(json)?, json: json.to_string().into(), bots }))
    }
}

impl Figures {
    /// Requests take turns, so however many there are they leave play all cores but one.
    pub fn readers(&self) -> MutexGuard<'_, (Run, Cache)> {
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
    /// Follows the run for as long as this lives.
    pub fn following(dir: &Path, rules: Rules) -> anyhow::Result<Arc<Self>> {
        let mut clerk = Clerk::new(dir, rules)?;
        if clerk.has_nothing_to_show() {
            clerk.work(SHIFT)?;
        }
        let desk = Arc::new(Self { latest: Mutex::new(clerk.latest()?), _clerk: None });
        let watched = Arc::downgrade(&desk);
        thread::Builder::new().name("figures".into()).spawn(move || follow(clerk, &watched))?;
        Ok(desk)
    }

    /// Works out all that is stored, now.
    pub fn once(dir: &Path, rules: Rules) -> anyhow::Result<Arc<Self>> {
        let mut clerk = Clerk::new(dir, rules)?;
        clerk.work(Duration::MAX)?;
        clerk.score()?;
        Ok(Arc::new(Self { latest: Mutex::new(clerk.latest()?), _clerk: Some(Mutex::new(clerk)) }))
    }

    pub fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn follow(mut clerk: Clerk, desk: &Weak<Desk>) {
    let mut is_nice = false;
    while let Some(desk) = desk.upgrade() {
        // On Linux this is the thread's alone. Elsewhere it would slow a referee in the same process.
        if cfg!(target_os = "linux") && !is_nice && !clerk.run_is_finished() {
            is_nice = rustix::process::nice(NICENESS).is_ok();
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
                REST[1]
            }
        };
        drop(desk);
        thread::sleep(rest);
    }
}
