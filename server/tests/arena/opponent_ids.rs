//! With `opponent_ids: true`, a bot that remembers can tell its opponents apart from match to match.

use itertools::Itertools;

use crate::common::{BotDiary, Room};

const BOTS: &str = "[{run: unruly --diary mine, persistent: true}, unruly --diary other, builtin:call]";

/// Returns the id of the opponent in each heads-up match of a process.
fn opponents(diary: &BotDiary) -> Vec<String> {
    diary.starts().iter().map(|start| start.opponent_ids[1 - start.player as usize].clone()).collect()
}

#[test]
fn an_id_lasts_for_the_run_and_only_a_persistent_bot_gets_it() {
    let room = Room::with(&format!("opponent_ids: true\nhands: 2\nrounds: 2\nbots: {BOTS}"));
    let report = room.json("run --out run");
    let ids = opponents(&room.only_diary("mine"));
    assert!(ids.len() == 4 && ids[0] != ids[1] && ids[..2] == ids[2..], "{ids:?}");
    for id in &ids {
        assert!(id.len() == 16 && id.chars().all(|digit| digit.is_ascii_hexdigit()), "{id}");
        assert!(!report.to_string().contains(id));
    }
    assert!(
        room.diaries("other")
            .iter()
            .all(|diary| diary.starts().iter().all(|start| start.opponent_ids.is_empty()))
    );

    // The ladder grows by a bot at the front, so every bot has another index.
    room.shell("rm -r mine").finish().ok();
    let bots = BOTS.replace('[', "[builtin:fold, ");
    room.write("arena.yaml", format!("opponent_ids: true\nhands: 2\nrounds: 3\nbots: {bots}"));
    room.ok("run --out run");
    let later = opponents(&room.only_diary("mine"));
    assert!(later.ends_with(&ids[..2]) && later.iter().unique().count() == 3, "{later:?}");

    room.ok("replay run --bot 'unruly --diary stand-in' --as unruly");
    let replayed = room.diaries("stand-in").iter().flat_map(opponents).collect_vec();
    assert!(replayed.iter().unique().sorted().eq(later.iter().unique().sorted()));

    room.shell("rm -r mine").finish().ok();
    room.ok("run --out another-seed");
    assert!(opponents(&room.only_diary("mine")).iter().all(|id| !later.contains(id)));
}

#[test]
fn there_are_none_by_default_and_a_ladder_cannot_grow_with_them() {
    let room = Room::with(&format!("hands: 2\nbots: {BOTS}"));
    room.ok("run --out run");
    assert!(room.only_diary("mine").starts().iter().all(|start| start.opponent_ids.is_empty()));
    room.write("arena.yaml", format!("opponent_ids: true\nhands: 2\nbots: {BOTS}"));
    room.arena("run --out run").fails(2, &["another `opponent_ids`"]);
}

#[test]
fn a_remote_bot_keeps_its_ids_when_the_host_starts_again() {
    let room = Room::new();
    let mut token = None;
    let ids = [1, 2].map(|rounds| {
        room.write(
            "arena.yaml",
            format!("opponent_ids: true\nhands: 2\nrounds: {rounds}\nbots: [builtin:call]"),
        );
        let host = room.serve();
        let token = token.get_or_insert_with(|| room.token("mine"));
        let _bot = host.seat(token, &format!("exec unruly --diary seen-{rounds}"));
        host.until_logged("a match is closed", 1);
        host.stop();
        opponents(&room.only_diary(&format!("seen-{rounds}")))
    });
    assert!(ids[0].len() == 1 && ids[0] == ids[1], "{ids:?}");
}
