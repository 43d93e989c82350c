//! `arena run --slurm`: submits what is neither played nor queued, and watches it.

use std::{
    collections::HashSet,
    env, fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, anyhow};
use felt_arena_referee::{plan::hands_in, settings::Settings};
use felt_arena_reports::json;
use felt_arena_runner::run::RunSetup;
use felt_arena_store::{
    RunReader,
    layout::{RUNS, holds_a_run, holds_shards},
};
use felt_arena_text::{grouped, printable};
use indicatif::ProgressBar;
use itertools::Itertools;

use super::{command_line, plan::Count, play_run::print_report, run::Source, runtime};
use crate::cluster::{
    Charter, Label, Split, State, progress_of, ranges, shown,
    slurm::{Job, Slurm},
    wrong,
};

/// Slurm's manual asks programs to call `squeue` sparingly, so the pauses grow to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A controller that is busy or restarting fails this many calls in a row at most.
const MAX_FAILED_LOOKS: u32 = 10;

struct Campaign {
    slurm: Slurm,
    /// The merged run's folder, and the plan's.
    out: PathBuf,
    dir: PathBuf,
    /// Each shard's.
    hands: Vec<u64>,
}

pub fn run(source: &Source, count: &Count, options: Vec<String>) -> anyhow::Result<ExitCode> {
    let mut setup = source.setup()?;
    let split = Split::of(&setup)?;
    let out = source.options.out.clone().unwrap_or_else(|| usual_folder(&setup));
    let dir = out.join("shards");
    let slurm = Slurm::new(&dir, options)?;
    if holds_a_run(&out) && !holds_shards(&dir) {
        return Err(wrong(
            &out,
            "it holds a run, and none grows on a cluster; give another folder with --out",
        )
        .into());
    }
    let charter = count.file(&mut setup, &split, &dir)?;
    if is_merged(&out) {
        let _ = writeln!(
            io::stderr(),
            "It is played and merged already. For a new run, give another folder with --out."
        );
    } else {
        let hands = split.shares(charter.shards).iter().map(hands_in).collect();
        let campaign = Campaign { slurm, out: out.clone(), dir, hands };
        campaign.submit(&charter)?;
        runtime::start(1, 0, "")?.block_on(campaign.watch())?;
    }
    let rerun = command_line::on_one_machine(&setup.settings.seed);
    print_report(&RunReader::open(&out)?, &rerun, source.options.json.then_some(json::whole_run))
}

/// For a moment, a merge that begins leaves an empty store.
fn is_merged(out: &Path) -> bool {
    RunReader::open(out).is_ok()
}

/// The same command comes to the same folder.
fn usual_folder(RunSetup { settings, seed_is_drawn, .. }: &RunSetup) -> PathBuf {
    let seed = if *seed_is_drawn { String::new() } else { settings.seed.clone() };
    Path::new(RUNS).join(format!("slurm-{}", Charter::new(&Settings { seed, ..settings.clone() }, 1).id()))
}

impl Campaign {
    fn shards(&self) -> impl Iterator<Item = (u32, PathBuf)> {
        (1..=self.hands.len() as u32).map(|shard| (shard, self.dir.join(shard.to_string())))
    }

    fn submit(&self, charter: &Charter) -> anyhow::Result<()> {
        // Two of these commands at once would both find the same shards missing.
        let _turn =
            fs::File::create(self.dir.join(".submit.lock")).and_then(|file| file.lock().map(|()| file));
        // The queue comes first: a shard that has left it by then has written all that it will.
        let (merges, tasks): (Vec<Job>, Vec<Job>) =
            self.slurm.jobs()?.into_iter().partition(|job| job.shard.is_none());
        let queued: HashSet<u32> = tasks.iter().filter_map(|job| job.shard).collect();
        let mut missing = Vec::new();
        for (shard, dir) in self.shards().filter(|(shard, _)| !queued.contains(shard)) {
            let label = Label::read(&dir).filter(|label| label.shard == shard && label.charter == *charter);
            match label.map(|label| label.state(&dir)) {
                Some(State::Whole) => {}
                Some(State::Damaged) | None if holds_a_run(&dir) => {
                    let cause = format!("shard {shard} is damaged, or of another plan");
                    return Err(wrong(&dir, format!("{cause}; delete it, and run this again")).into());
                }
                _ => missing.push(shard),
            }
        }

        let text = |path: &Path| {
            path.to_str()
                .map(str::to_owned)
                .with_context(|| format!("{} is not UTF-8; rename it", shown(path)))
        };
        let (arena, dir) = (text(&env::current_exe()?)?, text(&std::path::absolute(&self.dir)?)?);
        let mut arrays = tasks.into_iter().map(|job| job.id).unique().collect_vec();
        if !missing.is_empty() {
            // It would not wait for the new shards.
            merges.iter().try_for_each(|merge| self.slurm.cancel(merge))?;
            let mut command = command_line::for_shards(false);
            command[0].clone_from(&arena);
            command.extend(["--plan".to_owned(), dir.clone()]);
            let new = self.slurm.submit_shards(&missing, charter.shards, &command)?;
            let (shards, count, ids) = (ranges(missing.iter().copied()), charter.shards, new.join(", "));
            let _ = writeln!(io::stderr(), "Submitted shards {shards} of {count} as job {ids}.");
            arrays.extend(new);
        }
        if !missing.is_empty() || (merges.is_empty() && !is_merged(&self.out)) {
            let command = [arena, "merge".to_owned(), dir, format!("--out={}", text(&self.out)?)];
            let _ = writeln!(
                io::stderr(),
                "Submitted the merge as job {}.",
                self.slurm.submit_merge(&arrays, &command)?
            );
        }
        Ok(())
    }

