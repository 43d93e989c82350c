//! The locks on a run, where `flock` and SQLite's locks are of one kind, as they are over NFS and on macOS.

use crate::common::{Room, Running, assert_has, eventually};

fn room_with_nfs_locks(settings: &str) -> Room {
    let room = Room::with(settings);
    room.write("nfs_locks.c", include_str!("nfs_locks.c"));
    room.shell("cc -shared -fPIC -o nfs_locks.so nfs_locks.c").finish().ok();
    room
}

fn start(room: &Room, arguments: &str) -> Running {
    let arena = shell_words::quote(env!("CARGO_BIN_EXE_arena"));
    room.shell(&format!("LD_PRELOAD=$PWD/nfs_locks.so exec {arena} {arguments}"))
}

#[test]
fn a_run_has_one_writer_where_a_folder_cannot_be_locked() {
    let room = room_with_nfs_locks("{decision_time: 5m, bots: ['unruly --think 300000', builtin:call]}");
    let _first = start(&room, "run --out run");
    eventually("a bot's start", || room.path("run/logs").exists().then_some(()));
    room.shell("LD_PRELOAD=$PWD/nfs_locks.so flock --nonblock run true")
        .finish()
        .fails(65, &["flock: run: "]);
    start(&room, "run --out run").finish().fails(2, &["another arena is writing a run there"]);
}

#[test]
fn a_run_and_its_figures_are_written_where_the_two_kinds_of_lock_collide() {
    let room = room_with_nfs_locks("{hands: 20, bots: [builtin:tight, builtin:call]}");
    start(&room, "run --out run").finish().ok();
    assert!(!room.path("run/run.lock").exists());
    for _ in 0..2 {
        start(&room, "report run --out site").finish().ok();
    }
    // If the figures could not be opened in the run's folder, they would be among the user's caches.
    assert_has(&room.files("run").join(" "), &["figures.sqlite"]);
    assert_eq!(room.files("cache/felt-arena"), [""; 0]);
}
