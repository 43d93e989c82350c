//! Has Slurm play a run. It submits what is neither played nor queued, watches the jobs, and explains a failure.

use std::path::{Path, PathBuf};
use std::{collections::HashSet, env, fs, time::Duration};

use anyhow::{Context, anyhow, bail};
use felt_arena_referee::{plan::hands_in, settings::Settings};
use felt_arena_runner::run::RunSetup;
use felt_arena_store::RunReader;
use felt_arena_store::layout::{holds_a_run, holds_shards};
use felt_arena_text::{grouped, printable, printable_path, ranges};
use itertools::{Itertools, chain};

use super::files::{lock, path_error};
use super::manifest::{ShardManifest, ShardState, read_progress};
use super::slurm::{Slurm, SlurmJob};
use super::{WorkSplit, make_or_follow_plan, shard::refuse_changed_bots, spec::ShardSpec};

/// Slurm's manual asks programs to call `squeue` sparingly, so the pauses between calls grow to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// This many calls of `squeue` may fail in a row, since a controller may be busy or restarting.
const MAX_FAILED_POLLS: u32 = 10;

/// A `SlurmRun` is a run whose shards and merge are jobs of Slurm.
pub struct SlurmRun {
    /// The folder of the merged run.
    pub out: PathBuf,
    /// The folder of the plan, the shards and the jobs' logs.
    pub plan_dir: PathBuf,
    slurm: Slurm,
    spec: ShardSpec,
    /// The number of hands that each shard is to play.
    planned_hands: Vec<u64>,
}

impl SlurmRun {
    /// Makes the run's plan, or follows the one that is in its folder.
    pub fn plan(
        setup: &mut RunSetup,
        out: Option<PathBuf>,
        wanted_shards: Option<u32>,
        sbatch_options: Vec<String>,
    ) -> anyhow::Result<Self> {
        let split = WorkSplit::new(setup)?;
        let out = out.unwrap_or_else(|| default_folder(setup));
        let plan_dir = out.join("shards");
        let slurm = Slurm::new(&plan_dir, sbatch_options)?;
        if holds_a_run(&out) && !holds_shards(&plan_dir) {
            bail!(path_error(
                &out,
                "it holds a run, which cannot grow on a cluster; give another with --out"
            ));
        }
        let spec = make_or_follow_plan(setup, &split, wanted_shards, &plan_dir)?;
        if let Ok(merged) = RunReader::open(&out) {
            refuse_changed_bots(setup, &merged)?;
        }
        let planned_hands = split.legs_by_shard(spec.shards).iter().map(hands_in).collect();
        Ok(Self { out, plan_dir, slurm, spec, planned_hands })
    }

    pub fn is_merged(&self) -> bool {
        // The store is opened, since a merge that begins leaves an empty one for a moment.
        RunReader::open(&self.out).is_ok()
    }

    fn shard_dir(&self, shard: u32) -> PathBuf {
        self.plan_dir.join(shard.to_string())
    }

    /// Submits the shards that are neither complete nor queued, and the merge. With `run_arguments`, the program would
    /// play the whole run on one machine.
    pub fn submit(&self, run_arguments: &[String]) -> anyhow::Result<()> {
        // Two of these commands at once would both find the same shards missing.
        let _lock = lock(&self.plan_dir, ".submit.lock");
        // The queue is read first, since a shard that has left it by then has written all that it will.
        let (merges, tasks): (Vec<_>, Vec<_>) =
            self.slurm.jobs()?.into_iter().partition(|job| job.shard.is_none());
        let missing = self.missing_shards(&tasks)?;
        if missing.is_empty() && (!merges.is_empty() || self.is_merged()) {
            return Ok(());
        }

        let arena = path_as_text(&env::current_exe()?)?;
        let plan_dir = path_as_text(&std::path::absolute(&self.plan_dir)?)?;
        let mut arrays = tasks.into_iter().map(|job| job.id).unique().collect_vec();
        if !missing.is_empty() {
            // A merge that is queued already would not wait for the new shards.
            merges.iter().try_for_each(|merge| self.slurm.cancel(merge))?;
            let command = chain!([&arena], run_arguments).map(String::as_str).chain(["--plan", &plan_dir]);
            let count = self.spec.shards;
            let ids = self.slurm.submit_shards(&missing, count, &command.collect_vec())?;
            tracing::info!("Submitted shards {} of {count} as job {}.", ranges(&missing), ids.join(", "));
            arrays.extend(ids);
        }
        let command = [arena, "merge".to_owned(), plan_dir, format!("--out={}", path_as_text(&self.out)?)];
        let id = self.slurm.submit_merge(&arrays, &command)?;
        tracing::info!("Submitted the merge as job {id}.");
        Ok(())
    }

    /// Returns the shards that are not complete, and that none of these jobs plays.
    fn missing_shards(&self, jobs: &[SlurmJob]) -> anyhow::Result<Vec<u32>> {
        let queued: HashSet<u32> = jobs.iter().filter_map(|job| job.shard).collect();
        let mut missing = Vec::new();
        for shard in (1..=self.spec.shards).filter(|shard| !queued.contains(shard)) {
            let dir = self.shard_dir(shard);
            let manifest =
                ShardManifest::read(&dir).filter(|found| found.shard == shard && found.spec == self.spec);
            match manifest.map(|manifest| manifest.state(&dir)) {
                Some(ShardState::Complete) => {}
                Some(ShardState::Damaged) | None if holds_a_run(&dir) => {
                    let cause = format!("shard {shard} is damaged, or belongs to another plan");
                    bail!(path_error(&dir, format!("{cause}; delete it, and run this again")));
                }
                _ => missing.push(shard),
            }
        }
        Ok(missing)
    }

