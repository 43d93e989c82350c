//! Tests of `arena serve`.

mod admission;
mod challenges;
mod events;
mod fairness;
mod finals;
mod hand_ins;
mod ladder;
mod rosters;
mod secrets;

/// These settings give short matches, at a host whose launched bots are trusted.
const SHORT_MATCHES: &str = "hands: 60\ntables: 8\nsandbox: false\nluck_correction: false\n";
