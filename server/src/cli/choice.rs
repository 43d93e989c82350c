//! The arguments that say which run, and which of its matches, a command is about.

use std::path::PathBuf;

use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use felt_arena_store::{RunReader, latest_run};
use felt_arena_text::{InputError, counted, grouped, printable, printable_path, quoted};

use crate::match_names::{find_match, match_names};

/// An error about `--match` lists at most this many matches.
const MATCHES_LISTED: usize = 30;

#[derive(clap::Args)]
pub struct Choice {
    /// A run's folder [default: the latest under runs/]
    pub dir: Option<PathBuf>,
    /// A match or a tournament: its number, from 1; a match's bots, as in tight,loose; or an event's name
    #[arg(long = "match", id = "match", value_name = "MATCH")]
    which: Option<String>,
}

impl Choice {
    /// Opens the run, which must have at least one match.
    pub fn open(&self) -> Result<RunReader, InputError> {
        let run = RunReader::open(&self.dir.clone().map_or_else(latest_run, Ok)?)?;
        if run.matches.is_empty() {
            let cause = "no match has been played there yet; try again once two bots have met";
            return Err(InputError(format!("{}: {cause}", printable_path(&run.dir))));
        }
        Ok(run)
    }

    /// Returns the match that `--match` names, or else all of them, for a command that goes through their hands.
    pub fn matches<'a>(&self, run: &'a RunReader) -> Result<&'a [MatchPlan], InputError> {
        if !run.settings.kind.is_served() {
            warn_if_unfinished(run);
        }
        Ok(self.pick(run)?.map_or(&run.matches[..], std::slice::from_ref))
    }

    /// Returns a hand of the match that `--match` names, or else of the first match that has this bot.
    pub fn hand<'a>(
        &self,
        run: &'a RunReader,
        bot: Option<usize>,
        hand: u64,
    ) -> anyhow::Result<(&'a MatchPlan, HandRecord)> {
        let has_bot = |match_plan: &&MatchPlan| bot.is_none_or(|bot| match_plan.bots.contains(&bot));
        let match_plan = self.pick(run)?.or(run.matches.iter().find(has_bot)).unwrap_or(&run.matches[0]);
        if let Some(record) = run.hand(match_plan, hand)? {
            return Ok((match_plan, record));
        }
        let held = match run.hands_stored(match_plan)? {
            hands if run.finished || match_plan.is_closed => format!("hands 1 to {}", grouped(hands)),
            hands => format!("{} so far, and is not finished", counted(hands, "hand")),
        };
        let message = format!("--hand: there is no hand {hand}; match {} has {held}", match_plan.number);
        Err(InputError(message).into())
    }

    /// Returns the match that `--match` names, if it is given.
    pub fn pick<'a>(&self, run: &'a RunReader) -> Result<Option<&'a MatchPlan>, InputError> {
        let Some(which) = &self.which else { return Ok(None) };
        find_match(run, which).map(Some).ok_or_else(|| no_such_match(run, which))
    }
}

pub fn warn_if_unfinished(run: &RunReader) {
    if !run.finished {
        tracing::warn!("the run is not finished, so these are only the hands stored so far");
    }
}

fn no_such_match(run: &RunReader, which: &str) -> InputError {
    let mut message = format!("--match: the run has no match {}; pick one of these:", quoted(which));
    for match_plan in run.matches.iter().take(MATCHES_LISTED) {
        let names = match_names(run, match_plan).join(",");
        message += &format!("\n  {:>2}  {}", match_plan.number, printable(&names));
    }
    if run.matches.len() > MATCHES_LISTED {
        message += &format!("\n  and so on, up to {}", run.matches.len());
    }
    InputError(message)
}
