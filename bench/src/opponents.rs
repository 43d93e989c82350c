//! Hold'em bots in styles unlike the built-in ones, so that scoring is not measured on one family of bots.

use std::str::FromStr;

use felt_arena_sdk::{Action, Bot, Card, Category, Chips, HighHand, Turn};

const SIMULATIONS: u32 = 100;

/// An `Opponent` is a bot's style, written as in `simulator:0.6`. Each number is a threshold, so that near values
/// make close versions of a bot.
#[derive(Clone, Copy)]
pub enum Opponent {
    /// Deals out the hand against random cards, bets above this equity, and bets more the more it has.
    Simulator(f64),
    /// Plays as the simulator does with other random numbers, so that it is equally strong but not identical.
    Twin(f64),
    /// Plays by a beginner's chart with no randomness, and enters with this many points before the flop.
    Chart(f64),
    /// Goes all-in with this many points, and otherwise plays like the chart.
    Shover(f64),
}

impl FromStr for Opponent {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(':').map(|(style, number)| (style, number.parse())) {
            Some(("simulator", Ok(equity))) => Ok(Self::Simulator(equity)),
            Some(("twin", Ok(equity))) => Ok(Self::Twin(equity)),
            Some(("chart", Ok(points))) => Ok(Self::Chart(points)),
            Some(("shover", Ok(points))) => Ok(Self::Shover(points)),
            _ => Err("write simulator:EQUITY, twin:EQUITY, chart:POINTS or shover:POINTS".to_owned()),
        }
    }
}

impl Bot for Opponent {
    fn act(&mut self, turn: &mut Turn) -> Action {
        match *self {
            Self::Simulator(bets_above) => simulate(turn, bets_above),
            Self::Twin(bets_above) => {
                turn.rng().random();
                simulate(turn, bets_above)
            }
            Self::Shover(least) if points(turn.hole()) >= least => turn.raise_clamped(Chips::MAX),
            Self::Shover(_) => by_chart(turn, 16.0),
            Self::Chart(least) => by_chart(turn, least),
        }
    }
}

fn bet(turn: &Turn, of_pot: f64) -> Action {
    turn.raise_clamped(turn.bet() + turn.to_call() + ((turn.pot() + turn.to_call()) as f64 * of_pot) as Chips)
}

fn pot_odds(turn: &Turn) -> f64 {
    turn.to_call() as f64 / (turn.pot() + turn.to_call()) as f64
}

fn simulate(turn: &mut Turn, bets_above: f64) -> Action {
    let hole = turn.hole().to_vec();
    let board = turn.board().to_vec();
    let mut stub: Vec<Card> =
        Card::ALL.into_iter().filter(|card| !hole.contains(card) && !board.contains(card)).collect();
    let needed = 7 - board.len();
    let mut half_wins = 0;
    for _ in 0..SIMULATIONS {
        for at in 0..needed {
            let other = at + turn.rng().below(stub.len() - at);
            stub.swap(at, other);
        }
        let shared = HighHand::of(&board).with_all(&stub[2..needed]);
        let mine = shared.with_all(&hole).strength();
        let theirs = shared.with_all(&stub[..2]).strength();
        half_wins += u32::from(mine > theirs) + u32::from(mine >= theirs);
    }
    // Whoever bets does not hold random cards.
    let equity = (f64::from(half_wins) / f64::from(2 * SIMULATIONS)).powf(1.0 + 2.0 * pot_odds(turn));
    if equity > bets_above + pot_odds(turn) / 2.0 {
        bet(turn, equity)
    } else if equity > pot_odds(turn) {
        turn.check_or_call()
    } else {
        turn.fold()
    }
}

/// Scores the hole cards, from 2 for 32 offsuit to 46 for aces.
fn points(hole: &[Card]) -> f64 {
    let high = hole[0].max(hole[1]).rank() as u8;
    let low = hole[0].min(hole[1]).rank() as u8;
    let suited = u8::from(hole[0].suit() == hole[1].suit());
    f64::from(if high == low { 22 + 2 * high } else { 2 * high + low + 3 * suited })
}

fn by_chart(turn: &Turn, least: f64) -> Action {
    let hole = turn.hole();
    let board = turn.board();
    // 0 gives up, 1 calls a small bet, 2 bets and calls, 3 raises.
    let class = if board.is_empty() {
        [least, least + 8.0, 35.0].into_iter().filter(|&step| points(hole) >= step).count()
    } else {
        let top = board.iter().map(|card| card.rank()).max();
        let on_board = |card: &Card| board.iter().any(|shared| shared.rank() == card.rank());
        let hits = hole.iter().filter(|card| on_board(card)).count();
        let pocket = hole[0].rank() == hole[1].rank();
        let top_pair =
            hole.iter().any(|card| Some(card.rank()) == top) || pocket && Some(hole[0].rank()) > top;
        match Category::of(HighHand::of(board).with_all(hole).strength()) {
            Category::Straight | Category::Flush => 3,
            category if category >= Category::ThreeOfAKind && hits > 0 || hits == 2 => 3,
            _ if top_pair => 2,
            _ => usize::from(hits > 0 || pocket),
        }
    };
    let is_cheap = turn.to_call() <= if board.is_empty() { 50 } else { 0 };
    match class {
        3 if turn.bet() < 1500 => bet(turn, 0.75),
        2 if is_cheap => bet(turn, 0.6),
        3 => turn.check_or_call(),
        2 if turn.to_call() <= 3000 => turn.check_or_call(),
        1 if turn.to_call() <= 500 => turn.check_or_call(),
        _ => turn.fold(),
    }
}
