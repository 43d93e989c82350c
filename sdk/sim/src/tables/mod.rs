//! Many tables, stepped together. `python/felt_arena_sim/_tables.py` wraps this class for users.

mod dealing;
mod pickle;
mod save;

use std::{path::PathBuf, sync::Arc};

use dealing::{Dealing, Table};
use felt_arena_bots::{Builtin, SOLVER_GAMES, solver_plays};
use felt_arena_engine::{Action, Chips};
use felt_arena_text::{did_you_mean, quoted};
use itertools::Itertools;
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::{
    arrays::{Matrix, Vector, matrix},
    encoding::{Offer, Rows, SeatView},
    game::{Game, Rules},
    invalid, seed_text,
};

const TABLES_LOADED_TOGETHER: usize = 16;

/// These are the fields of a Python `StepResult`, in their order.
type StepArrays<'py> = (
    Matrix<'py, f32>,
    Matrix<'py, bool>,
    Vector<'py, i64>,
    Vector<'py, bool>,
    Matrix<'py, f64>,
    Vector<'py, i64>,
    Vector<'py, i64>,
);

/// A `StepResult` collects what one call returns, table by table.
struct StepResult {
    rows: Rows,
    seats: Vec<i64>,
    done: Vec<bool>,
    rewards: Vec<f64>,
    deals: Vec<i64>,
    players: Vec<i64>,
    offers: Vec<Offer>,
    view: SeatView,
}

impl StepResult {
    fn new(dealing: &Dealing, count: usize) -> Self {
        Self {
            rows: Rows::with_capacity(&dealing.rules.encoding, count),
            seats: Vec::with_capacity(count),
            done: vec![false; count],
            rewards: vec![0.0; count * dealing.rules.settings.seats],
            deals: Vec::with_capacity(count),
            players: Vec::with_capacity(count),
            offers: Vec::with_capacity(count),
            view: SeatView::default(),
        }
    }

    /// Adds the turn that the next table waits for.
    fn add_turn(&mut self, dealing: &Dealing, table: &Table) {
        let seat = table.seat_to_act().expect("a table waits for a turn between steps");
        self.view.read_hand(table.hand(), seat, table.game, &dealing.rules.encoding.layout);
        self.rows.add(&dealing.rules.encoding, &self.view);
        self.offers.extend(self.view.offer);
        self.seats.push(seat as i64);
        self.deals.push(table.deal as i64);
        self.players.push(table.player_in(seat) as i64);
    }
}

#[pyclass(module = "felt_arena_sim._native")]
pub struct NativeTables {
    dealing: Dealing,
    count: usize,
    /// This is empty until the first reset.
    tables: Vec<Table>,
    /// What each table's turn offers. All actions are checked against these before any is played.
    offers: Vec<Offer>,
}

#[pymethods]
impl NativeTables {
    /// `bots` has the name of a built-in bot, or `None`, for each player.
    #[new]
    fn new(
        game: &Game,
        count: usize,
        seed: &Bound<PyAny>,
        bots: Vec<Option<String>>,
        rotate: bool,
        keep: usize,
    ) -> PyResult<Self> {
        if bots.len() != game.rules.settings.seats || bots.iter().all(Option::is_some) {
            return Err(invalid("`bots` leaves you no seat; use `arena match` for bots alone"));
        }
        let find = |name| find_bot(name, &game.rules);
        let bots = bots.iter().map(|name| name.as_deref().map(find).transpose()).try_collect()?;
        let dealing = Dealing::new(Arc::clone(&game.rules), &seed_text(seed)?, bots, rotate, keep);
        Ok(Self { dealing, count, tables: Vec::new(), offers: Vec::new() })
    }

