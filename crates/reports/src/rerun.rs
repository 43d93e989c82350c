//! The command that plays a stored run again, and what that command cannot bring back.

use std::path::Path;

use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::{
    plan::{MatchPlan, TournamentRef},
    record::{HandSource, fault_name},
    settings::{BotSettings, RunKind},
};
use felt_arena_store::RunReader;
use felt_arena_text::{listed, printable_path, quoted, shell_line};
use itertools::Itertools;

/// Returns the `arena rerun` command for the run in `dir`, or for one of its matches.
pub fn rerun_command(program: &str, dir: &Path, match_number: Option<u32>) -> String {
    let match_flag = match_number.map(|number| format!(" --match {number}")).unwrap_or_default();
    shell_line([program, "rerun", &dir.to_string_lossy()]) + &match_flag
}

/// Returns what went into these matches and is in neither the record nor the bots' files. Each is a noun phrase.
pub fn what_a_rerun_lacks(run: &RunReader, matches: &[MatchPlan]) -> anyhow::Result<Vec<String>> {
    let settings = &run.settings;
    let bots = matches.iter().flat_map(|match_plan| &match_plan.bots).unique();
    let mut lacks = bots.flat_map(|&bot| lacks_of_bot(run, &settings.bots[bot])).collect_vec();
    for match_plan in matches {
        if run.faults(match_plan)?.iter().any(|faults| faults.code == fault_name(FaultCode::Timeout)) {
            lacks.push("the timing that made bots late".to_owned());
        }
        if !run.forfeits(match_plan)?.is_empty() {
            lacks.push("whatever made a bot forfeit, unless that happens again".to_owned());
        }
        let tournament = TournamentRef::find(settings, match_plan.number);
        if tournament.is_some_and(|tournament| tournament.event.is_live(&settings.bots)) {
            lacks.push("the times of day at which levels and entries came".to_owned());
        }
    }
    Ok(lacks.into_iter().unique().collect())
}

fn lacks_of_bot(run: &RunReader, bot: &BotSettings) -> Vec<String> {
    let name = quoted(bot.variant_of.as_deref().unwrap_or(bot.original_name()));
    let variables = |names: &[String]| listed(names.iter().map(|name| quoted(name)).collect(), 5);
    if bot.is_person() {
        return vec!["the actions of the person who played".to_owned()];
    } else if bot.is_remote() {
        return vec![format!("the remote bot {name}, which has to connect and play as it did")];
    }
    let mut lacks = Vec::new();
    match &bot.origin {
        None if bot.run.words().is_empty() => {}
        None => lacks.push(format!("any `env` that {name} had, unless --file names the settings file")),
        Some(origin) => {
            if let Some(file) =
                origin.file.as_ref().filter(|file| !origin.variables.is_empty() && !file.is_file())
            {
                let file = printable_path(file);
                lacks.push(format!(
                    "{} in the `env` of {name}, since {file} is gone",
                    variables(&origin.variables)
                ));
            }
            if !origin.passed_on.is_empty() {
                let passed_on = variables(&origin.passed_on);
                lacks.push(format!("the value of {passed_on}, which the `env` of {name} takes from yours"));
            }
        }
    }
    let has_other_history = match run.settings.kind {
        RunKind::Single => false,
        RunKind::Growing => run.invocation > 1,
        RunKind::Served(_) => true,
    };
    if bot.persistent && has_other_history {
        lacks.push(format!("what {name} had learned, if its matches came in another order"));
    }
    lacks
}