    /// Returns once the run is merged.
    async fn watch(&self) -> anyhow::Result<()> {
        let mut interruption = std::pin::pin!(runtime::interruption()?);
        let _ = writeln!(
            io::stderr(),
            "Watching the jobs. Ctrl-C leaves them running; their logs are in {}.",
            shown(&self.dir)
        );
        let (line, mut told) = (ProgressBar::new_spinner(), String::new());
        let (mut jobs, mut sealed, mut failures) = (Vec::new(), HashSet::new(), 0);
        let mut pause = Duration::from_millis(500);
        loop {
            match self.slurm.jobs() {
                Ok(now) => (jobs, failures) = (now, 0),
                Err(error) if failures == MAX_FAILED_LOOKS => return Err(self.leave(error, &jobs)),
                Err(_) => failures += 1,
            }
            if is_merged(&self.out) {
                return Ok(());
            }
            let progress = self.progress(&jobs, &mut sealed);
            if jobs.is_empty() && failures == 0 {
                line.finish_and_clear();
                return Err(self.explain(&sealed));
            }
            if io::stderr().is_terminal() {
                line.set_message(progress);
            } else if progress != told {
                let _ = writeln!(io::stderr(), "{progress}");
                told = progress;
            }
            tokio::select! {
                reason = &mut interruption => return Err(self.leave(reason, &jobs)),
                () = tokio::time::sleep(pause) => pause = pause.mul_f64(1.1).min(LONGEST_PAUSE),
            }
        }
    }

    /// Adds the shards that have become whole to `sealed`.
    fn progress(&self, jobs: &[Job], sealed: &mut HashSet<u32>) -> String {
        let mut hands = 0u64;
        for ((shard, dir), planned) in self.shards().zip(&self.hands) {
            if !sealed.contains(&shard) && Label::read(&dir).is_some_and(|label| label.is_sealed()) {
                sealed.insert(shard);
            }
            hands += if sealed.contains(&shard) { *planned } else { progress_of(&dir).min(*planned) };
        }
        let open = || jobs.iter().filter(|job| job.shard.is_some_and(|shard| !sealed.contains(&shard)));
        let (count, waiting) = (self.hands.len(), open().filter(|job| job.is_waiting).count());
        let (running, stopped) =
            (open().count() - waiting, (count - sealed.len()).saturating_sub(open().count()));
        let mut text =
            format!("{} of {count} shards whole, {running} running, {waiting} waiting", sealed.len());
        if stopped > 0 {
            text += &format!(", {stopped} stopped");
        }
        match self.hands.iter().sum::<u64>() {
            0 => text,
            planned => format!("{text}; {} of {} hands", grouped(hands), grouped(planned)),
        }
    }

    fn leave(&self, reason: anyhow::Error, jobs: &[Job]) -> anyhow::Error {
        // The merge first, or it would start once the shards are gone.
        let ids = jobs.iter().sorted_by_key(|job| job.shard).map(|job| &job.id).unique().join(" ");
        let cancel = if ids.is_empty() { ids } else { format!("\nTo cancel them:\n  scancel {ids}") };
        anyhow!("{reason:#}\nThe jobs go on. To watch them again:\n  {}{cancel}", self.again())
    }

    fn again(&self) -> String {
        command_line::again_into(&self.out.to_string_lossy())
    }

    /// The jobs have ended with no run.
    fn explain(&self, sealed: &HashSet<u32>) -> anyhow::Error {
        let stopped =
            self.shards().map(|(shard, _)| shard).filter(|shard| !sealed.contains(shard)).collect_vec();
        let tail = |log: &PathBuf| {
            let text = String::from_utf8_lossy(&fs::read(log).ok()?).into_owned();
            let last = text.lines().tail(8).map(printable).join("\n  | ");
            (!last.is_empty()).then(|| format!("{} ends:\n  | {last}\n", shown(log)))
        };
        let tails: String = self.slurm.logs(stopped.first().copied()).iter().filter_map(tail).collect();
        let what = match stopped.len() {
            0 => "the merge".to_owned(),
            1 => format!("shard {}", stopped[0]),
            _ => format!("shards {}", ranges(stopped)),
        };
        anyhow!("{what} did not finish\n{tails}To submit what is missing:\n  {}", self.again())
    }
}
