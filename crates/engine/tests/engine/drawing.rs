//! Discards, their limits, and the reshuffle.

use felt_arena_engine::*;

use crate::table::*;

fn first_draw(draws: &[u8]) -> Table {
    let table = Table::new(game("draw", draws, Betting::NoLimit), blinds(10, 20), &[500; 2]);
    table.dealt("AsAd7c4h2d KsKdQc9h3d KhKc").play("call, check")
}

#[test]
fn all_discard_from_the_left_of_the_button_before_anyone_is_dealt() {
    let table = Table::new(preset("draw"), blinds(10, 20), &[500; 3]);
    let table = table.dealt("AsAd7c4h2d 8s8dTcTh5d KsKdQc9h3d KhKc6s").play("raise 40, call, fold");
    let before = table.state().events().len();
    let table = table.play("throw 4h2d, throw 3d");
    let expected = [
        Event::Discard { seat: 0, cards: cards("4h2d") },
        Event::Discard { seat: 2, cards: cards("3d") },
        Event::Dealt { seat: 0, cards: cards("KhKc") },
        Event::Dealt { seat: 2, cards: cards("6s") },
    ];
    assert_eq!(table.state().events()[before..], expected);
}

#[test]
fn the_hand_after_the_draw_is_the_one_that_counts() {
    assert_eq!(first_draw(&[5]).call_down().payoffs(), [20, -20]);
    assert_eq!(first_draw(&[5]).play("pat, throw 9h3d").call_down().payoffs(), [-20, 20]);
}

#[test]
fn each_draw_has_its_own_limit() {
    let mut table = first_draw(&[3, 2, 1]);
    for (most, too_many) in [(3, "Ad7c4h2d"), (2, "7c4h2d"), (1, "4h2d")] {
        assert_eq!(table.turn(), (0, Legal::Draw { max_cards: most }));
        let refusal = table.refusal(&format!("throw {too_many}"));
        assert_eq!(refusal, IllegalAction::TooManyDiscards { cards: usize::from(most) + 1, most });
        table = table.play("pat, pat, check, check");
    }
    assert!(table.state().is_over());
}

#[test]
fn a_discard_is_of_different_cards_from_the_players_own_hand() {
    let mut table = first_draw(&[5, 5]);
    assert_eq!(table.refusal("throw 2dKs"), IllegalAction::CardNotHeld(cards("Ks")[0]));
    assert_eq!(table.refusal("throw Jh"), IllegalAction::CardNotHeld(cards("Jh")[0]));
    assert_eq!(table.refusal("throw 2d2d"), IllegalAction::CardRepeated(cards("2d")[0]));
    assert_eq!(table.refusal("bet 20"), IllegalAction::WrongKind { due: "draw" });
    let mut table = table.play("throw 2d, pat, check, check");
    assert_eq!(table.refusal("throw 2d"), IllegalAction::CardNotHeld(cards("2d")[0]));
}

#[test]
fn a_dealer_refuses_to_take_unknown_cards() {
    let mut dealer = seeded(preset("draw"), blinds(10, 20), &[500; 2], 1).play("call, check");
    assert_eq!(dealer.refusal("throw ??").to_string(), "this is a turn to name the cards thrown");
}

#[test]
fn players_who_are_all_in_still_draw_and_declare() {
    let table = Table::new(preset("kkamkkami-2"), antes(10), &[10, 10]);
    let table = table.dealt("AsAd7c4h2d KsKdQc9h3d KhKc").play("pat, pat, pat, throw 9h3d, high, high");
    assert_eq!(table.payoffs(), [-10, 10]);
}

#[test]
fn the_hungriest_full_tables_never_see_a_card_twice_or_get_a_discard_back() {
    for (family, seats, held) in [("draw", 6, 5), ("badugi", 8, 4)] {
        let game = game(family, &[held; Game::MAX_DRAWS], Betting::NoLimit);
        for deal in 1..=2000 {
            let dealer = throw_everything(seeded(game, blinds(10, 20), &vec![500; seats], deal), 4);
            let mut hands = vec![CardSet::EMPTY; seats];
            let mut thrown = vec![CardSet::EMPTY; seats];
            for event in dealer.hand().events() {
                match *event {
                    Event::Discard { seat, cards } => {
                        hands[seat] = hands[seat] - cards.set();
                        thrown[seat] |= cards.set();
                    }
                    Event::Dealt { seat, cards } => {
                        for &card in cards.iter() {
                            assert!(!hands.iter().any(|hand| hand.contains(card)), "{card} in deal {deal}");
                            assert!(!thrown[seat].contains(card), "{card} in deal {deal}");
                            hands[seat] |= CardSet::of(card);
                        }
                    }
                    _ => {}
                }
            }
            assert!(thrown.iter().all(|cards| cards.len() == 4 * usize::from(held)));
        }
    }
}

#[test]
fn no_discard_is_dealt_again_before_the_deck_runs_out() {
    let mut hand = first_draw(&[5]).play("throw 2d").state().clone();
    hand.act(1, Action::Discard(cards("3d"))).unwrap();
    assert_eq!(hand.deal(0, cards("2d")), Err(IllegalCards::OwnDiscard(cards("2d")[0])));
    assert_eq!(hand.deal(0, cards("3d")), Err(IllegalCards::AlreadyDealt(cards("3d")[0])));
}

#[test]
fn each_game_is_won_by_its_own_ranking() {
    // A wheel, a perfect seven, and three kings.
    let five = "Ac2d3h4s5c 7d5h4c3s2c KcKdKh9s8c";
    // Low cards, high cards, and a base.
    let four = "Ac2d3h6s 9cTdJhKs 2c3d4h5h";
    for (name, hands, winner) in [
        ("draw", five, 0),
        ("lowball", five, 0),
        ("deuce-to-seven", five, 1),
        ("badugi", four, 0),
        ("badugi-high", four, 1),
    ] {
        let table = Table::new(preset(name), antes(10), &[500; 3]).dealt(hands).call_down();
        assert_eq!(table.wins(), [(0, winner, 30)], "{name}");
    }
}
