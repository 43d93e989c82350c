//! What launched bots' processes used, and how they ended. None of it is part of the hands or of their digest.

use std::{collections::BTreeMap, time::Duration};

use felt_arena_referee::plan::LegId;
use rusqlite::params;

use crate::{RunReader, RunWriter};

/// This clause adds later usage to the earlier, as [`ProcessUsage::add`] does.
pub(crate) const ADD_USAGE: &str = "
    ON CONFLICT DO UPDATE SET cpu_nanoseconds = cpu_nanoseconds + excluded.cpu_nanoseconds,
        kills = kills + excluded.kills,
        shutdown_nanoseconds = max(shutdown_nanoseconds, excluded.shutdown_nanoseconds),
        overload_timeouts = overload_timeouts + excluded.overload_timeouts,
        cores = iif(excluded.load > load, excluded.cores, cores),
        load = max(load, excluded.load)";

/// What the processes of one launched bot did in some of its legs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProcessUsage {
    /// The user and system time of the bot's processes, and of all that they started.
    pub cpu_time: Duration,
    /// How many processes were killed because they had not exited within the bot's shutdown time.
    pub kills: u64,
    /// The longest shutdown time that ran out, or zero if none did.
    pub shutdown_time: Duration,
    pub overload: Overload,
}

/// The times that a bot's clock ran out while its process was waiting for a core.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overload {
    pub timeouts: u64,
    /// The most threads that were ready to run, on the whole machine, at any of those times.
    pub load: u32,
    /// The number of cores that the run could use at that time.
    pub cores: u32,
}

impl ProcessUsage {
    pub fn add(&mut self, other: Self) {
        self.cpu_time = self.cpu_time.saturating_add(other.cpu_time);
        self.kills = self.kills.saturating_add(other.kills);
        self.shutdown_time = self.shutdown_time.max(other.shutdown_time);
        self.overload.add(other.overload);
    }
}

impl Overload {
    pub fn add(&mut self, other: Self) {
        self.timeouts = self.timeouts.saturating_add(other.timeouts);
        if other.load > self.load {
            self.load = other.load;
            self.cores = other.cores;
        }
    }
}

impl RunWriter {
    /// Adds to a player's usage in the job that begins with this leg.
    pub fn add_usage(&mut self, first_leg: LegId, player: u32, usage: ProcessUsage) -> anyhow::Result<()> {
        let nanoseconds = |time: Duration| i64::try_from(time.as_nanos()).unwrap_or(i64::MAX);
        let row = params![
            first_leg.match_number,
            first_leg.leg,
            player,
            nanoseconds(usage.cpu_time),
            usage.kills,
            nanoseconds(usage.shutdown_time),
            usage.overload.timeouts,
            usage.overload.load,
            usage.overload.cores,
        ];
        let sql = format!("INSERT INTO processes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) {ADD_USAGE}");
        self.db.prepare_cached(&sql)?.execute(row)?;
        Ok(())
    }
}

impl RunReader {
    /// Returns the usage of each bot that has any, by its index in the settings.
    pub fn usage_by_bot(&self) -> anyhow::Result<BTreeMap<usize, ProcessUsage>> {
        let sql = "SELECT match, player, cpu_nanoseconds, kills, shutdown_nanoseconds, overload_timeouts, load, cores
            FROM processes";
        let rows = self.rows_by_bot(sql, |row| {
            Ok(ProcessUsage {
                cpu_time: Duration::from_nanos(row.get(2)?),
                kills: row.get(3)?,
                shutdown_time: Duration::from_nanos(row.get(4)?),
                overload: Overload { timeouts: row.get(5)?, load: row.get(6)?, cores: row.get(7)? },
            })
        })?;
        let mut bots: BTreeMap<usize, ProcessUsage> = BTreeMap::new();
        for (bot, usage) in rows {
            bots.entry(bot).or_default().add(usage);
        }
        Ok(bots)
    }
}
