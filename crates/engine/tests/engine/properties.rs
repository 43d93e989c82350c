//! What holds for every hand of every game. Playing one also checks that it ends.

use felt_arena_engine::*;
use proptest::prelude::*;

use crate::{described_properties::is_offered, random_hand::*, table::*};

fn declares(family: &Family) -> bool {
    matches!(family.showdown, Showdown::Declared { .. })
}

/// One seat's chips, added up from the events.
#[derive(Clone, Copy, Default)]
struct Account {
    antes: Chips,
    bets: Chips,
    won: Chips,
}

fn accounts(hand: &Hand) -> Vec<Account> {
    let mut accounts = vec![Account::default(); hand.players().len()];
    let mut before_round = accounts.clone();
    for event in hand.events() {
        match *event {
            Event::Round(_) => before_round.clone_from(&accounts),
            Event::Ante { seat, chips } => accounts[seat].antes += chips,
            Event::Blind { seat, chips } | Event::Call { seat, chips } => accounts[seat].bets += chips,
            Event::Raise { seat, to } => accounts[seat].bets = before_round[seat].bets + to,
            Event::Returned { seat, chips } => accounts[seat].bets -= chips,
            Event::Win { seat, chips, .. } => accounts[seat].won += chips,
            _ => {}
        }
    }
    accounts
}

/// Every kind of action, with amounts and discards on both sides of each limit.
fn probes(hand: &Hand, due: Seat, legal: Legal) -> Vec<Action> {
    let player = &hand.players()[due];
    let all_in = player.bet() + player.stack();
    let mut amounts = vec![Chips::MIN, -1, 0, 1, all_in, all_in + 1, Chips::MAX];
    if let Legal::Bet { to_call, raise } = legal {
        amounts.push(player.bet() + to_call);
        amounts.extend(raise.iter().flat_map(|range| [range.min - 1, range.min, range.max, range.max + 1]));
    }
    let hole = player.hole();
    let mut discards: Vec<Cards> =
        (0..=hole.len()).map(|count| hole[..count].iter().copied().collect()).collect();
    discards.extend([cards("??"), [hole[0]; 2].into_iter().collect()]);
    discards.push((CardSet::FULL - hole.set()).iter().take(1).collect());
    discards.push(player.thrown().iter().take(1).collect());

    let mut actions = vec![Action::Fold, Action::CheckOrCall];
    actions.extend(amounts.into_iter().map(Action::RaiseTo));
    actions.extend(discards.into_iter().map(Action::Discard));
    actions.extend(Declaration::ALL.map(Action::Declare));
    actions
}

proptest! {
    #![proptest_config(cases(1500))]

    #[test]
    fn what_is_offered_is_what_is_accepted_and_a_refusal_changes_nothing(case in any_hand()) {
        case.play_watching(|dealer| {
            let hand = dealer.hand();
            let (due, legal) = dealer.turn();
            assert!(is_offered(hand, due, legal.default_action()));
            let mut copy = dealer.clone();
            for action in probes(hand, due, legal) {
                for seat in 0..=hand.players().len() {
                    let accepted = copy.act(seat, action).is_ok();
                    assert_eq!(accepted, is_offered(hand, seat, action), "seat {seat}: {action:?}");
                    if accepted {
                        copy = dealer.clone();
                    } else {
                        assert_eq!(copy.hand(), hand);
                    }
                }
            }
        });
    }
}

