//! Tests of handing in a bot.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use crate::common::{Room, assert_has, eventually, list, named, script_of};

const FILE: &str =
    "hands: 20\nrounds: 1\nluck_correction: false\nbots: [builtin:call]\nserve: {submissions: true}";

/// Returns a zip of these files. A content that begins with `-> ` makes a link.
fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().unix_permissions(0o600).compression_level(Some(1));
    for (path, content) in files {
        match content.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(path, target, options).unwrap(),
            None => {
                zip.start_file(path, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_accepted_hand_in_plays_as_its_snapshot_and_a_broken_one_never_replaces_it() {
    let room = Room::with(FILE);
    let [ann, bob] = ["ann", "bob"].map(|name| room.token(name));
    let host = room.serve();
    room.write_bot("good", "", "raise");
    assert_has(
        &host.as_team(&ann, "submit good").ok(),
        &["ok    build", "ok    check", "against `tight`", "Accepted."],
    );
    let snapshot = host.pages(&ann).json("hand-ins/1")["snapshot"].clone();
    host.until_logged("a match is closed", 1);

    room.write_bot("unbuilt", "", "call");
    room.write("unbuilt/build.sh", "echo '<b>SECRET-BUILD</b>'; exit 1");
    room.write_bot("dead", "echo SECRET-START; exit 3", "call");
    room.write("empty/notes.txt", "");
    for (dir, cause) in
        [("unbuilt", "SECRET-BUILD"), ("dead", "SECRET-START"), ("empty", "nothing says how the bot is run")]
    {
        let refused = host.as_team(&ann, &format!("submit {dir}"));
        assert_eq!(refused.code, Some(1));
        assert_has(&refused.out, &[cause, "Refused."]);
    }
    let standings = host.standings().into();
    assert_eq!(named(&standings, "ann")["version"], snapshot);
    assert_eq!(named(&standings, "ann")["hands"], 20);

    let own_page = host.pages(&ann).ok("/team");
    assert!(own_page.contains("SECRET-BUILD") && !own_page.contains("<b>SECRET"));
    for other in ["", &bob] {
        let pages = host.pages(other);
        assert_eq!(pages.get("/api/hand-ins/2").status, 404);
        for path in
            ["/", "/team", "/team?name=ann", "/api/team?name=ann", "/host", "/api/host", "/grades.csv"]
        {
            assert!(!pages.get(path).body.contains("SECRET"), "{path}");
        }
        assert_eq!(["/host", "/grades.csv", "/collusion"].map(|path| pages.get(path).status), [403; 3]);
    }
}

#[test]
fn a_zip_as_a_student_makes_it_is_the_same_snapshot_as_the_clean_folder() {
    let room = Room::with(FILE);
    let token = room.token("한조");
    let host = room.serve();
    let script = format!(
        "#!/bin/sh\n{}",
        script_of("test -f 자료.txt && test ! -e ../../run.sqlite || exit 1", "call")
    );
    let entry = "bots: [{run: ./start}]";
    for (path, text) in
        [("start", &*script), ("자료.txt", "1"), ("arena.yaml", entry), (".venv/pyvenv.cfg", "")]
    {
        room.write(&format!("clean/{path}"), text);
    }
    room.write(
        "messy.zip",
        zip_of(&[
            ("내 봇\\start", &format!("\u{feff}{}", script.replace('\n', "\r\n"))),
            ("내 봇/\u{110c}\u{1161}\u{1105}\u{116d}.txt", "1"),
            ("내 봇/arena.yaml", entry),
            ("내 봇/.DS_Store", "x"),
            ("내 봇/env/pyvenv.cfg", ""),
            ("내 봇/env/bin/python", "-> /usr/bin/python3"),
            ("내 봇/node_modules/.bin/tsc", "-> ../typescript/bin/tsc"),
            ("__MACOSX/내 봇/._start", "x"),
        ]),
    );
    host.as_team(&token, "submit messy.zip").ok();
    assert_has(&host.as_team(&token, "submit clean").ok(), &["built already"]);
    let team = host.pages(&token).json("team");
    assert_eq!(team["hand_ins"][0]["snapshot"], team["hand_ins"][1]["snapshot"]);
}

#[test]
fn a_bad_zip_or_a_foreign_request_is_refused_at_once_with_its_cause() {
    let room = Room::with(FILE);
    let [ann, _, house] = ["ann", "bob", "CALL"].map(|name| room.token(name));
    let host = room.serve();
    let names: Vec<_> = (0..5001).map(|nth| nth.to_string()).collect();
    let zeros = "\0".repeat(129 << 20);
    for (zip, cause) in [
        (b"not a zip".to_vec(), "not a zip"),
        (zip_of(&[]), "no files"),
        (zip_of(&[("bot/../../evil", "")]), "leads out of"),
        (zip_of(&[("/etc/evil", "")]), "leads out of"),
        (zip_of(&[("C:\\evil", "")]), "leads out of"),
        (zip_of(&[("bot.py", "-> ../../tokens.sqlite")]), "is a link"),
        (zip_of(&[("a", ""), ("a/b", "")]), "both a file and a folder"),
        (zip_of(&[(&"n".repeat(300), "")]), "longer than 255 bytes"),
        (zip_of(&names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>()), "more than 5,000 files"),
        (zip_of(&[("a", &zeros), ("b", &zeros)]), "more than 256 MiB"),
    ] {
        room.write("bad.zip", zip);
        host.as_team(&ann, "submit bad.zip").fails(1, &[cause]);
    }
    room.write_bot("good", "", "call");
    host.as_team(&ann, "submit good --team bob").fails(1, &["only the host"]);
    host.as_team(&house, "submit good").fails(1, &["a bot of its own"]);
    host.as_team("felt_wrong", "submit good").fails(1, &["token is unknown"]);
    let browser = host.pages("").with(&format!("Cookie: felt_token={ann}"));
    for header in ["Sec-Fetch-Site: cross-site", "Origin: https://example.org"] {
        for path in ["/api/hand-ins", "/api/challenges", "/challenges", "/api/token", "/token"] {
            assert_eq!(browser.with(header).post(path, "opponent=call").status, 403, "{header} {path}");
        }
    }
    assert!(list(&host.pages(&ann).json("team")["hand_ins"]).is_empty());
    assert!((0..60).any(|_| host.pages(&ann).post("/api/hand-ins", "").status == 429));
}

#[test]
fn what_was_acknowledged_outlasts_a_kill_and_is_built_again_from_a_backup() {
    let room = Room::with(FILE);
    let token = room.token("ann");
    room.write_bot("bot", "test -f built || exit 1", "raise");
    room.write("bot/build.sh", "sleep 1; touch built");
    let host = room.serve();
    host.as_team(&token, "submit bot --no-wait").ok();
    host.kill();

    let host = room.serve();
    host.until_logged("a match is closed", 1);
    room.ok("backup --out copy");
    host.stop();
    room.shell("rm -r runs/served && mv copy runs/served").finish().ok();
    room.write("arena.yaml", FILE.replace("rounds: 1", "rounds: 2"));
    let host = room.serve();
    eventually("a second match", || (named(&host.standings().into(), "ann")["hands"] == 40).then_some(()));
}
