//! The last lines of a report, which say where the run is, how to play it again, and what it was played with.

use felt_arena_referee::record::HandSource;
use felt_arena_text::{counted, listed, printable, ranges, shell_line};
use itertools::Itertools;

use crate::{CpuTime, Report, provenance::WatchedBot};

/// The most names in one list. The JSON has them all.
const MOST_LISTED: usize = 8;
const CPU_TIMES_IN_A_LINE: usize = 4;

pub(super) fn provenance_section(report @ Report { run, scores, rerun, provenance, .. }: &Report) -> String {
    let digest_remark = match &scores.matches[..] {
        [only] => format!("That is the run's digest. Its match's digest is {}", only.digest),
        _ => "That is the run's digest. Each match has its own in the JSON and on the pages.".to_owned(),
    };
    let parts = [
        ("Record", vec![shell_line([run.dir.to_string_lossy()])]),
        ("Arena", vec![provenance.arena_version.clone()]),
        ("Kept", kept_lines(report)),
        ("Watched", watched_lines(&provenance.watched)),
        ("CPU", cpu_lines(&report.conditions.cpu_times)),
        ("Digest", vec![scores.digest.clone(), digest_remark]),
        ("Seed", seed_lines(report)),
        ("Replay", vec![rerun.to_string()]),
        ("Lacks", provenance.command_lacks.clone()),
    ];
    let mut text = String::new();
    for (heading, lines) in parts {
        for (index, line) in lines.iter().enumerate() {
            text += &format!("{:<8}{}\n", if index == 0 { heading } else { "" }, printable(line));
        }
    }
    text
}

fn cpu_lines(times: &[CpuTime]) -> Vec<String> {
    let entry = |CpuTime { name, seconds }: &CpuTime| format!("{name} {seconds:.2}s");
    times.chunks(CPU_TIMES_IN_A_LINE).map(|line| line.iter().map(entry).join(", ")).collect()
}

fn kept_lines(Report { run, provenance, .. }: &Report) -> Vec<String> {
    let kept = &provenance.kept_matches;
    if kept.is_empty() {
        return Vec::new();
    }
    let all = counted(run.matches.len() as u64, "match");
    let mut lines =
        vec![format!("{} of {all}, as played by an earlier command: {}", kept.len(), ranges(kept))];
    if kept.len() <= MOST_LISTED && run.settings.format.rules().has_independent_hands() {
        let plans = run.matches.iter().filter(|match_plan| kept.contains(&match_plan.number));
        lines.extend(plans.map(|plan| format!("match {}: {}", plan.number, run.names(plan).join(", "))));
    }
    lines
}

fn watched_lines(bots: &[WatchedBot]) -> Vec<String> {
    let line = |bot: &WatchedBot| {
        let watched = match &bot.files[..] {
            _ if bot.has_named_version => "only its `version`".to_owned(),
            [] => "only its entry".to_owned(),
            files => listed(files.to_vec(), MOST_LISTED),
        };
        let written = match &bot.written[..] {
            [] => String::new(),
            files => format!("; not {}, which changed during play", listed(files.to_vec(), 2)),
        };
        format!("{}: {watched}{written}", bot.entry)
    };
    bots.iter().map(line).unique().collect()
}

/// Returns the run's seed, and each further one with the matches that it dealt.
fn seed_lines(Report { run, .. }: &Report) -> Vec<String> {
    let own_seeds = run.matches.iter().filter_map(|plan| Some((plan.seed.as_ref()?, plan.number)));
    let further = own_seeds.into_group_map().into_iter().sorted_by_key(|(_, numbers)| numbers[0]);
    let further = further.map(|(seed, numbers)| {
        format!("{seed} for {} {}", if numbers.len() == 1 { "match" } else { "matches" }, ranges(&numbers))
    });
    [run.settings.seed.clone()].into_iter().chain(further).collect()
}
