//! Turns, and raises in no-limit, pot-limit and half-pot.

use felt_arena_engine::*;

use crate::table::*;

/// On the flop, with 20 from each in the pot and these stacks behind.
fn flop(behind: &[Chips]) -> Table {
    let mut table = holdem(&behind.iter().map(|chips| chips + 20).collect::<Vec<_>>());
    while table.state().round() == 0 {
        table.attempt(table.seat(), Action::CheckOrCall).unwrap();
    }
    table
}

#[test]
fn an_amount_is_the_total_for_the_round() {
    let table = holdem(&[500; 3]).play("call, raise 70");
    assert_eq!(table.state().players()[0].stack(), 430);
    assert_eq!(table.owed(), 50);
}

#[test]
fn only_the_seat_whose_turn_it_is_may_act() {
    let mut table = holdem(&[500; 3]);
    for seat in [0, 1, 3, usize::MAX] {
        assert_eq!(table.attempt(seat, Action::CheckOrCall), Err(IllegalAction::OutOfTurn));
    }
    assert_eq!(table.refusal("pat"), IllegalAction::WrongKind { due: "bet" });
}

#[test]
fn folding_is_offered_only_against_a_bet() {
    assert_eq!(flop(&[500; 2]).refusal("fold"), IllegalAction::FreeFold);
    assert_eq!(flop(&[500; 2]).play("bet 20, fold").payoffs(), [20, -20]);
}

#[test]
fn the_big_blind_has_the_option() {
    let table = holdem(&[500; 3]).play("call, call");
    assert_eq!((table.seat(), table.owed(), table.raises()), (1, 0, Ok((40, 500))));
}

#[test]
fn later_rounds_start_with_the_first_player_left_of_the_button_who_can_bet() {
    assert_eq!(holdem(&[500; 4]).play("call, call, call, check").seat(), 0);
    assert_eq!(holdem(&[500, 20, 500, 500]).play("call, call, fold").seat(), 2);
}

#[test]
fn a_player_who_checked_may_raise() {
    assert_eq!(flop(&[500; 2]).play("check, bet 30").raises(), Ok((60, 500)));
}

#[test]
fn everyone_with_chips_answers_an_all_in() {
    let table = holdem(&[500, 500, 300]).play("raise 300");
    assert_eq!((table.seat(), table.owed()), (0, 290));
    let table = table.play("fold");
    assert_eq!((table.seat(), table.owed(), table.state().board().count()), (1, 280, 0));
}

#[test]
fn once_an_all_in_is_matched_the_board_is_dealt_out_with_no_more_turns() {
    let table = holdem(&[500, 300]).play("raise 300, call");
    assert!(table.state().is_over());
    assert_eq!(table.state().board().count(), 5);
}

#[test]
fn no_raise_is_offered_that_nobody_could_call() {
    assert_eq!(holdem(&[500, 300]).play("raise 300").raises(), Err(NoRaise::NobodyCanCall));
    // Seat 1 has chips, but not enough to call even the bet.
    assert_eq!(holdem(&[500, 300, 300]).play("raise 300").raises(), Err(NoRaise::NobodyCanCall));
    assert_eq!(holdem(&[500, 301, 300]).play("raise 300").raises(), Ok((500, 500)));
}

#[test]
fn table_stakes_bound_a_raise_and_a_call() {
    let mut table = holdem(&[90, 500, 400]);
    assert_eq!(table.refusal("raise 401"), IllegalAction::RaiseTooLarge { to: 401, max: 400 });
    let table = table.play("raise 200");
    assert_eq!((table.owed(), table.raises()), (80, Err(NoRaise::NoChips)));
}

#[test]
fn the_minimum_bet_is_the_big_blind_on_every_street() {
    let mut table = holdem(&[900; 2]).play("raise 300, call");
    assert_eq!(table.refusal("bet 19"), IllegalAction::RaiseTooSmall { to: 19, min: 20 });
    assert_eq!(table.play("bet 20").raises(), Ok((40, 600)));
}

#[test]
fn a_raise_adds_at_least_the_last_full_bet_or_raise() {
    assert_eq!(holdem(&[900; 3]).raises(), Ok((40, 900)));
    assert_eq!(flop(&[900; 3]).play("bet 50, raise 175").raises(), Ok((300, 900)));
    assert_eq!(flop(&[900; 3]).play("bet 50, raise 175, raise 300").raises(), Ok((425, 900)));
}

#[test]
fn a_short_opponent_does_not_lower_the_minimum() {
    assert_eq!(flop(&[130, 900]).play("bet 100").raises(), Ok((200, 900)));
}

