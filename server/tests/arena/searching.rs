//! `arena hands`.

use serde_json::Value;

use crate::common::{Room, assert_has, list};

#[test]
fn hands_are_found_by_what_happened() {
    let room = Room::new();
    let report = room.json("match 'unruly --play mixed --sin free-fold --after 30 --note is-{hole}' builtin:call builtin:random --hands 300 --seed 1");
    let find =
        |flags: &str| list(&room.json(&format!("hands --as unruly --limit 1000 {flags}"))["hands"]).to_vec();
    let all = find("");
    let exported = room.hands(&report);
    assert_eq!(all.len(), 300);
    for (found, hand) in all.iter().zip(&exported) {
        let seat = hand.players.iter().position(|name| name == "unruly").unwrap();
        assert_eq!(
            (&found["hand"], &found["chips"]),
            (&hand.hand.into(), &(hand.finishing_stacks[seat] - 10_000).into())
        );
        assert_eq!(found["hole"], hand.holes()[seat]);
        assert!(found["chips"] != -10_000 || found["all_in"] == true);
    }

    let text = |hand: &Value, field: &str| hand[field].as_str().unwrap().as_bytes().to_vec();
    let first_hole = all[0]["hole"].as_str().unwrap();
    type Fits<'a> = &'a dyn Fn(&Value) -> bool;
    let cases: [(&str, Fits); 8] = [
        ("--position btn,SB", &|hand| hand["position"] != "BB"),
        ("--faults", &|hand| hand["faults"] == 1),
        ("--all-in --showdown", &|hand| hand["all_in"] == true && hand["showdown"] == true),
        ("--min-pot 1,000", &|hand| hand["pot"].as_i64() >= Some(1000)),
        ("--cards as", &|hand| text(hand, "hole").chunks(2).any(|card| card == b"As")),
        ("--cards 'Ks ,Kh,Kd,Kc' --board A", &|hand| {
            text(hand, "hole").contains(&b'K') && text(hand, "board").contains(&b'A')
        }),
        (
            "--cards AKo,AQo,AJo,A10o",
            &|hand| matches!(text(hand, "hole")[..], [b'A', a, b'K' | b'Q' | b'J' | b'T', b] | [b'K' | b'Q' | b'J' | b'T', a, b'A', b] if a != b),
        ),
        (&format!("--note IS-{first_hole}"), &|hand| hand["hole"] == first_hole),
    ];
    for (flags, fits) in cases {
        let expected: Vec<Value> = all.iter().filter(|hand| fits(hand)).cloned().collect();
        assert!(!expected.is_empty() && expected.len() < all.len(), "{flags}");
        assert_eq!(find(flags), expected, "{flags}");
    }
    let mut by_chips = all.clone();
    by_chips.sort_by_key(|hand| hand["chips"].as_i64());
    assert_eq!(find("--worst"), by_chips);
    assert_eq!(find("--best")[0]["chips"], by_chips[299]["chips"]);

    let table = room.ok("hands --as unruly --worst --limit 3");
    assert_has(&table, &["3 of 300 hands"]);
    assert_has(
        &room.shell(table.lines().last().unwrap()).finish().ok(),
        &[&format!("hand {} ", by_chips[0]["hand"])],
    );
    room.arena("hands --position CO").fails(2, &["--position", "BB, BTN, SB"]);
    room.arena("hands --cards AX").fails(2, &["--cards", "`AX`"]);
    room.arena("hands --as unrul").fails(2, &["did you mean `unruly`?"]);
}
