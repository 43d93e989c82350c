//! The standings, and the cross-table as a heat map.

use std::collections::HashMap;

use askama::Template;
use felt_arena_referee::settings::LadderRanking;
use felt_arena_text::{counted, grouped, printable};
use itertools::Itertools;

use super::{MatchPage, front::FrontPage, sweep::SweepSection};
use crate::contest::DID_NOT_START;
use crate::viewer::{MOST_IN_CROSS_TABLE, ShownProblem, StandingsRow};
use crate::web::{
    Answer, Bar, Link, Page, PageContext, PageResult, Reply, Signed, chart,
    markup::{LongName, amount},
};

#[derive(Template)]
#[template(path = "standings.html")]
struct StandingsBody<'a> {
    context: &'a PageContext<'a>,
    /// The HTML of the run's match, if it has only one.
    only_match: String,
    problems: Vec<ShownProblem>,
}

#[derive(Template)]
#[template(path = "empty.html")]
struct EmptyRunBody {
    is_local: bool,
}

struct HeatCell {
    class: String,
    text: String,
    margin: String,
    href: Option<String>,
}

pub fn answer(context: &PageContext) -> PageResult {
    if context.wants_json {
        return Ok(Answer::Complete(Reply::new("application/json", context.standings.json().to_owned())));
    }
    let is_empty = context.standings.hands == 0 && context.progress.stored == 0;
    let mut page = if is_empty {
        let body = EmptyRunBody { is_local: !context.kind.has_host_pages() };
        Page::new("No hands yet", context.game_line(), body)
    } else {
        let only_match =
            context.kind.only_match(context).map(|only| MatchPage::new(context, only, false)?.html());
        let problems = context.bot_problems()?;
        let body =
            StandingsBody { context, problems, only_match: only_match.transpose()?.unwrap_or_default() };
        Page::new(
            "Standings",
            format!("{} · {}", context.game_line(), counted(context.standings.hands, "hand")),
            body,
        )
    };
    if context.kind.has_host_pages() {
        let front = FrontPage::new(context, page.body)?;
        page = Page::new(front.terms.title.clone().unwrap_or(page.title), page.subtitle, front);
    }
    page.answer(context.is_live() || is_empty && !context.kind.has_host_pages())
}

/// Returns a row's place as it is shown, such as "=2" for a tie.
pub fn place(row: &StandingsRow) -> String {
    row.place.map_or("–".to_owned(), |place| format!("{}{place}", if row.is_tied { "=" } else { "" }))
}

