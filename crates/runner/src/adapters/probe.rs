//! The main function of an adapter that only finds out for which year an MIT bot was written.

use std::{process::ExitCode, time::Duration};

use felt_arena_legacy::{
    LegacyGame,
    mit::{
        Twist,
        probe::{Finding, TRIALS, Trial, Verdict},
    },
};
use felt_arena_referee::settings::Protocol;
use tokio::time::timeout;

use super::legacy_bot::LegacyBot;

/// MIT's own dealer waits this long for a reply.
const REPLY_TIME: Duration = Duration::from_secs(10);

/// Tries the bot that the command in `words` runs, and exits with the code of its twist, or with success if it shows
/// none. A bot that does not start, or does not reply, shows none; what is wrong with it comes out in play.
pub async fn run_probe(game: LegacyGame, startup_time: Option<Duration>, words: &[String]) -> ExitCode {
    for trial in &TRIALS {
        let starting = LegacyBot::start(Protocol::Mit, None, game, words);
        let Ok(Ok(mut bot)) = timeout(startup_time.unwrap_or(Duration::MAX), starting).await else { break };
        match timeout(REPLY_TIME, make_trial(&mut bot, trial)).await {
            Ok(Some(Finding::Twist(twist))) => return ExitCode::from(exit_code_of(twist)),
            Ok(Some(Finding::Plain)) | Err(_) => break,
            Ok(None) => {}
        }
    }
    ExitCode::SUCCESS
}

/// Returns nothing if the bot crashes, as one of another year may.
async fn make_trial(bot: &mut LegacyBot, trial: &Trial) -> Option<Finding> {
    for (index, packet) in trial.packets.into_iter().enumerate() {
        match trial.judge(index, &bot.ask(packet).await.ok()?) {
            Verdict::Found(finding) => return Some(finding),
            Verdict::NextPacket => {}
            Verdict::NextTrial => break,
        }
    }
    None
}

/// Returns the code with which a probe reports a twist, which is the last two digits of its year.
pub(crate) fn exit_code_of(twist: Twist) -> u8 {
    (twist.year() % 100) as u8
}

/// Returns the longest that a probe takes, for a bot that has this time for each start.
pub(crate) fn longest_probe(startup_time: Duration) -> Duration {
    (startup_time + REPLY_TIME).saturating_mul(TRIALS.len() as u32)
}
