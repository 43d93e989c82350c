//! Keeps a sandbox to its share of the processor. Init stops all the bot's processes while they are past it.
//!
//! A cgroup could do this too, but an ordinary user cannot make one on most machines.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use rustix::{
    param::clock_ticks_per_second,
    process::{Pid, Signal, kill_process_group},
};

use crate::system::readable_entries;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A bot can save up its share of this many seconds, so that a short burst on several threads is not held back.
const SAVED_SECONDS: f64 = 0.25;

/// Enforces a share, in percent of one core, for as long as the process lives.
pub(super) fn enforce(max_cpu: u32) {
    let cores = f64::from(max_cpu) / 100.0;
    let mut credit = cores * SAVED_SECONDS;
    let mut used = 0.0;
    let mut last_poll = Instant::now();
    loop {
        thread::sleep(POLL_INTERVAL);
        let was_stopped = credit < 0.0;
        let used_before = std::mem::replace(&mut used, seconds_used());
        let passed = std::mem::replace(&mut last_poll, Instant::now()).elapsed().as_secs_f64();
        credit = (credit + cores * passed - (used - used_before).max(0.0)).min(cores * SAVED_SECONDS);
        // The signal is sent again at each poll, since a bot could have a timer wake it. Sent to group 1, it reaches
        // every other process in the sandbox.
        if credit < 0.0 || was_stopped {
            let _ = kill_process_group(Pid::INIT, if credit < 0.0 { Signal::STOP } else { Signal::CONT });
        }
    }
}

/// Returns the processor time of the sandbox's processes, with that of the children which they have reaped.
fn seconds_used() -> f64 {
    let is_process =
        |entry: &fs::DirEntry| entry.file_name().to_str().is_some_and(|name| name.parse::<u32>().is_ok());
    let ticks = |process: fs::DirEntry| {
        let stat = fs::read(process.path().join("stat")).ok()?;
        // The fields follow the process's name, which may hold any bytes.
        let fields = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        fields.split_whitespace().skip(11).take(4).map(|ticks| ticks.parse::<u64>().ok()).sum::<Option<u64>>()
    };
    let ticks: u64 = readable_entries("/proc").filter(is_process).filter_map(ticks).sum();
    ticks as f64 / clock_ticks_per_second() as f64
}
