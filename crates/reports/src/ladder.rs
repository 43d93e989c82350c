//! The report of a ladder: the standings, what is known of their order, and the cross-table.

use felt_arena_referee::settings::Ranking;
use felt_arena_scoring::{Ladder, MatchScore};
use felt_arena_text::{counted, grouped, printable};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    Report,
    json::{bot, estimate_fields, joined, match_fields},
    tables,
    words::rate_name,
};

pub(super) fn terms(Report { scores, .. }: &Report) -> String {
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

pub(super) fn sections(report @ Report { run, scores, .. }: &Report, ladder: &Ladder) -> Vec<String> {
    let (rate_name, corrected) = (rate_name(&run.settings.game), scores.method().luck_correction);
    let mut bots = scores.standings.clone();
    if let [only] = &scores.matches[..] {
        // With one match there is nothing else to go by, so its figures stand, forfeit or not.
        bots = bots
            .iter()
            .filter_map(|ranked| only.bots.iter().find(|bot| bot.bot == ranked.bot))
            .cloned()
            .collect();
    }
    let standings = tables::standings(&bots, &ladder.ranks, rate_name, corrected) + &remarks(report, ladder);
    let cross_table = (scores.matches.len() > 1 && bots.len() > 2)
        .then(|| tables::cross_table(scores, &ladder.cross_table, rate_name));
    [standings].into_iter().chain(cross_table).collect()
}

fn remarks(Report { run, scores, .. }: &Report, ladder: &Ladder) -> String {
    let name = |place: usize| scores.standings[place].name.as_str();
    let run_off = (run.settings.ranking == Ranking::RunOff)
        .then(|| "The order is by instant run-off; the rates are against all.".to_owned());
    let close =
        ladder.ranks.iter().enumerate().filter(|(_, rank)| rank.gap.is_some_and(|gap| !gap.is_clear())).map(
            |(at, rank)| {
                let outlook = match (rank.hands_to_part, rank.gap.and_then(|gap| gap.error)) {
                    (Some(hands), _) => format!(
                        "if the gap is real, about {} for each pairing would part them",
                        counted(rounded(hands), "hand")
                    ),
                    (None, None) => "there are too few hands".to_owned(),
                    (None, Some(_)) => "they are level".to_owned(),
                };
                format!("{} and {} cannot be told apart: {outlook}.", name(at), name(at + 1))
            },
        );
    let cycles = ladder.cycles.iter().map(|cycle| {
        format!(
            "A cycle, which no order can show: {}.",
            cycle.iter().chain(&cycle[..1]).map(|&place| name(place)).join(" beats ")
        )
    });
    run_off
        .into_iter()
        .chain(close)
        .chain(cycles)
        .map(|remark| format!("  {}\n", printable(&remark)))
        .collect()
}

/// Up, to two figures: it is a rough guess.
fn rounded(hands: u64) -> u64 {
    hands.next_multiple_of(10u64.pow(hands.max(1).ilog10().saturating_sub(1)))
}

pub(super) fn json(Report { run, scores, .. }: &Report, ladder: &Ladder) -> Value {
    let standings = scores.standings.iter().zip(&ladder.ranks).map(|(score, rank)| {
        let known = json!({
            "place": rank.place,
            "tied": rank.is_tied,
            "chance_better_than_next": rank.gap.and_then(|gap| gap.chance()),
            "hands_to_part": rank.hands_to_part,
        });
        joined([bot(score), known])
    });
    let cross_table = scores.standings.iter().zip(&ladder.cross_table).flat_map(|(bot, row)| {
        let met = scores.standings.iter().zip(row).filter(|(_, estimate)| estimate.hands > 0);
        met.map(|(opponent, estimate)| {
            let pair = json!({"name": bot.name, "opponent": opponent.name});
            joined([
                pair,
                estimate_fields(estimate),
                json!({"forfeited": bot.forfeited || opponent.forfeited}),
            ])
        })
    });
    let names = |cycle: &Vec<usize>| {
        cycle.iter().map(|&place| scores.standings[place].name.as_str()).collect::<Value>()
    };
    json!({
        "ranking": run.settings.ranking,
        "standings": standings.collect::<Value>(),
        "cycles": ladder.cycles.iter().map(names).collect::<Value>(),
        "cross_table": cross_table.collect::<Value>(),
        "matches": scores.matches.iter().map(|played| match_fields(run, played)).collect::<Value>(),
    })
}
