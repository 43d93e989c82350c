//! Side pots, ties and odd chips.

use felt_arena_engine::*;

use crate::table::*;

#[test]
fn an_uncalled_excess_goes_back() {
    let table = holdem(&[230, 800]).dealt("AsAd KsKd 2c7d9hJc3s").play("raise 800, call");
    assert!(table.saw(Event::Returned { seat: 1, chips: 570 }));
    assert_eq!(table.wins(), [(0, 0, 460)]);
}

#[test]
fn pots_are_cut_at_each_all_in() {
    let table = holdem(&[50, 120, 300, 900]).dealt("AsAd KsKd QsQd 5s5d 2c7d9hJc3s");
    let table = table.play("raise 300, call, call, call");
    assert_eq!(table.wins(), [(0, 0, 200), (1, 1, 210), (2, 2, 360)]);
    assert_eq!(table.payoffs(), [150, 90, 60, -300]);
}

#[test]
fn the_second_best_hand_wins_the_side_pot_above_a_shared_one() {
    let table = holdem(&[50, 120, 300, 300]).dealt("AsKd AdKs AhQd 5s5d Ac7d9hJc3s");
    let table = table.play("raise 300, call, call, call");
    assert_eq!(table.wins(), [(0, 0, 100), (0, 1, 100), (1, 1, 210), (2, 2, 360)]);
}

#[test]
fn a_player_all_in_before_the_flop_stays_in_while_the_others_bet_on() {
    let table = holdem(&[60, 900, 900]).dealt("AsAd KsKd QsQd 2c7d9hJc3s").play("raise 60, call, call");
    let table = table.play("bet 100, call, check, check, bet 200, raise 500, fold");
    assert_eq!(table.wins(), [(0, 0, 180), (1, 2, 600)]);
}

#[test]
fn a_folded_hand_wins_nothing_and_its_chips_stay_in_each_pot() {
    let table = holdem(&[60, 900, 900, 900]).dealt("KsKd AsAd QsQd 5s5d 2c7d9hJc3s");
    let table = table.play("raise 100, call, call, call, check, bet 50, call, fold").call_down();
    assert_eq!(table.wins(), [(0, 0, 240), (1, 2, 220)]);
}

#[test]
fn folded_chips_make_no_pot_of_their_own() {
    // Cut at the folded 5 and 6, this pot would come in odd layers and split unevenly.
    let table =
        Table::new(preset("holdem"), blinds(5, 6), &[900; 5]).dealt("2c3c 2d3d 2h3h 2s3s 4c5d TsJhQdKcAs");
    let table = table.play("raise 25, call, call, fold, fold, bet 7, call, fold").call_down();
    assert_eq!(table.wins(), [(0, 2, 50), (0, 3, 50)]);
}

#[test]
fn a_side_pot_that_all_its_players_give_up_goes_to_the_last_of_them() {
    // Only a hand history has this: one folds with nothing to call, and the other mucks.
    let table = holdem(&[900, 900, 60]).play("raise 60, raise 200, call");
    let mut hand = table.state().clone();
    hand.concede(0).unwrap();
    while let Next::Board { .. } = hand.next() {
        hand.deal_board(cards("??")).unwrap();
    }
    hand.muck(1).unwrap();
    hand.settle().unwrap();
    assert_eq!(hand.payoffs().collect::<Vec<_>>(), [-200, 80, 120]);
}

#[test]
fn odd_chips_go_one_each_from_the_left_of_the_button() {
    let table =
        Table::new(preset("holdem"), blinds(5, 10), &[900; 4]).dealt("4c5d 2c3c 2h3h 2s3s TsJhQdKcAs");
    assert_eq!(table.play("call, call, fold").call_down().wins(), [(0, 1, 12), (0, 2, 12), (0, 3, 11)]);
}

#[test]
fn heads_up_the_odd_chip_goes_to_the_big_blind() {
    let table = Table::new(preset("holdem"), Stakes { big_blind_ante: 7, ..blinds(10, 20) }, &[900; 2]);
    assert_eq!(table.dealt("2c3c 2s3s TsJhQdKcAs").call_down().wins(), [(0, 0, 24), (0, 1, 23)]);
}

#[test]
fn each_pot_is_split_by_itself_even_between_the_same_winners() {
    let table = holdem(&[900, 900, 21, 900, 900]).dealt("AsKd AdKs 8s8d 5s5d 6s6d Ac7d9hJc3s");
    let table = table.play("raise 21, call, call, call, call, bet 25, call, call, fold").call_down();
    assert_eq!(table.wins(), [(0, 0, 53), (0, 1, 52), (1, 0, 38), (1, 1, 37)]);
}

#[test]
fn the_largest_stacks_at_the_largest_table_do_not_overflow() {
    let table = holdem(&[MAX_CHIPS; 23]).play(&format!("raise {MAX_CHIPS}")).call_down();
    assert_eq!(table.wins().iter().map(|&(_, _, chips)| chips).sum::<Chips>(), 23 * MAX_CHIPS);
}
