//! Blinds, straddles, antes and fees, and who acts first.

use felt_arena_engine::*;

use crate::table::*;

/// Seat 0 has the best hand, seat 1 the next, and so on.
const IN_ORDER: &str = "AsAd KsKd QsQd 2c7d9hJc3s";

fn bets(table: &Table) -> Vec<Chips> {
    table.state().players().iter().map(Player::bet).collect()
}

fn straddled(stacks: &[Chips]) -> Table {
    Table::new(preset("holdem"), Stakes { straddle: 40, ..blinds(10, 20) }, stacks)
}

#[test]
fn the_blinds_sit_left_of_the_button() {
    let table = holdem(&[500; 4]);
    assert_eq!(bets(&table), [10, 20, 0, 0]);
    assert_eq!((table.seat(), table.owed()), (2, 20));
    assert_eq!(holdem(&[500; 3]).seat(), 2);
}

#[test]
fn heads_up_the_button_posts_the_small_blind_and_is_first_only_before_the_flop() {
    let table = holdem(&[500; 2]);
    assert_eq!(bets(&table), [20, 10]);
    let checks = table.play("call").call_down().pick(|event| match event {
        Event::Call { seat, .. } | Event::Check { seat } => Some(seat),
        _ => None,
    });
    assert_eq!(checks, [1, 0, 0, 1, 0, 1, 0, 1]);
}

#[test]
fn equal_blinds_keep_the_order() {
    assert_eq!(Table::new(preset("holdem"), blinds(20, 20), &[500; 2]).seat(), 1);
    assert_eq!(Table::new(preset("holdem"), blinds(20, 20), &[500; 4]).seat(), 2);
}

#[test]
fn a_walk_wins_the_small_blind() {
    let table = holdem(&[500; 3]).play("fold, fold");
    assert!(table.saw(Event::Returned { seat: 1, chips: 10 }));
    assert_eq!(table.wins(), [(0, 1, 20)]);
    assert_eq!(table.payoffs(), [-10, 10, 0]);
}

#[test]
fn play_starts_left_of_a_straddle_which_sets_the_minimum_raise() {
    let table = straddled(&[500; 5]);
    assert_eq!(bets(&table), [10, 20, 40, 0, 0]);
    assert_eq!((table.seat(), table.owed(), table.raises()), (3, 40, Ok((80, 500))));
    assert_eq!(straddled(&[500; 3]).seat(), 0);
}

#[test]
fn a_straddle_has_the_option_and_no_say_after_the_flop() {
    let table = straddled(&[500; 4]).play("call, call, call");
    assert_eq!((table.seat(), table.owed(), table.raises()), (2, 0, Ok((80, 500))));
    let flop = table.play("check");
    assert_eq!((flop.seat(), flop.raises()), (0, Ok((20, 460))));
}

#[test]
fn nobody_straddles_heads_up() {
    assert_eq!(bets(&straddled(&[500; 2])), [20, 10]);
}

#[test]
fn the_others_call_a_short_big_blind_in_full() {
    let table = holdem(&[500, 13, 500]).dealt("KsKd AsAd QsQd 2c7d9hJc3s");
    assert_eq!((table.owed(), table.raises()), (20, Ok((40, 500))));
    let table = table.play("call, call");
    assert_eq!((table.state().round(), table.seat()), (1, 0));
    assert_eq!(table.call_down().wins(), [(0, 1, 39), (1, 0, 14)]);
}

#[test]
fn a_short_small_blind_wins_its_own_size_from_each() {
    let table = holdem(&[4, 500, 500]).dealt(IN_ORDER).call_down();
    assert_eq!(table.wins(), [(0, 0, 12), (1, 1, 32)]);
}

#[test]
fn a_blind_that_already_covers_every_all_in_has_no_turn() {
    assert_eq!(holdem(&[500, 7]).dealt("KsKd AsAd 2c7d9hJc3s").payoffs(), [-7, 7]);
    assert_eq!(holdem(&[7, 500]).dealt("AsAd KsKd 2c7d9hJc3s").payoffs(), [7, -7]);
}

#[test]
fn a_small_blind_below_a_short_big_blind_must_decide() {
    let table = holdem(&[15, 500]).dealt("AsAd KsKd 2c7d9hJc3s");
    assert_eq!(table.clone().play("call").payoffs(), [15, -15]);
    assert_eq!(table.play("fold").payoffs(), [10, -10]);
}

