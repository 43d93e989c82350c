//! High, low and swing.

use felt_arena_engine::{Share::*, *};

use crate::table::*;

/// Everyone antes 100, stands pat and declares. Gives each win as seat, share and chips.
fn shares(game: Game, hands: &str, declarations: &str) -> Vec<(Seat, Share, Chips)> {
    let table = Table::new(game, antes(100), &vec![900; hands.split(' ').count()]);
    table.dealt(hands).call_down().play(declarations).pick(|event| match event {
        Event::Win { seat, share, chips, .. } => Some((seat, share, chips)),
        _ => None,
    })
}

fn kkamkkami(hands: &str, declarations: &str) -> Vec<(Seat, Share, Chips)> {
    shares(preset("kkamkkami"), hands, declarations)
}

fn with_scoop(hands: &str, declarations: &str) -> Vec<(Seat, Share, Chips)> {
    shares(preset("kkamkkami").with_quads_scoop().unwrap(), hands, declarations)
}

fn badugi(hands: &str, declarations: &str) -> Vec<(Seat, Share, Chips)> {
    shares(preset("badugi-hilo"), hands, declarations)
}

#[test]
fn everyone_still_in_is_asked_at_once_and_once_only() {
    let mut table =
        Table::new(preset("kkamkkami"), antes(10), &[900; 3]).play("bet 10, fold, call").call_down();
    assert_eq!(table.state().turns().collect::<Vec<_>>(), [(0, Legal::Declare), (2, Legal::Declare)]);
    assert_eq!(table.refusal("fold"), IllegalAction::WrongKind { due: "declare" });
    table.attempt(2, Action::Declare(Declaration::Low)).unwrap();
    for seat in [1, 2] {
        assert_eq!(table.attempt(seat, Action::Declare(Declaration::High)), Err(IllegalAction::OutOfTurn));
    }
}

#[test]
fn the_last_player_in_takes_the_pot_without_declaring() {
    assert_eq!(
        Table::new(preset("kkamkkami"), antes(10), &[900; 2]).play("bet 10, fold").payoffs(),
        [10, -10]
    );
}

#[test]
fn each_side_goes_to_the_best_hand_that_declared_it() {
    // Seat 2 has the best hand both ways, but plays only for low.
    let hands = "KcKdQh9s8c JcJdTh9d7c Ac2d3h4s5c 8d6h4c3s2c";
    assert_eq!(kkamkkami(hands, "high, high, low, low"), [(0, High, 200), (2, Low, 200)]);
    assert_eq!(kkamkkami(hands, "low, high, high, high"), [(2, High, 200), (0, Low, 200)]);
}

#[test]
fn a_side_that_nobody_declared_goes_to_the_other() {
    let hands = "KcKdQh9s8c JcJdTh9d7c";
    assert_eq!(kkamkkami(hands, "high, high"), [(0, High, 200)]);
    assert_eq!(kkamkkami(hands, "low, low"), [(1, Low, 200)]);
}

#[test]
fn a_tied_side_quarters_the_pot() {
    let wins = kkamkkami("KcKdQh9s8c 7c5d4h3s2c 7d5h4s3c2d", "high, low, low");
    assert_eq!(wins, [(0, High, 150), (1, Low, 75), (2, Low, 75)]);
}

#[test]
fn the_odd_chip_goes_to_high_and_then_clockwise_within_a_half() {
    let table =
        Table::new(preset("kkamkkami"), antes(5), &[900; 3]).dealt("7c5d4h3s2c 7d5h4s3c2d KcKdQh9s8c");
    assert_eq!(table.call_down().play("low, low, high").wins(), [(0, 2, 8), (0, 0, 4), (0, 1, 3)]);
}

/// The worked swing of `docs/reference/draw-games.md`.
#[test]
fn the_manuals_swing() {
    let against = |low| kkamkkami(&format!("6c5d4h3s2c KcKdKh9s8c {low}"), "swing, high, low");
    assert_eq!(against("7d5h4s3c2d"), [(0, Swing, 300)]);
    assert_eq!(against("6d5h4s3c2d"), [(1, High, 150), (2, Low, 150)]);
    assert_eq!(against("6d4s3c2dAh"), [(1, High, 150), (2, Low, 150)]);
}

#[test]
fn a_swing_that_ties_or_loses_high_gets_nothing() {
    assert_eq!(kkamkkami("6c5d4h3s2c 6d5h4s3c2d", "swing, high"), [(1, High, 200)]);
    let wins = kkamkkami("6c5d4h3s2c KcKdKh9s9c QdJh8s3c2d", "swing, high, low");
    assert_eq!(wins, [(1, High, 150), (2, Low, 150)]);
}

