//! The engine's rulings are what the referee really sends and pays.

use felt_arena_proto::v1::{self, EventKind, action::Kind, turn::Legal};
use felt_arena_sdk::engine::{Situation, judge, turn_of};

use crate::common::{Phh, Room};

/// Returns the whole of an exported hand as a question for the engine.
fn situation(hand: &Phh, rules: &v1::Rules) -> Situation {
    let mut cards = vec![String::new(); hand.players.len()];
    let mut kinds = Vec::new();
    for action in &hand.actions {
        match action.split(' ').collect::<Vec<_>>()[..] {
            ["d", "dh", player, dealt] => cards[player[1..].parse::<usize>().unwrap() - 1] += dealt,
            [_, "f"] => kinds.push(Kind::Fold(v1::Fold {})),
            [_, "cc"] => kinds.push(Kind::CheckOrCall(v1::CheckOrCall {})),
            [_, "cbr", total] => kinds.push(Kind::RaiseTo(total.parse().unwrap())),
            [_, "sd", ref thrown @ ..] => kinds.push(Kind::Discard(thrown.concat())),
            _ => {}
        }
    }
    let side =
        |name: &String| v1::Declaration::from_str_name(&format!("DECLARATION_{}", name.to_uppercase()));
    kinds.extend(hand.declarations.iter().filter_map(side).map(|side| Kind::Declare(side.into())));
    let actions = kinds.into_iter().map(|kind| v1::Action { kind: Some(kind) }).collect();
    let stacks = hand.starting_stacks.clone();
    Situation { rules: Some(rules.clone()), stacks, cards, board: hand.board(), actions }
}

#[test]
fn a_ruling_has_the_referees_turn_and_payoffs() {
    for (game, opponents) in [
        ("holdem", 1),
        ("{preset: holdem, ante: 10, stack: 900}", 3),
        ("{preset: holdem-limit, cap: 3}", 2),
        ("deuce-to-seven", 5),
        ("kkamkkami-2", 2),
        ("badugi-hilo", 1),
    ] {
        let room = Room::new();
        let others = ["builtin:random", "builtin:call"].repeat(3)[..opponents].join(" ");
        let flags = format!("--game '{game}' --hands 40 --seed 1 --no-duplicate");
        let hands =
            room.hands(&room.json(&format!("match 'unruly --diary seen --play mixed' {others} {flags}")));
        let visit = room.only_diary("seen");
        let rules = visit.starts()[0].rules.as_ref().unwrap();
        assert!(visit.turns().len() > 20);

        for sent in visit.turns() {
            let mut so_far = situation(hands.iter().find(|hand| hand.hand == sent.hand).unwrap(), rules);
            let is_forced = |event: &&v1::Event| matches!(event.kind(), EventKind::Ante | EventKind::Blind);
            let mut played = sent.history.len() - sent.history.iter().filter(is_forced).count();
            if let Some(Legal::Declare(_)) = sent.legal {
                let before = &sent.seats[..sent.seat as usize];
                played += before.iter().filter(|seat| seat.state() != v1::SeatState::Folded).count();
            }
            so_far.actions.truncate(played);
            let mut expected = v1::Turn { id: 0, hand: 0, table: 0, random_seed: 0, ..sent.clone() };
            for (seat, player) in expected.seats.iter_mut().zip(0..) {
                seat.player = player;
            }
            let ruling = judge(&so_far).unwrap();
            assert_eq!(turn_of::<()>(&ruling).unwrap().pot(), sent.pot);
            assert_eq!((ruling.turn, ruling.rules.as_ref()), (Some(expected), Some(rules)), "{game}");
        }
        for hand in &hands {
            let payoffs: Vec<_> = (0..=opponents).map(|seat| hand.payoff(seat)).collect();
            assert_eq!(judge(&situation(hand, rules)).unwrap().payoffs, payoffs, "{game}");
        }
    }
}
