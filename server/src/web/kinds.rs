//! What the site does differently for each kind of run. [`rules_of`] is the one place that asks which kind a run is.

use felt_arena_referee::settings::RunKind;
use felt_arena_reports::analysis::{BotStats, HandGroup};
use felt_arena_text::printable;
use itertools::{Itertools, chain};

use super::{PageContext, formats::Column, index::Indexer, pages::ResultRow};
use crate::viewer::{ListedBot, VersionResults, VisibleMatch};

pub fn rules_of(kind: &RunKind) -> &'static dyn KindRules {
    match kind {
        RunKind::Single => &SingleRun,
        RunKind::Growing => &GrowingRun,
        RunKind::Served(_) => &ServedRun,
    }
}

/// `KindRules` answer every question about the kind of a run. The defaults are those of a run that is played once.
pub trait KindRules {
    /// Returns whether the site has events, and a page for signing in.
    fn has_host_pages(&self) -> bool {
        false
    }

    /// Returns whether a later invocation may give the matches other numbers, which makes cached figures useless.
    fn may_renumber_matches(&self) -> bool {
        true
    }

    fn lists_newest_first(&self) -> bool {
        false
    }

    fn update_standings(&self, indexer: &mut Indexer) -> anyhow::Result<()> {
        indexer.rank_hands_so_far()
    }

    /// Returns the match that is shown under the standings, because the run has no other.
    fn only_match<'a>(&self, context: &'a PageContext) -> Option<VisibleMatch<'a>> {
        context.gate.matches().exactly_one().ok()?.visible()
    }

    fn standings_columns(&self, context: &PageContext) -> [Column; 4] {
        context.format.standings_columns()
    }

    fn standings_remark(&self) -> Option<&'static str> {
        None
    }

    /// Returns the small words that follow a bot's name in the standings.
    fn tags(&self, _bot: ListedBot) -> Vec<String> {
        Vec::new()
    }

    /// Returns a bot's results against each opponent.
    fn opponent_rows(&self, context: &PageContext, stats: &BotStats) -> Vec<ResultRow> {
        if context.standings.cross_table.is_empty() {
            return opponents_in_stats(context, stats, false);
        }
        let pairings = context.standings.cross_table.iter().filter(|pairing| pairing.bot == stats.bot);
        let rows = pairings.map(|pairing| ResultRow {
            name: context.bot_link(pairing.opponent),
            hands: pairing.hands,
            rate: pairing.rate,
            hands_href: context.meetings_href(stats.bot, pairing.opponent),
        });
        rows.collect()
    }

    /// Returns the results of each version of a bot, the oldest first.
    fn versions(&self, _context: &PageContext, _bot: usize) -> anyhow::Result<Vec<VersionResults>> {
        Ok(Vec::new())
    }
}

struct SingleRun;

impl KindRules for SingleRun {}

struct GrowingRun;

impl KindRules for GrowingRun {
    fn versions(&self, context: &PageContext, bot: usize) -> anyhow::Result<Vec<VersionResults>> {
        context.gate.stored_versions(bot)
    }
}

struct ServedRun;

impl KindRules for ServedRun {
    fn has_host_pages(&self) -> bool {
        true
    }

    fn may_renumber_matches(&self) -> bool {
        false
    }

    fn lists_newest_first(&self) -> bool {
        true
    }

    fn update_standings(&self, indexer: &mut Indexer) -> anyhow::Result<()> {
        indexer.rank_closed_matches()
    }

    fn only_match<'a>(&self, _: &'a PageContext) -> Option<VisibleMatch<'a>> {
        None
    }

    fn standings_columns(&self, _: &PageContext) -> [Column; 4] {
        Column { heading: "Opponents", cell: |row| row.opponents.to_string() }.among_rate_columns()
    }

    fn standings_remark(&self) -> Option<&'static str> {
        Some("A rate is against the whole field, whoever the bot has met so far")
    }

    fn tags(&self, bot: ListedBot) -> Vec<String> {
        let version = bot.has_named_version.then_some(bot.version);
        let owner = (bot.owner != bot.name).then_some(bot.owner);
        chain(version, owner).filter(|tag| !tag.is_empty()).map(printable).collect()
    }

    fn opponent_rows(&self, context: &PageContext, stats: &BotStats) -> Vec<ResultRow> {
        // The cross-table has only the best bots, so the rows come from the statistics.
        opponents_in_stats(context, stats, true)
    }

    fn versions(&self, context: &PageContext, bot: usize) -> anyhow::Result<Vec<VersionResults>> {
        let gate = &context.gate;
        let entrant = gate.bot(bot).entrant;
        let rows = context.standings.rows.iter().filter(|row| gate.bot(row.bot).entrant == entrant);
        let versions = rows.sorted_by_key(|row| row.bot).map(|row| {
            let name = gate.bot(row.bot).version.to_owned();
            VersionResults { name, bot: Some(row.bot), hands: row.hands, rate: row.rate }
        });
        Ok(versions.collect())
    }
}

/// Returns a row for each opponent in a bot's statistics, which leads to their matches if `is_linked`.
fn opponents_in_stats(context: &PageContext, stats: &BotStats, is_linked: bool) -> Vec<ResultRow> {
    let href = |opponent| is_linked.then(|| context.meetings_href(stats.bot, opponent)).flatten();
    let rows = stats.lines.iter().filter_map(|(group, line)| match *group {
        HandGroup::Opponent(opponent) => {
            Some(ResultRow::new(context.bot_link(opponent), line, href(opponent)))
        }
        _ => None,
    });
    rows.collect()
}
