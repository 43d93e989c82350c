//! Checks a bot that is launched, or that connects, as it would for a match.

use felt_arena_proto::v1::Hello;
use felt_arena_referee::{
    play::{Referee, Session, TurnIds},
    record::ProcessExit,
    settings::{GameSettings, Settings},
};
use felt_arena_runner::{grpc::Link, launcher::Launcher, run::RunSetup};
use futures_util::future::LocalBoxFuture;
use tokio::runtime::Runtime;

use super::{CheckedBot, Finding, check};

/// Checks the first bot of a setup, as [`check`] does. If `interruption` resolves, the check ends with its error.
pub fn check_over_grpc(
    runtime: &Runtime,
    setup: &RunSetup,
    hands: usize,
    interruption: LocalBoxFuture<'static, anyhow::Error>,
    report: impl FnMut(&'static str, Finding),
) -> anyhow::Result<()> {
    let launcher = runtime.block_on(Launcher::open(1))?;
    let mut bot =
        BotOnAStream { waiter: Waiter { runtime, interruption }, launcher: &launcher, setup, link: None };
    let outcome = check(&mut bot, &setup.settings, hands, report);
    drop(bot);
    runtime.block_on(launcher.close());
    outcome
}

/// The first bot of a setup, reached over gRPC.
struct BotOnAStream<'a> {
    waiter: Waiter<'a>,
    launcher: &'a Launcher,
    setup: &'a RunSetup,
    link: Option<Link>,
}

/// Waits for async work, unless an interruption comes first.
struct Waiter<'a> {
    runtime: &'a Runtime,
    interruption: LocalBoxFuture<'static, anyhow::Error>,
}

impl Waiter<'_> {
    fn wait<T>(&mut self, work: impl Future<Output = T>) -> anyhow::Result<T> {
        self.runtime.block_on(async {
            tokio::select! {
                done = work => Ok(done),
                reason = &mut self.interruption => Err(reason),
            }
        })
    }
}

impl CheckedBot for BotOnAStream<'_> {
    fn connect(&mut self, game: &GameSettings) -> anyhow::Result<Hello> {
        let bot = &self.setup.settings.bots[0];
        let link = match self.link.take() {
            Some(link) => link,
            None => {
                let env = self.setup.launch.env(bot);
                self.waiter.wait(self.launcher.connect(bot, env, game, Settings::MAX_TABLES, None))??
            }
        };
        Ok(self.link.insert(link).hello().clone())
    }

    fn take_seat(&mut self, referee: &mut Referee) {
        self.link.as_mut().expect("the bot is connected").take_seat(referee, 0);
    }

    fn exchange(&mut self, session: &mut Session) -> anyhow::Result<()> {
        self.waiter.wait(self.link.as_mut().expect("the bot is connected").exchange(session))
    }

    fn leave(&mut self, turn_ids: TurnIds, has_forfeited: bool) -> anyhow::Result<Option<ProcessExit>> {
        let mut link = self.link.take().expect("the bot is connected");
        // Whoever starts a remote bot by hand should have to do so only once.
        if self.setup.settings.bots[0].is_remote() && !has_forfeited {
            link.turn_ids = turn_ids;
            self.link = Some(link);
            return Ok(None);
        }
        self.waiter.wait(link.close())
    }
}
