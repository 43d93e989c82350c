//! Ranks and equities on arrays. `python/felt_arena_sim/_cards.py` brings the arrays into shape first.

use felt_arena_engine::{Card, CardSet, Cards, Matchup, Range, RangeMatchup};
use itertools::Itertools;
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::{
    arrays::{Matrix, RangeArrays, Vector, cards_of, matrix, rows_of_cards},
    game::Game,
    interrupt::interruptible,
    invalid,
};

/// A range may have all the hands of five cards, and no more.
const MAX_RANGE_CARDS: u8 = 5;

#[pyfunction]
pub fn read_cards<'py>(py: Python<'py>, text: &str) -> PyResult<Vector<'py, u8>> {
    let cards = Card::read_all(text).map_err(|error| invalid(format!("{text:?}: {error}")))?;
    Ok(cards.into_iter().map(Card::index).collect_vec().into_pyarray(py))
}

#[pyfunction]
pub fn read_range<'py>(
    py: Python<'py>,
    game: &Game,
    text: &str,
    hole_cards: Option<u8>,
    dead: PyReadonlyArray1<u8>,
) -> PyResult<(Matrix<'py, u8>, Vector<'py, f64>)> {
    let hole_cards = hole_cards.unwrap_or(game.rules.only_game()?.final_hole_cards() as u8);
    if !(1..=MAX_RANGE_CARDS).contains(&hole_cards) {
        return Err(invalid(format!("a range has hands of 1 to {MAX_RANGE_CARDS} cards, not {hole_cards}")));
    }
    let dead: CardSet = dead.as_array().iter().filter_map(|&number| Card::from_index(number)).collect();
    let hands = Range::read(text, hole_cards).map_err(invalid)?.hands_among(game.rules.deck()? - dead);
    let numbers = hands.iter().flat_map(|(cards, _)| cards.iter().map(|card| card.index())).collect();
    let weights = hands.iter().map(|&(_, weight)| weight).collect_vec();
    Ok((matrix(py, numbers, hole_cards.into()), weights.into_pyarray(py)))
}

/// `boards` has a row for each hand.
#[pyfunction]
pub fn rank<'py>(
    py: Python<'py>,
    game: &Game,
    hands: PyReadonlyArray2<u8>,
    boards: PyReadonlyArray2<u8>,
    low: bool,
) -> PyResult<Vector<'py, i32>> {
    let rules = game.rules.only_game()?;
    let ranking = rules.showdown().rankings().nth(low.into());
    let ranking = ranking.ok_or_else(|| invalid("this game has no low half; leave out `low`"))?;
    let hole_cards = hands.as_array().ncols();
    let board_cards = boards.as_array().ncols();
    // Where a set number of hole cards must play, a hand with fewer than the game deals would be ranked too low.
    let is_short = ranking.rule().hole_cards().is_some() && hole_cards != rules.final_hole_cards();
    if is_short || !ranking.takes(hole_cards, board_cards) {
        let cause = format!("this game cannot rank {hole_cards} hole cards with {board_cards} on the board");
        return Err(invalid(format!("{cause}; give as many as its showdown has")));
    }
    let deck = game.rules.deck()?;
    let hands = rows_of_cards("hands", &hands, deck)?;
    let boards = rows_of_cards("board", &boards, deck)?;
    let strengths = interruptible(py, |keep_going| {
        let mut strengths = Vec::with_capacity(hands.len());
        for (index, (hole, board)) in hands.iter().zip(&boards).enumerate() {
            if let Some(card) = hole.iter().find(|card| board.contains(card)) {
                return Err(invalid(format!("hands[{index}]: {card} is on the board too")));
            }
            if index.is_multiple_of(4096) && !keep_going() {
                break;
            }
            strengths.push(ranking.strength(hole, board).0.into());
        }
        Ok(strengths)
    })?;
    Ok(strengths.into_pyarray(py))
}

/// `hands` has the cards of each player of each matchup, and `boards` has a row for each matchup.
#[pyfunction]
pub fn equities<'py>(
    py: Python<'py>,
    game: &Game,
    hands: PyReadonlyArray3<u8>,
    boards: PyReadonlyArray2<u8>,
    samples: u32,
    seed: u64,
) -> PyResult<Matrix<'py, f64>> {
    let rules = game.rules.only_game()?;
    let hands = hands.as_array().to_owned();
    let (_, players, cards) = hands.dim();
    let due = Matchup::hole_cards_in(&rules, players).map_err(invalid)?;
    if cards != usize::from(due) {
        return Err(invalid(format!("a hand has {due} cards in this game, not {cards}")));
    }
    let boards = rows_of_cards("board", &boards, CardSet::FULL)?;
    let shares = interruptible(py, |keep_going| {
        let mut shares = Vec::with_capacity(boards.len() * players);
        for (index, (holes, board)) in hands.outer_iter().zip(&boards).enumerate() {
            let at = |cause: String| invalid(format!("hands[{index}]: {cause}"));
            let ranges = holes.outer_iter().map(|hole| cards_of(hole, CardSet::FULL).map(Range::of));
            let matchup = Matchup::in_game(&rules, ranges.try_collect().map_err(at)?, board, &[]);
            let counted = matchup.and_then(|matchup| match samples {
                0 => matchup.exact(|_| keep_going()),
                _ => matchup.sampled(samples, seed.wrapping_add(index as u64), |_| keep_going()),
            });
            shares.extend(counted.map_err(|error| at(error.to_string()))?.shares);
        }
        Ok(shares)
    })?;
    Ok(matrix(py, shares, players))
}

#[pyfunction]
pub fn range_equities<'py>(
    py: Python<'py>,
    game: &Game,
    hands: PyReadonlyArray2<u8>,
    against: RangeArrays,
    board: PyReadonlyArray1<u8>,
    samples: u32,
    seed: u64,
) -> PyResult<Vector<'py, f64>> {
    let rules = game.rules.only_game()?;
    let hands: Vec<Cards> = rows_of_cards("hands", &hands, CardSet::FULL)?;
    let range = against.read("against", CardSet::FULL)?;
    let board =
        cards_of(board.as_array(), CardSet::FULL).map_err(|cause| invalid(format!("board: {cause}")))?;
    let shares = interruptible(py, |keep_going| {
        let counted = RangeMatchup::new(&rules, &hands, &range, &board).and_then(|matchup| match samples {
            0 => matchup.exact(|_| keep_going()),
            _ => matchup.sampled(samples, seed, |_| keep_going()),
        });
        counted.map_err(invalid)
    })?;
    Ok(shares.into_pyarray(py))
}