proptest! {
    #![proptest_config(cases(10_000))]

    #[test]
    fn chips_are_conserved_and_the_events_account_for_them(case in any_hand()) {
        let total: Chips = case.setup.seats.iter().map(|seat| seat.stack).sum();
        let conserved = |dealer: &Dealer| {
            let stacks = dealer.hand().players().iter().map(Player::stack);
            assert!(stacks.clone().all(|stack| stack >= 0));
            assert_eq!(stacks.sum::<Chips>() + dealer.hand().pot(), total);
        };
        let dealer = case.play_watching(conserved);
        conserved(&dealer);
        assert_eq!(dealer.hand().pot(), 0);
        let net = accounts(dealer.hand()).into_iter().map(|seat| seat.won - seat.antes - seat.bets);
        assert_eq!(dealer.payoffs(), net.collect::<Vec<_>>());
    }

    #[test]
    fn a_turn_to_bet_is_a_real_decision_within_the_stack(case in any_hand()) {
        case.play_watching(|dealer| {
            let (seat, Legal::Bet { to_call, raise }) = dealer.turn() else { return };
            let player = &dealer.hand().players()[seat];
            assert!(!player.has_folded() && !player.is_all_in());
            assert!((0..=player.stack()).contains(&to_call));
            if let Ok(RaiseRange { min, max }) = raise {
                assert!(player.bet() + to_call < min && min <= max && max <= player.bet() + player.stack());
            }
        });
    }

    #[test]
    fn whoever_stays_in_has_matched_every_bet_or_has_no_chips_left(case in any_hand()) {
        let dealer = case.play();
        let accounts = accounts(dealer.hand());
        let most = accounts.iter().map(|account| account.bets).max();
        for (player, account) in dealer.hand().players().iter().zip(&accounts) {
            assert!(player.has_folded() || Some(account.bets) == most || player.stack() == account.won);
        }
    }

    #[test]
    fn nobody_wins_more_from_an_opponent_than_they_put_up(case in any_hand()) {
        let dealer = case.play();
        let accounts = accounts(dealer.hand());
        let layered = |seat: &SeatSetup| if case.setup.dead_antes { 0 } else { seat.ante.min(seat.stack) };
        let live: Vec<_> =
            case.setup.seats.iter().zip(&accounts).map(|(seat, it)| layered(seat) + it.bets).collect();
        let dead = accounts.iter().map(|it| it.antes + it.bets).sum::<Chips>() - live.iter().sum::<Chips>();
        for (seat, player) in dealer.hand().players().iter().enumerate() {
            let most = dead + live.iter().map(|&theirs| theirs.min(live[seat])).sum::<Chips>();
            assert!(accounts[seat].won <= if player.has_folded() { 0 } else { most }, "seat {seat}");
        }
    }

    #[test]
    fn the_same_deal_and_actions_give_the_same_hand(case in any_hand()) {
        assert_eq!(case.play().hand(), case.play().hand());
    }

    #[test]
    fn the_board_does_not_depend_on_the_play(case in hand_of(|family| !family.has_draws()), play: u64) {
        let one = case.play().hand().board();
        let other = RandomHand { play, ..case }.play().hand().board();
        assert!(one.starts_with(&other) || other.starts_with(&one));
    }

    #[test]
    fn no_card_is_in_two_hands_or_back_with_the_player_who_threw_it(case in hand_of(Family::has_draws)) {
        let check = |dealer: &Dealer| {
            let mut held = CardSet::EMPTY;
            for player in dealer.hand().players().iter().filter(|player| !player.has_folded()) {
                assert_eq!((player.hole().set() - held - player.thrown()).len(), player.hole().count());
                held |= player.hole().set();
            }
        };
        check(&case.play_watching(check));
    }

    #[test]
    fn mucking_changes_no_payment(case in prop_oneof![any_hand(), hand_of(declares)]) {
        let play = |muck| RandomHand { game: case.game.with_muck(muck), ..case.clone() }.play();
        let open = play(false);
        let mucked = play(true);
        assert_eq!(open.wins(), mucked.wins());
        let left = open.hand().players().iter().filter(|player| !player.has_folded()).count();
        for (seat, player) in open.hand().players().iter().enumerate() {
            assert_eq!(player.has_shown(), left > 1 && !player.has_folded());
            if open.wins().iter().any(|&(_, winner, _)| winner == seat) {
                assert_eq!(mucked.hand().players()[seat].has_shown(), player.has_shown());
            }
        }
    }

    #[test]
    fn declarations_count_in_any_order_and_none_shows_before_the_last(
        case in hand_of(declares),
        order in Just((0..8).collect::<Vec<Seat>>()).prop_shuffle(),
    ) {
        let mut asked = None;
        let in_seat_order = case.play_watching(|dealer| {
            if dealer.hand().next() == Next::Declarations && asked.is_none() {
                asked = Some(dealer.clone());
            }
        });
        // Hands that everyone but one folds have no declarations.
        if let Some(asked) = asked {
            let mut dealer = asked.clone();
            for seat in order.into_iter().filter(|&seat| asked.hand().legal(seat).is_some()) {
                assert_eq!(dealer.hand().events(), asked.hand().events());
                assert_eq!(dealer.hand().legal(seat), Some(Legal::Declare));
                let declaration = in_seat_order.hand().players()[seat].declaration().unwrap();
                dealer.act(seat, Action::Declare(declaration)).unwrap();
            }
            assert_eq!(dealer.hand(), in_seat_order.hand());
        }
    }
}
