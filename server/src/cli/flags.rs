//! The flags that `run`, `match`, `test` and `play` share.

use std::{num::NonZeroUsize, path::PathBuf};

use felt_arena_runner::run::{Invocation, RunSetup};
use felt_arena_store::{RunReader, latest_run};
use felt_arena_text::InputError;

use crate::settings_file::{self, Node};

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
    ) -> Result<Node, InputError> {
        let entries = bots.map(|(place, name, run)| {
            let mut entry = Node::map(&place);
            entry.set("run", Node::text(&place, run));
            entry.set_from_flags([("name", &name.map(str::to_owned)), ("startup_time", &self.startup_time)]);
            entry
        });
        let mut root = Node::map(command);
        root.set("bots", Node::list(command, entries.collect()));
        root.set("game", settings_file::from_flag("--game", &self.game)?);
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

    /// Builds the bots, and claims the folder that these flags name.
    pub fn begin(&self, setup: RunSetup) -> anyhow::Result<Invocation> {
        let out = match self.out.clone() {
            out if self.resume => Some(RunReader::open(&out.map_or_else(latest_run, Ok)?)?.dir),
            out => out,
        };
        Invocation::begin(setup, out.as_deref())
    }
}
