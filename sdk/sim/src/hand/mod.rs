//! The Python class `Hand`: one hand, for search and for CFR.

mod from_turn;
mod key;
mod open_deck;

use std::{collections::BTreeMap, sync::Arc};

use felt_arena_engine::{self as engine, Action, Card, CardSet, Chips, Dealer, Seat, Seed};
use from_turn::GivenRange;
use itertools::Itertools;
use numpy::IntoPyArray;
use open_deck::OpenDeck;
use pyo3::{
    exceptions::PyTypeError,
    intern,
    prelude::*,
    types::{PyDict, PyInt, PyString},
};

use crate::{
    arrays::Vector,
    encoding::{Encoding, Offer, SeatView},
    game::Game,
    invalid, seed_text,
};

/// A `Play` is a hand together with the source of its cards.
#[derive(Clone)]
enum Play {
    /// The cards are those of a seed's deal.
    Dealt(Dealer),
    Open(OpenDeck),
}

#[pyclass(module = "felt_arena_sim")]
#[derive(Clone)]
pub struct Hand {
    play: Play,
    encoding: Arc<Encoding>,
    /// The index of the hand's game in a mixed game.
    game: usize,
    /// Players who declare at once are asked in the order of their seats, but this one first.
    first_to_declare: Seat,
}

#[pymethods]
impl Hand {
    #[new]
    #[pyo3(signature = (game = None, *, seed = None, deal = 1, **options))]
    fn new(
        py: Python,
        game: Option<Bound<PyAny>>,
        seed: Option<Bound<PyAny>>,
        deal: u64,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Self> {
        if deal == 0 {
            return Err(invalid("deals count from 1"));
        }
        let game = Game::of(&game.unwrap_or_else(|| PyString::new(py, "holdem").into_any()), options)?;
        let rules = &game.get().rules;
        let (game, rules_of_hand, setup) = rules.of_deal(deal);
        let play = match seed {
            Some(seed) => {
                let deck = Seed::new(&seed_text(&seed)?).deck(deal);
                Play::Dealt(Dealer::new(rules_of_hand, setup, deck).map_err(invalid)?)
            }
            None if deal > 1 && !rules.settings.is_mixed() => {
                return Err(invalid("`deal` is the number of a seed's deal; give `seed` too"));
            }
            None => Play::Open(OpenDeck::new(rules_of_hand, setup)?),
        };
        Ok(Self { play, encoding: Arc::clone(&rules.encoding), game, first_to_declare: 0 })
    }

    #[staticmethod]
    #[pyo3(signature = (turn, *, bets = None, ranges = None, seed = None, chance = false))]
    fn from_turn(
        turn: &Bound<PyAny>,
        bets: Option<Vec<f64>>,
        ranges: Option<BTreeMap<Seat, GivenRange>>,
        seed: Option<u64>,
        chance: bool,
    ) -> PyResult<Self> {
        let to_bytes = turn.getattr_opt(intern!(turn.py(), "to_bytes"))?;
        let to_bytes = to_bytes.filter(|_| !turn.is_instance_of::<PyInt>()).ok_or_else(|| {
            PyTypeError::new_err(
                "from_turn() takes a Turn of the Python SDK, which must be as new as this package",
            )
        })?;
        let line = to_bytes.call0()?;
        let (open, seat) = from_turn::rebuild(line.extract()?, &ranges.unwrap_or_default(), seed, chance)?;
        let encoding = Encoding::new(&[*open.hand().game()], open.hand().players().len(), bets)?;
        Ok(Self { play: Play::Open(open), encoding: Arc::new(encoding), game: 0, first_to_declare: seat })
    }

    #[getter]
    fn is_over(&self) -> bool {
        self.hand().is_over()
    }

    #[getter]
    fn is_chance(&self) -> bool {
        !self.possible_cards().is_empty()
    }

    #[getter]
    fn seat(&self) -> Option<Seat> {
        let is_first = self.hand().legal(self.first_to_declare).is_some();
        if is_first { Some(self.first_to_declare) } else { self.hand().turns().next().map(|(seat, _)| seat) }
    }

    #[getter]
    fn seats(&self) -> usize {
        self.hand().players().len()
    }

    #[getter]
    fn round(&self) -> u8 {
        self.hand().round()
    }

    #[getter]
    fn pot(&self) -> Chips {
        self.hand().pot()
    }

    #[getter]
    fn board(&self) -> String {
        self.hand().board().to_string()
    }

    #[getter]
    fn stacks(&self) -> Vec<Chips> {
        self.hand().players().iter().map(|player| player.stack()).collect()
    }

    fn hole(&self, seat: i64) -> PyResult<String> {
        Ok(self.hand().players()[self.viewer(Some(seat))?].hole().to_string())
    }

    fn legal_actions(&self) -> Vec<usize> {
        match self.turn() {
            Some((_, offer)) => self.encoding.actions.legal(&offer).collect(),
            None => self.possible_cards().iter().map(|card| card.index().into()).collect(),
        }
    }

    fn chance_outcomes(&self) -> Vec<(usize, f64)> {
        let cards = self.possible_cards();
        cards.iter().map(|card| (card.index().into(), 1.0 / cards.len() as f64)).collect()
    }

    fn describe(&self, action: i64) -> PyResult<String> {
        let Some((_, offer)) = self.turn() else { return Ok(self.checked_card(action)?.to_string()) };
        Ok(match self.encoding.actions.checked(&offer, action).map_err(invalid)? {
            Action::Fold => "fold".to_owned(),
            Action::CheckOrCall => "check or call".to_owned(),
            Action::RaiseTo(total) => format!("raise to {total}"),
            Action::Discard(cards) => format!("cards {cards}").trim_end().to_owned(),
            Action::Declare(side) => side.name().to_owned(),
        })
    }

    fn amount(&self, action: i64) -> PyResult<Chips> {
        let (_, offer) = self.turn().ok_or_else(|| invalid("it is no player's turn"))?;
        let action = self.encoding.actions.checked(&offer, action).map_err(invalid)?;
        Ok(if let Action::RaiseTo(total) = action { total } else { 0 })
    }

    fn apply(&mut self, action: i64) -> PyResult<()> {
        if let Some((seat, offer)) = self.turn() {
            return self.act(seat, self.encoding.actions.checked(&offer, action).map_err(invalid)?);
        }
        let card = self.checked_card(action)?;
        match &mut self.play {
            Play::Open(open) => open.deal(card),
            Play::Dealt(_) => unreachable!("a dealer leaves no card to chance"),
        }
    }

    fn raise_to(&mut self, chips: Chips) -> PyResult<()> {
        self.act(self.seat().ok_or_else(|| invalid("it is no player's turn"))?, Action::RaiseTo(chips))
    }

    fn child(&self, action: i64) -> PyResult<Self> {
        let mut child = self.clone();
        child.apply(action).map(|()| child)
    }

    #[pyo3(name = "clone")]
    fn copy(&self) -> Self {
        self.clone()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    fn payoffs(&self) -> PyResult<Vec<Chips>> {
        if !self.is_over() {
            return Err(invalid("the hand is not over, so it has no payoffs yet"));
        }
        Ok(self.hand().payoffs().collect())
    }

    #[pyo3(signature = (seat = None))]
    fn key(&self, seat: Option<i64>) -> PyResult<String> {
        Ok(key::information_set(self.hand(), self.viewer(seat)?))
    }

    #[pyo3(signature = (seat = None))]
    fn observation<'py>(&self, py: Python<'py>, seat: Option<i64>) -> PyResult<Vector<'py, f32>> {
        let mut view = SeatView::default();
        view.read_hand(self.hand(), self.viewer(seat)?, self.game, &self.encoding.layout);
        let mut observation = Vec::new();
        self.encoding.layout.add_observation(&view, &mut observation);
        Ok(observation.into_pyarray(py))
    }

