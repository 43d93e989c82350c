//! The steps that one hand-in goes through, from its snapshot to its verdict.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{bail, ensure};
use felt_arena_referee::{
    record::{HandSource, ProcessExit},
    settings::{BotCommand, BotSettings, Network, SandboxSettings, Settings},
};
use felt_arena_runner::{
    launcher::{Env, Launcher, UnreadyBots, run_build},
    run::RunSetup,
    scheduler::HostedExtent,
};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, printable, shell_line};
use itertools::Itertools;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;

use super::{
    reviewers::{ReviewTerms, Reviewers},
    side_runs::{REFERENCE_BOT, open_run, unrated_match},
};
use crate::{
    check::{Finding, Verdict, check_over_grpc},
    contest::{Contest, HandIn, Packages, Recipe, Refusal, ReviewStep, Snapshot, TaskState, duration_text},
    limits::STEP_TIME,
};

/// The hands for each case of the check. A bot that takes all its time must still get through within a step's time.
const CHECK_HANDS: usize = 3;
/// The trial has at most this many hands, at so many tables, and deals no more after this long.
const TRIAL_HANDS: u64 = 200;
const TRIAL_TABLES: u32 = 4;
const TRIAL_TIME: Duration = Duration::from_secs(10);
/// The log of a step that failed through no fault of the bot's. The cause may name the host's files, so it is left out.
const HOST_FAILURE: &str =
    "The host could not run this step, and its log says why. Hand in again, or tell the host.";

/// A `Review` is one hand-in, with the steps that it has been through.
pub(super) struct Review<'a> {
    reviewers: &'a Reviewers,
    contest: &'a Contest,
    terms: ReviewTerms,
    hand_in: HandIn,
    steps: Vec<ReviewStep>,
}

/// A step returns its log with what it has made. A [`Refusal`] is the log of a step that the bot has failed.
type StepResult<T> = anyhow::Result<(String, T)>;

impl<'a> Review<'a> {
    pub fn new(reviewers: &'a Reviewers, hand_in: HandIn) -> Self {
        let terms = reviewers.terms.lock().clone();
        Self { reviewers, contest: &reviewers.contest, terms, hand_in, steps: Vec::new() }
    }

    /// Takes the hand-in through all the steps, and records its verdict.
    pub fn run(mut self) -> anyhow::Result<()> {
        let is_accepted = self.all_steps().is_some();
        self.hand_in.state = if is_accepted { TaskState::Succeeded } else { TaskState::Failed };
        self.contest.save_hand_in(&self.hand_in, &self.steps)?;
        let HandIn { number, team, .. } = &self.hand_in;
        tracing::info!(number, team, "a hand-in is {}", if is_accepted { "accepted" } else { "refused" });
        Ok(())
    }

    /// Builds a hand-in that was accepted before. Its verdict and its steps stay as they are.
    pub fn rebuild(mut self) {
        if self.build_once().is_none() {
            let log = self.steps.pop().map(|step| step.log).unwrap_or_default();
            tracing::error!(team = self.hand_in.team, "an accepted hand-in could not be built again: {log}");
        }
    }

    fn all_steps(&mut self) -> Option<()> {
        let recipe = self.build_once()?;
        let bot = self.contest.bot_of(&self.hand_in, &recipe, &self.terms.sandbox);
        self.step("check", |review| review.check(&bot))?;
        self.step("play", |review| review.play(&bot))
    }

