//! For a bot that pays for each answer: a run that is stopped keeps them, and they may come with long notes.

use itertools::Itertools;
use rusqlite::{Connection, OpenFlags};
use rustix::process::Signal;

use crate::common::{Room, assert_has, eventually};

/// The bot answers this many turns, each by itself, and then holds the run up. That is in the middle of a batch.
const ANSWERS: usize = 150;
/// The note of each of the bot's answers, by which they are counted in the store.
const MARK: &str = "paid-for";

/// Returns the settings of a match at 64 tables, whose first bot has these `keys` and this style of play.
fn settings(format: &str, style: &str, keys: &str) -> String {
    let bot =
        format!("unruly --diary mine --play {style} --parts --note {MARK} --sin wait --after {ANSWERS}");
    format!("{format}\nseed: 1\ndecision_time: off\nbots: [{{run: '{bot}', {keys}}}, builtin:call]")
}

const LADDER: &str = "hands: 200\ntables: 64\nduplicate: false";

/// Returns the number of the bot's answers that the store has, in whole hands or in saved ones. Each has a note.
fn kept_answers(room: &Room) -> usize {
    let db =
        Connection::open_with_flags(room.path("cut/run.sqlite"), OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
    let blobs = |sql: &str| -> Vec<Vec<u8>> {
        db.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    let blocks =
        blobs("SELECT records FROM blocks").into_iter().map(|block| zstd::decode_all(&block[..]).unwrap());
    let records = blocks.chain(blobs("SELECT record FROM saved_hands"));
    records.map(|record| record.windows(MARK.len()).filter(|bytes| *bytes == MARK.as_bytes()).count()).sum()
}

/// Stops a run while its bot waits, and lets it finish. Returns the number of turns that the bot was sent after the
/// stop, and the number in an unbroken run.
#[track_caller]
fn stop_and_resume(room: &Room, signal: Signal) -> [usize; 2] {
    let running = room.start("run --out cut");
    room.until_waiting("mine");
    eventually("all the answers", || (kept_answers(room) == ANSWERS).then_some(()));
    running.signal(signal);
    running.finish();
    assert_eq!(kept_answers(room), ANSWERS);
    assert_has(&room.ok("audit cut"), &[", 0 failed"]);

    ["run --out cut", "run --out whole"].map(|command| {
        room.shell("rm -r mine").finish().ok();
        room.write("mine/go", "");
        room.ok(command);
        room.diaries("mine").iter().map(|diary| diary.turns().len()).sum()
    })
}

#[track_caller]
fn assert_as_unbroken(room: &Room) {
    assert_eq!(room.ok("export cut --format jsonl"), room.ok("export whole --format jsonl"));
    assert_eq!(room.json("standings cut")["digest"], room.json("standings whole")["digest"]);
    assert_has(&room.ok("audit cut"), &[", 0 failed"]);
    let db = Connection::open(room.path("cut/run.sqlite")).unwrap();
    assert_eq!(db.query_row("SELECT count(*) FROM saved_hands", [], |row| row.get(0)), Ok(0));
}

#[test]
fn no_answer_is_asked_for_twice_after_a_kill() {
    for format in [LADDER, "format: ring\nhands: 100", "format: tournament\nrepeat: 30"] {
        let room = Room::with(&settings(format, "mixed", "stateless: true"));
        let [resumed, unbroken] = stop_and_resume(&room, Signal::KILL);
        assert_eq!(ANSWERS + resumed, unbroken, "{format}");
        assert_as_unbroken(&room);
    }
}

#[test]
fn a_bot_that_learns_from_results_need_not_be_asked_again() {
    let room = Room::with(&settings(LADDER, "learn", "ask_again: false"));
    let [resumed, unbroken] = stop_and_resume(&room, Signal::TERM);
    assert_eq!(ANSWERS + resumed, unbroken);
    assert_as_unbroken(&room);
}

#[test]
fn any_other_bot_is_asked_again_and_so_remembers_what_it_did() {
    let room = Room::with(&settings(LADDER, "muddled", "persistent: false"));
    let [resumed, unbroken] = stop_and_resume(&room, Signal::KILL);
    assert_eq!(resumed, unbroken);
    assert_as_unbroken(&room);
}

#[test]
fn ctrl_c_keeps_the_answers_up_to_the_last_moment() {
    // At one table the opponent's turn shows that the referee has had all the bot's earlier answers.
    let mine = format!("{{run: unruly --diary mine --note {MARK}, stateless: true}}");
    let room = Room::with(&format!(
        "hands: 1\nduplicate: false\ndecision_time: off\nbots: [{mine}, unruly --diary other --sin wait --after 3]"
    ));
    let running = room.start("run --out cut");
    room.until_waiting("other");
    running.signal(Signal::INT);
    running.finish().fails(1, &["interrupted", "To go on:"]);
    let answered = room.only_diary("mine").turns().len();
    assert!(answered >= 3);
    assert_eq!(kept_answers(&room), answered);
}

#[test]
fn the_settings_say_how_much_of_a_note_is_kept() {
    let note = "é".repeat(1000);
    for (key, kept) in [("", 100), ("max_note_bytes: 1501", 750)] {
        let room =
            Room::with(&format!("{key}\nhands: 2\nbots: [unruly --diary seen --note {note}, builtin:call]"));
        room.ok("run");
        assert_has(&room.ok("replay --hand 1"), &[&format!("“{}”", "é".repeat(kept))]);
        let told = room.diaries("seen").iter().map(|diary| diary.starts()[0].max_note_bytes).collect_vec();
        assert_eq!(told, [if key.is_empty() { 200 } else { 1501 }; 2]);
    }
}

#[test]
fn a_host_may_allow_longer_notes() {
    let room = Room::with("max_note_bytes: 3000\nhands: 2\nbots: [builtin:call]");
    let host = room.serve();
    let _bot = host.seat(&room.token("mine"), &format!("exec unruly --note {}", "x".repeat(4000)));
    host.until_logged("a match is closed", 1);
    host.stop();
    assert_has(&room.ok("replay runs/served --match 1 --hand 1"), &[&format!("“{}”", "x".repeat(3000))]);
}