#[test]
fn antes_count_toward_no_bet() {
    let table = Table::new(preset("holdem"), Stakes { ante: 3, ..blinds(10, 20) }, &[500; 3]);
    assert_eq!(bets(&table), [10, 20, 0]);
    assert_eq!((table.state().pot(), table.owed(), table.raises()), (39, 20, Ok((40, 497))));
}

#[test]
fn antes_come_before_blinds() {
    let table = Table::new(preset("holdem"), Stakes { ante: 6, ..blinds(10, 20) }, &[500, 21, 500]);
    assert!(table.saw(Event::Ante { seat: 1, chips: 6 }));
    assert!(table.saw(Event::Blind { seat: 1, chips: 15 }));
}

#[test]
fn antes_are_layered_into_side_pots() {
    let table = Table::new(preset("holdem"), Stakes { ante: 6, ..blinds(10, 20) }, &[500, 500, 4]);
    let table = table.dealt("KsKd QsQd AsAd 2c7d9hJc3s").call_down();
    assert_eq!(table.wins(), [(0, 2, 12), (1, 0, 44)]);
}

#[test]
fn a_big_blind_ante_is_dead_money_in_the_main_pot() {
    let table = Table::new(preset("holdem"), Stakes { big_blind_ante: 20, ..blinds(10, 20) }, &[5, 500, 500]);
    assert_eq!(table.dealt(IN_ORDER).call_down().wins(), [(0, 0, 35), (1, 1, 30)]);
}

#[test]
fn a_short_big_blind_pays_the_blind_before_its_ante() {
    let table =
        Table::new(preset("holdem"), Stakes { big_blind_ante: 20, ..blinds(10, 20) }, &[500, 27, 500]);
    assert!(table.saw(Event::Blind { seat: 1, chips: 20 }));
    assert!(table.saw(Event::Ante { seat: 1, chips: 7 }));
    assert_eq!(table.dealt("KsKd AsAd QsQd 2c7d9hJc3s").call_down().wins(), [(0, 1, 67)]);
}

#[test]
fn both_kinds_of_ante_keep_their_own_rules_at_one_table() {
    let stakes = Stakes { ante: 6, big_blind_ante: 20, ..blinds(10, 20) };
    // The big blind antes 6, posts 20, and has 3 left for the table's ante.
    let table = Table::new(preset("holdem"), stakes, &[4, 29, 500]).dealt(IN_ORDER).call_down();
    assert_eq!(table.wins(), [(0, 0, 3 * 4 + 3), (1, 1, 2 * 2 + 2 * 20)]);
}

#[test]
fn a_fee_is_no_bet_and_goes_to_the_main_pot() {
    let mut setup = Setup::new(&blinds(10, 20), [5, 500, 500]);
    setup.seats[2].fee = 20;
    let table = Table::set_up(preset("holdem"), setup).dealt(IN_ORDER);
    assert_eq!((table.seat(), table.owed(), table.raises()), (2, 20, Ok((40, 480))));
    assert_eq!(table.call_down().wins(), [(0, 0, 35), (1, 1, 30)]);
}

#[test]
fn a_short_player_pays_the_blind_before_the_fee() {
    let mut setup = Setup::new(&blinds(10, 20), [500, 24, 500]);
    setup.seats[1].fee = 20;
    let table = Table::set_up(preset("holdem"), setup);
    assert!(table.saw(Event::Blind { seat: 1, chips: 20 }));
    assert!(table.saw(Event::Ante { seat: 1, chips: 4 }));
}

#[test]
fn a_blind_posted_out_of_position_is_live_and_leaves_the_order_alone() {
    let mut setup = Setup::new(&blinds(10, 20), [500; 4]);
    setup.seats[3].posted = 20;
    let table = Table::set_up(preset("holdem"), setup);
    assert_eq!(table.seat(), 2);
    let table = table.play("call");
    assert_eq!((table.seat(), table.owed(), table.raises()), (3, 0, Ok((40, 500))));
}

#[test]
fn without_blinds_the_ante_is_the_minimum_bet_and_seat_0_opens_every_round() {
    for seats in 2..=4 {
        let mut table = Table::new(preset("holdem"), antes(7), &vec![107; seats]);
        for round in 0..4 {
            assert_eq!((table.state().round(), table.seat(), table.raises()), (round, 0, Ok((7, 100))));
            table = table.play(&vec!["check"; seats].join(", "));
        }
    }
}
