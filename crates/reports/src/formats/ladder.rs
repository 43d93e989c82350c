//! The report of a ladder: the standings, what is known of their order, and the cross-table.

use std::collections::BTreeMap;

use felt_arena_referee::{
    plan::{LegId, MatchPlan},
    settings::LadderRanking,
};
use felt_arena_scoring::{Estimate, LadderScores, MatchScore, Rank, Rate};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable};
use itertools::{Itertools, chain};
use serde::Serialize;

use super::{
    FormatJson, FormatReport,
    sweep::{SweepJson, sweep_section},
};
use crate::{
    Report,
    json::{BotJson, EstimateJson, MatchJson},
    text::{
        hand_context::deal_heading,
        tables::{percent, place_cell, rate_table, rate_with_margin, table},
        words::{rate_name, signed},
    },
};

/// A cross-table of more bots than this fits no screen.
const MAX_BOTS_IN_CROSS_TABLE: usize = 16;

impl FormatReport for LadderScores {
    fn overview(&self, report: &Report) -> String {
        let matches = &report.scores.matches;
        let range = |value: fn(&MatchScore) -> u64, noun| {
            let (least, most) = matches.iter().map(value).minmax().into_option().unwrap_or_default();
            let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
            from + &counted(most, noun)
        };
        let duplicate = match matches.iter().filter(|played| played.plan.legs > 1).count() {
            0 => "without duplicate".to_owned(),
            all if all == matches.len() => "in duplicate".to_owned(),
            some => format!("{some} of them in duplicate"),
        };
        let hands = range(|played| played.hands, "hand");
        let tables = range(|played| played.tables.into(), "table");
        format!("{} of {hands}, {duplicate}, at {tables}", counted(matches.len() as u64, "match"))
    }

    fn sections(&self, report: &Report) -> Vec<String> {
        let mut sections = vec![standings(report, self) + &remarks(report, self)];
        sections.extend(self.sweeps.iter().map(|sweep| sweep_section(report, sweep)));
        if report.scores.matches.len() > 1 && report.scores.standings.len() > 2 {
            sections.push(cross_table(report, self));
        }
        sections
    }

    fn describe_forfeit(&self, report: &Report, legs: u64) -> String {
        let consequence = match &report.scores.matches[..] {
            [only] => {
                format!("The referee played for a missing bot in {}", counted(only.forfeited_hands, "hand"))
            }
            _ => "It ranks last, and its matches count for nobody else".to_owned(),
        };
        format!("forfeited {}. {consequence}.", counted(legs, "leg"))
    }

    fn describe_leg(&self, leg: LegId) -> String {
        format!("match {}, leg {}", leg.match_number, leg.leg)
    }

    fn json(&self, report @ Report { run, scores, .. }: &Report) -> FormatJson {
        let bots = &scores.standings;
        let standings = bots.iter().zip(&self.ranks).map(|(score, rank)| LadderStandingJson {
            bot: BotJson::new(score),
            place: rank.place.number,
            tied: rank.place.is_tied,
            chance_better_than_next: rank.gap.and_then(|gap| gap.chance()),
            hands_to_part: rank.hands_to_part,
            opponent: run.settings.bots[score.bot].is_opponent,
            params: run.settings.bots[score.bot].params.clone(),
        });
        let cross_table = bots.iter().zip(&self.cross_table).flat_map(|(bot, row)| {
            let met = bots.iter().zip(row).filter(|(_, estimate)| estimate.hands > 0);
            met.map(|(opponent, estimate)| PairingJson {
                name: bot.name.clone(),
                opponent: opponent.name.clone(),
                estimate: EstimateJson::new(estimate),
                forfeited: bot.forfeited || opponent.forfeited,
            })
        });
        let names = |cycle: &Vec<usize>| cycle.iter().map(|&index| bots[index].name.clone()).collect();
        FormatJson::Ladder(LadderJson {
            ranking: run.settings.ranking,
            standings: standings.collect(),
            cycles: self.cycles.iter().map(names).collect(),
            cross_table: cross_table.collect(),
            sweeps: self.sweeps.iter().map(|sweep| SweepJson::new(report, sweep)).collect(),
            matches: scores.matches.iter().map(|played| MatchJson::new(run, played)).collect(),
        })
    }
}

pub(super) fn hand_heading(run: &RunReader, match_plan: &MatchPlan, hand: u64, redealt: u32) -> String {
    let heading = deal_heading(match_plan, hand, redealt, &run.settings.game);
    format!("Match {} of {}, {heading}", match_plan.number, run.matches.len())
}

fn standings(report: &Report, ladder: &LadderScores) -> String {
    let rows = report.scores.standings.iter().zip(&ladder.ranks).map(|(score, rank)| {
        let above_next = rank.gap.and_then(|gap| gap.chance()).map(percent).unwrap_or_default();
        let cells = [above_next, signed(score.estimate.chips), grouped(score.estimate.hands)];
        let place = match report.run.settings.bots[score.bot].is_opponent {
            true => "-".to_owned(),
            false => place_cell(rank.place.number, rank.place.is_tied),
        };
        (place, score, cells)
    });
    rate_table(report, ["above next", "chips", "hands"], rows)
}

