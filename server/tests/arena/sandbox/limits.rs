//! The limits on memory, processes and disk. Each bot here would stop by itself a little past its limit.

use super::organisers;

#[test]
fn one_process_cannot_take_more_memory() {
    let take = |mib: u32| format!("dd if=/dev/zero of=/dev/null bs={mib}M count=1");
    for organiser in organisers() {
        organiser.assert_plays("max_memory: 64MiB", &format!("{}; never {}", take(16), take(80)));
    }
}

#[test]
fn processes_that_take_more_memory_together_are_stopped() {
    for organiser in organisers() {
        organiser.write_bot(
            "max_memory: 64MiB",
            "for n in 1 2 3; do dd if=/dev/zero bs=40M count=1 | sleep 20 & done; wait",
        );
        organiser.run().fails(1, &["bot `mine` did not start", "more than its `max_memory` of 64 MiB"]);
    }
}

#[test]
fn it_cannot_start_more_processes() {
    for organiser in organisers() {
        organiser.write_bot("max_processes: 12", "for n in $(seq 30); do sleep 20 & echo started $n.; done");
        let outcome = organiser.run();
        assert!(!outcome.err.contains("started 12."), "{}", outcome.err);
        outcome.fails(1, &["started 11.", "fork"]);
    }
}

#[test]
fn it_cannot_write_more() {
    for organiser in organisers() {
        let write = "dd if=/dev/zero bs=1M count=3 of=$ARENA_SCRATCH";
        organiser.assert_plays("max_disk: 4MiB", &format!("{write}/first; never {write}/second"));
        organiser.write_bot(
            "max_disk: 4MiB, build: 'for n in 1 2; do dd if=/dev/urandom bs=1M count=3 of=$n; done'",
            "",
        );
        organiser.run().fails(1, &["bot `mine` was not built", "grew by more than its `max_disk` of 4 MiB"]);
    }
}

#[test]
fn a_bot_that_passes_its_share_of_the_processor_is_paused_and_plays_on() {
    for organiser in organisers() {
        // Only a process that has been paused is sent SIGCONT.
        let script = "paused=; trap paused=yes CONT; until test -n \"$paused\"; do :; done";
        organiser.assert_plays("max_cpu: 10%, stateless: true", script);
    }
}
