//! Which hold'em hand wins.

use crate::table::*;

/// Heads-up, seat 0 wins, ties or loses: 1, 0 or -1.
fn outcome(hands_and_board: &str) -> i64 {
    holdem(&[500; 2]).dealt(hands_and_board).call_down().payoffs()[0].signum()
}

#[test]
fn the_wheel_is_the_lowest_straight() {
    assert_eq!(outcome("Ad2c QsQd 3h4s5dQcJh"), 1);
    assert_eq!(outcome("Ad2c 6s2d 3h4s5dQcJh"), -1);
}

#[test]
fn the_wheel_is_the_lowest_straight_flush() {
    assert_eq!(outcome("Ah2h QsQd 3h4h5hQcQh"), 1);
    assert_eq!(outcome("AhKd 6hKs 2h3h4h5hJc"), -1);
}

#[test]
fn no_straight_wraps_round_the_ace() {
    assert_eq!(outcome("Qd3c 8s7d KhAs2d8c9h"), -1);
}

#[test]
fn cards_outside_the_best_five_break_no_tie() {
    assert_eq!(outcome("AsAd 2c3d 5h6s7d8c9h"), 0);
    assert_eq!(outcome("Ks6d Kd2c KhAsJd9c4h"), 0);
}

#[test]
fn the_fifth_card_breaks_a_tie() {
    assert_eq!(outcome("Ks8d Kd7c KhAsJd4c2h"), 1);
}

#[test]
fn flushes_are_compared_on_all_five_cards() {
    assert_eq!(outcome("Qc7d Ah5d QdJd9dKc6d"), 1);
}

#[test]
fn suits_never_rank() {
    assert_eq!(outcome("AsKs AcKc 2d7h9dJh4d"), 0);
}
