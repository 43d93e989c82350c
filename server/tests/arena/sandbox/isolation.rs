//! What a bot can see and reach.

use std::{fs, net::TcpListener, os::unix::fs::MetadataExt};

use rustix::process::Signal;

use super::{assert_clean, organisers};
use crate::common::{eventually, unruly};

#[test]
fn a_match_is_the_same_in_a_sandbox() {
    for organiser in organisers() {
        organiser.write_bot("max_memory: 64MiB", "");
        let confined = assert_clean(organiser.run());
        organiser.write_bot("sandbox: false", "touch unconfined");
        assert_eq!(assert_clean(organiser.run())["digest"], confined["digest"]);
        assert!(organiser.room.path("bots/mine/unconfined").exists(), "the entry wins");
    }
}

#[test]
fn it_reads_its_own_folder_and_what_is_granted_and_writes_only_to_a_new_scratch() {
    for organiser in organisers() {
        for file in ["bots/other/bot.sh", "models/small", "private"] {
            organiser.room.write(file, "text");
        }
        organiser.room.shell("ln -s ../../private bots/mine/link").finish().ok();
        let script =
            "test -z \"$(ls -A $ARENA_SCRATCH)\"; never test -e /tmp/note; never test -e /dev/shm/note
            cat bot.sh ../../models/small >/dev/stdout
            for path in link ../other ../../private ../../arena.yaml ../../runs; do never test -e $path; done
            for path in new bot.sh ../../models/new /new /dev/new; do never touch $path; done
            touch $ARENA_SCRATCH/note /tmp/note /dev/shm/note";
        organiser.assert_plays("readable: models, stateless: true", script);
    }
}

#[test]
fn beside_the_settings_it_still_sees_neither_them_nor_a_run_nor_another_bot() {
    for organiser in organisers() {
        organiser.write_bot("", "");
        assert_clean(organiser.start("arena run --json --out kept/first").finish());
        let script = "cat data; never touch new; never grep -rs sesam[e] . --exclude=arena
            for path in arena.yaml kept/first runs now bots/mine pipe; do never test -e $path; done
            exec ./arena bot call";
        for (file, text) in
            [("top.sh", &*format!("set -ex\nnever() {{ ! \"$@\"; }}\n{script}")), ("data", "")]
        {
            organiser.room.write(file, text);
        }
        let settings =
            "{sandbox: true, hands: 20, seed: sesame, bots: [sh top.sh, {dir: bots/mine, run: sh bot.sh}]}";
        for copy in ["arena.yaml", "arena.yaml~", ".git/old", ".env"] {
            organiser.room.write(copy, settings);
        }
        assert_clean(organiser.start("mkfifo pipe; arena run --json --out now").finish());
    }
}

#[test]
fn it_gets_nothing_of_the_referees_and_cannot_see_or_signal_other_processes() {
    for organiser in organisers() {
        organiser.room.write("private", "");
        let script = "test $GIVEN = sesame; test -z \"$SECRET\"; never test -e /proc/self/fd/7
            never grep -qs \"sesam[e]\\|slee[p]\" /proc/[0-9]*/cmdline
            for line in /proc/[0-9]*/cmdline; do case $(cat $line) in *$ARENA_TOKEN*) exit 9; esac; done
            never kill -0 $NEIGHBOUR; never cat /proc/1/environ
            test $(id -u) != 0; grep -q 'CapPrm:.0*$' /proc/self/status; never unshare --user true";
        organiser.write_bot("env: {GIVEN: , NEIGHBOUR: }", script);
        let line = "sleep 60 & SECRET=1 GIVEN=sesame NEIGHBOUR=$! arena run --json 7<private; kill $!";
        assert_clean(organiser.start(line).finish());
    }
}

#[test]
fn it_reaches_no_listener_but_the_referees_unless_it_is_granted_the_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let call = format!("bash -c 'exec 3</dev/tcp/127.0.0.1/{}'", listener.local_addr().unwrap().port());
    for organiser in organisers() {
        for (network, build, bot) in [("false", "!", "never"), ("build", "", "never"), ("true", "", "")] {
            organiser.room.write("bots/mine/build.sh", format!("{build} {call}"));
            organiser
                .assert_plays(&format!("network: {network}, build: sh build.sh"), &format!("{bot} {call}"));
        }
    }
}