#[test]
fn a_stack_between_a_call_and_a_raise_may_go_all_in() {
    assert_eq!(flop(&[900, 73]).play("bet 50").raises(), Ok((73, 73)));
    assert_eq!(flop(&[9, 900]).raises(), Ok((9, 9)));
}

#[test]
fn a_short_all_in_leaves_raising_open_only_to_those_who_have_not_acted() {
    let table = flop(&[900, 73, 900]).play("bet 50, raise 73");
    assert_eq!(table.raises(), Ok((123, 900)));
    let mut table = table.play("call");
    assert_eq!(table.owed(), 23);
    assert_eq!(table.refusal("raise 123"), IllegalAction::NoRaise(NoRaise::NotReopened));
}

#[test]
fn an_all_in_below_the_minimum_bet_does_not_reopen_for_a_player_who_checked() {
    let table = flop(&[900, 9, 900]).play("check, bet 9");
    assert_eq!(table.raises(), Ok((29, 900)));
    assert_eq!(table.play("call").raises(), Err(NoRaise::NotReopened));
}

#[test]
fn a_short_all_in_after_a_full_one_does_not_reopen_for_the_caller_between() {
    let table = Table::new(preset("holdem"), blinds(1, 2), &[19, 100, 16, 100]);
    let table = table.play("raise 16, call, raise 19, call");
    assert_eq!((table.seat(), table.owed(), table.raises()), (3, 3, Err(NoRaise::NotReopened)));
}

#[test]
fn short_all_ins_add_up_for_each_player_from_where_they_last_acted() {
    let after =
        |last| flop(&[900, 70, 900, last, 900]).play(&format!("bet 50, raise 70, call, raise {last}, call"));
    assert_eq!(after(99).raises(), Err(NoRaise::NotReopened));
    assert_eq!(after(100).raises(), Ok((150, 900)));
    // Seat 2 called 70, and has seen the bet grow by only 30.
    assert_eq!(after(100).play("call").raises(), Err(NoRaise::NotReopened));
}

#[test]
fn a_full_raise_over_a_short_all_in_reopens_for_everyone() {
    assert_eq!(flop(&[900, 73, 900]).play("bet 50, raise 73, raise 123").raises(), Ok((173, 900)));
}

#[test]
fn pot_limit_allows_the_bet_plus_the_pot_after_calling() {
    let table = Table::new(preset("holdem-pot-limit"), blinds(10, 20), &[5000; 3]);
    assert_eq!(table.raises(), Ok((40, 70)));
    let table = table.play("raise 70");
    assert_eq!(table.raises(), Ok((120, 230)));
    let table = table.play("call, call");
    assert_eq!(table.raises(), Ok((20, 210)));
    assert_eq!(table.play("bet 210").raises(), Ok((420, 840)));
}

#[test]
fn pot_limit_counts_the_antes_and_stops_at_the_stack() {
    let stakes = Stakes { ante: 5, ..blinds(10, 20) };
    assert_eq!(Table::new(preset("holdem-pot-limit"), stakes, &[900; 3]).raises(), Ok((40, 85)));
    assert_eq!(Table::new(preset("holdem-pot-limit"), stakes, &[900, 900, 65]).raises(), Ok((40, 60)));
}

#[test]
fn half_pot_allows_half_of_the_pot_after_calling_rounded_down() {
    let table = Table::new(preset("kkamkkami-2"), antes(15), &[900; 5]);
    assert_eq!(table.raises(), Ok((15, 37)));
    assert_eq!(table.play("bet 37").raises(), Ok((74, 37 + 74)));
}

#[test]
fn the_minimum_stands_where_the_pot_is_smaller() {
    // Short blinds leave 23 in the pot after calling, and half of that is no full raise.
    let table = Table::new(game("holdem", &[], Betting::HalfPot), blinds(10, 20), &[1, 2, 900, 900]);
    assert_eq!(table.raises(), Ok((40, 40)));
}

#[test]
fn the_default_is_to_check_else_fold_to_stand_pat_and_to_declare_high() {
    let default = |table: &Table| table.turn().1.default_action();
    let table = Table::new(preset("kkamkkami-1"), antes(10), &[500; 2]);
    assert_eq!(default(&table), Action::CheckOrCall);
    let table = table.play("bet 10");
    assert_eq!(default(&table), Action::Fold);
    let table = table.play("call");
    assert_eq!(default(&table), Action::Discard(Cards::NONE));
    assert_eq!(default(&table.call_down()), Action::Declare(Declaration::High));
}
