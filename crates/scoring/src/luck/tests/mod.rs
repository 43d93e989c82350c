//! Hands played by the engine, from chosen cards.

mod aivat;
mod matches;
mod mixes;
mod small_games;
mod zero_mean;

use std::sync::Arc;

use felt_arena_engine::{Action, Card, Chips, Dealer, Game, Hand, Legal, Next, Preset, Seat, Seed, Setup};
use felt_arena_referee::{record::HandRecord, settings::Settings};

use super::{
    Corrector, DealCards, Luck, TermMaker,
    aivat::Solver,
    term_maker::{GameLuck, Versioned},
    terms::HandTerms,
};
use crate::Winnings;

type Strategy = fn(&Hand, Seat) -> Action;

fn holdem() -> &'static Preset {
    Preset::named("holdem").unwrap()
}

/// With `has_solver`, player 0 is the built-in solver.
fn maker(game: Game, has_solver: bool) -> TermMaker {
    let luck = Luck { version: Settings::LUCK_VERSION, games: Arc::new([GameLuck::new(game)]) };
    TermMaker { luck, key: 7, solver: has_solver.then(|| Solver::built_in(0)) }
}

fn terms_of(maker: &TermMaker, deal: u64, hand: HandRecord) -> HandTerms {
    let Versioned::Second(mut terms) = maker.terms(deal, &[hand], &mut DealCards::default()).unwrap().0
    else {
        panic!("the terms are of version 1")
    };
    terms.remove(0)
}

/// Returns each player's winnings on a deal, as a match's reader finds them.
fn correct(
    corrector: &mut Corrector,
    deal: u64,
    hands: &[HandRecord],
    cards: &mut DealCards,
) -> Vec<Winnings> {
    let by_player = |seats: Vec<Winnings>| {
        let mut sums = vec![Winnings::default(); 7];
        hands
            .iter()
            .flat_map(|hand| &hand.players)
            .zip(seats)
            .for_each(|(&player, won)| sums[player as usize] += won);
        sums
    };
    let raw =
        by_player(hands.iter().flat_map(|hand| &hand.payoffs).copied().map(Winnings::uncorrected).collect());
    if corrector.leaves_alone(|| raw.clone()) {
        return raw;
    }
    let terms = corrector.maker.terms(deal, hands, cards).unwrap();
    by_player(corrector.correct(&terms))
}

/// Returns the game and the setup of a preset's first game.
fn preset_table(preset: &Preset, seats: usize) -> (Game, Setup) {
    preset.description().deal(0, Setup::new(&preset.stakes, vec![preset.stack; seats]))
}

/// Plays a hand of any game from a seeded deck.
fn deal_and_play(game: Game, setup: &Setup, deal: u64, mut act: impl FnMut(&Hand, Seat) -> Action) -> Hand {
    let mut dealer = Dealer::new(game, setup.clone(), Seed::new("test").deck(deal)).unwrap();
    while let Some((seat, _)) = { dealer.hand().turns().next() } {
        dealer.act(seat, act(dealer.hand(), seat)).unwrap();
    }
    dealer.hand().clone()
}

/// Asserts that the samples' mean is within four standard errors of zero, and that they vary.
#[track_caller]
fn assert_unbiased(samples: &[f64], what: &str) {
    let (mean, variance) = moments(samples);
    let error = (variance / samples.len() as f64).sqrt();
    assert!(mean.abs() < 4.0 * error, "{what}: {mean} with an error of {error}");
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
    HandRecord::of(&hand, players.to_vec())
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