#[test]
fn a_build_writes_in_its_own_folder_alone_and_leaves_it_to_its_owner() {
    for organiser in organisers() {
        let build = "set -e; test ! -e ../../arena.yaml; mkdir -p out; echo made >out/file; echo >>bot.sh; touch ../stray || :";
        organiser.room.write("bots/mine/build.sh", build);
        for _ in 0..2 {
            organiser.assert_plays("build: sh build.sh", "grep made out/file; never touch out/file");
        }
        let owner = |path: &str| fs::metadata(organiser.room.path(path)).unwrap().uid();
        assert_eq!(["bots/mine", "bots/mine/out/file"].map(owner), [owner("bots"); 2]);
        assert_eq!(organiser.room.files("bots"), ["mine"]);
    }
}

#[test]
fn a_runtime_under_a_home_folder_is_shown_without_its_neighbours_and_a_bot_cannot_name_one() {
    for organiser in organisers() {
        organiser.room.write("home/.nvm/v20/bin/node", "#!/bin/sh\ncat $(dirname $0)/../lib/core");
        for file in
            ["home/.nvm/v20/lib/core", "home/.nvm/v20/password", "private/file", "bots/mine/fake/lib/x/os.py"]
        {
            organiser.room.write(file, "");
        }
        let home = format!("home = {}", organiser.room.path("bots/mine/fake/bin").display());
        organiser.room.write("bots/mine/.venv/pyvenv.cfg", home);
        organiser
            .write_bot("", "node; never test -e ../../home/.nvm/v20/password; never test -e fake/bin/file");
        let line = "chmod +x home/.nvm/v20/bin/node; ln -s ../../../private bots/mine/fake/bin
            PATH=$PWD/home/.nvm/v20/bin:$PATH arena run --json";
        assert_clean(organiser.start(line).finish());
    }
}

#[test]
fn a_command_cannot_name_a_file_into_the_sandbox() {
    for organiser in organisers() {
        organiser.room.write("private/bin/tool", "#!/bin/sh");
        organiser.write_bot(&format!("build: {}", organiser.room.path("private/bin/tool").display()), "");
        organiser
            .start("chmod +x private/bin/tool; arena run")
            .finish()
            .fails(1, &["No such file", "`readable`"]);
    }
}

#[test]
fn nothing_outlives_a_killed_referee() {
    for organiser in organisers() {
        organiser.write_bot("", "setsid sleep 600 & flock bot.sh sleep 600");
        let running = organiser.start("exec arena run");
        let is_held = || organiser.room.shell("flock -n bots/mine/bot.sh true").finish().code == Some(1);
        eventually("the bot to start", || {
            assert!(!running.err().contains("error"), "{}", running.err());
            is_held().then_some(())
        });
        running.signal(Signal::KILL);
        eventually("the bot to end", || (!is_held()).then_some(()));
    }
}

#[test]
fn bots_of_other_arenas_play_through_their_adapters() {
    for organiser in organisers() {
        organiser
            .room
            .write("bots/mit/commands.json", r#"{"build": ["cp", "source", "old"], "run": ["./old"]}"#);
        for copy in ["bots/mit/source", "bots/mine/old"] {
            fs::copy(unruly().with_file_name("legacy_bot"), organiser.room.path(copy)).unwrap();
        }
        for (game, bot) in
            [("mit", "mit:bots/mit"), ("acpc-limit", "{dir: bots/mine, run: 'acpc:./old {game}'}")]
        {
            let settings =
                format!("sandbox: true\ngame: {game}\nhands: 20\nbots:\n- {bot}\n- builtin:random");
            organiser.room.write("arena.yaml", settings);
            assert_clean(organiser.run());
        }
    }
}

#[test]
fn it_sees_no_shard_and_no_plan() {
    for organiser in organisers() {
        organiser.room.write("bots/mine/shards/2/just-begun", "");
        organiser.room.write("bots/mine/earlier/arena-plan.json", "");
        organiser.write_bot("", "never test -e shards; never test -e earlier");
        let shard =
            |out: &str| organiser.start(&format!("arena run --shard 1/2 --out bots/mine/{out}")).finish();
        shard("shards/1").ok();
        shard("1").fails(2, &["cannot be hidden", "--out shards/1"]);
    }
}
