//! The report that `arena run` and `arena match` print at the end.

use felt_arena_referee::{record::FaultCount, settings::ClockSettings};
use felt_arena_scoring::BotScore;
use felt_arena_text::{grouped, printable};
use humantime::format_duration;
use itertools::{Itertools, chain};

use super::{
    crashes::{forfeit_section, restart_section},
    provenance::provenance_section,
    words::{game_line, method_line, replay_command, solver_lines},
};
use crate::{Report, warnings};

/// Returns the text of a run's report: what was played, the results, and what went wrong.
pub fn summary(report: &Report) -> String {
    let run = report.run;
    let game = printable(&game_line(&run.settings.opening_game(1)));
    let clock = describe_clock(&run.settings.clock);
    let warnings = warnings::paragraph(&report.conditions.warnings);
    let method = method_line(run).to_owned() + &solver_lines(run, &report.scores.matches);
    let heading = format!("{warnings}{game}\n{}, {clock}\n{method}", report.format().overview(report));
    chain!([heading], report.format().sections(report), closing_sections(report)).join("\n")
}

/// Returns the sections on faults, repairs, restarts and forfeits, and one on how to find the run or play it again.
pub fn closing_sections(report @ Report { scores, .. }: &Report) -> Vec<String> {
    let faults = fault_section(report, "Faults", |score| &score.faults);
    let repairs =
        fault_section(report, "Repairs, which do not count as faults", |score| score.repairs.as_slice());
    let restarts = scores.standings.iter().filter_map(|score| restart_section(report, score));
    let forfeits = scores.standings.iter().filter_map(|score| forfeit_section(report, score));
    chain!(faults, repairs, restarts, forfeits, [provenance_section(report)]).collect()
}

fn describe_clock(clock: &ClockSettings) -> String {
    let bank = format_duration(clock.time_bank);
    let decisions =
        clock.decision_time.map(|time| format!("{} a decision with a bank of {bank}", format_duration(time)));
    let budget = clock.time_budget.map(|budget| format!("{} a match", format_duration(budget)));
    match (decisions, budget) {
        (Some(decisions), Some(budget)) => format!("{decisions}, and {budget}"),
        (decisions, budget) => decisions.or(budget).unwrap_or_else(|| "no clock".to_owned()),
    }
}

/// Returns a section that counts each bot's faults of each kind, and points to the first of them.
fn fault_section(report: &Report, heading: &str, kinds_of: fn(&BotScore) -> &[FaultCount]) -> Option<String> {
    let mut lines = String::new();
    for score in &report.scores.standings {
        for FaultCount { match_number, code, count, hand, detail, .. } in kinds_of(score) {
            let line = format!("{}: {} × {code}. The first: {detail}", score.name, grouped(*count));
            lines += &format!("  {}\n", printable(&line));
            if let Some(hand) = *hand {
                lines +=
                    &format!("    {}\n", replay_command(report.program, report.run, *match_number, hand));
            }
        }
    }
    (!lines.is_empty()).then(|| format!("{heading}\n{lines}"))
}
