use std::{
    io::{self, Write},
    process::ExitCode,
};

use super::{
    invocation,
    play::{Options, Table},
    sitting::Sitting,
};
use crate::{
    config::{Command, Node, Settings},
    input::WrongInput,
    plan::{Plan, pairings},
    reports::{Report, trial},
    scoring::{Scores, Trial, Verdict},
};

/// No test between bots of any sense can end much sooner.
const FIRST_DEALS: u64 = 250;
const MAX_POOL: usize = 50;

/// Play until it is clear whether a new bot is better than an old one. Exits with 0 only if it is
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena test 'python3 new.py' 'python3 old.py'\n  \
    arena test ./new ./old --against builtin:tight --against builtin:loose --margin 10")]
pub struct Args {
    /// A command in quotes, or builtin:NAME
    new: String,
    /// The same, for the bot to beat
    old: String,
    /// Compare the two by how they do against this bot, on the same deals. Repeat it for a pool
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,
    /// The two are equal once they are known to be within this many bb/100 of each other
    #[arg(long, value_name = "RATE", default_value = "5", value_parser = margin, allow_negative_numbers = true)]
    margin: f64,
    /// Give up, undecided, after this many hands in all
    #[arg(long, value_name = "N", default_value = "1,000,000", allow_negative_numbers = true)]
    max_hands: String,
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
    fn settings(&self) -> anyhow::Result<Settings> {
        if self.against.len() > MAX_POOL {
            return Err(
                WrongInput(format!("--against: a pool has at most {MAX_POOL} bots; give fewer")).into()
            );
        }
        let pool = self.against.iter().map(|bot| ("--against".to_owned(), None, bot));
        let bots = [("NEW".to_owned(), Some("new"), &self.new), ("OLD".to_owned(), Some("old"), &self.old)];
        let mut root = self.table.root("arena test", bots.into_iter().chain(pool))?;
        self.options.apply_to(&mut root);
        root.set("hands", Node::text("--max-hands", &self.max_hands));
        let settings =
            Settings::read(&root, &std::env::current_dir()?, Some(&Node::text("arena test", "2")))?;
        if settings.bots.iter().any(|bot| bot.run == Command::Remote) {
            return Err(WrongInput(
                "arena test: it starts its bots many times, so none can be remote; give a command".to_owned(),
            )
            .into());
        }
        Ok(settings)
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut settings = args.settings()?;
    let mut sitting = Sitting::new(&settings, args.options.jobs)?;
    let (folder, mut earlier) = args.options.prepare(&mut settings)?;
    let (stored, logs) = match &earlier {
        Some(run) => (run.earlier()?, folder.logs(run.sitting + 1)),
        None => (Vec::new(), folder.logs(1)),
    };
    let _ = writeln!(io::stderr(), "Testing. The seed's hash is {}", settings.seed_hash());

    let pairings = pairings(settings.bots.len());
    let most_deals = (settings.hands / (2 * pairings.len() as u64)).max(1);
    let (mut trial, mut plan) = (Trial::new(&settings, args.margin), Plan::default());
    let (mut dealt, mut wanted) = (0, FIRST_DEALS.min(most_deals));
    let mut run = loop {
        plan.add_stage(&pairings, wanted - dealt);
        plan.find_stage_in(&stored).map_err(|cause| folder.refuse(cause))?;
        // A stage that is stored is judged again, and leads to the same next one.
        let run = match earlier.take() {
            Some(run) if stored.len() > plan.matches.len() => run,
            _ => sitting.play(&settings, &plan, &folder, &logs)?,
        };
        let look = trial.judge(&run, &plan.matches[plan.matches.len() - pairings.len()..])?;
        let _ = writeln!(io::stderr(), "{}", trial::look_line(&look, &settings.game));
        match trial.next_growth().filter(|_| wanted < most_deals) {
            Some(times) => {
                (dealt, wanted) = (wanted, ((wanted as f64 * times).ceil() as u64).min(most_deals));
                earlier = Some(run).filter(|_| stored.len() > plan.matches.len());
            }
            None if stored.len() > plan.matches.len() => {
                return Err(folder.refuse(Plan::OTHER_STAGES).into());
            }
            None => break run,
        }
    };

    // The rates are the trial's. The digest, faults and forfeits need no second correction.
    let corrects = std::mem::replace(&mut run.settings.luck_correction, false);
    let scores = Scores::of(&run)?;
    run.settings.luck_correction = corrects;
    let (program, rerun) = (invocation::program(), invocation::again_with(&settings.seed));
    let report = Report { run: &run, scores: &scores, program: &program, rerun: &rerun };
    let text = if args.options.json {
        format!("{:#}\n", trial::json(&report, &trial))
    } else {
        trial::summary(&report, &trial)
    };
    // Whether anyone reads on, the exit code is the verdict.
    let _ = io::stdout().write_all(text.as_bytes());
    Ok(if trial.verdict() == Verdict::Better { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