#[test]
fn a_swing_meets_each_hand_only_on_the_side_that_it_declared() {
    // Seat 1 has the better low and seat 2 the better high, but each went the other way.
    let wins = kkamkkami("7c6d5h4s3c 6h4d3h2sAc KcKdKh9s9c", "swing, high, low");
    assert_eq!(wins, [(0, Swing, 300)]);
    assert_eq!(kkamkkami("KcKdQh9s8c 7c5d4h3s2c", "swing, high"), [(0, Swing, 200)]);
}

#[test]
fn a_failed_swing_still_breaks_another() {
    // Seat 1 loses high, but has the best low. The worst hand at the table is left with the pot.
    let wins = kkamkkami("7c6d5h4s3c 6h4d3h2sAc QdJh8s3d2d", "swing, swing, high");
    assert_eq!(wins, [(2, High, 300)]);
}

#[test]
fn among_swings_alone_one_wins_both_ways_or_the_cards_speak() {
    assert_eq!(kkamkkami("KcKdQh9s8c 6c5d4h3s2c", "swing, swing"), [(1, Swing, 200)]);
    let wins = kkamkkami("7c5d4h3s2c KcKdQh9s8c JcTd8h3d2d", "swing, swing, swing");
    assert_eq!(wins, [(1, High, 150), (0, Low, 150)]);
    // Seat 0's flush is the best high, and ties for low.
    let wins = kkamkkami("7c5c4c3c2c 7d5h4s3d2d", "swing, swing");
    assert_eq!(wins, [(0, High, 100), (0, Low, 50), (1, Low, 50)]);
}

/// The worked side pot of `docs/reference/draw-games.md`.
#[test]
fn the_manuals_side_pot() {
    let table = Table::new(preset("kkamkkami-2"), antes(100), &[200, 1000, 1000]);
    let table = table.dealt("6d4s3c2dAh 7c6h5d4h3s QcQdQh9s8c").play("bet 100, raise 300, call");
    let table = table.call_down().play("low, swing, high");
    assert_eq!(table.wins(), [(0, 2, 300), (0, 0, 300), (1, 1, 400)]);
    assert_eq!(table.payoffs(), [100, 0, -100]);
}

#[test]
fn quads_scoop_only_where_the_table_says_so() {
    let hands = "9c9d9h9s8c 7c5d4h3s2c";
    assert_eq!(kkamkkami(hands, "high, low"), [(0, High, 100), (1, Low, 100)]);
    for declarations in ["high, low", "low, high", "swing, low"] {
        assert_eq!(with_scoop(hands, declarations), [(0, Scoop, 200)]);
    }
}

#[test]
fn the_scoop_needs_quads_or_better_and_goes_to_the_best_high_hand() {
    assert_eq!(with_scoop("9c9d9h8s8c 7c5d4h3s2c", "high, low"), [(0, High, 100), (1, Low, 100)]);
    assert_eq!(with_scoop("9c9d9h9s8c Ah2h3h4h5h", "high, low"), [(1, Scoop, 200)]);
    assert_eq!(with_scoop("2c3c4c5c6c 2h3h4h5h6h", "swing, low"), [(0, Scoop, 100), (1, Scoop, 100)]);
}

#[test]
fn a_scoop_takes_only_the_pots_that_its_player_is_in() {
    let table = Table::new(preset("kkamkkami").with_quads_scoop().unwrap(), antes(100), &[40, 900, 900]);
    let table = table.dealt("9c9d9h9s8c 7c5d4h3s2c KcKdQh8s6c").call_down().play("high, low, high");
    assert_eq!(table.wins(), [(0, 0, 120), (1, 2, 60), (1, 1, 60)]);
}

#[test]
fn badugi_hilo_splits_between_its_two_rankings() {
    assert_eq!(badugi("9cTdJhKs Ac2d3h6s 4c5d7h8s", "high, low, low"), [(0, High, 150), (1, Low, 150)]);
    assert_eq!(badugi("4c5d7h8s Ac2d3h6h KcQdJhTh", "swing, low, high"), [(0, Swing, 300)]);
}

#[test]
fn golf_takes_the_pot_whatever_was_declared() {
    for declarations in ["high, low", "low, high", "swing, swing"] {
        assert_eq!(badugi("Ac2d3h4s 9cTdJhKs", declarations), [(0, Scoop, 200)]);
        assert_eq!(badugi("5c2d3h4s JcQdKhAs", declarations), [(1, Scoop, 200)]);
    }
}

#[test]
fn golfs_share_the_pot_and_need_four_suits() {
    assert_eq!(badugi("Ac2d3h4s 9cTd5h6s JcQdKhAs", "low, low, low"), [(0, Scoop, 150), (2, Scoop, 150)]);
    assert_eq!(badugi("Ac2d3h4h JcQdKsAs", "low, high"), [(1, High, 100), (0, Low, 100)]);
}
