//! Runs the bots' `build` commands.

use anyhow::{Context, bail};
use felt_arena_referee::{
    record::ProcessExit,
    settings::{BotCommand, BotSettings, Build, Network},
};
use felt_arena_text::{quoted, shell_line};
use itertools::Itertools;
use tokio_util::task::TaskTracker;

use super::{Env, LaunchSetup, log::Log, os_words, process::Process, scripts};

/// `FailedBuilds` lists each bot that could not be built, by its index, with what to tell the user.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.iter().map(|(_, message)| message).dedup().join("\n"))]
pub struct FailedBuilds(pub Vec<(usize, String)>);

/// Builds every bot that has a `build`, and then takes its fingerprint.
///
/// The bots that are not in the error are ready to play. If a sandbox is needed and cannot be made, none is. This
/// blocks, so async code calls it through `spawn_blocking`.
pub fn build(bots: &mut [BotSettings], launch: &LaunchSetup) -> Result<(), FailedBuilds> {
    try_sandbox(bots)?;
    let mut outcomes: Vec<Result<(), String>> = Vec::new();
    for bot in bots.iter() {
        let has_same_build = |other: &BotSettings| {
            (&other.build, &other.dir, launch.env(other), &other.sandbox)
                == (&bot.build, &bot.dir, launch.env(bot), &bot.sandbox)
        };
        let earlier_outcome = bots.iter().position(has_same_build).and_then(|first| outcomes.get(first));
        outcomes.push(match (&bot.build, earlier_outcome) {
            (None, _) => Ok(()),
            (_, Some(earlier)) => earlier.clone(),
            (Some(build), None) => {
                tracing::info!("Building {}: {}", entry_name(bot), shell_line(&build.words));
                run_blocking(bot, launch.env(bot), build).map_err(|error| format!("{error:#}"))
            }
        });
    }
    // Bots may share a folder, so no fingerprint is taken until all are built.
    let mut failures = Vec::new();
    for (index, (bot, outcome)) in bots.iter_mut().zip(outcomes).enumerate() {
        if bot.build.is_some()
            && let Err(cause) = outcome.and_then(|()| launch.take_fingerprint(bot).map_err(|error| error.0))
        {
            failures.push((index, format!("bot {} was not built: {cause}", entry_name(bot))));
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(FailedBuilds(failures)) }
}

/// Runs an empty command in a sandbox, if any bot needs one, so that a system that cannot make it says so at the start.
/// This blocks, as [`build`] does.
pub fn try_sandbox(bots: &[BotSettings]) -> Result<(), FailedBuilds> {
    let Some(first) = bots.iter().find(|bot| bot.sandbox.is_some()) else { return Ok(()) };
    // A bot with no commands of its own is shown no folder.
    let probe = BotSettings { run: BotCommand::Remote, build: None, ..first.clone() };
    let empty_build = Build { words: ["/bin/sh", "-c", "true"].map(String::from).into(), time: None };
    run_blocking(&probe, &Env::default(), &empty_build).map_err(|error| {
        let remedy = "fix the cause below, or set `sandbox: false` for bots that you trust";
        let message = format!("this system cannot give bots a sandbox; {remedy}\n{error:#}");
        let launched = bots.iter().positions(|bot| !bot.is_remote());
        FailedBuilds(launched.map(|index| (index, message.clone())).collect())
    })
}

/// Returns the quoted name of the bot's entry in the settings file, which all its copies share.
fn entry_name(bot: &BotSettings) -> String {
    quoted(bot.original_name())
}

/// Runs a build, and fails with what to tell the user unless it ends well.
fn run_blocking(bot: &BotSettings, env: &Env, build: &Build) -> anyhow::Result<()> {
    let command = shell_line(&build.words);
    let (ended, is_late) = run_until_limit(bot, env, build)?;
    if is_late {
        let output = ended.last_lines();
        bail!("`{command}` {}; if it needs longer, raise its `build_time`\n{output}", ended.exit);
    }
    if !ended.succeeded {
        let is_offline = bot.build.is_some()
            && bot.sandbox.as_ref().is_some_and(|limits| limits.network == Network::Never);
        let hint = if is_offline { "; if it fetches packages, give its entry `network: build`" } else { "" };
        let flaws = scripts::flaws(bot, [&build.words[..]]);
        bail!("`{command}` {}{hint}{flaws}\n{}", ended.exit, ended.last_lines());
    }
    Ok(())
}

/// Runs one build in a bot's folder, and returns how it ended. This blocks, as [`build`] does.
pub fn run_build(bot: &BotSettings, env: &Env, build: Build) -> anyhow::Result<ProcessExit> {
    let bot = BotSettings { build: Some(build.clone()), ..bot.clone() };
    Ok(run_until_limit(&bot, env, &build)?.0)
}

/// Returns how a build ended, and whether it was stopped at its time limit. It runs on a runtime of its own.
fn run_until_limit(bot: &BotSettings, env: &Env, build: &Build) -> anyhow::Result<(ProcessExit, bool)> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let words = os_words(&build.words);
        let mut process = Process::start(&words, bot, env, None, Log::default(), &TaskTracker::new())
            .context("the referee could not start a process")?;
        if let Some(limit) = build.time
            && tokio::time::timeout(limit, process.wait()).await.is_err()
        {
            let exit = format!("did not end within {}", humantime::format_duration(limit));
            return Ok((ProcessExit { exit, ..process.kill().await }, true));
        }
        Ok((process.wait().await, false))
    })
}
