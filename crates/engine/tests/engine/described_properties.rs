//! What holds for every hand of every game that a file can describe.

use felt_arena_engine::*;
use rand::{RngExt, SeedableRng, rngs::ChaCha20Rng, seq::IndexedRandom};

use crate::random_description::game_file;

const DESCRIPTIONS: u64 = 6000;
/// No hand of these stacks can have more turns.
const MOST_TURNS: usize = 5000;

/// Returns the descriptions that are accepted. Each of the others must be refused with a line and a remedy.
fn accepted() -> Vec<Description> {
    let read = |number| {
        let read = Description::read(&game_file(number), "random", "random.yaml");
        read.inspect_err(|error| {
            assert!(error.0.starts_with("random.yaml:") && error.0.contains("; "), "{error}")
        })
        .ok()
    };
    let accepted: Vec<_> = (0..DESCRIPTIONS).filter_map(read).collect();
    assert!((1500..5000).contains(&accepted.len()), "{}", accepted.len());
    accepted
}

/// Plays a hand at random, and lets `watch` see it before each turn and at its end.
fn play(description: &Description, deal: u64, muck: bool, mut watch: impl FnMut(&Dealer)) -> Dealer {
    let mut rng = ChaCha20Rng::seed_from_u64(deal);
    let most = description.max_seats();
    let seats = [2, most, rng.random_range(2..=most)][deal as usize % 3];
    let stacks: Vec<Chips> = (0..seats).map(|_| *[3, 12, 40, 300, 300].choose(&mut rng).unwrap()).collect();
    let (game, setup) = description.deal(0, Setup::new(&description.stakes, stacks));
    let mut dealer = Dealer::new(game.with_muck(muck), setup, Seed::new("described").deck(deal)).unwrap();
    let folds = *[0.0, 0.0, 0.3].choose(&mut rng).unwrap();
    for _ in 0..MOST_TURNS {
        watch(&dealer);
        let hand = dealer.hand();
        let Some((seat, legal)) = hand.turns().next() else { return dealer };
        let action = match legal {
            Legal::Bet { to_call: 1.., .. } if rng.random_bool(folds) => Action::Fold,
            Legal::Bet { raise: Ok(range), .. } if rng.random_bool(0.15) => Action::RaiseTo(range.min),
            Legal::Bet { .. } => Action::CheckOrCall,
            Legal::Draw { max_cards } => {
                let is_draw = matches!(hand.step(), Some(Step::Draw(_)));
                let count = if is_draw && rng.random() { rng.random_range(0..=max_cards) } else { max_cards };
                Action::Discard(
                    hand.players()[seat]
                        .hole()
                        .down_cards()
                        .sample(&mut rng, count.into())
                        .copied()
                        .collect(),
                )
            }
            Legal::Declare => Action::Declare(*Declaration::ALL.choose(&mut rng).unwrap()),
        };
        dealer.act(seat, action).unwrap();
    }
    panic!("a hand of {} does not end", description.games[0].game);
}

#[test]
fn a_game_reads_back_from_what_it_prints_and_can_be_told_in_words() {
    for description in accepted() {
        let game = description.games[0].game;
        assert_eq!(game.to_string().parse::<Game>().unwrap(), game);
        assert!(
            game.summary().ends_with('.')
                && (0..game.rounds()).all(|round| !game.round_name(round).is_empty())
        );
    }
}

#[test]
fn every_hand_ends_conserves_chips_and_has_no_card_in_two_places() {
    for (deal, description) in (0..).step_by(3).zip(accepted()) {
        for deal in deal..deal + 3 {
            let dealer = play(&description, deal, false, |dealer| {
                let hand = dealer.hand();
                let chips = hand.pot() + hand.players().iter().map(Player::stack).sum::<Chips>();
                assert_eq!(chips, hand.setup().seats.iter().map(|seat| seat.stack).sum());
                let held = hand.players().iter().filter(|player| !player.has_folded()).map(Player::hole);
                let cards: Vec<Card> = held.chain([hand.board()]).flat_map(|cards| cards.to_vec()).collect();
                let set: CardSet = cards.iter().copied().collect();
                assert!(set.len() == cards.len() && (set - hand.deck()).is_empty(), "{}", hand.game());
            });
            let hand = dealer.hand();
            assert!(hand.is_over() && hand.pot() == 0);
            let replay = Replay::after(hand.setup(), hand.events());
            let seats = replay.seats().iter().map(|seat| (seat.stack, seat.hole));
            assert!(
                seats.eq(hand.players().iter().map(|player| (player.stack(), player.hole()))),
                "{}",
                hand.game()
            );
            let mucked = play(&description, deal, true, |_| {});
            assert!(
                mucked.hand().payoffs().eq(hand.payoffs()),
                "mucking changes a payment in {}",
                hand.game()
            );
        }
    }
}

pub fn is_offered(hand: &Hand, seat: Seat, action: Action) -> bool {
    match (hand.legal(seat), action) {
        (Some(Legal::Bet { to_call, .. }), Action::Fold) => to_call > 0,
        (Some(Legal::Bet { .. }), Action::CheckOrCall) | (Some(Legal::Declare), Action::Declare(_)) => true,
        (Some(Legal::Bet { raise: Ok(range), .. }), Action::RaiseTo(to)) => {
            (range.min..=range.max).contains(&to)
        }
        (Some(Legal::Draw { max_cards }), Action::Discard(cards)) => {
            let fewest = if let Some(Step::Draw(_)) = hand.step() { 0 } else { max_cards };
            (fewest..=max_cards).contains(&(cards.count() as u8))
                && cards.set().len() == cards.count()
                && (cards.set() - hand.players()[seat].hole().down_cards().set()).is_empty()
        }
        _ => false,
    }
}

#[test]
fn what_is_offered_is_exactly_what_is_accepted() {
    for (deal, description) in (0..).zip(accepted()) {
        play(&description, deal, false, |dealer| {
            let hand = dealer.hand();
            let Some((due, legal)) = hand.turns().next() else { return };
            assert!(is_offered(hand, due, hand.default_action(due).unwrap()));
            let hole = hand.players()[due].hole();
            let mut actions = vec![
                Action::Fold,
                Action::CheckOrCall,
                Action::RaiseTo(0),
                Action::Declare(Declaration::Low),
            ];
            if let Legal::Bet { raise: Ok(range), .. } = legal {
                actions.extend([range.min - 1, range.min, range.max, range.max + 1].map(Action::RaiseTo));
            }
            let parts = (0..=hole.len())
                .flat_map(|at| [&hole[..at], &hole[at..]])
                .map(|part| part.iter().copied().collect());
            let wrong = ["??".parse().unwrap(), (CardSet::FULL - hole.set()).iter().take(1).collect()];
            actions.extend(parts.chain(wrong).map(Action::Discard));
            for action in actions {
                for seat in [due, (due + 1) % hand.players().len()] {
                    let mut copy = dealer.clone();
                    let is_accepted = copy.act(seat, action).is_ok();
                    assert_eq!(is_accepted, is_offered(hand, seat, action), "{action:?} in {}", hand.game());
                    assert!(is_accepted || copy.hand() == hand);
                }
            }
        });
    }
}
