//! A ladder's parts of the pages: each player's winnings with their interval.

use askama::Template;
use felt_arena_reports::percent;
use felt_arena_text::{counted, grouped, printable};
use itertools::chain;

use super::{Column, FormatPages, FormatWords, best_first};
use crate::viewer::{ListedMatch, MatchResults, StandingsRow};
use crate::web::markup::{amount, escaped};
use crate::web::{Bar, Chart, Fact, MatchPage, PageResult, Series, Signed, chart::interval};

/// `LadderPages` stands for the ladder, which has no settings of its own.
pub struct LadderPages;

#[derive(Template)]
#[template(path = "ladder.html")]
struct LadderSections<'a> {
    page: &'a MatchPage<'a>,
    facts: [Fact; 4],
    /// The players, the best first.
    order: Vec<usize>,
    /// The bar of each player.
    bars: Vec<Bar>,
    /// The charts, each with its bot's name.
    charts: Vec<(String, Chart)>,
}

impl FormatPages for LadderPages {
    fn words(&self, rate_name: &'static str) -> FormatWords {
        FormatWords::for_rates("Matches", rate_name)
    }

    fn match_title(&self, number: u32) -> String {
        format!("Match {number}")
    }

    fn match_heading(&self, listed: ListedMatch) -> Option<String> {
        (listed.bots.len() == 2).then(|| printable(&listed.names().join(" against ")))
    }

    fn match_sections(&self, page: &MatchPage) -> PageResult<String> {
        let MatchResults { summary, scores, .. } = &*page.results;
        let plan = page.visible.plan;
        let planned = (summary.hands < plan.hands()).then(|| format!("of {}", grouped(plan.hands())));
        let facts = [
            Fact::new("Hands", grouped(summary.hands), planned.unwrap_or_default()),
            Fact::new("Decisions", grouped(summary.decisions), ""),
            match plan.legs {
                1 => Fact::new("Duplicate", "No", "each deal is played once"),
                legs => Fact::new("Duplicate", counted(legs.into(), "leg"), "each deal from every seat"),
            },
            Fact::new("Faults", grouped(scores.iter().map(|score| score.fault_count()).sum::<u64>()), ""),
        ];
        let order = best_first(scores.iter().map(|score| &score.estimate));
        // Heads-up, the second chart would be the first upside down.
        let charted = if order.len() == 2 { &order[..1] } else { &order };
        let charted = charted.iter().filter(|_| summary.hands > 0);
        let charts = charted.map(|&player| chart(page, player)).collect();
        let bars = Bar::column(summary.bots.iter().map(|bot| (&bot.estimate).into()));
        Ok(LadderSections { page, facts, order, bars, charts }.render()?)
    }

    fn standings_columns(&self) -> [Column; 4] {
        let cell =
            |row: &StandingsRow| escaped(&row.chance_better_than_next.map(percent).unwrap_or_default());
        Column { heading: "Above next", cell }.among_rate_columns()
    }
}

/// Returns the name of a player's bot, and the chart of its winnings.
fn chart(MatchPage { context, results, .. }: &MatchPage, player: usize) -> (String, Chart) {
    let unit = context.gate.game.stakes().unit() as f64;
    // A line lies so many margins from the corrected winnings or, with `None`, follows the chips as they fell.
    let line = |margins: Option<f64>| {
        let points = results.series.checkpoints.iter().map(move |mark| {
            let point = mark.points[player];
            let shifted = |margins: f64| point.corrected + margins * point.margin;
            [mark.hands as f64, margins.map_or(point.chips as f64, shifted) / unit]
        });
        chain([[0.0, 0.0]], points)
    };
    let labelled = |class: &str, points: Vec<[f64; 2]>| {
        let label = points.last().map(|end| amount(end[1], 0)).unwrap_or_default();
        Series { label, class: class.to_owned(), points }
    };
    let outline = chain(line(Some(1.0)), line(Some(-1.0)).rev()).collect();
    let band = Series { label: String::new(), class: "band".to_owned(), points: outline };
    let raw = results.is_corrected_for_luck.then(|| labelled("raw", line(None).collect()));
    let best = labelled("best", line(Some(0.0)).collect());
    let name = context.bot_name(results.scores[player].bot);
    let hands = counted(results.summary.hands, "hand");
    let unit_name = context.gate.game.unit_name();
    let description = format!("Winnings of {name} over {hands}, which end at {} {unit_name}s", best.label);
    (name, Chart::new(description, chain!([band], raw, [best]).collect(), Vec::new()))
}