    fn reset<'py>(&mut self, py: Python<'py>) -> PyResult<StepArrays<'py>> {
        let step = py.detach(|| {
            self.tables.clear();
            self.dealing.start_counting();
            self.tables = (0..self.count).map(|_| self.dealing.new_table()).try_collect()?;
            PyResult::Ok(self.look())
        })?;
        Ok(self.hand_over(py, step))
    }

    fn step<'py>(&mut self, py: Python<'py>, numbers: PyReadonlyArray1<i64>) -> PyResult<StepArrays<'py>> {
        self.check_in_play()?;
        let numbers = numbers.as_array().to_vec();
        let step = py.detach(|| {
            let actions = self.checked_actions(&numbers)?;
            // An error in play leaves some tables without a hand, so all of them need a reset.
            self.play(&actions).inspect_err(|_| self.tables.clear())
        })?;
        Ok(self.hand_over(py, step))
    }

    fn current<'py>(&mut self, py: Python<'py>) -> PyResult<StepArrays<'py>> {
        self.check_in_play()?;
        let step = py.detach(|| self.look());
        Ok(self.hand_over(py, step))
    }

    #[getter]
    fn hands(&self) -> u64 {
        self.dealing.tally.hands
    }

    #[getter]
    fn chips<'py>(&self, py: Python<'py>) -> Vector<'py, Chips> {
        self.dealing.tally.chips.clone().into_pyarray(py)
    }

    fn save(&self, py: Python, folder: PathBuf) -> PyResult<usize> {
        py.detach(|| save::save(&self.dealing, &folder))
    }

    fn state(&self) -> pickle::State {
        pickle::state(&self.dealing, &self.tables)
    }

    fn restore(&mut self, state: pickle::State) -> PyResult<()> {
        let tables = pickle::restore(&mut self.dealing, state);
        let tables = tables.filter(|tables| tables.is_empty() || tables.len() == self.count);
        self.tables = tables.ok_or_else(|| invalid("these pickled tables are damaged"))?;
        self.offers = self.look().offers;
        Ok(())
    }
}

impl NativeTables {
    fn check_in_play(&self) -> PyResult<()> {
        if self.tables.is_empty() {
            return Err(PyRuntimeError::new_err("no hands are in play; call reset() first"));
        }
        Ok(())
    }

    fn checked_actions(&self, numbers: &[i64]) -> PyResult<Vec<Action>> {
        if numbers.len() != self.count {
            return Err(invalid(format!("there are {} actions for {} tables", numbers.len(), self.count)));
        }
        let mut actions = Vec::with_capacity(self.count);
        for (index, (offer, &number)) in self.offers.iter().zip(numbers).enumerate() {
            let action = self.dealing.rules.encoding.actions.checked(offer, number);
            actions.push(action.map_err(|cause| invalid(format!("table {index}: {cause}")))?);
        }
        Ok(actions)
    }

    fn play(&mut self, actions: &[Action]) -> PyResult<StepResult> {
        let mut step = StepResult::new(&self.dealing, self.count);
        let seats = self.dealing.rules.settings.seats;
        for (index, &action) in actions.iter().enumerate() {
            if index.is_multiple_of(TABLES_LOADED_TOGETHER) {
                self.tables[index..].iter().take(TABLES_LOADED_TOGETHER).for_each(Table::load_into_cache);
            }
            let table = &mut self.tables[index];
            table.act(action).map_err(invalid)?;
            self.dealing.play_bots(table)?;
            if table.hand().is_over() {
                step.done[index] = true;
                for (reward, payoff) in step.rewards[index * seats..].iter_mut().zip(table.hand().payoffs()) {
                    *reward = payoff as f64;
                }
                self.dealing.tally.add(table);
                self.dealing.deal_next(table)?;
            }
            step.add_turn(&self.dealing, table);
        }
        Ok(step)
    }

    /// Returns the turns that the tables wait for, with no hand done.
    fn look(&self) -> StepResult {
        let mut step = StepResult::new(&self.dealing, self.count);
        self.tables.iter().for_each(|table| step.add_turn(&self.dealing, table));
        step
    }

    /// Keeps a step's offers, and gives Python its arrays.
    fn hand_over<'py>(&mut self, py: Python<'py>, step: StepResult) -> StepArrays<'py> {
        self.offers = step.offers;
        let rules = &self.dealing.rules;
        (
            matrix(py, step.rows.observations, rules.encoding.layout.size()),
            matrix(py, step.rows.masks, rules.encoding.actions.count()),
            step.seats.into_pyarray(py),
            step.done.into_pyarray(py),
            matrix(py, step.rewards, rules.settings.seats),
            step.deals.into_pyarray(py),
            step.players.into_pyarray(py),
        )
    }
}

fn find_bot(name: &str, rules: &Rules) -> PyResult<&'static Builtin> {
    let bare = name.strip_prefix("builtin:").unwrap_or(name);
    let (_, game, setup) = rules.of_deal(1);
    if bare == "solver" && (rules.settings.is_mixed() || !solver_plays(&game, &setup)) {
        return Err(invalid(format!("the solver plays only {SOLVER_GAMES}; choose another bot")));
    }
    Builtin::named(bare).ok_or_else(|| {
        invalid(format!(
            "there is no built-in bot {}; {}",
            quoted(bare),
            did_you_mean(bare, Builtin::names())
        ))
    })
}
