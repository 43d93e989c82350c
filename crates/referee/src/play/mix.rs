//! A mixed strategy: a reply that gives several actions with their probabilities, of which the referee picks one.

use felt_arena_engine::{Hand, Seat};
use felt_arena_proto::{
    normalise_mix,
    v1::{self as proto, FaultCode},
};

use super::answer::{Answer, Question};
use crate::record::{Fault, MixChoice};

fn malformed(detail: String) -> Fault {
    Fault { code: FaultCode::MalformedMix, detail }
}

/// Returns the choices that have a chance, with probabilities that sum to 1.
pub(super) fn read(
    mix: Vec<proto::Choice>,
    has_action: bool,
    question: Question,
) -> Result<Vec<MixChoice>, Fault> {
    let choice = |proto::Choice { action, probability }| match Answer::read_action(action, question) {
        Answer::Action(action) => Ok(MixChoice { action, probability }),
        Answer::Fault(fault) => Err(malformed(format!("one choice cannot be played: {}", fault.detail))),
        _ => unreachable!("an action is read as itself or as a fault"),
    };
    normalise_mix(mix, has_action).map_err(malformed)?.into_iter().map(choice).collect()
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
