//! A plan's jobs, as Slurm has them. They are found by their names, so nothing of ours can fall out of date.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, bail, ensure};
use felt_arena_runner::sandbox::real_path;
use felt_arena_text::{InputError, printable, quoted};
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::{ranges, shown};

const LOG: &str = "slurm.log";
/// The states that a job does not leave by itself.
const ENDED: [&str; 9] = [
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
/// With these, the jobs or their logs would not be found again.
const OUR_OPTIONS: [&str; 16] = [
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

pub struct Slurm {
    /// The plan's folder.
    dir: PathBuf,
    /// How the names of its jobs begin.
    name: String,
    options: Vec<String>,
    /// Such as "%4", for that many of an array's tasks at once.
    throttle: String,
}

/// One that is waiting or running.
pub struct Job {
    /// Of a task, that of its array.
    pub id: String,
    /// `None` for the merge.
    pub shard: Option<u32>,
    pub is_waiting: bool,
}

impl Slurm {
    /// `options` are the user's, for `sbatch`.
    pub fn new(dir: &Path, mut options: Vec<String>) -> Result<Self, InputError> {
        let path = env::var_os("PATH").unwrap_or_default();
        if !env::split_paths(&path).any(|dir| dir.join("sbatch").is_file()) {
            return Err(InputError(
                "--slurm: there is no `sbatch` on the path; run this on a login node of a Slurm cluster, or see \
                 `arena plan` for other batch systems"
                    .to_owned(),
            ));
        }
        let throttle = options.extract_if(.., |option| option.starts_with("--array=%")).last();
        let throttle = throttle.map(|option| option["--array=".len()..].to_owned()).unwrap_or_default();
        let is_ours = |option: &&String| {
            let name = if option.starts_with("--") { option.split('=').next() } else { option.get(..2) };
            name.is_some_and(|name| OUR_OPTIONS.contains(&name))
        };
        if let Some(option) = options.iter().find(is_ours) {
            return Err(InputError(format!(
                "--slurm: with {}, arena could not follow its jobs; leave it out (`--array=%4` plays four shards at once)",
                quoted(option)
            )));
        }
        let dir = real_path(dir);
        let name =
            format!("arena-{}-", hex::encode(&Sha256::digest(dir.as_os_str().as_encoded_bytes())[..5]));
        Ok(Self { dir, name, options, throttle })
    }

    pub fn jobs(&self) -> anyhow::Result<Vec<Job>> {
        let mut squeue = Command::new("squeue");
        // These would hide jobs from us.
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
            squeue.env_remove(name);
        }
        squeue.args(["--noheader", "--all", "--array", "--states=all", "--format=%F %K %T %j"]);
        let listed = call(squeue.arg(format!("--user={}", rustix::process::getuid().as_raw())))?;
        let job = |line: &str| {
            let (id, index, state, name) = line.split_whitespace().collect_tuple()?;
            let shard = match name.strip_prefix(&self.name)? {
                "merge" => None,
                offset => Some(offset.parse::<u32>().ok()?.checked_add(index.parse().ok()?)?),
            };
            (!ENDED.contains(&state)).then(|| Job {
                id: id.to_owned(),
                shard,
                is_waiting: state == "PENDING",
            })
        };
        Ok(listed.lines().filter_map(job).collect())
    }

    /// Returns the arrays' ids. `command` is the words that play a shard, but for which one.
    pub fn submit_shards(
        &self,
        shards: &[u32],
        count: u32,
        command: &[String],
    ) -> anyhow::Result<Vec<String>> {
        // Slurm counts the job's cores even where it does not confine the job to them.
        let has_jobs = command.iter().any(|word| word.split('=').next() == Some("--jobs"));
        let jobs = if has_jobs { "" } else { " --jobs \"${SLURM_CPUS_ON_NODE:-1}\"" };
        let start = "shard=$(($1 + SLURM_ARRAY_TASK_ID))\nexec >>\"shard-$shard.log\" 2>&1";
        let script =
            self.script("shard.sh", start, command, &format!(" --shard \"$shard/{count}\"{jobs}"))?;
        // Not only an array's length is limited, but its highest index too.
        let size = array_size()?;
        let arrays = shards.iter().chunk_by(|&shard| (shard - 1) / size * size);
        let submit = |(offset, shards): (u32, Vec<&u32>)| {
            let array = format!(
                "--array={}{}",
                ranges(shards.into_iter().map(|shard| shard - offset)),
                self.throttle
            );
            self.submit(&offset.to_string(), Some(array), &script)
        };
        arrays.into_iter().map(|(offset, shards)| (offset, shards.collect())).map(submit).collect()
    }

    /// The merge starts once these arrays have ended, well or not. If it waited for success, a shard that failed once
    /// would leave it in the queue for ever; this way it says what is missing.
    pub fn submit_merge(&self, arrays: &[String], command: &[String]) -> anyhow::Result<String> {
        let after = (!arrays.is_empty()).then(|| format!("--dependency=afterany:{}", arrays.join(":")));
        self.submit("merge", after, &self.script("merge.sh", "exec >merge.log 2>&1", command, "")?)
    }

    pub fn cancel(&self, job: &Job) -> anyhow::Result<()> {
        call(Command::new("scancel").arg(&job.id)).map(drop)
    }

    /// That of a shard, or else of the merge, and then Slurm's own, which tells of limits that were met.
    pub fn logs(&self, shard: Option<u32>) -> [PathBuf; 2] {
        let own = shard.map_or("merge.log".to_owned(), |shard| format!("shard-{shard}.log"));
        [self.dir.join(own), self.dir.join(LOG)]
    }

    /// It starts in the plan's folder. With `exec`, Slurm's signals reach arena, and arena's exit code is the job's.
    fn script(&self, name: &str, start: &str, command: &[String], more: &str) -> anyhow::Result<PathBuf> {
        let (path, here) = (self.dir.join(name), env::current_dir()?);
        let here =
            shell_words::quote(here.to_str().context("this folder's name is not UTF-8; work in another")?);
        let text =
            format!("#!/bin/sh\n{start}\ncd {here} || exit\nexec {}{more}\n", shell_words::join(command));
        fs::write(&path, text).with_context(|| format!("cannot write {}", shown(&path)))?;
        Ok(path)
    }

    /// `part` ends the job's name, and is the script's argument. Of two options, Slurm takes the later.
    fn submit(&self, part: &str, option: Option<String>, script: &Path) -> anyhow::Result<String> {
        let mut sbatch = Command::new("sbatch");
        // The log's path is a pattern, in which a backslash cannot be written.
        let log = self.dir.join(LOG).to_string_lossy().replace('%', "%%");
        let log = if log.contains('\\') { "/dev/null" } else { &log };
        sbatch.current_dir(&self.dir).env_remove("SBATCH_ARRAY_INX").env_remove("SBATCH_WAIT");
        sbatch.args(["--requeue", "--open-mode=append"]).args(&self.options).arg("--parsable").args(option);
        sbatch.args([format!("--job-name={}{part}", self.name), format!("--output={log}")]);
        let answer = call(sbatch.arg(script).arg(part))?;
        // A site's own messages may come first, and the cluster's name after.
        let id = answer.lines().last().and_then(|line| line.trim().split(';').next());
        let id = id.filter(|id| id.parse::<u64>().is_ok());
        id.map(str::to_owned).with_context(|| format!("`sbatch` gave no job's id, but {}", quoted(&answer)))
    }
}

/// The most tasks in an array whose indexes count from 1.
fn array_size() -> anyhow::Result<u32> {
    let config = call(Command::new("scontrol").args(["show", "config"]))?;
    let words = || {
        config
            .split(|letter: char| letter.is_whitespace() || "=,".contains(letter))
            .filter(|word| !word.is_empty())
    };
    let value =
        |key: &str| words().skip_while(|word| !word.eq_ignore_ascii_case(key)).nth(1)?.parse::<u32>().ok();
    let size = value("MaxArraySize")
        .unwrap_or(1001)
        .saturating_sub(1)
        .min(value("max_array_tasks").unwrap_or(u32::MAX));
    ensure!(
        size > 0,
        "this Slurm allows no job arrays; see `arena plan` for how to submit the shards one by one"
    );
    Ok(size)
}

fn call(command: &mut Command) -> anyhow::Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output =
        command.stdin(Stdio::null()).output().with_context(|| format!("Slurm's `{name}` cannot be run"))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr).lines().map(printable).join("\n  ");
        bail!("`{name}` failed ({}):\n  {said}", output.status);
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
