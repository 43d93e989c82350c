use felt_arena_proto::v1::{Event, SeatResult};

use super::*;
use crate::commands;

fn encode(mit: &mut MitCodec, update: HandUpdate, actions: &[(EventKind, Chips, u32)]) -> String {
    let event =
        |&(kind, amount, round): &(EventKind, _, _)| Event { kind: kind.into(), amount, round, seat: 0 };
    let actions: Vec<_> = actions.iter().map(event).collect();
    let mut out = String::new();
    assert!(mit.encode(&HandUpdate { actions: &actions, ..update }, &mut out));
    out
}

fn result(payoff: Chips, shown: &str) -> SeatResult {
    SeatResult { payoff, shown: shown.into(), ..SeatResult::default() }
}

const BUTTON: HandUpdate =
    HandUpdate { is_new_hand: false, seat: 1, hole: "AhKd", board: "", actions: &[], results: None };

#[test]
fn packets_echo_the_bots_action_and_check_an_all_in_down() {
    use EventKind::*;
    let mit = &mut MitCodec::default();
    assert_eq!(encode(mit, HandUpdate { is_new_hand: true, ..BUTTON }, &[]), "T30.000 P0 HAh,Kd\n");
    let flop = || HandUpdate { board: "Ks7h2c", ..BUTTON };
    assert_eq!(
        encode(mit, flop(), &[(Raise, 6, 0), (Call, 4, 0), (Check, 0, 1)]),
        "T30.000 R6 C BKs,7h,2c K\n"
    );
    assert_eq!(encode(mit, flop(), &[(Raise, 8, 1), (Raise, 394, 1)]), "T30.000 R8 R394\n");
    let seats = [result(400, "7c7d"), result(-400, "AhKd")];
    assert_eq!(
        encode(mit, HandUpdate { board: "Ks7h2c9d4s", results: Some(&seats), ..BUTTON }, &[(Call, 386, 1)]),
        "T30.000 C BKs,7h,2c,9d K\nT30.000 K BKs,7h,2c,9d,4s K\nT30.000 K O7c,7d D-400\n"
    );

    let seats = [result(1, ""), result(-1, "")];
    let walk = HandUpdate { is_new_hand: true, seat: 0, hole: "7c7d", results: Some(&seats), ..BUTTON };
    assert_eq!(encode(mit, walk, &[(Fold, 0, 0)]), "T29.970 P1 H7c,7d F D1\n");
}

#[test]
fn a_hand_of_2025_begins_with_a_bounty_and_ends_with_the_winners_hit() {
    let mit = &mut MitCodec::new(Some(Twist::Bounty));
    assert_eq!(encode(mit, HandUpdate { is_new_hand: true, ..BUTTON }, &[]), "T60.000 P0 HAh,Kd G2\n");
    for (hole, board, payoff, shown, ending) in [
        ("AhKd", "", 2, "", "D2 Y0#\n"),
        ("Ah2d", "", 2, "", "D2 Y1#\n"),
        ("Ah2d", "", -1, "", "D-1 Y#0\n"),
        ("AhKd", "Ks7h3c9d4s", -8, "7c2d", "D-8 Y#1\n"),
        ("AhKd", "Ks7h2c9d4s", 0, "AcKc", "D0 Y11\n"),
    ] {
        let seats = [result(-payoff, shown), result(payoff, "")];
        let packet = encode(mit, HandUpdate { hole, board, results: Some(&seats), ..BUTTON }, &[]);
        assert!(packet.ends_with(ending), "{packet}");
    }
}

#[test]
fn a_wrong_reply_becomes_a_check_or_else_a_fold() {
    let free = LegalBet { to_call: 0, min_raise_to: 4, max_raise_to: 400 };
    let facing = LegalBet { to_call: 1, ..free };
    let all_in = LegalBet { to_call: 9, ..LegalBet::default() };
    let call = Action::CheckOrCall;
    let fold = Action::Fold;
    for (said, legal, action, is_repaired) in [
        ("K", free, call, false),
        (" C ", facing, call, false),
        ("F", facing, fold, false),
        ("R400", facing, Action::RaiseTo(400), false),
        ("C", free, call, true),
        ("F", free, call, true),
        ("K", facing, fold, true),
        ("R3", free, call, true),
        ("R401", facing, fold, true),
        ("R8.0", facing, fold, true),
        ("R0", all_in, fold, true),
        ("c", facing, fold, true),
        ("é", free, call, true),
        ("", free, call, true),
    ] {
        let ParsedLine::Answer(answer) = MitCodec::default().decode(said, &legal) else { panic!("{said}") };
        assert_eq!((answer.action, answer.repair.is_some()), (action, is_repaired), "{said}");
    }
}

#[test]
fn commands_are_lists_of_arguments() {
    let found = commands::parse(r#"{"run": ["java", "Player"], "team": 7}"#).unwrap();
    assert_eq!((found.build.len(), found.run.join(" ")), (0, "java Player".to_owned()));
    for (text, cause) in
        [("{}", "`run`"), (r#"{"run": []}"#, "no program"), ("{\n\"run\": \"a b\"}", "line 2")]
    {
        assert!(commands::parse(text).unwrap_err().contains(cause), "{text}");
    }
}
