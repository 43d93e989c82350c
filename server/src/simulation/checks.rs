//! What must hold of any run, whatever its bots did.

use std::collections::{BTreeMap, BTreeSet};

use felt_arena_engine::{Card, CardSet, Event};
use felt_arena_proto::v1::{EventKind, FaultCode};
use itertools::Itertools;

use super::{Part, Temper};
use crate::{
    audit::audit,
    plan::{Edition, LegId},
    store::{HandRecord, Run, fault_name},
};

/// By match and number.
type Hands = BTreeMap<(u32, u64), HandRecord>;

pub fn check(run: &Run, parts: &[Part]) {
    let mut hands = Hands::new();
    for of in &run.matches {
        let each = run.for_each_hand(of, |leg, index, hand| {
            let record = hand.read(of.bots.len())?;
            assert_eq!(record.payoffs.iter().sum::<i64>(), 0);
            hands.insert((of.number, of.hand_number(leg, index)), record);
            Ok(())
        });
        each.unwrap();
    }
    assert_eq!(audit(run, &run.matches).unwrap(), (hands.len() as u64, Vec::new()));
    for part in parts {
        check_secrecy(part, &hands);
        check_results(run, part, &hands);
    }
    check_faults(run, parts);
}

fn hand_in(hands: &Hands, home: LegId, tournament: u32, hand: u64) -> &HandRecord {
    hands.get(&(home.match_number.max(tournament), hand)).expect("a hand that a bot played is stored")
}

/// Every card in any text of a message was the bot's own, or face up, by the time it was sent.
fn check_secrecy(Part { home, player, diary, .. }: &Part, hands: &Hands) {
    let check = |message: String, record: &HandRecord, events: usize| {
        let seen = record.events[..events].iter().filter_map(|event| match event {
            Event::Dealt { seat, cards } => (record.players[*seat] == *player).then_some(cards),
            Event::Board(cards) | Event::Show { cards, .. } => Some(cards),
            _ => None,
        });
        let seen: CardSet = seen.flat_map(|cards| cards.iter().copied()).collect();
        let texts = message.split('"').skip(1).step_by(2);
        let sent: CardSet = texts.flat_map(|text| Card::read_all(text).unwrap()).collect();
        assert!(!sent.is_empty() && (sent - seen).is_empty(), "a hidden card is in {message}");
    };
    for turn in &diary.turns {
        let record = hand_in(hands, *home, turn.tournament.as_ref().map_or(0, |view| view.number), turn.hand);
        let decided = turn.history.iter().filter(|event| event.kind() >= EventKind::Fold).count();
        check(format!("{turn:?}"), record, record.decisions().nth(decided).unwrap().event);
    }
    for result in &diary.results {
        let record = hand_in(hands, *home, result.tournament, result.hand);
        assert!(result.seats.iter().map(|seat| &seat.payoff).eq(&record.payoffs));
        check(format!("{result:?}"), record, record.events.len());
    }
}

/// A bot that heard the end has heard of each of its hands once, and the totals are the store's.
fn check_results(run: &Run, Part { home, player, diary, .. }: &Part, hands: &Hands) {
    assert!(diary.results.iter().map(|result| (result.tournament, result.hand)).all_unique());
    let Some(end) = &diary.end else {
        return assert!(!matches!(diary.temper, Temper::Honest | Temper::Sloppy), "a match had no end");
    };
    let own = hands.iter().filter(|&(&(number, hand), _)| {
        first_of(run, number) == home.match_number
            && run.matches[number as usize - 1].locate(hand).0 == home.leg
    });
    let (mut chips, mut played) = (vec![0; end.chips.len()], 0);
    for (_, record) in own.clone() {
        record.players.iter().zip(&record.payoffs).for_each(|(&player, won)| chips[player as usize] += won);
        played += usize::from(record.players.contains(player));
    }
    assert_eq!((end.hands, &end.chips), (own.count() as u64, &chips));
    // A batch is sent again only while it waits for answers, so a bot that answers blind can lose one with its stream.
    assert!(diary.results.len() == played || (diary.temper == Temper::Wild && diary.results.len() < played));
}

/// The match with which this one's stint begins.
fn first_of(run: &Run, number: u32) -> u32 {
    number - Edition::of(&run.settings, number).map_or(0, |edition| edition.repetition)
}

/// The record holds each bot's misdeeds and nothing else, and the bot was told of each.
fn check_faults(run: &Run, parts: &[Part]) {
    let (mut due, mut stored, mut wild) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
    for Part { home, player, diary, forfeit } in parts {
        let who = (home.match_number, *player as usize);
        if diary.temper == Temper::Wild {
            wild.insert(who);
            continue;
        }
        assert_eq!(*forfeit, diary.doom, "the forfeit of {who:?}, which is {:?}", diary.temper);
        for code in diary.misdeeds.iter().map(|&(_, code)| code).chain(diary.doom) {
            *due.entry((who, fault_name(code))).or_insert(0) += 1;
        }
        if diary.end.is_some() {
            let told: Vec<(u64, FaultCode)> =
                diary.told.iter().map(|fault| (fault.turn_id, fault.code())).collect();
            assert_eq!(told, diary.misdeeds);
        }
    }
    for fault in run.matches.iter().flat_map(|of| run.faults(of).unwrap()) {
        *stored.entry(((first_of(run, fault.match_number), fault.player), fault.code)).or_insert(0) +=
            fault.count;
    }
    [&mut due, &mut stored].into_iter().for_each(|counts| counts.retain(|(who, _), _| !wild.contains(who)));
    assert_eq!(stored, due);
}
