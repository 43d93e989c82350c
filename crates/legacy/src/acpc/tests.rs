use felt_arena_engine::Chips;
use felt_arena_proto::v1::{Event, Turn};
use proptest::prelude::*;

use super::*;
use crate::{Variant, game_file};

const NO_LIMIT: LegacyGame = LegacyGame::holdem(2, [50, 100], 20_000, 0);
const LEDUC: LegacyGame = LegacyGame {
    variant: Variant::Leduc,
    seats: 2,
    small_blind: 0,
    big_blind: 0,
    ante: 1,
    small_bet: 2,
    big_bet: 4,
    stack: 100,
    cap: 2,
};

fn event(kind: EventKind, amount: Chips, round: u32) -> Event {
    Event { kind: kind.into(), amount, round, ..Event::default() }
}

fn encode(acpc: &mut AcpcCodec, board: &str, actions: &[Event], results: Option<&[SeatResult]>) -> String {
    let mut out = String::new();
    let is_new_hand = acpc.hands_begun == 0;
    assert!(
        acpc.encode(&HandUpdate { is_new_hand, seat: 1, hole: "AhKd", board, actions, results }, &mut out)
    );
    out
}

/// Returns a codec and its lines after the button has raised to 300 and been called, and the big blind has checked the
/// flop.
fn on_the_flop() -> (AcpcCodec, String) {
    let mut acpc = AcpcCodec::new(NO_LIMIT);
    let actions =
        [event(EventKind::Raise, 300, 0), event(EventKind::Call, 200, 0), event(EventKind::Check, 0, 1)];
    let lines = encode(&mut acpc, "Ks7h2c", &actions, None);
    (acpc, lines)
}

#[test]
fn a_state_follows_every_action_and_an_all_in_jumps_to_the_end() {
    let (mut acpc, lines) = on_the_flop();
    let states = [":|AhKd", "r300:|AhKd", "r300c/:|AhKd/Ks7h2c", "r300c/c:|AhKd/Ks7h2c"];
    assert_eq!(lines, states.map(|state| format!("MATCHSTATE:1:0:{state}\r\n")).concat());

    let actions = [
        event(EventKind::Raise, 400, 1),
        event(EventKind::Raise, 19_700, 1),
        event(EventKind::Call, 19_300, 1),
    ];
    let seats = ["7c7d", "AhKd"].map(|shown| SeatResult { shown: shown.into(), ..SeatResult::default() });
    let states = [":|AhKd/Ks7h2c", "r20000:|AhKd/Ks7h2c", "r20000c//:7c7d|AhKd/Ks7h2c/9d/4s"];
    assert_eq!(
        encode(&mut acpc, "Ks7h2c9d4s", &actions, Some(&seats)),
        states.map(|state| format!("MATCHSTATE:1:0:r300c/cr700{state}\r\n")).concat()
    );
}

#[test]
fn antes_are_no_actions_but_count_in_the_size_of_a_raise() {
    let history = vec![
        event(EventKind::Ante, 100, 0),
        event(EventKind::Ante, 100, 0),
        event(EventKind::Raise, 150, 0),
        event(EventKind::Call, 150, 0),
    ];
    let turn = Turn { hole: "Kh".into(), board: "Qs".into(), history, ..Turn::default() };
    let game = LegacyGame { ante: 100, small_bet: 0, big_bet: 0, stack: 1200, cap: 0, ..LEDUC };
    let mut lines = String::new();
    assert!(AcpcCodec::new(game).encode(&HandUpdate::from(&turn), &mut lines));
    let states = [":Kh|", "r250:Kh|", "r250c/:Kh|/Qs"];
    assert_eq!(lines, states.map(|state| format!("MATCHSTATE:0:0:{state}\r\n")).concat());
}

#[test]
fn replies_are_read_and_repaired_as_the_dealer_would() {
    let (acpc, _) = on_the_flop();
    let open = LegalBet { to_call: 0, min_raise_to: 100, max_raise_to: 19_700 };
    let closed = LegalBet { to_call: 500, ..LegalBet::default() };
    let call = Action::CheckOrCall;
    let raise = Action::RaiseTo;
    for (said, legal, action, repair) in [
        (":r700", open, raise(400), None),
        (":B700 as a bluff", open, raise(400), None),
        (":K", open, call, None),
        (":F", closed, Action::Fold, None),
        (":r350", open, raise(100), Some("`r350` became `r400`, the nearest legal raise")),
        (":r-5", open, raise(100), Some("became `r400`")),
        (":r99999999999999999999", open, raise(19_700), Some("became `r20000`")),
        (":f", open, call, Some("`f` became a check: there is nothing to call")),
        (":r", open, call, Some("no amount")),
        (":r900", closed, call, Some("`r900` became a call: no raise is allowed")),
        (":x", open, call, Some("not an action")),
        ("", open, call, Some("not an action")),
    ] {
        let ParsedLine::Answer(answer) = acpc.decode(&format!("{}{said}", acpc.state), &legal) else {
            panic!("{said}")
        };
        assert_eq!((answer.action, answer.repair.is_some()), (action, repair.is_some()), "{said}");
        assert!(answer.repair.unwrap_or_default().contains(repair.unwrap_or_default()), "{said}");
    }
    for line in ["", "c", "MATCHSTATE:1:0::|AhKd:c", "MATCHSTATE:1:1:r300c/c:|AhKd/Ks7h2c:c"] {
        assert_eq!(acpc.decode(line, &open), ParsedLine::Unsolicited);
    }
    assert_eq!(
        ["# a", "; b"].map(|line| acpc.decode(line, &open)),
        [ParsedLine::Comment, ParsedLine::Comment]
    );
}

