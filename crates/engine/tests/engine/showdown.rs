//! Who shows first, and who may muck. Only a dealer runs a showdown, so each case finds a deal that suits it.

use felt_arena_engine::*;

use crate::table::*;

/// "show 1, muck 2".
fn showdown(dealer: &Dealer) -> String {
    let moves = dealer.pick(|event| match event {
        Event::Show { seat, .. } => Some(format!("show {seat}")),
        Event::Muck { seat } => Some(format!("muck {seat}")),
        _ => None,
    });
    moves.join(", ")
}

/// A deal in which, with no cards thrown, each seat finishes in the given place of each ranking. 1 is best.
fn deal(game: Game, places: &[(Ranking, &[usize])], stacks: &[Chips]) -> Dealer {
    let suits = |dealer: &Dealer| {
        let done = dealer.clone().call_down();
        places.iter().all(|&(ranking, places)| {
            let strength =
                |seat: Seat| ranking.strength(&done.hand().players()[seat].hole(), &done.hand().board());
            let place =
                |seat| 1 + (0..stacks.len()).filter(|&other| strength(other) > strength(seat)).count();
            (0..stacks.len()).map(place).eq(places.iter().copied())
        })
    };
    (1..100_000).map(|deal| seeded(game, antes(10), stacks, deal)).find(suits).expect("some deal suits")
}

fn holdem_deal(muck: bool, places: &[usize], stacks: &[Chips]) -> Dealer {
    deal(preset("holdem").with_muck(muck), &[(Ranking::High, places)], stacks)
}

fn declared(high: &[usize], low: &[usize], declarations: &str) -> String {
    let places = [(Ranking::High, high), (Ranking::AceToFive, low)];
    let dealer = deal(preset("kkamkkami").with_muck(true), &places, &vec![500; high.len()]);
    showdown(&dealer.call_down().play(declarations))
}

fn checked_to_the_river(dealer: Dealer) -> Dealer {
    dealer.play(&["check"; 9].join(", "))
}

#[test]
fn by_default_every_hand_is_shown_from_the_left_of_the_button() {
    assert_eq!(showdown(&holdem_deal(false, &[1, 2, 3], &[500; 3]).call_down()), "show 0, show 1, show 2");
}

#[test]
fn the_last_to_bet_or_raise_in_the_final_round_shows_first() {
    let river = checked_to_the_river(holdem_deal(false, &[1, 2, 3], &[500; 3]));
    assert_eq!(showdown(&river.clone().play("check, bet 10").call_down()), "show 1, show 2, show 0");
    assert_eq!(showdown(&river.play("check, bet 10, raise 20").call_down()), "show 2, show 0, show 1");
}

#[test]
fn a_bet_in_an_earlier_round_does_not_count() {
    let dealer = holdem_deal(false, &[1, 2, 3], &[500; 3]).play("check, check, bet 10, fold").call_down();
    assert_eq!(showdown(&dealer), "show 1, show 2");
}

#[test]
fn after_an_all_in_the_last_raiser_shows_first_and_before_the_board_is_dealt_out() {
    let dealer = holdem_deal(false, &[1, 2], &[500; 2]).play("check, bet 490, call");
    assert_eq!(showdown(&dealer), "show 1, show 0");
    let events = dealer.hand().events();
    let last_show = events.iter().rposition(|event| matches!(event, Event::Show { .. }));
    assert!(last_show < events.iter().position(|event| matches!(event, Event::Board(_))));
}

#[test]
fn in_a_draw_game_hands_stay_hidden_until_the_draws_and_declarations_are_done() {
    let dealer = seeded(preset("kkamkkami"), antes(10), &[10; 2], 1).call_down().play("high");
    assert_eq!(showdown(&dealer), "");
    assert_eq!(showdown(&dealer.play("low")), "show 0, show 1");
}

#[test]
fn a_pot_won_without_a_showdown_shows_nothing() {
    assert_eq!(showdown(&holdem_deal(false, &[1, 2], &[500; 2]).play("bet 490, fold")), "");
}

#[test]
fn a_hand_mucks_only_if_one_already_shown_beats_it() {
    let checked_down = |places| showdown(&holdem_deal(true, places, &[500; 3]).call_down());
    assert_eq!(checked_down(&[1, 2, 3]), "show 0, muck 1, muck 2");
    assert_eq!(checked_down(&[2, 3, 1]), "show 0, muck 1, show 2");
    assert_eq!(checked_down(&[3, 2, 1]), "show 0, show 1, show 2");
    assert_eq!(checked_down(&[1, 3, 1]), "show 0, muck 1, show 2");
}

#[test]
fn the_winner_need_not_see_the_hands_that_called() {
    let dealer = checked_to_the_river(holdem_deal(true, &[2, 3, 1], &[500; 3]));
    let dealer = dealer.play("check, check, bet 10").call_down();
    assert_eq!(showdown(&dealer), "show 2, muck 0, muck 1");
    assert_eq!(
        dealer.hand().players().iter().map(Player::has_shown).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn nobody_mucks_when_someone_is_all_in() {
    let dealer = holdem_deal(true, &[1, 2, 3], &[500, 500, 10]).call_down();
    assert_eq!(showdown(&dealer), "show 0, show 1, show 2");
}

#[test]
fn a_declared_hand_mucks_when_beaten_on_its_own_side() {
    assert_eq!(declared(&[1, 2, 3], &[3, 2, 1], "high, high, low"), "show 0, muck 1, show 2");
    assert_eq!(declared(&[1, 2], &[2, 1], "high, high"), "show 0, muck 1");
    assert_eq!(declared(&[2, 1], &[1, 2], "low, low"), "show 0, muck 1");
    assert_eq!(declared(&[1, 2], &[1, 2], "high, low"), "show 0, show 1");
}

#[test]
fn a_hand_behind_a_swing_mucks_only_when_nobody_is_left_to_break_it() {
    assert_eq!(declared(&[1, 2], &[1, 2], "swing, high"), "show 0, muck 1");
    assert_eq!(declared(&[1, 2, 3], &[1, 3, 2], "swing, high, low"), "show 0, show 1, muck 2");
}

#[test]
fn a_failed_swing_mucks() {
    assert_eq!(declared(&[1, 2], &[2, 1], "high, swing"), "show 0, muck 1");
    assert_eq!(declared(&[1, 2, 3], &[2, 3, 1], "swing, swing, swing"), "show 0, muck 1, show 2");
}

#[test]
fn a_failed_swing_shows_if_it_is_what_breaks_another() {
    assert_eq!(declared(&[1, 3, 2], &[2, 1, 3], "swing, swing, high"), "show 0, show 1, show 2");
}
