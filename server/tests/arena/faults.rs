//! Each wrong reply has its code and its default action, and is told to the bot and in the record.

use felt_arena_proto::v1::FaultCode::{self, *};
use serde_json::{Value, json};

use crate::common::{PATIENT_CLOCK, Room, assert_has};

const TERMS: &str = "--hands 6 --tables 1 --seed 42 --no-duplicate";

fn name(code: FaultCode) -> String {
    code.as_str_name()["FAULT_CODE_".len()..].to_lowercase()
}

/// Seats a bot that errs once, and checks what it is told. Returns the report, and the sentence.
#[track_caller]
fn one_fault(room: &Room, sin: &str, rest: &str, code: FaultCode, bound: &str) -> (Value, String) {
    let report = room.json(&format!("match 'unruly --diary seen --sin {sin}' {rest} {TERMS}"));
    let bot = &report["bots"][0];
    let visit = room.only_diary("seen");
    assert_eq!(
        (&bot["faults_by_code"], &bot["forfeited"]),
        (&json!({name(code): 1}), &json!(false)),
        "{sin}"
    );
    assert_eq!((&bot["faults"], &report["bots"][1]["faults"]), (&json!(1), &json!(0)), "{sin}");
    let [fault] = visit.faults()[..] else { panic!("{sin}: {:?}", visit.faults()) };
    assert_eq!((fault.code(), visit.noted("end")), (code, vec!["Ok"]));
    assert_has(&fault.detail, &[bound]);
    (report, fault.detail.clone())
}

#[track_caller]
fn costs_the_turn(sin: &str, rest: &str, code: FaultCode, bound: &str, default_action: &str) {
    let room = Room::new();
    let (_, detail) = one_fault(&room, sin, rest, code, bound);
    let visit = room.only_diary("seen");
    let (turn, hand) = visit.misbehaved();
    assert_eq!((visit.faults()[0].turn_id, visit.faults()[0].hand), (turn, hand));
    let story = room.ok(&format!("replay --hand {hand}"));
    assert!(
        line_after(&story, &format!("! unruly, {}: {detail}", name(code)))
            .ends_with(&format!("  unruly {default_action}"))
    );
    assert!(!story.contains('\x1b'));
    assert_eq!(room.verify(""), "6 hands, 0 failed");
}

#[track_caller]
fn line_after<'a>(story: &'a str, line: &str) -> &'a str {
    story.lines().skip_while(|own| own.trim() != line).nth(1).expect(story)
}

#[test]
fn a_wrong_bet_checks_if_that_is_free_and_else_folds() {
    let capped = "builtin:raise --game '{preset: holdem-limit, cap: 2}'";
    for (sin, rest, code, bound, default_action) in [
        ("no-action", "builtin:call", NoAction, "no action", "checks"),
        ("no-action", "builtin:raise", NoAction, "no action", "folds"),
        ("discard-in-bet", "builtin:raise", WrongAction, "a turn to bet", "folds"),
        ("free-fold", "builtin:call", FoldNotAllowed, "nothing to call", "checks"),
        ("raise-not-allowed", capped, RaiseNotAllowed, "capped at 2", "folds"),
        ("raise-too-small", "builtin:raise", RaiseTooSmall, "299 is below the minimum of 300", "folds"),
        ("raise-too-large", "builtin:call", RaiseTooLarge, "10001 is above the maximum of 10000", "checks"),
        ("raise-least", "builtin:call", RaiseTooSmall, "minimum of 200", "checks"),
        ("raise-most", "builtin:raise", RaiseTooLarge, "maximum of 10000", "folds"),
    ] {
        costs_the_turn(sin, rest, code, bound, default_action);
    }
}

#[test]
fn a_wrong_draw_stands_pat() {
    for (sin, code, bound) in [
        ("bet-in-draw", WrongAction, "a turn to draw"),
        ("unreadable-cards", UnreadableCards, "에이스"),
        ("unknown-cards", UnreadableCards, "??"),
        ("card-not-held", CardNotHeld, "not in the player's hand"),
        ("card-repeated", CardRepeated, "thrown twice"),
        ("too-many-discards", TooManyDiscards, "this draw allows 3"),
    ] {
        costs_the_turn(sin, "builtin:call --game kkamkkami-2", code, bound, "stands pat");
    }
}

#[test]
fn a_wrong_declaration_is_high() {
    for (sin, code, bound) in [
        ("no-declaration", NoDeclaration, "neither high, low nor swing"),
        ("unknown-declaration", NoDeclaration, "neither high, low nor swing"),
        ("bet-in-declaration", WrongAction, "a turn to declare"),
    ] {
        for seat in ["", "--after 6"] {
            let sin = format!("{sin} --declare 2 {seat}");
            costs_the_turn(&sin, "builtin:call --game kkamkkami-2", code, bound, "declares high");
        }
    }
}

#[test]
fn a_late_reply_is_a_timeout_and_nothing_else() {
    costs_the_turn(
        "late",
        &format!("builtin:raise {PATIENT_CLOCK}"),
        Timeout,
        "decision time of 3s",
        "folds",
    );
}

#[test]
fn a_message_that_answers_nothing_changes_no_hand() {
    let clean = Room::new().json(&format!("match unruly builtin:raise {TERMS}"));
    for (sin, code, bound, turn) in [
        ("twice", RepeatedReply, "a second time", 1),
        ("stale", RepeatedReply, "a second time", 1),
        ("foreign", UnknownTurn, "never sent", u64::MAX),
        ("second-hello", UnexpectedMessage, "only replies", 0),
        ("empty-request", UnexpectedMessage, "only replies", 0),
    ] {
        let room = Room::new();
        let (report, detail) = one_fault(&room, sin, "builtin:raise", code, bound);
        assert_eq!(report["digest"], clean["digest"], "{sin}");
        assert_eq!(room.only_diary("seen").faults()[0].turn_id, turn);
        if sin == "twice" {
            let story = room.ok("replay --hand 1");
            assert_has(line_after(&story, &format!("! unruly, repeated_reply: {detail}")), &["unruly calls"]);
        }
    }
}

#[test]
fn the_summary_counts_faults_by_kind_and_leads_to_the_first() {
    let room = Room::with("bots: [builtin:call, builtin:raise, unruly --sin raise-too-small --after 9]");
    let summary = room.ok("run --hands 20 --tables 1");
    assert_has(&summary, &["unruly: 4 × raise_too_small. The first: a raise to "]);
    let command = summary.lines().find(|line| line.contains(" replay ")).unwrap();
    assert_has(&room.shell(command).finish().ok(), &["! unruly, raise_too_small"]);
}
