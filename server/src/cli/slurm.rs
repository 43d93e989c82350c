//! `arena run --slurm` has Slurm play a run, shows its progress, and prints its report.

use std::{io::IsTerminal, process::ExitCode};

use felt_arena_referee::plan::Plan;
use felt_arena_reports::json;
use felt_arena_store::RunReader;
use felt_arena_text::printable_path;
use indicatif::ProgressBar;

use super::{command_line, plan::ShardCountFlag, play_run::print_report, run::Source, runtime};
use crate::cluster::SlurmRun;

pub fn run(source: &Source, count: &ShardCountFlag, sbatch_options: Vec<String>) -> anyhow::Result<ExitCode> {
    let mut setup = source.setup()?;
    let run = SlurmRun::plan(&mut setup, source.options.out.clone(), count.shards, sbatch_options)?;
    if run.is_merged() {
        tracing::info!("It is played and merged already. For a new run, give another folder with --out.");
    } else {
        run.submit(&command_line::as_plain_run(&["--seed"])[1..])?;
        runtime::start(1, 0, "")?.block_on(watch(&run))?;
    }
    let rerun = command_line::on_one_machine(&setup.settings.seed);
    print_report(
        &RunReader::open(&run.out)?,
        &Plan::default(),
        &rerun,
        source.options.json.then_some(json::whole_run),
    )
}

/// Shows the progress until the run is merged. A terminal has it on one line, and a file gets a line for each change.
async fn watch(run: &SlurmRun) -> anyhow::Result<()> {
    let interruption = runtime::interruption()?;
    let logs = printable_path(&run.plan_dir);
    tracing::info!("Watching the jobs. Ctrl-C leaves them running; their logs are in {logs}.");
    let spinner = ProgressBar::new_spinner();
    let show = |progress: String| {
        if !std::io::stderr().is_terminal() && progress != spinner.message() {
            tracing::info!("{progress}");
        }
        spinner.set_message(progress);
    };
    run.watch(&command_line::again_into(&run.out.to_string_lossy()), interruption, show).await
}
