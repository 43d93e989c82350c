//! What `run`, `match` and `test` share: their flags, and the way from settings to a printed report.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::PathBuf,
    process::ExitCode,
};

use super::{invocation, sitting::Sitting};
use crate::{
    config::{self, Format, Node, Settings},
    input::WrongInput,
    plan::Plan,
    reports::{self, Report, counted},
    scoring::Scores,
    store::{Folder, Run, latest_run},
    transport,
};

/// These take the place of the keys of the same names in a file.
#[derive(clap::Args)]
pub struct Options {
    /// Any text or number; it fixes the cards [default: 256 random bits]
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// The most hands in play at once [default: 512]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    tables: Option<String>,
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
    pub jobs: Option<NonZeroUsize>,
    /// The folder for the record. Nothing is ever overwritten: the same run goes on from where it stopped, and
    /// a ladder grows [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Go on with the latest run under runs/, or with the one in --out, which must be there
    #[arg(long)]
    resume: bool,
    /// Stop at the first fault, and print the command that replays it
    #[arg(long)]
    strict: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

/// For a run of a set length.
#[derive(clap::Args)]
pub struct Length {
    /// Hands in each match, over all its legs [default: 10000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    hands: Option<String>,
    /// Play each deal in every seat rotation, with a remote bot too: it must then connect anew for each leg
    #[arg(long, overrides_with = "no_duplicate")]
    duplicate: bool,
    /// Play each deal once
    #[arg(long)]
    no_duplicate: bool,
}

impl Length {
    pub fn apply_to(&self, root: &mut Node) {
        let duplicate = (self.duplicate || self.no_duplicate).then(|| self.duplicate.to_string());
        root.set_from_flags([("hands", &self.hands), ("duplicate", &duplicate)]);
    }
}

/// For a run with no file.
#[derive(clap::Args)]
pub struct Table {
    /// A game's name, an ACPC game file, or a map as in arena.yaml: '{preset: holdem, stack: 20000}'
    #[arg(long, default_value = "holdem")]
    game: String,
    /// How long each bot may take to connect [default: 30s, and no limit for a remote bot]
    #[arg(long, value_name = "TIME")]
    startup_time: Option<String>,
}

impl Table {
    /// What a file would hold. Each bot has its place on the command line, perhaps a name, and its `run`.
    pub fn root<'a>(
        &self,
        command: &str,
        bots: impl Iterator<Item = (String, Option<&'a str>, &'a String)>,
    ) -> Result<Node, WrongInput> {
        let entries = bots.map(|(place, name, run)| {
            let mut entry = Node::map(&place);
            entry.set("run", Node::text(&place, run));
            entry.set_from_flags([("name", &name.map(str::to_owned)), ("startup_time", &self.startup_time)]);
            entry
        });
        let mut root = Node::map(command);
        root.set("bots", Node::list(command, entries.collect()));
        root.set("game", config::from_flag("--game", &self.game)?);
        Ok(root)
    }
}

impl Options {
    pub fn apply_to(&self, root: &mut Node) {
        root.set_from_flags([
            ("seed", &self.seed),
            ("tables", &self.tables),
            ("luck_correction", &self.no_luck_correction.then(|| false.to_string())),
            ("strict", &self.strict.then(|| true.to_string())),
            ("decision_time", &self.decision_time),
            ("time_bank", &self.time_bank),
        ]);
    }

    /// Builds the bots and claims the folder. Returns the run that is there already, which the settings now follow.
    pub fn prepare(&self, settings: &mut Settings) -> anyhow::Result<(Folder, Option<Run>)> {
        let out = match self.out.clone() {
            out if self.resume => Some(Run::open(&out.map_or_else(latest_run, Ok)?)?.dir),
            out => out,
        };
        out.iter().for_each(|out| settings.hide(out));
        transport::build(&mut settings.bots)?;
        let folder = Folder::claim(out.as_deref())?;
        let earlier = (!folder.is_new).then(|| Run::open(&folder.dir)).transpose()?;
        if let Some(earlier) = &earlier {
            settings.follow(&earlier.settings).map_err(|cause| folder.refuse(&cause))?;
        }
        Ok((folder, earlier))
    }

    /// Plays, scores what was stored, and prints it.
    pub fn play(
        &self,
        mut settings: Settings,
        as_json: fn(&Report) -> serde_json::Value,
    ) -> anyhow::Result<ExitCode> {
        let mut sitting = Sitting::new(&settings, self.jobs)?;
        let (folder, earlier) = self.prepare(&mut settings)?;
        let mut plan = Plan::of(&settings, &earlier.as_ref().map_or(Ok(Vec::new()), Run::earlier)?);
        plan.is_resumed = earlier.as_ref().is_some_and(|run| !run.finished);
        let logs = folder.logs(earlier.map_or(1, |run| run.sitting + 1));
        announce(&settings, &plan);
        let run = sitting.play(&settings, &plan, &folder, &logs)?;
        print_report(&run, &invocation::again_with(&settings.seed), self.json.then_some(as_json))
    }
}

/// `rerun` is the command that plays the run again.
pub fn print_report(
    run: &Run,
    rerun: &str,
    as_json: Option<fn(&Report) -> serde_json::Value>,
) -> anyhow::Result<ExitCode> {
    let report = Report { run, scores: &Scores::of(run)?, program: &invocation::program(), rerun };
    let text =
        as_json.map_or_else(|| reports::summary(&report), |as_json| format!("{:#}\n", as_json(&report)));
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn announce(settings: &Settings, plan: &Plan) {
    let (count, hands) = (plan.missing().count() as u64, counted(plan.hands(), "hand"));
    let kept = match plan.matches.len() as u64 - count {
        0 => String::new(),
        kept => format!(", and keeping {} played before", counted(kept, "match")),
    };
    let planned = match settings.format {
        Format::Ladder => format!("{hands} in {}{kept}", counted(count, "match")),
        Format::Ring { .. } => format!("a ring game of {hands}"),
        Format::Tournament { .. } => counted(count, "tournament"),
    };
    let verb = if plan.is_resumed { "Going on with" } else { "Playing" };
    let _ = writeln!(io::stderr(), "{verb} {planned}. The seed's hash is {}", settings.seed_hash());
    for warning in &settings.warnings {
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
}
