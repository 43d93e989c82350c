//! The settings and the systems that are refused, since no sandbox could hold with them.

use super::organisers;
use crate::common::Room;

#[test]
fn a_system_with_no_sandbox_is_refused_and_runs_no_bot() {
    let organiser = &organisers()[0];
    organiser.write_bot("", "touch ran");
    organiser
        .start("PATH=/nowhere arena run")
        .finish()
        .fails(1, &["cannot give bots a sandbox", "install bubblewrap"]);
    organiser
        .room
        .write("bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1");
    let outcome = organiser.start("chmod +x bin/bwrap; PATH=$PWD/bin:$PATH arena run").finish();
    outcome.fails(1, &["cannot give bots a sandbox", "No permissions to create new namespace"]);
    assert_eq!(organiser.room.files("bots/mine"), ["bot.sh"]);
}

#[test]
fn what_could_not_hold_is_refused_with_its_remedy() {
    for (bots, part) in [
        ("{run: sh a.sh, sandbox: true}, sh b.sh", "shares a folder with `b`"),
        ("{run: sh a.sh, sandbox: true, build: make}", "this one holds `arena.yaml`; move the bot"),
        ("{run: sh, sandbox: true, dir: /tmp}", "would see all of `tmp`"),
        ("{run: sh a.sh, max_memory: 1GiB}", "`max_memory` holds only in a sandbox"),
        ("{run: remote, sandbox: true}", "does not start a remote bot"),
        ("{run: sh a.sh, sandbox: true, max_memory: 512}", "MiB or GiB"),
        ("{run: sh a.sh, sandbox: true, max_disk: 99999999999999999G}", "MiB or GiB"),
        ("{run: sh a.sh, sandbox: true, network: sometimes}", "true, false or build"),
        ("{run: sh a.sh, sandbox: true, readable: [nowhere]}", "`nowhere` cannot be read"),
    ] {
        let room = Room::with(&format!("hands: 20\nbots: [builtin:call, {bots}]"));
        room.write("a.sh", "");
        room.write("b.sh", "");
        room.arena("run").fails(2, &["arena.yaml:2: ", part]);
    }
    let room = Room::with("network: false\nbots: [builtin:call, builtin:fold]");
    room.arena("run").fails(2, &["arena.yaml:1: `network` holds only in a sandbox"]);
}
