//! Calls Slurm's commands for the jobs of one plan. The jobs are found by their names, so no list of them is kept that
//! could fall out of date.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, bail, ensure};
use felt_arena_runner::sandbox::real_path;
use felt_arena_text::{InputError, printable, printable_path, quoted, ranges};
use itertools::Itertools;
use sha2::{Digest, Sha256};

const SLURM_LOG: &str = "slurm.log";
/// A job does not leave these states by itself.
const FINAL_STATES: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];
/// With any of these options of `sbatch`, the jobs or their logs would not be found again.
const RESERVED_OPTIONS: [&str; 16] = [
    "-a",
    "--array",
    "-J",
    "--job-name",
    "-o",
    "--output",
    "-e",
    "--error",
    "-D",
    "--chdir",
    "-M",
    "--clusters",
    "-W",
    "--wait",
    "--wrap",
    "--test-only",
];

/// These do what `--clusters` does.
const CLUSTER_VARIABLES: [&str; 2] = ["SBATCH_CLUSTERS", "SLURM_CLUSTERS"];

/// A `Slurm` submits, lists and cancels the jobs of one plan.
pub struct Slurm {
    plan_dir: PathBuf,
    /// The start of the name of each of the plan's jobs.
    name_prefix: String,
    /// The user's options for `sbatch`.
    options: Vec<String>,
    /// The limit on how many of an array's tasks run at once, such as "%4". It is empty if there is none.
    throttle: String,
}

/// A `SlurmJob` is a job, or a task of an array, that is waiting or running.
pub struct SlurmJob {
    /// The id of the job, or of the task's array.
    pub id: String,
    /// The shard that the task plays. The merge has none.
    pub shard: Option<u32>,
    pub is_waiting: bool,
    /// Why it waits, in Slurm's words, such as `Resources` or `JobHeldAdmin`.
    pub reason: String,
}

