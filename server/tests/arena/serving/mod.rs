//! `arena serve`.

mod admission;
mod events;
mod ladder;
mod secrets;

/// Short matches, at a host whose launched bots are trusted.
const SHORT: &str = "hands: 60\ntables: 8\nsandbox: false\nluck_correction: false\n";
