//! The whole tree of a small game, as the engine plays it.

use std::{collections::HashMap, ops::Range};

use felt_arena_engine::{Action, CardSet, Cards, Chips, Event, Hand, Next, Seat};
use itertools::Itertools;

use super::size;
use crate::{
    MixedAction, Table, TableError,
    public_hand::{self, Decision, after, earlier_turns},
};

/// A `SmallGame` holds every way in which a hand can go.
///
/// A strategy for it is one list of probabilities, in which each information set has a place for each of its actions.
pub struct SmallGame {
    /// The first is the root. The children of a node stand together, after it.
    pub(super) nodes: Vec<Node>,
    pub(super) sets: Vec<InformationSet>,
    pub(super) public_turns: Vec<PublicTurn>,
    turn_of_key: HashMap<PublicKey, usize>,
    pub(super) is_fixed_limit: bool,
}

#[derive(Clone)]
pub(super) enum Node {
    /// The hand is over, and seat 0 has won these chips.
    End(f64),
    /// Each child is as likely as the others.
    Chance(Range<usize>),
    Turn {
        set: usize,
        first_child: usize,
    },
}

pub(super) struct InformationSet {
    pub seat: Seat,
    /// The index of the turn as the table sees it.
    pub public_turn: usize,
    /// The places of its actions in a strategy.
    pub places: Range<usize>,
}

/// A `PublicTurn` is a turn as the table sees it, with an information set for each holding of the seat to act.
pub(super) struct PublicTurn {
    pub hand: Hand,
    pub actions: Vec<Action>,
    pub sets: Vec<(Cards, usize)>,
}

/// These are the cards of the board, street by street and in order within each, and a number for each action.
type PublicKey = (Vec<u8>, Vec<Chips>);

pub(super) fn all_actions(decision: &Decision) -> impl Iterator<Item = Action> + use<> {
    let fold = (decision.to_call > 0).then_some(Action::Fold);
    let raises = decision.raise.into_iter().flat_map(|range| range.min..=range.max);
    fold.into_iter().chain([Action::CheckOrCall]).chain(raises.map(Action::RaiseTo))
}

impl SmallGame {
    pub fn new(table: &Table) -> Result<Self, TableError> {
        size::check(table)?;
        let mut game = Self {
            nodes: vec![Node::End(0.0)],
            sets: Vec::new(),
            public_turns: Vec::new(),
            turn_of_key: HashMap::new(),
            is_fixed_limit: table.is_fixed_limit(),
        };
        game.build(0, table.new_hand());
        Ok(game)
    }

    /// Returns the length of a strategy.
    pub(crate) fn places(&self) -> usize {
        self.sets.last().map_or(0, |set| set.places.end)
    }

    /// Returns what a strategy does with these cards at a hand's turn. Off the tree, it checks or calls.
    pub(crate) fn mix(&self, strategy: &[f64], hand: &Hand, decision: &Decision, hole: Cards) -> MixedAction {
        let choices = self.turn_of_key.get(&self.key(hand)).and_then(|&turn| {
            let turn = &self.public_turns[turn];
            let (_, set) = turn.sets.iter().find(|(own, _)| own.set() == hole.set())?;
            Some(turn.actions.iter().copied().zip(strategy[self.sets[*set].places.clone()].iter().copied()))
        });
        decision.legal_mix(choices.into_iter().flatten())
    }

    /// Makes the node at `index` that of this hand.
    fn build(&mut self, index: usize, mut hand: Hand) {
        if hand.next() == Next::Showdown {
            hand.settle().expect("every card is known");
        }
        let children = match Decision::of(&hand) {
            Some(decision) => all_actions(&decision).map(|action| after(&hand, action)).collect(),
            None => each_deal(&hand),
        };
        let first_child = self.nodes.len();
        self.nodes[index] = match Decision::of(&hand) {
            Some(decision) => Node::Turn { set: self.set_at(&hand, &decision), first_child },
            None if hand.is_over() => Node::End(hand.payoffs().next().unwrap_or(0) as f64),
            None => Node::Chance(first_child..first_child + children.len()),
        };
        self.nodes.resize(first_child + children.len(), Node::End(0.0));
        for (index, child) in (first_child..).zip(children) {
            self.build(index, child);
        }
    }

    /// Returns the information set of a turn, which it adds if it is new.
    fn set_at(&mut self, hand: &Hand, decision: &Decision) -> usize {
        let key = self.key(hand);
        let first_place = self.places();
        let public_turn = *self.turn_of_key.entry(key).or_insert_with(|| {
            let hand = earlier_turns(hand, |_, _| {});
            let actions = all_actions(decision).collect();
            self.public_turns.push(PublicTurn { hand, actions, sets: Vec::new() });
            self.public_turns.len() - 1
        });
        let turn = &mut self.public_turns[public_turn];
        let hole = hand.players()[decision.seat].hole();
        if let Some(&(_, set)) = turn.sets.iter().find(|(own, _)| *own == hole) {
            return set;
        }
        turn.sets.push((hole, self.sets.len()));
        self.sets.push(InformationSet {
            seat: decision.seat,
            public_turn,
            places: first_place..first_place + turn.actions.len(),
        });
        self.sets.len() - 1
    }

    /// A fixed raise is keyed without its amount, so that a strategy holds at any stakes.
    fn key(&self, hand: &Hand) -> PublicKey {
        let streets = hand.events().iter().map(|event| match event {
            Event::Board(cards) => cards.set(),
            _ => CardSet::EMPTY,
        });
        let number = |action| match action {
            Action::RaiseTo(_) if self.is_fixed_limit => 1,
            Action::RaiseTo(total) => total,
            _ => 0,
        };
        let board = streets.flat_map(CardSet::iter).map(|card| card.index()).collect();
        (board, public_hand::actions(hand).map(number).collect())
    }
}

/// Returns the hand after each way to deal the cards that it waits for.
fn each_deal(hand: &Hand) -> Vec<Hand> {
    let (Next::Deal { cards: count, .. } | Next::Board { cards: count }) = hand.next() else {
        return Vec::new();
    };
    let deal = |cards: Vec<_>| {
        let mut next = hand.clone();
        let dealt = match hand.next() {
            Next::Deal { seat, .. } => next.deal(seat, cards.into_iter().collect()),
            _ => next.deal_board(cards.into_iter().collect()),
        };
        dealt.map(|()| next).expect("the cards are in the deck")
    };
    (hand.deck() - hand.cards_in_play()).iter().combinations(count.into()).map(deal).collect()
}
