//! Tells the person when a bot has faulted or crashed, since the referee then checks or folds in its place.

use std::path::Path;

use felt_arena_referee::record::{FaultCount, HandSource};
use felt_arena_store::RunReader;
use felt_arena_text::{grouped, printable, printable_path};
use itertools::Itertools;

/// Returns a sentence for each kind of fault that each bot has had so far in the match in this folder. A fault's own
/// words may name a card, so they are left out.
pub fn incidents(dir: &Path) -> Vec<String> {
    let Ok(run) = RunReader::open(dir) else { return Vec::new() };
    let faults = run.matches.first().and_then(|only| run.faults(only).ok()).unwrap_or_default();
    let describe = |kind: &FaultCount| {
        let name = printable(&run.settings.bots[kind.player].name);
        let place = kind.hand.map(|hand| format!(" in hand {}", grouped(hand))).unwrap_or_default();
        if kind.ends_the_stream() {
            let logs = printable_path(&dir.join("logs"));
            format!(
                "{name} crashed or left{place}, so the referee checks or folds for it. Its output is in {logs}."
            )
        } else {
            let code = &kind.code;
            format!(
                "{name} first had the fault {code}{place}. At a fault, the referee checks or folds for a bot."
            )
        }
    };
    let kinds = faults.iter().filter(|kind| !kind.is_repair()).unique_by(|kind| (kind.player, &kind.code));
    kinds.map(describe).collect()
}
