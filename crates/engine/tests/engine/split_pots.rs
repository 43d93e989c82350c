//! Pots that are split by the cards, with and without qualifiers.

use felt_arena_engine::*;

use crate::table::*;

fn payoffs(game: Game, stacks: &[Chips], ante: Chips, cards: &str) -> Vec<Chips> {
    Table::new(game, antes(ante), stacks).dealt(cards).call_down().payoffs()
}

#[test]
fn each_half_of_omaha_takes_its_own_two_cards() {
    let omaha = |cards| payoffs(preset("omaha-hilo"), &[100; 3], 11, cards);
    // The odd chip goes to high.
    assert_eq!(omaha("As2sJdJh KsKhQdQh 9s9hTdTh 3c4d8h Kd 7s"), [5, 6, -11]);
    assert_eq!(omaha("As2sKcKh QsQhJdJh 9s9hTdTh 3c4d8h Kd 7s"), [22, -11, -11]);
    // One low card in the hand, or two on the board, make no low.
    assert_eq!(omaha("AsJsJdJh KsKhQdQh 9s9hTdTh 2c3d4h Kd 8s"), [-11, 22, -11]);
    assert_eq!(omaha("As2s3d4h KsKhQdQh 9s9hTdTh 5c6dJh Kd Js"), [-11, 22, -11]);
}

#[test]
fn each_side_pot_finds_its_own_low() {
    let table = Table::new(preset("omaha-hilo"), antes(10), &[10, 100, 100]);
    let table = table.dealt("As2sJdJh KsKhQdQh 9s9hTdTh 3c4d8h Kd 7s").play("bet 10, call").call_down();
    assert_eq!(table.payoffs(), [5, 15, -20]);
}

#[test]
fn if_no_hand_qualifies_the_pot_is_shared() {
    let showdown = "{high: {ranking: high, qualifier: pair of 9}, low: {ranking: ace-to-five, qualifier: 8}}";
    let game = format!("{{steps: [deal: 5, bet], showdown: {showdown}}}").parse().unwrap();
    assert_eq!(payoffs(game, &[100; 2], 10, "8s8hKdQd2c AsKhQcJd9c"), [0, 0]);
    assert_eq!(payoffs(game, &[100; 2], 10, "8s8hKdQd2c As2h3c4d8c"), [-10, 10]);
    assert_eq!(payoffs(game, &[100; 2], 10, "9s9hKdQd2c AsKhQcJd9c"), [10, -10]);
}

#[test]
fn the_equities_of_a_split_pot_and_of_a_short_deck() {
    let shares = |game: &str, hands: [&str; 2], board| {
        let game = preset(game);
        let ranges = hands.map(|hand| Range::read(hand, game.final_hole_cards() as u8).unwrap());
        Matchup::in_game(&game, ranges.to_vec(), &cards(board), &[])?.exact(|_| true)
    };
    assert_eq!(shares("omaha-hilo", ["As2sJdJh", "KsKhQdQh"], "3c4d8hKd7s").unwrap().shares, [0.5, 0.5]);
    assert_eq!(shares("short-deck", ["AsAh", "KsKh"], "6c7dTh").unwrap().deals, 29 * 28 / 2);
    assert_eq!(shares("leduc", ["As", "Ks"], "").unwrap().shares, [0.75, 0.25]);
    assert_eq!(shares("short-deck", ["2s2h", "KsKh"], ""), Err(EquityError::NotInDeck(cards("2h")[0])));
    assert_eq!(Matchup::hole_cards_in(&preset("stud"), 2), Err(EquityError::NotBoardOnly));
}
