//! A game that is one row and one ranking, everywhere that a game goes.

use crate::common::{Room, assert_has, list, named};

#[test]
fn it_is_played_in_every_format() {
    for format in ["hands: 60", "format: ring, hands: 60", "format: tournament"] {
        let bots = "[builtin:tight, builtin:random, builtin:raise]";
        let room =
            Room::with(&format!("{{{format}, seed: 1, game: {{preset: omaha, seats: 3}}, bots: {bots}}}"));
        let report = room.json("run");
        assert!(list(&report["standings"]).iter().all(|bot| bot["faults"] == 0), "{report:#}");
        assert_eq!(room.verify(""), format!("{} hands, 0 failed", report["hands"]));
        assert_has(&room.ok("audit"), &["0 failed"]);
        room.ok("report --out site");
    }
}

#[test]
fn it_is_exported_as_omaha_and_never_as_holdem() {
    let room = Room::new();
    for (betting, head) in [
        ("pot-limit", "'PO'\nante"),
        ("half-pot", "'PO'\n_betting"),
        ("no-limit", "'custom'\n_game = 'omaha'"),
    ] {
        room.ok(&format!("match builtin:call builtin:raise --hands 2 --seed 1 --game '{{preset: omaha, betting: {betting}}}' --out {betting}"));
        assert_has(&room.ok(&format!("export {betting}")), &[&format!("variant = {head}")]);
        assert_eq!(room.verify(betting), "2 hands, 0 failed");
    }
    assert_has(
        &room.ok("export pot-limit --format pokerstars"),
        &["Omaha Pot Limit ($50/$100 USD)", "showed ["],
    );
    room.arena("export no-limit --format acpc").fails(2, &["cannot express omaha"]);
    room.arena("match acpc:veteran builtin:call --game '{preset: omaha, betting: no-limit}'")
        .fails(2, &["cannot express omaha"]);
}

#[test]
fn the_sensible_bots_know_it() {
    let room = Room::with(
        "{game: plo, hands: 2000, seed: 1, bots: [builtin:tight, builtin:loose, builtin:call, builtin:random]}",
    );
    let report = room.json("run");
    for bot in ["tight", "loose"] {
        assert!(named(&report["standings"], bot)["ci95"][0].as_f64() > Some(0.0), "{report:#}");
    }
    assert_has(&room.ok("check builtin:tight --game omaha --hands 4"), &["Nothing failed"]);
}
