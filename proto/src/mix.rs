//! What the protocol asks of the probabilities in a mix. The referee and the engine's `judge` both go by this.

use crate::v1::Choice;

const MAX_CHOICES: usize = 64;
/// The probabilities may miss 1 by this much, which leaves room for a network's 32-bit rounding.
const TOLERANCE: f64 = 0.001;

/// Returns the choices that have a chance, with probabilities that sum to 1. The error is a sentence that says why the
/// mix is malformed.
pub fn normalise_mix(mut mix: Vec<Choice>, has_action: bool) -> Result<Vec<Choice>, String> {
    if has_action {
        return Err("the reply has both an action and a mix".to_owned());
    }
    if mix.len() > MAX_CHOICES {
        return Err(format!("a mix has at most {MAX_CHOICES} choices, not {}", mix.len()));
    }
    let total: f64 = mix.iter().map(|choice| choice.probability).sum();
    if let Some(choice) = mix.iter().find(|choice| !(0.0..=1.0 + TOLERANCE).contains(&choice.probability)) {
        return Err(format!("{:?} is not a probability from 0 to 1", choice.probability));
    }
    if (total - 1.0).abs() > TOLERANCE {
        return Err(format!("the probabilities sum to {total:?}, not to 1"));
    }
    mix.retain(|choice| choice.probability > 0.0);
    for choice in &mut mix {
        choice.probability /= total;
    }
    Ok(mix)
}
