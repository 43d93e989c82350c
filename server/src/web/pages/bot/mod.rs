//! One bot: where it wins and loses, how it plays, and how fast.

mod starting_hands;

use std::time::Duration;

use askama::Template;
use felt_arena_reports::{
    analysis::{BotStats, GroupTotals, HandGroup},
    json::BotStatsJson,
};
use felt_arena_text::{counted, grouped, printable};
use itertools::Itertools;
use serde::Serialize;

use super::standings;
use crate::{
    viewer::{ListedMatch, Measure, ShownProblem, VersionResults},
    web::{Answer, Bar, CardRow, Fact, Link, Page, PageContext, PageResult, Signed, chart, markup::share},
};

#[derive(Template)]
#[template(path = "bot.html")]
struct BotBody<'a> {
    context: &'a PageContext<'a>,
    stats: &'a BotStats,
    problems: Vec<ShownProblem>,
    /// The tables of results, each with its title.
    tables: [(&'static str, Vec<ResultRow>); 4],
}

/// A `ResultRow` is a bot's result in some of its hands, such as those against one opponent.
pub struct ResultRow {
    pub name: Link,
    pub hands: u64,
    pub rate: Measure,
    /// The address of those hands, or of their matches.
    pub hands_href: Option<String>,
}

/// A `TimeColumn` is one column of the histogram of decision times.
struct TimeColumn {
    /// The time that all its decisions stayed under.
    bound: Duration,
    share: f64,
    /// The height, in percent of the highest column's.
    height: f64,
}

#[derive(Serialize)]
struct BotPageJson {
    #[serde(flatten)]
    stats: BotStatsJson,
    by_version: Vec<VersionResults>,
}

impl ResultRow {
    pub fn new(name: Link, line: &GroupTotals, hands_href: Option<String>) -> Self {
        let rate = Measure { value: Some(line.per_100()), ci95: None };
        Self { name, hands: line.hands, rate, hands_href }
    }
}

pub fn answer(context: &PageContext, bot: usize) -> PageResult {
    let stats = &context.stats(bot)?;
    let by_version = context.kind.versions(context, bot)?;
    if context.wants_json {
        return Answer::json(&BotPageJson { stats: context.gate.stats_json(stats), by_version });
    }
    let mut positions = Vec::new();
    let mut endings = Vec::new();
    for (&group, line) in &stats.lines {
        let row = |href| ResultRow::new(Link::new(context.gate.group_name(group), ""), line, href);
        match group {
            HandGroup::Position(_, name) => positions.push(row(context.search_href(bot, "position", name))),
            HandGroup::Street(_) | HandGroup::Showdown(_) => endings.push(row(None)),
            _ => {}
        }
    }
    let versions = by_version.into_iter().map(|VersionResults { name, bot, hands, rate }| {
        let name = if name.is_empty() { "unnamed".to_owned() } else { printable(&name) };
        let href = bot.map(|bot| context.bot_link(bot).href).unwrap_or_default();
        ResultRow { name: Link::new(name, href), hands, rate, hands_href: None }
    });
    let tables = [
        ("By opponent", context.kind.opponent_rows(context, stats)),
        ("By position", positions),
        ("By version", versions.collect()),
        ("By where its hand ended", endings),
    ];
    let mut problems = context.bot_problems()?;
    problems.retain(|problem| problem.name == context.gate.bot(bot).name);
    let body = BotBody { context, stats, problems, tables };
    Page::new(context.bot_name(bot), context.game_line(), body).answer(context.is_live())
}

fn bars(rows: &[ResultRow]) -> Vec<Bar> {
    Bar::column(rows.iter().map(|row| row.rate))
}

impl BotBody<'_> {
    fn facts(&self) -> Vec<Fact> {
        let rows = &self.context.standings.rows;
        let standing = rows.iter().filter(|row| row.bot == self.stats.bot).flat_map(|row| {
            let forfeited = if row.has_forfeited { ", forfeited" } else { "" };
            let restarts = (row.restarts > 0).then(|| format!(", {}", counted(row.restarts, "restart")));
            [
                Fact::new("Place", standings::place(row), format!("of {}{forfeited}", rows.len())),
                self.context.format.headline(self.context, row),
                Fact::new(
                    "Hands",
                    grouped(row.hands),
                    counted(row.faults, "fault") + &restarts.unwrap_or_default(),
                ),
            ]
        });
        let habits = self.stats.habits;
        let habits = [
            Fact::new("VPIP", share(habits.vpip.share()), "paid to play"),
            Fact::new("PFR", share(habits.pfr.share()), "raised at once"),
            Fact::new("3-bet", share(habits.three_bet.share()), "raised a raise"),
            Fact::new("Aggression", share(habits.aggression.share()), "in later rounds"),
        ];
        standing.chain(habits).collect()
    }

    /// Returns a link to a costly hand. In a report it leads to the bot's own view, so that this view is written too.
    fn costly_link(&self, match_number: &u32, hand: &u64) -> Link {
        let context = self.context;
        let visible = context.gate.find_match(*match_number as usize).and_then(ListedMatch::visible);
        let own_view = visible
            .filter(|_| context.is_static)
            .and_then(|visible| context.view_href(visible, *hand, self.stats.bot));
        Link::new(
            format!("Hand {}", grouped(*hand)),
            own_view.unwrap_or_else(|| context.hand_href(*match_number, *hand)),
        )
    }

    fn time_facts(&self) -> Vec<Fact> {
        let fact =
            |(name, share)| Some(Fact::new(name, format!("{:.1?}", self.stats.times.quantile(share)?), ""));
        [("Median", 0.5), ("99%", 0.99), ("Longest", 1.0)].into_iter().filter_map(fact).collect()
    }

    /// Groups the decisions by their time, in powers of ten from a microsecond.
    fn time_histogram(&self) -> Vec<TimeColumn> {
        let bound = |power: u32| Duration::from_micros(10u64.pow(power));
        let power = |time| (0..12).find(|&power| time < bound(power)).unwrap_or(12);
        let counts = self.stats.times.lengths().map(|(time, count)| (power(time), count as f64));
        let counts = counts.into_grouping_map().sum();
        let total: f64 = counts.values().sum();
        let most = counts.values().copied().fold(1.0, f64::max);
        let Some((&first, &last)) = counts.keys().minmax().into_option() else { return Vec::new() };
        let column = |power| {
            let count = counts.get(&power).copied().unwrap_or(0.0);
            TimeColumn { bound: bound(power), share: count / total, height: 100.0 * count / most }
        };
        (first..=last).map(column).collect()
    }
}
