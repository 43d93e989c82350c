//! Starts a bot of another arena under its adapter. An MIT bot is first examined for the year that it was written for.

use std::{
    collections::HashMap,
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use anyhow::{Context, bail};
use felt_arena_legacy::{
    LegacyGame, game_for_protocol,
    mit::{Twist, probe::Finding},
};
use felt_arena_referee::settings::{AdaptedBot, BotSettings, FormatSettings, GameSettings, Protocol};
use felt_arena_store::{LaunchWarning, LaunchWarningKind};
use felt_arena_text::{InputError, quoted};
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use super::{Env, Launcher, log::Log, os_words, process::Process};
use crate::{
    adapters::{self, Task},
    grpc::Link,
};

/// Each version of an MIT bot is examined once, however many launchers this process opens. The key holds the bot's
/// folder, command and fingerprint, and the game.
static MIT_BOTS: LazyLock<Mutex<HashMap<String, Arc<OnceCell<MitBot>>>>> = LazyLock::new(Mutex::default);

/// An `MitBot` holds what has been found out about a bot of MIT Pokerbots.
#[derive(Clone, Default)]
struct MitBot {
    twist: Option<Twist>,
    warnings: Vec<LaunchWarning>,
}

impl Launcher {
    pub(super) async fn launch_adapted(
        &self,
        bot: &BotSettings,
        adapted: &AdaptedBot,
        env: &Env,
        game: &GameSettings,
        log: Option<PathBuf>,
    ) -> anyhow::Result<Link> {
        let dir = adapted.folder.as_ref().map_or_else(|| bot.dir.clone(), |dir| bot.dir.join(dir));
        let bot = &BotSettings { dir, ..bot.clone() };
        let game = game_for_protocol(adapted.protocol, game, &FormatSettings::Ladder)
            .map_err(|(cause, remedy)| InputError(format!("bot {}: {cause}; {remedy}", quoted(&bot.name))))?;
        let MitBot { twist, warnings } = match adapted.protocol {
            Protocol::Acpc => MitBot::default(),
            Protocol::Mit => {
                let key = format!("{:?}", (&bot.dir, &adapted.words, &bot.fingerprint, game));
                let known = Arc::clone(MIT_BOTS.lock().entry(key).or_default());
                known.get_or_try_init(|| self.examine(bot, adapted, env, game)).await?.clone()
            }
        };
        if let Some((cause, remedy)) = twist.and_then(Twist::refusal) {
            bail!("{cause}; {remedy}");
        }
        let mut link = self.launch(&command(bot, adapted, game, Task::Play(twist))?, bot, env, log).await?;
        if let Some(process) = &mut link.process {
            process.warnings = warnings;
        }
        Ok(link)
    }

    async fn examine(
        &self,
        bot: &BotSettings,
        adapted: &AdaptedBot,
        env: &Env,
        game: LegacyGame,
    ) -> anyhow::Result<MitBot> {
        let skeleton = adapters::read_skeleton(&bot.dir, &adapted.words);
        let twist = match skeleton.written_for {
            Some(Finding::Plain) => None,
            Some(Finding::Twist(twist)) => Some(twist),
            None => self.probe(&command(bot, adapted, game, Task::Probe)?, bot, env).await?,
        };
        let bounty = (twist == Some(Twist::Bounty)).then(|| LaunchWarning {
            kind: LaunchWarningKind::TwistNotPlayed,
            text: Twist::BOUNTY_WARNING.into(),
        });
        let stakes = skeleton.other_stakes(&game).map(|(cause, remedy)| LaunchWarning {
            kind: LaunchWarningKind::OtherStakes,
            text: format!("was written for other stakes: {cause}; {remedy}"),
        });
        Ok(MitBot { twist, warnings: bounty.into_iter().chain(stakes).collect() })
    }

    /// Runs an adapter that tries the bot, under the same limits as in play, and returns the twist that it found.
    async fn probe(&self, words: &[OsString], bot: &BotSettings, env: &Env) -> anyhow::Result<Option<Twist>> {
        // With no credentials a sandbox would take the command for a build, and let it write to its folder.
        let credentials = self.server.issue_credentials();
        let mut process =
            Process::start(words, bot, env, Some(&credentials), Log::default(), &self.processes)
                .context("the referee could not start a process")?;
        let deadline =
            bot.startup_time.map(|time| self.server.stopwatch.now() + adapters::longest_probe(time));
        let code = self.server.stopwatch.timeout_at(deadline, process.wait_for_exit_code()).await.flatten();
        Ok(Twist::ALL.into_iter().find(|&twist| code == Some(adapters::exit_code_of(twist).into())))
    }
}

/// Returns the words that run the bot under an adapter with this task.
fn command(
    bot: &BotSettings,
    adapted: &AdaptedBot,
    game: LegacyGame,
    task: Task,
) -> anyhow::Result<Vec<OsString>> {
    Ok([adapters::command(bot, adapted.protocol, game, task)?, os_words(&adapted.words)].concat())
}
