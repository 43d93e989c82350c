//! The flags that several commands share.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use felt_arena_runner::run::{Invocation, RunSetup};
use felt_arena_store::{RunReader, latest_run};
use felt_arena_text::{InputError, printable_path};
use itertools::Itertools;

use crate::settings_file::{BotKeys, Place, SettingsInput};

/// A flag with this help gets that of the settings key with the same name, with its default.
pub const KEY_HELP: &str = "As in arena.yaml";

/// `Options` are the flags of every run. They take the place of the keys of the same names in a file.
#[derive(clap::Args)]
pub struct Options {
    #[arg(long, help = KEY_HELP, allow_hyphen_values = true)]
    seed: Option<String>,
    #[arg(long, help = KEY_HELP, value_name = "N", allow_negative_numbers = true)]
    tables: Option<String>,
    /// Score the chips as they fell, without taking out the luck of the cards
    #[arg(long)]
    no_luck_correction: bool,
    #[arg(long, help = KEY_HELP, value_name = "TIME")]
    decision_time: Option<String>,
    #[arg(long, help = KEY_HELP, value_name = "TIME")]
    time_bank: Option<String>,
    #[arg(long, help = KEY_HELP, value_name = "WHAT")]
    on_crash: Option<String>,
    #[arg(long, help = KEY_HELP, value_name = "N", allow_negative_numbers = true)]
    max_restarts: Option<String>,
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

/// `Length` holds the flags of a run whose length is set beforehand.
#[derive(clap::Args)]
pub struct Length {
    #[arg(long, help = KEY_HELP, value_name = "N", allow_negative_numbers = true)]
    hands: Option<String>,
    /// Play each deal in every seat rotation, with a remote bot too: it must then connect anew for each leg
    #[arg(long, overrides_with = "no_duplicate")]
    duplicate: bool,
    /// Play each deal once
    #[arg(long)]
    no_duplicate: bool,
}

impl Length {
    pub fn apply_to(&self, SettingsInput { keys, .. }: &mut SettingsInput) {
        keys.play.hands.set_from_flag("--hands", &self.hands);
        keys.ladder.duplicate.set_if(self.duplicate, "--duplicate", true);
        keys.ladder.duplicate.set_if(self.no_duplicate, "--no-duplicate", false);
    }
}

/// `Table` holds the flags of a run that has no file.
#[derive(clap::Args)]
pub struct Table {
    #[arg(long, help = KEY_HELP)]
    game: Option<String>,
    #[arg(long, help = KEY_HELP, value_name = "TIME")]
    startup_time: Option<String>,
    #[arg(long, help = KEY_HELP, value_name = "TIME")]
    shutdown_time: Option<String>,
}

impl Table {
    /// Returns the flags as they were given, for another process.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let flags = [
            ("game", &self.game),
            ("startup-time", &self.startup_time),
            ("shutdown-time", &self.shutdown_time),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value.as_ref()?)))
    }

    /// Returns the input of a command that seats this many of these bots at a table.
    pub fn input(
        &self,
        command: &str,
        seats: usize,
        bots: impl Iterator<Item = BotKeys>,
    ) -> Result<SettingsInput, InputError> {
        let mut input = SettingsInput::new(command);
        input.players.set(Place::new(command, "seats"), seats);
        let mut bots = bots
            .update(|bot| {
                bot.startup_time.set_from_flag("--startup-time", &self.startup_time);
                bot.shutdown_time.set_from_flag("--shutdown-time", &self.shutdown_time);
            })
            .collect_vec();
        input.take_named_bots(&mut bots)?;
        input.set_game(&self.game)?;
        input.set_bots(bots);
        Ok(input)
    }
}

/// Returns the entries of the bots that a command lists as its arguments.
pub fn listed_bots(commands: &[String]) -> impl Iterator<Item = BotKeys> {
    commands.iter().zip(1..).map(|(run, number)| BotKeys::from_argument(&format!("bot {number}"), run))
}

/// Refuses an `--out` that exists, for a command that makes that folder.
pub fn check_out_is_new(out: &Path) -> Result<(), InputError> {
    if out.exists() {
        let cause = format!("{} is there already, and is never overwritten", printable_path(out));
        return Err(InputError(format!("--out: {cause}; name a new folder")));
    }
    Ok(())
}

impl Options {
    pub fn apply_to(&self, SettingsInput { keys, .. }: &mut SettingsInput) {
        keys.seed.set_from_flag("--seed", &self.seed);
        keys.tables.set_from_flag("--tables", &self.tables);
        keys.strict.set_if(self.strict, "--strict", true);
        keys.play.luck_correction.set_if(self.no_luck_correction, "--no-luck-correction", false);
        keys.play.decision_time.set_from_flag("--decision-time", &self.decision_time);
        keys.play.time_bank.set_from_flag("--time-bank", &self.time_bank);
        keys.play.on_crash.set_from_flag("--on-crash", &self.on_crash);
        keys.play.max_restarts.set_from_flag("--max-restarts", &self.max_restarts);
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
