//! The kind of CFR bot that an author writes first, as an opponent for `builtin:solver`. It shares no code with that.
//!
//! It folds, calls, bets the pot or goes all-in. It sorts hands into 40 buckets by their equity against a random hand,
//! and learns by external sampling.

use std::{array, fs, path::Path};

use anyhow::Result;
use felt_arena_engine::{
    Action as Played, Card, Dealer, Event, Hand, HighHand, Legal, Next, Preset, Seed, Setup,
};
use felt_arena_sdk::{Action, Bot, EventKind, Turn};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

const BUCKETS: usize = 40;
const ITERATIONS: u32 = 12_000_000;
const EQUITY_SAMPLES: u32 = 100;
/// Each deal serves this many iterations, since its equities take longer than they do.
const ITERATIONS_PER_DEAL: u32 = 4;
const BOARD_CARDS: [usize; 4] = [0, 3, 4, 5];
const POT: usize = 2;
const ALL_IN: usize = 3;

/// These have an entry for a fold, a call, a pot bet and an all-in.
type ByAction = [f64; 4];

enum Node {
    /// Seat 0 wins these chips, or at a showdown wins or loses them.
    End {
        chips: f64,
        is_showdown: bool,
    },
    Turn {
        seat: usize,
        round: usize,
        children: [Option<usize>; 4],
    },
}

pub struct SimpleCfr {
    /// The root is the last.
    nodes: Vec<Node>,
    /// These have a row for each bucket of each node.
    regrets: Vec<ByAction>,
    average: Vec<ByAction>,
}

struct Deal {
    buckets: [[usize; 4]; 2],
    /// This is 1 if seat 0 wins a showdown, and -1 if it loses.
    winner: f64,
}

impl SimpleCfr {
    fn new() -> Self {
        let holdem = Preset::named("holdem").expect("it is a preset");
        let setup = Setup::new(&holdem.stakes, [holdem.stack; 2]);
        let mut nodes = Vec::new();
        add_node(
            &Dealer::new(holdem.game(), setup, Seed::new("tree").deck(1)).expect("it is a preset"),
            &mut nodes,
        );
        let rows = vec![[0.0; 4]; nodes.len() * BUCKETS];
        Self { nodes, regrets: rows.clone(), average: rows }
    }

    pub fn train_into(file: &Path) -> Result<()> {
        let mut cfr = Self::new();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut deck = Card::ALL;
        for _ in 0..ITERATIONS / ITERATIONS_PER_DEAL {
            deck.shuffle(&mut rng);
            let (board, holes) = (&deck[..5], [&deck[5..7], &deck[7..9]]);
            let buckets = holes.map(|hole| BOARD_CARDS.map(|cards| bucket(hole, &board[..cards], &mut rng)));
            let [first, second] = holes.map(|hole| HighHand::of(board).with_all(hole).strength());
            let deal = Deal { buckets, winner: f64::from(first.cmp(&second) as i8) };
            for iteration in 0..ITERATIONS_PER_DEAL as usize {
                cfr.value(cfr.nodes.len() - 1, iteration % 2, &deal, &mut rng);
            }
        }
        Ok(fs::write(file, serde_json::to_vec(&cfr.average)?)?)
    }

    pub fn read(file: &Path) -> Result<Self> {
        Ok(Self { average: serde_json::from_slice(&fs::read(file)?)?, ..Self::new() })
    }

    fn value(&mut self, node: usize, learner: usize, deal: &Deal, rng: &mut Xoshiro256PlusPlus) -> f64 {
        let (seat, round, children) = match self.nodes[node] {
            Node::End { chips, is_showdown } => {
                return chips * [1.0, -1.0][learner] * if is_showdown { deal.winner } else { 1.0 };
            }
            Node::Turn { seat, round, children } => (seat, round, children),
        };
        let row = node * BUCKETS + deal.buckets[seat][round];
        let strategy = in_proportion(self.regrets[row], children);
        if seat != learner {
            self.average[row] = array::from_fn(|action| self.average[row][action] + strategy[action]);
            let mut lot: f64 = rng.random();
            let picked = (0..4).find(|&action| {
                lot -= strategy[action];
                lot < 0.0
            });
            return self.value(children[picked.unwrap_or(1)].expect("it has a chance"), learner, deal, rng);
        }
        let values = children.map(|child| child.map(|child| self.value(child, learner, deal, rng)));
        let value = (0..4).map(|action| strategy[action] * values[action].unwrap_or(0.0)).sum();
        self.regrets[row] =
            array::from_fn(|action| self.regrets[row][action] + values[action].unwrap_or(value) - value);
        value
    }