impl StandingsBody<'_> {
    /// Returns the rows of the bots' current versions, each with its bar.
    fn with_bars<'r>(&self, rows: &'r [StandingsRow]) -> Vec<(&'r StandingsRow, Bar)> {
        let current = rows.iter().filter(|row| self.context.gate.bot(row.bot).is_current);
        let bars = Bar::column(current.clone().map(|row| self.context.format.standings_measure(row)));
        current.zip(bars).collect()
    }

    /// Returns the names of those that won a host's event, once it is scored.
    fn winners(&self) -> Option<String> {
        let PageContext { standings, inner_folder, .. } = self.context;
        let first = standings.rows.iter().filter(|row| row.place == Some(1));
        let is_event = inner_folder.is_some_and(|folder| folder.starts_with("events/"));
        (is_event && !standings.is_provisional)
            .then(|| first.map(|row| self.context.bot_name(row.bot)).join(" and "))
    }

    fn did_not_start(&self, bot: usize) -> bool {
        self.problems.iter().any(|problem| {
            problem.name == self.context.gate.bot(bot).name && problem.summary == DID_NOT_START
        })
    }

    fn has_forfeited_pairing(&self) -> bool {
        self.context.standings.cross_table.iter().any(|pairing| pairing.has_forfeit)
    }

    fn sweeps(&self) -> Vec<SweepSection<'_>> {
        self.context.standings.sweeps.iter().map(|sweep| SweepSection::new(self.context, sweep)).collect()
    }

    /// Returns the sentences that stand under the tables, without their full stops.
    fn remarks(&self) -> Vec<String> {
        let PageContext { gate, standings, kind, .. } = self.context;
        let tables = self.context.format.standings_tables(self.context);
        let has_tie = tables.iter().flat_map(|(_, rows)| *rows).any(|row| row.is_tied);
        let is_provisional = standings.is_provisional;
        let is_run_off = gate.ranking == LadderRanking::RunOff && !is_provisional;
        let unit = self.context.words().standings_unit;
        let meaning = format!("{unit} is the {}s that a bot wins in 100 hands", gate.game.unit_name());
        let lacks_place = |row: &StandingsRow| {
            row.place.is_none() && gate.bot(row.bot).is_current && !gate.bot(row.bot).is_opponent
        };
        let remarks = [
            (unit == self.context.rate_name()).then_some(&*meaning),
            Some("The true figure lies within its 95% interval 19 times in 20"),
            standings
                .rows
                .iter()
                .any(lacks_place)
                .then_some("A bot has no place until it has played enough hands without a forfeit"),
            has_tie.then_some("Bots that share a place, marked =, cannot be told apart yet"),
            is_run_off.then_some("The order is by instant run-off; the rates are against all"),
            is_provisional.then_some("Until all is played and scored, these figures are provisional"),
            kind.standings_remark(),
            Some(gate.method_line()).filter(|line| !line.is_empty()),
        ];
        let cycles = standings.cycles.iter().map(|cycle| cycle.iter().chain(cycle.first()).join(" beats "));
        let cycles = cycles.map(|cycle| printable(&format!("A cycle, which no order can show: {cycle}")));
        remarks.into_iter().flatten().map(str::to_owned).chain(cycles).collect()
    }

    /// Returns the bots of the heat map's columns: a ladder's `opponents`, or else the best bots.
    fn heat_columns(&self) -> Vec<usize> {
        let PageContext { gate, standings, .. } = self.context;
        let has_opponents = gate.bots().any(|bot| bot.is_opponent);
        let is_column = |row: &&StandingsRow| {
            if has_opponents { gate.bot(row.bot).is_opponent } else { row.place.is_some() }
        };
        standings.rows.iter().filter(is_column).take(MOST_IN_CROSS_TABLE).map(|row| row.bot).collect()
    }

    /// Returns a row for each of the best bots, with a cell for each column.
    fn heat_map(&self) -> Vec<(Link, Vec<Option<HeatCell>>)> {
        let PageContext { gate, standings, .. } = self.context;
        let placed = standings.rows.iter().filter(|row| row.place.is_some());
        let bots = placed.take(MOST_IN_CROSS_TABLE).map(|row| row.bot).collect_vec();
        let columns = self.heat_columns();
        if (bots == columns && bots.len() < 3) || gate.matches().len() < 2 || standings.cross_table.is_empty()
        {
            return Vec::new();
        }
        let pairings = standings.cross_table.iter().take_while(|pairing| bots.contains(&pairing.bot));
        let shown = pairings.filter(|pairing| columns.contains(&pairing.opponent));
        let pairings: HashMap<_, _> = shown.map(|one| ((one.bot, one.opponent), one)).collect();
        let most =
            pairings.values().filter_map(|pairing| pairing.rate.value).map(f64::abs).fold(0.0, f64::max);
        let cell = |bot: usize, opponent: usize| {
            let pairing = pairings.get(&(bot, opponent))?;
            let rate = pairing.rate.value?;
            let is_clear = pairing.rate.ci95.is_some_and(|[low, high]| low > 0.0 || high < 0.0);
            let margin = |[_, high]: [f64; 2]| format!("±{}", grouped((high - rate).round() as i128));
            let star = if pairing.has_forfeit { "*" } else { "" };
            Some(HeatCell {
                class: if is_clear { chart::heat(rate, most) } else { "heat unclear".to_owned() },
                text: amount(rate, usize::from(rate.abs() < 10.0)) + star,
                margin: pairing.rate.ci95.map(margin).unwrap_or_default(),
                href: self.context.meetings_href(bot, opponent),
            })
        };
        let cells = |bot: usize| columns.iter().map(|&opponent| cell(bot, opponent)).collect();
        bots.iter().map(|&bot| (self.context.bot_link(bot), cells(bot))).collect()
    }
}
