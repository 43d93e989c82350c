//! The warnings at the top of a report, which say why its figures may not be what the bots would make of themselves.
//!
//! A new kind is a variant of [`WarningKind`], its arm in [`WarningKind::sentence`], and the code in [`find_warnings`]
//! that finds it. The text, the JSON and the pages then show it.

mod repairs;

use std::time::Duration;

use felt_arena_store::{LaunchWarning, LaunchWarningKind, Overload, ProcessUsage, RunReader};
use felt_arena_text::{counted, grouped, printable};
use itertools::chain;
use serde::Serialize;

/// A `Warning` is about one bot.
#[derive(Clone, Debug, Serialize)]
pub struct Warning {
    pub name: String,
    #[serde(flatten)]
    pub kind: WarningKind,
    /// Whole sentences, which begin with the bot's name.
    pub message: String,
}

/// A `WarningKind` has the figures of a warning, for programs.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum WarningKind {
    /// The bot's adapter changed more than half of its answers.
    MostlyRepaired { repairs: u64, turns: u64 },
    /// The bot was written for a variation on the game.
    TwistNotPlayed {
        #[serde(skip)]
        text: String,
    },
    /// The bot has another stack or other blinds compiled in.
    OtherStakes {
        #[serde(skip)]
        text: String,
    },
    /// The bot's time ran out while it was waiting for a core.
    Overloaded { timeouts: u64, load: u32, cores: u32 },
    /// The bot had not exited when its shutdown time ran out.
    KilledAtEnd { kills: u64, shutdown_seconds: f64 },
}

impl WarningKind {
    /// Returns what the warning says, as the rest of a text that begins with the bot's name.
    fn sentence(&self) -> String {
        match self {
            Self::MostlyRepaired { repairs, turns } => format!(
                "was repaired on {} of its {}, so its results are mostly those of actions that it never chose. \
                 Check that it was written for this game and protocol.",
                grouped(*repairs),
                counted(*turns, "turn")
            ),
            Self::TwistNotPlayed { text } | Self::OtherStakes { text } => format!("{text}."),
            Self::Overloaded { timeouts, load, cores } => format!(
                "ran out of time {} while it was waiting for a core. The machine was overloaded, with a load of up \
                 to {load} on {}. Play again on a quieter machine, with fewer --jobs, or with a longer \
                 `decision_time`.",
                how_often(*timeouts),
                counted((*cores).into(), "core")
            ),
            Self::KilledAtEnd { kills, shutdown_seconds } => format!(
                "was killed {}, since it had not exited {} after its last match, and what it was saving may be cut \
                 short. Raise its `shutdown_time`, or pass --shutdown-time.",
                how_often(*kills),
                humantime::format_duration(Duration::from_millis((shutdown_seconds * 1000.0).round() as u64))
            ),
        }
    }
}

fn how_often(times: u64) -> String {
    if times == 1 { "once".to_owned() } else { counted(times, "time") }
}

/// Returns the warnings about a run's bots, in the order of the bots. The run need not be finished. At a host, those
/// about a version that has been replaced are left out.
pub(crate) fn find_warnings(run: &RunReader) -> anyhow::Result<Vec<Warning>> {
    let launch_warnings =
        run.launch_warnings_by_bot()?.into_iter().map(|(bot, LaunchWarning { kind, text })| {
            let kind = match kind {
                LaunchWarningKind::TwistNotPlayed => WarningKind::TwistNotPlayed { text },
                LaunchWarningKind::OtherStakes => WarningKind::OtherStakes { text },
            };
            (bot, kind)
        });
    let of_processes =
        run.usage_by_bot()?.into_iter().flat_map(|(bot, usage)| of_usage(usage).map(move |kind| (bot, kind)));
    let mut found: Vec<_> = chain!(repairs::mostly_repaired(run)?, launch_warnings, of_processes).collect();
    found.sort_by_key(|&(bot, _)| bot);

    let warnings = found.into_iter().filter_map(|(bot, kind)| {
        let bot = Some(&run.settings.bots[bot]).filter(|bot| bot.retired_from.is_none())?;
        Some(Warning { name: bot.name.clone(), message: format!("{} {}", bot.name, kind.sentence()), kind })
    });
    Ok(warnings.collect())
}

fn of_usage(usage: ProcessUsage) -> impl Iterator<Item = WarningKind> {
    let ProcessUsage { kills, shutdown_time, overload: Overload { timeouts, load, cores }, .. } = usage;
    chain(
        (timeouts > 0).then_some(WarningKind::Overloaded { timeouts, load, cores }),
        (kills > 0)
            .then_some(WarningKind::KilledAtEnd { kills, shutdown_seconds: shutdown_time.as_secs_f64() }),
    )
}

/// Returns the paragraph with which a report begins, and the empty line after it. It is empty if there is no warning.
pub(crate) fn paragraph(warnings: &[Warning]) -> String {
    let lines: String =
        warnings.iter().map(|warning| format!("Warning: {}\n", printable(&warning.message))).collect();
    if lines.is_empty() { lines } else { lines + "\n" }
}