    /// Follows a turn's history, in which any raise short of an all-in counts as a pot bet.
    fn node_of(&self, turn: &Turn) -> Option<usize> {
        let mut node = self.nodes.len() - 1;
        for event in turn.history() {
            let Node::Turn { children, .. } = self.nodes[node] else { return None };
            node = match event.kind() {
                EventKind::Check | EventKind::Call => children[1]?,
                EventKind::Raise if event.amount() > turn.rules().stack() * 2 / 3 => children[ALL_IN]?,
                EventKind::Raise => children[POT].or(children[ALL_IN])?,
                _ => node,
            };
        }
        Some(node)
    }
}

impl Bot for SimpleCfr {
    fn act(&mut self, turn: &mut Turn) -> Action {
        let Some((node, &Node::Turn { children, .. })) =
            self.node_of(turn).map(|node| (node, &self.nodes[node]))
        else {
            return turn.check_or_call();
        };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(turn.rng().random().to_bits());
        let row = node * BUCKETS + bucket(turn.hole(), turn.board(), &mut rng);
        let pot = turn.raise_clamped(turn.bet() + 2 * turn.to_call() + turn.pot());
        let actions = [turn.fold(), turn.check_or_call(), pot, turn.raise_clamped(turn.max_raise_to())];
        turn.mix(actions.into_iter().zip(in_proportion(self.average[row], children)))
    }
}

/// Adds the node of a hand after those that follow it, and returns its index.
fn add_node(dealer: &Dealer, nodes: &mut Vec<Node>) -> usize {
    let hand = dealer.hand();
    let node = match hand.next() {
        Next::Turn { seat, legal: Legal::Bet { to_call, raise } } => {
            let pot_bet = hand.players()[seat].bet() + 2 * to_call + hand.pot();
            let actions = [
                (to_call > 0).then_some(Played::Fold),
                Some(Played::CheckOrCall),
                raise.ok().filter(|range| pot_bet < range.max).map(|_| Played::RaiseTo(pot_bet)),
                raise.ok().map(|range| Played::RaiseTo(range.max)),
            ];
            let child = |action: Option<Played>| {
                let mut next = dealer.clone();
                next.act(seat, action?).expect("the action is legal");
                Some(add_node(&next, nodes))
            };
            Node::Turn { seat, round: hand.round().into(), children: actions.map(child) }
        }
        _ => end_of(hand),
    };
    nodes.push(node);
    nodes.len() - 1
}

fn end_of(hand: &Hand) -> Node {
    let is_showdown = hand.players().iter().all(|player| !player.has_folded());
    let won = |event: &Event| if let Event::Win { chips, .. } = *event { chips } else { 0 };
    let pot: i64 = hand.events().iter().map(won).sum();
    let chips = if is_showdown { pot / 2 } else { hand.payoffs().next().unwrap_or(0) };
    Node::End { chips: chips as f64, is_showdown }
}

fn in_proportion(weights: ByAction, children: [Option<usize>; 4]) -> ByAction {
    let legal = children.map(|child| f64::from(child.is_some()));
    let positive: ByAction = array::from_fn(|action| legal[action] * weights[action].max(0.0));
    let shares = if positive.iter().sum::<f64>() > 0.0 { positive } else { legal };
    shares.map(|share| share / shares.iter().sum::<f64>())
}

fn bucket(hole: &[Card], board: &[Card], rng: &mut Xoshiro256PlusPlus) -> usize {
    let known = hole.iter().chain(board).fold(0_u64, |bits, card| bits | 1 << card.index());
    let mut halves = 0;
    for _ in 0..EQUITY_SAMPLES {
        let mut taken = known;
        let mut draw = || loop {
            let index = rng.random_range(0..52_u32);
            if taken >> index & 1 == 0 {
                taken |= 1 << index;
                return Card::ALL[index as usize];
            }
        };
        let shared = (board.len()..5).fold(HighHand::of(board), |shared, _| shared.with(draw()));
        let (own, other) = (shared.with_all(hole).strength(), shared.with(draw()).with(draw()).strength());
        halves += usize::from(own > other) + usize::from(own >= other);
    }
    (halves * BUCKETS / (2 * EQUITY_SAMPLES as usize)).min(BUCKETS - 1)
}
