//! The native part of the Python package `felt_arena_sim`. `python/felt_arena_sim/_native.pyi` documents what it exports.
//!
//! Nothing here knows a rule of poker: the engine plays every hand. [`encoding`] turns what a seat may see into arrays,
//! and an action's number into an action, in the same way for [`tables`], for one [`hand`], and for a [live](live_turns)
//! bot's turns.

mod arrays;
mod encoding;
mod engine_calls;
mod equities;
mod game;
mod hand;
mod interrupt;
mod live_turns;
mod stream;
mod tables;

use std::fmt::Display;

use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::PyString,
};

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        engine_calls::answer_engine_call,
        equities::{equities, range_equities, rank, read_cards, read_range},
        game::{Game, restore_game},
        hand::Hand,
        live_turns::{LiveTurns, check_match, take_turns},
        stream::Stream,
        tables::NativeTables,
    };
}

/// Returns the Python exception for a wrong value.
fn invalid(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// Returns a seed as `arena match --seed` takes it.
fn seed_text(seed: &Bound<PyAny>) -> PyResult<String> {
    if !seed.is_instance_of::<PyString>() && !seed.hasattr("__index__")? {
        return Err(PyTypeError::new_err(format!("`seed` is {seed:?}; give a whole number or some text")));
    }
    seed.str()?.extract()
}
