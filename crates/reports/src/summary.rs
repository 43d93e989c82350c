//! What `run` and `match` print at the end.

use felt_arena_referee::{
    plan::TournamentRef,
    record::{FaultCount, ForfeitRecord, ProcessExit},
    settings::{ClockSettings, FormatSettings, GameSettings},
};
use felt_arena_scoring::{BotScore, Detail, Method};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable, shell_line};
use itertools::Itertools;

use crate::{Report, ladder, ring, tournament, words::game_line};

pub fn summary(report: &Report) -> String {
    let Report { run, scores, .. } = report;
    let (terms, body) = match &scores.detail {
        Detail::Ladder(all) => (ladder::terms(report), ladder::sections(report, all)),
        Detail::Ring(books) => (ring::terms(report, books), ring::sections(report, books)),
        Detail::Tournaments(all) => (tournament::terms(report), tournament::sections(report, all)),
    };
    let mut sections = vec![format!(
        "{}\n{terms}, {}\n{}",
        printable(&game_line(&opening_game(run, 1))),
        clock(&run.settings.clock),
        method_line(run)
    )];
    sections.extend(body);
    sections.extend(closing(report));
    sections.join("\n")
}

/// The faults, the repairs, the forfeits, and how to find the run or play it again.
pub(super) fn closing(report @ Report { run, scores, rerun, .. }: &Report) -> Vec<String> {
    let (dir, seed) = (shell_line([run.dir.to_string_lossy()]), printable(&run.settings.seed));
    let last = format!("Record  {dir}\nDigest  {}\nSeed    {seed}\nReplay  {rerun}\n", scores.digest);
    let faults = tally(report, "Faults", |bot| &bot.faults);
    let repairs = tally(report, "Repairs, which are no faults", |bot| bot.repairs.as_slice());
    faults.into_iter().chain(repairs).chain(forfeits(report)).chain([last]).collect()
}

/// A tournament's stakes are those with which it starts.
pub fn opening_game(run: &RunReader, match_number: u32) -> GameSettings {
    match TournamentRef::find(&run.settings, match_number) {
        Some(TournamentRef { event, .. }) => {
            GameSettings { stack: event.stack, ..run.settings.game.at_stakes(&event.levels.nth(1).0) }
        }
        None => run.settings.game.clone(),
    }
}

pub fn method_line(run: &RunReader) -> &'static str {
    match (Method::corrects_luck(run), run.settings.luck_correction) {
        _ if matches!(run.settings.format, FormatSettings::Tournament { .. }) => "",
        (true, _) => {
            "Rates are corrected for luck: all-in pots at their expected value, each street's cards, and mixed actions\n"
        }
        (false, true) => "Rates are the chips as they fell: this game has no luck correction\n",
        (false, false) => "Rates are the chips as they fell: luck correction is off\n",
    }
}

fn clock(clock: &ClockSettings) -> String {
    let Some(time) = clock.decision_time else { return "no clock".to_owned() };
    let [time, bank] = [time, clock.time_bank].map(humantime::format_duration);
    format!("{time} a decision with a bank of {bank}")
}

pub(super) fn replay_command(program: &str, run: &RunReader, match_number: u32, hand: u64) -> String {
    let which = if run.matches.len() > 1 { format!(" --match {match_number}") } else { String::new() };
    format!("{}{which} --hand {hand}", shell_line([program, "replay", &run.dir.to_string_lossy()]))
}

/// A section that counts each kind, and points to its first case.
fn tally(report: &Report, heading: &str, kinds_of: fn(&BotScore) -> &[FaultCount]) -> Option<String> {
    let kinds =
        report.scores.standings.iter().flat_map(|bot| kinds_of(bot).iter().map(move |kind| (bot, kind)));
    let lines = kinds.map(|(bot, kind)| {
        let line =
            format!("{}: {} × {}. The first: {}", bot.name, grouped(kind.count), kind.code, kind.detail);
        let see = kind.hand.map(|hand| {
            format!("    {}\n", replay_command(report.program, report.run, kind.match_number, hand))
        });
        format!("  {}\n{}", printable(&line), see.unwrap_or_default())
    });
    Some(lines.collect::<String>())
        .filter(|lines| !lines.is_empty())
        .map(|lines| format!("{heading}\n{lines}"))
}

/// One section for each bot that forfeited, about the first time that it did.
fn forfeits<'a>(report: &'a Report) -> impl Iterator<Item = String> + 'a {
    report.scores.standings.iter().filter_map(|bot| {
        let all = report
            .scores
            .matches
            .iter()
            .flat_map(|played| played.forfeits.iter().map(move |forfeit| (played, forfeit)));
        let own = all.filter(|(played, forfeit)| played.plan.bots[forfeit.player] == bot.bot).collect_vec();
        let (_, ForfeitRecord { leg, detail, hand, exit, output, .. }) = own.first()?;
        let consequence = match (&report.scores.detail, &report.scores.matches[..]) {
            (Detail::Ring(_), _) => "It was cashed out, and ranks last.".to_owned(),
            (Detail::Tournaments(_), _) => "It was blinded away, and ranks last.".to_owned(),
            (_, [only]) => {
                format!("The referee played for a missing bot in {}.", counted(only.forfeited_hands, "hand"))
            }
            _ => "It ranks last, and its matches count for nobody else.".to_owned(),
        };
        let (legs, in_leg) = match report.scores.detail {
            Detail::Ladder(_) => {
                (format!(" {}", counted(own.len() as u64, "leg")), format!(", leg {}", leg.leg))
            }
            _ => Default::default(),
        };
        let at_hand = hand.map(|hand| format!(", at hand {hand}")).unwrap_or_default();
        let mut lines = vec![
            printable(&format!("{} forfeited{legs}. {consequence}", bot.name)),
            printable(&format!("  First in match {}{in_leg}{at_hand}: {detail}.", leg.match_number)),
        ];
        if let Some((exit, output)) = exit.clone().zip(output.clone()) {
            lines.push(printable(&format!("  Its process {exit}.")));
            lines.push(ProcessExit { exit, output, succeeded: false }.last_lines());
        }
        lines.extend(
            hand.map(|hand| {
                format!("  {}", replay_command(report.program, report.run, leg.match_number, hand))
            }),
        );
        Some(lines.join("\n") + "\n")
    })
}