impl Slurm {
    /// Checks that Slurm is installed, and that the user's `options` for `sbatch` can be passed on.
    pub fn new(plan_dir: &Path, mut options: Vec<String>) -> anyhow::Result<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        if !env::split_paths(&path).any(|dir| dir.join("sbatch").is_file()) {
            let remedy =
                "run this on a login node of a Slurm cluster, or see `arena plan` for other batch systems";
            bail!(InputError(format!("--slurm: there is no `sbatch` on the path; {remedy}")));
        }
        let throttle = options.extract_if(.., |option| option.starts_with("--array=%")).last();
        let throttle = throttle.map(|option| option["--array=".len()..].to_owned()).unwrap_or_default();
        let is_reserved = |option: &&String| {
            let name = if option.starts_with("--") { option.split('=').next() } else { option.get(..2) };
            // Slurm takes the start of a long option for the whole, as in `--cluster`.
            let is_start_of =
                |reserved: &&str| name.is_some_and(|name| name != "--" && reserved.starts_with(name));
            RESERVED_OPTIONS.iter().any(is_start_of)
        };
        if let Some(option) = options.iter().find(is_reserved).map(|option| quoted(option)) {
            let remedy = "leave it out (`--array=%4` plays four shards at once)";
            bail!(InputError(format!("--slurm: with {option}, arena could not follow its jobs; {remedy}")));
        }
        if let Some(variable) = CLUSTER_VARIABLES.into_iter().find(|name| env::var_os(name).is_some()) {
            let remedy = "unset it, and run this on a login node of that cluster";
            bail!(InputError(format!(
                "--slurm: with {variable} set, arena could not follow its jobs; {remedy}"
            )));
        }
        let plan_dir = real_path(plan_dir);
        let hash = Sha256::digest(plan_dir.as_os_str().as_encoded_bytes());
        Ok(Self { plan_dir, name_prefix: format!("arena-{}-", hex::encode(&hash[..5])), options, throttle })
    }

    /// Returns the plan's jobs that have not ended.
    pub fn jobs(&self) -> anyhow::Result<Vec<SlurmJob>> {
        let mut squeue = Command::new("squeue");
        // These variables are filters, which would hide jobs from us.
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
            squeue.env_remove(name);
        }
        squeue.args(["--noheader", "--all", "--array", "--states=all", "--format=%F %K %T %j %r"]);
        let listed = output_of(squeue.arg(format!("--user={}", rustix::process::getuid().as_raw())))?;
        let read_job = |line: &str| {
            let mut words = line.split_whitespace();
            let (id, index, state, name) = words.next_tuple()?;
            let reason = words.join(" ");
            let shard = match name.strip_prefix(&self.name_prefix)? {
                "merge" => None,
                offset => Some(offset.parse::<u32>().ok()?.checked_add(index.parse().ok()?)?),
            };
            let is_waiting = state == "PENDING";
            (!FINAL_STATES.contains(&state)).then(|| SlurmJob {
                id: id.to_owned(),
                shard,
                is_waiting,
                reason,
            })
        };
        Ok(listed.lines().filter_map(read_job).collect())
    }

    /// Submits these of the plan's `count` shards, and returns the ids of their arrays. `command` plays a shard once
    /// `--shard` is added to it.
    pub fn submit_shards(&self, shards: &[u32], count: u32, command: &[&str]) -> anyhow::Result<Vec<String>> {
        // Slurm counts the job's cores even where it does not confine the job to them.
        let has_jobs = command.iter().any(|word| word.split('=').next() == Some("--jobs"));
        let jobs = if has_jobs { "" } else { " --jobs \"${SLURM_CPUS_ON_NODE:-1}\"" };
        let command = format!("{} --shard \"$shard/{count}\"{jobs}", shell_words::join(command));
        let preamble = "shard=$(($1 + SLURM_ARRAY_TASK_ID))\nexec >>\"shard-$shard.log\" 2>&1";
        let script = self.write_script("shard.sh", preamble, &command)?;
        // Slurm limits an array's highest index as well as its length, so each array counts from an offset.
        let size = max_array_size()?;
        let offset_of = |shard: &u32| (shard - 1) / size * size;
        let submit_array = |shards: &[u32]| {
            let offset = offset_of(&shards[0]);
            let indexes = ranges(&shards.iter().map(|shard| shard - offset).collect_vec());
            self.submit(&offset.to_string(), Some(format!("--array={indexes}{}", self.throttle)), &script)
        };
        shards.chunk_by(|one, next| offset_of(one) == offset_of(next)).map(submit_array).collect()
    }

    /// Submits the merge, and returns its id. It starts once these arrays have ended, well or not, and then says what
    /// is missing. If it waited for success, a shard that failed once would leave it in the queue for ever.
    pub fn submit_merge(&self, arrays: &[String], command: &[String]) -> anyhow::Result<String> {
        let dependency = (!arrays.is_empty()).then(|| format!("--dependency=afterany:{}", arrays.join(":")));
        let script = self.write_script("merge.sh", "exec >merge.log 2>&1", &shell_words::join(command))?;
        self.submit("merge", dependency, &script)
    }

    pub fn cancel(&self, job: &SlurmJob) -> anyhow::Result<()> {
        output_of(Command::new("scancel").arg(&job.id)).map(drop)
    }

    /// Returns the log of a shard, or with `None` of the merge, and then Slurm's own, which names limits that were met.
    pub fn logs(&self, shard: Option<u32>) -> [PathBuf; 2] {
        let own = shard.map_or("merge.log".to_owned(), |shard| format!("shard-{shard}.log"));
        [self.plan_dir.join(own), self.plan_dir.join(SLURM_LOG)]
    }

    /// Writes a batch script, which runs `preamble` in the plan's folder and then `command` in the current one. With
    /// `exec`, Slurm's signals reach arena, and arena's exit code is the job's.
    fn write_script(&self, name: &str, preamble: &str, command: &str) -> anyhow::Result<PathBuf> {
        let here = env::current_dir()?;
        let here = here.to_str().context("this folder's name is not UTF-8; work in another")?;
        let script =
            format!("#!/bin/sh\n{preamble}\ncd {} || exit\nexec {command}\n", shell_words::quote(here));
        let path = self.plan_dir.join(name);
        fs::write(&path, script).with_context(|| format!("cannot write {}", printable_path(&path)))?;
        Ok(path)
    }

    /// Submits a script, and returns the job's id. `suffix` ends the job's name, and is the script's argument.
    fn submit(&self, suffix: &str, option: Option<String>, script: &Path) -> anyhow::Result<String> {
        // The log's path is a pattern, in which a backslash cannot be written.
        let log = self.plan_dir.join(SLURM_LOG).to_string_lossy().replace('%', "%%");
        let log = if log.contains('\\') { "/dev/null" } else { &log };
        let mut sbatch = Command::new("sbatch");
        sbatch.current_dir(&self.plan_dir).env_remove("SBATCH_ARRAY_INX").env_remove("SBATCH_WAIT");
        // Of two options Slurm takes the later, so the user's take the place of the first two.
        sbatch.args(["--requeue", "--open-mode=append"]).args(&self.options).arg("--parsable").args(option);
        sbatch.args([format!("--job-name={}{suffix}", self.name_prefix), format!("--output={log}")]);
        let answer = output_of(sbatch.arg(script).arg(suffix))?;
        // A site's own messages may come before the id, and the cluster's name after it.
        let id = answer.lines().last().and_then(|line| line.trim().split(';').next());
        let id = id.filter(|id| id.parse::<u64>().is_ok()).map(str::to_owned);
        id.with_context(|| format!("`sbatch` printed {} in place of a job id", quoted(&answer)))
    }
}

/// Returns the most tasks that an array can have, if its indexes count from 1.
fn max_array_size() -> anyhow::Result<u32> {
    let config = output_of(Command::new("scontrol").args(["show", "config"]))?.replace(['=', ','], " ");
    let value = |key: &str| {
        config.split_whitespace().skip_while(|word| !word.eq_ignore_ascii_case(key)).nth(1)?.parse().ok()
    };
    let highest_index = value("MaxArraySize").unwrap_or(1001_u32).saturating_sub(1);
    let size = highest_index.min(value("max_array_tasks").unwrap_or(u32::MAX));
    ensure!(
        size > 0,
        "this Slurm allows no job arrays; see `arena plan` for how to submit shards one by one"
    );
    Ok(size)
}

/// Runs one of Slurm's commands, and returns its standard output.
fn output_of(command: &mut Command) -> anyhow::Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output =
        command.stdin(Stdio::null()).output().with_context(|| format!("Slurm's `{name}` cannot be run"))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr).lines().map(printable).join("\n  ");
        bail!("`{name}` failed ({}):\n  {message}", output.status);
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