/// Returns the lines under the standings, which say where their order is in doubt.
fn remarks(Report { run, scores, .. }: &Report, ladder: &LadderScores) -> String {
    let name = |index: usize| scores.standings[index].name.as_str();
    let mut remarks = Vec::new();
    if run.settings.ranking == LadderRanking::RunOff {
        remarks.push("The order is by instant run-off; the rates are against all.".to_owned());
    }
    if run.settings.bots.iter().any(|bot| bot.is_opponent) {
        remarks.push("The opponents have no places, since they met other bots than the rest did.".to_owned());
    }
    for (index, [rank, next]) in ladder.ranks.array_windows().enumerate() {
        let one = name(index);
        let other = name(index + 1);
        if rank.place == next.place {
            remarks.push(format!("{one} and {other} cannot be told apart: {}.", outlook(rank)));
        } else if let Some(ahead) = next.clearly_behind.filter(|&ahead| ahead != index) {
            let ahead = name(ahead);
            remarks
                .push(format!("{other} is clearly behind {ahead}, so it does not share the place of {one}."));
        }
    }
    for cycle in &ladder.cycles {
        let names = chain(cycle, &cycle[..1]).map(|&index| name(index)).join(" beats ");
        remarks.push(format!("A cycle, which no order can show: {names}."));
    }
    remarks.iter().map(|remark| format!("  {}\n", printable(remark))).collect()
}

/// Says what it would take to part a bot from the next, with which it shares a place.
fn outlook(rank: &Rank) -> String {
    match (rank.hands_to_part.map(round_up_roughly), rank.gap.and_then(|gap| gap.error)) {
        (Some(hands), _) => {
            format!("if the gap is real, about {} for each pairing would part them", counted(hands, "hand"))
        }
        (None, None) => "there are too few hands".to_owned(),
        (None, Some(_)) => "they are level".to_owned(),
    }
}

/// Rounds a guess up to two significant figures.
fn round_up_roughly(hands: u64) -> u64 {
    hands.next_multiple_of(10u64.pow(hands.max(1).ilog10().saturating_sub(1)))
}

fn cross_table(Report { run, scores, .. }: &Report, ladder: &LadderScores) -> String {
    let bots = &scores.standings;
    // Opponents stand last in the standings. Where there are any, they are the columns, and the other bots the rows.
    let measured = bots.iter().filter(|score| !run.settings.bots[score.bot].is_opponent).count();
    let first_column = if measured < bots.len() { measured } else { 0 };
    let columns = &bots[first_column..];
    if columns.len() > MAX_BOTS_IN_CROSS_TABLE {
        return format!(
            "The cross-table of more than {MAX_BOTS_IN_CROSS_TABLE} bots is printed only with --json.\n"
        );
    }
    let rows = bots[..measured].iter().zip(&ladder.cross_table).map(|(bot, row)| {
        let cells =
            row[first_column..].iter().zip(columns).map(|(&Estimate { per_100, margin, .. }, opponent)| {
                let mark = if bot.forfeited || opponent.forfeited { "*" } else { "" };
                let cell = rate_with_margin(Rate { per_100, margin }, |larger| usize::from(larger < 10.0));
                cell.map_or("·".to_owned(), |cell| cell + mark)
            });
        chain([bot.name.clone()], cells).collect()
    });
    let table = table(chain([""], columns.iter().map(|bot| &*bot.name)), rows, |column| column == 0);
    let rate = rate_name(&run.settings.game);
    let against = if scores.matches[0].bots.len() == 2 { "against" } else { "at tables with" };
    let note = if bots.iter().any(|bot| bot.forfeited) { "  * with a bot that forfeited\n" } else { "" };
    format!("Each row's {rate} {against} each column, with 95% margins\n{table}{note}")
}

/// The results of a ladder.
#[derive(Clone, Debug, Serialize)]
pub struct LadderJson {
    pub ranking: LadderRanking,
    pub standings: Vec<LadderStandingJson>,
    pub cycles: Vec<Vec<String>>,
    pub cross_table: Vec<PairingJson>,
    pub sweeps: Vec<SweepJson>,
    pub matches: Vec<MatchJson>,
}

/// A bot's standing in a ladder.
#[derive(Clone, Debug, Serialize)]
pub struct LadderStandingJson {
    #[serde(flatten)]
    pub bot: BotJson,
    pub place: usize,
    pub tied: bool,
    pub chance_better_than_next: Option<f64>,
    pub hands_to_part: Option<u64>,
    /// Whether the bot is one of the `opponents`, which stand below all others whatever their rates.
    pub opponent: bool,
    pub params: BTreeMap<String, String>,
}

/// A cell of the cross-table: how one bot did against one opponent.
#[derive(Clone, Debug, Serialize)]
pub struct PairingJson {
    pub name: String,
    pub opponent: String,
    #[serde(flatten)]
    pub estimate: EstimateJson,
    pub forfeited: bool,
}
