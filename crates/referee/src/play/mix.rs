//! A reply that gives several actions and their odds, of which the referee picks one.

use felt_arena_engine::{Hand, Legal, Seat};
use felt_arena_proto::v1::{self as proto, FaultCode};

use super::answer::Answer;
use crate::record::{Fault, MixChoice};

const MAX_CHOICES: usize = 64;
/// The probabilities may miss 1 by this much, which leaves room for a network's 32-bit rounding.
const TOLERANCE: f64 = 0.001;

fn malformed(detail: String) -> Fault {
    Fault { code: FaultCode::MalformedMix, detail }
}

/// Returns the choices that have a chance, with probabilities that sum to 1.
pub(super) fn read(mix: Vec<proto::Choice>, has_action: bool, legal: Legal) -> Result<Vec<MixChoice>, Fault> {
    if has_action {
        return Err(malformed("the reply has both an action and a mix".to_owned()));
    }
    if mix.len() > MAX_CHOICES {
        return Err(malformed(format!("a mix has at most {MAX_CHOICES} choices, not {}", mix.len())));
    }
    let total: f64 = mix.iter().map(|choice| choice.probability).sum();
    if let Some(choice) = mix.iter().find(|choice| !(0.0..=1.0 + TOLERANCE).contains(&choice.probability)) {
        return Err(malformed(format!("{:?} is not a probability from 0 to 1", choice.probability)));
    }
    if (total - 1.0).abs() > TOLERANCE {
        return Err(malformed(format!("the probabilities sum to {total:?}, not to 1")));
    }
    let choice = |proto::Choice { action, probability }| match Answer::read_action(action, legal) {
        Answer::Action(action) => Ok(MixChoice { action, probability: probability / total }),
        Answer::Fault(fault) => Err(malformed(format!("one choice cannot be played: {}", fault.detail))),
        _ => unreachable!("an action is read as itself or as a fault"),
    };
    mix.into_iter().filter(|choice| choice.probability > 0.0).map(choice).collect()
}

/// Returns the index of the choice that `lot`, from 0 up to 1, falls on. All must be legal, so that whether a mix is a
/// fault never depends on the pick.
pub(super) fn pick(choices: &[MixChoice], lot: f64, hand: &Hand, seat: Seat) -> Result<usize, Fault> {
    if let Some(illegal) = choices.iter().find_map(|choice| hand.check(seat, choice.action).err()) {
        return Err(malformed(format!("one choice is illegal: {illegal}")));
    }
    let mut below = 0.0;
    let falls_on = |choice: &MixChoice| {
        below += choice.probability;
        lot < below
    };
    Ok(choices.iter().position(falls_on).unwrap_or(choices.len() - 1))
}
