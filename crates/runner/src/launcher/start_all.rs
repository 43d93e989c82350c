//! Starts several bots, and names together all that fail.

use std::{fmt, time::Duration};

use felt_arena_referee::settings::{BotCommand, BotSettings, Settings};
use felt_arena_text::quoted;
use futures_util::{StreamExt, stream};
use itertools::Itertools;
use parking_lot::Mutex;
use tokio::time::timeout;

use super::{FailedBuilds, LaunchSetup, Launcher};

/// If the other bots take longer than this once one has failed, the user is told what is being waited for.
const QUIET_TIME: Duration = Duration::from_secs(2);

/// `UnreadyBots` is the error for bots that were not built, did not connect, or were refused.
#[derive(Debug, thiserror::Error)]
pub struct UnreadyBots(Vec<UnreadyBot>);

#[derive(Debug)]
struct UnreadyBot {
    /// This is the bot's index in the settings.
    bot: usize,
    /// This is the name of the bot's entry, which its copies share.
    entry: String,
    /// This is `None` for a bot that was not tried, since another of its entry had failed.
    message: Option<String>,
}

impl UnreadyBot {
    fn new(bots: &[BotSettings], bot: usize, message: Option<String>) -> Self {
        Self { bot, entry: bots[bot].original_name().to_owned(), message }
    }
}

impl UnreadyBots {
    /// Returns why the bot with this index cannot play, if it is one of these.
    pub fn cause_of(&self, bot: usize) -> Option<&str> {
        let entry = &self.0.iter().find(|unready| unready.bot == bot)?.entry;
        self.0.iter().filter(|unready| unready.entry == *entry).find_map(|unready| unready.message.as_deref())
    }
}

impl fmt::Display for UnreadyBots {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tried = self.0.iter().filter(|unready| unready.message.is_some());
        let entries =
            tried.sorted_by_key(|unready| unready.bot).unique_by(|unready| &unready.entry).collect_vec();
        if entries.len() > 1 {
            let names = entries.iter().map(|unready| quoted(&unready.entry)).join(", ");
            write!(f, "{} bots cannot play: {names}\n\n", entries.len())?;
        }
        f.write_str(&entries.iter().filter_map(|unready| unready.message.as_ref()).unique().join("\n\n"))
    }
}

/// Calls `start` once for each of the `wanted`, which come with their bots' indexes, and at most `at_once` at a time.
/// A failure does not stop the others, so the error names every bot that fails.
pub(crate) async fn start_all<W, T, F: Future<Output = anyhow::Result<T>>>(
    bots: &[BotSettings],
    wanted: Vec<(usize, W)>,
    at_once: usize,
    start: impl Fn(usize, W) -> F,
) -> Result<Vec<T>, UnreadyBots> {
    let failures: Mutex<Vec<UnreadyBot>> = Mutex::default();
    let attempt = |(bot, wanted)| {
        let untried = UnreadyBot::new(bots, bot, None);
        // Hundreds of copies that each wait out their start-up time would tell nothing new.
        let has_failed_copy = failures.lock().iter().any(|failure| failure.entry == untried.entry);
        let starting = (!has_failed_copy).then(|| start(bot, wanted));
        async move {
            let Some(starting) = starting else { return Err(untried) };
            starting.await.map_err(|error| UnreadyBot { message: Some(format!("{error:#}")), ..untried })
        }
    };
    let mut attempts = stream::iter(wanted).map(attempt).buffer_unordered(at_once);
    let mut started = Vec::new();
    let first_failure = loop {
        match attempts.next().await {
            None => return Ok(started),
            Some(Ok(bot)) => started.push(bot),
            Some(Err(failure)) => break failure,
        }
    };

    // Nothing will be played, so the healthy bots need not hold their memory.
    drop(started);
    let first_name = quoted(&first_failure.entry);
    failures.lock().push(first_failure);
    let mut try_the_rest = std::pin::pin!(async {
        while let Some(outcome) = attempts.next().await {
            failures.lock().extend(outcome.err());
        }
    });
    if timeout(QUIET_TIME, &mut try_the_rest).await.is_err() {
        tracing::info!(
            "{first_name} cannot play. Waiting for the other bots to start, to name all that fail."
        );
        try_the_rest.await;
    }
    Err(UnreadyBots(std::mem::take(&mut failures.lock())))
}

/// Returns the bots whose builds have failed, with those of the others that do not start. Each of those is started
/// once. This blocks, as a build does.
pub(crate) fn with_failed_starts(
    FailedBuilds(failed_builds): FailedBuilds,
    settings: &Settings,
    launch: &LaunchSetup,
) -> anyhow::Result<UnreadyBots> {
    let bots = &settings.bots;
    let may_fail_to_start = |&bot: &usize| {
        matches!(bots[bot].run, BotCommand::Program(_) | BotCommand::Adapted(_))
            && failed_builds.iter().all(|(failed, _)| *failed != bot)
    };
    let entry = |&bot: &usize| bots[bot].original_name();
    let others = (0..bots.len()).filter(may_fail_to_start).unique_by(entry).map(|bot| (bot, ())).collect();

    let cores = std::thread::available_parallelism()?.get();
    let started = tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let launcher = Launcher::open(cores).await?;
        let start = async |bot: usize, ()| {
            let env = launch.env(&bots[bot]);
            launcher.connect(&bots[bot], env, &settings.game, settings.most_tables(), None).await.map(drop)
        };
        let started = start_all(bots, others, cores, &start).await;
        launcher.close().await;
        anyhow::Ok(started)
    })?;
    let mut unready = started.err().map_or_else(Vec::new, |unready| unready.0);
    unready.extend(failed_builds.into_iter().map(|(bot, message)| UnreadyBot::new(bots, bot, Some(message))));
    Ok(UnreadyBots(unready))
}
