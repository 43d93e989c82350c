//! What every point of a small game is worth when a strategy plays itself, and the luck that this finds in a hand.

use felt_arena_engine::{Action, CardSet, Chips, Event, Seat, Setup};
use itertools::Itertools;

use super::{SmallGame, tree::Node};
use crate::Table;

/// A `HandLuck` is the part of seat 0's winnings in one hand that AIVAT (Burch and others, 2018) puts down to luck, in
/// chips. Each part has a mean of zero, whatever the other player does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HandLuck {
    /// The luck of the other player's cards and of the board.
    pub cards: f64,
    /// The luck of the strategy's picks among its actions.
    pub actions: f64,
    /// The luck of the strategy's own cards, among all with which it would have played so.
    pub own_cards: f64,
}

/// A `SelfPlay` has what seat 0 wins from each node on, if both seats play one strategy.
pub struct SelfPlay {
    values: Vec<f64>,
    /// The most chips that a hand can cost.
    largest_loss: f64,
}

/// A `Holding` is a hand that the strategy's player may have, with the node to which it leads.
struct Holding {
    cards: CardSet,
    node: usize,
    /// The chance of playing to the node with these cards.
    reach: f64,
}

impl SelfPlay {
    pub fn new(game: &SmallGame, strategy: &[f64]) -> Self {
        let mut values = vec![0.0; game.nodes.len()];
        let mut largest_loss = 0.0;
        for (index, node) in game.nodes.iter().enumerate().rev() {
            values[index] = match node {
                Node::End(chips) => {
                    largest_loss = chips.abs().max(largest_loss);
                    *chips
                }
                Node::Chance(children) => {
                    values[children.clone()].iter().sum::<f64>() / children.len() as f64
                }
                Node::Turn { set, first_child } => {
                    let shares = &strategy[game.sets[*set].places.clone()];
                    shares.iter().zip(&values[*first_child..]).map(|(share, value)| share * value).sum()
                }
            };
        }
        Self { values, largest_loss }
    }

    /// Returns the ratio of a hand's stakes to the `solved` ones, or `None` if its stacks allow other betting.
    pub fn scale_to(&self, solved: &Table, setup: &Setup) -> Option<f64> {
        let solved = solved.setup();
        let scale = setup.min_bet as f64 / solved.min_bet as f64;
        let is_scaled = |own: Chips, other: Chips| {
            i128::from(own) * i128::from(setup.min_bet) == i128::from(other) * i128::from(solved.min_bet)
        };
        // A fixed-limit strategy also plays where an ante or the big bet is in another ratio to the small bet.
        let forced = solved.seats.iter().zip(&setup.seats);
        let forced = forced.flat_map(|(own, other)| [(own.ante, other.ante), (own.blind, other.blind)]);
        let amounts = forced.chain([(solved.big_bet, setup.big_bet)]).collect_vec();
        let are_all_scaled = amounts.iter().all(|&(own, other)| is_scaled(own, other));
        let ratios = amounts.iter().map(|&(own, other)| other as f64 / own.max(1) as f64);
        let largest_scale = ratios.fold(scale, f64::max);
        let seats_agree = solved.seats.iter().zip(&setup.seats).all(|(own, other)| {
            let never_all_in = (own.stack as f64).min(other.stack as f64 / largest_scale) > self.largest_loss;
            never_all_in || (are_all_scaled && is_scaled(own.stack, other.stack))
        });
        seats_agree.then_some(scale)
    }

    /// Returns the luck in a whole hand in which `player` played the strategy, at the stakes that were solved. It returns
    /// `None` if the hand leaves the game's tree.
    pub fn luck(
        &self,
        game: &SmallGame,
        strategy: &[f64],
        deck: CardSet,
        events: &[Event],
        player: Seat,
    ) -> Option<HandLuck> {
        let dealt = events.iter().filter_map(|event| match event {
            Event::Dealt { cards, .. } => Some(cards.set()),
            _ => None,
        });
        let holes: [CardSet; 2] = dealt.collect_array()?;
        let mut stub = deck - holes[1 - player];
        let holding = |cards: Vec<_>| {
            let mut holes = holes;
            holes[player] = cards.into_iter().collect();
            let second = dealt_child(game, 0, deck, holes[0])?;
            let node = dealt_child(game, second, deck - holes[0], holes[1])?;
            Some(Holding { cards: holes[player], node, reach: 1.0 })
        };
        let mut range: Vec<_> =
            stub.iter().combinations(holes[player].len()).map(holding).collect::<Option<_>>()?;

        let mut luck = HandLuck { cards: self.value_of(&range) - self.values[0], ..HandLuck::default() };
        for event in events {
            let before = self.value_of(&range);
            if let Event::Board(cards) = event {
                range.retain(|holding| holding.cards - cards.set() == holding.cards);
                for holding in &mut range {
                    holding.node = dealt_child(game, holding.node, stub - holding.cards, cards.set())?;
                }
                stub = stub - cards.set();
                luck.cards += self.value_of(&range) - before;
            } else if let Some((seat, action)) = event.action() {
                for holding in &mut range {
                    let Node::Turn { set, first_child } = game.nodes[holding.node] else { return None };
                    let index = game.index_of(set, action)?;
                    holding.node = first_child + index;
                    if seat == player {
                        holding.reach *= strategy[game.sets[set].places.start + index];
                    }
                }
                if seat == player {
                    luck.actions += self.value_of(&range) - before;
                }
            }
        }
        let held = range.iter().find(|holding| holding.cards == holes[player] && holding.reach > 0.0)?;
        luck.own_cards = self.values[held.node] - self.value_of(&range);
        Some(luck)
    }

    fn value_of(&self, range: &[Holding]) -> f64 {
        let total: f64 = range.iter().map(|holding| holding.reach).sum();
        range.iter().map(|holding| holding.reach * self.values[holding.node]).sum::<f64>() / total
    }
}

impl SmallGame {
    /// Returns the index of an action among those of an information set. A fixed raise fits at any stakes.
    fn index_of(&self, set: usize, action: Action) -> Option<usize> {
        self.public_turns[self.sets[set].public_turn].actions.iter().position(|&own| match (own, action) {
            (Action::RaiseTo(_), Action::RaiseTo(_)) if self.is_fixed_limit => true,
            _ => own == action,
        })
    }
}

/// Returns the node that follows a chance node when these `cards` are dealt from the `stub`. Its children are in the
/// order of the stub's combinations.
fn dealt_child(game: &SmallGame, node: usize, stub: CardSet, cards: CardSet) -> Option<usize> {
    let Node::Chance(children) = &game.nodes[node] else { return None };
    let ways = |count: usize, among: usize| {
        (0..count).fold(1, |ways, taken| ways * among.saturating_sub(taken) / (taken + 1))
    };
    let mut child = children.start;
    let mut left = cards.len();
    for (passed, card) in stub.iter().enumerate() {
        if cards.contains(card) {
            left -= 1;
        } else if left > 0 {
            child += ways(left - 1, stub.len() - passed - 1);
        }
    }
    (left == 0 && children.contains(&child)).then_some(child)
}
