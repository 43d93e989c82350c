//! The text that commands print for people. Whatever a bot or a user wrote passes through `printable` first.

pub mod collusion;
mod crashes;
pub mod differences;
pub mod games;
pub mod hand_context;
pub mod hands;
mod mix_changes;
mod provenance;
pub mod sequential;
pub mod served;
pub mod standings_csv;
pub mod stats;
mod stats_csv;
pub mod story;
pub mod summary;
pub mod tables;
pub mod words;
