//! The text of `arena test`, which tests a new bot against an old one.

use felt_arena_referee::settings::GameSettings;
use felt_arena_scoring::{SequentialTest, StageResult, Verdict};
use felt_arena_text::{counted, grouped, printable};
use itertools::Itertools;

use super::{
    summary::closing_sections,
    tables::{interval, rate},
    words::{game_line, method_line, rate_name, solver_lines},
};
use crate::{Report, warnings};

pub(crate) fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Better => "better",
        Verdict::Worse => "worse",
        Verdict::Equal => "equal",
        Verdict::Undecided => "undecided",
    }
}

/// Returns the line that is printed after each stage, so that the user sees the interval narrow.
pub fn stage_line(stage: &StageResult, game: &GameSettings) -> String {
    let lead = rate(stage.per_100, 1);
    format!("{:>13} hands {lead:>9} {}  ({})", grouped(stage.hands), rate_name(game), interval(stage.ci95))
}

/// Returns what `arena test` prints at the end.
pub fn summary(report: &Report, test: &SequentialTest) -> String {
    let settings = &report.run.settings;
    let stage = test.last_stage();
    let unit = rate_name(&settings.game);
    let verdict = verdict_name(test.verdict());
    let reason = match (test.verdict(), test.forfeiter) {
        (_, Some(bot)) => {
            format!("{} forfeited, and the figures include its default actions", settings.bots[bot].name)
        }
        (Verdict::Equal, _) => format!("new and old are within {} {unit} of each other", test.margin),
        (Verdict::Undecided, _) => "raise --max-hands, or --margin".to_owned(),
        _ => format!("new is {verdict} than old"),
    };
    let opponents = match &settings.bots[2..] {
        [] => "head to head".to_owned(),
        pool => format!("against {}", pool.iter().map(|bot| &bot.name).join(", ")),
    };
    let mut text = warnings::paragraph(&report.conditions.warnings) + &game_line(&settings.game);
    text += &format!("\n{} in duplicate, {}\n", counted(stage.hands, "hand"), printable(&opponents));
    text += method_line(report.run);
    if test.method(report.run).aivat {
        text += &solver_lines(report.run, &report.scores.matches);
    }
    text += &format!("\nVerdict {verdict}: {}\n", printable(&reason));
    text +=
        &format!("Lead    {} {unit} for new; raw {}\n", rate(stage.per_100, 1), rate(test.raw_per_100(), 1));
    text += &format!("95%     {}, valid at every look\n\n", interval(stage.ci95));
    text + &closing_sections(report).join("\n")
}
