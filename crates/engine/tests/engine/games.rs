//! The presets, the games that cannot be dealt, and the names of the seats.

use felt_arena_engine::{Betting::*, *};

use crate::table::*;

#[test]
fn the_presets_of_the_families_are_those_of_the_manual() {
    let limit = Betting::FIXED_LIMIT;
    let blinds = blinds(50, 100);
    let antes = antes(100);
    let expected = [
        ("holdem", game("holdem", &[], NoLimit), blinds),
        ("holdem-pot-limit", game("holdem", &[], PotLimit), blinds),
        ("holdem-limit", game("holdem", &[], limit), blinds),
        ("omaha", game("omaha", &[], PotLimit), blinds),
        ("draw", game("draw", &[5], NoLimit), blinds),
        ("lowball", game("lowball", &[5], limit), blinds),
        ("deuce-to-seven", game("deuce-to-seven", &[5, 5, 5], limit), blinds),
        ("kkamkkami-1", game("kkamkkami", &[5], PotLimit), antes),
        ("kkamkkami-2", game("kkamkkami", &[3, 3], HalfPot), antes),
        ("kkamkkami-3", game("kkamkkami", &[3, 3, 3], HalfPot), antes),
        ("badugi", game("badugi", &[4, 4, 4], limit), blinds),
        ("badugi-high", game("badugi-high", &[4, 4, 4], HalfPot), antes),
        ("badugi-hilo", game("badugi-hilo", &[4, 4, 4], HalfPot), antes),
        ("acpc-nolimit", game("holdem", &[], NoLimit), blinds),
        ("acpc-limit", game("holdem", &[], limit), crate::table::blinds(5, 10)),
        ("mit", game("holdem", &[], NoLimit), crate::table::blinds(1, 2)),
    ];
    let presets: Vec<_> = Preset::all()[..expected.len()]
        .iter()
        .map(|preset| (preset.name, preset.game(), preset.stakes))
        .collect();
    assert_eq!(presets, expected);
    assert!(presets.iter().all(|(_, game, _)| !game.muck() && !game.quads_scoop()));
}

#[test]
fn other_names_mean_the_same_games() {
    for (alias, name) in [
        ("kkamkkami", "kkamkkami-2"),
        ("깜깜이", "kkamkkami-2"),
        ("홀덤", "holdem"),
        ("바둑이", "badugi"),
        ("로우볼", "lowball"),
    ] {
        assert_eq!(Preset::named(alias).unwrap().name, name);
    }
    assert_eq!(Preset::named("canasta"), None);
}

#[test]
fn impossible_draws_are_refused_with_the_limit() {
    let refusal =
        |family, draws| Game::new(Family::named(family).unwrap(), draws, NoLimit).unwrap_err().to_string();
    assert_eq!(refusal("holdem", &[2]), "holdem has no draws");
    assert_eq!(refusal("draw", &[]), "a game of draw has 1 to 4 draws, not 0");
    assert_eq!(refusal("draw", &[1; 5]), "a game of draw has 1 to 4 draws, not 5");
    assert_eq!(refusal("lowball", &[3, 6]), "a draw in lowball is of 1 to 5 cards, not 6");
    assert_eq!(refusal("badugi", &[5]), "a draw in badugi is of 1 to 4 cards, not 5");
    assert_eq!(refusal("badugi", &[0]), "a draw in badugi is of 1 to 4 cards, not 0");
}

#[test]
fn only_kkamkkami_has_the_quads_scoop() {
    for preset in Preset::all() {
        assert_eq!(preset.game().with_quads_scoop().is_ok(), preset.name.starts_with("kkamkkami"));
    }
}

#[test]
fn a_table_seats_from_two_to_what_the_deck_allows() {
    for (family, most) in [("holdem", 23), ("draw", 6), ("kkamkkami", 6), ("badugi", 8), ("badugi-hilo", 8)] {
        let refusal = |seats| Hand::new(preset(family), Setup::new(&blinds(10, 20), vec![500; seats])).err();
        assert_eq!((refusal(2), refusal(most)), (None, None));
        for seats in [0, 1, most + 1] {
            assert_eq!(refusal(seats), Some(SetupError::Seats { family, most, seats }));
        }
    }
}

#[test]
fn impossible_chips_are_refused() {
    let refusal = |stakes, stack| Hand::new(preset("holdem"), Setup::new(&stakes, [500, 500, stack])).err();
    for stack in [0, -1, MAX_CHIPS + 1] {
        assert_eq!(refusal(blinds(10, 20), stack), Some(SetupError::Stack { seat: 2 }));
    }
    assert_eq!(refusal(blinds(-10, 20), 500), Some(SetupError::ForcedBet { seat: 0 }));
    assert_eq!(refusal(blinds(10, Chips::MAX), 500), Some(SetupError::ForcedBet { seat: 1 }));
    assert_eq!(refusal(Stakes::default(), 500), Some(SetupError::BetSize));
}

#[test]
fn seats_have_the_names_that_players_use() {
    let names = |seats| (0..seats).map(|seat| position_name(seat, seats)).collect::<Vec<_>>().join(" ");
    assert_eq!(names(2), "BB BTN");
    assert_eq!(names(3), "SB BB BTN");
    assert_eq!(names(4), "SB BB UTG BTN");
    assert_eq!(names(5), "SB BB UTG CO BTN");
    assert_eq!(names(6), "SB BB UTG HJ CO BTN");
    assert_eq!(names(9), "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN");
    assert!(names(23).ends_with("UTG+15 UTG+16 LJ HJ CO BTN"));
}
