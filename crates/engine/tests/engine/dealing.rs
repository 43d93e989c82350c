//! Which card of the deck goes where, and cards that cannot be dealt.

use felt_arena_engine::*;

use crate::table::*;

/// The cards at these places of the first deck.
fn at(places: &[usize]) -> Cards {
    let deck = Seed::new("42").deck(1);
    places.iter().map(|&place| deck.stub()[place]).collect()
}

fn dealer(name: &str, seats: usize) -> Dealer {
    seeded(preset(name), blinds(10, 20), &vec![500; seats], 1)
}

#[test]
fn hole_cards_go_round_one_at_a_time_from_the_left_of_the_button() {
    assert_eq!(holes(&dealer("holdem", 2)), format!("{} {}", at(&[0, 2]), at(&[1, 3])));
    assert_eq!(holes(&dealer("holdem", 3)), format!("{} {} {}", at(&[0, 3]), at(&[1, 4]), at(&[2, 5])));
    assert_eq!(holes(&dealer("badugi", 2)), format!("{} {}", at(&[0, 2, 4, 6]), at(&[1, 3, 5, 7])));
}

#[test]
fn a_card_is_burned_before_each_street_with_up_to_22_players() {
    let streets = dealer("holdem", 2).call_down().pick(|event| match event {
        Event::Board(cards) => Some(cards),
        _ => None,
    });
    assert_eq!(streets, [at(&[5, 6, 7]), at(&[9]), at(&[11])]);
    assert_eq!(dealer("holdem", 22).call_down().hand().board(), at(&[45, 46, 47, 49, 51]));
}

#[test]
fn nothing_is_burned_with_23_players() {
    assert_eq!(dealer("holdem", 23).call_down().hand().board(), at(&[46, 47, 48, 49, 50]));
}

#[test]
fn each_drawer_gets_all_their_cards_in_turn_with_no_burn() {
    let script = format!("call, check, throw {}, throw {}", at(&[0, 4]), at(&[1, 3, 9]));
    let expected = format!("{} {}", at(&[2, 6, 8, 10, 11]), at(&[5, 7, 12, 13, 14]));
    assert_eq!(holes(&dealer("draw", 2).play(&script)), expected);
}

#[test]
fn a_hand_refuses_cards_that_are_not_due_or_are_out_already() {
    let mut hand = Hand::new(preset("holdem"), Setup::new(&blinds(10, 20), [500; 2])).unwrap();
    hand.deal(0, cards("AsKd")).unwrap();
    let before = hand.clone();
    assert_eq!(hand.deal(0, cards("2c")), Err(IllegalCards::NotDue));
    assert_eq!(hand.deal(2, cards("2c3c")), Err(IllegalCards::NotDue));
    assert_eq!(hand.deal_board(cards("2c3c4c")), Err(IllegalCards::NotDue));
    assert_eq!(hand.deal(1, cards("2c3c4c")), Err(IllegalCards::WrongCount { cards: 3, due: 2 }));
    assert_eq!(hand.deal(1, cards("2cKd")), Err(IllegalCards::AlreadyDealt(cards("Kd")[0])));
    assert_eq!(hand.deal(1, cards("2c2c")), Err(IllegalCards::AlreadyDealt(cards("2c")[0])));
    assert_eq!(hand.settle(), Err(IllegalCards::NotDue));
    assert_eq!(hand, before);
}

#[test]
fn cards_read_back_as_they_print_and_other_text_is_refused() {
    for card in Card::ALL {
        assert_eq!(card.to_string().parse(), Ok(card));
    }
    assert_eq!(cards("AsTd??").to_string(), "AsTd??");
    for text in ["A", "as", "AS", "10s", "As Kd", "A♠", "?s"] {
        assert_eq!(text.parse::<Cards>(), Err(ParseCardsError::NotACard), "{text}");
    }
    assert_eq!("2c3c4c5c6c7c8c9c".parse::<Cards>(), Err(ParseCardsError::TooMany));
}
