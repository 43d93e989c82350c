//! Discards that are not replaced, and cards that are turned up.

use felt_arena_engine::*;

use crate::table::*;

fn table(step: &str) -> Table {
    let game =
        format!("{{max_seats: 2, steps: [deal: 3, {step}, bet], showdown: {{ranking: high, hand_size: 2}}}}");
    Table::new(game.parse().unwrap(), antes(10), &[100; 2]).dealt("AsKsQs 2h3h4h")
}

#[test]
fn exactly_the_steps_number_of_cards_is_chosen() {
    let mut table = table("discard: 1");
    for wrong in ["", "AsKs"] {
        let refusal = table.attempt(0, Action::Discard(cards(wrong))).unwrap_err();
        assert_eq!(refusal.to_string(), "this is a turn to choose exactly 1 card");
    }
    assert_eq!(table.state().default_action(0), Some(Action::Discard(cards("As"))));
    assert_eq!(table.play("throw Ks").state().players()[0].hole(), cards("AsQs"));
}

#[test]
fn the_table_sees_a_discard_unless_it_goes_to_the_muck() {
    for (to, seen, in_view, board) in [("muck", "??", 0, ""), ("view", "Ks", 1, ""), ("board", "Ks", 0, "Ks")]
    {
        let table = table(&format!("discard: {{cards: 1, to: {to}}}")).play("throw Ks");
        let hand = table.state();
        let discarded = hand.events().iter().find_map(|event| match event {
            Event::Discard { cards, .. } => Some(cards.seen_by_others().to_string()),
            _ => None,
        });
        assert_eq!(discarded.unwrap(), seen);
        assert_eq!((hand.players()[0].thrown_in_view().len(), hand.board()), (in_view, cards(board)));
    }
}

#[test]
fn a_card_that_is_turned_up_still_plays_and_cannot_be_thrown() {
    let mut table = table("turn_up: 1, discard: 1").play("throw As, throw 2h");
    assert_eq!(table.state().players()[0].hole().seen_by_others().to_string(), "????As");
    assert!(table.attempt(0, Action::Discard(cards("As"))).is_err());
    let table = table.play("throw Ks, throw 3h").call_down();
    assert_eq!(table.payoffs(), [10, -10]);
    let replay = Replay::after(table.state().setup(), table.state().events());
    assert_eq!(replay.seats()[0].hole, table.state().players()[0].hole());
}
