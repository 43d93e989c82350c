//! What `run` and `match` print at the end.

use itertools::Itertools;

use super::{
    Report, ring, tables, tournament,
    words::{counted, game_line, rate_name},
};
use crate::{
    config::{ClockSettings, GameSettings, shell_line},
    formats::Edition,
    input::{grouped, printable},
    scoring::{Detail, Estimate, MatchScore},
    store::{Run, StoredForfeit},
    transport::Ending,
};

pub fn summary(report: &Report) -> String {
    let Report { run, scores, .. } = report;
    let (terms, body) = match &scores.detail {
        Detail::CrossTable(cells) => (ladder_terms(report), ladder(report, cells)),
        Detail::Ring(books) => (ring::terms(report, books), ring::sections(report, books)),
        Detail::Tournaments(all) => (tournament::terms(report), tournament::sections(report, all)),
    };
    let mut sections = vec![format!(
        "{}\n{terms}, {}\n{}",
        printable(&game_line(&opening_game(run))),
        clock(&run.settings.clock),
        method(report)
    )];
    sections.extend(body);
    sections.extend(faults(report));
    sections.extend(forfeits(report));
    let (dir, seed) = (shell_line([run.dir.to_string_lossy()]), printable(&run.settings.seed));
    sections.push(format!(
        "Record  {dir}\nDigest  {}\nSeed    {seed}\nReplay  {}\n",
        scores.digest, report.rerun
    ));
    sections.join("\n")
}

/// A tournament's stakes are those with which the first event starts.
fn opening_game(run: &Run) -> GameSettings {
    match Edition::of(&run.settings, 1) {
        Some(Edition { event, .. }) => {
            GameSettings { stack: event.stack, ..run.settings.game.at_stakes(&event.levels.nth(1).0) }
        }
        None => run.settings.game.clone(),
    }
}

fn method(Report { run, scores, .. }: &Report) -> &'static str {
    match (scores.method().luck_correction, run.settings.luck_correction) {
        _ if matches!(scores.detail, Detail::Tournaments(_)) => "",
        (true, _) => {
            "Rates are corrected for luck: all-in pots at their expected value, and each street's cards\n"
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

fn ladder(Report { run, scores, .. }: &Report, cells: &[Vec<Estimate>]) -> Vec<String> {
    let (rate_name, corrected) = (rate_name(&run.settings.game), scores.method().luck_correction);
    let [only] = &scores.matches[..] else {
        return vec![
            tables::standings(&scores.standings, rate_name, corrected),
            tables::cross_table(scores, cells, rate_name),
        ];
    };
    // With one match there is nothing else to go by, so its figures stand, forfeit or not.
    let ranked =
        scores.standings.iter().filter_map(|ranked| only.bots.iter().find(|bot| bot.bot == ranked.bot));
    vec![tables::standings(&ranked.cloned().collect_vec(), rate_name, corrected)]
}

fn ladder_terms(Report { scores, .. }: &Report) -> String {
    let range =
        |value: fn(&MatchScore) -> u64, noun| match scores.matches.iter().map(value).minmax().into_option() {
            Some((least, most)) if least < most => format!("{} to {}", grouped(least), counted(most, noun)),
            both => counted(both.unwrap_or_default().0, noun),
        };
    let duplicate = match scores.matches.iter().filter(|played| played.plan.legs > 1).count() {
        0 => "without duplicate".to_owned(),
        all if all == scores.matches.len() => "in duplicate".to_owned(),
        some => format!("{some} of them in duplicate"),
    };
    let matches = counted(scores.matches.len() as u64, "match");
    let (hands, tables) =
        (range(|played| played.hands, "hand"), range(|played| played.tables.into(), "table"));
    format!("{matches} of {hands}, {duplicate}, at {tables}")
}

fn replay_command(report: &Report, match_number: u32, hand: u64) -> String {
    let which =
        if report.scores.matches.len() > 1 { format!(" --match {match_number}") } else { String::new() };
    format!(
        "{}{which} --hand {hand}",
        shell_line([report.program, "replay", &report.run.dir.to_string_lossy()])
    )
}

fn faults(report: &Report) -> Option<String> {
    let kinds = report.scores.standings.iter().flat_map(|bot| bot.faults.iter().map(move |kind| (bot, kind)));
    let lines = kinds.map(|(bot, kind)| {
        let line =
            format!("{}: {} × {}. The first: {}", bot.name, grouped(kind.count), kind.code, kind.detail);
        let see = kind.hand.map(|hand| format!("    {}\n", replay_command(report, kind.match_number, hand)));
        format!("  {}\n{}", printable(&line), see.unwrap_or_default())
    });
    Some(lines.collect::<String>()).filter(|lines| !lines.is_empty()).map(|lines| format!("Faults\n{lines}"))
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
        let (_, StoredForfeit { leg, detail, hand, exit, output, .. }) = own.first()?;
        let consequence = match (&report.scores.detail, &report.scores.matches[..]) {
            (Detail::Ring(_), _) => "It was cashed out, and ranks last.".to_owned(),
            (Detail::Tournaments(_), _) => "It was blinded away, and ranks last.".to_owned(),
            (_, [only]) => {
                format!("The referee played for a missing bot in {}.", counted(only.forfeited_hands, "hand"))
            }
            _ => "It ranks last, and its matches count for nobody else.".to_owned(),
        };
        let (legs, in_leg) = match report.scores.detail {
            Detail::CrossTable(_) => {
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
            lines.push(Ending { exit, output }.last_lines());
        }
        lines.extend(hand.map(|hand| format!("  {}", replay_command(report, leg.match_number, hand))));
        Some(lines.join("\n") + "\n")
    })
}