    /// Polls the jobs until the run is merged, and gives `show` a line of progress each time. An error tells the user
    /// how to go on, for which `rerun` is the command.
    pub async fn watch(
        &self,
        rerun: &str,
        interruption: impl Future<Output = anyhow::Error>,
        mut show: impl FnMut(String),
    ) -> anyhow::Result<()> {
        let mut interruption = std::pin::pin!(interruption);
        let mut jobs = Vec::new();
        let mut unfinished = (1..=self.spec.shards).collect_vec();
        let mut failed_polls = 0;
        let mut pause = Duration::from_millis(500);
        let reason = loop {
            failed_polls = match self.slurm.jobs().map(|current| jobs = current) {
                Ok(()) => 0,
                Err(error) if failed_polls == MAX_FAILED_POLLS => break error,
                Err(_) => failed_polls + 1,
            };
            if self.is_merged() {
                return Ok(());
            }
            let checksum = |shard| ShardManifest::read(&self.shard_dir(shard))?.checksum;
            unfinished.retain(|&shard| checksum(shard).is_none());
            if jobs.is_empty() && failed_polls == 0 {
                bail!("{}To submit what is missing:\n  {rerun}", self.describe_failure(&unfinished));
            }
            show(self.describe_progress(&jobs, &unfinished));
            tokio::select! {
                reason = &mut interruption => break reason,
                () = tokio::time::sleep(pause) => pause = pause.mul_f64(1.1).min(LONGEST_PAUSE),
            }
        };
        // The merge is named first, or it would start once the shards are cancelled.
        let ids = jobs.iter().sorted_by_key(|job| job.shard).map(|job| &job.id).unique().join(" ");
        let cancel = if ids.is_empty() { ids } else { format!("\nTo cancel them:\n  scancel {ids}") };
        Err(anyhow!("{reason:#}\nThe jobs go on. To watch them again:\n  {rerun}{cancel}"))
    }

    /// Returns how many shards are in each state, and how many hands are played. `unfinished` is in order.
    fn describe_progress(&self, jobs: &[SlurmJob], unfinished: &[u32]) -> String {
        let is_unfinished = |shard: u32| unfinished.binary_search(&shard).is_ok();
        let queued = jobs.iter().filter(|job| job.shard.is_some_and(is_unfinished)).collect_vec();
        let waiting = queued.iter().filter(|job| job.is_waiting).count();
        let running = queued.len() - waiting;
        let count = self.planned_hands.len();
        let complete = count - unfinished.len();
        let mut text = format!("{complete} of {count} shards complete, {running} running, {waiting} waiting");
        let reasons = queued.iter().filter(|job| job.is_waiting && job.reason != "None");
        let reasons = reasons.map(|job| printable(&job.reason)).sorted().dedup().join(", ");
        if !reasons.is_empty() {
            text += &format!(" ({reasons})");
        }
        if unfinished.len() > queued.len() {
            text += &format!(", {} stopped", unfinished.len() - queued.len());
        }
        let hands_left = |&shard: &u32| {
            self.planned_hands[shard as usize - 1].saturating_sub(read_progress(&self.shard_dir(shard)))
        };
        let planned: u64 = self.planned_hands.iter().sum();
        let played = planned - unfinished.iter().map(hands_left).sum::<u64>();
        // The length of a tournament is not known.
        if planned == 0 { text } else { format!("{text}; {} of {} hands", grouped(played), grouped(planned)) }
    }

    /// Says what did not finish, with the ends of its logs, once all the jobs have ended and left no run.
    fn describe_failure(&self, unfinished: &[u32]) -> String {
        let tail = |log: &PathBuf| {
            let lines =
                String::from_utf8_lossy(&fs::read(log).ok()?).lines().tail(8).map(printable).join("\n  | ");
            (!lines.is_empty()).then(|| format!("{} ends:\n  | {lines}\n", printable_path(log)))
        };
        let tails: String = self.slurm.logs(unfinished.first().copied()).iter().filter_map(tail).collect();
        match unfinished {
            [] => format!("the merge did not finish\n{tails}"),
            [shard] => format!("shard {shard} did not finish\n{tails}"),
            shards => format!("shards {} did not finish\n{tails}", ranges(shards)),
        }
    }
}

/// Returns a folder that is named after the settings, so that the same command comes to the same folder.
fn default_folder(RunSetup { settings, seed_is_drawn, .. }: &RunSetup) -> PathBuf {
    let seed = if *seed_is_drawn { String::new() } else { settings.seed.clone() };
    ShardSpec::new(&Settings { seed, ..settings.clone() }, 1).default_folder("slurm")
}

fn path_as_text(path: &Path) -> anyhow::Result<String> {
    let text = path.to_str().with_context(|| format!("{} is not UTF-8; rename it", printable_path(path)))?;
    Ok(text.to_owned())
}
