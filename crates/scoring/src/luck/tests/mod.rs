//! Hands played by the engine, from chosen cards.

mod matches;
mod mixes;
mod zero_mean;

use felt_arena_engine::{Action, Card, Chips, Hand, Legal, Next, Preset, Seat, Seed, Setup};
use felt_arena_referee::record::HandRecord;

use super::Luck;

type Strategy = fn(&Hand, Seat) -> Action;

fn holdem() -> &'static Preset {
    Preset::named("holdem").unwrap()
}

fn luck() -> Luck {
    Luck::new(&holdem().game(), "test").unwrap()
}

fn deck(deal: u64) -> Vec<Card> {
    Seed::new("test").deck(deal).stub().to_vec()
}

fn table(stacks: &[Chips]) -> Setup {
    Setup::new(&holdem().stakes, stacks.iter().copied())
}

/// Plays a hand. `cards` are each seat's two and then the board. `players` says whose strategy each seat plays.
fn play(setup: &Setup, cards: &[Card], players: &[u32], strategies: &[Strategy]) -> HandRecord {
    play_by(setup, cards, players, |hand, seat| strategies[players[seat] as usize](hand, seat))
}

fn play_by(
    setup: &Setup,
    cards: &[Card],
    players: &[u32],
    mut act: impl FnMut(&Hand, Seat) -> Action,
) -> HandRecord {
    let mut hand = Hand::new(holdem().game(), setup.clone()).unwrap();
    let mut cards = cards.iter().copied();
    loop {
        match hand.next() {
            Next::Deal { seat, .. } => hand.deal(seat, cards.by_ref().take(2).collect()).unwrap(),
            Next::Board { cards: count } => {
                hand.deal_board(cards.by_ref().take(count.into()).collect()).unwrap()
            }
            Next::Turn { seat, .. } => hand.act(seat, act(&hand, seat)).unwrap(),
            Next::Showdown => hand.settle().unwrap(),
            Next::Declarations | Next::Over => break,
        }
    }
    HandRecord {
        game: 0,
        table: 0,
        round_of_hands: 0,
        mixes: Vec::new(),
        notes: Vec::new(),
        redealt: 0,
        players: players.to_vec(),
        setup: setup.clone(),
        events: hand.events().to_vec(),
        payoffs: hand.payoffs().collect(),
        faults: Vec::new(),
        forfeited: 0,
    }
}

fn raise(hand: &Hand, seat: Seat, to: Chips) -> Action {
    match hand.legal(seat) {
        Some(Legal::Bet { raise: Ok(range), .. }) => Action::RaiseTo(to.clamp(range.min, range.max)),
        _ => Action::CheckOrCall,
    }
}

fn call(_: &Hand, _: Seat) -> Action {
    Action::CheckOrCall
}

fn fold(hand: &Hand, seat: Seat) -> Action {
    hand.legal(seat).unwrap().default_action()
}

fn shove(hand: &Hand, seat: Seat) -> Action {
    raise(hand, seat, Chips::MAX)
}

/// Bets with a pair, calls with a court card, and otherwise gives up.
fn by_cards(hand: &Hand, seat: Seat) -> Action {
    let hole = hand.players()[seat].hole();
    let board = hand.board();
    let paired = board.iter().chain(&hole[1..]).any(|card| card.rank() == hole[0].rank())
        || board.iter().any(|card| card.rank() == hole[1].rank());
    match (paired, hole.iter().any(|card| card.index() >= 36)) {
        (true, _) if hand.pot() < 1500 => raise(hand, seat, hand.pot()),
        (false, false) => fold(hand, seat),
        _ => Action::CheckOrCall,
    }
}

/// Returns the mean and the variance.
fn moments(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    (mean, samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / count)
}
