//! Bet sizes, the cap and short all-ins in fixed-limit.

use felt_arena_engine::*;

use crate::table::*;

fn limit(stacks: &[Chips]) -> Table {
    Table::new(preset("holdem-limit"), blinds(15, 30), stacks)
}

/// Three players on the flop, where the bet is 30. Seat 1 has this much behind.
fn flop(short: Chips) -> Table {
    limit(&[900, 30 + short, 900]).play("call, call, check")
}

#[test]
fn the_small_bet_is_for_the_first_half_of_the_rounds_rounded_up() {
    let games: [(&str, &[u8], &[Chips]); 5] = [
        ("holdem", &[], &[8, 8, 16, 16]),
        ("lowball", &[5], &[8, 16]),
        ("kkamkkami", &[3, 3], &[8, 8, 16]),
        ("badugi", &[4, 4, 4], &[8, 8, 16, 16]),
        ("badugi-hilo", &[4, 3, 2, 1], &[8, 8, 8, 16, 16]),
    ];
    for (family, draws, sizes) in games {
        let mut table = Table::new(game(family, draws, Betting::FIXED_LIMIT), antes(8), &[900; 2]);
        for (round, &size) in sizes.iter().enumerate() {
            if round > 0 && !draws.is_empty() {
                table = table.play("pat, pat");
            }
            assert_eq!(table.raises(), Ok((size, size)), "{family}, round {round}");
            table = table.play("check, check");
        }
    }
}

#[test]
fn a_raise_is_exactly_one_bet() {
    let mut table = limit(&[900; 3]);
    assert_eq!(table.refusal("raise 59"), IllegalAction::RaiseTooSmall { to: 59, min: 60 });
    assert_eq!(table.refusal("raise 90"), IllegalAction::RaiseTooLarge { to: 90, max: 60 });
}

#[test]
fn the_cap_is_four_bets_with_the_big_blind_as_one_heads_up_too() {
    assert_eq!(limit(&[900; 3]).play("raise 60, raise 90, raise 120").raises(), Err(NoRaise::Capped(4)));
    let table = limit(&[900; 2]).play("raise 60, raise 90, raise 120");
    assert_eq!(table.raises(), Err(NoRaise::Capped(4)));
    assert_eq!(table.play("call, bet 30, raise 60, raise 90, raise 120").raises(), Err(NoRaise::Capped(4)));
}

#[test]
fn a_table_may_set_another_cap_or_none() {
    let capped =
        |cap| Table::new(game("holdem", &[], Betting::FixedLimit { cap }), blinds(15, 30), &[900; 2]);
    assert_eq!(capped(Some(2)).play("raise 60").raises(), Err(NoRaise::Capped(2)));
    let five_bets = "raise 60, raise 90, raise 120, raise 150";
    assert_eq!(capped(Some(5)).play(five_bets).raises(), Err(NoRaise::Capped(5)));
    assert_eq!(capped(None).play(five_bets).raises(), Ok((180, 180)));
}

#[test]
fn a_straddle_is_the_second_bet() {
    let table = Table::new(preset("holdem-limit"), Stakes { straddle: 60, ..blinds(15, 30) }, &[900; 4]);
    assert_eq!(table.play("raise 90, raise 120").raises(), Err(NoRaise::Capped(4)));
}

#[test]
fn an_all_in_of_half_a_bet_reopens_and_counts_toward_the_cap() {
    let table = flop(45).play("bet 30, raise 45, call");
    assert_eq!(table.raises(), Ok((75, 75)));
    assert_eq!(table.play("raise 75, raise 105").raises(), Err(NoRaise::Capped(4)));
}

#[test]
fn a_smaller_all_in_does_not_reopen() {
    assert_eq!(flop(44).play("bet 30, raise 44, call").raises(), Err(NoRaise::NotReopened));
    assert_eq!(flop(14).play("check, bet 14, call").raises(), Err(NoRaise::NotReopened));
}

#[test]
fn a_smaller_all_in_may_be_completed_and_uses_up_none_of_the_cap() {
    assert_eq!(flop(44).play("bet 30, raise 44").raises(), Ok((60, 60)));
    let table = flop(14).play("check, bet 14, raise 30, raise 60, raise 90, raise 120");
    assert_eq!(table.raises(), Err(NoRaise::Capped(4)));
}
