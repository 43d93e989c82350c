//! Ring games and tournaments that are refused before the first hand.

use crate::{common::Room, wrong_files::is_wrong};

/// The text is the file's fourth line, or ends on it.
#[track_caller]
fn are_wrong(format: &str, cases: &[(&str, &str, &str)]) {
    for (text, cause, remedy) in cases {
        let file =
            format!("format: {format}\nbots:\n- {{name: a, run: unruly --diary seen, copies: 3}}\n{text}\n");
        is_wrong(file, 4, cause, remedy);
    }
}

#[test]
fn wrong_prizes() {
    are_wrong(
        "tournament",
        &[
            ("prizes: [60%, 30%]", "add up to 90%", "100%"),
            ("prizes: [200, 50]", "add up to 250, and the pool is 300", "give shares"),
            ("prizes: [40%, 30%, 20%, 10%]", "4 prizes need as many entrants, and `main` has 3", "pay fewer"),
            ("prizes: [30%, 70%]", "place 2 would win more", "from the largest down"),
            ("prizes: [50%, 150]", "a share, as the other prizes are", "12.5%"),
            ("prizes: []", "a list of shares or of amounts", "[50%, 30%, 20%]"),
            (
                "prizes: [300]\nevents: [{bots: [a], tickets: {to: b, count: 1}}, {name: b, buy_in: 7}]",
                "the pool is 21",
                "`buy_in`",
            ),
        ],
    );
}

#[test]
fn wrong_levels() {
    are_wrong(
        "tournament",
        &[
            (
                "levels: [[50, 100], [50, 80]]",
                "at level 2 the big blind falls from 100 to 80",
                "from the lowest",
            ),
            ("levels: [{blinds: [1, 2], ante: 1}, [2, 4]]", "the ante falls from 1 to 0", "from the lowest"),
            ("levels: [{ante: 5}]", "no blinds", "[100, 200]"),
            ("levels: [[10000, 20000]]", "does not cover the big blind", "raise `stack`"),
            ("level_time: 5m\nlevel_hands: 5", "a number of hands or a time", "keep"),
            ("level_time: 0s", "1ms or more", "10m"),
            ("structure: hyper", "turbo, regular or deep", "write"),
            ("game: {ante: 10}", "antes go by its levels", "`antes_from_level`"),
            ("repeat: 2\nlevel_time: 5m", "is live", "remove `repeat`"),
        ],
    );
}

#[test]
fn wrong_tickets_and_fields() {
    are_wrong(
        "tournament",
        &[
            (
                "events: [{tickets: {to: mian, count: 1}}, {name: main}]",
                "no event `mian`",
                "did you mean `main`?",
            ),
            (
                "events: [{name: main}, {tickets: {to: main, count: 1}}]",
                "not later",
                "list the satellite first",
            ),
            (
                "events: [{name: main, tickets: {to: main, count: 1}}]",
                "not later",
                "list the satellite first",
            ),
            ("events: [{tickets: {to: main, count: 3}}, {name: main}]", "3 tickets need more", "give fewer"),
            ("events: [{bots: [a-1]}]", "needs 2 entrants", "enter more bots"),
            ("events: [{bots: [a, a-1]}]", "entered twice", "`copies`"),
            (
                "- {run: builtin:call, late_entry: 5}",
                "after its registration has closed",
                "`late_registration`",
            ),
            ("- {run: builtin:call, copies: 1998}", "past the limit of 2,000 bots", "enter fewer"),
            ("game: {seats: 10}", "2 to 9 players, not 10", "seat that many"),
            ("buy_in: -1", "from 0 to 1,000,000,000", "write"),
            ("start: soon", "a time in UTC", "write"),
        ],
    );
}

#[test]
fn wrong_buy_ins_and_keys_of_another_format() {
    are_wrong(
        "ring",
        &[
            (
                "- {run: builtin:call, buy_in: 3999}",
                "outside the buy-in range of 4,000 to 20,000",
                "change it",
            ),
            ("game: {stack: 500}\nbuy_in: [1000, 2000]", "outside the buy-in range", "change it"),
            ("buy_in: [2000, 1000]", "the least buy-in is above the most", "[1000, 2000]"),
            ("buy_in: [50, 1000]", "does not cover the big blind", "raise `buy_in`"),
            ("repeat: 5", "no meaning in a ring game", "`format: tournament`"),
        ],
    );
    are_wrong("ladder", &[("buy_in: 5000", "no meaning in a ladder", "`format: ring`")]);
}

#[test]
fn a_field_past_the_limit_on_open_files() {
    let room = Room::with("format: tournament\nbots: [{run: unruly --diary seen, copies: 100}]");
    let line = format!("ulimit -n 200; exec {} run", shell_words::quote(env!("CARGO_BIN_EXE_arena")));
    room.shell(&line)
        .finish()
        .fails(2, &["arena.yaml:2: 100 bots at once need 532 open files", "allows 200", "ulimit"]);
    assert_eq!(room.files(""), ["arena.yaml", "tmp"]);
}

#[test]
fn the_prizes_of_a_hosts_event_must_fit_some_field() {
    for (prizes, cause) in
        [("[300, 150]", "450, and the pool is 400"), ("[20100]", "20,100, and the pool is 20,000")]
    {
        let room = Room::with(&format!(
            "serve:\n  events:\n  - {{name: cup, format: tournament, prizes: {prizes}}}"
        ));
        room.arena("serve --listen 0").fails(2, &["arena.yaml:3", cause]);
    }
}
