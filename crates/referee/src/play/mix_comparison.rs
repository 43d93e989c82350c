//! Sets the probabilities of two answers to one turn side by side.

use felt_arena_engine::Action;

use crate::record::MixChoice;

/// Probabilities that are this close count as equal. That allows for 32-bit arithmetic in another order, as when a
/// network is given other batches.
const TOLERANCE: f64 = 1e-5;

/// The probability of one action in the recorded answer and in the new one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ComparedChoice {
    pub action: Action,
    pub recorded: f64,
    pub now: f64,
}

impl ComparedChoice {
    /// Returns whether the two probabilities differ by more than rounding explains.
    pub fn differs(&self) -> bool {
        (self.recorded - self.now).abs() > TOLERANCE
    }
}

/// Lists each action of either mix once, with the sum of its probabilities in each.
pub(super) fn compare(recorded: &[MixChoice], now: &[MixChoice]) -> Vec<ComparedChoice> {
    let probability_in = |mix: &[MixChoice], action: Action| {
        let choices = mix.iter().filter(|choice| is_same_action(choice.action, action));
        // An empty `sum` of floats is -0.0, which would be printed with its sign.
        choices.fold(0.0, |sum, choice| sum + choice.probability)
    };
    let mut compared: Vec<ComparedChoice> = Vec::new();
    for &MixChoice { action, .. } in recorded.iter().chain(now) {
        if !compared.iter().any(|listed| is_same_action(listed.action, action)) {
            compared.push(ComparedChoice {
                action,
                recorded: probability_in(recorded, action),
                now: probability_in(now, action),
            });
        }
    }
    compared
}

/// Returns whether two actions have the same effect. The order of discards makes no difference.
pub(super) fn is_same_action(one: Action, other: Action) -> bool {
    match (one, other) {
        (Action::Discard(one), Action::Discard(other)) => one.set() == other.set(),
        _ => one == other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mix(choices: &[(Action, f64)]) -> Vec<MixChoice> {
        choices.iter().map(|&(action, probability)| MixChoice { action, probability }).collect()
    }

    #[test]
    fn order_repeats_and_rounding_are_no_difference() {
        let throw = |cards: &str| Action::Discard(cards.parse().unwrap());
        let recorded = mix(&[(throw("2c9d"), 0.3), (throw(""), 0.7)]);
        let now = mix(&[(throw(""), 0.7f32.into()), (throw("9d2c"), 0.1), (throw("2c9d"), 0.2)]);
        let compared = compare(&recorded, &now);
        assert_eq!(compared.len(), 2);
        assert!(!compared.iter().any(ComparedChoice::differs), "{compared:?}");
    }

    #[test]
    fn an_action_that_one_mix_lacks_has_no_chance_in_it() {
        let recorded = mix(&[(Action::CheckOrCall, 1.0)]);
        let now = mix(&[(Action::Fold, 0.0001), (Action::CheckOrCall, 0.9999)]);
        let compared = compare(&recorded, &now);
        assert_eq!(compared[1], ComparedChoice { action: Action::Fold, recorded: 0.0, now: 0.0001 });
        assert!(compared.iter().all(ComparedChoice::differs));
    }
}
