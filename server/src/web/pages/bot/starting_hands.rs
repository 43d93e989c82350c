//! The grid of a bot's starting hands, in hold'em and in games that are dealt like it.

use felt_arena_engine::{Game, Rank};
use felt_arena_reports::analysis::{BotStats, HandGroup};
use felt_arena_text::counted;
use itertools::Itertools;

use crate::web::{PageContext, chart::heat, markup::amount};

/// The initials of a fold, a call and a raise, in the order in which the statistics count them.
const ACTION_INITIALS: [char; 3] = ['F', 'C', 'R'];

/// A `GridCell` is one starting hand, such as AKs.
pub struct GridCell {
    pub name: String,
    pub href: Option<String>,
    pub heat: String,
    pub winnings: String,
    /// How often the first action was a call, and how often a raise, in percent.
    pub calls: f64,
    pub raises: f64,
    /// The commonest first action and its percentage, such as "R85".
    pub commonest: String,
    /// All of the cell in one sentence.
    pub description: String,
}

/// Returns the grid's rows, or none if the game or the statistics have no starting hands. Suited hands are above the pairs.
pub fn grid(context: &PageContext, stats: &BotStats) -> Vec<Vec<GridCell>> {
    let has_grid = |game: &Game| game.is_board_only() && game.final_hole_cards() == 2;
    let Some(game) = context.gate.game.only_game().filter(has_grid) else { return Vec::new() };
    let lines = stats.lines.iter().filter(|(group, _)| matches!(group, HandGroup::StartingHand(..)));
    let Some(most) = lines.map(|(_, line)| line.per_100().abs()).reduce(f64::max) else { return Vec::new() };
    let cell = |row: Rank, column: Rank| {
        let group = HandGroup::StartingHand(row.max(column), row.min(column), row > column);
        let name = context.gate.group_name(group);
        let line = stats.lines.get(&group).copied().unwrap_or_default();
        let acted = line.first_actions.iter().sum::<u64>().max(1) as f64;
        let percentages @ [folds, calls, raises] =
            line.first_actions.map(|times| 100.0 * times as f64 / acted);
        let commonest = line.first_actions.iter().position_max().filter(|&at| percentages[at] > 0.0);
        let commonest = commonest.map(|at| format!("{}{:.0}", ACTION_INITIALS[at], percentages[at]));
        let per_hand = line.per_100() / 100.0;
        let result = format!("{}, {} a hand", counted(line.hands, "hand"), amount(per_hand, 2));
        let decimals = usize::from(per_hand.abs() < 9.95);
        GridCell {
            description: format!("{name}: {result}; raise {raises:.0}%, call {calls:.0}%, fold {folds:.0}%"),
            href: context.search_href(stats.bot, "cards", &name),
            heat: heat(line.per_100(), most),
            winnings: if line.hands == 0 { String::new() } else { amount(per_hand, decimals) },
            commonest: commonest.unwrap_or_default(),
            calls,
            raises,
            name,
        }
    };
    let ranks = game.deck().ranks().sorted().rev();
    ranks.clone().map(|row| ranks.clone().map(|column| cell(row, column)).collect()).collect()
}
