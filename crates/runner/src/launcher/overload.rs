//! Tells a bot that is late because the machine is overloaded from one that is slow, or asleep.

use std::{
    num::NonZeroUsize,
    ops::Range,
    thread,
    time::{Duration, Instant},
};

use felt_arena_store::Overload;

use super::process::Process;
use crate::{
    grpc::stopwatch::Stopwatch,
    system::{self, CoreUse},
};

/// A bot is short of cores if it runs for less than this share of the time, and waits for a core for the rest.
const FAIR_SHARE: f64 = 0.8;

/// Waits for a bot's answer for this span of the stopwatch. If that runs out while the bot is short of cores, the
/// machine's load goes to its meter.
///
/// Watching costs some reads of `/proc`, so it begins only once a quarter of the time has passed. The caller keeps the
/// `watch`, since a wait that is cancelled and taken up again may have too little time left to measure anything.
pub(crate) async fn wait_and_watch_load<F: Future>(
    stopwatch: &Stopwatch,
    process: &Process,
    watch: &mut Option<LoadWatch>,
    span: Range<Duration>,
    answer: F,
) -> Option<F::Output> {
    let mut answer = std::pin::pin!(answer);
    if watch.is_none() {
        let watch_from = span.end - span.end.saturating_sub(span.start) / 4 * 3;
        if let Some(answer) = stopwatch.timeout_at(Some(watch_from), &mut answer).await {
            return Some(answer);
        }
        *watch = Some(LoadWatch::begin(process.id));
    }
    let answer = stopwatch.timeout_at(Some(span.end), answer).await;
    let overload = watch.take().filter(|_| answer.is_none()).and_then(|watch| watch.overload());
    if let Some(overload) = overload {
        process.meter.add_overload(overload);
    }
    answer
}

/// A `LoadWatch` follows one bot's processes from some moment until its time runs out.
pub(crate) struct LoadWatch {
    process_id: u32,
    began: Instant,
    at_first: CoreUse,
}

impl LoadWatch {
    /// Begins to watch all that runs below the process with this id.
    fn begin(process_id: u32) -> Self {
        Self { process_id, began: Instant::now(), at_first: system::core_use_below(process_id) }
    }

    /// Begins to watch a process that has just been started, and so has used nothing yet.
    pub fn from_launch(process_id: u32) -> Self {
        Self { process_id, began: Instant::now(), at_first: CoreUse::default() }
    }

    /// Returns the machine's load, as that of one timeout, if the bot has been short of cores since the watch began.
    pub fn overload(&self) -> Option<Overload> {
        let now = system::core_use_below(self.process_id);
        was_short_of_cores(self.at_first, now, self.began.elapsed()).then(|| Overload {
            timeouts: 1,
            load: system::runnable_threads(),
            cores: thread::available_parallelism().map_or(1, NonZeroUsize::get) as u32,
        })
    }
}

fn was_short_of_cores(before: CoreUse, after: CoreUse, elapsed: Duration) -> bool {
    let ran = after.ran.saturating_sub(before.ran);
    let waited = after.waited.saturating_sub(before.waited);
    // The kernel counts a wait only once it is over, so a thread that never got a core shows only in its state.
    let never_ran = before.is_runnable && after.is_runnable && ran.is_zero();
    never_ran || (ran < elapsed.mul_f64(FAIR_SHARE) && waited > elapsed.mul_f64(1.0 - FAIR_SHARE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bot_that_wanted_a_core_and_lacked_it_was_short() {
        let ms = Duration::from_millis;
        for (what, ran, waited, is_runnable, expected) in [
            ("it thinks on a core of its own", 99, 1, true, false),
            ("it sleeps on a busy machine", 1, 5, false, false),
            ("its own threads fill the cores", 200, 600, true, false),
            ("it shares a core", 50, 50, true, true),
            ("it is still waiting", 0, 0, true, true),
        ] {
            let before = CoreUse { ran: ms(700), waited: ms(300), is_runnable };
            let after = CoreUse { ran: ms(700 + ran), waited: ms(300 + waited), is_runnable };
            assert_eq!(was_short_of_cores(before, after, ms(100)), expected, "{what}");
        }
    }
}