    fn mask<'py>(&self, py: Python<'py>) -> Vector<'py, bool> {
        let mut mask = Vec::new();
        self.encoding.actions.add_mask(self.turn().as_ref().map(|(_, offer)| offer), &mut mask);
        mask.into_pyarray(py)
    }

    fn __repr__(&self) -> String {
        let holes = self.hand().players().iter().map(|player| format!("{:?}", player.hole())).join(" ");
        let state = match self.seat() {
            Some(seat) => format!("seat {seat} to act"),
            None if self.is_over() => format!("over, with payoffs {:?}", self.hand().payoffs().collect_vec()),
            None => "a card to come".to_owned(),
        };
        format!("<Hand: {holes}, board {:?}, pot {}, {state}>", self.hand().board(), self.pot())
    }
}

impl Hand {
    fn hand(&self) -> &engine::Hand {
        match &self.play {
            Play::Dealt(dealer) => dealer.hand(),
            Play::Open(open) => open.hand(),
        }
    }

    fn turn(&self) -> Option<(Seat, Offer)> {
        let seat = self.seat()?;
        Some((seat, Offer::in_hand(self.hand(), seat)?))
    }

    fn act(&mut self, seat: Seat, action: Action) -> PyResult<()> {
        match &mut self.play {
            Play::Dealt(dealer) => dealer.act(seat, action).map_err(invalid),
            Play::Open(open) => open.act(seat, action),
        }
    }

    /// Returns the cards that may come next, which are none unless the hand waits for one.
    fn possible_cards(&self) -> CardSet {
        match &self.play {
            Play::Dealt(_) => CardSet::EMPTY,
            Play::Open(open) => open.possible_cards(),
        }
    }

    fn checked_card(&self, number: i64) -> PyResult<Card> {
        if self.is_over() {
            return Err(invalid("the hand is over, so no action is legal"));
        }
        let possible = self.possible_cards();
        let card = u8::try_from(number).ok().and_then(Card::from_index);
        card.filter(|&card| possible.contains(card)).ok_or_else(|| {
            let legal = possible.iter().map(|card| format!("{} ({card})", card.index())).join(", ");
            invalid(format!("a card is due, and {number} cannot come; the possible ones are {legal}"))
        })
    }

    /// Returns the seat that is given, or else the one to act.
    fn viewer(&self, seat: Option<i64>) -> PyResult<Seat> {
        let Some(seat) = seat else {
            return self.seat().ok_or_else(|| invalid("it is no player's turn, so give a seat"));
        };
        let known = usize::try_from(seat).ok().filter(|&seat| seat < self.seats());
        known.ok_or_else(|| invalid(format!("there is no seat {seat}; seats are 0 to {}", self.seats() - 1)))
    }
}
