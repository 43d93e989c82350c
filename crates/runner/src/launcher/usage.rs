//! Measures what a launched bot's process uses, and charges it to the leg that the process is playing.

use std::{
    mem,
    sync::Arc,
    time::{Duration, Instant},
};

use felt_arena_referee::plan::LegId;
use felt_arena_store::{Overload, ProcessUsage};
use parking_lot::Mutex;

use crate::system;

/// The CPU time of a process that goes on is read at most this often, since the kernel counts it in steps of 10 ms.
/// What is not read at the end of one leg is charged to a later one.
const MIN_READING_INTERVAL: Duration = Duration::from_millis(50);

/// A `Charge` is what one bot's process has used in the job that begins with `leg`.
pub(crate) struct Charge {
    pub leg: LegId,
    /// This is the bot's index in the settings.
    pub bot: usize,
    pub usage: ProcessUsage,
}

/// `Charges` wait here until they are stored. Its clones share them.
#[derive(Clone, Default)]
pub(crate) struct Charges(Arc<Mutex<Vec<Charge>>>);

impl Charges {
    pub fn take(&self) -> Vec<Charge> {
        mem::take(&mut self.0.lock())
    }
}

/// An `Account` says to which leg and bot a process's usage is charged, and where the charges go.
pub(crate) struct Account {
    pub charges: Charges,
    pub leg: LegId,
    pub bot: usize,
}

/// A `UsageMeter` belongs to one process. The process's handle and its task each have a clone.
#[derive(Clone)]
pub(crate) struct UsageMeter(Arc<Mutex<MeterState>>);

struct MeterState {
    /// The id of the supervisor, or of the sandbox's outer process. It is `None` once that has exited.
    process_id: Option<u32>,
    /// Without an account, as in a replay, nothing is charged.
    account: Option<Account>,
    uncharged: ProcessUsage,
    /// The CPU time of the whole process at the last reading.
    cpu_time: Duration,
    read_at: Instant,
}

impl UsageMeter {
    pub(super) fn new(process_id: u32) -> Self {
        Self(Arc::new(Mutex::new(MeterState {
            process_id: Some(process_id),
            account: None,
            uncharged: ProcessUsage::default(),
            cpu_time: Duration::ZERO,
            read_at: Instant::now(),
        })))
    }

    /// Charges all that has not been charged yet, and all that follows, to this account.
    pub fn charge_to(&self, account: Account) {
        let mut state = self.0.lock();
        state.account = Some(account);
        if state.process_id.is_none() {
            state.charge();
        }
    }

    pub fn add_overload(&self, overload: Overload) {
        self.0.lock().uncharged.overload.add(overload);
    }

    /// Charges what a process that goes on has used so far.
    pub fn charge_so_far(&self) {
        let mut state = self.0.lock();
        if let Some(process_id) = state.process_id.filter(|_| state.read_at.elapsed() >= MIN_READING_INTERVAL)
        {
            state.take_reading(system::cpu_time_below(process_id));
        }
        state.charge();
    }

    /// Charges the rest, once the process has exited. `cpu_time` is all that it used, and `killed_after` is its
    /// shutdown time if that ran out.
    pub(super) fn close(&self, cpu_time: Duration, killed_after: Option<Duration>) {
        let mut state = self.0.lock();
        state.process_id = None;
        state.take_reading(cpu_time);
        if let Some(shutdown_time) = killed_after {
            state.uncharged.add(ProcessUsage { kills: 1, shutdown_time, ..ProcessUsage::default() });
        }
        state.charge();
    }
}

impl MeterState {
    fn take_reading(&mut self, cpu_time: Duration) {
        // A reading misses a child that exits while it is taken, and may then be less than the one before.
        self.uncharged.cpu_time += cpu_time.saturating_sub(self.cpu_time);
        self.cpu_time = self.cpu_time.max(cpu_time);
        self.read_at = Instant::now();
    }

    fn charge(&mut self) {
        if let Some(Account { charges, leg, bot }) = &self.account
            && self.uncharged != ProcessUsage::default()
        {
            charges.0.lock().push(Charge { leg: *leg, bot: *bot, usage: mem::take(&mut self.uncharged) });
        }
    }
}
