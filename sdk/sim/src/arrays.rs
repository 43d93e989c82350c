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
    let numbers = numbers.to_vec();
    if read_into(&mut cards, &numbers, deck) { Ok(cards) } else { Err(fault(&cards, &numbers, deck)) }
}

/// Reads each row as cards. `name` is what the user calls the array.
pub fn rows_of_cards(name: &str, rows: &PyReadonlyArray2<u8>, deck: CardSet) -> PyResult<Vec<Cards>> {
    let mut all = vec![Cards::NONE; rows.as_array().nrows()];
    read_rows(name, rows, deck, all.iter_mut()).map(|()| all)
}

/// Cards are written in their final place, since copying a list just after writing its bytes stalls the processor.
fn read_rows<'a>(
    name: &str,
    rows: &PyReadonlyArray2<u8>,
    deck: CardSet,
    places: impl Iterator<Item = &'a mut Cards>,
) -> PyResult<()> {
    let rows = rows.as_array();
    let rows = rows.as_standard_layout();
    let numbers = rows.as_slice().expect("the standard layout is one slice");
    for (index, (cards, row)) in places.zip(numbers.chunks(rows.ncols().max(1))).enumerate() {
        if !read_into(cards, row, deck) {
            return Err(invalid(format!("{name}[{index}]: {}", fault(cards, row, deck))));
        }
    }
    Ok(())
}

/// Adds cards until one is wrong, and returns whether none was.
#[inline(always)]
fn read_into(cards: &mut Cards, numbers: &[u8], deck: CardSet) -> bool {
    let mut left = deck;
    numbers.len() <= Cards::CAPACITY
        && numbers.iter().all(|&number| {
            let card = Card::from_index(number).filter(|&card| left.contains(card));
            card.inspect(|&card| {
                left = left - CardSet::of(card);
                cards.push(card);
            })
            .is_some()
        })
}

/// Says what is wrong with the number that comes after the cards that were `read`.
#[cold]
fn fault(read: &Cards, numbers: &[u8], deck: CardSet) -> String {
    let number = numbers[read.len()];
    match Card::from_index(number) {
        _ if numbers.len() > Cards::CAPACITY => {
            format!("there are {} cards, and the limit is {}", numbers.len(), Cards::CAPACITY)
        }
        Some(card) if deck.contains(card) => format!("{card} is there twice"),
        Some(card) => format!("{card} is not in this game's deck"),
        None => format!("{number} is no card; cards run from 0 to 51"),
    }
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
        let count = self.hands.as_array().nrows();
        let weights = self.weights.as_array().to_vec();
        if weights.len() != count {
            return Err(invalid(format!("{name} has {count} hands and {} weights", weights.len())));
        }
        if let Some(index) = weights.iter().position(|weight| !(0.0..=f64::from(f32::MAX)).contains(weight)) {
            let weight = weights[index];
            return Err(invalid(format!(
                "{name}.weights[{index}] is {weight}; give a finite weight of 0 or more"
            )));
        }
        let mut hands: Vec<_> = weights.into_iter().map(|weight| (Cards::NONE, weight)).collect();
        let places = hands.iter_mut().map(|(cards, _)| cards);
        read_rows(&format!("{name}.hands"), &self.hands, deck, places).map(|()| hands)
    }
}
