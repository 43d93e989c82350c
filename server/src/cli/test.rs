use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::bail;
use felt_arena_referee::{plan::Plan, settings::BotSettings};
use felt_arena_reports::{Conditions, Provenance, Report, json, sequential};
use felt_arena_runner::run::{RunSetup, play_test};
use felt_arena_scoring::{Scores, SequentialTest, Verdict};
use felt_arena_text::{InputError, quoted};

use super::{
    closed_pipe::ignore_closed_pipe,
    command_line,
    flags::{Options, Table},
    foreground::Foreground,
};
use crate::settings_file::BotKeys;

const MAX_POOL: usize = 50;

/// Play until it is clear whether a new bot is better than an old one. Exits with 0 only if it is
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena test 'python3 new.py' 'python3 old.py'\n  \
    arena test ./new ./old --against builtin:tight --against builtin:loose --margin 10")]
pub struct Args {
    /// The bot to test: a name in arena.yaml, a command in quotes, or builtin:NAME
    new: String,
    /// The bot to beat, given in the same way
    old: String,
    /// Compare the two by how they do against this bot, on the same deals. Repeat it for a pool
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,
    /// The two are equal once they are known to be within this many bb/100 of each other
    #[arg(long, value_name = "RATE", default_value = "5", value_parser = margin, allow_negative_numbers = true)]
    margin: f64,
    /// Give up, undecided, after this many hands in all
    #[arg(long, value_name = "N", default_value = "1,000,000", allow_negative_numbers = true)]
    max_hands: Option<String>,
    #[command(flatten)]
    table: Table,
    #[command(flatten)]
    options: Options,
}

fn margin(text: &str) -> Result<f64, &'static str> {
    let margin = text.trim().parse().ok().filter(|margin: &f64| margin.is_finite() && *margin >= 0.0);
    margin.ok_or("give a rate of 0 or more, such as 2.5")
}

impl Args {
    fn setup(&self) -> anyhow::Result<RunSetup> {
        if self.against.len() > MAX_POOL {
            bail!(InputError(format!("--against: a pool has at most {MAX_POOL} bots; give fewer")));
        }
        let new = BotKeys::from_argument("NEW", &self.new).named("new");
        let old = BotKeys::from_argument("OLD", &self.old).named("old");
        let pool = self.against.iter().map(|bot| BotKeys::from_argument("--against", bot));
        let mut input = self.table.input("arena test", 2, [new, old].into_iter().chain(pool))?;
        self.options.apply_to(&mut input);
        input.keys.play.hands.set_from_flag("--max-hands", &self.max_hands);
        let setup = input.resolve()?;
        if setup.settings.bots.iter().any(BotSettings::is_remote) {
            let cause = "it starts its bots many times, so none can be remote";
            bail!(InputError(format!("arena test: {cause}; give a command")));
        }
        if let Some(bot) = setup.settings.bots.iter().find(|bot| bot.persistent) {
            let name = quoted(bot.origin.as_ref().map_or(&bot.name, |origin| &origin.name));
            let cause = format!(
                "it plays every deal twice, and {name} is persistent, so it would remember the cards"
            );
            bail!(InputError(format!("arena test: {cause}; compare the bots in a ladder with `opponents`")));
        }
        Ok(setup)
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let setup = args.setup()?;
    let mut foreground = Foreground::new(&setup, args.options.jobs)?;
    let invocation = args.options.begin(setup)?;
    let settings = &invocation.setup.settings;
    tracing::info!("Testing. The seed's hash is {}", settings.seed_hash());
    invocation.setup.log_warnings();

    let mut test = SequentialTest::new(settings, args.margin);
    let play = |plan: &Plan, after_play| foreground.play_stage(&invocation, plan, after_play);
    let run = play_test(&invocation, &mut test, play, |stage| {
        tracing::info!("{}", sequential::stage_line(stage, &settings.game))
    })?;

    // The test has its own rates, and the digest, faults and forfeits need no luck correction.
    let scores = Scores::uncorrected(&run)?;
    let program = command_line::program();
    let rerun = command_line::again_with(&settings.seed);
    let provenance = &Provenance::read(&run, invocation.whole_matches())?;
    let conditions = &Conditions::read(&run)?;
    let report =
        Report { run: &run, scores: &scores, program: &program, rerun: &rerun, provenance, conditions };
    let text = if args.options.json {
        json::pretty(&json::TestJson::new(&report, &test))?
    } else {
        sequential::summary(&report, &test)
    };
    ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?;
    Ok(if test.verdict() == Verdict::Better { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
