//! The betting that a strategy knows, as the engine plays it.

use felt_arena_engine::{Action, Chips, Event, Hand, Seat};
use itertools::Itertools;

use super::buckets;
use crate::{
    Table, TableError,
    public_hand::{Decision, after, deal_any},
};

/// A turn has at most a fold, a call, two sizes of raise and the largest raise.
pub const MAX_MOVES: usize = 5;
const MAX_TURNS: u64 = 20_000;
/// A raise to at least this share of the largest raise is left out, since the two differ little.
const NEARLY_ALL: f64 = 0.6;

/// A `Node` is a point in the betting. Each turn has rows of `T`, for its buckets.
pub enum Node<T> {
    /// A seat has folded, and lost this many of the smallest bet.
    Fold {
        seat: Seat,
        loss: f32,
    },
    /// The worse hand loses this many of the smallest bet.
    Showdown {
        loss: f32,
    },
    Turn(Turn<T>),
}

pub struct Turn<T> {
    pub seat: Seat,
    pub round: usize,
    /// The raises come last, from the smallest up.
    pub moves: Vec<Move>,
    pub children: Vec<Node<T>>,
    pub rows: Vec<T>,
}

/// A `Move` is an action whose size is a share of the pot, so that it can be played at any stakes.
#[derive(Clone, Copy, PartialEq)]
pub enum Move {
    Fold,
    CheckOrCall,
    Raise { share: f64, is_largest: bool },
}

impl<T: Clone + Default> Node<T> {
    /// Returns the root. `row_length` gives the length of a bucket's row, from the number of moves.
    pub fn new(table: &Table, row_length: fn(usize) -> usize) -> Result<Self, TableError> {
        let mut turns_left = MAX_TURNS;
        let too_deep = || TableError::TooDeep { name: table.name().to_owned(), limit: MAX_TURNS };
        let mut root = Self::at(&table.first_turn(), &mut turns_left).ok_or_else(too_deep)?;
        root.for_each_turn(&mut |turn| {
            turn.rows = vec![T::default(); buckets::count(turn.round) * row_length(turn.moves.len())];
        });
        Ok(root)
    }

    fn at(hand: &Hand, turns_left: &mut u64) -> Option<Self> {
        let Some(decision) = Decision::of(hand) else {
            let paid = |seat: Seat| hand.setup().seats[seat].stack - hand.players()[seat].stack();
            let in_bets = |chips: Chips| chips as f32 / hand.setup().min_bet as f32;
            return Some(match hand.players().iter().position(|player| player.has_folded()) {
                Some(seat) => Self::Fold { seat, loss: in_bets(paid(seat)) },
                None => Self::Showdown { loss: in_bets(paid(0).min(paid(1))) },
            });
        };
        *turns_left = turns_left.checked_sub(1)?;
        let (moves, actions): (Vec<_>, Vec<_>) = moves(hand, &decision).unzip();
        let child = |action| {
            let mut next = after(hand, action);
            deal_any(&mut next);
            Self::at(&next, turns_left)
        };
        let children = actions.into_iter().map(child).collect::<Option<_>>()?;
        Some(Self::Turn(Turn {
            seat: decision.seat,
            round: hand.round().into(),
            moves,
            children,
            rows: Vec::new(),
        }))
    }
}

impl<T> Node<T> {
    /// Visits each turn before those that follow it.
    pub fn for_each_turn(&mut self, visit: &mut impl FnMut(&mut Turn<T>)) {
        if let Self::Turn(turn) = self {
            visit(turn);
            turn.children.iter_mut().for_each(|child| child.for_each_turn(visit));
        }
    }

    /// Returns the rows of every turn, in the order of [`for_each_turn`](Self::for_each_turn).
    pub fn all_rows(&mut self) -> Vec<&mut [T]> {
        let Self::Turn(Turn { rows, children, .. }) = self else { return Vec::new() };
        [&mut rows[..]].into_iter().chain(children.iter_mut().flat_map(Self::all_rows)).collect()
    }
}

/// Returns the sizes below the largest, as shares of the pot, after this many bets and raises in a round.
fn sizes(round: u8, raises: usize) -> &'static [f64] {
    match (round, raises) {
        (0, 0) => &[0.75],
        (0, _) => &[1.0],
        (_, 0) => &[0.35, 1.0],
        _ => &[0.75],
    }
}

fn moves(hand: &Hand, decision: &Decision) -> impl Iterator<Item = (Move, Action)> {
    let this_round = hand.events().iter().rev().take_while(|event| !matches!(event, Event::Board(_)));
    let raises = this_round.filter(|event| matches!(event, Event::Raise { .. })).count();
    let largest = decision.raise.map_or(0, |range| range.max);
    let totals = sizes(hand.round(), raises).iter().filter_map(|&share| decision.raise_by(share));
    let totals = totals.filter(move |&total| (total as f64) < NEARLY_ALL * largest as f64).dedup();
    let raise = move |total| {
        (
            Move::Raise { share: decision.share_of_pot(total), is_largest: total == largest },
            Action::RaiseTo(total),
        )
    };
    let fold = (decision.to_call > 0).then_some((Move::Fold, Action::Fold));
    let raises = totals.chain(decision.raise.map(|range| range.max)).map(raise);
    fold.into_iter().chain([(Move::CheckOrCall, Action::CheckOrCall)]).chain(raises)
}
