//! Turns what a seat may see into arrays, and an action's number into an action.

mod actions;
mod layout;
mod view;

pub use actions::{Actions, Offer};
use felt_arena_engine::Game;
pub use layout::{Layout, chip_value};
use pyo3::PyResult;
pub use view::SeatView;

/// An `Encoding` is the observation and the actions of one game, which may be mixed, at one size of table.
#[derive(PartialEq)]
pub struct Encoding {
    pub layout: Layout,
    pub actions: Actions,
}

impl Encoding {
    pub fn new(games: &[Game], seats: usize, bets: Option<Vec<f64>>) -> PyResult<Self> {
        Ok(Self { layout: Layout::new(games, seats), actions: Actions::new(games, bets)? })
    }
}

/// `Rows` collect the observations and the masks of many turns.
pub struct Rows {
    pub observations: Vec<f32>,
    pub masks: Vec<bool>,
}

impl Rows {
    pub fn with_capacity(encoding: &Encoding, rows: usize) -> Self {
        Self {
            observations: Vec::with_capacity(rows * encoding.layout.size()),
            masks: Vec::with_capacity(rows * encoding.actions.count()),
        }
    }

    pub fn add(&mut self, encoding: &Encoding, view: &SeatView) {
        encoding.layout.add_observation(view, &mut self.observations);
        encoding.actions.add_mask(view.offer.as_ref(), &mut self.masks);
    }
}
