//! Up-cards, the bring-in, and who opens.

use felt_arena_engine::*;

use crate::table::*;

/// Sets up a hand with an ante of 20, a bring-in of 30, and bets of 100 and 200.
fn setup(stacks: &[Chips]) -> Setup {
    let stud = Preset::named("stud").unwrap();
    stud.description().deal(0, Setup::new(&stud.stakes, stacks.iter().copied())).1
}

fn table(game: &str, stacks: &[Chips], cards: &str) -> Table {
    Table::set_up(preset(game), setup(stacks)).dealt(cards)
}

fn bet(to_call: Chips, raise_to: Chips) -> Legal {
    Legal::Bet { to_call, raise: Ok(RaiseRange { min: raise_to, max: raise_to }) }
}

#[test]
fn the_lowest_card_brings_it_in_and_suits_break_a_tie() {
    let table = table("stud", &[1000; 3], "KsKhAc QsQh2d JsJh2c");
    assert_eq!(table.state().events().last(), Some(&Event::Blind { seat: 2, chips: 30 }));
    assert_eq!(table.turn(), (2, bet(0, 100)));
    let up_cards = table.state().players().iter().map(|player| player.hole().up_cards().to_string());
    assert_eq!(up_cards.collect::<Vec<_>>(), ["Ac", "2d", "2c"]);
}

#[test]
fn in_razz_the_highest_card_brings_it_in_and_the_ace_is_low() {
    assert_eq!(table("razz", &[1000; 3], "2s3hAs 4s5hKh 6s7hKd").seat(), 1);
}

#[test]
fn a_player_who_is_all_in_for_the_ante_passes_the_bring_in_to_the_left() {
    assert_eq!(table("stud", &[1000, 20, 1000], "KsKh3c QsQh2d JsJh9c").turn(), (2, bet(0, 100)));
}

#[test]
fn the_round_is_over_when_all_just_call_the_bring_in() {
    let table = table("stud", &[1000; 3], "KsKh2c QsQh3d JsJh9c").play("check");
    assert_eq!(table.turn(), (1, bet(30, 100)));
    let table = table.play("call, call");
    assert_eq!((table.state().round(), table.state().pot()), (1, 150));
}

#[test]
fn completing_is_the_first_of_four_bets() {
    let table = table("stud", &[1000; 3], "KsKh2c QsQh3d JsJh9c").play("check, call, raise 100");
    assert_eq!(table.turn(), (0, bet(70, 200)));
    let table = table.play("raise 200, raise 300, raise 400");
    assert_eq!(table.turn().1, Legal::Bet { to_call: 200, raise: Err(NoRaise::Capped(4)) });
}

#[test]
fn later_rounds_are_opened_by_the_best_hand_showing() {
    for (game, fourth_street, opener) in
        [("stud", "Ad 3h Kc", 1), ("stud", "4d 5h Ac", 2), ("razz", "Ad 3h 4c", 0), ("razz", "2d Kd 9d", 1)]
    {
        let table = table(game, &[1000; 3], &format!("KsKh2c QsQh3d JsJh9c {fourth_street}"));
        assert_eq!(table.play("check, call, call").turn(), (opener, bet(0, 100)), "{game}: {fourth_street}");
    }
}

#[test]
fn a_tie_goes_to_the_buttons_left_and_an_all_in_opener_to_the_next_player() {
    assert_eq!(
        table("stud", &[1000; 3], "KsKh2c QsQh9d JsJh9c 3c Ad Ac").play("check, call, call").seat(),
        1
    );
    assert_eq!(
        table("stud", &[1000, 50, 1000], "KsKh2c QsQh9d JsJh8c 3c 9h 4c").play("check, call, call").seat(),
        2
    );
}

#[test]
fn the_last_three_rounds_take_the_big_bet_and_the_last_card_is_down() {
    let table = table("stud", &[1000; 2], "KsKh2c QsQh3d").play("check, call, check, check");
    assert_eq!(table.turn().1, bet(0, 200));
    let hole = table.play("check, check, check, check").state().players()[0].hole();
    assert_eq!(
        hole.with_faces().map(|(_, is_up)| u8::from(is_up)).collect::<Vec<_>>(),
        [0, 0, 1, 1, 1, 1, 0]
    );
}

#[test]
fn an_open_pair_doubles_the_bet_only_if_the_table_says_so() {
    let doubling = preset("stud").with_open_pair().unwrap();
    for (game, fourth_street, size) in
        [(preset("stud"), "2d 4h", 100), (doubling, "2d 4h", 200), (doubling, "5d 4h", 100)]
    {
        let table = Table::set_up(game, setup(&[1000; 2])).dealt(&format!("KsKh2c QsQh3d {fourth_street}"));
        assert_eq!(table.play("check, call").turn().1, bet(0, size));
    }
    assert_eq!(preset("holdem-limit").with_open_pair(), Err(GameError::NoOpenPair));
}

#[test]
fn cards_go_round_without_burns_and_the_last_is_shared_if_the_deck_is_short() {
    for (seats, board, held) in [(7, 0, 7), (8, 1, 6)] {
        let deck = Seed::new("42").deck(1);
        let top = deck.stub().to_vec();
        let dealer = Dealer::new(preset("stud"), setup(&vec![1000; seats]), deck).unwrap().call_down();
        assert_eq!(dealer.hand().board()[..], top[6 * seats..][..board]);
        for (seat, player) in dealer.hand().players().iter().enumerate() {
            assert!(player.hole().iter().eq(top[seat..].iter().step_by(seats).take(held)));
        }
    }
}
