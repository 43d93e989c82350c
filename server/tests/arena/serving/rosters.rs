//! Tests of making teams from a roster, and of their tokens.

use itertools::Itertools;

use crate::common::{Room, assert_has, list};

const ROSTER: &str = "Team,Name,Note\n상어,Kim,\"a, b\"\n=cmd,Ann,\n상어,Lee,\n";

fn names(room: &Room) -> Vec<String> {
    list(&room.json("token list")).iter().map(|token| token["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_roster_reads_the_same_however_a_spreadsheet_saves_it() {
    let with_separator =
        |separator: &str| ROSTER.replace(',', separator).replace(&format!("a{separator} b"), "a, b");
    let utf_16 =
        format!("\u{feff}{}", with_separator("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    for file in [
        ROSTER.into(),
        format!("\u{feff}{}", ROSTER.replace('\n', "\r\n")).into(),
        format!("sep=;\n{}", with_separator(";")).into(),
        format!("Spring term,,\n,,\n{}\n,,\n", ROSTER.replace("Team", " TEAM name ")).into(),
        format!("```csv\n{ROSTER}```\n").into(),
        format!("~~~\n{ROSTER}~~~").into(),
        utf_16,
    ] {
        let room = Room::new();
        room.write("teams.csv", file);
        let printed = room.ok("roster teams.csv");
        assert_eq!(names(&room), ["=cmd", "상어"]);
        assert_has(&printed, &["상어,Kim,\"a, b\",felt_", "'=cmd,Ann,,felt_"]);
        assert_eq!(printed.lines().skip(1).map(|line| line.rsplit(',').next()).unique().count(), 2);
        assert!(!room.ok("roster teams.csv").contains("felt_"));
    }
}

#[test]
fn a_wrong_roster_is_refused_with_its_line_and_makes_no_token() {
    let room = Room::new();
    for (text, parts) in [
        ("Squad,Member\na,b", ["teams.csv:", "--column"]),
        ("Team,Member\na,b\n,c", ["teams.csv:3", "1 to 64 characters"]),
        ("Team,Member\na,b,c", ["teams.csv:2", "more cells"]),
        ("Team,Member\n", ["teams.csv:", "0 teams"]),
    ] {
        room.write("teams.csv", text);
        room.arena("roster teams.csv").fails(2, &parts);
    }
    assert!(room.files("runs").is_empty());
}

#[test]
fn a_teams_token_seats_no_bot_and_can_be_replaced_by_its_holder() {
    let room = Room::with("sandbox: false\nbots: [builtin:call]");
    let old = room.token("ann --no-seat");
    let seated = room.token("bob");
    let host = room.serve();
    host.seat(&old, "unruly").finish().fails_with("seats no bot");
    let new = host.as_team(&old, "token replace").ok();
    assert_eq!([&old, new.trim()].map(|token| host.pages(token).get("/team").status), [401, 200]);
    host.seat(new.trim(), "unruly").finish().fails_with("seats no bot");

    let _bot = host.seat(&seated, "unruly");
    host.until_logged("a bot has come", 1);
    host.as_team(&seated, "token replace").ok();
    host.until_logged("a bot's token no longer holds", 1);
}