#[test]
fn a_game_file_reads_as_the_dealer_reads_it() {
    let file = "# mine\r\ngamedef\r\nNOLIMIT\r\nnumplayers 2\r\nnumRounds=4\r\nstack = 1 1\r\nstack = 20000\t20000 # deep\r\n\r\n\
        blind = 100 50\r\nrake = 5\r\nfirstPlayer = 2 1 1 1\r\nnumSuits = 4\r\nnumRanks = 13\r\nnumHoleCards = 2\r\n\
        numBoardCards = 0 3 1 1\r\nEND GAMEDEF\r\nnumRanks = 3\r\n";
    assert_eq!(game_file::parse(file), Ok(NO_LIMIT));
}

#[test]
fn a_game_file_of_another_game_is_refused_at_its_line() {
    let limit = game_file::write(&LegacyGame { small_blind: 5, big_blind: 10, cap: 4, ..NO_LIMIT });
    for (old, new, line, parts) in [
        ("numRanks = 13", "numRanks = 3", 11, ["`numRanks = 3`", "`numRanks = 13`"]),
        ("blind = 10 5", "blind = 5 10", 6, ["`blind = 5 10`", "`blind = 10 5`"]),
        ("3 4 4 4", "4 4 4 4", 9, ["`maxRaises = 4 4 4 4`", "`maxRaises = 3 4 4 4`"]),
        ("20000 20000", "20000 500", 5, ["20000 500", "20000 20000"]),
        ("20000 20000", "20,000 20,000", 5, ["`20,000`", "digits alone"]),
        ("numPlayers = 2", "numPlayers = 11", 3, ["is 11", "2 to 10"]),
        ("blind", " blind", 6, ["indented", "first column"]),
        ("GAMEDEF", "", 1, ["not an ACPC game file", "name such a file"]),
    ] {
        let error = game_file::parse(&limit.replacen(old, new, 1)).unwrap_err();
        assert!(
            error.line == line && error.cause.contains(parts[0]) && error.remedy.contains(parts[1]),
            "{error:?}"
        );
    }
}

#[test]
fn a_file_that_is_not_quite_kuhn_or_leduc_is_refused_at_its_line() {
    let leduc = game_file::write(&LEDUC);
    let kuhn =
        game_file::write(&LegacyGame { variant: Variant::Kuhn, small_bet: 1, big_bet: 0, cap: 1, ..LEDUC });
    for (file, old, new, line, parts) in [
        (&kuhn, "numRanks = 3", "numRanks = 4", 11, ["`numRanks = 4`", "Kuhn poker has `numRanks = 3`"]),
        (&kuhn, "firstPlayer = 1", "firstPlayer = 2", 8, ["`firstPlayer = 2`", "`firstPlayer = 1`"]),
        (&kuhn, "blind = 1 1", "blind = 2 2", 7, ["a bet of 1 is below the ante", "2 or more"]),
        (&leduc, "numSuits = 2", "numSuits = 4", 10, ["`numSuits = 4`", "Leduc hold'em has `numSuits = 2`"]),
        (&leduc, "blind = 1 1", "blind = 2 1", 6, ["`blind = 2 1`", "`blind = 2 2`"]),
        (&leduc, "maxRaises = 2 2", "maxRaises = 2 3", 9, ["`maxRaises = 2 3`", "`maxRaises = 2 2`"]),
        (&leduc, "raiseSize = 2 4", "raiseSize = 4 2", 7, ["below that of the first round", "4 or more"]),
        (&leduc, "raiseSize = 2 4", "raiseSize = 2", 7, ["has 1 of its 2", "`raiseSize = 2 4`"]),
        (&leduc, "numPlayers = 2", "numPlayers = 6", 3, ["is 6", "2 to 5"]),
    ] {
        let error = game_file::parse(&file.replacen(old, new, 1)).unwrap_err();
        assert!(
            error.line == line && error.cause.contains(parts[0]) && error.remedy.contains(parts[1]),
            "{error:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_written_game_reads_back(seats in 2..=10_usize, small_blind in 0..=100_i64, stack in 101..1_000_000_i64, cap in 0..=255_u32) {
        let game = LegacyGame::holdem(seats, [small_blind, 100], stack, cap);
        prop_assert_eq!(game_file::parse(&game_file::write(&game)), Ok(game));
    }

    #[test]
    fn a_written_kuhn_or_leduc_reads_back(seats in 2..=5_usize, ante in 1..=10_i64, small_bet in 10..=20_i64, big_bet in 20..=50_i64, cap in 1..=255_u32) {
        let leduc = LegacyGame { seats, ante, small_bet, big_bet, cap, ..LEDUC };
        let kuhn = LegacyGame { variant: Variant::Kuhn, big_bet: 0, ..leduc };
        for game in [leduc, kuhn, LegacyGame { small_bet: 0, big_bet: 0, cap: 0, ..leduc }] {
            prop_assert_eq!(game_file::parse(&game_file::write(&game)), Ok(game));
        }
    }

    #[test]
    fn whatever_follows_the_echo_is_made_legal(said in ":?[rRbfck]?[-+ ]?[0-9]{0,22}.{0,3}") {
        let (acpc, _) = on_the_flop();
        let parsed = acpc.decode(&format!("{}{said}", acpc.state), &LegalBet { to_call: 0, min_raise_to: 100, max_raise_to: 900 });
        let is_legal = matches!(parsed, ParsedLine::Answer(Answer { action: Action::CheckOrCall | Action::RaiseTo(100..=900), .. }));
        prop_assert!(is_legal);
    }
}
