//! What `run` and `match` share: their flags, and the way from settings to a printed report.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::PathBuf,
    process::ExitCode,
};

use super::{invocation, progress, runtime};
use crate::{
    config::{Format, Node, Settings},
    director, formats,
    reports::{self, Report, counted},
    scoring::Scores,
    store::{self, Run, Writer},
};

/// These take the place of the keys of the same names in a file.
#[derive(clap::Args)]
pub struct Options {
    /// Hands in each match, over all its legs [default: 10000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    hands: Option<String>,
    /// Any text or number; it fixes the cards [default: 256 random bits]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// The most hands in play at once [default: 512]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    tables: Option<String>,
    /// Play each deal in every seat rotation, with a remote bot too: it must then connect anew for each leg
    #[arg(long, overrides_with = "no_duplicate")]
    duplicate: bool,
    /// Play each deal once
    #[arg(long)]
    no_duplicate: bool,
    /// Score the chips as they fell, without taking out the luck of the cards
    #[arg(long)]
    no_luck_correction: bool,
    /// The time for one decision, such as 500ms; `off` turns the clock off, for a debugger [default: 2s]
    #[arg(long, value_name = "TIME")]
    decision_time: Option<String>,
    /// Each bot's reserve for a leg [default: 10s]
    #[arg(long, value_name = "TIME")]
    time_bank: Option<String>,
    /// Legs to play at once. It changes no result [default: the number of cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The folder for the record. A run is never overwritten [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    pub fn apply_to(&self, root: &mut Node) {
        let duplicate = (self.duplicate || self.no_duplicate).then(|| self.duplicate.to_string());
        for (key, value) in [
            ("hands", &self.hands),
            ("seed", &self.seed),
            ("tables", &self.tables),
            ("duplicate", &duplicate),
            ("luck_correction", &self.no_luck_correction.then(|| false.to_string())),
            ("decision_time", &self.decision_time),
            ("time_bank", &self.time_bank),
        ] {
            if let Some(value) = value {
                root.set(key, Node::text(&format!("--{}", key.replace('_', "-")), value));
            }
        }
    }

    /// Plays, scores what was stored, and prints it.
    pub fn play(
        &self,
        settings: &Settings,
        as_json: fn(&Report) -> serde_json::Value,
    ) -> anyhow::Result<ExitCode> {
        let matches = formats::plan(settings);
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let jobs = self.jobs.map_or(cores, NonZeroUsize::get);
        let runtime = runtime::start(
            jobs.min(cores),
            director::most_bots_at_once(settings, jobs),
            &settings.bots_place,
        )?;
        let dir = store::new_run_folder(self.out.as_deref())?;

        let (count, hands) =
            (matches.len() as u64, counted(matches.iter().map(formats::Match::hands).sum(), "hand"));
        let planned = match settings.format {
            Format::Ladder => format!("{hands} in {}", counted(count, "match")),
            Format::Ring { .. } => format!("a ring game of {hands}"),
            Format::Tournament { .. } => counted(count, "tournament"),
        };
        let _ = writeln!(io::stderr(), "Playing {planned}. The seed's hash is {}", settings.seed_hash());
        for warning in &settings.warnings {
            let _ = writeln!(io::stderr(), "warning: {warning}");
        }
        if jobs > cores {
            let _ = writeln!(
                io::stderr(),
                "warning: {jobs} jobs share {cores} cores, so bots may lose on time; lower --jobs"
            );
        }
        let (writer, store) = Writer::start(&dir, settings, &matches)?;
        let played = runtime.block_on(async {
            let stop = runtime::interruption()?;
            tokio::select! {
                played = director::direct(settings, &matches, (&dir, store.clone()), jobs, stop) => played,
                never = progress::show(&store, &matches) => match never {},
            }
        });
        drop(runtime);
        let stored = store.hands();
        drop(store);
        // If the writer failed, that is why play stopped.
        if let Err(error) = writer.close().and(played) {
            return Err(runtime::unfinished(error, &dir, stored));
        }

        let run = Run::open(&dir)?;
        let (program, rerun) = (invocation::program(), invocation::again_with(&settings.seed));
        let report = Report { run: &run, scores: &Scores::of(&run)?, program: &program, rerun: &rerun };
        let text = if self.json { format!("{:#}\n", as_json(&report)) } else { reports::summary(&report) };
        io::stdout().write_all(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}
