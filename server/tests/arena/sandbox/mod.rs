//! The sandbox, tried by small bots on files and listeners that each test sets up. Root is confined by other means than
//! an ordinary user, so as root each test runs as both.

mod isolation;
mod limits;
mod settings;

use std::{fs, os::unix::fs::PermissionsExt};

use crate::common::{Outcome, Room, Running};

/// An `Organiser` is a user who runs `arena` in a folder of its own, with the bot `mine` in `bots/mine`.
struct Organiser {
    room: Room,
    /// These words before a command run it as the user.
    prefix: &'static str,
}

/// Returns an organiser for each user that can be tried here.
fn organisers() -> Vec<Organiser> {
    let ordinary = "setpriv --reuid 54321 --regid 54321 --clear-groups";
    let prefixes = if rustix::process::geteuid().is_root() { vec!["", ordinary] } else { vec![""] };
    let organiser = |prefix| {
        let room = Room::new();
        fs::set_permissions(room.path(""), fs::Permissions::from_mode(0o755)).unwrap();
        room.write("bots/mine/bot.sh", "");
        // The checkout may be closed to other users.
        fs::copy(env!("CARGO_BIN_EXE_arena"), room.path("arena")).unwrap();
        Organiser { room, prefix }
    };
    prefixes.into_iter().map(organiser).collect()
}

impl Organiser {
    /// Writes settings in which `mine` runs the script, which must succeed, and then plays. `keys` go into its entry.
    fn write_bot(&self, keys: &str, script: &str) {
        let arena = self.room.path("arena");
        // Unlike `! command`, this stops a script.
        let never = "never() { if \"$@\"; then echo \"it could: $*\"; exit 9; fi; }";
        self.room.write(
            "bots/mine/bot.sh",
            format!("set -ex\n{never}\n{script}\nexec {} bot call", arena.display()),
        );
        let mine = format!("{{name: mine, dir: bots/mine, run: sh bot.sh, {keys}}}");
        self.room.write(
            "arena.yaml",
            format!("sandbox: true\nhands: 20\nseed: sesame\nbots:\n- {mine}\n- builtin:random\n"),
        );
    }

    /// Starts a shell command, in which `arena` runs as the user.
    fn start(&self, line: &str) -> Running {
        let set_up_user =
            if self.prefix.is_empty() { "" } else { "chown -hR 54321 .; PATH=/usr/local/bin:/usr/bin:/bin;" };
        self.room
            .shell(&format!("{set_up_user} {}", line.replace("arena ", &format!("{} ./arena ", self.prefix))))
    }

    fn run(&self) -> Outcome {
        self.start("arena run --json").finish()
    }

    /// Asserts that `mine`, with these keys and after this script, plays without a fault.
    #[track_caller]
    fn assert_plays(&self, keys: &str, script: &str) {
        self.write_bot(keys, script);
        assert_clean(self.run());
    }
}

#[track_caller]
fn assert_clean(outcome: Outcome) -> serde_json::Value {
    let report = outcome.json();
    let is_clean = |bot: &serde_json::Value| bot["faults"] == 0 && bot["forfeited"] == false;
    assert!(crate::common::list(&report["standings"]).iter().all(is_clean), "{report:#}");
    report
}
