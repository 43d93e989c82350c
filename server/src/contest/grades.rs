//! The standings as CSV, with what a host needs to turn them into grades.

use felt_arena_referee::record::HandSource;
use felt_arena_reports::{Conditions, Provenance, Report, StandingsCsv, json::ServedJson};
use felt_arena_scoring::{Scores, ServedLadder};
use felt_arena_store::RunReader;
use itertools::Itertools;

use super::teams::Team;

/// Returns the standings of a host's ladder or of a finished run. With `teams`, which may be none, they are grades:
/// each row has its snapshot, its forfeits and the roster's columns, and a team that has no bot gets a row too.
pub fn standings_csv(run: &RunReader, teams: Option<&[Team]>) -> anyhow::Result<Vec<u8>> {
    let mut csv = if run.settings.kind.is_served() {
        StandingsCsv::of_host(&ServedJson::new(run, &ServedLadder::of(run)?.standings(run)))
    } else {
        StandingsCsv::of_finished_run(&Report {
            run,
            scores: &Scores::of(run)?,
            program: "",
            rerun: "",
            provenance: &Provenance::default(),
            conditions: &Conditions::default(),
        })
    };
    if let Some(teams) = teams {
        add_grade_columns(&mut csv, run, teams)?;
    }
    csv.into_bytes()
}

fn add_grade_columns(csv: &mut StandingsCsv, run: &RunReader, teams: &[Team]) -> anyhow::Result<()> {
    let bots = &run.settings.bots;
    teams.iter().for_each(|team| csv.add_name(&team.name));
    if !run.settings.kind.is_served() {
        let mut forfeits = vec![0; bots.len()];
        for match_plan in &run.matches {
            for player in run.forfeits(match_plan)?.iter().map(|forfeit| forfeit.player).unique() {
                forfeits[match_plan.bots[player]] += 1;
            }
        }
        csv.add_column(
            "forfeits",
            bots.iter().zip(forfeits).map(|(bot, count)| (&*bot.name, count.to_string())),
        );
    }
    csv.add_column("snapshot", bots.iter().map(|bot| (&*bot.name, bot.version().to_owned())));
    for heading in teams.iter().flat_map(|team| &team.columns).map(|(heading, _)| heading).unique() {
        let cells = teams.iter().map(|team| {
            let own = team.columns.iter().filter(|(known, _)| known == heading);
            (&*team.name, own.map(|(_, text)| text).join("; "))
        });
        // A spreadsheet's look-ups ignore case, so `Name` would be taken for `name`.
        let is_taken = csv.has_column(&heading.to_lowercase());
        let column = if is_taken { format!("roster.{heading}") } else { heading.clone() };
        csv.add_column(&column, cells);
    }
    Ok(())
}
