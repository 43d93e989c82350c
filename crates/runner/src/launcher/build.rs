//! Runs the bots' `build` commands.

use std::{ffi::OsString, fmt};

use anyhow::{Context, bail};
use felt_arena_referee::settings::{BotCommand, BotSettings, Build, Network};
use felt_arena_text::{quoted, shell_line};
use itertools::Itertools;
use tokio_util::task::TaskTracker;

use super::{
    Env, LaunchSetup,
    log::{Allowance, Log},
    process::Process,
};

/// Each bot that could not be built, by its place in the list, with what to tell the user.
#[derive(Debug, thiserror::Error)]
pub struct FailedBuilds(pub Vec<(usize, String)>);

impl fmt::Display for FailedBuilds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0.iter().map(|(_, why)| why).dedup().join("\n"))
    }
}

/// Builds every bot that has a `build`, and then takes its fingerprint. Those that are not in the error are ready
/// to play; if a sandbox is needed and cannot be had, none is. It blocks, so async code calls it through `spawn_blocking`.
pub fn build(bots: &mut [BotSettings], launch: &LaunchSetup) -> Result<(), FailedBuilds> {
    try_sandbox(bots)?;
    let mut outcomes: Vec<Result<(), String>> = Vec::new();
    for bot in bots.iter() {
        let is_alike = |other: &BotSettings| {
            (&other.build, &other.dir, launch.env(other), &other.sandbox)
                == (&bot.build, &bot.dir, launch.env(bot), &bot.sandbox)
        };
        let outcome = match (&bot.build, bots.iter().position(is_alike).and_then(|first| outcomes.get(first)))
        {
            (None, _) => Ok(()),
            (_, Some(earlier)) => earlier.clone(),
            (Some(build), None) => {
                tracing::info!("Building {}: {}", entry_name(bot), shell_line(&build.words));
                run(bot, launch.env(bot), build).map_err(|error| format!("{error:#}"))
            }
        };
        outcomes.push(outcome);
    }
    // Only now, since bots may share a folder.
    let mut failures = Vec::new();
    for (index, (bot, outcome)) in bots.iter_mut().zip(outcomes).enumerate() {
        if bot.build.is_some()
            && let Err(why) = outcome.and_then(|()| launch.take_fingerprint(bot).map_err(|wrong| wrong.0))
        {
            failures.push((index, format!("bot {} was not built: {why}", entry_name(bot))));
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(FailedBuilds(failures)) }
}

/// Checks that this system can confine the bots that need a sandbox. It blocks, as [`build`] does.
pub fn try_sandbox(bots: &[BotSettings]) -> Result<(), FailedBuilds> {
    let Some(first) = bots.iter().find(|bot| bot.sandbox.is_some()) else { return Ok(()) };
    let nobody = BotSettings { run: BotCommand::Remote, build: None, ..first.clone() };
    run(&nobody, &Env::default(), &Build { words: vec!["/bin/sh".to_owned(), "-c".to_owned(), "true".to_owned()], time: None }).map_err(|error| {
        let why = format!("this system cannot give bots a sandbox; mend that, or set `sandbox: false` for bots that you trust\n{error:#}");
        FailedBuilds((0..bots.len()).filter(|&bot| bots[bot].run != BotCommand::Remote).map(|bot| (bot, why.clone())).collect())
    })
}

fn entry_name(bot: &BotSettings) -> String {
    quoted(bot.copy_of.as_ref().unwrap_or(&bot.name))
}

fn run(bot: &BotSettings, env: &Env, build: &Build) -> anyhow::Result<()> {
    let command = shell_line(&build.words);
    let words: Vec<OsString> = build.words.iter().map(OsString::from).collect();
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let log = Log::new(None, Allowance::default());
        let mut process = Process::start(&words, bot, env, &[], log, &TaskTracker::new())
            .context("the referee could not start a process")?;
        if let Some(limit) = build.time
            && tokio::time::timeout(limit, process.ending()).await.is_err()
        {
            process.kill();
            let (limit, output) = (humantime::format_duration(limit), process.ending().await.last_lines());
            bail!(
                "`{command}` did not end within {limit}; if it needs longer, raise its `build_time`\n{output}"
            );
        }
        let ending = process.ending().await;
        if !ending.succeeded {
            let is_offline =
                bot.build.is_some() && bot.sandbox.as_ref().is_some_and(|it| it.network == Network::Never);
            let hint =
                if is_offline { "; if it fetches packages, give its entry `network: build`" } else { "" };
            bail!("`{command}` {}{hint}\n{}", ending.exit, ending.last_lines());
        }
        Ok(())
    })
}
