//! The `arena` program from end to end, with real processes and real gRPC.
//!
//! Most tests seat `examples/unruly`. A plain `cargo test` builds it; `--test arena` alone does not.

// Some helpers serve only the tests that need Linux.
#![cfg_attr(not(target_os = "linux"), allow(unused))]

mod adapters;
mod auditing;
mod building;
mod checking;
mod clock;
mod common;
mod damage;
mod debugger;
mod embedding;
mod export_rows;
mod exports;
mod faults;
mod forfeits;
mod game_files;
mod games;
mod growth;
mod help;
mod judge;
mod kit;
mod launching;
#[cfg(target_os = "linux")]
mod locks;
mod luck;
mod mit_years;
mod mixes;
mod omaha;
mod opponent_ids;
mod paid_answers;
mod processes;
mod record;
mod remote;
mod report_folder;
mod rerunning;
mod restarts;
mod resuming;
mod ring;
mod sandbox;
mod scores;
mod searching;
mod secrecy;
mod seeds;
mod serving;
mod settings;
mod shards;
mod solving;
mod standings;
mod starting;
mod stats;
mod store_copies;
mod stored;
mod sweeps;
mod tournaments;
mod trial;
mod versions;
mod warnings;
mod web;
mod web_served;
mod wrong_files;
mod wrong_formats;
