use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_proto::v1::Hello;
use felt_arena_referee::{
    play::{Referee, Session, TurnIds},
    record::ProcessExit,
    settings::GameSettings,
};
use felt_arena_runner::{grpc::Link, launcher::Launcher, run::RunSetup};
use felt_arena_text::counted;
use futures_util::future::LocalBoxFuture;
use tokio::runtime::Runtime;

use super::{entry, runtime};
use crate::check::{CheckedBot, Finding, Verdict, check};

/// Walk a bot through the awkward cases, and say how to mend what fails. Exits with 1 if anything does
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena check mine\n  arena check 'python3 bot.py' --game badugi")]
pub struct Args {
    /// A name in arena.yaml, a command in quotes, builtin:NAME or `remote`
    bot: String,
    /// A game's name, or a map [default: that of arena.yaml for a bot named there, else holdem]
    #[arg(long)]
    game: Option<String>,
    /// The time for one decision [default: that of arena.yaml for a bot named there, else 2s]
    #[arg(long, value_name = "TIME")]
    decision_time: Option<String>,
    /// Hands for each case. Lower it for a slow bot
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u16).range(1..=1000))]
    hands: u16,
}

pub fn run(Args { bot, game, decision_time, hands }: Args) -> anyhow::Result<ExitCode> {
    let setup = entry::first_in_settings("arena check", &bot, &entry::Overrides { game, decision_time })?;

    let mut failed = 0;
    let report = |name: &str, Finding { verdict, text }| {
        failed += u64::from(verdict == Verdict::Fail);
        let mark = match verdict {
            Verdict::Ok => "ok",
            Verdict::Note => "note",
            Verdict::Skip => "skip",
            Verdict::Fail => "FAIL",
        };
        // Whether anyone reads on, the exit code is the verdict.
        let _ = writeln!(io::stdout(), "{mark:<4}  {name:<18}  {}", text.replace('\n', "\n        "));
    };
    let runtime = runtime::start(1, 1, "arena check")?;
    let interruption = Box::pin(runtime.block_on(async { runtime::interruption() })?);
    let launcher = runtime.block_on(Launcher::open(1))?;
    let mut bot = BotOnAStream {
        waiter: Waiter { runtime: &runtime, interruption },
        launcher: &launcher,
        setup: &setup,
        link: None,
    };
    let outcome = check(&mut bot, &setup.settings, hands.into(), report);
    drop(bot);
    runtime.block_on(launcher.close());
    outcome?;
    let verdict = if failed == 0 {
        "Nothing failed".to_owned()
    } else {
        format!("{} failed", counted(failed, "check"))
    };
    let _ = writeln!(io::stdout(), "\n{verdict}.");
    Ok(ExitCode::from(u8::from(failed > 0)))
}

/// The first bot of a setup, reached over gRPC.
struct BotOnAStream<'a> {
    waiter: Waiter<'a>,
    launcher: &'a Launcher,
    setup: &'a RunSetup,
    link: Option<Link>,
}

/// Waits for async work, unless Ctrl-C comes first.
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
                self.waiter.wait(self.launcher.connect(bot, self.setup.launch.env(bot), game, None))??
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
