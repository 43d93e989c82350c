//! Memory, processes and disk. Each bot here would stop by itself a little past its limit.

use super::hosts;

#[test]
fn one_process_cannot_take_more_memory() {
    let take = |mib: u32| format!("dd if=/dev/zero of=/dev/null bs={mib}M count=1");
    for host in hosts() {
        host.plays("max_memory: 64MiB", &format!("{}; never {}", take(16), take(80)));
    }
}

#[test]
fn processes_that_take_more_memory_together_are_stopped() {
    for host in hosts() {
        host.enter(
            "max_memory: 64MiB",
            "for n in 1 2 3; do dd if=/dev/zero bs=40M count=1 | sleep 20 & done; wait",
        );
        host.run().fails(1, &["bot `mine` did not start", "more than its `max_memory` of 64 MiB"]);
    }
}

#[test]
fn it_cannot_start_more_processes() {
    for host in hosts() {
        host.enter("max_processes: 12", "for n in $(seq 30); do sleep 20 & echo started $n.; done");
        let outcome = host.run();
        assert!(!outcome.err.contains("started 12."), "{}", outcome.err);
        outcome.fails(1, &["started 11.", "fork"]);
    }
}

#[test]
fn it_cannot_write_more() {
    for host in hosts() {
        let write = "dd if=/dev/zero bs=1M count=3 of=$ARENA_SCRATCH";
        host.plays("max_disk: 4MiB", &format!("{write}/first; never {write}/second"));
        host.enter(
            "max_disk: 4MiB, build: 'for n in 1 2; do dd if=/dev/urandom bs=1M count=3 of=$n; done'",
            "",
        );
        host.run().fails(1, &["bot `mine` was not built", "grew by more than its `max_disk` of 4 MiB"]);
    }
}
