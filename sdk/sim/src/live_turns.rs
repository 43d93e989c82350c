//! Gives a bot in a real match the arrays that `Tables` give, and turns its answers into replies.

use std::sync::Arc;

use felt_arena_engine::Action;
use felt_arena_proto::v1::{self, action::Kind, turn::Legal};
use felt_arena_sdk::internal::split_batch;
use itertools::Itertools;
use numpy::{PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use prost::{Message, bytes::Bytes};
use pyo3::{prelude::*, types::PyBytes};

use crate::{
    arrays::matrix,
    encoding::{Encoding, Offer, Rows, SeatView},
    game::Game,
    invalid,
};

/// The protocol's limit on the choices of a mix.
const MAX_CHOICES: usize = 64;
/// An action that is not legal may have this much of the probability, as a softmax with a large penalty leaves it.
const ROUNDING: f64 = 1e-6;

/// Checks that a policy for `game` can play a match, whose games are given as the texts of their files.
#[pyfunction]
pub fn check_match(game: &Game, name: &str, files: Vec<String>, seats: usize) -> PyResult<()> {
    let own = &game.rules.settings;
    if seats > own.seats {
        let cause = format!("the policy is for {} seats, and this match has {seats}", own.seats);
        return Err(invalid(format!("{cause}; train one with seats={seats}")));
    }
    let games: Vec<_> = files.iter().map(|file| file.parse()).try_collect().map_err(invalid)?;
    if !game.rules.is_like(&games) {
        let cause =
            format!("the policy is for {}, and this match of {name} is dealt or won otherwise", own.preset);
        return Err(invalid(format!("{cause}; play the game that it was trained on")));
    }
    Ok(())
}

/// A `Response` is a `PlayResponse` that has a batch.
#[derive(Message)]
struct Response {
    #[prost(bytes = "bytes", optional, tag = "2")]
    batch: Option<Bytes>,
}

/// Takes an encoded `PlayResponse`. Returns it without its batch's turns, and each of those, still encoded.
#[pyfunction]
pub fn take_turns<'py>(
    response: Bound<'py, PyBytes>,
) -> PyResult<(Bound<'py, PyBytes>, Vec<Bound<'py, PyBytes>>)> {
    let py = response.py();
    let Some(batch) = Response::decode(response.as_bytes()).map_err(invalid)?.batch else {
        return Ok((response, Vec::new()));
    };
    let (rest, turns) = split_batch(&batch).map_err(invalid)?;
    let rest = Response { batch: Some(rest.into()) }.encode_to_vec();
    Ok((PyBytes::new(py, &rest), turns.into_iter().map(|turn| PyBytes::new(py, turn)).collect()))
}

#[pyclass(frozen, module = "felt_arena_sim._native")]
pub struct LiveTurns {
    encoding: Arc<Encoding>,
    offers: Vec<Offer>,
    #[pyo3(get)]
    ids: Vec<u64>,
    #[pyo3(get)]
    observation: Py<PyArray2<f32>>,
    #[pyo3(get)]
    mask: Py<PyArray2<bool>>,
}

#[pymethods]
impl LiveTurns {
    /// `turns` are encoded `Turn` messages.
    #[new]
    fn new(py: Python, game: &Game, turns: Vec<Bound<PyBytes>>) -> PyResult<Self> {
        let encoding = Arc::clone(&game.rules.encoding);
        let mut rows = Rows::with_capacity(&encoding, turns.len());
        let mut offers = Vec::with_capacity(turns.len());
        let mut view = SeatView::default();
        let mut ids = Vec::with_capacity(turns.len());
        // One message is used for all the turns, so that its lists are allocated once.
        let mut turn = v1::Turn::default();
        for encoded in &turns {
            turn.clear();
            turn.merge(encoded.as_bytes()).map_err(invalid)?;
            ids.push(turn.id);
            let is_read = view.read_turn(&turn).is_some();
            if !is_read || !encoding.layout.has_room_for(&view) {
                let own = &game.rules.settings;
                return Err(invalid(format!(
                    "this is no turn of {} at up to {} seats",
                    own.preset, own.seats
                )));
            }
            rows.add(&encoding, &view);
            offers.extend(view.offer);
        }
        let observation = matrix(py, rows.observations, encoding.layout.size()).unbind();
        let mask = matrix(py, rows.masks, encoding.actions.count()).unbind();
        Ok(Self { encoding, offers, ids, observation, mask })
    }

    /// Returns an encoded `Reply` for each turn, from an action's number for each.
    fn replies(&self, numbers: PyReadonlyArray1<i64>) -> PyResult<Vec<Vec<u8>>> {
        let reply = |(row, (offer, &number)): (usize, (&Offer, &i64))| {
            let action =
                self.message(offer, number).map_err(|cause| invalid(format!("row {row}: {cause}")))?;
            Ok(v1::Reply { action: Some(action), ..Default::default() }.encode_to_vec())
        };
        self.offers.iter().zip(numbers.as_array()).enumerate().map(reply).collect()
    }

    /// Does what [`replies`](Self::replies) does, from a row of probabilities for each turn.
    fn mixed_replies(&self, probabilities: PyReadonlyArray2<f64>) -> PyResult<Vec<Vec<u8>>> {
        let probabilities = probabilities.as_array();
        let mut replies = Vec::with_capacity(self.offers.len());
        for (row, (offer, probabilities)) in self.offers.iter().zip(probabilities.outer_iter()).enumerate() {
            let mix = self.mix(offer, probabilities.iter().copied());
            let mix = mix.map_err(|cause| invalid(format!("row {row}: {cause}")))?;
            replies.push(v1::Reply { mix, ..Default::default() }.encode_to_vec());
        }
        Ok(replies)
    }
}

impl LiveTurns {
    fn message(&self, offer: &Offer, number: i64) -> Result<v1::Action, String> {
        let kind = match self.encoding.actions.checked(offer, number)? {
            Action::Fold => Kind::Fold(v1::Fold {}),
            Action::CheckOrCall => Kind::CheckOrCall(v1::CheckOrCall {}),
            Action::RaiseTo(total) => Kind::RaiseTo(total),
            Action::Discard(cards) if matches!(offer.legal, Legal::TurnUp(_)) => {
                Kind::TurnUp(cards.to_string())
            }
            Action::Discard(cards) => Kind::Discard(cards.to_string()),
            Action::Declare(side) => Kind::Declare(v1::Declaration::of(side).into()),
        };
        Ok(v1::Action { kind: Some(kind) })
    }

    fn mix(
        &self,
        offer: &Offer,
        probabilities: impl Iterator<Item = f64>,
    ) -> Result<Vec<v1::Choice>, String> {
        let mut choices = Vec::new();
        for (number, probability) in (0..).zip(probabilities).filter(|&(_, probability)| probability != 0.0) {
            match self.message(offer, number) {
                Ok(action) => choices.push(v1::Choice { action: Some(action), probability }),
                Err(_) if probability.abs() < ROUNDING => {}
                Err(cause) => return Err(format!("{cause}; give it no probability, by using the mask")),
            }
        }
        if choices.len() > MAX_CHOICES {
            let cause =
                format!("{} actions have a chance, and a mix has at most {MAX_CHOICES}", choices.len());
            return Err(format!("{cause}; return one action for this turn"));
        }
        // The referee would count a fault, whereas an exception shows the author where it came from.
        felt_arena_proto::normalise_mix(choices, false)
    }
}
