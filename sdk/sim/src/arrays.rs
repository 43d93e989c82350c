//! Moves cards and numbers between NumPy's arrays and Rust's values.

use felt_arena_engine::{Card, CardSet, Cards};
use numpy::{
    Element, IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2,
    ndarray::{Array2, ArrayView1},
};
use pyo3::prelude::*;

use crate::invalid;

pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;
pub type Matrix<'py, T> = Bound<'py, PyArray2<T>>;

/// Hands NumPy some rows of this width, without a copy.
pub fn matrix<T: Element>(py: Python<'_>, values: Vec<T>, width: usize) -> Matrix<'_, T> {
    let rows = Array2::from_shape_vec((values.len() / width, width), values);
    rows.expect("the values are whole rows").into_pyarray(py)
}

/// Reads the numbers of different cards of a deck. The error says what is wrong with them.
pub fn cards_of(numbers: ArrayView1<u8>, deck: CardSet) -> Result<Cards, String> {
    let mut cards = Cards::NONE;
    read_into(&mut cards, &numbers.to_vec(), deck).map(|()| cards)
}

/// Reads each row as cards. `name` is what the user calls the array.
pub fn rows_of_cards(name: &str, rows: &PyReadonlyArray2<u8>, deck: CardSet) -> PyResult<Vec<Cards>> {
    let rows = rows.as_array();
    let rows = rows.as_standard_layout();
    let numbers = rows.as_slice().expect("the standard layout is one slice");
    let mut all = vec![Cards::NONE; rows.nrows()];
    for (index, (cards, row)) in all.iter_mut().zip(numbers.chunks(rows.ncols().max(1))).enumerate() {
        read_into(cards, row, deck).map_err(|cause| invalid(format!("{name}[{index}]: {cause}")))?;
    }
    Ok(all)
}

/// Cards are written in their final place, since copying a list just after writing its bytes stalls the processor.
#[inline]
fn read_into(cards: &mut Cards, numbers: &[u8], deck: CardSet) -> Result<(), String> {
    if numbers.len() > Cards::CAPACITY {
        return Err(format!("there are {} cards, and the limit is {}", numbers.len(), Cards::CAPACITY));
    }
    let mut left = deck;
    for &number in numbers {
        match Card::from_index(number) {
            Some(card) if left.contains(card) => {
                left = left - CardSet::of(card);
                cards.push(card);
            }
            Some(card) if deck.contains(card) => return Err(format!("{card} is there twice")),
            Some(card) => return Err(format!("{card} is not in this game's deck")),
            None => return Err(format!("{number} is no card; cards run from 0 to 51")),
        }
    }
    Ok(())
}

/// `RangeArrays` are the arrays of a Python `Range`.
#[derive(FromPyObject)]
pub struct RangeArrays<'py> {
    hands: PyReadonlyArray2<'py, u8>,
    weights: PyReadonlyArray1<'py, f64>,
}

impl RangeArrays<'_> {
    /// Returns each hand with its weight. The arrays are checked here, since the user may have changed them.
    pub fn read(&self, name: &str, deck: CardSet) -> PyResult<Vec<(Cards, f64)>> {
        let hands = rows_of_cards(&format!("{name}.hands"), &self.hands, deck)?;
        let weights = self.weights.as_array();
        if weights.len() != hands.len() {
            return Err(invalid(format!("{name} has {} hands and {} weights", hands.len(), weights.len())));
        }
        if let Some(index) = weights.iter().position(|weight| !(0.0..=f64::from(f32::MAX)).contains(weight)) {
            let weight = weights[index];
            return Err(invalid(format!(
                "{name}.weights[{index}] is {weight}; give a finite weight of 0 or more"
            )));
        }
        Ok(hands.into_iter().zip(weights.iter().copied()).collect())
    }
}
