//! The probabilities of a recorded answer and of a new one, side by side.

use felt_arena_referee::play::ComparedChoice;
use itertools::Itertools;

use super::story::describe_action;

/// This many decimals of a percentage show any two probabilities that differ.
const MOST_DECIMALS: usize = 3;

/// Describes each action, as in "folds 25.0% -> 40.0%, checks or calls 75.0% -> 60.0%". It uses the fewest decimals
/// that show every change.
pub(super) fn describe_mix_changes(choices: &[ComparedChoice]) -> String {
    let shows_every_change = |&decimals: &usize| {
        let mut changed = choices.iter().filter(|choice| choice.differs());
        changed.all(|choice| percentage(choice.recorded, decimals) != percentage(choice.now, decimals))
    };
    let decimals = (1..MOST_DECIMALS).find(shows_every_change).unwrap_or(MOST_DECIMALS);
    let describe = |choice: &ComparedChoice| {
        let [recorded, now] = [choice.recorded, choice.now].map(|chance| percentage(chance, decimals));
        format!("{} {recorded} -> {now}", describe_action(choice.action))
    };
    choices.iter().map(describe).join(", ")
}

fn percentage(probability: f64, decimals: usize) -> String {
    format!("{:.decimals$}%", 100.0 * probability)
}
