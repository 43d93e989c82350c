//! A replay of a hand's events gives the table that the hand itself had.

use felt_arena_engine::*;
use proptest::{collection::vec, prelude::*, sample::select};

use crate::{random_hand::*, table::cards};

fn assert_agrees(hand: &Hand) {
    let replay = Replay::after(hand.setup(), hand.events());
    let paid: Chips = replay.seats().iter().map(|seat| seat.won).sum();
    assert_eq!(replay.pot() - paid, hand.pot());
    assert_eq!(replay.board(), hand.board());
    assert_eq!(replay.round(), hand.round());
    for (seat, player) in replay.seats().iter().zip(hand.players()) {
        assert_eq!(seat.stack, player.stack());
        assert_eq!(seat.hole, player.hole());
        assert_eq!(seat.has_folded(), player.has_folded());
        assert_eq!(seat.is_all_in(), player.is_all_in());
        assert_eq!(seat.has_shown, player.has_shown());
        // No event marks the end of the last betting round before the declarations are in.
        assert!(seat.bet == player.bet() || hand.next() == Next::Declarations);
    }
}

/// Returns any event, whether or not a hand could have it.
fn any_event() -> impl Strategy<Value = Event> {
    let lists = ["", "As", "AsAsAsAsAsAsAs", "??????", "Kd2c????", "2c3c4c5c6c7c8c"].map(cards);
    (0..25usize, any_chips(), select(lists.to_vec()), 0..30u8).prop_flat_map(
        |(seat, chips, cards, number)| {
            select(vec![
                Event::Ante { seat, chips },
                Event::Blind { seat, chips },
                Event::Call { seat, chips },
                Event::Raise { seat, to: chips },
                Event::Returned { seat, chips },
                Event::Win { seat, pot: number, share: Share::Whole, chips },
                Event::Fold { seat },
                Event::Dealt { seat, cards },
                Event::Discard { seat, cards },
                Event::Show { seat, cards },
                Event::Board(cards),
                Event::Round(number),
            ])
        },
    )
}

fn any_chips() -> impl Strategy<Value = Chips> {
    prop_oneof![-5..100i64, Just(Chips::MIN), Just(Chips::MAX), Just(MAX_CHIPS)]
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn a_replay_agrees_with_the_hand_after_every_action(case in any_hand()) {
        let dealer = case.play_watching(|dealer| assert_agrees(dealer.hand()));
        assert_agrees(dealer.hand());
    }

    #[test]
    fn each_pot_pays_all_its_chips_to_its_claimants(case in any_hand()) {
        let dealer = case.play();
        let replay = Replay::after(&case.setup, dealer.hand().events());
        let pots: Vec<Pot> = replay.pots().collect();
        assert_eq!(pots.iter().map(|pot| pot.chips).sum::<Chips>(), replay.pot());
        for (number, pot) in pots.iter().enumerate() {
            assert_eq!(replay.paid_from(number), pot.chips);
        }
        for event in dealer.hand().events() {
            if let Event::Win { seat, pot, .. } = *event {
                assert!(pots[usize::from(pot)].claimants.contains(seat));
            }
        }
    }

    #[test]
    fn a_redacted_record_has_the_same_chips_and_as_many_cards(case in any_hand()) {
        let mut open = Replay::new(&case.setup);
        let mut redacted = open.clone();
        for mut event in case.play().hand().events().iter().copied() {
            open.apply(&event);
            if let Event::Dealt { cards, .. } | Event::Discard { cards, .. } = &mut event {
                *cards = cards.face_down();
            }
            redacted.apply(&event);
            assert!(redacted.pots().eq(open.pots()));
            for (hidden, seat) in redacted.seats().iter().zip(open.seats()) {
                assert_eq!(hidden.stack, seat.stack);
                assert_eq!(hidden.hole.count(), seat.hole.count());
                assert!(hidden.hole.is_empty() || seat.has_shown);
            }
        }
    }

    #[test]
    fn a_damaged_record_moves_only_chips_that_are_there(
        seats in vec((any_chips(), any_chips()), 0..40),
        events in vec(any_event(), 0..60),
    ) {
        let seats = seats.iter().map(|&(stack, ante)| SeatSetup { stack, ante, ..SeatSetup::default() });
        let mut replay = Replay::new(&Setup { seats: seats.collect(), ..Setup::default() });
        let total: Chips = replay.seats().iter().map(|seat| seat.stack).sum();
        for event in &events {
            replay.apply(event);
            assert!(replay.pots().map(|pot| pot.chips).sum::<Chips>() <= replay.pot());
            assert!(replay.pot() <= total);
            for seat in replay.seats() {
                assert!([seat.stack, seat.bet, seat.won].iter().all(|chips| (0..=total).contains(chips)));
                assert!(seat.hole.count() <= Cards::CAPACITY);
            }
        }
    }
}
