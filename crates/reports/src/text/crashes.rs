//! The sections of a report about the bots that were restarted or that forfeited.

use felt_arena_referee::record::{ForfeitRecord, ProcessExit};
use felt_arena_scoring::BotScore;
use felt_arena_text::{counted, printable};
use itertools::Itertools;

use super::words::replay_command;
use crate::Report;

/// The most different causes of one bot's restarts that are listed.
const MOST_CAUSES: usize = 5;

/// Returns a section about a bot's restarts, with their causes and the first of them, if it had any.
pub(super) fn restart_section(report: &Report, score: &BotScore) -> Option<String> {
    let restarts = report.scores.matches.iter().flat_map(|played| {
        played.restarts.iter().filter(|restart| played.plan.bots[restart.crash.player] == score.bot)
    });
    let first = restarts.clone().next()?;
    let given_up = restarts.clone().map(|restart| restart.given_up.len() as u64).sum();
    let mut lines = vec![printable(&format!(
        "{} crashed and was restarted {}. It gave up {} in play, which its figures include.",
        score.name,
        counted(score.restarts, "time"),
        counted(given_up, "hand")
    ))];
    let causes = restarts.map(|restart| cause_of(&restart.crash)).collect_vec();
    let counts = causes.iter().counts();
    if counts.len() > 1 {
        let listed = causes.iter().unique().take(MOST_CAUSES);
        lines.extend(listed.map(|cause| printable(&format!("  {} × {cause}.", counts[cause]))));
    }
    lines.extend(describe_first(report, &first.crash));
    Some(lines.join("\n") + "\n")
}

fn cause_of(crash: &ForfeitRecord) -> String {
    match &crash.exit {
        Some(exit) => format!("{}, and its process {exit}", crash.detail),
        None => crash.detail.clone(),
    }
}

/// Returns a section about the first time that a bot forfeited, if it did.
pub(super) fn forfeit_section(report: &Report, score: &BotScore) -> Option<String> {
    let forfeits = report.scores.matches.iter().flat_map(|played| {
        played.forfeits.iter().filter(|forfeit| played.plan.bots[forfeit.player] == score.bot)
    });
    let first = forfeits.clone().next()?;
    let outcome = report.format().describe_forfeit(report, forfeits.count() as u64);
    let mut lines = vec![printable(&format!("{} {outcome}", score.name))];
    lines.extend(describe_first(report, first));
    Some(lines.join("\n") + "\n")
}

/// Returns the lines that say where and how a bot first went out, and how to see it again.
fn describe_first(report: &Report, crash: &ForfeitRecord) -> Vec<String> {
    let ForfeitRecord { leg, detail, hand, exit, output, .. } = crash;
    let at_hand = hand.map(|hand| format!(", at hand {hand}")).unwrap_or_default();
    let mut lines =
        vec![printable(&format!("  First in {}{at_hand}: {detail}.", report.format().describe_leg(*leg)))];
    if let Some((exit, output)) = exit.clone().zip(output.clone()) {
        lines.push(printable(&format!("  Its process {exit}.")));
        lines.push(ProcessExit { exit, output, ..ProcessExit::default() }.last_lines());
    }
    if let Some(hand) = *hand {
        lines.push(format!("  {}", replay_command(report.program, report.run, leg.match_number, hand)));
    }
    lines
}
