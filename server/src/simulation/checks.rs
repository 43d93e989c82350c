//! What must hold of any run, whatever its bots did.

use std::collections::{BTreeMap, BTreeSet};

use felt_arena_engine::{Card, CardSet, Event};
use felt_arena_proto::v1::{EventKind, FaultCode};
use felt_arena_referee::{
    plan::{LegId, TournamentRef},
    record::{HandRecord, HandSource, fault_name},
};
use felt_arena_reports::audit::audit;
use felt_arena_store::RunReader;
use itertools::Itertools;

use super::{Behaviour, Participation};

/// The hands of a run, by the numbers of their match and their own.
type Hands = BTreeMap<(u32, u64), HandRecord>;

pub fn check(run: &RunReader, participations: &[Participation]) {
    let mut hands = Hands::new();
    for match_plan in &run.matches {
        let each = run.for_each_hand(match_plan, &mut |leg, index, hand| {
            let record = hand.read(match_plan.bots.len())?;
            assert_eq!(record.payoffs.iter().sum::<i64>(), 0);
            hands.insert((match_plan.number, match_plan.hand_number(leg, index)), record);
            Ok(())
        });
        each.unwrap();
    }
    assert_eq!(audit(run, &run.matches).unwrap(), (hands.len() as u64, Vec::new()));
    for participation in participations {
        check_secrecy(participation, &hands);
        check_results(run, participation, &hands);
    }
    check_faults(run, participations);
}

fn hand_in(hands: &Hands, first_leg: LegId, tournament: u32, hand: u64) -> &HandRecord {
    hands.get(&(first_leg.match_number.max(tournament), hand)).expect("a hand that a bot played is stored")
}

/// Every card in any text of a message was the bot's own, or face up, by the time it was sent.
fn check_secrecy(Participation { first_leg, player, log, .. }: &Participation, hands: &Hands) {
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
    for turn in &log.turns {
        let record =
            hand_in(hands, *first_leg, turn.tournament.as_ref().map_or(0, |view| view.number), turn.hand);
        let decided = turn.history.iter().filter(|event| event.kind() >= EventKind::Fold).count();
        check(format!("{turn:?}"), record, record.decisions().nth(decided).unwrap().event);
    }
    for result in &log.results {
        let record = hand_in(hands, *first_leg, result.tournament, result.hand);
        assert!(result.seats.iter().map(|seat| &seat.payoff).eq(&record.payoffs));
        check(format!("{result:?}"), record, record.events.len());
    }
}

/// A bot that heard the end has heard of each of its hands once, and the totals are the store's.
fn check_results(
    run: &RunReader,
    Participation { first_leg, player, log, .. }: &Participation,
    hands: &Hands,
) {
    assert!(log.results.iter().map(|result| (result.tournament, result.hand)).all_unique());
    let Some(end) = &log.end else {
        return assert!(
            !matches!(log.behaviour, Behaviour::Honest | Behaviour::Sloppy),
            "a match had no end"
        );
    };
    let own = hands.iter().filter(|&(&(number, hand), _)| {
        first_of(run, number) == first_leg.match_number
            && run.matches[number as usize - 1].locate(hand).0 == first_leg.leg
    });
    let mut chips = vec![0; end.chips.len()];
    let mut played = 0;
    for (_, record) in own.clone() {
        record.players.iter().zip(&record.payoffs).for_each(|(&player, won)| chips[player as usize] += won);
        played += usize::from(record.players.contains(player));
    }
    assert_eq!((end.hands, &end.chips), (own.count() as u64, &chips));
    // A batch is sent again only while it waits for answers, so a bot that answers blind can lose one with its stream.
    assert!(
        log.results.len() == played || (log.behaviour == Behaviour::Arbitrary && log.results.len() < played)
    );
}

/// Returns the number of the match with which this one's job begins.
fn first_of(run: &RunReader, number: u32) -> u32 {
    number - TournamentRef::find(&run.settings, number).map_or(0, |tournament| tournament.repetition)
}

/// The record holds each bot's faults and nothing else, and the bot was told of each.
fn check_faults(run: &RunReader, participations: &[Participation]) {
    let mut due = BTreeMap::new();
    let mut stored = BTreeMap::new();
    let mut arbitrary = BTreeSet::new();
    for Participation { first_leg, player, log, forfeit } in participations {
        let who = (first_leg.match_number, *player as usize);
        if log.behaviour == Behaviour::Arbitrary {
            arbitrary.insert(who);
            continue;
        }
        assert_eq!(*forfeit, log.expected_forfeit, "the forfeit of {who:?}, which is {:?}", log.behaviour);
        for code in log.faults_made.iter().map(|&(_, code)| code).chain(log.expected_forfeit) {
            *due.entry((who, fault_name(code))).or_insert(0) += 1;
        }
        if log.end.is_some() {
            let told: Vec<(u64, FaultCode)> =
                log.told.iter().map(|fault| (fault.turn_id, fault.code())).collect();
            assert_eq!(told, log.faults_made);
        }
    }
    for fault in run.matches.iter().flat_map(|match_plan| run.faults(match_plan).unwrap()) {
        *stored.entry(((first_of(run, fault.match_number), fault.player), fault.code)).or_insert(0) +=
            fault.count;
    }
    [&mut due, &mut stored]
        .into_iter()
        .for_each(|counts| counts.retain(|(who, _), _| !arbitrary.contains(who)));
    assert_eq!(stored, due);
}