    /// Runs a step, and shows the team how it goes. Returns `None` if it has failed.
    fn step<T>(&mut self, name: &str, work: impl FnOnce(&Self) -> StepResult<T>) -> Option<T> {
        let step = |state, seconds, log| ReviewStep { name: name.to_owned(), state, seconds, log };
        if self.hand_in.state == TaskState::Running {
            let mut steps = self.steps.clone();
            steps.push(step(TaskState::Running, 0.0, String::new()));
            // If this cannot be saved, saving the verdict will say why.
            let _ = self.contest.save_hand_in(&self.hand_in, &steps);
        }
        let started = Instant::now();
        // A hand-in that never got its verdict would hold up the final.
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| bail!("it panicked"));
        let (log, made) = match outcome.map_err(anyhow::Error::downcast::<Refusal>) {
            Ok((log, made)) => (log, Some(made)),
            Err(Ok(Refusal(log))) => (log, None),
            Err(Err(error)) => {
                tracing::error!(number = self.hand_in.number, "a review has failed: {error:#}");
                (HOST_FAILURE.to_owned(), None)
            }
        };
        // A team has no use for the host's paths.
        let log = log.replace(&*self.contest.build_dir(&self.hand_in.snapshot).to_string_lossy(), ".");
        let log = log.trim_end().lines().map(|line| printable(&line.replace('\t', "    "))).join("\n");
        let state = if made.is_some() { TaskState::Succeeded } else { TaskState::Failed };
        self.steps.push(step(state, started.elapsed().as_secs_f64(), log));
        made
    }

    fn build_once(&mut self) -> Option<Recipe> {
        let Self { reviewers, contest, .. } = *self;
        let hash = self.hand_in.snapshot.clone();
        reviewers.with_folder(&contest.build_dir(&hash), || {
            if let Some(recipe) = contest.recipe_of(&hash) {
                return self
                    .step("build", |_| Ok(("These very files are built already.".to_owned(), recipe)));
            }
            let (recipe, packages) = self.step("unpack", Self::unpack)?;
            if !packages.is_empty() {
                self.step("fetch", |review| {
                    Ok((packages.iter().map(|own| review.fetch(own)).collect::<anyhow::Result<_>>()?, ()))
                })?;
            }
            self.step("build", |review| review.build(recipe))
        })
    }

    fn unpack(&self) -> StepResult<(Recipe, Vec<Packages>)> {
        let dir = self.contest.build_dir(&self.hand_in.snapshot);
        let snapshot = Snapshot::load(&self.contest.dir, &self.hand_in.snapshot)?;
        snapshot.unpack(&dir)?;
        let packages = if self.terms.fetches_dependencies { Packages::of(&snapshot)? } else { Vec::new() };
        let recipe = Recipe::find(&snapshot, &dir, &packages)?;
        let files = counted(snapshot.paths().count() as u64, "file");
        Ok((
            format!("It has {files}, and is run with `{}`.", shell_line(recipe.run.words())),
            (recipe, packages),
        ))
    }

    /// Fetches packages unless the host has them, and returns the log.
    fn fetch(&self, packages: &Packages) -> anyhow::Result<String> {
        let dir = self.contest.dir.join(packages.folder());
        let mark = dir.with_extension("fetched");
        self.reviewers.with_folder(&dir, || {
            if mark.exists() && dir.exists() {
                return Ok("The host has these packages already.\n".to_owned());
            }
            packages.manifests.unpack(&dir)?;
            let sandbox = Some(SandboxSettings { network: Network::Build, ..self.terms.sandbox.clone() });
            let manager =
                BotSettings { dir: dir.clone(), sandbox, ..BotSettings::new("fetch", BotCommand::Remote) };
            // Each bot runs as a user of its own, and some archives hold files that only their owner may read.
            let script = format!("{} && chmod -R a+rX .", packages.fetch_command());
            let ended = run_build(&manager, &Packages::fetch_env(), Recipe::shell(&script))?;
            if !ended.succeeded {
                let _ = fs::remove_dir_all(&dir);
                let remedy = "Check the names and the versions. A Python package must have a wheel.";
                return Err(Refusal(format!(
                    "{}\nThe fetch {}. {remedy}",
                    ended.output.trim_end(),
                    ended.exit
                ))
                .into());
            }
            fs::write(mark, "")?;
            Ok(ended.output)
        })
    }

    fn build(&self, recipe: Recipe) -> StepResult<Recipe> {
        let bot = self.contest.bot_of(&self.hand_in, &recipe, &self.terms.sandbox);
        let ProcessExit { exit, succeeded, output } =
            run_build(&bot, &Env::default(), Recipe::shell(&recipe.script))?;
        let packages = match self.terms.fetches_dependencies {
            true => "Packages come only from requirements.txt, package.json and Cargo.toml.",
            false => {
                "It can use only the packages that the host has installed, since `fetch_dependencies` is off."
            }
        };
        ensure!(
            succeeded,
            Refusal(format!("{}\nThe build {exit}. It has no network. {packages}", output.trim_end()))
        );
        self.contest.mark_built(&self.hand_in.snapshot, &recipe)?;
        Ok((output, recipe))
    }

    fn check(&self, bot: &BotSettings) -> StepResult<()> {
        let mut log = String::new();
        let mut has_failed = false;
        let report = |name: &str, finding: Finding| {
            has_failed |= finding.verdict == Verdict::Fail;
            log += &finding.line(name);
        };
        let too_slow = Box::pin(async {
            tokio::time::sleep(STEP_TIME).await;
            Refusal(format!(
                "The check did not end within {}; make the bot faster.",
                duration_text(STEP_TIME)
            ))
            .into()
        });
        let setup = RunSetup::new(unrated_match(&self.terms.ladder, vec![bot.clone()], TRIAL_HANDS));
        if let Err(error) = check_over_grpc(&runtime()?, &setup, CHECK_HANDS, too_slow, report) {
            // A bot that starts only sometimes ends the check with an error.
            return Err(Refusal(format!("{log}{error:#}")).into());
        }
        ensure!(!has_failed, Refusal(log));
        Ok((log, ()))
    }

    fn play(&self, bot: &BotSettings) -> StepResult<()> {
        let folder = tempfile::tempdir()?;
        let settings = unrated_match(&self.terms.ladder, vec![bot.clone()], TRIAL_HANDS);
        let settings = Settings {
            tables: TRIAL_TABLES,
            duplicate: Some(false),
            strict: false,
            on_crash: Default::default(),
            ..settings
        };
        let stop_dealing = CancellationToken::new();
        let extent = HostedExtent::Match { stop_dealing: stop_dealing.clone() };
        let (writing, play) = open_run(folder.path(), settings, Arc::default(), extent)?;
        let played = runtime()?.block_on(async {
            tokio::spawn(async move {
                tokio::time::sleep(TRIAL_TIME).await;
                stop_dealing.cancel();
            });
            let launcher = Arc::new(Launcher::open(1).await?);
            let (played, _) = play.play(&launcher, Vec::new()).await;
            Arc::into_inner(launcher).expect("play has ended").close().await;
            played
        });
        writing.writer.close()?;
        if let Some(cause) =
            played.as_ref().err().and_then(|error| error.downcast_ref::<UnreadyBots>()?.cause_of(0))
        {
            return Err(Refusal(cause.to_owned()).into());
        }
        played?;
        Ok((describe_trial(&RunReader::open(folder.path())?)?, ()))
    }
}

fn runtime() -> std::io::Result<Runtime> {
    Builder::new_multi_thread().worker_threads(1).enable_all().build()
}

/// Says how the first player did in a trial, or refuses it if it has forfeited.
fn describe_trial(run: &RunReader) -> anyhow::Result<String> {
    let trial = &run.matches[0];
    if let Some(forfeit) = run.forfeits(trial)?.into_iter().find(|forfeit| forfeit.player == 0) {
        let output = forfeit.output.unwrap_or_default();
        return Err(Refusal(format!(
            "{}\nIt forfeited against `{REFERENCE_BOT}`: {}.",
            output.trim_end(),
            forfeit.detail
        ))
        .into());
    }
    let own = run.totals(trial)?[0];
    let mut log = format!(
        "It played {} against `{REFERENCE_BOT}`, for {:+} chips.\n",
        counted(own.hands, "hand"),
        own.chips
    );
    for faults in run.faults(trial)?.iter().filter(|faults| faults.player == 0 && !faults.is_repair()) {
        log += &format!(
            "It had {} of the kind `{}`: {}\n",
            counted(faults.count, "fault"),
            faults.code,
            faults.detail
        );
    }
    Ok(log)
}
